package act

import (
	"context"
	"strings"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/page/act/report"
	"yandex-browser-mcp/host/internal/page/dom"
	"yandex-browser-mcp/host/internal/page/script"
	"yandex-browser-mcp/host/internal/page/session"
)

// batchID is what the page script knows the action's batch by, or 0 outside one.
func (a *Action) batchID() int {
	batch := a.Op.Batch
	if batch == nil {
		return 0
	}
	if batch.FirstAction == 0 {
		batch.FirstAction = a.turn.ID
	}
	return batch.FirstAction
}

// SumUp reports what a batch's steps have changed between them, but for the lines that they have said.
func SumUp(p *dom.Page, op *session.Op, batch session.Batch, said []string) (broker.Result, error) {
	frames, err := dom.InEachDocument(op.Ctx(), p, func(ctx context.Context, doc *dom.Document) (frameReport, error) {
		outcome, err := script.SumUpBatch(ctx, doc, batch.FirstAction)
		return visibleReport(ctx, doc, script.Settled{Outcome: outcome}), err
	})
	if err != nil {
		return broker.Result{}, err
	}
	lines, shown := report.Facts{Changes: changesOf(frames), Said: said}.Lines()
	for i, frame := range frames {
		_ = script.EndWatch(op.Ctx(), frame.Doc.NoWait(), batch.FirstAction, op.Client, shown[i])
	}
	return broker.Result{Body: strings.Join(lines, "\n")}, nil
}
