package session

import (
	"context"
	"errors"
	"time"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/cdp"
	"yandex-browser-mcp/host/internal/pagetext"
)

var (
	// ErrDetached ends a call that finds the debugger gone.
	ErrDetached     = broker.Errorf(broker.Detached, "the debugger was detached from the tab. Call again to re-attach.")
	errCrashed      = broker.Errorf(broker.PageError, `the page has crashed. Reload it with browser_navigate history="reload".`)
	errForeignFrame = broker.Errorf(broker.Detached,
		"another extension's frame, such as a password manager's menu, is in the page, and the browser keeps the debugger "+
			"out while it is. Call again, which tries to close it; otherwise ask the user to close it.")
	errWarning = broker.Errorf(broker.RestrictedPage,
		"the tab shows a certificate or safety warning, which only the user may answer. Use browser_handover or go elsewhere.")
	errLostDebugger = broker.Errorf(broker.Detached,
		"the browser detached the debugger: another extension's frame (a password manager's menu) appeared, or the tab "+
			"went to a page that the browser protects. Call again to re-attach.")
	errAttachIgnored = broker.Errorf(broker.Detached,
		`the browser accepted the debugger, and then said "Debugger is not attached to the tab". Ask the user to restart `+
			"the browser: Yandex Browser 26.8 does this after a second profile connects.")
)

// Explain gives the browser's refusals their codes and cures.
func (t *Tab) Explain(ctx context.Context, err error) error {
	lost := broker.HasCode(err, broker.Detached) || errors.Is(err, cdp.ErrDetached) || errors.Is(err, cdp.ErrNoTab)
	if lost {
		// The event that says why comes a moment after the failure.
		if _, tabErr := t.browser.Tab(ctx, t.ID()); broker.HasCode(tabErr, broker.NoTab) {
			return tabErr
		}
	}
	refusal, refused := errors.AsType[*cdp.Refusal](err)
	switch {
	case (lost || errors.Is(err, cdp.ErrForeignFrame)) && t.PDFCameSince(time.Now().Add(-viewerWait)):
		if refused {
			t.Detach(nil)
		}
		return errViewer
	case errors.Is(err, ErrDocumentGone):
		return broker.Errorf(broker.Detached, "the page navigated away during the call. Look at it again with browser_snapshot.")
	case !refused:
		return err
	case errors.Is(err, cdp.ErrForeignFrame):
		t.Detach(nil)
		return errForeignFrame
	case errors.Is(err, cdp.ErrWarningPage):
		t.Detach(nil)
		return errWarning
	case lost:
		t.lose(ErrDetached)
		return errLostDebugger
	}
	return broker.Errorf(broker.PageError, "the browser refused: %s", pagetext.Harmless(refusal.Message))
}
