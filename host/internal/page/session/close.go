package session

import (
	"context"
	"time"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/cdp"
)

// attachToClose is how long a page may take to attach before it is closed without the debugger.
const attachToClose = 500 * time.Millisecond

// Close closes the tab, unless the page asks whether to leave: that is for the agent to answer.
// It attaches first where it can, so that such a question is reported and not left hanging.
func (t *Tab) Close(op *Op, info cdp.Tab) (broker.Result, error) {
	// The lease ends the attachment in time, should the tab stay open.
	t.enter(op, func(error) {})
	defer t.leave(op)
	if !info.Discarded && info.Status != "unloaded" {
		ctx, cancel := context.WithTimeout(op.Ctx(), attachToClose)
		_, err := t.attach(ctx, NeedAnyPage)
		cancel()
		t.browser.Dropped("attaching to a tab that is to be closed", err)
	}
	before := t.Dialog()
	if before != nil && before.Kind == "beforeunload" {
		return broker.Result{}, before.Blocks()
	}
	if err := op.BeforeInput(); err != nil {
		return broker.Result{}, err
	}
	ctx, cancel := op.Waiting()
	defer cancel()
	t.browser.Fire("tabs.remove", t.ID())
	result := broker.Result{Summary: "closed"}
	err := t.changed.until(ctx, func() (bool, error) {
		t.mu.Lock()
		defer t.mu.Unlock()
		if a := t.attached; a != nil && a.dialog != nil && a.dialog != before && a.dialog.Kind == "beforeunload" {
			result = broker.Result{Summary: "is still open: answer the dialog with browser_dialog", Body: "dialog: " + a.dialog.String()}
			return true, nil
		}
		return t.closed, nil
	})
	if IsTimeout(err) {
		err = broker.Errorf(broker.Timeout, "the tab has not closed; it may be asking the user whether to leave.")
	}
	return result, err
}
