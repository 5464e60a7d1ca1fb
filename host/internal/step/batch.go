package step

import (
	"context"
	"time"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/page/act"
	"yandex-browser-mcp/host/internal/page/session"
)

const sumUpTimeout = 5 * time.Second

func prepareSteps(batch broker.Batch) ([]*job, error) {
	var jobs []*job
	for i, step := range batch.Steps {
		if step.Tool == batch.Tool() {
			return nil, broker.Errorf(broker.BadArgument, "step %d is a batch. Put its steps in this one.", i+1)
		}
		j, err := prepare(step.Tool, step.Args)
		if err == nil && j.Tabless {
			err = broker.Errorf(broker.BadArgument, "it does not work on the batch's tab. Call it by itself.")
		}
		if err != nil {
			coded := broker.AsError(err)
			return nil, broker.Errorf(coded.Code, "step %d (%s): %s No step was run.", i+1, step.Tool, coded.Message)
		}
		jobs = append(jobs, j)
	}
	return jobs, nil
}

func checkBatch(batch broker.Batch) error {
	_, err := prepareSteps(batch)
	return err
}

// runBatch keeps the batch's turn in the tab's queue through all its steps.
func runBatch(c *call, batch broker.Batch) (broker.Result, error) {
	jobs, err := prepareSteps(batch)
	if err != nil {
		return broker.Result{}, err
	}
	steps := &Sequence{executor: c.executor, origin: c.Origin, ctx: c.op.Ctx(), held: []*call{c}}
	var done []Event
	for _, j := range jobs {
		event := steps.perform(j)
		if err = event.Err(); err != nil {
			break
		}
		done = append(done, event)
		if showsWholePage(j.request) && event.Result.Cursor == "" {
			steps.batch = session.Batch{}
		}
	}
	if steps.sent {
		c.op.CountSent()
	}
	result := broker.Result{Body: c.sumUp(steps.batch, readSinceInput(done))}
	// A later step may have told us of a secret that an earlier one shows.
	for _, event := range onlyNews(done) {
		result.Steps = append(result.Steps, event.masked(c.executor.browser.Secrets()).Result)
	}
	return result, err
}

// showsWholePage reports whether a step's own answer has whatever the steps before it changed.
func showsWholePage(request broker.Request) bool {
	switch r := request.(type) {
	case broker.Snapshot:
		return r.Target == "" && r.Cursor == "" && (r.Mode == "" || r.Mode == "all" || r.Mode == "changes")
	case broker.Wait:
		return r.Target == "" && r.Change
	}
	return false
}

// sumUp is the batch's one report of what changed. A page that cannot answer has none, and the steps say why.
func (c *call) sumUp(batch session.Batch, said []string) string {
	if batch.FirstAction == 0 || c.tab.Dialog() != nil || c.permit() != nil {
		return ""
	}
	ctx, cancel := context.WithTimeout(c.op.Ctx(), sumUpTimeout)
	defer cancel()
	summed, err := c.tab.Use(c.op.With(ctx), session.NeedPage, func(op *session.Op) (broker.Result, error) {
		return act.SumUp(c.tab.Page, op, batch, said)
	})
	c.executor.browser.Dropped("a batch's changes", err)
	return summed.Body
}
