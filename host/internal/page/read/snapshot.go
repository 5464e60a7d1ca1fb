// Package read is the tools that read a page and change nothing: snapshot, find, read, screenshot, wait and logs.
package read

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/page/dom"
	"yandex-browser-mcp/host/internal/page/script"
	"yandex-browser-mcp/host/internal/page/session"
	"yandex-browser-mcp/host/internal/paging"
)

const frameEnd = "(end of frame)"

// frameWalk is the walk of one document, with what it has given that is not written yet.
type frameWalk struct {
	Doc *dom.Document
	script.WalkStep
	pdf *shownPDF
}

// walk reads a page through its frames, as far as it is asked to at a time.
type walk struct {
	page    *dom.Page
	options script.WalkOptions
	// stack has the innermost frame last.
	stack   []*frameWalk
	visited map[string]bool
	pdfs    []*shownPDF
	// withGrids is the documents in which it has met a grid.
	withGrids []*dom.Document
	out       lineWriter
	// write turns a document's lines into the result's.
	write func(doc *dom.Document, lines string) string
}

// Snapshot implements browser_snapshot.
func Snapshot(p *dom.Page, op *session.Op, request broker.Snapshot) (broker.Result, error) {
	if request.Mode == "changes" {
		return snapshotChanges(p, op, request.Target)
	}
	return acrossNavigation(func() (broker.Result, error) {
		options := script.WalkOptions{Mode: request.Mode, Selectors: request.Selectors, Client: op.Client}
		w, err := startWalk(p, op, request.Target, options, cmp.Or(op.Paging.MaxChars, broker.DefaultMaxChars))
		if err != nil {
			return broker.Result{}, err
		}
		title := heading(p, w.stack[0].Doc, w.stack[0].Title)
		result, err := p.Paged(op, paging.Source{More: w.more})
		if err != nil {
			return result, err
		}
		p.NoteBaseline(op.Client)
		w.baselineOtherFrames(op.Ctx())
		result.Summary = title
		return result, nil
	})
}

// acrossNavigation repeats a reading that a navigation cut short.
func acrossNavigation(read func() (broker.Result, error)) (broker.Result, error) {
	for attempt := 0; ; attempt++ {
		if result, err := read(); attempt == 3 || !errors.Is(err, session.ErrDocumentGone) {
			return result, err
		}
	}
}

func startWalk(p *dom.Page, op *session.Op, target string, options script.WalkOptions, want int) (*walk, error) {
	root, err := p.RootOf(op, target)
	if err != nil {
		return nil, err
	}
	w := &walk{page: p, options: options, visited: map[string]bool{}, write: (*dom.Document).Render}
	return w, w.enter(op.Ctx(), root, want)
}

func (w *walk) enter(ctx context.Context, root dom.Element, want int) error {
	root.Doc.LearnFrames(ctx)
	options := w.options
	options.Root = root.ID
	entered := &frameWalk{Doc: root.Doc, pdf: pdfIn(root.Doc, len(w.stack) > 0)}
	if entered.pdf != nil {
		w.stack, w.pdfs = append(w.stack, entered), append(w.pdfs, entered.pdf)
		return nil
	}
	err := root.Doc.WithListeners(ctx, func() (err error) {
		entered.WalkStep, err = startWalkOf(ctx, root.Doc, options, want)
		return err
	})
	if err != nil {
		return err
	}
	w.visited[root.Doc.FrameID] = true
	if entered.Grids {
		w.withGrids = append(w.withGrids, root.Doc)
	}
	w.stack = append(w.stack, entered)
	return nil
}

