// Package form is browser_fill: it gives each field of a form its value.
package form

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/page/act"
	"yandex-browser-mcp/host/internal/page/act/grid"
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
	return act.Run(p, op, func(a *act.Action) error { return Fields(a, request.Fields) })
}

// Fields checks the values, sets the fields in order, and reads them all again.
func Fields(a *act.Action, fields []broker.Field) error {
	patience := time.Until(a.Op.FindBy())
	if err := checkFields(a, fields); err != nil {
		return err
	}
	var done []*filled
	for i, given := range fields {
		field, err := fillField(a, given, patience, func() (fieldPlan, error) { return planField(a, given) })
		if err = atField(i, err); err == nil {
			field.index = i
			done = withLatest(done, field)
		}
		// The answer to one field may draw the whole form anew, over what is being typed into the next.
		if err == nil && i+1 < len(fields) && len(a.Page.Unanswered()) > 0 && !a.Effects().Left {
			if err = a.AwaitQuiet(field.Doc); err != nil {
				i++
			}
		}
		if err == nil && i+1 < len(fields) && a.Effects().Left {
			i, err = i+1, errLeftForm
		}
		if err != nil {
			// The cause matters more than what became of the earlier fields, which the notes then leave out.
			_ = review(a, done)
			_ = account(a, done)
			return stopFill(a, i, len(fields), field, err)
		}
	}
	a.Did("filled " + report.Count(len(fields), "field"))
	err := finish(a, done)
	return cmp.Or(account(a, done), err)
}

// fieldError is an error of one field. It is still the error that it was, for whoever asks for that.
type fieldError struct {
	numbered *broker.Error
	cause    error
}

func (e fieldError) Error() string   { return e.cause.Error() }
func (e fieldError) Unwrap() []error { return []error{e.numbered, e.cause} }

func atField(index int, err error) error {
	coded, ok := errors.AsType[*broker.Error](err)
	if !ok || !slices.Contains([]broker.Code{broker.NotFound, broker.BadArgument, broker.NotActionable}, coded.Code) {
		return err
	}
	numbered := *coded
	numbered.Field = index + 1
	return fieldError{&numbered, err}
}

// Set gives one element its value, and neither commits it nor reads it again. It is for a cell's open editor.
func Set(a *act.Action, field dom.Element, value string) error {
	_, err := fillField(a, broker.Field{Target: "the editor", Value: value}, stepPatience, func() (fieldPlan, error) { return planElement(a, field, value, false) })
	return err
}

// finish lets the page have its say on the last field, and then reads them all.
func finish(a *act.Action, done []*filled) error {
	if len(done) == 0 {
		return nil
	}
	var err error
	// The fields after a text may have needed no input, and left it the focus.
	for _, field := range slices.Backward(done) {
		if field.How == "type" || field.Reading == nil && field.How != "toggle" {
			err = script.CommitField(a.Op.Ctx(), a.After(field.Doc))
			break
		}
	}
	if err == nil {
		err = a.AwaitQuiet(done[len(done)-1].Doc)
	}
	if err == nil && !a.Effects().Left {
		return review(a, done)
	}
	for _, field := range done {
		field.Gone = true
	}
	return err
}

// stopFill words the end of a fill at a field. The notes already list the fields before it.
func stopFill(a *act.Action, index, total int, field *filled, err error) error {
	if !a.Op.Sent() {
		return err
	}
	progress := fmt.Sprintf("filled %d of %d fields", index, total)
	dialog, left := broker.HasCode(err, broker.DialogOpen), errors.Is(err, session.ErrDocumentGone)
	switch {
	case (dialog || left) && index == total-1 && field.decided:
		// The last field's input has gone in, so this is the page's answer to it, as to a click.
		a.Summary = "filled " + report.Count(total, "field")
		a.Notes = append(a.Notes, field.Mention+" got its input, and was not read again: the page answered at once")
		return err
	case dialog:
		why := fmt.Sprintf("%s; the page cut in at the next, %s: %s Then check that field, and fill what is left.",
			progress, cmp.Or(field.Mention, "which is not set"), broker.AsError(err).Message)
		return act.Unfinished(broker.Errorf(broker.DialogOpen, "%s", strings.Join(append([]string{why}, a.Notes...), "\n")))
	case left:
		err = errLeftForm
	}
	if coded, ok := errors.AsType[*broker.Error](err); ok {
		return coded.Reworded(progress + ", then stopped: " + coded.Message)
	}
	return err
}

