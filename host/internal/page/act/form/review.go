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
	script.WidgetEnding
	script.FieldReview
}

// review reads every field again, since a later field or a server's answer may have undone it.
func review(a *act.Action, fields []*filled) error {
	byDocument := map[*dom.Document][]*filled{}
	for _, field := range fields {
		byDocument[field.Doc] = append(byDocument[field.Doc], field)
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
		// A field that was drawn anew is judged in its new element. One that has left, as in a wizard, is not judged.
		if plan, err := planField(a, field.given); err == nil && plan.How == field.How {
			field.fieldPlan = plan
			if err := reviewIn(a, field); err != nil {
				return err
			}
		}
	}
	return nil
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
	same := func(earlier *filled) bool { return earlier.Element() == field.Element() }
	return append(slices.DeleteFunc(fields, same), field)
}

// account lists the fields that hold their values in the notes, and fails if any does not. A batch lists only what is news.
func account(a *act.Action, fields []*filled) error {
	var lost []string
	for _, field := range fields {
		line := strings.TrimSpace(field.Mention + " " + field.Doc.Render(strings.TrimSpace(field.Shows+" "+field.Remark)))
		if field.Lost {
			lost = append(lost, line)
		} else if a.Op.Batch == nil || field.Differs || field.Remark != "" {
			a.Notes = append(a.Notes, line)
		}
	}
	if len(lost) == 0 {
		return nil
	}
	return broker.Errorf(broker.NotActionable,
		"%d of %d fields ended with another value: %s. The page or a later field changed that: see whether the page says why, and fill again what is left.",
		len(lost), len(fields), strings.Join(lost, "; "))
}
