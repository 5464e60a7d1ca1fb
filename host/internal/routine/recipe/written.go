package recipe

import (
	"encoding/json"
	"slices"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/step/template"
	"yandex-browser-mcp/internal/tools"
)

// writtenStep is an item of the parameter steps: a new step, or a change to one that has a number already.
type writtenStep struct {
	template.Step
	Number int  `json:"step"`
	Before int  `json:"before"`
	Remove bool `json:"remove"`
	// members are those that the item gives, be they empty.
	members json.RawMessage
}

func (s writtenStep) isAppended() bool { return s.Number == 0 && s.Before == 0 }

func readSteps(items []json.RawMessage, parameter string) (steps []writtenStep, err error) {
	for i, item := range items {
		step := writtenStep{members: tools.Unwrap(item)}
		var given json.RawMessage
		var members map[string]json.RawMessage
		if err = json.Unmarshal(step.members, &members); err == nil {
			given = tools.Unwrap(members["args"])
			delete(members, "args")
			step.members = template.Encode(members, "")
			err = template.Decode(step.members, &step)
		}
		if err != nil {
			return nil, refuse("%s[%d]: %v. A step has tool and args, and may have if, ifSeen, unlessSeen, each, as, match, equals and check.", parameter, i, err)
		}
		switch {
		case step.Tool != "":
			var args tools.Args
			if args, err = tools.ParseStep(step.Tool, given); err == nil {
				delete(args, "tabId")
				delete(args, "browser")
				err = template.Decode(template.Encode(args, ""), &step.Args)
			}
		case step.Number == 0:
			err = refuse("tool is required.")
		case given != nil:
			err = template.Decode(given, &step.Args)
		}
		if err != nil {
			return nil, refuse("%s[%d]: %s", parameter, i, broker.AsError(err).Message)
		}
		steps = append(steps, step)
	}
	return steps, nil
}

func readPlainSteps(items []json.RawMessage, parameter string) (steps []template.Step, err error) {
	written, err := readSteps(items, parameter)
	for i, step := range written {
		if !step.isAppended() {
			return nil, refuse("%s[%d]: only an item of steps can name another step. Give this list whole.", parameter, i)
		}
		steps = append(steps, step.Step)
	}
	return steps, err
}

// readExists is nil for an empty object, which takes a saved routine's away.
func readExists(given json.RawMessage) (*Exists, error) {
	var parts struct {
		Steps  []json.RawMessage `json:"steps"`
		Target string            `json:"target"`
	}
	if err := template.Decode(given, &parts); err != nil || parts.Target == "" && parts.Steps != nil {
		return nil, refuse(`exists is {"steps":[…],"target":…}: after those steps, the site has the record if the target is visible.`)
	}
	if parts.Target == "" {
		return nil, nil
	}
	steps, err := readPlainSteps(parts.Steps, "exists.steps")
	return &Exists{Steps: steps, Target: parts.Target}, err
}

// amended adds the written steps, and makes their changes. Numbers are those from before any step is put in or taken out.
func amended(steps []call, written []writtenStep, lasting func(template.Step) call) (result []call, err error) {
	for _, step := range written {
		if step.isAppended() {
			steps = append(steps, lasting(step.Step))
		}
	}
	inserted, removed := map[int][]call{}, map[int]bool{}
	for _, change := range slices.DeleteFunc(slices.Clone(written), writtenStep.isAppended) {
		index := max(change.Number, change.Before) - 1
		switch {
		case index < 0 || index >= len(steps):
			return nil, refuse("there is no step %d to change: the routine has %d.", index+1, len(steps))
		case change.Remove:
			removed[index] = true
		case change.Before > 0:
			inserted[index] = append(inserted[index], lasting(change.Step))
		default:
			steps[index] = steps[index].changedBy(change, lasting)
		}
	}
	for i, step := range steps {
		if result = append(result, inserted[i]...); !removed[i] {
			result = append(result, step)
		}
	}
	return result, nil
}

// changedBy keeps what the change does not name. With a tool, it names all of the arguments.
func (c call) changedBy(change writtenStep, lasting func(template.Step) call) call {
	merged := writtenStep{Step: c.Step}
	merged.If = slices.Clone(c.If)
	_ = template.Decode(change.members, &merged) // it has been decoded once
	given := lasting(template.Step{Tool: merged.Tool, Args: change.Args, Members: change.Members})
	if c.Step = merged.Step; change.Tool != "" {
		c.Args = nil
	}
	for name, argument := range given.Args {
		c.Step = c.With(name, argument)
	}
	for member, text := range map[*string]string{&c.IfSeen: given.IfSeen, &c.UnlessSeen: given.UnlessSeen, &c.Equals: given.Equals} {
		if text != "" {
			*member = text
		}
	}
	if len(c.If) == 0 {
		c.If = nil
	}
	c.elements = slices.Concat(given.elements, c.elements)
	return c
}
