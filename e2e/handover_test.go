package e2e

import (
	"testing"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/e2e/harness"
)

func handoverWindow(w *harness.World, message string) ownPage {
	window := ownPage{w.Find("pages/handover.html")}
	window.waitText("#message", message)
	return window
}

func TestHandoverShowsTheTabAndReturnsOnDone(t *testing.T) {
	w := harness.New(t)
	tab := w.OpenBackground(w.Site.Page(counterPage))
	const message = `Введите код <b id="injected">из СМС</b>`
	waiting := w.Agent().Start("browser_handover", tab.Args(harness.Args{"message": message}))
	window := handoverWindow(w, message)
	window.waitText("#site", "127.0.0.1")
	window.Expect(`document.getElementById("injected")`, nil)
	window.Expect(`chrome.tabs.get(`+harness.JSON(tab.ID)+`).then((tab) => tab.active)`, true)
	harness.Lacks(t, tab.Text("document.documentElement.outerHTML"), "СМС")

	t.Log("the wait does not hold the tab, and no agent can press Done")
	other := w.NewClient()
	other.Call("browser_snapshot", tab.Args(nil))
	if result := other.Try("browser_click", window.Args(harness.Args{"target": "#done"})); !result.IsError {
		t.Error("an agent pressed Done")
	}

	window.click("#done")
	if result := waiting(); result.IsError {
		t.Error("Done was reported as a failure")
	}
	window.WaitClosed()
}

func TestHandoverCanBeCalledAgainToKeepWaiting(t *testing.T) {
	w := harness.New(t)
	tab := w.OpenHTML(counterPage)
	ask := harness.Args{"message": "Log in", "timeoutMs": 1000}
	harness.Contains(t, tab.Try("browser_handover", ask).Text, "again")

	// The person finishes between two calls.
	window := handoverWindow(w, "Log in")
	window.click("#done")
	window.WaitClosed()
	harness.Contains(t, tab.Call("browser_handover", ask), "done")
}

func TestHandoverThatIsNotDoneIsNeverReportedDone(t *testing.T) {
	for name, end := range map[string]func(*harness.World, *harness.Tab, ownPage){
		"declined":      func(_ *harness.World, _ *harness.Tab, window ownPage) { window.click("#decline") },
		"window closed": func(_ *harness.World, _ *harness.Tab, window ownPage) { window.Close() },
		"tab closed":    func(_ *harness.World, tab *harness.Tab, _ ownPage) { tab.Close() },
		"host killed":   func(w *harness.World, _ *harness.Tab, _ ownPage) { w.KillHost() },
	} {
		t.Run(name, func(t *testing.T) {
			w := harness.New(t)
			tab := w.OpenHTML(counterPage)
			waiting := w.Agent().Start("browser_handover", tab.Args(harness.Args{"message": "Log in"}))
			window := handoverWindow(w, "Log in")
			end(w, tab, window)
			result := waiting()
			if !result.IsError || result.Code() == broker.Timeout {
				t.Errorf("got %s", result.Text)
			}
			harness.Lacks(t, result.Text, "is done")
			window.WaitClosed()
		})
	}
}

func TestDoneAnswersOnlyTheMessageThatThePersonSaw(t *testing.T) {
	w := harness.New(t)
	tab := w.OpenHTML(counterPage)
	first := w.Agent().Start("browser_handover", tab.Args(harness.Args{"message": "Log in"}))
	replaced := handoverWindow(w, "Log in")
	second := w.NewClient().Start("browser_handover", tab.Args(harness.Args{"message": "Pay"}))
	replaced.WaitClosed()
	handoverWindow(w, "Pay").click("#done")
	harness.Contains(t, second().Text, "is done")
	if result := first(); result.Code() != broker.Busy {
		t.Errorf("the replaced request got %s", result.Text)
	}
}

func TestHandoverFollowsADiscardedTab(t *testing.T) {
	w := harness.NewPrivate(t, harness.Options{})
	id := harness.TabID(t, w.Call("browser_open", harness.Args{"url": w.Site.Page(counterPage)}))
	waiting := w.Agent().Start("browser_handover", harness.Args{"tabId": id, "message": "Log in"})
	window := handoverWindow(w, "Log in")
	window.Eval(`(async () => {
		const { windowId } = await chrome.tabs.get(` + harness.JSON(id) + `);
		await chrome.tabs.create({ windowId, url: "about:blank" });
		const { id } = await chrome.tabs.discard(` + harness.JSON(id) + `);
		await chrome.tabs.update(id, { active: true, url: ` + harness.JSON(harness.CrossSite(w.Site.Page(counterPage))) + ` });
	})()`)
	window.waitText("#site", "localhost")
	window.click("#done")
	harness.Contains(t, waiting().Text, "is done", "localhost")
	window.WaitClosed()
}
