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
type ownPage struct{ *harness.Tab }

func openPopup(w *harness.World) ownPage {
	w.RestoreSettingsAfterTest()
	popup := ownPage{w.Open(harness.ExtensionURL + "pages/popup.html")}
	popup.WaitFor(`document.body.dataset.mood`)
	return popup
}

func (p ownPage) waitText(selector, part string) {
	p.WaitFor(fmt.Sprintf(`((node) => node.checkVisibility() && node.innerText.includes(%s))(document.querySelector(%q))`, harness.JSON(part), selector))
}

type point struct{ X, Y float64 }

// mouseDown presses a button once it is drawn and at rest, and returns where.
func (p ownPage) mouseDown(selector string) (at point) {
	button := fmt.Sprintf("document.querySelector(%q)", selector)
	p.WaitFor(`(async (button) => {
		button.scrollIntoView({block: "nearest"});
		const middle = ({x, y, width, height}) => ({x: x + width / 2, y: y + height / 2});
		const before = middle(button.getBoundingClientRect());
		for (const _ of [1, 2]) await new Promise(requestAnimationFrame);
		window.aim = middle(button.getBoundingClientRect());
		return aim.y === before.y && button.contains(document.elementFromPoint(aim.x, aim.y));
	})(` + button + `)`)
	p.EvalInto("aim", &at)
	p.CDP("Input.dispatchMouseEvent", at.mouse("mousePressed"), nil)
	p.Expect(button+`.matches(":active")`, true)
	return at
}

func (at point) mouse(kind string) harness.Args {
	return harness.Args{"type": kind, "x": at.X, "y": at.Y, "button": "left", "clickCount": 1}
}

func (p ownPage) mouseUp(at point) {
	// A click that closes its window is never acknowledged.
	go func() { _ = p.TryCDP("Input.dispatchMouseEvent", at.mouse("mouseReleased"), nil) }()
}

func (p ownPage) click(selector string) { p.mouseUp(p.mouseDown(selector)) }

func (p ownPage) press(key string) {
	codes := map[string]int{"Tab": 9, "Enter": 13, " ": 32, "ArrowRight": 39}
	text := map[string]string{"Enter": "\r", " ": " "}[key]
	p.CDP("Input.dispatchKeyEvent", harness.Args{"type": "keyDown", "key": key, "windowsVirtualKeyCode": codes[key], "text": text}, nil)
	p.CDP("Input.dispatchKeyEvent", harness.Args{"type": "keyUp", "key": key, "windowsVirtualKeyCode": codes[key]}, nil)
}

func (p ownPage) tabTo(t *testing.T, id string) {
	t.Helper()
	for range 30 {
		if p.press("Tab"); p.Text("document.activeElement.id") == id {
			return
		}
	}
	t.Fatalf("the Tab key never reaches #%s", id)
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
	w.Connect(t, name).Call("browser_type", tab.Args(harness.Args{"target": "input", "text": "private-text"}))

	popup := openPopup(w)
	popup.waitText("#state", "An agent is working")
	popup.waitText("#agents", name)
	popup.waitText("#tabs", title)
	popup.waitText("#actions li", "type")
	popup.waitText("#actions li", "127.0.0.1")
	popup.waitBadge("ON")
	popup.Expect(`document.getElementById("injected")`, nil)
	harness.Lacks(t, popup.Text("document.body.innerHTML"), "private-")
	popup.Expect(`chrome.storage.local.get().then(Object.keys)`, []string{"settings"})

	popup.click("#tabs button")
	popup.WaitFor(fmt.Sprintf(`chrome.tabs.get(%d).then((tab) => tab.active)`, tab.ID))
	tab.Close()
	popup.waitBadge("")
}

func TestPopupKeepsStillUnderAPressedMouse(t *testing.T) {
	w := harness.New(t)
	w.Configure(harness.Args{"blockedSites": []string{"bank.test"}})
	tab := w.OpenHTML(counterPage)
	popup := openPopup(w)
	at := popup.mouseDown("#sites button")
	tab.Call("browser_click", clickAdd)
	popup.waitBadge("ON")
	popup.mouseUp(at)
	popup.waitStored(`settings.blockedSites.length === 0`)
	popup.waitText("#actions li", "click")
}

func TestPopupIsWorkedByKeyboardAlone(t *testing.T) {
	w := harness.New(t)
	page := w.Site.Page(counterPage)
	tab, bank := w.Open(page), w.Open(harness.OnHost("bank.test", page))
	popup := openPopup(w)

	popup.tabTo(t, "pause")
	popup.press("Enter")
	popup.waitText("#pause", "Resume")
	popup.waitBadge("II")
	w.WaitHost(func(host broker.HostStatus) bool { return host.Paused })
	popup.press("Enter")
	popup.waitText("#pause", "Pause")

	popup.tabTo(t, "site")
	popup.CDP("Input.insertText", harness.Args{"text": "https://Bank.test/login?a=1,2, http://"}, nil)
	popup.press("Enter")
	popup.waitText("#sites", "https://Bank.test/login?a=1,2")
	popup.waitText("#sites .bad", "Not a site address")
	bank.Fail(broker.Denied, "browser_snapshot", nil)
	popup.click("#sites .bad button")
	popup.waitStored(`settings.blockedSites.length === 1`)

	popup.tabTo(t, "label")
	popup.CDP("Input.insertText", harness.Args{"text": "Мой браузер"}, nil)
	w.WaitHost(func(host broker.HostStatus) bool { return host.Browser.Label == "Мой браузер" })

	popup.tabTo(t, "read-only")
	popup.press(" ")
	w.WaitHost(func(host broker.HostStatus) bool { return host.ReadOnly })
	tab.Fail(broker.Denied, "browser_click", clickAdd)

	popup.tabTo(t, "mode-block")
	popup.press("ArrowRight")
	popup.waitText("#no-sites", "every site is closed")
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
	popup.waitText("#state", "Not connected")
	popup.waitText("#notice", "yandex-browser-mcp install")
	popup.waitBadge("!")

	if err := os.Rename(manifest+".away", manifest); err != nil {
		t.Fatal(err)
	}
	popup.waitText("#state", "Ready")
	popup.waitBadge("")

	old := w.Host().PID
	popup.click("#reconnect")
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
	popup.waitText("#state", "Готово к работе")
	popup.Expect("document.documentElement.lang", "ru")
	popup.Expect(`[...document.querySelectorAll("[data-message]")].filter((node) => !node.textContent).length`, 0)
	popup.Expect(`[...document.querySelectorAll("body *")].filter((node) => node.getBoundingClientRect().right > document.body.offsetWidth).length`, 0)
	for scheme, paper := range map[string]string{"light": "rgb(255, 255, 255)", "dark": "rgb(28, 29, 34)"} {
		popup.CDP("Emulation.setEmulatedMedia", harness.Args{"features": []harness.Args{{"name": "prefers-color-scheme", "value": scheme}}}, nil)
		popup.Expect("getComputedStyle(document.body).backgroundColor", paper)
	}
}
