package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"testing"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/e2e/harness"
)

// barIsUp is true in a handover's window, which has no other bar, once the debugger's has its full height.
const barIsUp = "outerHeight - innerHeight >= 56"

// keepBar keeps the debugger's bar up. The tests' mouse aims in the page's coordinates, which the bar shifts.
func keepBar(w *harness.World) {
	w.NewClient().Call("browser_snapshot", w.OpenBackground(w.Site.Page("attached")).Args(nil))
}

func (p ownPage) answer(button string) {
	p.WaitFor(barIsUp)
	p.MouseUp(p.MouseDown(button))
}

func handoverWindow(w *harness.World, message string) ownPage {
	window := own(w.Find("pages/handover.html"))
	window.WaitText("#message", message)
	return window
}

func TestHandoverShowsTheTabAndReturnsOnDone(t *testing.T) {
	w := harness.New(t)
	keepBar(w)
	tab := w.OpenBackground(w.Site.Page(counterPage))
	const message = `Введите код <b id="injected">из СМС</b>`
	waiting := w.Agent().Start("browser_handover", tab.Args(harness.Args{"message": message}))
	window := handoverWindow(w, message)
	window.WaitText("#site", "127.0.0.1")
	window.Expect(`document.getElementById("injected")`, nil)
	window.Expect(`chrome.tabs.get(`+harness.JSON(tab.ID)+`).then((tab) => tab.active)`, true)
	harness.Lacks(t, tab.Text("document.documentElement.outerHTML"), "СМС")

	t.Log("the wait does not hold the tab, and no agent can press Done")
	other := w.NewClient()
	other.Call("browser_snapshot", tab.Args(nil))
	if result := other.Try("browser_click", window.Args(harness.Args{"target": "#done"})); !result.IsError {
		t.Error("an agent pressed Done")
	}

	window.answer("#done")
	if result := waiting(); result.IsError {
		t.Error("Done was reported as a failure")
	}
	window.WaitClosed()
}

func TestHandoverCanBeCalledAgainToKeepWaiting(t *testing.T) {
	w := harness.New(t)
	keepBar(w)
	tab := w.OpenHTML(counterPage)
	ask := harness.Args{"message": "Log in", "timeoutMs": 1000}
	harness.Contains(t, tab.Try("browser_handover", ask).Text, "again")

	// The person finishes between two calls.
	window := handoverWindow(w, "Log in")
	window.answer("#done")
	window.WaitClosed()
	harness.Contains(t, tab.Call("browser_handover", ask), "done")
}

func TestHandoverThatIsNotDoneIsNeverReportedDone(t *testing.T) {
	for name, end := range map[string]func(*harness.World, *harness.Tab, ownPage){
		"declined":      func(_ *harness.World, _ *harness.Tab, window ownPage) { window.answer("#decline") },
		"window closed": func(_ *harness.World, _ *harness.Tab, window ownPage) { window.Close() },
		"tab closed":    func(_ *harness.World, tab *harness.Tab, _ ownPage) { tab.Close() },
		"host killed":   func(w *harness.World, _ *harness.Tab, _ ownPage) { w.KillHost() },
	} {
		t.Run(name, func(t *testing.T) {
			w := harness.New(t)
			keepBar(w)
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
	keepBar(w)
	tab := w.OpenHTML(counterPage)
	first := w.Agent().Start("browser_handover", tab.Args(harness.Args{"message": "Log in"}))
	replaced := handoverWindow(w, "Log in")
	second := w.NewClient().Start("browser_handover", tab.Args(harness.Args{"message": "Pay"}))
	replaced.WaitClosed()
	handoverWindow(w, "Pay").answer("#done")
	harness.Contains(t, second().Text, "is done")
	if result := first(); result.Code() != broker.Busy {
		t.Errorf("the replaced request got %s", result.Text)
	}
}

func TestHandoverFollowsADiscardedTab(t *testing.T) {
	w := harness.NewPrivate(t, harness.Options{})
	keepBar(w)
	id := harness.TabID(t, w.Call("browser_open", harness.Args{"url": w.Site.Page(counterPage)}))
	waiting := w.Agent().Start("browser_handover", harness.Args{"tabId": id, "message": "Log in"})
	window := handoverWindow(w, "Log in")
	window.Eval(`(async () => {
		const { windowId } = await chrome.tabs.get(` + harness.JSON(id) + `);
		await chrome.tabs.create({ windowId, url: "about:blank" });
		const { id } = await chrome.tabs.discard(` + harness.JSON(id) + `);
		await chrome.tabs.update(id, { active: true, url: ` + harness.JSON(harness.CrossSite(w.Site.Page(counterPage))) + ` });
	})()`)
	window.WaitText("#site", "localhost")
	window.answer("#done")
	harness.Contains(t, waiting().Text, "is done", "localhost")
	window.WaitClosed()
}

func TestAPressOnDoneSurvivesTheDebuggersBarGoing(t *testing.T) {
	if _, err := exec.LookPath("xdotool"); err != nil {
		harness.Skip(t, "xdotool is not installed")
	}
	// A small window keeps the buttons on the screen, and --test-type keeps other bars away.
	w := harness.NewPrivate(t, harness.Options{Headed: true, Flags: []string{"--test-type", "--window-size=600,500"}})
	mouse := func(args ...string) {
		cmd := exec.Command("xdotool", args...)
		cmd.Env = append(os.Environ(), "DISPLAY="+w.Browser.Display)
		outputOf(t, cmd, 0)
	}
	tab := w.OpenHTML(counterPage)
	tab.Call("browser_snapshot", nil)
	waiting := w.Agent().Start("browser_handover", tab.Args(harness.Args{"message": "Log in"}))
	window := handoverWindow(w, "Log in")
	window.WaitFor(barIsUp + ` && performance.getEntriesByName("first-contentful-paint").length`)
	const onScreen = `(({x, y}) => ({X: screenX + x + 20, Y: screenY + outerHeight - innerHeight + y + 10}))(done.getBoundingClientRect())`
	var at harness.Point
	window.EvalInto(onScreen, &at)
	mouse("mousemove", fmt.Sprint(int(at.X)), fmt.Sprint(int(at.Y)), "mousedown", "1")
	window.WaitFor(`done.matches(":active")`)

	window.Eval(`chrome.debugger.detach({tabId: ` + harness.JSON(tab.ID) + `})`)
	window.WaitFor("outerHeight === innerHeight")
	window.Expect(onScreen, at)
	mouse("mouseup", "1")
	harness.Contains(t, waiting().Text, "is done")
}

func TestAPressThatIsMovedOffDoneAnswersNothing(t *testing.T) {
	w := harness.New(t)
	keepBar(w)
	waiting := w.Agent().Start("browser_handover", w.OpenHTML(counterPage).Args(harness.Args{"message": "Log in"}))
	window := handoverWindow(w, "Log in")
	window.WaitFor(barIsUp)
	at := window.MouseDown("#done")
	at.Y -= 100
	window.CDP("Input.dispatchMouseEvent", at.Mouse("mouseReleased"), nil)
	window.answer("#decline")
	harness.Contains(t, waiting().Text, "declined")
}
