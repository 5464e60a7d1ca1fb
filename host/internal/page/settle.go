package page

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"yandex-browser-mcp/broker"
)

// settleCap is how long an action waits for what it set off, apart from a navigation.
const settleCap = 2 * time.Second

// frameReport is what changed in one document.
type frameReport struct {
	doc   *document
	Lines []string
	Total int
	Calm  bool
	// Downloads is the addresses of the download links that were followed.
	Downloads []string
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
