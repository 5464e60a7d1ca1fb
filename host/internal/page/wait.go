package page

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"time"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/pagetext"
	"yandex-browser-mcp/host/internal/sites"
)

// quietRecheck is the longest that a wait goes without looking, since a style sheet or a
// script's write to a field changes the page without any event.
const quietRecheck = time.Second

// Wait implements browser_wait.
func (t *Tab) Wait(op *Op, request broker.Wait) (broker.Result, error) {
	op.FindBy = op.Deadline
	switch {
	case request.Download:
		return t.waitForDownload(op)
	case request.URL != "":
		return t.waitForURL(op, request.URL)
	case request.Change:
		return t.waitForChange(op, request.Target)
	case request.Text != "":
		return t.waitForText(op, request.Text, request.Target, true)
	case request.Gone != "":
		return t.waitForText(op, request.Gone, request.Target, false)
	}
	return t.waitForElement(op, request.Target)
}

func waitTimedOut(what string) error {
	return broker.Errorf(broker.Timeout, "%s. See what is there with browser_snapshot, or wait again.", what)
}

func (t *Tab) waitForURL(op *Op, part string) (broker.Result, error) {
	ctx, cancel := op.waiting()
	defer cancel()
	var url string
	err := t.until(ctx, func(a *attachment) bool {
		url = a.main().url
		return !t.browser.Rules().Allows(url) || strings.Contains(url, part) || strings.Contains(sites.Readable(url), part)
	})
	if isTimeout(err) {
		return broker.Result{}, waitTimedOut("the address is still " + t.browser.showURL(url))
	}
	if err == nil {
		err = t.browser.checkURL(url)
	}
	return broker.Result{Summary: "is at " + t.browser.showURL(url)}, err
}

func (t *Tab) waitForElement(op *Op, target string) (broker.Result, error) {
	var result broker.Result
	err := t.retry(op, target, func() error {
		found, err := t.locate(op.Ctx, target, false)
		if broker.HasCode(err, broker.Ambiguous) {
			result.Summary = "shows several matches of " + pagetext.Quote(target, 80)
			return nil
		}
		var state struct {
			Mention string
			Visible bool
		}
		if err == nil {
			err = found.doc.call(op.Ctx, "targets.describe", &state, found.id)
		}
		if err != nil {
			return err
		}
		if !state.Visible {
			return broker.Errorf(broker.NotFound, "hidden")
		}
		result.Summary = "shows " + found.doc.render(state.Mention)
		return nil
	})
	if broker.HasCode(err, broker.NotFound) {
		err = waitTimedOut(pagetext.Quote(target, 80) + " did not appear")
	}
	return result, err
}

// sighting is what one document says of a text.
type sighting struct {
	doc     *document
	Found   bool
	Line    string
	Version int
}

func (t *Tab) waitForText(op *Op, text, target string, appears bool) (broker.Result, error) {
	quoted := pagetext.Quote(text, 80)
	var result broker.Result
	err := t.watch(op, func() (map[*document]int, bool, error) {
		var scope match
		var err error
		if target != "" {
			scope, err = t.locate(op.Ctx, target, false)
		}
		if missing := broker.HasCode(err, broker.NotFound) || !appears && broker.HasCode(err, broker.StaleRef); missing {
			return nil, !appears, nil
		}
		if err != nil {
			return nil, false, err
		}
		sightings, err := t.seek(op.Ctx, text, scope.element)
		versions := map[*document]int{}
		for _, s := range sightings {
			versions[s.doc] = s.Version
		}
		at := slices.IndexFunc(sightings, func(s sighting) bool { return s.Found })
		if at >= 0 {
			result.Body = sightings[at].doc.render(sightings[at].Line)
		}
		return versions, err == nil && at >= 0 == appears, err
	})
	switch {
	case isTimeout(err) && appears:
		return broker.Result{}, waitTimedOut(quoted + " did not appear")
	case isTimeout(err):
		return broker.Result{}, waitTimedOut(quoted + " is still there")
	case !appears:
		return broker.Result{Summary: quoted + " is gone"}, err
	}
	result.Summary = "shows " + quoted
	return result, err
}

