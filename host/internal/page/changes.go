package page

import (
	"context"
	"unicode/utf8"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/paging"
)

// frameChanges is how one document differs from a client's last look.
type frameChanges struct {
	doc     *document
	Lines   []string
	Version int
	// delivered indexes Lines.
	delivered []int
	next      int
}

// changeReport hands out changes, and moves the client's look on by those that it handed out alone.
type changeReport struct {
	client int
	frames []*frameChanges
	out    lineWriter
}

func (t *Tab) changesSinceLook(ctx context.Context, client int, scope element) (*changeReport, error) {
	frames, err := inEachDocument(ctx, t, func(ctx context.Context, doc *document) (*frameChanges, error) {
		changes := &frameChanges{doc: doc, delivered: []int{}}
		if scope.doc != nil && scope.doc != doc {
			return changes, nil
		}
		if err := doc.call(ctx, "snapshot.changes", changes, client, scope.id); err != nil {
			return nil, err
		}
		if len(changes.Lines) > 0 && !doc.isShown(ctx) {
			changes.Lines = nil
		}
		return changes, nil
	})
	return &changeReport{client: client, frames: frames}, err
}

func (r *changeReport) empty() bool {
	for _, changes := range r.frames {
		for _, line := range changes.Lines {
			if line != "" {
				return false
			}
		}
	}
	return true
}

// more gives whole lines that fit what is wanted, so that none is counted as delivered and then cut off.
func (r *changeReport) more(_ context.Context, want int) (string, bool, error) {
	const pagingMargin = 4
	room := want - pagingMargin
	for _, changes := range r.frames {
		from := changes.next
		full := false
		for ; changes.next < len(changes.Lines) && !full; changes.next++ {
			line := changes.doc.render(changes.Lines[changes.next])
			if line == "" {
				continue
			}
			room -= utf8.RuneCountInString(line) + 1
			if full = room < 0 && r.out.text.Len() > 0; full {
				break
			}
			r.out.add(line)
			changes.delivered = append(changes.delivered, changes.next)
		}
		if changes.next > from {
			changes.doc.fire("snapshot.delivered", r.client, changes.Version, changes.delivered)
		}
		if full {
			return r.out.take(), false, paging.ErrOutOfTime
		}
	}
	return r.out.take(), true, nil
}

func (t *Tab) snapshotChanges(op *Op, target string) (broker.Result, error) {
	return acrossNavigation(func() (broker.Result, error) {
		scope, err := t.scopeOf(op, target)
		if err != nil {
			return broker.Result{}, err
		}
		report, err := t.changesSinceLook(op.Ctx, op.Client, scope)
		if err != nil {
			return broker.Result{}, err
		}
		return t.reportChanges(op, report)
	})
}

// scopeOf finds a target that narrows a reading. Without one, the scope is the zero element.
func (t *Tab) scopeOf(op *Op, target string) (element, error) {
	if target == "" {
		return element{}, nil
	}
	return t.find(op, target)
}

func (t *Tab) reportChanges(op *Op, report *changeReport) (broker.Result, error) {
	if report.empty() {
		return broker.Result{Summary: "no change"}, nil
	}
	result, err := t.paged(op, paging.Source{More: report.more})
	result.Summary = "changes"
	return result, err
}
