package stage

import (
	"slices"
	"strings"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/page/dom"
	"yandex-browser-mcp/host/internal/page/row"
	"yandex-browser-mcp/host/internal/page/script"
	"yandex-browser-mcp/host/internal/page/session"
	"yandex-browser-mcp/host/internal/step/template"
	"yandex-browser-mcp/internal/lazy"
	"yandex-browser-mcp/internal/value"
)

var (
	errStale = broker.Errorf(broker.NotActionable, "the field holds what an earlier row may have left.")
	// maskOnly is what an empty field may show of its mask, such as "+7 (___)".
	maskOnly = lazy.Regexp(`^[^\p{L}\d]*(?:\+\d{1,3})?[^\p{L}\d]*$`)
)

// shownIn waits for the field, as its step would. It is zero for one that only that step can reach.
func (p *play) shownIn(target string) (shown script.Shown, found bool) {
	shown, err := ask(p.steps, func(page *dom.Page, op *session.Op) (script.Shown, error) {
		if target == "" {
			target = ":focus"
		} else if _, err := page.Find(op, target); err != nil {
			return script.Shown{}, err
		}
		return row.ShownIn(op.Ctx(), page, target)
	})
	return shown, err == nil
}

// isLeftover reports whether a field shows what an earlier row, or the example, has put into it.
func (p *play) isLeftover(written broker.Field, text string) bool {
	if earlier, ok := p.Trail.entered[written.Target]; ok && value.Same(value.Parse(earlier), value.Parse(text)) {
		return true
	}
	names := template.NamesIn(written.Value)
	if names == nil {
		return text == written.Value
	}
	return len(names) == 1 && p.Journal.Knows(names[0], text)
}

// fitEntry makes a step that enters values independent of what its fields hold. It is false if nothing is left to do.
func (p *play) fitEntry(index int, written, s template.Step) (_ template.Step, needed bool, err error) {
	if p.Trail.entered == nil {
		p.Trail.entered, p.Trail.defaults = map[string]string{}, map[string]string{}
	}
	inputs, needed := s.Inputs(), true
	switch {
	case s.Is(broker.Fill{}):
		fields := p.withoutBlanks(inputs)
		s, needed = s.WithFields(fields), len(fields) > 0
	case s.Is(broker.Type{}) && !s.Has("replace", "at", "paste") && !slices.Contains(p.typed, inputs[0].Target):
		if s, err = p.fitTyping(index, written, s); err != nil {
			return s, false, err
		}
	}
	if s.Is(broker.Type{}) && !s.Has("text", "replace", "submit") {
		needed = false
	}
	for i, input := range written.Inputs() {
		p.Trail.entered[input.Target] = inputs[i].Value
		// The focus moves on, and each line has fields of its own.
		if inputs[i].Target != "" && !s.Each {
			p.typed = append(p.typed, inputs[i].Target)
		}
	}
	return s, needed, nil
}

// withoutBlanks leaves out the fields that are to be empty and are so, since a list may have no empty choice.
func (p *play) withoutBlanks(inputs []broker.Field) (fields []broker.Field) {
	for _, input := range inputs {
		if strings.TrimSpace(input.Value) == "" {
			shown, err := ask(p.steps, func(page *dom.Page, op *session.Op) (script.Shown, error) {
				return row.ShownIn(op.Ctx(), page, input.Target)
			})
			// An earlier field of the same step may bring this one, or fill it.
			if err == nil && shown.Text == "" {
				continue
			}
			if shown.Toggle {
				input.Value = "false"
			}
		}
		fields = append(fields, input)
	}
	return fields
}

func (p *play) fitTyping(index int, written, s template.Step) (template.Step, error) {
	field := written.Inputs()[0]
	shown, found := p.shownIn(s.Arg("target"))
	switch text := shown.Text; {
	case !found || maskOnly().MatchString(text) || p.check >= 0 && index > p.check:
	case field.Target == "" && p.altered && !p.isLeftover(field, text):
	case p.picksRecord(index):
	case p.isLeftover(field, text):
		return s.With("replace", true), nil
	case p.fresh || p.Trail.defaults[field.Target] == text:
		p.Trail.defaults[field.Target] = text
	default:
		p.stale = true
		return s, errStale
	}
	return s, nil
}

// picksRecord is true once the page shows a record of the row's own, whose fields hold that record's text.
func (p *play) picksRecord(index int) bool { return p.check >= 0 && p.Routine.PicksRecordBy(index) }

// skip passes over a step whose condition does not hold. Its fields must not send the last row's values instead.
func (p *play) skip(index int, written template.Step) error {
	if !written.Enters() || p.fresh || p.check < 0 || p.picksRecord(index) {
		return nil
	}
	for _, field := range written.Inputs() {
		if field.Target == "" || slices.Contains(p.typed, field.Target) {
			continue
		}
		shown, err := ask(p.steps, func(page *dom.Page, op *session.Op) (script.Shown, error) {
			return row.ShownIn(op.Ctx(), page, field.Target)
		})
		if err == nil && shown.Text != "" && shown.Text != "false" && (shown.Toggle || p.isLeftover(field, shown.Text)) {
			p.stale = true
			return errStale
		}
	}
	return nil
}
