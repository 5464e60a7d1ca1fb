package e2e

import (
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/e2e/harness"
)

// longWait would end in a timeout error, so any other error came without waiting for it.
var longWait = harness.Args{"timeoutMs": 50000}

func TestFrozenPageHoldsUpNobodyAndWorksWhenItThaws(t *testing.T) {
	for _, when := range []string{"before attach", "after attach"} {
		t.Run(when, func(t *testing.T) {
			w := harness.New(t)
			frozen, other := w.OpenHTML(counterPage), w.Open(harness.CrossSite(w.Site.Page(counterPage)))
			if when == "after attach" {
				frozen.Call("browser_snapshot", nil)
			}
			held := newGate(t, w)
			frozen.Eval("void setTimeout(() => " + held.freeze() + ")")
			held.waitReached()

			stuck := w.Agent().Start("browser_click", frozen.Args(harness.Args{"target": "text=Add", "timeoutMs": 1500}))
			other.Call("browser_click", clickAdd)
			other.Expect("clicks", 1)
			harness.Contains(t, w.Call("browser_tabs", nil), "Counter")
			if result := stuck(); !result.IsError {
				t.Error("a click on a frozen page succeeded")
			}

			held.open()
			frozen.Call("browser_click", clickAdd)
			frozen.Expect("clicks", 1)
		})
	}
}

func TestPageInAnEndlessLoopCanBeClosed(t *testing.T) {
	w := harness.New(t)
	tab := w.OpenHTML(counterPage)
	tab.Fail(broker.Timeout, "browser_evaluate", harness.Args{"expression": "for (;;);", "timeoutMs": 1000})
	tab.Call("browser_close", nil)
	tab.WaitClosed()
}

func TestCrashedPageSaysSoAndReloads(t *testing.T) {
	for _, when := range []string{"before attach", "mid-call"} {
		t.Run(when, func(t *testing.T) {
			w := harness.New(t)
			tab, held := w.OpenHTML(counterPage), newGate(t, w)
			if when == "mid-call" {
				inFlight := w.Agent().Start("browser_evaluate", tab.Args(harness.Args{"expression": held.promise()}))
				held.waitReached()
				tab.Crash()
				harness.Contains(t, inFlight().Text, "crash")
			} else {
				tab.Crash()
			}
			harness.Contains(t, tab.Try("browser_snapshot", nil).Text, "crashed")
			tab.Call("browser_navigate", harness.Args{"history": "reload"})
			tab.Call("browser_click", clickAdd)
			w.Tab(tab.ID).Expect("clicks", 1)
		})
	}
}

func TestStuckAttachHoldsUpNoOtherTab(t *testing.T) {
	w := harness.NewPrivate(t, harness.Options{})
	stuck, other := w.OpenHTML(counterPage), w.OpenHTML(counterPage)
	// Chromium cannot be made to do this; Yandex Browser is reported to.
	err := w.Browser.InWorker(`{
		const attach = chrome.debugger.attach;
		chrome.debugger.attach = (target, version) => {
			if (target.tabId !== `+harness.JSON(stuck.ID)+`) return attach(target, version);
			chrome.debugger.attach = attach;
			return new Promise(() => {});
		};
	}`, nil)
	if err != nil {
		t.Fatal(err)
	}
	call := w.Agent().Start("browser_click", stuck.Args(harness.Args{"target": "text=Add", "timeoutMs": 2000}))
	other.Call("browser_click", clickAdd)
	harness.Contains(t, call().Text, "timeout: ", broker.InputNote(false))
	stuck.Call("browser_click", harness.Args{"target": "text=Add", "timeoutMs": 20000})
	stuck.Expect("clicks", 1)
}

func TestDialogFromBeforeAttachIsNamedAndLeftToThePerson(t *testing.T) {
	w := harness.New(t)
	tab := w.OpenHTML(counterPage)
	person := tab.OpenDialog(`answer = confirm("Delete?")`)
	harness.Contains(t, tab.Fail(broker.DialogOpen, "browser_snapshot", longWait), "dialog")
	person(true)
	tab.Expect("answer", true)
	tab.Call("browser_click", clickAdd)
	tab.Expect("clicks", 1)
}

