package act

import (
	"time"

	"yandex-browser-mcp/host/internal/page/dom"
)

// stalledInput is the page script's STALLED_MS: its guards hold back input that has waited so long in the queue.
const stalledInput = time.Second

// outwaitDialog makes sure that the input which is queued behind a dialog is held back. The dialog's answer waits for this action.
func outwaitDialog() { time.Sleep(stalledInput) }

// unwitnessed reports whether a dialog has opened before that many of the action's presses, clicks and keys reached their elements.
// If so, the presses and keys that are left never will.
func (a *Action) unwitnessed(doc *dom.Document, inputs int) bool {
	if !doc.Witnesses || a.Effects().Witnessed >= inputs {
		return false
	}
	outwaitDialog()
	return a.Effects().Witnessed < inputs
}
