package page

import (
	"context"
	"errors"
	"time"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/cdp"
	"yandex-browser-mcp/host/internal/relay"
)

const (
	attachTimeout = 4 * time.Second
	// stallTimeout is how long a loaded page may leave the first commands unanswered before we ask why.
	stallTimeout = 1500 * time.Millisecond

	foreignFrameRefusal = "chrome-extension:// URL of different extension"
	warningRefusal      = "Cannot attach to this target"
)

var (
	errForeignFrame = broker.Errorf(broker.Detached,
		"another extension's frame, such as a password manager's menu, is in the page, and the browser keeps the debugger "+
			"out while it is. Call again, which tries to close it; otherwise ask the user to close it.")
	errWarning = broker.Errorf(broker.RestrictedPage,
		"the tab shows a certificate or safety warning, which only the user may answer. Use browser_handover or go elsewhere.")
	errLostDebugger = broker.Errorf(broker.Detached,
		"the browser detached the debugger: another extension's frame (a password manager's menu) appeared, or the tab "+
			"went to a page that the browser protects. Call again to re-attach.")
)

// attachment is what the debugger has told us since it attached. Tab.mu guards it.
type attachment struct {
	frames   map[string]*frame
	mainID   string
	dialog   *dialog
	crashed  bool
	awake    bool
	requests requestHistory
	// setUp is false until the page has answered the first commands.
	setUp bool
}

func (a *attachment) main() *frame { return a.frames[a.mainID] }

// attach reports whether it had to wake a discarded tab.
func (t *Tab) attach(ctx context.Context, need Need) (woken bool, err error) {
	select {
	case t.attachTurn <- struct{}{}:
		defer func() { <-t.attachTurn }()
	case <-ctx.Done():
		return false, context.Cause(ctx)
	}
	setUp := false
	t.inspect(func(a *attachment) { setUp = a.setUp })
	if setUp && (need != NeedAnyPage || !t.lockedOut(ctx)) {
		return false, nil
	}
	t.release()
	info, err := t.browser.Link.Tab(ctx, t.ID())
	if err != nil {
		return false, err
	}
	if err = t.browser.checkURL(info.Address()); err == nil {
		if woken = info.Discarded || info.Status == "unloaded"; woken {
			info, err = t.reloadDiscarded(ctx)
		}
	}
	if err == nil {
		err = t.attachDebugger(ctx)
	}
	if err == nil {
		err = t.setUp(ctx, info)
	}
	if err == nil && info.Width == 0 {
		err = t.giveSize(ctx, info.WindowID)
	}
	if need == NeedAnyPage && (broker.HasCode(err, broker.RestrictedPage) || errors.Is(err, errCrashed)) {
		return false, nil
	}
	return woken, err
}

// lockedOut reports whether the browser has kept the attachment but refuses its commands, as it
// does on a certificate warning. The browser answers this command itself, however busy the page is.
func (t *Tab) lockedOut(ctx context.Context) bool {
	return relay.Says(t.root().Call(ctx, "Page.getNavigationHistory", nil, nil), warningRefusal, foreignFrameRefusal)
}

func (t *Tab) reloadDiscarded(ctx context.Context) (relay.Tab, error) {
	if err := t.browser.Link.Call(ctx, "tabs.reload", nil, t.ID()); err != nil {
		return relay.Tab{}, err
	}
	return t.awaitLoaded(ctx, func(relay.Tab) bool { return true })
}

// giveSize makes a tab as large as the one in front. A discarded tab has no size until it is next shown.
func (t *Tab) giveSize(ctx context.Context, windowID int) error {
	fronts, err := t.browser.Link.Tabs(ctx, relay.TabQuery{Active: true})
	for _, front := range fronts {
		if front.WindowID == windowID && front.Width > 0 {
			return t.root().Call(ctx, "Emulation.setVisibleSize", cdp.Params{"width": front.Width, "height": front.Height}, nil)
		}
	}
	return err
}

// awaitLoaded waits, without the debugger, for the tab to finish loading a page that passes the test.
func (t *Tab) awaitLoaded(ctx context.Context, test func(relay.Tab) bool) (info relay.Tab, err error) {
	err = t.changed.until(ctx, func() (bool, error) {
		var err error
		info, err = t.browser.Link.Tab(ctx, t.ID())
		return !info.Discarded && info.Status == "complete" && info.PendingURL == "" && test(info), err
	})
	return info, err
}

func (t *Tab) attachDebugger(ctx context.Context) error {
	link := t.browser.Link
	limited, cancel := context.WithTimeout(ctx, attachTimeout)
	defer cancel()
	try := func() error {
		err := link.Call(limited, "debugger.attach", nil, t.root(), "1.3")
		if relay.Says(err, "already attached") {
			// The browser refuses even a detach while it keeps the debugger out of a page.
			_ = link.Call(limited, "debugger.detach", nil, t.root())
			err = link.Call(limited, "debugger.attach", nil, t.root(), "1.3")
		}
		return err
	}
	err := try()
	if relay.Says(err, foreignFrameRefusal) {
		// Such a menu belongs to the focused field, and takes a moment to go. No event says when.
		link.Fire("focus.blur", t.ID())
		for attempt := 0; attempt < 10 && relay.Says(err, foreignFrameRefusal); attempt++ {
			if err = pause(limited, 100*time.Millisecond); err == nil {
				err = try()
			}
		}
	}
	refusal, refused := errors.AsType[*relay.Refusal](err)
	switch {
	case err == nil:
		return nil
	case relay.Says(err, foreignFrameRefusal):
		return broker.Errorf(broker.RestrictedPage, "%s", errForeignFrame.Message)
	case relay.Says(err, "No tab with"):
		return relay.NoSuchTab(t.ID())
	case relay.Says(err, "already attached"):
		return broker.Errorf(broker.Busy, "DevTools or another debugger holds this tab. Ask the user to close it.")
	case relay.Says(err, warningRefusal):
		return errWarning
	case refused:
		return broker.Errorf(broker.RestrictedPage,
			"the browser does not let extensions into this page (%s). Use another tab, or browser_navigate with a url.",
			harmless(refusal.Message))
	}
	// The attach may yet succeed, and must not be left behind.
	link.Fire("debugger.detach", t.root())
	if isTimeout(err) {
		return broker.Errorf(broker.Timeout, "the browser did not attach its debugger to the tab. Call again, or reload the tab.")
	}
	return err
}

