package page

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/pagetext"
	"yandex-browser-mcp/host/internal/paging"
)

const (
	// The page script writes a frame's id between these, where the frame's content belongs.
	frameOpen  = "\x04"
	frameClose = "\x05"

	// fileCharacters keeps a file within what the pipe carries. The rest follows by cursor.
	fileCharacters = 16 << 20
	// slowRequest is how long scrolling waits for one request. A long poll never ends.
	slowRequest = 3 * time.Second
)

// readOptions are the options of the page script's read.start.
type readOptions struct {
	Root   int    `json:"root,omitempty"`
	Format string `json:"format"`
	Scroll bool   `json:"scroll,omitempty"`
}

// frameReading is the reading of one document, with what it has given that is not written yet.
type frameReading struct {
	doc   *document
	steps int
	// ID, Title and Trimmed come from read.start, and the others from read.next.
	ID           int
	Title        string
	Trimmed      bool
	Text         string
	Done, Settle bool
	Shortfall    string
}

// reading takes a page's content through its frames, as far as it is asked to at a time.
type reading struct {
	tab     *Tab
	options readOptions
	// stack has the innermost frame last.
	stack []*frameReading
	// shortfall says what the reading is known to lack, once it is done.
	shortfall string
	// passedOver holds the requests that are not waited for: those from before, and the slow.
	passedOver map[requestKey]bool
}

// Read implements browser_read.
func (t *Tab) Read(op *Op, request broker.Read) (broker.Result, error) {
	return acrossNavigation(func() (broker.Result, error) {
		root, err := t.rootOf(op, request.Target)
		if err != nil {
			return broker.Result{}, err
		}
		r := &reading{tab: t, options: readOptions{Format: firstOf(request.Format, "markdown")}, passedOver: map[requestKey]bool{}}
		r.passOverRequests()
		if err := r.enter(op.Ctx, root, request.Scroll); err != nil {
			return broker.Result{}, err
		}
		heading := t.heading(root.doc, r.stack[0].Title)
		if r.stack[0].Trimmed {
			heading += ` (without menus and margins; target "body" has them)`
		}
		var result broker.Result
		if op.Path != "" {
			result, err = r.toFile(op)
		} else {
			result, err = r.toBody(op)
		}
		result.Summary = strings.TrimSpace(heading + " " + result.Summary)
		return result, err
	})
}

func (r *reading) toBody(op *Op) (broker.Result, error) {
	var stream pagetext.Stream
	continued := false
	result, err := r.tab.paged(op, paging.Source{More: func(ctx context.Context, want int) (string, bool, error) {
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

func (r *reading) toFile(op *Op) (broker.Result, error) {
	if op.Path == "" {
		return broker.Result{}, broker.Errorf(broker.BadArgument, "this cursor continues a file. Pass it with the path for the next part.")
	}
	text, done, err := r.more(op.Ctx, fileCharacters)
	if err != nil && !errors.Is(err, paging.ErrOutOfTime) {
		return broker.Result{}, err
	}
	types := map[string]string{"markdown": "text/markdown", "text": "text/plain", "csv": "text/csv", "html": "text/html"}
	if r.options.Format == "html" {
		// A fragment does not declare its encoding, and a browser would guess wrong.
		text = "\ufeff" + text
	}
	result := broker.Result{File: &broker.Blob{MIMEType: types[r.options.Format], Data: []byte(text)}}
	result.Summary = fmt.Sprintf("(%d lines)", strings.Count(strings.TrimSuffix(text, "\n"), "\n")+1)
	switch {
	case !done:
		result.Summary += " (only a part: pass the cursor with another path for the rest)"
		result.Cursor = r.tab.continueWith(op, r.toFile)
	case r.shortfall != "":
		result.Summary += " (" + r.shortfall + ")"
	}
	return result, nil
}

func (r *reading) enter(ctx context.Context, root element, scroll bool) error {
	root.doc.learnFrames(ctx)
	entered := &frameReading{doc: root.doc}
	options := readOptions{Root: root.id, Format: r.options.Format, Scroll: scroll}
	if err := root.doc.call(ctx, "read.start", entered, options); err != nil {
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
			before, rest, isFrame := strings.Cut(top.Text, frameOpen)
			out.WriteString(before)
			want -= utf8.RuneCountInString(before)
			var mark string
			if mark, top.Text, _ = strings.Cut(rest, frameClose); isFrame {
				frameID, scroll := strings.CutSuffix(mark, " scroll")
				out.WriteString(r.tab.intoFrame(ctx, frameID, func(ctx context.Context, doc *document) error {
					return r.enter(ctx, element{doc: doc}, scroll)
				}))
			}
		case top.Done:
			r.shortfall = firstOf(top.Shortfall, r.shortfall)
			r.stack = r.stack[:len(r.stack)-1]
		case want <= 0:
			return out.String(), false, nil
		case outOfTime(ctx):
			err = paging.ErrOutOfTime
		default:
			err = r.advance(ctx, top, want)
		}
	}
	return out.String(), err == nil, err
}

func (r *reading) advance(ctx context.Context, top *frameReading, want int) error {
	if top.Settle {
		r.awaitRequests(ctx)
	}
	doc, err := top.doc.renew(ctx)
	if err == nil {
		top.doc = doc
		doc.learnFrames(ctx)
		if err = doc.call(ctx, "read.next", top, top.ID, top.steps, want); err == nil {
			top.steps++
		}
	}
	// The step is kept in the page, for the cursor to fetch.
	if isTimeout(err) && top.steps > 0 {
		return paging.ErrOutOfTime
	}
	return lostReading(err)
}

// pause gives the person their scroll position back between calls, after a cancelled one too.
func (r *reading) pause(ctx context.Context) {
	if len(r.stack) == 0 {
		return
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), Grace/2)
	defer cancel()
	top := r.stack[len(r.stack)-1]
	_ = top.doc.call(ctx, "read.pause", nil, top.ID)
}

// awaitRequests waits for the data that scrolling made the page ask for.
func (r *reading) awaitRequests(ctx context.Context) {
	limit := slowRequest
	if deadline, ok := ctx.Deadline(); ok {
		limit = min(limit, time.Until(deadline)-Grace)
	}
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	err := r.tab.until(ctx, func(a *attachment) bool {
		for key := range a.requests.inFlight {
			if !r.passedOver[key] {
				return false
			}
		}
		return true
	})
	if err != nil && limit == slowRequest {
		r.passOverRequests()
	}
}

func (r *reading) passOverRequests() {
	clear(r.passedOver)
	r.tab.inspect(func(a *attachment) {
		for key := range a.requests.inFlight {
			r.passedOver[key] = true
		}
	})
}
