package host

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
	var result broker.Result
	jobs, err := prepareSteps(batch)
	if err != nil {
		return result, err
	}
	c.batch = &session.Batch{}
	for i, j := range jobs {
		c.batch.AtLastStep = i == len(jobs)-1
		var done broker.Result
		if done, err = c.runStep(j); err != nil {
			break
		}
		done.TabID = c.tab.ID()
		result.Steps = append(result.Steps, done)
		if showsWholePage(j.request) && done.Cursor == "" {
			*c.batch = session.Batch{}
		}
	}
	result.Body = c.sumUp()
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
func (c *call) sumUp() string {
	if c.batch.FirstAction == 0 || c.tab.Dialog() != nil || c.permit() != nil {
		return ""
	}
	ctx, cancel := context.WithTimeout(c.op.Ctx(), sumUpTimeout)
	defer cancel()
	summed, err := c.tab.Use(c.op.With(ctx), session.NeedPage, func(op *session.Op) (broker.Result, error) {
		return act.SumUp(c.tab.Page, op, *c.batch)
	})
	c.host.browser.Dropped("a batch's changes", err)
	return summed.Body
}

func (c *call) runStep(j *job) (broker.Result, error) {
	step := &call{host: c.host, caller: c.caller, job: j, tab: c.tab, client: c.client, announce: c.announce, batch: c.batch}
	defer step.start(c.op.Ctx(), time.Now())()
	if err := step.permit(); err != nil {
		return broker.Result{}, err
	}
	result, err := step.perform()
	byEarlierSteps := c.op.Sent() && !step.op.Sent()
	c.op.CountSent(step.op)
	// "No input was sent" would invite the agent to run the whole batch again.
	if err = c.explain(err); byEarlierSteps && (broker.HasCode(err, broker.Timeout) || broker.HasCode(err, broker.Detached)) {
		coded := broker.AsError(err)
		err = broker.Errorf(coded.Code, "%s That input was the earlier steps'; this one sent none.", coded.Message)
	}
	return result, err
}