// more is the walk as a paging.Source.
func (w *walk) more(ctx context.Context, want int) (string, bool, error) {
	for len(w.stack) > 0 {
		top := w.stack[len(w.stack)-1]
		switch {
		case len(top.Pieces) > 0:
			piece := top.Pieces[0]
			top.Pieces = top.Pieces[1:]
			w.out.add(w.write(top.Doc, piece.Text))
			if piece.Frame != "" {
				w.out.add(w.write(top.Doc, intoFrame(ctx, w.page, piece.Frame, func(ctx context.Context, doc *dom.Document) error {
					return w.enter(ctx, dom.Element{Doc: doc}, want)
				})))
			}
		case top.Done:
			if w.stack = w.stack[:len(w.stack)-1]; len(w.stack) > 0 {
				w.out.add(w.write(top.Doc, frameEnd))
			}
		case w.out.text.Len() > 0:
			return w.out.take(), false, nil
		case session.OutOfTime(ctx):
			return "", false, paging.ErrOutOfTime
		default:
			if err := w.advance(ctx, top, want); err != nil {
				return "", false, err
			}
		}
	}
	return w.out.take(), true, nil
}

func (w *walk) advance(ctx context.Context, top *frameWalk, want int) error {
	if top.pdf != nil {
		text, done, err := top.pdf.walkStep(ctx, want, w.options.Mode == "find")
		top.Done = done
		w.out.add(w.write(top.Doc, text))
		return err
	}
	doc, err := top.Doc.Renew(ctx)
	if err == nil {
		top.Doc = doc
		doc.LearnFrames(ctx)
		var step script.WalkStep
		if step, err = script.NextWalk(ctx, doc, top.Walk, top.Step, want); err == nil {
			top.WalkStep = step
		}
	}
	return dom.LostReading(err)
}

// intoFrame runs enter on a frame's document, or returns a line that says why it cannot.
func intoFrame(ctx context.Context, p *dom.Page, frameID string, enter func(context.Context, *dom.Document) error) string {
	ctx, cancel := context.WithTimeout(ctx, 2*dom.FrameTimeout)
	defer cancel()
	state, err := p.AllowedFrame(ctx, frameID)
	if err == nil && state.Failed {
		return "(the frame could not load " + p.Browser().ShowURL(state.URL) + ")"
	}
	var doc *dom.Document
	if err == nil {
		doc, err = p.DocumentOf(ctx, frameID)
	}
	if err == nil {
		err = enter(ctx, doc)
	}
	switch {
	case err == nil:
		return ""
	case broker.HasCode(err, broker.Denied):
		return "(the frame is not read: the user's site rules block it)"
	case session.IsTimeout(err):
		return "(the frame cannot be read: it does not answer)"
	}
	return "(the frame cannot be read)"
}

// baselineOtherFrames makes the frames that the walk did not reach a part of the client's baseline.
func (w *walk) baselineOtherFrames(ctx context.Context) {
	if len(w.page.FrameIDs()) <= len(w.visited) {
		return
	}
	// A frame that is missed here is reported as new by the next search for changes.
	_, err := dom.InEachDocument(ctx, w.page, func(ctx context.Context, doc *dom.Document) (struct{}, error) {
		if w.visited[doc.FrameID] {
			return struct{}{}, nil
		}
		return struct{}{}, script.TakeBaseline(ctx, doc, w.options.Client, true)
	})
	w.page.Browser().Dropped("the baseline of other frames", err)
}

// heading is a reading's first line: the title, the address, and what the page is if not a plain page.
func heading(p *dom.Page, doc *dom.Document, title string) string {
	state, _ := p.Frame(doc.FrameID)
	heading := p.Browser().ShowTitle(title) + " " + p.Browser().ShowURL(state.URL)
	switch {
	case state.Failed && doc.ParentID == "" && p.AsksSignIn():
		heading += " (behind an HTTP sign-in, which only the user can give: use browser_handover)"
	case state.Failed:
		heading += " (the browser's error page: the address did not load)"
	case state.MIMEType == "application/pdf":
		heading += " (a PDF document)"
	case strings.HasPrefix(state.MIMEType, "image/"):
		heading += " (an image: see it with browser_screenshot)"
	case state.Loading && state.ParsedAt.IsZero():
		heading += " (still loading)"
	}
	return heading
}