// enableCommands makes a session report what we track.
func enableCommands() []cdp.Command {
	return []cdp.Command{
		{Method: "Page.enable"},
		{Method: "Runtime.enable"},
		{Method: "Log.enable"},
		{Method: "Network.enable", Params: cdp.Params{
			"maxTotalBufferSize": 20 << 20, "maxResourceBufferSize": 5 << 20, "maxPostDataSize": 64 << 10,
		}},
		{Method: "Target.setAutoAttach", Params: cdp.Params{
			"autoAttach": true, "waitForDebuggerOnStart": false, "flatten": true,
			"filter": []cdp.Params{{"type": "iframe"}},
		}},
	}
}

func (t *Tab) setUp(ctx context.Context, info relay.Tab) error {
	a := &attachment{frames: map[string]*frame{}}
	t.mu.Lock()
	t.attached = a
	t.wake(a)
	t.mu.Unlock()
	t.browser.config.OnAttachment()

	watched, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	// Commands wait for a navigation in progress, which says nothing about dialogs.
	if info.PendingURL == "" {
		go t.diagnoseStall(watched, stop)
	}
	err := t.enable(watched, t.root())
	// The tab's status is older than our events, and also counts pictures that are still coming.
	var readyState cdp.Evaluation
	if err == nil && info.Status == "loading" {
		_ = t.root().Call(watched, "Runtime.evaluate", cdp.Params{"expression": "document.readyState"}, &readyState)
	}
	if err == nil {
		t.inspect(func(a *attachment) {
			a.setUp = true
			a.main().loading = a.main().loading || string(readyState.Result.Value) == `"loading"`
		})
		return nil
	}
	t.mu.Lock()
	crashed := a.crashed
	// A dialog that opened just now can be answered only through this attachment.
	keep := a.dialog != nil && a.main() != nil
	a.setUp = keep
	t.mu.Unlock()
	if !keep {
		t.release()
	}
	if crashed || relay.Says(err, "Target crashed") {
		return errCrashed
	}
	return err
}

// enable sets a session up and learns its frames.
func (t *Tab) enable(ctx context.Context, session cdp.Session) error {
	session.Fire(enableCommands()...)
	var reply struct {
		FrameTree cdp.FrameTree `json:"frameTree"`
	}
	if err := session.Call(ctx, "Page.getFrameTree", nil, &reply); err != nil {
		return err
	}
	t.inspect(func(a *attachment) { a.learnTree(session, reply.FrameTree) })
	t.changed.raise()
	return nil
}

// diagnoseStall ends the set-up of a page that a dialog blocks. Performance.getMetrics
// interrupts a running script, so only a page that waits for a dialog leaves it unanswered.
func (t *Tab) diagnoseStall(ctx context.Context, stop context.CancelCauseFunc) {
	if pause(ctx, stallTimeout) != nil {
		return
	}
	probing, cancel := context.WithTimeout(ctx, stallTimeout)
	defer cancel()
	if err := t.root().Call(probing, "Performance.getMetrics", nil, nil); isTimeout(err) && ctx.Err() == nil {
		stop(broker.Errorf(broker.DialogOpen,
			"the page does not answer, most likely because a dialog was open before the agent came. "+
				"Such a dialog cannot be answered from here: ask the user to answer it, or close the tab."))
	}
}

// Detach takes the debugger off the tab, ending the calls on it with cause, if there is one.
func (t *Tab) Detach(cause error) {
	if cause != nil {
		t.mu.Lock()
		t.interrupt(cause)
		t.mu.Unlock()
	}
	t.release()
}

func (t *Tab) release() {
	t.mu.Lock()
	a := t.attached
	t.attached = nil
	if a != nil {
		for _, f := range a.frames {
			if f.document != nil {
				f.document.fire("mutations.stop")
			}
		}
		t.browser.Link.Fire("debugger.detach", t.root())
	}
	t.mu.Unlock()
	if a != nil {
		t.changed.raise()
		t.browser.config.OnAttachment()
	}
}

// DebuggerDetached is the browser's word that it took the debugger off.
func (t *Tab) DebuggerDetached(reason string) {
	if reason == "canceled_by_user" {
		t.lose(broker.Errorf(broker.Denied, "the user cancelled the agent's work in this browser. Ask them to press Resume in the extension's popup."))
		return
	}
	t.lose(errLostDebugger)
}

func (t *Tab) lose(cause error) {
	t.mu.Lock()
	was := t.attached != nil
	t.attached = nil
	if was || t.closed {
		t.interrupt(cause)
	}
	t.mu.Unlock()
	t.changed.raise()
	if was {
		t.browser.config.OnAttachment()
	}
}

func pause(ctx context.Context, duration time.Duration) error {
	select {
	case <-time.After(duration):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
