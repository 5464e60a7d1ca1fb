package step

import (
	"errors"
	"fmt"
	"strings"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/cdp"
	"yandex-browser-mcp/host/internal/page/act"
	"yandex-browser-mcp/host/internal/page/raw"
	"yandex-browser-mcp/host/internal/page/session"
	"yandex-browser-mcp/host/internal/pagetext"
	"yandex-browser-mcp/host/internal/paging"
)

func listTabs(c *call, request broker.Tabs) (broker.Result, error) {
	e := c.executor
	tabs, err := e.browser.Tabs(c.op.Ctx(), cdp.TabQuery{})
	query := pagetext.Fold(request.Query)
	var lines []string
	for _, tab := range tabs {
		if strings.HasPrefix(tab.Address(), "chrome-extension://"+e.extensionID) {
			continue
		}
		if !strings.Contains(pagetext.Fold(e.browser.Searchable(tab)), query) {
			continue
		}
		mark := ""
		if tab.Active {
			mark = " active"
		}
		lines = append(lines, fmt.Sprintf("%d%s %s", tab.ID, mark, e.browser.Describe(tab)))
	}
	return broker.Result{Body: strings.Join(lines, "\n")}, err
}

func keepText(c *call, request broker.Keep) (broker.Result, error) {
	source := paging.Source{Tool: broker.Tabs{}.Tool(), Text: request.Text}
	part, err := c.executor.browser.Texts.Start(c.op.Ctx(), source, request.MaxChars)
	return broker.Result{Body: part.Text, Cursor: part.Cursor}, err
}

// openTab begins on a blank page, so that the debugger is there for the real one's first request and dialog.
func openTab(c *call, request broker.Open) (broker.Result, error) {
	url, err := c.executor.browser.Destination(request.URL)
	if err == nil {
		err = c.openBlank(request.Active)
	}
	if err != nil {
		return broker.Result{}, err
	}
	result, err := c.tab.Use(c.op, session.NeedPage, func(op *session.Op) (broker.Result, error) { return act.LoadFirstPage(c.tab.Page, op, url) })
	if err != nil {
		coded := c.explain(err)
		return result, broker.Errorf(coded.Code, "%s The new tab is tab %d.", coded.Message, c.tab.ID())
	}
	return result, nil
}

// openBlank makes a new tab the call's own.
func (c *call) openBlank(active bool) error {
	browser, ctx := c.executor.browser, c.op.Ctx()
	if err := c.op.BeforeInput(); err != nil {
		return err
	}
	var created cdp.Tab
	err := browser.Call(ctx, "tabs.create", &created, cdp.TabChange{URL: session.BlankPage, Active: &active})
	if errors.Is(err, cdp.ErrNoWindow) {
		// A browser can run with no window, as it often does on macOS.
		var window struct{ Tabs []cdp.Tab }
		if err = browser.Call(ctx, "windows.create", &window, windowChange{URL: session.BlankPage, Focused: active}); len(window.Tabs) > 0 {
			created = window.Tabs[0]
		}
	}
	if err == nil {
		err = c.join(created.ID)
	}
	if err != nil {
		return err
	}
	c.tab.opened.Store(true)
	if active {
		browser.Fire("windows.update", created.WindowID, windowChange{Focused: true})
	}
	if err := c.place.wait(ctx); err != nil {
		return err
	}
	return c.tab.AwaitBlank(ctx)
}

type windowChange struct {
	URL     string `json:"url,omitempty"`
	Focused bool   `json:"focused"`
}

// allowedTab is the call's tab, unless it is the user's own and on a site that they have blocked.
func (c *call) allowedTab() (cdp.Tab, error) {
	info, err := c.executor.browser.Tab(c.op.Ctx(), c.tab.ID())
	if err == nil && !c.tab.opened.Load() && !c.executor.browser.Rules().Allows(info.Address()) {
		err = broker.Errorf(broker.Denied, "the user's site rules do not allow the site that this tab is on. Use another tab.")
	}
	return info, err
}

func activateTab(c *call, _ broker.Activate) (broker.Result, error) {
	info, err := c.allowedTab()
	if err == nil {
		err = c.executor.browser.Call(c.op.Ctx(), "tabs.update", nil, info.ID, cdp.TabChange{Active: new(true)})
	}
	if err == nil {
		err = c.executor.browser.Call(c.op.Ctx(), "windows.update", nil, info.WindowID, windowChange{Focused: true})
	}
	return broker.Result{Summary: "is in front: " + c.executor.browser.Describe(info)}, err
}

func closeTab(c *call, _ broker.Close) (broker.Result, error) {
	info, err := c.allowedTab()
	if err != nil {
		return broker.Result{}, err
	}
	return c.tab.Close(c.op, info)
}

func probe(c *call, _ broker.Probe) (broker.Result, error) {
	err := c.openBlank(false)
	if c.tab != nil {
		defer c.executor.browser.Fire("tabs.remove", c.tab.ID())
	}
	if err != nil {
		return broker.Result{}, err
	}
	return onPage(session.NeedPage, raw.Evaluate)(c, broker.Evaluate{Expression: "1 + 1"})
}
