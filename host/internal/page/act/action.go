// Package act is the tools that change a page. An Action aims, sends guarded input, waits for what that set off, and reports it.
package act

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"time"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/cdp"
	"yandex-browser-mcp/host/internal/page/dom"
	"yandex-browser-mcp/host/internal/page/script"
	"yandex-browser-mcp/host/internal/page/session"
)

const closedNote = "the tab then closed"

// Action is one acting tool's work on a tab, from the baseline before it to the report after.
type Action struct {
	Page *dom.Page
	Op   *session.Op
	// Summary says what was done, and Notes are lines below it. Both are ready to be shown.
	Summary string
	Notes   []string
	// Revise, if set, brings the Summary up to date once the page has settled.
	Revise func()
	// Verify, if set, fails the action if the page that has settled contradicts it.
	Verify func() error

	// asked is the Summary of an action that has nothing to add to its call.
	asked string
	turn  *session.Turn
	began time.Time
	// subscription is nil until Begin.
	subscription *session.Subscription
	// quiet leaves the changes to documents out, for a navigation, whose next step is a snapshot.
	quiet bool
	// acted is the frame that got the input.
	acted string
	// lastInput is when input last went out. Input that closes its tab is never acknowledged.
	lastInput time.Time
	// windows is the question of which windows there are, and restoreWindow undoes keepWindowBack.
	windows       cdp.Pending
	restoreWindow func(context.Context)
	// intercepted is the sessions whose file choosers we hold back.
	intercepted []string
	// guarded is the element whose keys are guarded, until they are closed.
	guarded *KeyTarget
	// keyBars has, for each session that got keys, the order that keeps them from its next documents.
	keyBars map[string]session.KeyBar
	// keptText is set when the settled page has said that the typed text stands, which spares asking again.
	keptText bool
	onCanvas bool
	// lent has the stand-in for the clipboard of each document that was given one.
	lent map[*dom.Document]string

	mu      sync.Mutex
	watched []*dom.Document
	// fingerprints stand for the lines of each frame's document before the action.
	fingerprints map[string][]int32
}

// Run runs do, waits for what it set off, and reports that.
func Run(p *dom.Page, op *session.Op, do func(*Action) error) (broker.Result, error) {
	turn, err := p.TakeTurn(op.Ctx())
	if err != nil {
		return broker.Result{}, err
	}
	a := &Action{
		Page: p, Op: op, turn: turn, began: time.Now(), fingerprints: map[string][]int32{},
		lent: map[*dom.Document]string{}, keyBars: map[string]session.KeyBar{},
	}
	shown := map[*dom.Document][]int{}
	defer a.putWindowBack()
	defer func() { a.end(shown) }()

	failure := do(a)
	if a.subscription == nil {
		return broker.Result{}, failure
	}
	// Input that opens a dialog or leaves the page is never acknowledged, but it has done its work.
	if op.Sent() && !isHeldBack(failure) && (broker.HasCode(failure, broker.DialogOpen) || errors.Is(failure, session.ErrDocumentGone)) {
		failure = nil
	}
	if result, survived := a.survivePDFViewer(failure); survived {
		return result, nil
	}
	if failure != nil && time.Since(a.lastInput) < settleCap && a.tabClosed(failure) {
		return broker.Result{Summary: a.Summary, Body: closedNote}, nil
	}
	if _, explained := errors.AsType[*broker.Error](failure); failure != nil && (!explained || !op.Sent() || op.Ctx().Err() != nil) {
		return broker.Result{}, failure
	}
	reports, err := a.settle()
	if result, survived := a.survivePDFViewer(err); survived {
		return result, nil
	}
	if err != nil && !broker.HasCode(err, broker.DialogOpen) {
		if !a.tabClosed(err) {
			// The action's own failure says how much went in, which a page that is too slow to settle must not hide.
			return broker.Result{}, cmp.Or(failure, err)
		}
		a.Notes = append(a.Notes, closedNote)
	}
	if err == nil && a.Revise != nil {
		a.Revise()
	}
	a.keptText = slices.ContainsFunc(reports, func(report frameReport) bool { return report.KeptText })
	if err == nil && failure == nil && a.Verify != nil {
		// A page that has gone, or opened a dialog, contradicts nothing.
		if err := a.Verify(); broker.HasCode(err, broker.NotActionable) {
			failure = err
		}
	}
	a.Notes = append(a.Notes, a.documentNotes()...)
	result := a.report(reports, shown, failure == nil)
	if failure != nil {
		coded := broker.AsError(failure)
		return broker.Result{}, coded.Reworded(strings.TrimSpace(coded.Message + "\n" + result.Body))
	}
	return result, nil
}

// Did sets a Summary that only repeats the call.
func (a *Action) Did(summary string) { a.Summary, a.asked = summary, summary }

