package extract

import (
	"cmp"
	"strings"
	"unicode/utf8"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/doctext"
	"yandex-browser-mcp/host/internal/page/session"
	"yandex-browser-mcp/host/internal/pagetext"
	"yandex-browser-mcp/host/internal/paging"
)

// Continuation is what the cursor of a run over pages stands for. Unlike other cursors, it goes on pressing.
type Continuation struct {
	run *turning
	// offset is how much of the run's text has been given.
	offset int
}

// Request is the call that began the run, by which the user's settings judge it.
func (c Continuation) Request() broker.Read { return c.run.request }

// Resume turns more pages, and returns the next part of the text or the whole file so far.
func (c Continuation) Resume(op *session.Op) (broker.Result, error) {
	switch path := c.run.request.Path; {
	case op.Path != "" && op.Path != path:
		return broker.Result{}, broker.Errorf(broker.BadArgument, "this cursor goes on as its first call began. Leave out path.")
	case path != "":
		return c.toFile(op)
	}
	return c.toBody(op)
}

func (c Continuation) toFile(op *session.Op) (broker.Result, error) {
	t := c.run
	if err := t.advance(op, func() bool { return false }); err != nil {
		return broker.Result{}, err
	}
	rows := t.collected.narrowed(t.ending != "")
	file, err := fileOf(rows, t.request.Format)
	if err != nil {
		return broker.Result{}, err
	}
	result := broker.Result{Summary: t.summary("so far; the cursor goes on into the same file"), File: file}
	if len(rows) > 0 {
		label := "columns: "
		if len(t.collected.head) == 0 {
			label = "no header; the first row: "
		}
		result.Body = label + pagetext.Quote(strings.Join(rows[0], " | "), 300)
	}
	if op.Paging.Cursor != "" {
		file.Replaces = t.request.Path
	}
	if t.ending == "" {
		result.Cursor = c.hold(op)
	}
	return result, nil
}

func (c Continuation) toBody(op *session.Op) (broker.Result, error) {
	t, want := c.run, cmp.Or(op.Paging.MaxChars, broker.DefaultMaxChars)
	enough := func() bool {
		waiting := doctext.Rows(t.collected.table(false)[t.worded:], t.request.Format, false)
		return utf8.RuneCountInString(t.text[c.offset:]+waiting) > want
	}
	if err := t.advance(op, enough); err != nil {
		return broker.Result{}, err
	}
	t.word()
	part, err := t.page.Browser().Texts.Start(op.Ctx(), paging.Source{Tool: op.Tool, TabID: t.page.ID(), Text: t.text[c.offset:]}, want)
	result := broker.Result{Summary: t.summary("so far"), Body: part.Text}
	c.offset = len(t.text) - len(strings.TrimPrefix(t.text[c.offset+len(part.Text):], "\n"))
	if t.ending == "" || c.offset < len(t.text) {
		result.Cursor = c.hold(op)
	}
	return result, err
}

func (c Continuation) hold(op *session.Op) string {
	return c.run.page.Browser().Texts.Hold(op.Tool, c.run.page.ID(), c)
}

// word adds the rows that have come to the text.
func (t *turning) word() {
	rows := t.collected.table(t.ending != "")
	// Which columns say nothing is known only when all rows are in.
	if t.worded == 0 && t.ending != "" {
		rows = t.collected.narrowed(true)
	}
	t.text += pagetext.DefuseLines(doctext.Rows(rows[t.worded:], t.request.Format, t.worded == 0))
	t.worded = len(rows)
}

func (t *turning) summary(unfinished string) string {
	if t.ending == "" {
		return "read " + t.collected.String() + " " + unfinished
	}
	left := ""
	if t.collected.pages > 1 {
		left = ". The tab stays on the last page reached"
	}
	switch doubt := t.doubt(); {
	case t.collected.isAsStated():
		left = ", with as many rows as the pager says" + left
	case doubt != "" && t.atEnd:
		left = ". It may not be the whole table: " + doubt + left
	case t.ending == nothingNew:
		left = ", so it cannot be told whether that is the whole table" + left
	}
	return "read " + t.collected.String() + "; " + t.ending + left
}
