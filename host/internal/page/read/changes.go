package read

import (
	"context"
	"slices"
	"unicode/utf8"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/page/dom"
	"yandex-browser-mcp/host/internal/page/script"
	"yandex-browser-mcp/host/internal/page/session"
	"yandex-browser-mcp/host/internal/paging"
)

// frameChanges is how one document differs from a client's baseline.
type frameChanges struct {
	Doc *dom.Document
	script.Changes
	// delivered has the changes' ids.
	delivered []int
	next      int
}

// changeReport hands out changes, and moves the client's baseline on by those that it handed out alone.
type changeReport struct {
	client int
	frames []*frameChanges
	out    lineWriter
}

func changesSinceBaseline(ctx context.Context, p *dom.Page, client int, scope dom.Element) (*changeReport, error) {
	frames, err := dom.InEachDocument(ctx, p, func(ctx context.Context, doc *dom.Document) (*frameChanges, error) {
		changes := &frameChanges{Doc: doc, delivered: []int{}}
		if scope.Doc != nil && scope.Doc != doc {
			return changes, nil
		}
		var err error
		changes.Changes, err = script.ChangesSince(ctx, doc, client, scope.ID)
		if changes.NeedsListeners && doc.LearnListeners(ctx) {
			changes.Changes, err = script.ChangesSince(ctx, doc, client, scope.ID)
		}
		if err != nil {
			return nil, err
		}
		if len(changes.List) > 0 && !doc.IsShown(ctx) {
			changes.List = nil
		}
		return changes, nil
	})
	return &changeReport{client: client, frames: frames}, err
}

func (r *changeReport) empty() bool {
	return !slices.ContainsFunc(r.frames, func(changes *frameChanges) bool { return len(changes.List) > 0 })
}

// more gives whole lines that fit what is wanted, so that none is counted as delivered and then cut off.
func (r *changeReport) more(ctx context.Context, want int) (string, bool, error) {
	const pagingMargin = 4
	room := want - pagingMargin
	for _, changes := range r.frames {
		from := changes.next
		full := false
		for ; changes.next < len(changes.List) && !full; changes.next++ {
			change := changes.List[changes.next]
			line := changes.Doc.Render(change.Line())
			room -= utf8.RuneCountInString(line) + 1
			if full = room < 0 && r.out.text.Len() > 0; full {
				break
			}
			r.out.add(line)
			changes.delivered = append(changes.delivered, change.ID)
		}
		if changes.next > from {
			_ = script.ChangesDelivered(ctx, changes.Doc.NoWait(), r.client, changes.Version, changes.delivered)
		}
		if full {
			return r.out.take(), false, paging.ErrOutOfTime
		}
	}
	return r.out.take(), true, nil
}

func snapshotChanges(p *dom.Page, op *session.Op, target string) (broker.Result, error) {
	return acrossNavigation(func() (broker.Result, error) {
		scope, err := p.ScopeOf(op, target)
		if err != nil {
			return broker.Result{}, err
		}
		report, err := changesSinceBaseline(op.Ctx(), p, op.Client, scope)
		if err != nil {
			return broker.Result{}, err
		}
		return reportChanges(p, op, report)
	})
}

func reportChanges(p *dom.Page, op *session.Op, report *changeReport) (broker.Result, error) {
	if report.empty() {
		return broker.Result{Summary: "no change"}, nil
	}
	result, err := p.Paged(op, paging.Source{More: report.more})
	result.Summary = "changes"
	return result, err
}
