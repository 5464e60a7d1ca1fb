// Package form is browser_fill: it gives each field of a form its value.
package form

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/page/act"
	"yandex-browser-mcp/host/internal/page/act/report"
	"yandex-browser-mcp/host/internal/page/dom"
	"yandex-browser-mcp/host/internal/page/script"
	"yandex-browser-mcp/host/internal/page/session"
)

// toggleWait is how long a checkbox may take to show its new state, as one that asks a server does.
const toggleWait = time.Second

// errLeftForm is an error so that a batch does not go on to submit half a form.
var errLeftForm = broker.Errorf(broker.NotActionable,
	"a field made the page navigate, which may have reset the earlier ones. Take a browser_snapshot and fill what is left.")

var replacing = act.KeyUse{Typing: true, Caret: "all"}

// fieldPlan is how one field gets its value.
type fieldPlan struct {
	Doc *dom.Document
	script.FieldPlan
}

func (p fieldPlan) Element() dom.Element { return dom.Element{Doc: p.Doc, ID: p.ID} }

// Fill implements browser_fill.
func Fill(p *dom.Page, op *session.Op, request broker.Fill) (broker.Result, error) {
	patience := time.Until(op.FindBy())
	return act.Run(p, op, func(a *act.Action) error {
		if err := checkFields(a, request.Fields); err != nil {
			return err
		}
		var done []*filled
		for i, given := range request.Fields {
			field, err := fillField(a, given, patience)
			if err == nil {
				done = withLatest(done, field)
			}
			if err == nil && i+1 < len(request.Fields) && a.Effects().Left {
				i, err = i+1, errLeftForm
			}
			if err != nil {
				// The cause matters more than what became of the earlier fields, which the notes then leave out.
				_ = review(a, done)
				_ = account(a, done)
				return stopFill(a, i, len(request.Fields), field.fieldPlan, err)
			}
		}
		a.Summary = "filled " + report.Count(len(request.Fields), "field")
		err := finish(a, done)
		return cmp.Or(account(a, done), err)
	})
}

// finish lets the page have its say on the last field, and then reads them all.
func finish(a *act.Action, done []*filled) error {
	if len(done) == 0 {
		return nil
	}
	last := done[len(done)-1]
	if last.How == "type" {
		if err := script.CommitField(a.Op.Ctx(), a.After(last.Doc)); err != nil {
			return err
		}
	}
	if err := a.AwaitQuiet(last.Doc); err != nil || a.Effects().Left {
		return err
	}
	return review(a, done)
}

