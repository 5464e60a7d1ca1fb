package form

import (
	"slices"
	"strings"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/page/act"
	"yandex-browser-mcp/host/internal/page/dom"
	"yandex-browser-mcp/host/internal/page/script"
)

// filled is a field that has been given its value.
type filled struct {
	fieldPlan
	given broker.Field
	index int
	script.WidgetEnding
	script.FieldReview
	// decided is set once the field has had all the input that gives it its value.
	decided bool
}

// review reads every field again, since a later field or a server's answer may have undone it.
func review(a *act.Action, fields []*filled) error {
	byDocument := map[*dom.Document][]*filled{}
	for _, field := range fields {
		if field.How != asCell {
			byDocument[field.Doc] = append(byDocument[field.Doc], field)
		}
	}
	for _, group := range byDocument {
		if err := reviewIn(a, group...); err != nil {
			return err
		}
	}
	for _, field := range fields {
		if !field.Gone {
			continue
		}
		// A field that was drawn anew is judged in its new element, and a cell's editor by what the cell shows.
		plan, err := planField(a, field.given)
		switch {
		case err != nil:
			continue
		case plan.How == asCell && field.How != "toggle":
			field.Doc, field.ID, field.How = plan.Doc, plan.ID, "type"
		case plan.How == field.How:
			field.fieldPlan = plan
		default:
			continue
		}
		if err := reviewIn(a, field); err != nil {
			return err
		}
	}
	return reviewCells(a, fields)
}

// reviewIn takes fields of one document.
func reviewIn(a *act.Action, fields ...*filled) error {
	asked := make([]script.FilledField, len(fields))
	for i, field := range fields {
		asked[i] = script.FilledField{ID: field.ID, How: field.How, Value: field.Value, Reading: field.Reading}
	}
	reviews, err := script.ReviewFields(a.Op.Ctx(), a.After(fields[0].Doc), asked)
	for i, answer := range reviews {
		fields[i].FieldReview = answer
	}
	return err
}

// withLatest adds a field, in place of an earlier value for the same one.
func withLatest(fields []*filled, field *filled) []*filled {
	same := func(earlier *filled) bool { return field.How != asCell && earlier.Element() == field.Element() }
	return append(slices.DeleteFunc(fields, same), field)
}

// account lists the fields that hold their values in the notes, and fails if any does not. A batch lists only what is news.
func account(a *act.Action, fields []*filled) error {
	var lost []string
	for _, field := range fields {
		line := strings.TrimSpace(field.Mention + " " + field.Doc.Render(strings.TrimSpace(field.Shows+" "+field.Remark)))
		switch {
		case field.Gone:
			a.Notes = append(a.Notes, field.Mention+" has left the page, so it was not read again")
		case field.Lost:
			lost = append(lost, line)
		case a.Op.Batch == nil || field.Differs || field.Remark != "":
			a.Notes = append(a.Notes, line)
		}
	}
	if len(lost) == 0 {
		return nil
	}
	first := fields[slices.IndexFunc(fields, func(field *filled) bool { return field.Lost && !field.Gone })]
	return atField(first.index, broker.Errorf(broker.NotActionable,
		"%d of %d fields ended with another value: %s. The page or a later field changed that: see whether the page says why, and fill again what is left.",
		len(lost), len(fields), strings.Join(lost, "; ")))
}
