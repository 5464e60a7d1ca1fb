package mcpstdio

import (
	"encoding/json"
	"errors"
	"slices"

	"yandex-browser-mcp/broker"
)

// plan is a call that has passed every check that needs no browser.
type plan struct {
	tool *tool
	args arguments
	// steps are those of a batch.
	steps []*plan
	files *fileRules
}

// planner checks one call of one client.
type planner struct {
	tools    toolset
	readOnly bool
	files    *fileRules
}

func (pl planner) plan(t *tool, raw json.RawMessage) (*plan, error) {
	if pl.readOnly && !t.offeredReadOnly() {
		return nil, broker.Errorf(broker.Denied, "%s is off, because the server runs with --read-only. Only the user can change that.", t.name())
	}
	args, err := t.parse(raw)
	if err != nil {
		return nil, err
	}
	if pl.readOnly && args.has("path") {
		return nil, broker.Errorf(broker.Denied, "the server runs with --read-only and writes no files. Leave out path.")
	}
	p := &plan{tool: t, args: args, files: pl.files}
	if pl.readOnly {
		if request, _ := p.request(); broker.Changes(request) {
			return nil, broker.Errorf(broker.Denied, "with these arguments %s would change the page, and the server runs with --read-only. Only the user can change that.", t.name())
		}
	}
	if t.is(broker.Batch{}) {
		return p, pl.planSteps(p)
	}
	return p, pl.files.check(p)
}

func (pl planner) planSteps(batch *plan) error {
	steps := batch.args.list("steps")
	if len(steps) > broker.MaxBatchSteps {
		return badArgument("a batch holds at most %d steps, not %d. Split it.", broker.MaxBatchSteps, len(steps))
	}
	for i, step := range steps {
		err := pl.addStep(batch, step.(arguments))
		if fault, ok := errors.AsType[*broker.Error](err); ok {
			return broker.Errorf(fault.Code, "step %d: %s No step ran.", i+1, fault.Message)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (pl planner) stepTool(name string) (*tool, error) {
	t := pl.tools.find(name)
	if t == nil {
		return nil, badArgument("unknown tool %s. The nearest is %q.", quote(name), pl.tools.nearest(name))
	}
	if t.standsAlone {
		return nil, badArgument("%s cannot be a step of a batch. Call it by itself.", name)
	}
	return t, nil
}

func (pl planner) addStep(batch *plan, given arguments) error {
	t, err := pl.stepTool(given.text("tool"))
	if err != nil {
		return err
	}
	raw, _ := given["args"].(json.RawMessage)
	step, err := pl.plan(t, raw)
	if err != nil {
		return err
	}
	for _, shared := range []string{"tabId", "browser"} {
		value, ok := step.args[shared]
		if !ok {
			continue
		}
		// An earlier step that named no tab meant the current one, which may be another.
		if batch.args[shared] != value && (batch.args.has(shared) || len(batch.steps) > 0) {
			return badArgument("a batch works on one tab. Give %s once, beside steps.", shared)
		}
		batch.args[shared] = value
		delete(step.args, shared)
	}
	for _, earlier := range batch.steps {
		if path := step.args.text("path"); path != "" && path == earlier.args.text("path") && !step.args.has("overwrite") {
			return badArgument("an earlier step already saves to %q. Choose another path.", path)
		}
	}
	batch.steps = append(batch.steps, step)
	return nil
}

// request is the call as a host receives it.
func (p *plan) request() (broker.Request, error) {
	if p.steps == nil {
		data, err := marshal(p.args)
		if err != nil {
			return nil, err
		}
		return broker.Decode(p.tool.name(), data)
	}
	batch := broker.Batch{Common: broker.Common{TabID: p.args.integer("tabId"), TimeoutMs: p.args.integer("timeoutMs")}}
	for _, step := range p.steps {
		request, err := step.request()
		if err != nil {
			return nil, err
		}
		args, err := marshal(request)
		if err != nil {
			return nil, err
		}
		batch.Steps = append(batch.Steps, broker.Step{Tool: request.Tool(), Args: args})
	}
	return batch, nil
}

// firstRef returns a ref that the call names, which tells its tab and browser.
func (p *plan) firstRef() string {
	// A request that cannot be built fails when it is sent.
	request, _ := p.request()
	targets := broker.Targets(request)
	if i := slices.IndexFunc(targets, broker.IsRef); i >= 0 {
		return targets[i]
	}
	return ""
}

// address is what the call itself says of where it goes. It is zero for one that relies on the current tab.
func (p *plan) address() broker.Locate {
	switch {
	case p.args.has("cursor"):
		return broker.Locate{Cursor: p.args.text("cursor")}
	case p.args.has("tabId"):
		return broker.Locate{TabID: p.args.integer("tabId")}
	default:
		return broker.Locate{Ref: p.firstRef()}
	}
}
