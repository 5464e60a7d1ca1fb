package page

import (
	"context"
	"strings"
	"time"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/cdp"
	"yandex-browser-mcp/host/internal/pagetext"
	"yandex-browser-mcp/host/internal/relay"
	"yandex-browser-mcp/host/internal/sites"
)

const blankPage = "about:blank"

// Destination is the address that an agent may go to for what it wrote.
func (b *Browser) Destination(written string) (string, error) {
	url, err := sites.Normalize(written)
	if err == nil && !b.Rules().Allows(url) {
		err = broker.Errorf(broker.Denied,
			"the user's site rules do not allow %s. Only the user can change them, in the extension's popup.", harmless(sites.Site(url)))
	}
	return url, err
}

// CheckNavigate refuses an address that is not a web page's.
func CheckNavigate(request broker.Navigate) error {
	if request.URL == "" {
		return nil
	}
	_, err := sites.Normalize(request.URL)
	return err
}

// Navigate implements browser_navigate.
func (t *Tab) Navigate(op *Op, request broker.Navigate) (broker.Result, error) {
	url := ""
	if request.URL != "" {
		var err error
		if url, err = t.browser.Destination(request.URL); err != nil {
			return broker.Result{}, err
		}
	}
	usable := false
	t.inspect(func(a *attachment) { usable = !a.crashed && isWebPage(a.main().url) })
	switch {
	case !usable && url == "":
		return t.moveUnattached(op, request.History)
	case !usable:
		if err := t.leaveForBlank(op); err != nil {
			return broker.Result{}, err
		}
	}
	return t.load(op, func(ctx context.Context) error {
		switch {
		case url != "":
			return t.root().Call(ctx, "Page.navigate", cdp.Params{"url": url}, nil)
		case request.History == "reload":
			return t.root().Call(ctx, "Page.reload", nil, nil)
		}
		return t.moveInHistory(ctx, request.History)
	})
}

// LoadFirstPage loads a page into a new blank tab, as if the tab had begun there.
func (t *Tab) LoadFirstPage(op *Op, url string) (broker.Result, error) {
	result, err := t.Navigate(op, broker.Navigate{URL: url})
	t.root().Fire(cdp.Command{Method: "Page.resetNavigationHistory"})
	return result, err
}

// leaveForBlank takes the tab from a page that the debugger cannot attach to, such as New Tab, to one that it can.
func (t *Tab) leaveForBlank(op *Op) error {
	t.release()
	if err := op.BeforeInput(); err != nil {
		return err
	}
	if err := t.browser.Link.Call(op.Ctx, "tabs.update", nil, t.ID(), relay.TabChange{URL: blankPage}); err != nil {
		return err
	}
	if err := t.AwaitBlank(op.Ctx); err != nil {
		return err
	}
	_, err := t.attach(op.Ctx, NeedPage)
	return err
}

func (t *Tab) moveUnattached(op *Op, history string) (broker.Result, error) {
	t.release()
	if err := op.BeforeInput(); err != nil {
		return broker.Result{}, err
	}
	call := map[string]string{"back": "tabs.goBack", "forward": "tabs.goForward", "reload": "tabs.reload"}[history]
	err := t.browser.Link.Call(op.Ctx, call, nil, t.ID())
	if relay.Says(err, "Cannot find a") {
		return broker.Result{}, noHistory(history)
	}
	if err != nil {
		return broker.Result{}, err
	}
	info, err := t.awaitLoaded(op.Ctx, func(relay.Tab) bool { return true })
	return broker.Result{Summary: t.browser.titleOf(info), Body: "navigated: " + t.browser.showURL(info.URL)}, err
}

func noHistory(direction string) error {
	return broker.Errorf(broker.NotFound, "the tab has no page to go %s to. Navigate with a url.", direction)
}

func (t *Tab) moveInHistory(ctx context.Context, direction string) error {
	var history struct {
		CurrentIndex int
		Entries      []struct {
			ID  int
			URL string
		}
	}
	if err := t.root().Call(ctx, "Page.getNavigationHistory", nil, &history); err != nil {
		return err
	}
	index := history.CurrentIndex + 1
	if direction == "back" {
		index = history.CurrentIndex - 1
	}
	if index < 0 || index >= len(history.Entries) {
		return noHistory(direction)
	}
	entry := history.Entries[index]
	if err := t.browser.checkURL(entry.URL); err != nil {
		return broker.Errorf(broker.AsError(err).Code, "the page to go %s to is one that the agent may not use. Navigate with a url.", direction)
	}
	return t.root().Call(ctx, "Page.navigateToHistoryEntry", cdp.Params{"entryId": entry.ID}, nil)
}

// load starts a navigation and reports where it led.
func (t *Tab) load(op *Op, start func(context.Context) error) (broker.Result, error) {
	var happened *effects
	result, err := t.act(op, func(a *action) error {
		a.quiet = true
		if err := a.listen(); err != nil {
			return err
		}
		happened = a.effects
		t.inspect(func(attached *attachment) {
			attached.main().requestedAt = time.Now()
			a.effects.loads[attached.mainID] = true
		})
		ctx, cancel := op.waiting()
		defer cancel()
		err := start(ctx)
		if err != nil && !broker.HasCode(err, broker.DialogOpen) {
			t.inspect(func(attached *attachment) { attached.main().requestedAt = time.Time{} })
		}
		return err
	})
	if happened == nil {
		return result, err
	}
	t.mu.Lock()
	netError, loaded := happened.netError, happened.tab
	// A page that has fetched its data may have changed its title since.
	current := loaded.Status == "complete" && !happened.askedForData
	t.mu.Unlock()
	switch {
	case isTimeout(err):
		return result, broker.Errorf(broker.Timeout, "the site has not answered yet, and the tab is still waiting for it. Use browser_wait, or go elsewhere.")
	case strings.Contains(netError, "ERR_CERT") || strings.Contains(netError, "ERR_SSL"):
		return broker.Result{}, broker.Errorf(broker.RestrictedPage,
			"the browser shows a certificate warning (%s), which only the user may answer. Use browser_handover or go elsewhere.", harmless(netError))
	case netError != "":
		return broker.Result{}, broker.Errorf(broker.PageError,
			"the page did not load: %s. Check the address and the connection.", harmless(netError))
	case err != nil:
		return result, err
	case broker.HasCode(t.browser.checkURL(t.URL()), broker.Denied):
		return broker.Result{}, broker.Errorf(broker.Denied, "the tab was redirected to a site that the user's rules block. Nothing there can be read or done.")
	}
	defer t.prepare()
	if current && loaded.URL == t.URL() {
		result.Summary = t.browser.titleOf(loaded)
		return result, nil
	}
	// A dialog has ended the call's context, but the browser still knows the title.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(op.Ctx), Grace/2)
	defer cancel()
	if info, err := t.browser.Link.Tab(ctx, t.ID()); err == nil {
		result.Summary = t.browser.titleOf(info)
	}
	return result, nil
}

func (b *Browser) titleOf(tab relay.Tab) string {
	if !b.Rules().Allows(tab.Address()) {
		return ""
	}
	// A page with no title has its address for one, query and all.
	if tab.Title == "" || strings.Contains(tab.Address(), tab.Title) && strings.Contains(tab.Title, "/") {
		return `""`
	}
	return pagetext.Quote(tab.Title, titleLength)
}

// Describe writes a tab's title and address, unless the site rules exclude it.
func (b *Browser) Describe(tab relay.Tab) string {
	return strings.TrimSpace(b.titleOf(tab) + " " + b.showURL(tab.Address()))
}
