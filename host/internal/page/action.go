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

// settleCap is how long an action waits for what it set off, apart from a navigation.
const settleCap = 2 * time.Second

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

// frameReport is what changed in one document.
type frameReport struct {
	doc   *document
	Lines []string
	Total int
	Calm  bool
	// Downloads is the addresses of the download links that were followed.
	Downloads []string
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

// settle returns the documents' changes once nothing that the action set off is outstanding, or at the cap.
func (a *action) settle() ([]frameReport, error) {
	limit := time.Now().Add(settleCap)
	for {
		navigated, err := a.await(a.op.Deadline, true)
		if err != nil {
			return nil, err
		}
		if navigated {
			limit = time.Now().Add(settleCap)
		}
		if limit.After(a.op.Deadline) {
			limit = a.op.Deadline
		}
		if _, err = a.await(limit, false); err != nil {
			return nil, err
		}
		count, _, navigating := a.progress()
		late := !time.Now().Before(limit)
		if navigating && !time.Now().Before(a.op.Deadline) {
			return nil, nil
		}
		reports, err := a.settleDocuments(time.Until(limit))
		if err != nil && !errors.Is(err, errDocumentGone) {
			return nil, a.unlessLeft(err)
		}
		a.expectDownloads(reports)
		countAfter, busy, navigating := a.progress()
		if err == nil && !navigating && (late || countAfter == count && !busy) {
			return reports, nil
		}
	}
}

func (a *action) expectDownloads(reports []frameReport) {
	var asked []string
	for _, report := range reports {
		asked = append(asked, report.Downloads...)
	}
	a.tab.mu.Lock()
	defer a.tab.mu.Unlock()
	a.effects.downloadsAsked = asked
}

// unlessLeft drops the error of a page that the action has taken to where we may not follow, or that is still on its way.
func (a *action) unlessLeft(err error) error {
	_, _, navigating := a.progress()
	if broker.HasCode(err, broker.Denied) && a.op.Ctx.Err() == nil || broker.HasCode(err, broker.RestrictedPage) || isTimeout(err) && navigating {
		return nil
	}
	return err
}

func (a *action) progress() (count int, busy, navigating bool) {
	a.tab.inspect(func(attached *attachment) {
		all := a.effects.outstanding(attached)
		count, busy = a.effects.count, len(all) > 0
		navigating = slices.ContainsFunc(all, func(o outstanding) bool { return o.navigation })
	})
	return count, busy, navigating
}

// await waits, until the limit at most, for the main frame's navigation or else for everything
// but that. It reports whether there was anything to wait for.
func (a *action) await(limit time.Time, navigation bool) (waited bool, err error) {
	for {
		changed := a.tab.changed.next()
		var all []outstanding
		a.tab.inspect(func(attached *attachment) { all = a.effects.outstanding(attached) })
		navigating := slices.ContainsFunc(all, func(o outstanding) bool { return o.navigation })
		if a.op.Ctx.Err() != nil {
			return waited, context.Cause(a.op.Ctx)
		}
		if len(all) == 0 || navigating != navigation || !time.Now().Before(limit) {
			return waited, nil
		}
		waited = true
		wake := limit
		for _, o := range all {
			if !o.expires.IsZero() && o.expires.Before(wake) {
				wake = o.expires
			}
		}
		select {
		case <-changed:
		case <-a.op.Ctx.Done():
		case <-time.After(time.Until(wake)):
		}
	}
}

func (a *action) settleDocuments(wait time.Duration) ([]frameReport, error) {
	// A navigation that begins now suspends the page's answer until it commits.
	ctx, cancel := context.WithDeadline(a.op.Ctx, a.op.Deadline.Add(Grace/2))
	defer cancel()
	if a.quiet {
		a.tab.mu.Lock()
		asked := a.effects.askedForData
		a.tab.mu.Unlock()
		// Only an answer that the page has yet to handle can set off anything more.
		if !asked {
			return nil, nil
		}
		doc, err := a.tab.mainDocument(ctx)
		if err != nil {
			return nil, err
		}
		return nil, doc.call(ctx, "clock.nextTask", nil)
	}
	// Other frames are asked after the one acted on has had its frame, in which it may have posted to them.
	first := make(chan struct{})
	lead := firstOf(a.acted, a.tab.mainID())
	if !a.tab.hasFrame(lead) {
		lead = a.tab.mainID()
	}
	firstDone := sync.OnceFunc(func() { close(first) })
	reports, err := inEachDocument(ctx, a.tab, func(ctx context.Context, doc *document) (frameReport, error) {
		if doc.frameID == lead {
			defer firstDone()
		} else {
			select {
			case <-first:
			case <-time.After(max(wait, 0)):
			case <-ctx.Done():
			}
		}
		report := frameReport{doc: doc}
		err := doc.call(ctx, "watch.settle", &report, a.id, wait.Milliseconds(), doc.frameID == lead)
		if len(report.Lines) > 0 && !doc.isShown(ctx) {
			report = frameReport{doc: doc, Calm: true}
		}
		return report, err
	})
	for _, report := range reports {
		if !slices.Contains(a.watched, report.doc) {
			a.watched = append(a.watched, report.doc)
		}
	}
	return reports, err
}
