package page

import (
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

// Continue returns the part of a long text that the call's cursor points to.
func (b *Browser) Continue(op *Op) (broker.Result, error) {
	part, err := b.Texts.Continue(op.Ctx, op.Tool, op.Paging.Cursor, op.Paging.MaxChars)
	summary := "continued"
	if part.MidLine {
		summary += " mid-line"
	}
	return broker.Result{Summary: summary, Body: part.Text, Cursor: part.Cursor}, err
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
