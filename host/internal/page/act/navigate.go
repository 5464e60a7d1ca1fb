package act

import (
	"context"
	"errors"
	"strings"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/cdp"
	"yandex-browser-mcp/host/internal/page/act/report"
	"yandex-browser-mcp/host/internal/page/dom"
	"yandex-browser-mcp/host/internal/page/session"
	"yandex-browser-mcp/host/internal/pagetext"
	"yandex-browser-mcp/host/internal/sites"
)

// CheckNavigate refuses an address that is not a web page's.
func CheckNavigate(request broker.Navigate) error {
	if request.URL == "" {
		return nil
	}
	_, err := sites.Normalize(request.URL)
	return err
}

// Navigate implements browser_navigate.
func Navigate(p *dom.Page, op *session.Op, request broker.Navigate) (broker.Result, error) {
	url := ""
	if request.URL != "" {
		var err error
		if url, err = p.Browser().Destination(request.URL); err != nil {
			return broker.Result{}, err
		}
	}
	usable := p.Drivable()
	switch {
	case !usable && url == "":
		return moveUnattached(p, op, request.History)
	case !usable:
		if err := leaveForBlank(p, op); err != nil {
			return broker.Result{}, err
		}
	}
	return load(p, op, func(ctx context.Context) error {
		switch {
		case url != "":
			return p.Root().Call(ctx, "Page.navigate", cdp.Params{"url": url}, nil)
		case request.History == "reload":
			return p.Root().Call(ctx, "Page.reload", nil, nil)
		}
		return moveInHistory(ctx, p, request.History)
	})
}

// Unload leaves the page for a blank one, after which an address that differs only in its fragment is loaded anew.
func Unload(p *dom.Page, op *session.Op) (broker.Result, error) {
	return load(p, op, func(ctx context.Context) error {
		return p.Root().Call(ctx, "Page.navigate", cdp.Params{"url": session.BlankPage}, nil)
	})
}

// LoadFirstPage loads a page into a new blank tab, as if the tab had begun there.
func LoadFirstPage(p *dom.Page, op *session.Op, url string) (broker.Result, error) {
	result, err := Navigate(p, op, broker.Navigate{URL: url})
	p.Root().Fire(cdp.Command{Method: "Page.resetNavigationHistory"})
	return result, err
}

// leaveForBlank takes the tab from a page that the debugger cannot attach to, such as New Tab, to one that it can.
func leaveForBlank(p *dom.Page, op *session.Op) error {
	p.Release()
	if err := op.BeforeInput(); err != nil {
		return err
	}
	if err := p.Browser().Call(op.Ctx(), "tabs.update", nil, p.ID(), cdp.TabChange{URL: session.BlankPage}); err != nil {
		return err
	}
	if err := p.AwaitBlank(op.Ctx()); err != nil {
		return err
	}
	return p.Attach(op.Ctx())
}

func moveUnattached(p *dom.Page, op *session.Op, history string) (broker.Result, error) {
	p.Release()
	if err := op.BeforeInput(); err != nil {
		return broker.Result{}, err
	}
	call := map[string]string{"back": "tabs.goBack", "forward": "tabs.goForward", "reload": "tabs.reload"}[history]
	err := p.Browser().Call(op.Ctx(), call, nil, p.ID())
	if errors.Is(err, cdp.ErrNoHistory) {
		return broker.Result{}, noHistory(history)
	}
	if err != nil {
		return broker.Result{}, err
	}
	info, err := p.AwaitLoaded(op.Ctx(), func(cdp.Tab) bool { return true })
	return broker.Result{Summary: p.Browser().TitleOf(info), Body: "navigated: " + p.Browser().ShowURL(info.URL)}, err
}

func noHistory(direction string) error {
	return broker.Errorf(broker.NotFound, "the tab has no page to go %s to. Navigate with a url.", direction)
}

func moveInHistory(ctx context.Context, p *dom.Page, direction string) error {
	var history struct {
		CurrentIndex int
		Entries      []struct {
			ID  int
			URL string
		}
	}
	if err := p.Root().Call(ctx, "Page.getNavigationHistory", nil, &history); err != nil {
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
	if err := p.Browser().CheckURL(entry.URL); err != nil {
		return broker.Errorf(broker.AsError(err).Code, "the page to go %s to is one that the agent may not use. Navigate with a url.", direction)
	}
	return p.Root().Call(ctx, "Page.navigateToHistoryEntry", cdp.Params{"entryId": entry.ID}, nil)
}

// load starts a navigation and reports where it led.
func load(p *dom.Page, op *session.Op, start func(context.Context) error) (broker.Result, error) {
	var acted *Action
	result, err := Run(p, op, func(a *Action) error {
		a.quiet = true
		if err := a.listen(); err != nil {
			return err
		}
		acted = a
		withdraw := a.subscription.ExpectNavigation()
		ctx, cancel := op.Waiting()
		defer cancel()
		err := start(ctx)
		if err != nil && !broker.HasCode(err, broker.DialogOpen) {
			withdraw()
		}
		return err
	})
	if acted == nil {
		return result, err
	}
	happened := acted.Effects()
	netError, loaded := happened.NetError, happened.Tab
	// A page that has fetched its data may have changed its title since.
	current := loaded.Status == "complete" && !happened.AskedForData
	switch {
	case session.IsTimeout(err):
		return result, broker.Errorf(broker.Timeout, "the site has not answered yet, and the tab is still waiting for it. Use browser_wait, or go elsewhere.")
	case strings.Contains(netError, "ERR_CERT") || strings.Contains(netError, "ERR_SSL"):
		return broker.Result{}, broker.Errorf(broker.RestrictedPage,
			"the browser shows a certificate warning (%s), which only the user may answer. Use browser_handover or go elsewhere.", pagetext.Harmless(netError))
	case strings.Contains(netError, "ERR_INVALID_AUTH_CREDENTIALS"):
		return broker.Result{}, broker.Errorf(broker.PageError, "the page did not load: %s.", report.SignInNote)
	case netError != "":
		return broker.Result{}, broker.Errorf(broker.PageError,
			"the page did not load: %s. Check the address and the connection.", pagetext.Harmless(netError))
	case err != nil:
		return result, err
	case broker.HasCode(p.Browser().CheckURL(p.URL()), broker.Denied):
		return broker.Result{}, broker.Errorf(broker.Denied, "the tab was redirected to a site that the user's rules block. Nothing there can be read or done.")
	}
	defer p.Prepare()
	if current && loaded.URL == p.URL() {
		result.Summary = p.Browser().TitleOf(loaded)
		return result, nil
	}
	// A dialog has ended the call's context, but the browser still knows the title.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(op.Ctx()), session.Grace/2)
	defer cancel()
	if info, err := p.Browser().Tab(ctx, p.ID()); err == nil {
		result.Summary = p.Browser().TitleOf(info)
	}
	return result, nil
}
