package read

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/page/dom"
	"yandex-browser-mcp/host/internal/page/script"
	"yandex-browser-mcp/host/internal/page/session"
	"yandex-browser-mcp/host/internal/pagetext"
	"yandex-browser-mcp/host/internal/sites"
)

// quietRecheck is the longest that a wait goes without looking, since a style sheet or a
// script's write to a field changes the page without any event.
const quietRecheck = time.Second

// Wait implements browser_wait.
func Wait(p *dom.Page, op *session.Op, request broker.Wait) (broker.Result, error) {
	op = op.FindingUntil(op.Deadline())
	switch {
	case request.Ms > 0:
		return pause(op, request.Ms)
	case request.Download:
		return waitForDownload(p, op)
	case request.URL != "":
		return waitForURL(p, op, request.URL)
	case request.Change:
		return waitForChange(p, op, request.Target)
	case request.Text != "":
		return waitForText(p, op, request.Text, request.Target, true)
	case request.TargetGoes():
		return waitUntilGone(p, op, request.Target)
	case request.Gone != "":
		return waitForText(p, op, request.Gone, request.Target, false)
	}
	return waitForElement(p, op, request.Target)
}

func pause(op *session.Op, ms int) (broker.Result, error) {
	length := time.Duration(ms) * time.Millisecond
	if time.Until(op.Deadline()) < length {
		return broker.Result{}, broker.Errorf(broker.Timeout, "a pause of %d ms is longer than the time that this call has left. Pause for less.", ms)
	}
	return broker.Result{Summary: fmt.Sprintf("waited %d ms", ms), AsAsked: true}, session.Sleep(op.Ctx(), length)
}

func waitTimedOut(what string) error {
	return broker.Errorf(broker.Timeout, "%s. See what is there with browser_snapshot, or wait again.", what)
}

func waitForURL(p *dom.Page, op *session.Op, part string) (broker.Result, error) {
	ctx, cancel := op.Waiting()
	defer cancel()
	var url string
	err := p.Until(ctx, func() bool {
		url = p.URL()
		return !p.Browser().Rules().Allows(url) || strings.Contains(url, part) || strings.Contains(sites.Readable(url), part)
	})
	if session.IsTimeout(err) {
		return broker.Result{}, waitTimedOut("the address is still " + p.Browser().ShowURL(url))
	}
	if err == nil {
		err = p.Browser().CheckURL(url)
	}
	return broker.Result{Summary: "is at " + p.Browser().ShowURL(url)}, err
}

func waitForElement(p *dom.Page, op *session.Op, target string) (broker.Result, error) {
	var result broker.Result
	err := p.Retry(op, target, func() error {
		found, err := p.Locate(op.Ctx(), target, false)
		if broker.HasCode(err, broker.Ambiguous) {
			result.Summary = "shows several matches of " + pagetext.Quote(target, 80)
			return nil
		}
		var state script.Described
		if err == nil {
			state, err = script.DescribeElement(op.Ctx(), found.Doc, found.ID)
		}
		if err != nil {
			return err
		}
		if !state.Visible {
			return broker.Errorf(broker.NotFound, "hidden")
		}
		result.Summary = "shows " + found.Doc.Render(state.Mention)
		return nil
	})
	if broker.HasCode(err, broker.NotFound) {
		err = waitTimedOut(pagetext.Quote(target, 80) + " did not appear")
	}
	return result, err
}

func waitUntilGone(p *dom.Page, op *session.Op, target string) (broker.Result, error) {
	quoted, outcome := pagetext.Quote(target, 80), " is not there, and was not when the wait began"
	err := watch(p, op, func() (map[*dom.Document]int, bool, error) {
		shown, err := p.Shows(op.Ctx(), target)
		if shown {
			outcome = " is gone"
		}
		return nil, err == nil && !shown, err
	})
	if session.IsTimeout(err) {
		return broker.Result{}, waitTimedOut(quoted + " is still there")
	}
	return broker.Result{Summary: quoted + outcome}, err
}

// textSearch is what one document says of a text.
type textSearch struct {
	Doc *dom.Document
	script.TextSearch
}

func waitForText(p *dom.Page, op *session.Op, text, target string, appears bool) (broker.Result, error) {
	quoted := pagetext.Quote(text, 80)
	var result broker.Result
	err := watch(p, op, func() (map[*dom.Document]int, bool, error) {
		var scope dom.Match
		var err error
		if target != "" {
			scope, err = p.Locate(op.Ctx(), target, false)
		}
		if missing := broker.HasCode(err, broker.NotFound) || !appears && broker.HasCode(err, broker.StaleRef); missing {
			return nil, !appears, nil
		}
		if err != nil {
			return nil, false, err
		}
		searches, err := seek(op.Ctx(), p, text, scope.Element)
		versions := map[*dom.Document]int{}
		for _, s := range searches {
			versions[s.Doc] = s.Version
		}
		at := slices.IndexFunc(searches, func(s textSearch) bool { return s.Found })
		if at >= 0 {
			result.Body = searches[at].Doc.Render(searches[at].Line)
		}
		return versions, err == nil && at >= 0 == appears, err
	})
	switch {
	case session.IsTimeout(err) && appears:
		return broker.Result{}, waitTimedOut(quoted + " did not appear")
	case session.IsTimeout(err):
		return broker.Result{}, waitTimedOut(quoted + " is still there")
	case !appears:
		return broker.Result{Summary: quoted + " is gone"}, err
	}
	result.Summary, result.AsAsked = "shows "+quoted, true
	return result, err
}

