package session

import (
	"context"
	"errors"
	"time"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/cdp"
	"yandex-browser-mcp/host/internal/page/frames"
	"yandex-browser-mcp/host/internal/pagetext"
)

const (
	attachTimeout = 4 * time.Second
	// stallTimeout is how long a loaded page may leave the first commands unanswered before we ask why.
	stallTimeout = 1500 * time.Millisecond
)

// attachment is what the debugger has told us since it attached. Tab.mu guards it.
type attachment struct {
	frames     *frames.Tree
	dialog     *Dialog
	crashed    bool
	asksSignIn bool
	awake      bool
	requests   *requestHistory
	exceptions exceptionHistory
	// printing is the preview that the page has asked for, which becomes the dialog if it stays.
	printing *Dialog
	// setUp is false until the page has answered the first commands.
	setUp bool
}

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
	t.Release()
	info, err := t.browser.Tab(ctx, t.ID())
	if err != nil {
		return false, err
	}
	if err = t.browser.CheckURL(info.Address()); err == nil {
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

// Attach is for a call that has taken its tab to a page where the debugger can follow.
func (t *Tab) Attach(ctx context.Context) error {
	_, err := t.attach(ctx, NeedPage)
	return err
}

// lockedOut reports whether the browser has kept the attachment but refuses its commands, as it
// does on a certificate warning. The browser answers this command itself, however busy the page is.
func (t *Tab) lockedOut(ctx context.Context) bool {
	err := t.Root().Call(ctx, "Page.getNavigationHistory", nil, nil)
	return errors.Is(err, cdp.ErrWarningPage) || errors.Is(err, cdp.ErrForeignFrame)
}

func (t *Tab) reloadDiscarded(ctx context.Context) (cdp.Tab, error) {
	if err := t.browser.Call(ctx, "tabs.reload", nil, t.ID()); err != nil {
		return cdp.Tab{}, err
	}
	return t.AwaitLoaded(ctx, func(cdp.Tab) bool { return true })
}

// giveSize makes a tab as large as the one in front. A discarded tab has no size until it is next shown.
func (t *Tab) giveSize(ctx context.Context, windowID int) error {
	fronts, err := t.browser.Tabs(ctx, cdp.TabQuery{Active: true})
	for _, front := range fronts {
		if front.WindowID == windowID && front.Width > 0 {
			return t.Root().Call(ctx, "Emulation.setVisibleSize", cdp.Params{"width": front.Width, "height": front.Height}, nil)
		}
	}
	return err
}

// AwaitLoaded waits, without the debugger, for the tab to finish loading a page that passes the test.
func (t *Tab) AwaitLoaded(ctx context.Context, test func(cdp.Tab) bool) (info cdp.Tab, err error) {
	err = t.changed.until(ctx, func() (bool, error) {
		var err error
		info, err = t.browser.Tab(ctx, t.ID())
		return !info.Discarded && info.Status == "complete" && info.PendingURL == "" && test(info), err
	})
	return info, err
}

func (t *Tab) attachDebugger(ctx context.Context) error {
	link := t.browser
	limited, cancel := context.WithTimeout(ctx, attachTimeout)
	defer cancel()
	try := func() error {
		err := link.Call(limited, "debugger.attach", nil, t.Root(), "1.3")
		if errors.Is(err, cdp.ErrAlreadyAttached) {
			// The browser refuses even a detach while it keeps the debugger out of a page.
			_ = link.Call(limited, "debugger.detach", nil, t.Root())
			err = link.Call(limited, "debugger.attach", nil, t.Root(), "1.3")
		}
		return err
	}
	err := try()
	if errors.Is(err, cdp.ErrForeignFrame) {
		// Such a menu belongs to the focused field, and takes a moment to go. No event says when.
		link.Fire("focus.blur", t.ID())
		for attempt := 0; attempt < 10 && errors.Is(err, cdp.ErrForeignFrame); attempt++ {
			if err = Sleep(limited, 100*time.Millisecond); err == nil {
				err = try()
			}
		}
	}
	refusal, refused := errors.AsType[*cdp.Refusal](err)
	switch {
	case err == nil:
		return nil
	case errors.Is(err, cdp.ErrForeignFrame):
		return broker.Errorf(broker.RestrictedPage, "%s", errForeignFrame.Message)
	case errors.Is(err, cdp.ErrNoTab):
		return cdp.NoSuchTab(t.ID())
	case errors.Is(err, cdp.ErrAlreadyAttached):
		return broker.Errorf(broker.Busy, "DevTools or another debugger holds this tab. Ask the user to close it.")
	case errors.Is(err, cdp.ErrWarningPage):
		return errWarning
	case refused:
		return broker.Errorf(broker.RestrictedPage,
			"the browser does not let extensions into this page (%s). Use another tab, or browser_navigate with a url.",
			pagetext.Harmless(refusal.Message))
	}
	// The attach may yet succeed, and must not be left behind.
	link.Fire("debugger.detach", t.Root())
	if IsTimeout(err) {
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

func (t *Tab) setUp(ctx context.Context, info cdp.Tab) error {
	a := &attachment{frames: frames.NewTree(t.browser.config.ExtensionID), requests: newRequestHistory()}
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
	err := t.enable(watched, t.Root())
	// The tab's status is older than our events, and also counts pictures that are still coming.
	var readyState cdp.Evaluation
	if err == nil && info.Status == "loading" {
		t.browser.Dropped("the page's ready state", t.Root().Call(watched, "Runtime.evaluate", cdp.Params{"expression": "document.readyState"}, &readyState))
	}
	if err == nil {
		t.inspect(func(a *attachment) {
			a.setUp = true
			a.frames.Update(a.frames.MainID(), func(main *frames.Frame) {
				main.Loading = main.Loading || string(readyState.Result.Value) == `"loading"`
			})
		})
		return nil
	}
	t.mu.Lock()
	crashed := a.crashed
	// A dialog that opened just now can be answered only through this attachment.
	keep := a.dialog != nil && a.frames.MainID() != ""
	a.setUp = keep
	t.mu.Unlock()
	if !keep {
		t.Release()
	}
	if crashed || errors.Is(err, cdp.ErrCrashed) {
		return errCrashed
	}
	if errors.Is(err, cdp.ErrNotAttached) {
		return errAttachIgnored
	}
	return err
}

// enable sets a session up and learns its frames.
func (t *Tab) enable(ctx context.Context, session cdp.Session) error {
	session.Fire(append(append(enableCommands(), hearKeyBars()), watchPrinting()...)...)
	var reply struct {
		FrameTree cdp.FrameTree `json:"frameTree"`
	}
	if err := session.Call(ctx, "Page.getFrameTree", nil, &reply); err != nil {
		return err
	}
	t.inspect(func(a *attachment) { a.frames.Learn(session.ID, reply.FrameTree) })
	t.changed.raise()
	return nil
}

// diagnoseStall ends the set-up of a page that a dialog blocks. Performance.getMetrics
// interrupts a running script, so only a page that waits for a dialog leaves it unanswered.
func (t *Tab) diagnoseStall(ctx context.Context, stop context.CancelCauseFunc) {
	if Sleep(ctx, stallTimeout) != nil {
		return
	}
	probing, cancel := context.WithTimeout(ctx, stallTimeout)
	defer cancel()
	if err := t.Root().Call(probing, "Performance.getMetrics", nil, nil); IsTimeout(err) && ctx.Err() == nil {
		stop(broker.Errorf(broker.DialogOpen,
			"the page does not answer, most likely because a dialog or a print preview was open before the agent came. "+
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
	t.Release()
}

// Release takes the debugger off the tab, and lets the calls on it go on.
func (t *Tab) Release() {
	if t.Attached() {
		t.observer.Detaching()
	}
	t.mu.Lock()
	a := t.attached
	t.attached = nil
	if a != nil {
		t.browser.Fire("debugger.detach", t.Root())
	}
	t.mu.Unlock()
	if a != nil {
		t.changed.raise()
		t.browser.config.OnAttachment()
	}
}

// DebuggerDetached is the browser's word that it took the debugger off.
func (t *Tab) DebuggerDetached(reason string) {
	t.browser.Log.Info("the browser detached the debugger", "reason", reason)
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

// AwaitBlank waits until a new tab has its blank page.
func (t *Tab) AwaitBlank(ctx context.Context) error {
	_, err := t.AwaitLoaded(ctx, func(tab cdp.Tab) bool { return tab.URL == BlankPage })
	return err
}
