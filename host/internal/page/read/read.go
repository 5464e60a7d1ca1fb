package read

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"html"
	"math"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/doctext"
	"yandex-browser-mcp/host/internal/page/dom"
	"yandex-browser-mcp/host/internal/page/script"
	"yandex-browser-mcp/host/internal/page/session"
	"yandex-browser-mcp/host/internal/pagetext"
	"yandex-browser-mcp/host/internal/paging"
	"yandex-browser-mcp/internal/document"
)

const (
	// fileCharacters keeps a file within what the pipe carries. The rest follows by cursor.
	fileCharacters = 16 << 20
	// slowRequest is how long scrolling waits for one request. A long poll never ends.
	slowRequest = 3 * time.Second
	// asRows is the format in which the script gives a table as data: a JSON array for each row.
	asRows = "json"
)

// frameReading is the reading of one document, with what it has given that is not written yet.
type frameReading struct {
	Doc   *dom.Document
	steps int
	script.Reading
	script.ReadStep
	pdf *shownPDF
}

// reading takes a page's content through its frames, as far as it is asked to at a time.
type reading struct {
	page    *dom.Page
	options script.ReadOptions
	// stack has the innermost frame last.
	stack []*frameReading
	// shortfall says what the reading is known to lack, once it is done.
	shortfall string
	// passedOver holds the requests that are not waited for: those from before, and the slow.
	passedOver map[session.RequestKey]bool
}

// Read implements browser_read.
func Read(p *dom.Page, op *session.Op, request broker.Read) (broker.Result, error) {
	return acrossNavigation(func() (broker.Result, error) {
		format := cmp.Or(request.Format, "markdown")
		if format == "csv" && op.Path != "" {
			format = asRows
		}
		r, err := startReading(p, op, request, format)
		if err != nil {
			return broker.Result{}, err
		}
		title := heading(p, r.stack[0].Doc, r.stack[0].Title)
		if r.stack[0].Trimmed {
			title += ` (without menus and margins; target "body" has them)`
		}
		var result broker.Result
		if op.Path != "" {
			result, err = r.toFile(op)
		} else {
			result, err = r.toBody(op)
		}
		result.Summary = strings.TrimSpace(title + " " + result.Summary)
		return result, err
	})
}

func startReading(p *dom.Page, op *session.Op, request broker.Read, format string) (*reading, error) {
	root, err := p.RootOf(op, request.Target)
	if err != nil {
		return nil, err
	}
	r := &reading{page: p, options: script.ReadOptions{Format: format}, passedOver: map[session.RequestKey]bool{}}
	r.passOverRequests()
	return r, r.enter(op.Ctx(), root, request.Scroll)
}

// Rows reads a page's table within the op's time. The doubt says why these may not be all of its rows.
func Rows(p *dom.Page, op *session.Op, request broker.Read) (rows [][]string, doubt string, err error) {
	r, err := startReading(p, op, request, asRows)
	if err != nil {
		return nil, "", err
	}
	text, done, err := r.more(op.Ctx(), math.MaxInt32)
	if err != nil && !errors.Is(err, paging.ErrOutOfTime) {
		return nil, "", err
	}
	if rows, err = decodeRows(text); !done {
		return rows, "the time ran out after " + doctext.Count(len(rows), "row"), err
	}
	return rows, r.shortfall, err
}

func decodeRows(text string) (rows [][]string, err error) {
	for line := range strings.Lines(text) {
		var row []string
		// In place of its rows, a frame gives the reason why it was not read.
		if json.Unmarshal([]byte(line), &row) != nil {
			return nil, broker.Errorf(broker.NotActionable, "the table is in a frame %s.", pagetext.Harmless(line))
		}
		rows = append(rows, row)
	}
	return rows, nil
}

func (r *reading) toBody(op *session.Op) (broker.Result, error) {
	var stream pagetext.Stream
	continued := false
	result, err := r.page.Paged(op, paging.Source{More: func(ctx context.Context, want int) (string, bool, error) {
		text, done, err := r.more(ctx, want)
		text = stream.Defuse(text, done)
		if done && continued && r.shortfall != "" {
			text += "(" + r.shortfall + ")"
		}
		return text, done, err
	}})
	continued = true
	if r.shortfall != "" {
		result.Summary = "(" + r.shortfall + ")"
	}
	return result, err
}

