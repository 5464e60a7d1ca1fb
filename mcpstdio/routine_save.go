package mcpstdio

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/internal/routine"
)

// save makes a routine of the client's last calls and the steps given, and shows it as it was understood.
func (c routineCall) save(ctx context.Context, args arguments, values map[string]string) (string, error) {
	draft := routine.Draft{Name: args.text("name"), Values: values}
	var err error
	if draft.Made, err = c.madeCalls(args.integer("last")); err != nil {
		return "", err
	}
	for _, call := range c.server.history.last(keptCalls) {
		for _, past := range call.steps {
			if step, err := routineStep(past.plan.tool.name(), past.plan.args); err == nil && past.plan.changesPage() {
				draft.Earlier = append(draft.Earlier, step)
			}
		}
	}
	for i, given := range args.list("steps") {
		step, err := c.givenStep(given.(json.RawMessage), fmt.Sprintf("steps[%d].", i))
		if err != nil {
			return "", err
		}
		draft.Steps = append(draft.Steps, step)
	}
	if err := c.describeSteps(ctx, &draft, args.integer("tabId")); err != nil {
		return "", err
	}
	saved, example, err := draft.Build()
	if err == nil {
		err = c.server.routines().Save(saved, example, args.has("overwrite"))
	}
	if err != nil {
		return "", err
	}
	remark := ""
	switch {
	case example != nil && example.Unsure:
		remark = "The example's row was not seen to go in, so a run lists it and waits for redo."
	case example != nil:
		remark = "The example's row counts as done."
	case len(saved.Columns()) > 0:
		remark = "Every row that this routine has not run yet will run. If you have entered one by hand, save again with its values and overwrite."
	}
	return joinLines("saved "+saved.String(), remark), nil
}

func (c routineCall) madeCalls(last int) (made []routine.Call, err error) {
	calls := c.server.history.last(last)
	if len(calls) < last {
		return nil, badArgument("last is %d, but only %d calls have succeeded since the server started.", last, len(calls))
	}
	tabID := 0
	for _, call := range calls {
		for _, past := range call.steps {
			name, args := past.plan.tool.name(), past.plan.args
			if past.plan.tool.is(broker.Open{}) {
				name, args = broker.Navigate{}.Tool(), arguments{"url": args["url"]}
			} else if past.plan.tool.standsAlone {
				continue
			}
			if tabID = cmp.Or(tabID, call.tabID); call.tabID != tabID && call.tabID != 0 {
				return nil, badArgument("the last %d calls were in tabs %d and %d, and a routine works in one. Give a smaller last, or steps.", last, tabID, call.tabID)
			}
			step, err := routineStep(name, args)
			if err != nil {
				return nil, err
			}
			made = append(made, routine.Call{Step: step, Visit: past.visit, Elements: past.elements, Messages: past.messages})
		}
	}
	return made, nil
}

func (c routineCall) givenStep(raw json.RawMessage, place string) (routine.Step, error) {
	given, err := parseObject(raw, []param{text("tool").required(), object("args")}, place)
	if err != nil {
		return routine.Step{}, err
	}
	stepArgs, _ := given["args"].(json.RawMessage)
	args, err := c.parseStep(given.text("tool"), stepArgs)
	if err != nil {
		return routine.Step{}, badArgument("%s %s", place[:len(place)-1]+":", broker.AsError(err).Message)
	}
	return routineStep(given.text("tool"), args)
}

// parseStep checks all of a step but its files, whose names may be a row's to give.
func (c routineCall) parseStep(name string, raw json.RawMessage) (arguments, error) {
	t, err := c.checks.stepTool(name)
	if err != nil {
		return nil, err
	}
	return t.parse(raw)
}

func routineStep(tool string, args arguments) (routine.Step, error) {
	step := routine.Step{Tool: tool}
	data, err := marshal(args)
	if err != nil {
		return step, err
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	err = decoder.Decode(&step.Args)
	return step, err
}

// describeSteps learns what the given steps' targets are, and where the steps are to run: from the calls that used them, else from the tab.
func (c routineCall) describeSteps(ctx context.Context, draft *routine.Draft, tabID int) error {
	var unknown []string
	for i, step := range draft.Steps {
		for _, target := range step.Targets() {
			past, element, used := c.server.history.latestUse(target)
			if !used {
				unknown = append(unknown, target)
				continue
			}
			draft.Elements = append(draft.Elements, element)
			if i == 0 {
				draft.Visit = past.visit
			}
		}
	}
	if len(unknown) == 0 && len(draft.Made) > 0 {
		return nil
	}
	sender := &rowSender{routineCall: c, tabID: tabID, current: c.server.current.known()}
	if tabID == 0 && sender.current.id == 0 {
		return nil
	}
	result, _, err := sender.send(ctx, func(on broker.Common) broker.Request { return broker.DescribeTargets{Common: on, Targets: unknown} })
	if err != nil {
		// The steps may name their own site and need no page.
		if slices.ContainsFunc(unknown, broker.IsRef) || tabID != 0 {
			return err
		}
		return nil
	}
	draft.Elements = append(draft.Elements, result.Elements...)
	if draft.Visit.Site == "" && result.Visit != nil {
		draft.Visit = *result.Visit
	}
	return nil
}
