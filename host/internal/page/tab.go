package page

import (
	"context"
	"errors"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/cdp"
	"yandex-browser-mcp/host/internal/logs"
	"yandex-browser-mcp/host/internal/relay"
	"yandex-browser-mcp/host/internal/sites"
)

// Tab is one browser tab, attached or not.
type Tab struct {
	browser *Browser
	id      atomic.Int64
	// attachTurn is held by whoever attaches or detaches.
	attachTurn chan struct{}
	// changed is raised after each event that alters what follows.
	changed   signal
	preparing atomic.Pointer[preparation]

	mu sync.Mutex
	// attached is nil while the debugger is not.
	attached *attachment
	closed   bool
	// numberings is by frame id.
	numberings map[string]*numbering
	// lookers is the clients that have a last look at the tab.
	lookers map[int]bool
	// users holds the way to interrupt each call that is using the page.
	users     map[*Op]context.CancelCauseFunc
	idleTimer *time.Timer
	log       *logs.Log
	// secrets is what the agent typed into password fields, which logs must not show.
	secrets []string
	// download is the tab's latest.
	download *download
	// lateDownloads is the addresses that earlier actions asked to download, and that have not begun.
	lateDownloads []string
	// actions counts the actions begun, and cutShort is the last one if a dialog ended it.
	actions, cutShort int
	// effects collects what the running action sets off.
	effects *effects
}

// NewTab makes the Tab for a tab id. It touches nothing in the browser.
func (b *Browser) NewTab(id int) *Tab {
	tab := &Tab{
		browser:    b,
		attachTurn: make(chan struct{}, 1),
		numberings: map[string]*numbering{},
		lookers:    map[int]bool{},
		users:      map[*Op]context.CancelCauseFunc{},
		log:        logs.New(),
	}
	tab.id.Store(int64(id))
	return tab
}

// ID is the tab's present id in the browser.
func (t *Tab) ID() int { return int(t.id.Load()) }

// root is the tab's own debugger session.
func (t *Tab) root() cdp.Session { return cdp.Session{Link: t.browser.Link, TabID: t.ID()} }

// Attached reports whether the debugger is on the tab.
func (t *Tab) Attached() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.attached != nil
}

// URL is the address of the attached page, or "".
func (t *Tab) URL() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.attached == nil || t.attached.main() == nil {
		return ""
	}
	return t.attached.main().url
}

// Replaced gives the tab the new id that the browser gave it.
func (t *Tab) Replaced(id int) {
	t.lose(broker.Errorf(broker.Detached, "the browser unloaded the tab. Call again to wake it."))
	t.id.Store(int64(id))
	t.changed.raise()
}

// Updated wakes whoever waits for the tab's status or address.
func (t *Tab) Updated(info relay.Tab) {
	t.mu.Lock()
	if t.effects != nil {
		t.effects.tab = info
	}
	t.mu.Unlock()
	t.changed.raise()
}

// Closed ends the calls on a tab that is gone, and frees what it held.
func (t *Tab) Closed() {
	t.mu.Lock()
	t.closed = true
	for frameID := range t.numberings {
		t.dropNumbering(frameID)
	}
	t.mu.Unlock()
	t.lose(relay.NoSuchTab(t.ID()))
	t.browser.Texts.Forget(t.ID())
}

// Need says what a tool needs of a tab.
type Need int

const (
	// NeedPage is a page that answers.
	NeedPage Need = iota
	// NeedDebugger is an attachment, though a dialog may be open or the page may have crashed.
	NeedDebugger
	// NeedAnyPage is for leaving the page, which may be one that the debugger cannot attach to.
	NeedAnyPage
)

// Use attaches if need be, checks the site rules, and runs a tool.
func (t *Tab) Use(op *Op, need Need, run func() (broker.Result, error)) (broker.Result, error) {
	id := t.ID()
	result, err := t.useOnce(op, need, run)
	discarded := t.ID() != id && (broker.HasCode(err, broker.Detached) || broker.HasCode(err, broker.NoTab))
	if (discarded || errors.Is(err, errForeignFrame)) && !op.Sent {
		// Attaching anew wakes the tab or closes the frame, and nothing has reached the page yet.
		return t.useOnce(op, need, run)
	}
	return result, err
}