func (t *Tab) seek(ctx context.Context, text string, scope element) ([]sighting, error) {
	return inEachDocument(ctx, t, func(ctx context.Context, doc *document) (sighting, error) {
		s := sighting{doc: doc}
		if scope.doc != nil && scope.doc != doc {
			err := doc.call(ctx, "presence.watchAll", &s.Version)
			return s, err
		}
		err := doc.call(ctx, "presence.seek", &s, text, scope.id)
		s.Found = s.Found && doc.isShown(ctx)
		return s, err
	})
}

func (t *Tab) waitForChange(op *Op, target string) (broker.Result, error) {
	scope, err := t.scopeOf(op, target)
	if err != nil {
		return broker.Result{}, err
	}
	// A client that has never looked at the tab watches from now on.
	hasLooked := t.noteLook(op.Client)
	_, err = inEachDocument(op.Ctx, t, func(ctx context.Context, doc *document) (struct{}, error) {
		if !hasLooked {
			doc.fire("snapshot.takeLook", op.Client, false)
		}
		return struct{}{}, doc.call(ctx, "presence.watchAll", nil)
	})
	if err != nil && !errors.Is(err, errDocumentGone) {
		return broker.Result{}, err
	}
	report := &changeReport{}
	err = t.watch(op, func() (map[*document]int, bool, error) {
		if scope.doc != nil && !broker.IsRef(target) {
			if found, err := t.locate(op.Ctx, target, false); err == nil {
				scope = found.element
			}
		}
		latest, err := t.changesSinceLook(op.Ctx, op.Client, scope)
		if err != nil {
			return nil, false, err
		}
		report = latest
		versions := map[*document]int{}
		for _, changes := range report.frames {
			if scope.doc == nil || scope.doc == changes.doc {
				versions[changes.doc] = changes.Version
			}
		}
		return versions, !report.empty(), nil
	})
	if err != nil && !isTimeout(err) {
		return broker.Result{}, err
	}
	return t.reportChanges(op, report)
}

// noteLook records that a client has looked at the tab, and reports whether they had before.
func (t *Tab) noteLook(client int) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	had := t.lookers[client]
	t.lookers[client] = true
	return had
}

// watch checks a condition each time that a document moves past the version that the check saw.
func (t *Tab) watch(op *Op, check func() (versions map[*document]int, holds bool, err error)) error {
	for {
		began := time.Now()
		frames := 0
		t.inspect(func(a *attachment) { frames = len(a.frames) })
		versions, holds, err := check()
		if holds || err != nil && !errors.Is(err, errDocumentGone) {
			return err
		}
		if time.Now().After(op.Deadline) {
			return context.DeadlineExceeded
		}
		cost := time.Since(began)
		ctx, cancel := op.waiting()
		t.awaitChange(ctx, versions, frames, max(quietRecheck, 20*cost))
		// A page that never rests keeps at least half of its time for itself.
		_ = pause(ctx, 2*cost-time.Since(began))
		cancel()
		if op.Ctx.Err() != nil {
			return context.Cause(op.Ctx)
		}
	}
}

// awaitChange returns when a document changes, a frame comes or goes, or the time is up.
func (t *Tab) awaitChange(ctx context.Context, versions map[*document]int, frames int, limit time.Duration) {
	if len(versions) == 0 {
		limit = recheckMs * time.Millisecond
	}
	ctx, wake := context.WithTimeout(ctx, limit)
	defer wake()
	var group sync.WaitGroup
	for doc, version := range versions {
		group.Go(func() {
			defer wake()
			_ = doc.call(ctx, "mutations.nextChange", nil, version, limit.Milliseconds())
		})
	}
	_ = t.until(ctx, func(a *attachment) bool { return len(a.frames) != frames })
	wake()
	group.Wait()
}
