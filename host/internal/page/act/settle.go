package act

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/page/dom"
	"yandex-browser-mcp/host/internal/page/script"
	"yandex-browser-mcp/host/internal/page/session"
)

// settleCap is how long an action waits for what it set off, apart from a navigation.
const settleCap = 2 * time.Second

// frameReport is what changed in one document.
type frameReport struct {
	Doc *dom.Document
	script.Settled
}

// settle returns the documents' changes once nothing that the action set off is outstanding, or at the cap.
func (a *Action) settle() ([]frameReport, error) {
	limit := time.Now().Add(settleCap)
	for {
		navigated, err := a.await(a.Op.Deadline(), true)
		if err != nil {
			return nil, err
		}
		if navigated {
			limit = time.Now().Add(settleCap)
		}
		if limit.After(a.Op.Deadline()) {
			limit = a.Op.Deadline()
		}
		if _, err = a.await(limit, false); err != nil {
			return nil, err
		}
		before := a.Effects()
		late := !time.Now().Before(limit)
		if before.Navigating() && !time.Now().Before(a.Op.Deadline()) {
			return nil, nil
		}
		reports, err := a.settleDocuments(time.Until(limit))
		if err != nil && !errors.Is(err, session.ErrDocumentGone) {
			return nil, a.unlessLeft(err)
		}
		var downloads []string
		for _, report := range reports {
			downloads = append(downloads, report.Downloads...)
		}
		a.subscription.ExpectDownloads(downloads)
		after := a.Effects()
		if err == nil && !after.Navigating() && (late || after.Count == before.Count && len(after.Outstanding) == 0) {
			return reports, nil
		}
	}
}

// unlessLeft drops the error of a page that the action has taken to where we may not follow, or that is still on its way.
func (a *Action) unlessLeft(err error) error {
	navigating := a.Effects().Navigating()
	if broker.HasCode(err, broker.Denied) && a.Op.Ctx().Err() == nil || broker.HasCode(err, broker.RestrictedPage) || session.IsTimeout(err) && navigating {
		return nil
	}
	return err
}

// await waits, until the limit at most, for the main frame's navigation or else for everything
// but that. It reports whether there was anything to wait for.
func (a *Action) await(limit time.Time, navigation bool) (waited bool, err error) {
	for {
		changed := a.Page.Changed()
		effects := a.Effects()
		all, navigating := effects.Outstanding, effects.Navigating()
		if a.Op.Ctx().Err() != nil {
			return waited, context.Cause(a.Op.Ctx())
		}
		if len(all) == 0 || navigating != navigation || !time.Now().Before(limit) {
			return waited, nil
		}
		waited = true
		wake := limit
		for _, o := range all {
			if !o.Expires.IsZero() && o.Expires.Before(wake) {
				wake = o.Expires
			}
		}
		select {
		case <-changed:
		case <-a.Op.Ctx().Done():
		case <-time.After(time.Until(wake)):
		}
	}
}

func (a *Action) settleDocuments(wait time.Duration) ([]frameReport, error) {
	// A navigation that begins now suspends the page's answer until it commits.
	ctx, cancel := context.WithDeadline(a.Op.Ctx(), a.Op.Deadline().Add(session.Grace/2))
	defer cancel()
	if a.quiet {
		// Only an answer that the page has yet to handle can set off anything more.
		if !a.Effects().AskedForData {
			return nil, nil
		}
		doc, err := a.Page.MainDocument(ctx)
		if err != nil {
			return nil, err
		}
		return nil, script.NextTask(ctx, doc)
	}
	// Other frames are asked after the one acted on has had its frame, in which it may have posted to them.
	first := make(chan struct{})
	lead := cmp.Or(a.acted, a.Page.Main().ID)
	if !a.Page.HasFrame(lead) {
		lead = a.Page.Main().ID
	}
	settling := script.Settling{Ms: wait.Milliseconds(), Input: inputOf(a.Op.Tool), AskedServer: a.Effects().AskedForData, Batch: a.batchID()}
	firstDone := sync.OnceFunc(func() { close(first) })
	reports, err := dom.InEachDocument(ctx, a.Page, func(ctx context.Context, doc *dom.Document) (frameReport, error) {
		if doc.FrameID == lead {
			defer firstDone()
		} else {
			select {
			case <-first:
			case <-time.After(max(wait, 0)):
			case <-ctx.Done():
			}
		}
		own := settling
		own.Always = doc.FrameID == lead
		if !slices.Contains(a.watched, doc) {
			own.Before = a.fingerprints[doc.FrameID]
		}
		settled, err := script.Settle(ctx, doc, a.turn.ID, own)
		if calm := settled.Calm; settled.NeedsListeners && doc.LearnListeners(ctx) {
			own.Ms = 0
			settled, err = script.Settle(ctx, doc, a.turn.ID, own)
			settled.Calm = calm
		}
		return visibleReport(ctx, doc, settled), err
	})
	for _, report := range reports {
		if !slices.Contains(a.watched, report.Doc) {
			a.watched = append(a.watched, report.Doc)
		}
	}
	return reports, err
}

// inputOf names the tools after which the page script waits, or reports, in a way of their own.
func inputOf(tool string) string {
	return map[string]string{broker.Type{}.Tool(): "type", broker.Fill{}.Tool(): "fill", broker.Hover{}.Tool(): "hover"}[tool]
}

// visibleReport leaves out what changed in a frame that is hidden.
func visibleReport(ctx context.Context, doc *dom.Document, settled script.Settled) frameReport {
	if len(settled.Changes) > 0 && !doc.IsShown(ctx) {
		settled = script.Settled{Calm: true, Changed: true}
	}
	return frameReport{doc, settled}
}
