package e2e

import (
	"encoding/json"
	"errors"
	"testing"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/e2e/harness"
	"yandex-browser-mcp/extension"
)

// asFromAStore takes only the first run from a store's copy: the host's name and the key are the harness's.
func asFromAStore(t *testing.T, account *harness.Account) {
	t.Helper()
	var config struct{ FirstRun string }
	text, err := extension.StoreFile("host.json")
	if err = errors.Join(err, json.Unmarshal(text, &config)); err != nil {
		t.Fatal(err)
	}
	editExtension(t, account, "host.json", `"skip"`, harness.JSON(config.FirstRun))
}

func TestAStoresCopyHandlesNoPageWithoutConsent(t *testing.T) {
	w := harness.NewPrivate(t, harness.Options{Prepare: func(account *harness.Account, _ string) { asFromAStore(t, account) }})
	welcome := own(w.Find("pages/welcome.html"))
	welcome.WaitText("#standing", "Do you agree")
	tab := w.OpenHTML(counterPage)
	refused := func() {
		t.Helper()
		w.WaitHost(func(host broker.HostStatus) bool { return host.NeedsConsent })
		harness.Contains(t, w.Fail(broker.Denied, "browser_tabs", nil), "has not agreed", "Read and decide")
		harness.Contains(t, tab.Fail(broker.Denied, "browser_click", clickAdd), "has not agreed")
	}
	refused()
	welcome.Fail(broker.Denied, "browser_click", harness.Args{"target": "#agree"})
	harness.Contains(t, outputOf(t, w.Command(t, "status"), 1), "off until you agree")

	t.Log("the popup leads back to the page, where the person declines and then agrees")
	popup := openPopup(w)
	popup.WaitText("#state", "Off until you agree")
	popup.waitBadge("OFF")
	popup.Click("#review")
	welcome.Click("#decline")
	welcome.WaitText("#standing", "The extension is off")
	refused()
	welcome.TabTo("#agree")
	welcome.Press("Enter")
	welcome.WaitText("#ways", "Connect an agent")
	w.WaitHost(func(host broker.HostStatus) bool { return !host.NeedsConsent && !host.Paused })
	tab.Call("browser_click", clickAdd)
	welcome.Fail(broker.RestrictedPage, "browser_click", harness.Args{"target": "#withdraw"})

	t.Log("each answer outlasts the worker, and a withdrawal ends the call under way")
	restartWorker := func() {
		old := w.StopWorker()
		w.WakeWorker()
		w.NextHost(old)
	}
	restartWorker()
	held := newGate(t, w)
	waiting := w.Agent().Start("browser_evaluate", tab.Args(harness.Args{"expression": held.promise()}))
	held.waitReached()
	welcome.CDP("Page.bringToFront", nil, nil)
	welcome.Click("#withdraw")
	harness.Lacks(t, waiting().Text, "opened")
	tab.WaitDetached()
	refused()
	restartWorker()
	refused()
	tab.Expect("clicks", 1)

	routines := own(w.Open(harness.ExtensionURL + "pages/routines.html"))
	routines.WaitText("#notice", "until you agree")
	routines.Click("#open-history")
	routines.WaitText("#history", "Add")
	routines.Expect(`document.querySelector("#new").disabled`, true)
}

// A program that is older than the extension knows nothing of consent, so the extension must hold the gate itself.
func TestWithoutConsentTheExtensionTellsAHostNothing(t *testing.T) {
	w := harness.NewPrivate(t, harness.Options{Prepare: func(account *harness.Account, _ string) {
		asFromAStore(t, account)
		editExtension(t, account, "worker/main.js", ", paused: true, needsConsent: true", "")
		editExtension(t, account, "worker/connection.js", "this.#port?.postMessage(message);",
			"(globalThis.told ??= []).push(message); this.#port?.postMessage(message);")
	}})
	w.Find("pages/welcome.html")
	tab := w.OpenHTML(counterPage)
	harness.Contains(t, w.Fail(broker.PageError, "browser_tabs", nil), "not given consent")
	tab.Fail(broker.NoTab, "browser_snapshot", nil)
	var told []struct{ Type string }
	if err := w.Browser.InWorker("told", &told); err != nil || len(told) != 1 || told[0].Type != "hello" {
		t.Errorf("the host was told %v (%v), want only hello", told, err)
	}
}

func TestTheInstalledCopyWelcomesAndSaysThatTheProgramIsMissing(t *testing.T) {
	w := harness.NewPrivate(t, harness.Options{Disconnected: true, Prepare: func(account *harness.Account, _ string) {
		editExtension(t, account, "host.json", `"skip"`, `"welcome"`)
		editExtension(t, account, "host.json", `"yandex_browser_mcp`, `"absent`)
	}})
	welcome := own(w.Find("pages/welcome.html"))
	welcome.WaitText("#standing", "already on")
	welcome.WaitText("#pin", "puzzle piece")
	welcome.WaitText("#notice", "Download")
	welcome.WaitText("#notice", "yandex-browser-mcp install")
	welcome.Expect(`document.querySelector("#record").disabled`, true)
	welcome.Expect(`[...document.querySelectorAll("[data-message]")].filter((node) => !node.textContent).length`, 0)
	welcome.Click("#withdraw")
	welcome.waitBadge("OFF")
}