func (t *Tab) useOnce(op *Op, need Need, run func() (broker.Result, error)) (broker.Result, error) {
	outer := op.Ctx
	ctx, interrupt := context.WithCancelCause(outer)
	op.Ctx = ctx
	t.enter(op, interrupt)
	defer func() {
		t.leave(op)
		interrupt(nil)
		op.Ctx = outer
	}()

	woken, err := t.attach(op.Ctx, need)
	if err == nil {
		err = t.ready(need)
	}
	if err != nil {
		return broker.Result{}, t.explain(outer, err)
	}
	t.endPreparation(op.Ctx, need)
	op.Woken = op.Woken || woken
	result, err := run()
	return result, t.explain(outer, err)
}

// ready checks that the attached page can be used now, and keeps it running.
func (t *Tab) ready(need Need) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	a := t.attached
	if a == nil {
		if need == NeedAnyPage {
			return nil
		}
		return errDetached
	}
	if err := t.browser.checkURL(a.main().url); err != nil && (need != NeedAnyPage || broker.HasCode(err, broker.Denied)) {
		return err
	}
	if a.dialog != nil && need != NeedDebugger {
		return a.dialog.blocks()
	}
	if a.crashed && need == NeedPage {
		return errCrashed
	}
	t.wake(a)
	return nil
}

var (
	errDetached = broker.Errorf(broker.Detached, "the debugger was detached from the tab. Call again to re-attach.")
	errCrashed  = broker.Errorf(broker.PageError, `the page has crashed. Reload it with browser_navigate history="reload".`)
)

// checkURL refuses the browser's own pages, local files, and what the user's site rules exclude.
func (b *Browser) checkURL(url string) error {
	if !b.Rules().Allows(url) {
		return broker.Errorf(broker.Denied,
			"the user's site rules do not allow the site that this tab is on. Only the user can change them, in the extension's popup.")
	}
	if !isWebPage(url) {
		scheme, _, _ := strings.Cut(url, ":")
		return broker.Errorf(broker.RestrictedPage,
			"the tab shows a %s: page, which cannot be read or driven. Use browser_navigate with a url, or another tab.", scheme)
	}
	return nil
}

func isWebPage(url string) bool {
	scheme, rest, _ := strings.Cut(url, ":")
	switch scheme {
	case "http", "https", "data", "":
		return true
	case "blob":
		return isWebPage(rest) || strings.HasPrefix(rest, "null/")
	}
	return strings.HasPrefix(url, "about:blank") || strings.HasPrefix(url, "about:srcdoc")
}

// explain gives the browser's refusals their codes and cures.
func (t *Tab) explain(ctx context.Context, err error) error {
	lost := broker.HasCode(err, broker.Detached) || relay.Says(err, "Detached while", "not attached", "No tab with")
	if lost {
		// The event that says why comes a moment after the failure.
		if _, tabErr := t.browser.Link.Tab(ctx, t.ID()); broker.HasCode(tabErr, broker.NoTab) {
			return tabErr
		}
	}
	refusal, refused := errors.AsType[*relay.Refusal](err)
	switch {
	case errors.Is(err, errDocumentGone):
		return broker.Errorf(broker.Detached, "the page navigated away during the call. Look at it again with browser_snapshot.")
	case !refused:
		return err
	case relay.Says(err, foreignFrameRefusal):
		t.Detach(nil)
		return errForeignFrame
	case relay.Says(err, warningRefusal):
		t.Detach(nil)
		return errWarning
	case lost:
		t.lose(errDetached)
		return errLostDebugger
	}
	return broker.Errorf(broker.PageError, "the browser refused: %s", harmless(refusal.Message))
}

// interrupt ends the calls that are using the page. The caller holds mu.
func (t *Tab) interrupt(cause error) {
	for _, cancel := range t.users {
		cancel(cause)
	}
}

// until waits for a condition on the attachment, which is checked under mu after each event.
func (t *Tab) until(ctx context.Context, holds func(*attachment) bool) error {
	return t.changed.until(ctx, func() (bool, error) {
		t.mu.Lock()
		defer t.mu.Unlock()
		if t.attached == nil {
			return false, errDetached
		}
		return holds(t.attached), nil
	})
}

// inspect runs look under mu if the tab is attached.
func (t *Tab) inspect(look func(*attachment)) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.attached != nil {
		look(t.attached)
	}
}

// showURL writes an address for a result, unless the site rules exclude it.
func (b *Browser) showURL(url string) string {
	if !b.Rules().Allows(url) {
		return "(a site that the user's rules block)"
	}
	return harmless(sites.Readable(url))
}