func (r *reading) toFile(op *session.Op) (broker.Result, error) {
	if op.Path == "" {
		return broker.Result{}, broker.Errorf(broker.BadArgument, "this cursor continues a file. Pass it with the path for the next part.")
	}
	text, done, err := r.more(op.Ctx(), fileCharacters)
	if err != nil && !errors.Is(err, paging.ErrOutOfTime) {
		return broker.Result{}, err
	}
	types := map[string]string{"markdown": "text/markdown", "text": "text/plain", "html": "text/html"}
	if r.options.Format == "html" {
		// A fragment does not declare its encoding, and a browser would guess wrong.
		text = "\ufeff" + text
	}
	result := broker.Result{File: &broker.Blob{MIMEType: types[r.options.Format], Data: []byte(text)}}
	result.Summary = fmt.Sprintf("(%d lines)", strings.Count(strings.TrimSuffix(text, "\n"), "\n")+1)
	if r.options.Format == asRows {
		result.File = &broker.Blob{MIMEType: "text/csv"}
		if result.File.Rows, err = decodeRows(text); err != nil {
			return broker.Result{}, err
		}
	}
	switch {
	case !done:
		result.Summary += " (only a part: pass the cursor with another path for the rest)"
		result.Cursor = r.page.ContinueWith(op, r.toFile)
	case r.shortfall != "":
		result.Summary += " (" + r.shortfall + ")"
	}
	return result, nil
}

func (r *reading) enter(ctx context.Context, root dom.Element, scroll bool) error {
	root.Doc.LearnFrames(ctx)
	entered := &frameReading{Doc: root.Doc, pdf: pdfIn(root.Doc, len(r.stack) > 0)}
	if entered.pdf != nil {
		if r.options.Format == "csv" || r.options.Format == asRows {
			return doctext.NotATable(document.KindPDF)
		}
		r.stack = append(r.stack, entered)
		return nil
	}
	options := script.ReadOptions{Root: root.ID, Format: r.options.Format, Scroll: scroll}
	var err error
	if entered.Reading, err = script.StartRead(ctx, root.Doc, options); err != nil {
		return err
	}
	r.stack = append(r.stack, entered)
	return nil
}

// more returns at least want characters as the page has them, unless the page or the time ends first.
func (r *reading) more(ctx context.Context, want int) (text string, done bool, err error) {
	defer r.pause(ctx)
	var out strings.Builder
	for len(r.stack) > 0 && err == nil {
		top := r.stack[len(r.stack)-1]
		switch {
		case top.Text != "":
			before, rest, isFrame := strings.Cut(top.Text, script.FrameOpen)
			out.WriteString(before)
			want -= utf8.RuneCountInString(before)
			var mark string
			if mark, top.Text, _ = strings.Cut(rest, script.FrameClose); isFrame {
				frameID, scroll := strings.CutSuffix(mark, " scroll")
				out.WriteString(intoFrame(ctx, r.page, frameID, func(ctx context.Context, doc *dom.Document) error {
					return r.enter(ctx, dom.Element{Doc: doc}, scroll)
				}))
			}
		case top.Done:
			r.shortfall = cmp.Or(top.Shortfall, r.shortfall)
			r.stack = r.stack[:len(r.stack)-1]
		case want <= 0:
			return out.String(), false, nil
		case session.OutOfTime(ctx):
			err = paging.ErrOutOfTime
		default:
			err = r.advance(ctx, top, want)
		}
	}
	return out.String(), err == nil, err
}

func (r *reading) advance(ctx context.Context, top *frameReading, want int) (err error) {
	if top.pdf != nil {
		if top.Text, top.Done, err = top.pdf.more(ctx, want); r.options.Format == "html" {
			top.Text = "<pre>" + html.EscapeString(top.Text) + "</pre>"
		}
		return err
	}
	if top.Settle {
		r.awaitRequests(ctx)
	}
	doc, err := top.Doc.Renew(ctx)
	if err == nil {
		top.Doc = doc
		doc.LearnFrames(ctx)
		var step script.ReadStep
		if step, err = script.NextRead(ctx, doc, top.ID, top.steps, want); err == nil {
			top.ReadStep = step
			top.steps++
		}
	}
	// The step is kept in the page, for the cursor to fetch.
	if session.IsTimeout(err) && top.steps > 0 {
		return paging.ErrOutOfTime
	}
	return dom.LostReading(err)
}

// pause gives the person their scroll position back between calls, after a cancelled one too.
func (r *reading) pause(ctx context.Context) {
	if len(r.stack) == 0 || r.stack[len(r.stack)-1].pdf != nil {
		return
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), session.Grace/2)
	defer cancel()
	top := r.stack[len(r.stack)-1]
	r.page.Browser().Dropped("restoring the scroll position", script.PauseRead(ctx, top.Doc, top.ID))
}

// awaitRequests waits for the data that scrolling made the page ask for.
func (r *reading) awaitRequests(ctx context.Context) {
	limit := slowRequest
	if deadline, ok := ctx.Deadline(); ok {
		limit = min(limit, time.Until(deadline)-session.Grace)
	}
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	err := r.page.Until(ctx, func() bool {
		return !slices.ContainsFunc(r.page.RequestsInFlight(), func(key session.RequestKey) bool { return !r.passedOver[key] })
	})
	if err != nil && limit == slowRequest {
		r.passOverRequests()
	}
}

func (r *reading) passOverRequests() {
	clear(r.passedOver)
	for _, key := range r.page.RequestsInFlight() {
		r.passedOver[key] = true
	}
}
