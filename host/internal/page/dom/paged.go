package dom

import (
	"errors"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/page/session"
	"yandex-browser-mcp/host/internal/paging"
)

// Paged returns the first part of a long text as a result's body and cursor.
func (p *Page) Paged(op *session.Op, source paging.Source) (broker.Result, error) {
	source.Tool, source.TabID = op.Tool, p.ID()
	part, err := p.Browser().Texts.Start(op.Ctx(), source, op.Paging.MaxChars)
	return broker.Result{Body: part.Text, Cursor: part.Cursor}, err
}

// Sequel makes the next part of a result that is not a text, such as an image or a file.
type Sequel func(*session.Op) (broker.Result, error)

// ContinueWith returns the cursor that leads to a sequel.
func (p *Page) ContinueWith(op *session.Op, next Sequel) string {
	return p.Browser().Texts.Hold(op.Tool, p.ID(), next)
}

// Continue returns the part of a long result that the call's cursor points to.
func (b *Browser) Continue(op *session.Op) (broker.Result, error) {
	if next, ok := b.Texts.Held(op.Tool, op.Paging.Cursor).(Sequel); ok {
		result, err := next(op)
		return result, LostReading(err)
	}
	if op.Path != "" {
		return broker.Result{}, broker.Errorf(broker.BadArgument, "this cursor does not continue a file. Leave it out to save the whole.")
	}
	part, err := b.Texts.Continue(op.Ctx(), op.Tool, op.Paging.Cursor, op.Paging.MaxChars)
	summary := "continued"
	if part.MidLine {
		summary += " mid-line"
	}
	return broker.Result{Summary: summary, Body: part.Text, Cursor: part.Cursor}, err
}

// LostReading explains a continuation that finds its document gone.
func LostReading(err error) error {
	if errors.Is(err, session.ErrDocumentGone) {
		return broker.Errorf(broker.StaleRef, "the page has navigated, so this reading cannot continue. Read again without the cursor.")
	}
	return err
}