func (a *Action) tabClosed(err error) bool {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(a.Op.Ctx()), session.Grace)
	defer cancel()
	return broker.HasCode(a.Page.Explain(ctx, err), broker.NoTab)
}

// Begin must come before anything that changes the page.
func (a *Action) Begin() error {
	if a.subscription != nil {
		return a.Op.BeforeInput()
	}
	return a.beginGuarding(dom.Element{}, 0)
}

// beginGuarding also lets the next press through to that element alone, if there is one.
func (a *Action) beginGuarding(target dom.Element, clicks int) error {
	a.interceptChoosers()
	batch := a.batchID()
	watch := func(ctx context.Context, doc *dom.Document) (struct{}, error) {
		var guard *script.PressGuard
		if target.Doc != nil {
			guard = &script.PressGuard{Clicks: clicks}
		}
		if doc == target.Doc {
			guard.ID = target.ID
		}
		a.mu.Lock()
		if !slices.Contains(a.watched, doc) {
			a.watched = append(a.watched, doc)
		}
		a.mu.Unlock()
		fingerprints, err := script.BeginWatch(ctx, doc, a.turn.ID, guard, batch)
		if fingerprints != nil {
			a.mu.Lock()
			a.fingerprints[doc.FrameID] = fingerprints
			a.mu.Unlock()
		}
		return struct{}{}, err
	}
	_, err := dom.InEachDocument(a.Op.Ctx(), a.Page, func(ctx context.Context, doc *dom.Document) (struct{}, error) {
		if doc == target.Doc {
			return struct{}{}, nil
		}
		return watch(ctx, doc)
	})
	// The target's frame comes last, so that its check is the freshest, and its failure counts.
	if err == nil && target.Doc != nil {
		_, err = watch(a.Op.Ctx(), target.Doc)
	}
	if err != nil {
		return err
	}
	return a.listen()
}

// listen starts collecting effects, and announces the input.
func (a *Action) listen() error {
	if a.subscription == nil {
		a.subscription = a.Page.Subscribe()
	}
	return a.Op.BeforeInput()
}

// ID tells this action from the tab's others.
func (a *Action) ID() int { return a.turn.ID }

// Effects is what the action has set off so far.
func (a *Action) Effects() session.Effects {
	if a.subscription == nil {
		return session.Effects{}
	}
	return a.subscription.Effects()
}

// interceptChoosers keeps a system file dialog, which nobody here could close, from opening.
func (a *Action) interceptChoosers() {
	for _, f := range a.Page.Frames() {
		if f.Placed && !slices.Contains(a.intercepted, f.SessionID) {
			a.intercepted = append(a.intercepted, f.SessionID)
			a.Page.Session(f.SessionID).Fire(chooserInterception(true))
		}
	}
}

func chooserInterception(enabled bool) cdp.Command {
	return cdp.Command{Method: "Page.setInterceptFileChooserDialog", Params: cdp.Params{"enabled": enabled}}
}

// Send delivers input in order, without a round trip between its events.
func (a *Action) Send(commands ...cdp.Command) error {
	if err := a.Begin(); err != nil {
		return err
	}
	a.lastInput = time.Now()
	return a.Page.Root().Pipeline(a.Op.Ctx(), commands...)
}

// After calls the page script after input. A page that has begun to navigate does not answer, and
// shows by that that the input landed: the error is then session.ErrDocumentGone.
func (a *Action) After(doc *dom.Document) script.Caller { return afterInput{a, doc} }

type afterInput struct {
	action *Action
	doc    *dom.Document
}

func (c afterInput) Call(outer context.Context, entry string, result any, args ...any) error {
	ctx, cancel := context.WithCancelCause(outer)
	defer cancel(nil)
	go func() {
		if c.action.Page.Until(ctx, func() bool { return c.action.Effects().Leaving }) == nil {
			cancel(session.ErrDocumentGone)
		}
	}()
	err := c.doc.Call(ctx, entry, result, args...)
	if broker.HasCode(err, broker.Denied) && outer.Err() == nil {
		return session.ErrDocumentGone
	}
	return err
}

func (a *Action) end(shown map[*dom.Document][]int) {
	// The answer to a dialog goes on with this action, and reports its changes.
	blocked := a.Page.Dialog() != nil
	defer a.turn.End(blocked)
	a.releaseKeys()
	for _, bar := range a.keyBars {
		bar.Withdraw()
	}
	a.returnClipboards()
	if a.subscription != nil {
		a.subscription.Close()
	}
	for _, id := range a.intercepted {
		a.Page.Session(id).Fire(chooserInterception(false))
	}
	for _, doc := range a.watched {
		if blocked {
			_, _ = script.DisarmPress(a.Op.Ctx(), doc.NoWait())
		} else {
			_ = script.EndWatch(a.Op.Ctx(), doc.NoWait(), a.turn.ID, a.Op.Client, shown[doc])
		}
	}
}
