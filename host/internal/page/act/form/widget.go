package form

import (
	"errors"
	"time"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/page/act"
	"yandex-browser-mcp/host/internal/page/dom"
	"yandex-browser-mcp/host/internal/page/script"
)

// stepPatience is how long a part of a widget may take to come to rest under the mouse.
const stepPatience = 1500 * time.Millisecond

// setWidget delivers the inputs that the page script asks for, one at a time, until the widget has its value.
func setWidget(a *act.Action, field *filled) error {
	plan := field.fieldPlan
	// What a single click has to remark is moot once the widget has been read back.
	notes := a.Notes
	defer func() { a.Notes = notes }()
	var undelivered *broker.Error
	step, err := script.StartWidget(a.Op.Ctx(), a.After(plan.Doc), plan.FieldPlan)
	for err == nil {
		switch {
		case step.Ending != nil:
			field.WidgetEnding = *step.Ending
			return nil
		case step.GaveUp:
			return broker.Errorf(broker.NotActionable, "%s is not set: %s", plan.Mention, undelivered.Message)
		}
		field.decided = step.Decides || field.decided && step.Input == "quiet"
		err = deliver(a, dom.Element{Doc: plan.Doc, ID: step.ID}, step)
		if err != nil && !broker.HasCode(err, broker.NotActionable) && !broker.HasCode(err, broker.StaleRef) {
			return err
		}
		if err != nil {
			undelivered = broker.AsError(err)
		}
		step, err = script.NextWidgetStep(a.Op.Ctx(), a.After(plan.Doc), err == nil)
	}
	if coded, ok := errors.AsType[*broker.Error](err); ok && coded.Code == broker.NotActionable && undelivered != nil {
		err = broker.Errorf(coded.Code, "%s On the way: %s", coded.Message, undelivered.Message)
	}
	return err
}

func deliver(a *act.Action, part dom.Element, step script.WidgetStep) error {
	switch step.Input {
	case "quiet":
		return a.AwaitQuiet(part.Doc)
	case "click":
		return clickPart(a, part)
	}
	// The parts of a date pass the focus on as they fill.
	use := act.KeyUse{Typing: step.Input != "press", Caret: "caret", Roams: !step.Replace && step.Times <= 1}
	if step.Replace {
		use.Caret = "all"
	}
	target, err := a.TakeFocus(act.Aim{Mention: part.Doc.Render(step.Mention)}, act.KeyRoute{Element: part}, use)
	if err != nil {
		return err
	}
	switch step.Input {
	case "enter":
		_, err = a.Enter(target, step.Text, use.Caret, false)
		return err
	case "press":
		err = a.SendKey(target, step.Text, step.Times)
	default:
		err = typeInto(a, target, step)
	}
	if err == nil {
		_, err = a.CloseKeys(target)
	}
	return err
}

func typeInto(a *act.Action, target act.KeyTarget, step script.WidgetStep) error {
	if step.Replace && target.CaretByKeys {
		if err := a.SendKey(target, "Control+A", 1); err != nil {
			return err
		}
	}
	// In an empty filter, Backspace takes the last tag away.
	if step.Text == "" && !target.Empty {
		return a.SendKey(target, "Backspace", 1)
	}
	return a.SendText(target, step.Text)
}

func clickPart(a *act.Action, part dom.Element) error {
	for limit := time.Now().Add(stepPatience); ; {
		at, err := a.AimOnce(part, script.AimNeeds{Enabled: true})
		if err == nil {
			return a.Click(at, act.ClickOptions{})
		}
		if !broker.HasCode(err, broker.NotActionable) || time.Now().After(limit) {
			return err
		}
		if err := script.AwaitChange(a.Op.Ctx(), a.After(part.Doc), dom.Recheck); err != nil {
			return err
		}
	}
}
