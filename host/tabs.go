package host

import (
	"context"
	"fmt"
	"strings"
	"time"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/page"
	"yandex-browser-mcp/host/internal/pagetext"
	"yandex-browser-mcp/host/internal/paging"
	"yandex-browser-mcp/host/internal/relay"
)

func listTabs(c *call, request broker.Tabs) (broker.Result, error) {
	h := c.host
	tabs, err := h.link.Tabs(c.op.Ctx, relay.TabQuery{})
	query := pagetext.Fold(request.Query)
	var lines []string
	for _, tab := range tabs {
		if strings.HasPrefix(tab.Address(), "chrome-extension://"+h.hello.ExtensionID) {
			continue
		}
		described := h.browser.Describe(tab)
		searched := described
		if h.browser.Rules().Allows(tab.Address()) {
			searched += " " + tab.Title + " " + tab.Address()
		}
		if !strings.Contains(pagetext.Fold(searched), query) {
			continue
		}
		mark := ""
		if tab.Active {
			mark = " active"
		}
		lines = append(lines, fmt.Sprintf("%d%s %s", tab.ID, mark, described))
	}
	return broker.Result{Body: strings.Join(lines, "\n")}, err
}

func keepText(c *call, request broker.Keep) (broker.Result, error) {
	source := paging.Source{Tool: broker.Tabs{}.Tool(), Text: request.Text}
	part, err := c.host.browser.Texts.Start(c.op.Ctx, source, request.MaxChars)
	return broker.Result{Body: part.Text, Cursor: part.Cursor}, err
}

// openTab begins on a blank page, so that the debugger is there for the real one's first request and dialog.
func openTab(c *call, request broker.Open) (broker.Result, error) {
	url, err := c.host.browser.Destination(request.URL)
	if err == nil {
		err = c.openBlank(request.Active)
	}
	if err != nil {
		return broker.Result{}, err
	}
	result, err := c.tab.Use(c.op, page.NeedPage, func() (broker.Result, error) { return c.tab.LoadFirstPage(c.op, url) })
	if err != nil {
		coded := broker.AsError(c.explain(err))
		return result, broker.Errorf(coded.Code, "%s The new tab is tab %d.", coded.Message, c.tab.ID())
	}
	return result, nil
}

// openBlank makes a new tab the call's own.
func (c *call) openBlank(active bool) error {
	const blank = "about:blank"
	link, ctx := c.host.link, c.op.Ctx
	if err := c.op.BeforeInput(); err != nil {
		return err
	}
	var created relay.Tab
	err := link.Call(ctx, "tabs.create", &created, relay.TabChange{URL: blank, Active: &active})
	if relay.Says(err, "No current window") {
		// A browser can run with no window, as it often does on macOS.
		var window struct{ Tabs []relay.Tab }
		if err = link.Call(ctx, "windows.create", &window, windowChange{URL: blank, Focused: active}); len(window.Tabs) > 0 {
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
		link.Fire("windows.update", created.WindowID, windowChange{Focused: true})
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
func (c *call) allowedTab() (relay.Tab, error) {
	info, err := c.host.link.Tab(c.op.Ctx, c.tab.ID())
	if err == nil && !c.tab.opened.Load() && !c.host.browser.Rules().Allows(info.Address()) {
		err = broker.Errorf(broker.Denied, "the user's site rules do not allow the site that this tab is on. Use another tab.")
	}
	return info, err
}

func activateTab(c *call, _ broker.Activate) (broker.Result, error) {
	info, err := c.allowedTab()
	if err == nil {
		err = c.host.link.Call(c.op.Ctx, "tabs.update", nil, info.ID, relay.TabChange{Active: new(true)})
	}
	if err == nil {
		err = c.host.link.Call(c.op.Ctx, "windows.update", nil, info.WindowID, windowChange{Focused: true})
	}
	return broker.Result{Summary: "is in front: " + c.host.browser.Describe(info)}, err
}

// closeTab attaches first where it can, so that a page which asks "leave page?" is reported and not left hanging.
func closeTab(c *call, _ broker.Close) (broker.Result, error) {
	info, err := c.allowedTab()
	if err != nil {
		return broker.Result{}, err
	}
	if !info.Discarded && info.Status != "unloaded" {
		const patience = 500 * time.Millisecond
		ctx, cancel := context.WithTimeout(c.op.Ctx, patience)
		c.tab.TryAttach(ctx)
		cancel()
	}
	return c.tab.Close(c.op)
}

func probe(c *call, _ broker.Probe) (broker.Result, error) {
	err := c.openBlank(false)
	if c.tab != nil {
		defer c.host.link.Fire("tabs.remove", c.tab.ID())
	}
	if err != nil {
		return broker.Result{}, err
	}
	return onPage(page.NeedPage, (*page.Tab).Evaluate)(c, broker.Evaluate{Expression: "1 + 1"})
}
