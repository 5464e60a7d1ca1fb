package harness

import (
	"fmt"
	"maps"
	"strings"

	"yandex-browser-mcp/broker"
)

// Tab is a tab as its user has it. It can also stand for a cross-site frame or a page of the extension.
type Tab struct {
	// ID is the tabId of the tools.
	ID       int
	TargetID string

	world   *World
	session string
}

// Open opens a tab in front, as the user would, and waits for it to load.
func (w *World) Open(url string) *Tab {
	w.t.Helper()
	return w.open(Args{"url": url})
}

// OpenBackground opens a tab that has never been shown.
func (w *World) OpenBackground(url string) *Tab {
	w.t.Helper()
	return w.open(Args{"url": url, "background": true})
}

// OpenHTML serves a page and opens it.
func (w *World) OpenHTML(html string) *Tab {
	w.t.Helper()
	return w.Open(w.Site.Page(html))
}

func (w *World) open(params Args) *Tab {
	w.t.Helper()
	var created struct{ TargetID string }
	w.CDP("Target.createTarget", params, &created)
	tab := w.adopt(func(target debuggee) bool { return target.ID == created.TargetID })
	if params["url"] != "about:blank" {
		tab.WaitFor(`location.href !== "about:blank" && document.readyState === "complete"`)
	}
	return tab
}

// Tab returns a tab that the agent or a page opened.
func (w *World) Tab(id int) *Tab {
	w.t.Helper()
	return w.adopt(func(target debuggee) bool { return target.TabID == id })
}

// Find waits for a tab, window, popup or cross-site frame whose address contains part.
func (w *World) Find(part string) *Tab {
	w.t.Helper()
	return w.adopt(func(target debuggee) bool { return strings.Contains(target.URL, part) })
}

type debuggee struct {
	ID, URL string
	TabID   int
}

func (w *World) adopt(matches func(debuggee) bool) *Tab {
	w.t.Helper()
	tab := &Tab{world: w}
	Eventually(w.t, func() error {
		// Only the extension knows which tab id goes with which target.
		var targets []debuggee
		if err := w.Browser.InWorker("chrome.debugger.getTargets()", &targets); err != nil {
			return err
		}
		for _, target := range targets {
			if matches(target) {
				var err error
				tab.ID, tab.TargetID = target.TabID, target.ID
				tab.session, err = w.Browser.attach(target.ID)
				return err
			}
		}
		return fmt.Errorf("no such tab among %v", targets)
	})
	return tab
}

// Args returns args with this tab's id.
func (tab *Tab) Args(args Args) Args {
	with := Args{"tabId": tab.ID}
	maps.Copy(with, args)
	return with
}

// Call has the agent call a tool on this tab, and returns the text of its success.
func (tab *Tab) Call(tool string, args Args) string {
	tab.world.t.Helper()
	return tab.world.Agent().Call(tool, tab.Args(args))
}

// Fail has the agent call a tool on this tab, and returns the text of the expected error.
func (tab *Tab) Fail(code broker.Code, tool string, args Args) string {
	tab.world.t.Helper()
	return tab.world.Agent().Fail(code, tool, tab.Args(args))
}

// Try has the agent call a tool on this tab, and returns whatever comes.
func (tab *Tab) Try(tool string, args Args) Result {
	tab.world.t.Helper()
	return tab.world.Agent().Try(tool, tab.Args(args))
}

// Ref takes a snapshot and returns the ref of a control in it.
func (tab *Tab) Ref(role, name string) string {
	tab.world.t.Helper()
	return Ref(tab.world.t, tab.Call("browser_snapshot", Args{"maxChars": broker.MaxMaxChars}), role, name)
}

// Eval returns the value of an expression in the page, as encoding/json decodes it. It awaits a promise.
func (tab *Tab) Eval(expression string) (value any) {
	tab.world.t.Helper()
	tab.EvalInto(expression, &value)
	return value
}

// Leave runs a statement that may take the page elsewhere, in which case the browser can drop its answer.
func (tab *Tab) Leave(statement string) {
	tab.world.t.Helper()
	err := tab.world.Browser.evaluate(tab.session, statement+"; 0", nil)
	if err != nil && !strings.Contains(err.Error(), "Inspected target navigated") {
		tab.world.t.Fatal(err)
	}
}

// EvalInto decodes the value of an expression in the page.
func (tab *Tab) EvalInto(expression string, into any) {
	tab.world.t.Helper()
	must(tab.world.t, tab.world.Browser.evaluate(tab.session, expression, into))
}

// Text returns the value of a string expression in the page.
func (tab *Tab) Text(expression string) (text string) {
	tab.world.t.Helper()
	tab.EvalInto(expression, &text)
	return text
}

// Expect checks that an expression has this value now. They are compared as JSON.
func (tab *Tab) Expect(expression string, want any) {
	tab.world.t.Helper()
	if got := JSON(tab.Eval(expression)); got != JSON(want) {
		tab.world.t.Errorf("the page says %s is %s, want %s", expression, got, JSON(want))
	}
}

// WaitFor waits until an expression is truthy, across navigations.
func (tab *Tab) WaitFor(expression string) {
	tab.world.t.Helper()
	Eventually(tab.world.t, func() error {
		var holds bool
		err := tab.world.Browser.evaluate(tab.session, "(async () => Boolean(await ("+expression+")))()", &holds)
		if err == nil && !holds {
			return fmt.Errorf("the page says %s is false", expression)
		}
		return err
	})
}

// CDP sends a command to the page. result may be nil.
func (tab *Tab) CDP(method string, params Args, result any) {
	tab.world.t.Helper()
	must(tab.world.t, tab.TryCDP(method, params, result))
}

// TryCDP is CDP for a command that may fail.
func (tab *Tab) TryCDP(method string, params Args, result any) error {
	return tab.world.Browser.send(tab.session, method, params.orEmpty(), result)
}

// Close closes the tab as its user would, and waits until it is gone.
func (tab *Tab) Close() {
	tab.world.t.Helper()
	tab.world.CDP("Target.closeTarget", Args{"targetId": tab.TargetID}, nil)
	tab.WaitClosed()
}

// WaitClosed waits until the tab is gone.
func (tab *Tab) WaitClosed() {
	tab.world.t.Helper()
	Eventually(tab.world.t, func() error {
		targets, err := tab.world.Browser.Targets()
		for _, target := range targets {
			if target.ID == tab.TargetID {
				return fmt.Errorf("%s is still open", target.URL)
			}
		}
		return err
	})
}
