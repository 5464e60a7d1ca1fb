package session

import (
	"context"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/cdp"
	"yandex-browser-mcp/host/internal/pagetext"
)

// Dialog is an alert, confirm, prompt, "leave page?" or print preview that is open.
type Dialog struct {
	Kind, DefaultText string
	message           string
	Session           cdp.Session
	// Blocked is set for a dialog from a frame that the site rules exclude.
	Blocked bool
	// answering is set, under the tab's lock, while our answer is on its way.
	answering bool
}

func (d *Dialog) String() string {
	switch {
	case d.Blocked:
		return d.Kind + " from a site that the user's rules block"
	case d.Kind == PrintPreview:
		return d.Kind + "; " + PrintAdvice
	case d.Kind == "beforeunload":
		return `beforeunload "Leave this page? Changes may not be saved."`
	case d.DefaultText != "":
		return d.Kind + " " + pagetext.Quote(d.message, 500) + " = " + pagetext.Quote(d.DefaultText, 200)
	}
	return d.Kind + " " + pagetext.Quote(d.message, 500)
}

// Blocks is the error of a call that the dialog is in the way of.
func (d *Dialog) Blocks() error {
	if d.Kind == PrintPreview {
		return broker.Errorf(broker.DialogOpen, "the page asked to print, and the preview blocks it; %s.", PrintAdvice)
	}
	return broker.Errorf(broker.DialogOpen, "%s is open and blocks the page. Answer it with browser_dialog.", d)
}

// Dialog is the open dialog, or nil.
func (t *Tab) Dialog() (open *Dialog) {
	t.inspect(func(a *attachment) { open = a.dialog })
	return open
}

// Answer sends the answer to a dialog, and waits until it has closed.
func (t *Tab) Answer(ctx context.Context, open *Dialog, answer cdp.Params) error {
	t.inspect(func(*attachment) { open.answering = true })
	defer t.changed.raise()
	defer t.inspect(func(*attachment) { open.answering = false })
	if err := open.Session.Call(ctx, "Page.handleJavaScriptDialog", answer, nil); err != nil {
		return err
	}
	return t.until(ctx, func(a *attachment) bool { return a.dialog != open })
}

// awaitAnswer keeps a call from being refused for a dialog that has its answer. The page runs on before we hear that it has closed.
func (t *Tab) awaitAnswer(ctx context.Context) {
	// Whatever else ends the wait is found by the checks that follow.
	_ = t.until(ctx, func(a *attachment) bool { return a.dialog == nil || !a.dialog.answering })
}
