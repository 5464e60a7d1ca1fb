package session

import (
	"context"
	"errors"

	"yandex-browser-mcp/broker"
)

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
func (t *Tab) Use(op *Op, need Need, run func(*Op) (broker.Result, error)) (broker.Result, error) {
	id, attached := t.ID(), t.Attached()
	result, err := t.useOnce(op, need, run)
	discarded := t.ID() != id && (broker.HasCode(err, broker.Detached) || broker.HasCode(err, broker.NoTab))
	// A PDF that came before the attachment is not known of when its viewer takes the debugger off.
	lostAtOnce := !attached && !t.Attached() && broker.HasCode(err, broker.Detached)
	if (discarded || lostAtOnce || errors.Is(err, errForeignFrame) || errors.Is(err, errViewer)) && !op.Sent() {
		// Attaching anew wakes the tab or closes the frame, and nothing has reached the page yet.
		return t.useOnce(op, need, run)
	}
	return result, err
}

// useOnce holds a lease on the tab: it is kept awake and attached, and the run's Op ends if the page stops being able to answer.
func (t *Tab) useOnce(outer *Op, need Need, run func(*Op) (broker.Result, error)) (broker.Result, error) {
	ctx, interrupt := context.WithCancelCause(outer.Ctx())
	defer interrupt(nil)
	op := outer.With(ctx)
	t.enter(op, interrupt)
	defer t.leave(op)

	woken, err := t.attach(ctx, need)
	if err == nil && need != NeedDebugger {
		t.awaitAnswer(ctx)
	}
	if err == nil {
		err = t.ready(need)
	}
	if err != nil {
		return broker.Result{}, t.Explain(outer.Ctx(), err)
	}
	op.progress.woken = op.Woken() || woken
	result, err := run(op)
	// A wait that reports only its end must not pass a dialog or a crash off as the caller's cancellation.
	if errors.Is(err, context.Canceled) && ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	return result, t.Explain(outer.Ctx(), err)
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
		return ErrDetached
	}
	if err := t.browser.CheckURL(a.frames.Main().URL); err != nil && (need != NeedAnyPage || broker.HasCode(err, broker.Denied)) {
		return err
	}
	if a.dialog != nil && need != NeedDebugger {
		return a.dialog.Blocks()
	}
	if a.crashed && need == NeedPage {
		return errCrashed
	}
	t.wake(a)
	return nil
}

func (t *Tab) enter(op *Op, interrupt context.CancelCauseFunc) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.leases[op] = interrupt
	if t.idleTimer != nil {
		t.idleTimer.Stop()
		t.idleTimer = nil
	}
}

func (t *Tab) leave(op *Op) {
	t.mu.Lock()
	defer t.mu.Unlock()
	delete(t.leases, op)
	if len(t.leases) == 0 {
		t.idleAfter(t.browser.config.IdleDetach / restShare)
	}
}

// interrupt ends the calls that are using the page. The caller holds mu.
func (t *Tab) interrupt(cause error) {
	for _, cancel := range t.leases {
		cancel(cause)
	}
}
