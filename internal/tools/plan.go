package tools

import (
	"encoding/json"
	"errors"
	"slices"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/internal/files"
)

// Plan is a call that has passed every check that needs no browser.
type Plan struct {
	Tool *Tool
	Args Args
	// Steps are those of a batch.
	Steps []*Plan
	files *files.Rules
}

// Planner checks one call of one client.
type Planner struct {
	Tools    Set
	ReadOnly bool
	Files    *files.Rules
}

// Plan checks a call's arguments, and its files.
func (pl Planner) Plan(t *Tool, raw json.RawMessage) (*Plan, error) {
	if pl.ReadOnly && !t.OfferedReadOnly() {
		return nil, broker.Errorf(broker.Denied, "%s is off, because the server runs with --read-only. Only the user can change that.", t.Name())
	}
	args, err := t.Parse(raw)
	if err != nil {
		return nil, err
	}
	if pl.ReadOnly && args.Has("path") {
		return nil, broker.Errorf(broker.Denied, "the server runs with --read-only and writes no files. Leave out path.")
	}
	p := &Plan{Tool: t, Args: args, files: pl.Files}
	if pl.ReadOnly {
		if request, _ := p.Request(); broker.Changes(request) {
			return nil, broker.Errorf(broker.Denied, "with these arguments %s would change the page, and the server runs with --read-only. Only the user can change that.", t.Name())
		}
	}
	if t.Is(broker.Batch{}) {
		return p, pl.planSteps(p)
	}
	return p, checkPaths(pl.Files, p)
}

func (pl Planner) planSteps(batch *Plan) error {
	steps := batch.Args.list("steps")
	if len(steps) > broker.MaxBatchSteps {
		return badArgument("a batch holds at most %d steps, not %d. Split it.", broker.MaxBatchSteps, len(steps))
	}
	for i, step := range steps {
		err := pl.addStep(batch, step.(Args))
		if fault, ok := errors.AsType[*broker.Error](err); ok {
			return broker.Errorf(fault.Code, "step %d: %s No step ran.", i+1, fault.Message)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (pl Planner) stepTool(name string) (*Tool, error) {
	t := pl.Tools.Find(name)
	if t == nil {
		return nil, badArgument("unknown tool %s. The nearest is %q.", Quote(name), pl.Tools.Nearest(name))
	}
	if t.standsAlone {
		return nil, badArgument("%s cannot be a step of a batch. Call it by itself.", name)
	}
	return t, nil
}

// CanBeStep reports whether a routine can have a call of that tool. Unlike a batch, it opens and closes tabs.
func CanBeStep(name string) bool {
	t := All().Find(name)
	return t != nil && (!t.standsAlone || t.Is(broker.Open{}) || t.Is(broker.Close{}))
}

// ParseStep checks all of a routine's step but its files, whose names may be a row's to give.
func ParseStep(name string, raw json.RawMessage) (Args, error) {
	switch all := All(); {
	case all.Find(name) == nil:
		return nil, badArgument("unknown tool %s. The nearest is %q.", Quote(name), all.Nearest(name))
	case !CanBeStep(name):
		return nil, badArgument("%s cannot be a step of a routine. Leave it out.", name)
	case name == broker.Close{}.Tool():
		return Args{}, nil
	default:
		return all.Find(name).Parse(raw)
	}
}

func (pl Planner) addStep(batch *Plan, given Args) error {
	t, err := pl.stepTool(given.Text("tool"))
	if err != nil {
		return err
	}
	raw, _ := given["args"].(json.RawMessage)
	step, err := pl.Plan(t, raw)
	if err != nil {
		return err
	}
	for _, shared := range []string{"tabId", "browser"} {
		value, ok := step.Args[shared]
		if !ok {
			continue
		}
		// An earlier step that named no tab meant the current one, which may be another.
		if batch.Args[shared] != value && (batch.Args.Has(shared) || len(batch.Steps) > 0) {
			return badArgument("a batch works on one tab. Give %s once, beside steps.", shared)
		}
		batch.Args[shared] = value
		delete(step.Args, shared)
	}
	for _, earlier := range batch.Steps {
		if path := step.Args.Text("path"); path != "" && path == earlier.Args.Text("path") && !step.Args.Has("overwrite") {
			return badArgument("an earlier step already saves to %q. Choose another path.", path)
		}
	}
	batch.Steps = append(batch.Steps, step)
	return nil
}

// Request is the call as a host receives it.
func (p *Plan) Request() (broker.Request, error) {
	if p.Steps == nil {
		data, err := marshal(p.Args)
		if err != nil {
			return nil, err
		}
		return broker.Decode(p.Tool.Name(), data)
	}
	batch := broker.Batch{Common: broker.Common{TabID: p.Args.Integer("tabId"), TimeoutMs: p.Args.Integer("timeoutMs")}}
	for _, step := range p.Steps {
		sent, err := step.Step()
		if err != nil {
			return nil, err
		}
		batch.Steps = append(batch.Steps, sent)
	}
	return batch, nil
}

// Step is the call with its arguments in their normal form. A batch has none.
func (p *Plan) Step() (broker.Step, error) {
	args, err := marshal(p.Args)
	return broker.Step{Tool: p.Tool.Name(), Args: args}, err
}

// firstRef returns a ref that the call names, which tells its tab and browser.
func (p *Plan) firstRef() string {
	// A request that cannot be built fails when it is sent.
	request, _ := p.Request()
	targets := broker.Targets(request)
	if i := slices.IndexFunc(targets, broker.IsRef); i >= 0 {
		return targets[i]
	}
	return ""
}

// Address is what the call itself says of where it goes. It is zero for one that relies on the current tab.
func (p *Plan) Address() broker.Locate {
	switch {
	case p.Args.Has("cursor"):
		return broker.Locate{Cursor: p.Args.Text("cursor")}
	case p.Args.Has("tabId"):
		return broker.Locate{TabID: p.Args.Integer("tabId")}
	default:
		return broker.Locate{Ref: p.firstRef()}
	}
}

// ChangesPage is true of a call that may change a page.
func (p *Plan) ChangesPage() bool {
	request, err := p.Request()
	return err != nil || broker.Changes(request)
}
