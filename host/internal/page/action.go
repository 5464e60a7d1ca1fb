package page

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"time"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/cdp"
	"yandex-browser-mcp/host/internal/relay"
)

const closedNote = "the tab then closed"

// action is one acting tool's work on a tab, from the look before it to the report after.
type action struct {
	tab *Tab
	op  *Op
	id  int
	// summary says what was done, and notes are lines below it. Both are ready to be shown.
	summary string
	notes   []string
	// evident is the snapshot lines that the action's own account makes needless to report as changed.
	evident []string
	// revise, if set, brings the summary up to date once the page has settled.
	revise func()
	// effects is nil until begin.
	effects *effects
	// quiet leaves the changes to documents out, for a navigation, whose next step is a snapshot.
	quiet bool
	// acted is the frame that got the input.
	acted string
	// lastInput is when input last went out. Input that closes its tab is never acknowledged.
	lastInput time.Time
	// windows is the question of which windows there are, and restoreWindow undoes keepWindowBack.
	windows       *relay.Pending
	restoreWindow func(context.Context)

	mu      sync.Mutex
	watched []*document
	// intercepted is the sessions whose file choosers we hold back.
	intercepted []cdp.Session
}

// act runs do, waits for what it set off, and reports that.
func (t *Tab) act(op *Op, do func(*action) error) (broker.Result, error) {
	t.mu.Lock()
	t.actions++
	a := &action{tab: t, op: op, id: t.actions}
	t.mu.Unlock()
	shown := map[*document]int{}
	defer a.putWindowBack()
	defer func() { a.end(shown) }()

	failure := do(a)
	if a.effects == nil {
		return broker.Result{}, failure
	}
	// Input that opens a dialog or leaves the page is never acknowledged, but it has done its work.
	if op.Sent && (broker.HasCode(failure, broker.DialogOpen) || errors.Is(failure, errDocumentGone)) {
		failure = nil
	}
	if failure != nil && time.Since(a.lastInput) < settleCap && a.tabClosed(failure) {
		return broker.Result{Summary: a.summary, Body: closedNote}, nil
	}
	if _, explained := errors.AsType[*broker.Error](failure); failure != nil && (!explained || !op.Sent || op.Ctx.Err() != nil) {
		return broker.Result{}, failure
	}
	reports, err := a.settle()
	if err != nil && !broker.HasCode(err, broker.DialogOpen) {
		if !a.tabClosed(err) {
			return broker.Result{}, err
		}
		a.notes = append(a.notes, closedNote)
	}
	if err == nil && a.revise != nil {
		a.revise()
	}
	body := strings.Join(slices.Concat(a.notes, a.report(reports, shown)), "\n")
	if failure != nil {
		coded := broker.AsError(failure)
		return broker.Result{}, &broker.Error{Code: coded.Code, Message: strings.TrimSpace(coded.Message + "\n" + body)}
	}
	return broker.Result{Summary: a.summary, Body: body}, nil
}

func (a *action) tabClosed(err error) bool {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(a.op.Ctx), Grace)
	defer cancel()
	return broker.HasCode(a.tab.explain(ctx, err), broker.NoTab)
}

// pressGuard is the argument of the page script's watch.begin.
type pressGuard struct {
	ID     int `json:"id"`
	Clicks int `json:"clicks"`
}

// begin must come before anything that changes the page.
func (a *action) begin() error {
	if a.effects != nil {
		return a.op.BeforeInput()
	}
	return a.beginGuarding(element{}, 0)
}

// beginGuarding also lets the next press through to that element alone, if there is one.
func (a *action) beginGuarding(target element, clicks int) error {
	a.interceptChoosers()
	watch := func(ctx context.Context, doc *document) (struct{}, error) {
		var guard *pressGuard
		if target.doc != nil {
			guard = &pressGuard{Clicks: clicks}
		}
		if doc == target.doc {
			guard.ID = target.id
		}
		a.mu.Lock()
		if !slices.Contains(a.watched, doc) {
			a.watched = append(a.watched, doc)
		}
		a.mu.Unlock()
		return struct{}{}, doc.call(ctx, "watch.begin", nil, a.id, guard)
	}
	_, err := inEachDocument(a.op.Ctx, a.tab, func(ctx context.Context, doc *document) (struct{}, error) {
		if doc == target.doc {
			return struct{}{}, nil
		}
		return watch(ctx, doc)
	})
	// The target's frame comes last, so that its check is the freshest, and its failure counts.
	if err == nil && target.doc != nil {
		_, err = watch(a.op.Ctx, target.doc)
	}
	if err != nil {
		return err
	}
	return a.listen()
}

// listen starts collecting effects, and announces the input.
func (a *action) listen() error {
	if a.effects == nil {
		a.effects = &effects{
			began: time.Now(), urlBefore: a.tab.URL(), requests: map[requestKey]*request{}, loads: map[string]bool{},
		}
		a.tab.mu.Lock()
		a.tab.effects = a.effects
		a.tab.mu.Unlock()
	}
	return a.op.BeforeInput()
}

// interceptChoosers keeps a system file dialog, which nobody here could close, from opening.
func (a *action) interceptChoosers() {
	a.tab.inspect(func(attached *attachment) {
		for _, f := range attached.frames {
			if f.session.Link != nil && !slices.Contains(a.intercepted, f.session) {
				a.intercepted = append(a.intercepted, f.session)
				f.session.Fire(chooserInterception(true))
			}
		}
	})
}

func chooserInterception(enabled bool) cdp.Command {
	return cdp.Command{Method: "Page.setInterceptFileChooserDialog", Params: cdp.Params{"enabled": enabled}}
}

// send delivers input in order, without a round trip between its events.
func (a *action) send(commands ...cdp.Command) error {
	if err := a.begin(); err != nil {
		return err
	}
	a.lastInput = time.Now()
	return a.tab.root().Pipeline(a.op.Ctx, commands...)
}

// ask calls the page script after input. A page that has begun to navigate does not answer, and
// shows by that that the input landed.
func (a *action) ask(doc *document, name string, result any, args ...any) error {
	ctx, cancel := context.WithCancelCause(a.op.Ctx)
	defer cancel(nil)
	leaving := func(attached *attachment) bool {
		return a.effects.loads[attached.mainID] && attached.main().loading && !a.effects.committed
	}
	go func() {
		if a.tab.until(ctx, leaving) == nil {
			cancel(errDocumentGone)
		}
	}()
	err := doc.call(ctx, name, result, args...)
	if broker.HasCode(err, broker.Denied) && a.op.Ctx.Err() == nil {
		return errDocumentGone
	}
	return err
}

func (a *action) end(shown map[*document]int) {
	t := a.tab
	t.mu.Lock()
	if a.effects != nil {
		t.lateDownloads = append(t.lateDownloads, a.effects.awaitedDownloads()...)
		t.lateDownloads = t.lateDownloads[max(0, len(t.lateDownloads)-listedRequests):]
	}
	t.effects, t.cutShort = nil, 0
	blocked := t.attached != nil && t.attached.dialog != nil
	if blocked {
		// The answer to the dialog goes on with this action, and reports its changes.
		t.cutShort = a.id
	}
	t.mu.Unlock()
	t.changed.raise()
	for _, session := range a.intercepted {
		session.Fire(chooserInterception(false))
	}
	for _, doc := range a.watched {
		if blocked {
			doc.fire("guard.disarm")
		} else {
			doc.fire("watch.end", a.id, a.op.Client, shown[doc])
		}
	}
}