// checkFields refuses a bad value before anything is sent. A field that is absent or locked may
// be waiting for an earlier one, and is judged in its turn.
func checkFields(a *act.Action, fields []broker.Field) error {
	for i, field := range fields {
		_, err := planField(a, field)
		// While the form is not there, the other targets may match what it will cover.
		if i == 0 && broker.HasCode(err, broker.NotFound) {
			err = a.Page.Retry(a.Op, field.Target, func() error {
				_, err := planField(a, field)
				return err
			})
			if err != nil {
				return atField(i, err)
			}
		}
		later := broker.HasCode(err, broker.NotFound) || broker.HasCode(err, broker.NotActionable) ||
			!broker.IsRef(field.Target) && (broker.HasCode(err, broker.StaleRef) || errors.Is(err, session.ErrDocumentGone))
		if err != nil && !later {
			return atField(i, err)
		}
	}
	return nil
}

func planField(a *act.Action, field broker.Field) (fieldPlan, error) {
	if grid.CellNamed(field.Target) != nil {
		return planCell(a, field)
	}
	found, err := a.Page.Locate(a.Op.Ctx(), field.Target, false)
	if err != nil {
		return fieldPlan{}, err
	}
	return planElement(a, found.Element, field.Value, true)
}

// planElement takes a cell's open editor for the cell, if cells is set.
func planElement(a *act.Action, found dom.Element, value string, cells bool) (fieldPlan, error) {
	planned, err := script.PlanField(a.Op.Ctx(), found.Doc, found.ID, value, cells)
	plan := fieldPlan{found.Doc, planned}
	plan.Mention = found.Doc.Render(plan.Mention)
	return plan, err
}

func fillField(a *act.Action, given broker.Field, patience time.Duration, plan func() (fieldPlan, error)) (*filled, error) {
	field := &filled{given: given}
	var at act.Aim
	var way act.KeyRoute
	state := ""
	err := a.Page.Retry(a.Op.FindingUntil(time.Now().Add(patience)), given.Target, func() (err error) {
		if field.fieldPlan, err = plan(); err == nil && field.How == "toggle" {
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
	case field.How == asCell:
		err = setCell(a, field)
	case field.How == "type":
		err = fillText(a, at, way, field)
	case field.How == "set":
		field.Reading, field.decided = new(string), true
		*field.Reading, err = script.SetField(a.Op.Ctx(), a.After(field.Doc), field.ID, field.Value)
	case field.How != "toggle":
		err = setWidget(a, field)
	case state != field.Value:
		field.decided = true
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
	// The boxes of a code may send it by themselves at its last key.
	if field.decided = errors.Is(err, session.ErrDocumentGone); err != nil {
		return err
	}
	// The script finds by itself what a field has given way to, but not an editor in a frame.
	if target.Doc != field.Doc || !target.SingleLine {
		field.Doc, field.ID = target.Doc, target.ID
	}
	if target.SingleLine && !target.Password && !target.Number && field.Value != "" {
		opened, err := script.ListOpened(a.Op.Ctx(), a.After(field.Doc), field.ID)
		if field.decided = true; err != nil {
			return err
		}
		if opened {
			field.How = "suggest"
			return setWidget(a, field)
		}
	}
	// An editor, or the first box of a code, has the text in a form of its own, which Enter has accepted.
	if target.Rich || target.Code || target.Slow || outcome.Holds != "" {
		reading, err := script.ReadField(a.Op.Ctx(), a.After(field.Doc), field.ID, field.How)
		if field.Reading, field.decided = &reading, true; !broker.HasCode(err, broker.StaleRef) {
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
