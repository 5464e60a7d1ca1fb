package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/e2e/harness"
)

// ownPage is a page of the extension, worked by the person.
type ownPage struct{ harness.Person }

func own(tab *harness.Tab) ownPage { return ownPage{harness.Person{Tab: tab}} }

func openPopup(w *harness.World) ownPage {
	w.RestoreSettingsAfterTest()
	popup := own(w.Open(harness.ExtensionURL + "pages/popup.html"))
	popup.WaitFor(`document.body.dataset.mood`)
	return popup
}

func (p ownPage) waitBadge(text string) {
	p.WaitFor(fmt.Sprintf(`chrome.action.getBadgeText({}).then((text) => text === %q)`, text))
}

func (p ownPage) waitStored(condition string) {
	p.WaitFor(`chrome.storage.local.get("settings").then(({settings}) => ` + condition + `)`)
}

func TestPopupShowsWhoWorksWhereAndMarkupAsText(t *testing.T) {
	w := harness.New(t)
	const name, title = `<b id="injected">agent</b>`, `<img id="injected" src="x">Счёт & Co`
	tab := w.Open(w.Site.PageAt("/private-path", "<title>"+title+"</title><input>"))
	w.Connect(t, name).Call("browser_type", tab.Args(harness.Args{"target": "input", "text": "Заря"}))

	popup := openPopup(w)
	popup.WaitText("#state", "An agent is working")
	popup.WaitText("#agents", name)
	popup.WaitText("#tabs", title)
	popup.WaitText("#actions li", "entered «Заря»")
	popup.WaitText("#actions li", "127.0.0.1")
	popup.waitBadge("ON")
	popup.Expect(`document.getElementById("injected")`, nil)
	harness.Lacks(t, popup.Text("document.body.innerHTML"), "private-")
	popup.Expect(`chrome.storage.local.get().then(Object.keys)`, []string{"settings"})

	popup.Click("#tabs button")
	popup.WaitFor(fmt.Sprintf(`chrome.tabs.get(%d).then((tab) => tab.active)`, tab.ID))
	tab.Close()
	popup.waitBadge("")
}

func TestPopupKeepsStillUnderAPressedMouse(t *testing.T) {
	w := harness.New(t)
	w.Configure(harness.Args{"blockedSites": []string{"bank.test"}})
	tab := w.OpenHTML(counterPage)
	popup := openPopup(w)
	at := popup.MouseDown("#sites button")
	tab.Call("browser_click", clickAdd)
	popup.waitBadge("ON")
	popup.MouseUp(at)
	popup.waitStored(`settings.blockedSites.length === 0`)
	popup.WaitText("#actions li", "pressed «")
}

func TestPopupIsWorkedByKeyboardAlone(t *testing.T) {
	w := harness.New(t)
	page := w.Site.Page(counterPage)
	tab, bank := w.Open(page), w.Open(harness.OnHost("bank.test", page))
	popup := openPopup(w)

	popup.TabTo("#pause")
	popup.Press("Enter")
	popup.WaitText("#pause", "Resume")
	popup.waitBadge("II")
	w.WaitHost(func(host broker.HostStatus) bool { return host.Paused })
	popup.Press("Enter")
	popup.WaitText("#pause", "Pause")

	popup.TabTo("#site")
	popup.CDP("Input.insertText", harness.Args{"text": "https://Bank.test/login?a=1,2, http://"}, nil)
	popup.Press("Enter")
	popup.WaitText("#sites", "https://Bank.test/login?a=1,2")
	popup.WaitText("#sites .bad", "Not a site address")
	bank.Fail(broker.Denied, "browser_snapshot", nil)
	popup.Click("#sites .bad button")
	popup.waitStored(`settings.blockedSites.length === 1`)

	popup.TabTo("#label")
	popup.CDP("Input.insertText", harness.Args{"text": "Мой браузер"}, nil)
	w.WaitHost(func(host broker.HostStatus) bool { return host.Browser.Label == "Мой браузер" })

	popup.TabTo("#read-only")
	popup.Press(" ")
	w.WaitHost(func(host broker.HostStatus) bool { return host.ReadOnly })
	tab.Fail(broker.Denied, "browser_click", clickAdd)

	popup.TabTo("#mode-block")
	popup.Press("ArrowRight")
	popup.WaitText("#no-sites", "every site is closed")
	popup.waitStored(`settings.siteMode === "allow" && settings.blockedSites.length === 1`)
	tab.Expect("clicks", 0)
}

func TestPopupSaysWhyItIsDownAndReconnects(t *testing.T) {
	var manifest string
	w := harness.NewPrivate(t, harness.Options{Disconnected: true, Prepare: func(_ *harness.Account, profile string) {
		manifest = filepath.Join(profile, "NativeMessagingHosts", "yandex_browser_mcp.json")
		if err := os.Rename(manifest, manifest+".away"); err != nil {
			harness.Skip(t, "this system registers hosts elsewhere: "+err.Error())
		}
	}})
	popup := openPopup(w)
	popup.WaitText("#state", "Not connected")
	popup.WaitText("#notice", "yandex-browser-mcp install")
	popup.waitBadge("!")

	if err := os.Rename(manifest+".away", manifest); err != nil {
		t.Fatal(err)
	}
	popup.WaitText("#state", "Ready")
	popup.waitBadge("")

	old := w.Host().PID
	popup.Click("#reconnect")
	w.NextHost(old)
	harness.WaitExited(t, old)
}

func TestPopupFitsInRussianAndInTheDark(t *testing.T) {
	// Debian's Chromium has no Russian of its own, and without it offers an extension only its default language.
	w := harness.NewPrivate(t, harness.Options{Prepare: func(account *harness.Account, _ string) {
		editExtension(t, account, "manifest.json", `"default_locale": "en"`, `"default_locale": "ru"`)
		if err := os.RemoveAll(filepath.Join(account.Home.Extension(), "_locales", "en")); err != nil {
			t.Fatal(err)
		}
	}})
	popup := openPopup(w)
	popup.WaitText("#state", "Готово к работе")
	popup.Expect("document.documentElement.lang", "ru")
	popup.Expect(`[...document.querySelectorAll("[data-message]")].filter((node) => !node.textContent).length`, 0)
	popup.Expect(`[...document.querySelectorAll("body *")].filter((node) => node.getBoundingClientRect().right > document.body.offsetWidth).length`, 0)
	for scheme, paper := range map[string]string{"light": "rgb(255, 255, 255)", "dark": "rgb(28, 29, 34)"} {
		popup.CDP("Emulation.setEmulatedMedia", harness.Args{"features": []harness.Args{{"name": "prefers-color-scheme", "value": scheme}}}, nil)
		popup.Expect("getComputedStyle(document.body).backgroundColor", paper)
	}
}
