package page

import (
	"context"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/relay"
)

// TryAttach attaches if the page allows it in time.
func (t *Tab) TryAttach(ctx context.Context) { _, _ = t.attach(ctx, NeedAnyPage) }

// AwaitBlank waits until a new tab has its blank page.
func (t *Tab) AwaitBlank(ctx context.Context) error {
	_, err := t.awaitLoaded(ctx, func(tab relay.Tab) bool { return tab.URL == blankPage })
	return err
}

// Close closes the tab, unless the page asks whether to leave: that is for the agent to answer.
func (t *Tab) Close(op *Op) (broker.Result, error) {
	var before *dialog
	t.inspect(func(a *attachment) { before = a.dialog })
	if before != nil && before.kind == "beforeunload" {
		return broker.Result{}, before.blocks()
	}
	if err := op.BeforeInput(); err != nil {
		return broker.Result{}, err
	}
	ctx, cancel := op.waiting()
	defer cancel()
	t.browser.Link.Fire("tabs.remove", t.ID())
	result := broker.Result{Summary: "closed"}
	err := t.changed.until(ctx, func() (bool, error) {
		t.mu.Lock()
		defer t.mu.Unlock()
		if a := t.attached; a != nil && a.dialog != nil && a.dialog != before && a.dialog.kind == "beforeunload" {
			result = broker.Result{Summary: "is still open: answer the dialog with browser_dialog", Body: "dialog: " + a.dialog.String()}
			return true, nil
		}
		return t.closed, nil
	})
	if isTimeout(err) {
		err = broker.Errorf(broker.Timeout, "the tab has not closed; it may be asking the user whether to leave.")
	}
	return result, err
}
