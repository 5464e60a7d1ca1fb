package page

import (
	"context"
	"errors"
	"strings"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/pagetext"
	"yandex-browser-mcp/host/internal/paging"
)

const (
	titleLength = 120
	frameEnd    = "(end of frame)"
)

// walkOptions are the options of the page script's snapshot.start.
type walkOptions struct {
	Root      int    `json:"root,omitempty"`
	Mode      string `json:"mode,omitempty"`
	Selectors bool   `json:"selectors,omitempty"`
	Client    int    `json:"client,omitempty"`
}

// walkStep is what one call of the page script walked.
type walkStep struct {
	Walk, Step int
	Pieces     []struct{ Text, Frame string }
	Done       bool
	Title      string
}

// frameWalk is the walk of one document, with what it has given that is not written yet.
type frameWalk struct {
	doc *document
	walkStep
}

// walk reads a page through its frames, as far as it is asked to at a time.
type walk struct {
	tab     *Tab
	options walkOptions
	// stack has the innermost frame last.
	stack   []*frameWalk
	visited map[string]bool
	out     lineWriter
	// write turns a document's lines into the result's.
	write func(doc *document, lines string) string
}

// Snapshot implements browser_snapshot.
func (t *Tab) Snapshot(op *Op, request broker.Snapshot) (broker.Result, error) {
	if request.Mode == "changes" {
		return t.snapshotChanges(op, request.Target)
	}
	return acrossNavigation(func() (broker.Result, error) {
		options := walkOptions{Mode: request.Mode, Selectors: request.Selectors, Client: op.Client}
		w, err := t.startWalk(op, request.Target, options, op.maxChars())
		if err != nil {
			return broker.Result{}, err
		}
		heading := t.heading(w.stack[0].doc, w.stack[0].Title)
		result, err := t.paged(op, paging.Source{More: w.more})
		if err != nil {
			return result, err
		}
		t.noteLook(op.Client)
		w.lookAtOtherFrames(op.Ctx)
		result.Summary = heading
		return result, nil
	})
}

func (op *Op) maxChars() int {
	if op.Paging.MaxChars > 0 {
		return op.Paging.MaxChars
	}
	return broker.DefaultMaxChars
}

// acrossNavigation repeats a reading that a navigation cut short.
func acrossNavigation(read func() (broker.Result, error)) (broker.Result, error) {
	for attempt := 0; ; attempt++ {
		if result, err := read(); attempt == 3 || !errors.Is(err, errDocumentGone) {
			return result, err
		}
	}
}

// rootOf is where a reading starts: the target, or else the main document as a whole.
func (t *Tab) rootOf(op *Op, target string) (element, error) {
	if target != "" {
		return t.find(op, target)
	}
	doc, err := t.mainDocument(op.Ctx)
	return element{doc: doc}, err
}

func (t *Tab) startWalk(op *Op, target string, options walkOptions, want int) (*walk, error) {
	root, err := t.rootOf(op, target)
	if err != nil {
		return nil, err
	}
	w := &walk{tab: t, options: options, visited: map[string]bool{}, write: (*document).render}
	return w, w.enter(op.Ctx, root, want)
}

func (w *walk) enter(ctx context.Context, root element, want int) error {
	root.doc.learnFrames(ctx)
	options := w.options
	options.Root = root.id
	entered := &frameWalk{doc: root.doc}
	err := root.doc.withListeners(ctx, func() error {
		entered.walkStep = walkStep{}
		return root.doc.call(ctx, "snapshot.start", &entered.walkStep, options, want)
	})
	if err != nil {
		return err
	}
	w.visited[root.doc.frameID] = true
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
			w.out.add(w.write(top.doc, piece.Text))
			if piece.Frame != "" {
				w.out.add(w.write(top.doc, w.tab.intoFrame(ctx, piece.Frame, func(ctx context.Context, doc *document) error {
					return w.enter(ctx, element{doc: doc}, want)
				})))
			}
		case top.Done:
			if w.stack = w.stack[:len(w.stack)-1]; len(w.stack) > 0 {
				w.out.add(w.write(top.doc, frameEnd))
			}
		case w.out.text.Len() > 0:
			return w.out.take(), false, nil
		case outOfTime(ctx):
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
	doc, err := top.doc.renew(ctx)
	if err == nil {
		top.doc = doc
		doc.learnFrames(ctx)
		var step walkStep
		if err = doc.call(ctx, "snapshot.next", &step, top.Walk, top.Step, want); err == nil {
			top.walkStep = step
		}
	}
	return lostReading(err)
}

// intoFrame runs enter on a frame's document, or returns a line that says why it cannot.
func (t *Tab) intoFrame(ctx context.Context, frameID string, enter func(context.Context, *document) error) string {
	ctx, cancel := context.WithTimeout(ctx, 2*frameTimeout)
	defer cancel()
	state, err := t.frameState(ctx, frameID)
	if err == nil && state.failed {
		return "(the frame could not load " + t.browser.showURL(state.url) + ")"
	}
	var doc *document
	if err == nil {
		doc, err = t.documentOf(ctx, frameID)
	}
	if err == nil {
		err = enter(ctx, doc)
	}
	switch {
	case err == nil:
		return ""
	case broker.HasCode(err, broker.Denied):
		return "(the frame is not read: the user's site rules block it)"
	case isTimeout(err):
		return "(the frame cannot be read: it does not answer)"
	}
	return "(the frame cannot be read)"
}

// lookAtOtherFrames makes the frames that the walk did not reach a part of the client's last look.
func (w *walk) lookAtOtherFrames(ctx context.Context) {
	if len(w.tab.frameIDs()) <= len(w.visited) {
		return
	}
	// A frame that is missed here is reported as new by the next look for changes.
	_, _ = inEachDocument(ctx, w.tab, func(ctx context.Context, doc *document) (struct{}, error) {
		if w.visited[doc.frameID] {
			return struct{}{}, nil
		}
		return struct{}{}, doc.call(ctx, "snapshot.takeLook", nil, w.options.Client, true)
	})
}

// heading is a reading's first line: the title, the address, and what the page is if not a plain page.
func (t *Tab) heading(doc *document, title string) string {
	var state frame
	t.inspect(func(a *attachment) {
		if f := a.frames[doc.frameID]; f != nil {
			state = *f
		}
	})
	heading := pagetext.Quote(title, titleLength) + " " + t.browser.showURL(state.url)
	switch {
	case state.failed:
		heading += " (the browser's error page: the address did not load)"
	case state.mimeType == "application/pdf":
		heading += " (a PDF document: its text cannot be read here; see it with browser_screenshot)"
	case strings.HasPrefix(state.mimeType, "image/"):
		heading += " (an image: see it with browser_screenshot)"
	case state.loading && state.parsedAt.IsZero():
		heading += " (still loading)"
	}
	return heading
}

// ForgetClient frees the looks of a client that has gone.
func (t *Tab) ForgetClient(client int) {
	t.mu.Lock()
	delete(t.lookers, client)
	t.mu.Unlock()
	t.inspect(func(a *attachment) {
		for _, f := range a.frames {
			if f.document != nil {
				f.document.fire("snapshot.forget", client)
			}
		}
	})
}