func TestCertificateWarningIsNamedAndCanBeLeft(t *testing.T) {
	w := harness.New(t)
	untrusted := httptest.NewUnstartedServer(http.NotFoundHandler())
	untrusted.Config.ErrorLog = log.New(io.Discard, "", 0)
	untrusted.StartTLS()
	defer untrusted.Close()
	tab := w.OpenHTML(counterPage)

	for _, result := range []harness.Result{
		tab.Try("browser_navigate", harness.Args{"url": untrusted.URL}),
		tab.Try("browser_snapshot", longWait),
		tab.Try("browser_type", harness.Args{"text": "thisisunsafe"}),
	} {
		if !result.IsError || result.Code() == broker.Timeout || !strings.Contains(strings.ToLower(result.Text), "cert") {
			t.Errorf("got %s", result.Text)
		}
	}
	tab.Call("browser_navigate", harness.Args{"url": w.Site.Page(counterPage)})
	tab.Fail(broker.RestrictedPage, "browser_navigate", harness.Args{"url": untrusted.URL})
	tab.Call("browser_navigate", harness.Args{"url": w.Site.Page(counterPage)})
	tab.Call("browser_click", clickAdd)
	tab.Expect("clicks", 1)
}

func TestTabWithDevToolsOpenStillWorks(t *testing.T) {
	w := harness.New(t)
	tab := w.OpenHTML(counterPage)
	w.CDP("Target.openDevTools", harness.Args{"targetId": tab.TargetID}, nil)
	tab.Call("browser_click", harness.Args{"target": "text=Add", "timeoutMs": 20000})
	tab.Expect("clicks", 1)
}

func TestDiscardedTabIsFollowedToItsNewID(t *testing.T) {
	w := harness.NewPrivate(t, harness.Options{})
	tab := w.OpenBackground(w.Site.Page(counterPage))
	var id int
	if err := w.Browser.InWorker("chrome.tabs.discard("+harness.JSON(tab.ID)+").then((tab) => tab.id)", &id); err != nil {
		t.Fatal(err)
	}
	woken := w.Call("browser_click", tab.Args(clickAdd))
	tab = w.Tab(harness.TabID(t, woken))
	tab.Expect("clicks", 1)
	tab.Call("browser_navigate", harness.Args{"url": harness.CrossSite(w.Site.Page(counterPage))})
	tab.Call("browser_click", clickAdd)
	tab.Expect("clicks", 1)
}

func TestPasswordManagersMenuDoesNotLockTheAgentOut(t *testing.T) {
	w := harness.NewPrivate(t, harness.Options{})
	if err := w.Browser.LoadExtension(t.Context(), filepath.Join(harness.Root(), "e2e", "testdata", "menu-extension")); err != nil {
		t.Fatal(err)
	}
	const menu = `document.querySelector("iframe")`
	tab := w.OpenHTML(counterPage + `<input aria-label="Login" onclick="window.fieldClicks = (window.fieldClicks ?? 0) + 1">`)

	t.Log("the menu is open before attach")
	tab.CDP("Emulation.setFocusEmulationEnabled", harness.Args{"enabled": true}, nil)
	tab.Eval(`document.querySelector("input").focus()`)
	tab.WaitFor(menu + `?.dataset.loaded`)
	tab.Call("browser_click", clickAdd)
	tab.Expect("clicks", 1)

	t.Log("the agent's own click opens it")
	if result := tab.Try("browser_click", harness.Args{"target": "input"}); result.IsError {
		harness.Contains(t, result.Text, "extension", broker.InputNote(true))
	}
	tab.Expect("fieldClicks", 1)
	tab.Call("browser_click", clickAdd)
	tab.Expect("clicks", 2)

	t.Log("a frame that stays is named, and left in place")
	pinned := w.OpenHTML(`<body data-pinned>` + counterPage)
	pinned.WaitFor(menu + `?.dataset.loaded`)
	harness.Contains(t, pinned.Fail(broker.RestrictedPage, "browser_snapshot", longWait), "extension")
	pinned.Expect(menu+" !== null", true)
}

func TestIdleTabIsLetGoAndItsRefsSurvive(t *testing.T) {
	w := harness.NewPrivate(t, harness.Options{Env: []string{"YBMCP_IDLE_MS=500"}})
	asking := w.OpenHTML(`<button onclick="answer = confirm('Delete?')">Delete</button>`)
	idle := w.OpenBackground(harness.CrossSite(w.Site.Page(counterPage)))
	harness.Contains(t, asking.Call("browser_click", harness.Args{"target": "button"}), "dialog: confirm")
	ref := idle.Ref("button", "Add")

	// The tab with the dialog was used first, so it would have been let go first.
	idle.WaitDetached()
	idle.WaitFor(`document.visibilityState === "hidden"`)
	if !asking.Attached() {
		t.Fatal("the debugger left a tab with an open dialog")
	}
	asking.Call("browser_dialog", harness.Args{"accept": true})
	asking.Expect("answer", true)
	asking.WaitDetached()

	w.Call("browser_click", harness.Args{"target": ref})
	idle.Expect("clicks", 1)
}
