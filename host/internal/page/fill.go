package page

import (
	"errors"
	"fmt"
	"time"

	"yandex-browser-mcp/broker"
)

// toggleWait is how long a checkbox may take to show its new state, as one that asks a server does.
const toggleWait = time.Second

// errLeftForm is an error so that a batch does not go on to submit half a form.
var errLeftForm = broker.Errorf(broker.NotActionable,
	"a field made the page navigate, which may have reset the earlier ones. Take a browser_snapshot and fill what is left.")

// fieldPlan is how one field gets its value: by type, toggle or set.
type fieldPlan struct {
	doc                          *document
	ID                           int
	How, Mention, Value, Outcome string
	Unseen                       bool
}

func (p fieldPlan) element() element { return element{p.doc, p.ID} }

// Fill implements browser_fill.
func (t *Tab) Fill(op *Op, request broker.Fill) (broker.Result, error) {
	patience := time.Until(op.FindBy)
	return t.act(op, func(a *action) error {
		if err := a.checkFields(request.Fields); err != nil {
			return err
		}
		var last fieldPlan
		for i, field := range request.Fields {
			if op.FindBy = time.Now().Add(patience); op.FindBy.After(op.Deadline) {
				op.FindBy = op.Deadline
			}
			var err error
			if last, err = a.fillField(field); err != nil {
				return a.stopFill(i, len(request.Fields), last, err)
			}
			if i+1 < len(request.Fields) && a.leftPage() {
				return a.stopFill(i+1, len(request.Fields), last, errLeftForm)
			}
		}
		a.summary = "filled " + count(len(request.Fields), "field")
		if last.How == "type" {
			return a.ask(last.doc, "keyboard.commit", nil)
		}
		return nil
	})
}

func (a *action) leftPage() (left bool) {
	a.tab.inspect(func(attached *attachment) {
		main := attached.main()
		// A new history entry also counts as loading, but keeps the document.
		loadsAnother := main.loading && (a.effects.askedToLeave || a.effects.mainRequestID != "")
		left = a.effects.committed || a.effects.loads[attached.mainID] && (!main.requestedAt.IsZero() || loadsAnother)
	})
	return left
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

// stopFill words the end of a fill at a field. The notes already list the fields before it.
func (a *action) stopFill(index, total int, plan fieldPlan, err error) error {
	if !a.op.Sent {
		return err
	}
	progress := fmt.Sprintf("filled %d of %d fields", index, total)
	if errors.Is(err, errDocumentGone) && index < total-1 {
		err = errLeftForm
	}
	if broker.HasCode(err, broker.DialogOpen) || errors.Is(err, errDocumentGone) {
		a.summary = fmt.Sprintf("%s; the page cut in at the next, %s", progress, firstOf(plan.Mention, "which is not set"))
		if index+1 < total {
			a.summary += ", and the rest are not set"
		}
		return err
	}
	if coded, ok := errors.AsType[*broker.Error](err); ok {
		return broker.Errorf(coded.Code, "%s, then stopped: %s", progress, coded.Message)
	}
	return err
}

// checkFields refuses a bad value before anything is sent. A field that is absent or locked may
// be waiting for an earlier one, and is judged in its turn.
func (a *action) checkFields(fields []broker.Field) error {
	for _, field := range fields {
		_, err := a.planField(field)
		later := broker.HasCode(err, broker.NotFound) || broker.HasCode(err, broker.NotActionable) ||
			!broker.IsRef(field.Target) && (broker.HasCode(err, broker.StaleRef) || errors.Is(err, errDocumentGone))
		if err != nil && !later {
			return err
		}
	}
	return nil
}

func (a *action) planField(field broker.Field) (fieldPlan, error) {
	found, err := a.tab.locate(a.op.Ctx, field.Target, false)
	if err != nil {
		return fieldPlan{}, err
	}
	plan := fieldPlan{doc: found.doc}
	err = found.doc.call(a.op.Ctx, "fields.plan", &plan, found.id, field.Value)
	plan.Mention, plan.Outcome = found.doc.render(plan.Mention), found.doc.render(plan.Outcome)
	return plan, err
}

func (a *action) fillField(field broker.Field) (plan fieldPlan, err error) {
	use := keyUse{typing: true, caret: "all"}
	var at aim
	var way keyRoute
	state := ""
	err = a.tab.retry(a.op, field.Target, func() (err error) {
		if plan, err = a.planField(field); err == nil && plan.How == "toggle" {
			err = plan.doc.call(a.op.Ctx, "fields.checked", &state, plan.ID)
		}
		switch {
		case err != nil || plan.Unseen || plan.How == "toggle" && state == plan.Value:
		case plan.How == "type":
			at, way, err = a.aimKeys(plan.element(), use)
		default:
			at, err = a.aimOnce(plan.element(), aimNeeds{Enabled: true})
		}
		return err
	})
	if err == nil {
		err = a.begin()
	}
	holds := ""
	switch {
	case err != nil:
	case plan.How == "type":
		holds, err = a.fillText(at, way, plan)
	case plan.How == "set":
		err = a.ask(plan.doc, "fields.set", &holds, plan.ID, plan.Value)
		holds = plan.doc.render(holds)
	case state != plan.Value:
		err = a.toggle(at, plan, field)
	}
	if holds != "" {
		plan.Outcome = "now holds " + holds + ", which differs from the value given"
	}
	if err == nil {
		a.noteField(plan, holds == "" && plan.How == "type" && plan.Value == field.Value)
	}
	return plan, err
}

// noteField does not repeat a text that was read back just as the agent gave it.
func (a *action) noteField(plan fieldPlan, asGiven bool) {
	line := plan.Mention + " " + plan.Outcome
	a.evident = append(a.evident, line)
	if asGiven {
		line = plan.Mention
	}
	a.notes = append(a.notes, line)
}

func (a *action) fillText(at aim, way keyRoute, plan fieldPlan) (holds string, err error) {
	target, err := a.takeFocus(at, way, keyUse{typing: true, caret: "all"})
	if err != nil {
		return "", err
	}
	outcome, err := a.enter(target, plan.Value, "all", false)
	return outcome.Holds, err
}

// toggle clicks once and only once, and then waits for the state.
func (a *action) toggle(at aim, plan fieldPlan, field broker.Field) error {
	if err := a.click(at, clickOptions{}); err != nil {
		return err
	}
	for limit := time.Now().Add(toggleWait); time.Now().Before(limit) && time.Now().Before(a.op.Deadline); {
		state := ""
		err := a.ask(plan.doc, "fields.checked", &state, plan.ID)
		if broker.HasCode(err, broker.StaleRef) {
			// The click had the control drawn anew, or took it away, which is its answer.
			if plan, err = a.planField(field); err != nil {
				return nil
			}
			continue
		}
		if err != nil || state == plan.Value {
			return err
		}
		if err := a.ask(plan.doc, "targets.awaitChange", nil, recheckMs); err != nil {
			return err
		}
	}
	return broker.Errorf(broker.NotActionable, "%s was clicked, but did not become %s. See whether the page says why.", plan.Mention, plan.Outcome)
}