func seek(ctx context.Context, p *dom.Page, text string, scope dom.Element) ([]textSearch, error) {
	return dom.InEachDocument(ctx, p, func(ctx context.Context, doc *dom.Document) (textSearch, error) {
		s := textSearch{Doc: doc}
		var err error
		if scope.Doc != nil && scope.Doc != doc {
			s.Version, err = script.WatchAll(ctx, doc)
			return s, err
		}
		s.TextSearch, err = script.SeekText(ctx, doc, text, scope.ID)
		s.Found = s.Found && doc.IsShown(ctx)
		return s, err
	})
}

func waitForChange(p *dom.Page, op *session.Op, target string) (broker.Result, error) {
	scope, err := p.ScopeOf(op, target)
	if err != nil {
		return broker.Result{}, err
	}
	// A client that has never looked at the tab watches from now on.
	hasBaseline := p.NoteBaseline(op.Client)
	_, err = dom.InEachDocument(op.Ctx(), p, func(ctx context.Context, doc *dom.Document) (int, error) {
		if !hasBaseline {
			_ = script.TakeBaseline(ctx, doc.NoWait(), op.Client, false)
		}
		return script.WatchAll(ctx, doc)
	})
	if err != nil && !errors.Is(err, session.ErrDocumentGone) {
		return broker.Result{}, err
	}
	report := &changeReport{}
	err = watch(p, op, func() (map[*dom.Document]int, bool, error) {
		if scope.Doc != nil && !broker.IsRef(target) {
			if found, err := p.Locate(op.Ctx(), target, false); err == nil {
				scope = found.Element
			}
		}
		latest, err := changesSinceBaseline(op.Ctx(), p, op.Client, scope)
		if err != nil {
			return nil, false, err
		}
		report = latest
		versions := map[*dom.Document]int{}
		for _, changes := range report.frames {
			if scope.Doc == nil || scope.Doc == changes.Doc {
				versions[changes.Doc] = changes.Version
			}
		}
		return versions, !report.empty(), nil
	})
	if err != nil && !session.IsTimeout(err) {
		return broker.Result{}, err
	}
	return reportChanges(p, op, report)
}

// watch checks a condition each time that a document moves past the version that the check saw.
func watch(p *dom.Page, op *session.Op, check func() (versions map[*dom.Document]int, holds bool, err error)) error {
	for {
		began := time.Now()
		frames := len(p.Frames())
		versions, holds, err := check()
		if holds || err != nil && !errors.Is(err, session.ErrDocumentGone) {
			return err
		}
		if time.Now().After(op.Deadline()) {
			return context.DeadlineExceeded
		}
		cost := time.Since(began)
		ctx, cancel := op.Waiting()
		awaitChange(ctx, p, versions, frames, max(quietRecheck, 20*cost))
		// A page that never rests keeps at least half of its time for itself.
		_ = session.Sleep(ctx, 2*cost-time.Since(began))
		cancel()
		if op.Ctx().Err() != nil {
			return context.Cause(op.Ctx())
		}
	}
}

// awaitChange returns when a document changes, a frame comes or goes, or the time is up.
func awaitChange(ctx context.Context, p *dom.Page, versions map[*dom.Document]int, frames int, limit time.Duration) {
	if len(versions) == 0 {
		limit = dom.Recheck
	}
	ctx, wake := context.WithTimeout(ctx, limit)
	defer wake()
	var group sync.WaitGroup
	for doc, version := range versions {
		group.Go(func() {
			defer wake()
			_ = script.NextChange(ctx, doc, version, limit)
		})
	}
	_ = p.Until(ctx, func() bool { return len(p.Frames()) != frames })
	wake()
	group.Wait()
}

// secondDownload is how long a wait looks for another download when the click before it has reported one.
const secondDownload = 3 * time.Second

func waitForDownload(p *dom.Page, op *session.Op) (broker.Result, error) {
	ctx, cancel := op.Waiting()
	defer cancel()
	looking, reported := ctx, p.JustReported(op)
	if reported != nil {
		var stop context.CancelFunc
		looking, stop = context.WithTimeout(ctx, secondDownload)
		defer stop()
	}
	var latest, known *session.Download
	err := p.Until(looking, func() bool {
		latest, known = p.NewDownload(op)
		return latest != nil
	})
	if session.IsTimeout(err) && p.WithholdsDownload() {
		return broker.Result{}, broker.Errorf(broker.Timeout, "the page asked for a download that has not begun: %s.", session.WithheldNote)
	}
	// A program that clicks and then waits cannot know whether its click will be quick enough to report the file.
	if session.IsTimeout(err) && reported != nil {
		path, err := p.TellDownload(op.Ctx(), op, *reported)
		return broker.Result{Summary: "downloaded no other file than the last action reported", Body: "download: " + pagetext.Harmless(path)}, err
	}
	if session.IsTimeout(err) && known != nil {
		return broker.Result{}, broker.Errorf(broker.Timeout, "the tab has begun no new download; an earlier result gave that of %s. If the page asked for another, %s.",
			pagetext.Harmless(known.Name), session.WithheldNote)
	}
	if session.IsTimeout(err) {
		return broker.Result{}, waitTimedOut("the tab has begun no download")
	}
	if err != nil {
		return broker.Result{}, err
	}
	path, err := p.TellDownload(ctx, op, *latest)
	if session.IsTimeout(err) {
		err = broker.Errorf(broker.Timeout,
			"the download of %s is not complete; the browser may be asking the user whether or where to save it. Wait again, or use browser_handover.", pagetext.Harmless(latest.Name))
	}
	return broker.Result{Summary: "downloaded", Body: "download: " + pagetext.Harmless(path)}, err
}
