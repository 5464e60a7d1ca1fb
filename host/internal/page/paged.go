package page

import (
	"errors"
	"strings"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/paging"
)

// paged returns the first part of a long text as a result's body and cursor.
func (t *Tab) paged(op *Op, source paging.Source) (broker.Result, error) {
	source.Tool, source.TabID = op.Tool, t.ID()
	part, err := t.browser.Texts.Start(op.Ctx, source, op.Paging.MaxChars)
	return broker.Result{Body: part.Text, Cursor: part.Cursor}, err
}

// sequel makes the next part of a result that is not a text, such as an image or a file.
type sequel func(*Op) (broker.Result, error)

// continueWith returns the cursor that leads to a sequel.
func (t *Tab) continueWith(op *Op, next sequel) string {
	return t.browser.Texts.Hold(op.Tool, t.ID(), next)
}

// Continue returns the part of a long result that the call's cursor points to.
func (b *Browser) Continue(op *Op) (broker.Result, error) {
	if next, ok := b.Texts.Held(op.Tool, op.Paging.Cursor).(sequel); ok {
		result, err := next(op)
		return result, lostReading(err)
	}
	if op.Path != "" {
		return broker.Result{}, broker.Errorf(broker.BadArgument, "this cursor does not continue a file. Leave it out to save the whole.")
	}
	part, err := b.Texts.Continue(op.Ctx, op.Tool, op.Paging.Cursor, op.Paging.MaxChars)
	summary := "continued"
	if part.MidLine {
		summary += " mid-line"
	}
	return broker.Result{Summary: summary, Body: part.Text, Cursor: part.Cursor}, err
}

// lostReading explains a continuation that finds its document gone.
func lostReading(err error) error {
	if errors.Is(err, errDocumentGone) {
		return broker.Errorf(broker.StaleRef, "the page has navigated, so this reading cannot continue. Read again without the cursor.")
	}
	return err
}

// lineWriter joins the lines of a text that is produced in steps.
type lineWriter struct {
	text    strings.Builder
	started bool
}

func (w *lineWriter) add(lines string) {
	if lines == "" {
		return
	}
	if w.started {
		w.text.WriteByte('\n')
	}
	w.started = true
	w.text.WriteString(lines)
}

// take returns what was added since the last take.
func (w *lineWriter) take() string {
	text := w.text.String()
	w.text.Reset()
	return text
}
