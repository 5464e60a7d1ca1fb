package host

import (
	"context"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/page"
)

func prepareSteps(batch broker.Batch) ([]*job, error) {
	var jobs []*job
	for i, step := range batch.Steps {
		if step.Tool == batch.Tool() {
			return nil, broker.Errorf(broker.BadArgument, "step %d is a batch. Put its steps in this one.", i+1)
		}
		j, err := prepare(step.Tool, step.Args)
		if err == nil && j.tabless {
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
	for _, j := range jobs {
		done, err := c.runStep(j)
		if err != nil {
			return result, err
		}
		done.TabID = c.tab.ID()
		result.Steps = append(result.Steps, done)
	}
	return result, nil
}

func (c *call) runStep(j *job) (broker.Result, error) {
	step := &call{host: c.host, caller: c.caller, job: j, tab: c.tab, op: &page.Op{Client: c.op.Client, Announce: c.op.Announce}}
	j.schedule(step.op, c.op.Deadline)
	ctx, cancel := context.WithDeadline(c.op.Ctx, step.op.Deadline.Add(page.Grace))
	defer cancel()
	step.op.Ctx = ctx
	if err := c.host.permit(c.caller, j.tool, j.changes); err != nil {
		return broker.Result{}, err
	}
	result, err := step.perform()
	byEarlierSteps := c.op.Sent && !step.op.Sent
	c.op.Sent = c.op.Sent || step.op.Sent
	// "No input was sent" would invite the agent to run the whole batch again.
	if err = c.explain(err); byEarlierSteps && (broker.HasCode(err, broker.Timeout) || broker.HasCode(err, broker.Detached)) {
		coded := broker.AsError(err)
		err = broker.Errorf(coded.Code, "%s That input was the earlier steps'; this one sent none.", coded.Message)
	}
	return result, err
}