// stopFill words the end of a fill at a field. The notes already list the fields before it.
func stopFill(a *act.Action, index, total int, plan fieldPlan, err error) error {
	if !a.Op.Sent() {
		return err
	}
	progress := fmt.Sprintf("filled %d of %d fields", index, total)
	if errors.Is(err, session.ErrDocumentGone) && index < total-1 {
		err = errLeftForm
	}
	cutIn := fmt.Sprintf("%s; the page cut in at the next, %s", progress, cmp.Or(plan.Mention, "which is not set"))
	// The last field's only input has gone in, so a dialog is the page's answer to it, as to a click.
	answered := index == total-1 && (plan.How == "toggle" || plan.How == "set")
	dialog := broker.HasCode(err, broker.DialogOpen)
	if dialog && !answered {
		why := fmt.Sprintf("%s: %s Then check that field, and fill what is left.", cutIn, broker.AsError(err).Message)
		return act.Unfinished(broker.Errorf(broker.DialogOpen, "%s", strings.Join(append([]string{why}, a.Notes...), "\n")))
	}
	if dialog || errors.Is(err, session.ErrDocumentGone) {
		a.Summary = cutIn
		if plan.Mention != "" && !dialog {
			a.Summary = fmt.Sprintf("%s; the page cut in by loading anew as %s was being set, so check that one", progress, plan.Mention)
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
func checkFields(a *act.Action, fields []broker.Field) error {
	for _, field := range fields {
		_, err := planField(a, field)
		later := broker.HasCode(err, broker.NotFound) || broker.HasCode(err, broker.NotActionable) ||
			!broker.IsRef(field.Target) && (broker.HasCode(err, broker.StaleRef) || errors.Is(err, session.ErrDocumentGone))
		if err != nil && !later {
			return err
		}
	}
	return nil
}

func planField(a *act.Action, field broker.Field) (fieldPlan, error) {
	found, err := a.Page.Locate(a.Op.Ctx(), field.Target, false)
	if err != nil {
		return fieldPlan{}, err
	}
	planned, err := script.PlanField(a.Op.Ctx(), found.Doc, found.ID, field.Value)
	plan := fieldPlan{found.Doc, planned}
	plan.Mention = found.Doc.Render(plan.Mention)
	return plan, err
}

func fillField(a *act.Action, given broker.Field, patience time.Duration) (*filled, error) {
	field := &filled{given: given}
	var at act.Aim
	var way act.KeyRoute
	state := ""
	err := a.Page.Retry(a.Op.FindingUntil(time.Now().Add(patience)), given.Target, func() (err error) {
		if field.fieldPlan, err = planField(a, given); err == nil && field.How == "toggle" {
			state, err = script.ReadField(a.Op.Ctx(), field.Doc, field.ID, field.How)
		}
		switch {
		case err != nil || field.Unseen || field.How == "toggle" && state == field.Value:
		case field.How == "type":
			at, way, err = a.AimKeys(field.Element(), replacing)
		default:
			at, err = a.AimOnce(field.Element(), script.AimNeeds{Enabled: true})
		}
		return err
	})
	if err == nil {
		err = a.Begin()
	}
	switch {
	case err != nil:
	case field.How == "type":
		err = fillText(a, at, way, field)
	case field.How == "set":
		field.Reading = new(string)
		*field.Reading, err = script.SetField(a.Op.Ctx(), a.After(field.Doc), field.ID, field.Value)
	case field.How != "toggle":
		field.WidgetEnding, err = setWidget(a, field.fieldPlan)
	case state != field.Value:
		err = toggle(a, at, field.fieldPlan, given)
	}
	return field, err
}

func fillText(a *act.Action, at act.Aim, way act.KeyRoute, field *filled) error {
	target, err := a.TakeFocus(at, way, replacing)
	if err != nil {
		return err
	}
	outcome, err := a.Enter(target, field.Value, replacing.Caret, false)
	if err != nil {
		return err
	}
	field.Doc, field.ID = target.Doc, target.ID
	// An editor, or the first box of a code, has the text in a form of its own, which Enter has accepted.
	if target.Rich || target.Code || target.Slow || outcome.Holds != "" {
		reading, err := script.ReadField(a.Op.Ctx(), a.After(field.Doc), field.ID, field.How)
		if field.Reading = &reading; !broker.HasCode(err, broker.StaleRef) {
			return err
		}
	}
	return nil
}

// toggle clicks once and only once, and then waits for the state.
func toggle(a *act.Action, at act.Aim, plan fieldPlan, field broker.Field) error {
	if err := a.Click(at, act.ClickOptions{}); err != nil {
		return err
	}
	for limit := time.Now().Add(toggleWait); time.Now().Before(limit) && time.Now().Before(a.Op.Deadline()); {
		state, err := script.ReadField(a.Op.Ctx(), a.After(plan.Doc), plan.ID, plan.How)
		if broker.HasCode(err, broker.StaleRef) {
			// The click had the control drawn anew, or took it away, which is its answer.
			if plan, err = planField(a, field); err != nil {
				return nil
			}
			continue
		}
		if err != nil || state == plan.Value {
			return err
		}
		if err := script.AwaitChange(a.Op.Ctx(), a.After(plan.Doc), dom.Recheck); err != nil {
			return err
		}
	}
	state := map[string]string{"true": "checked", "false": "unchecked"}[plan.Value]
	return broker.Errorf(broker.NotActionable, "%s was clicked, but did not become %s. See whether the page says why.", plan.Mention, state)
}
