// Package recipe is what a routine's file holds, the rules that it must meet, and the making of one from an example.
package recipe

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/step/template"
	"yandex-browser-mcp/internal/lazy"
	"yandex-browser-mcp/internal/table"
)

// format is the version of a routine's file.
const format = 2

// secretName is for a column, and for a field that no page is open to show.
var secretName = lazy.Regexp(`(?i)passw(?:or)?d|passphrase|passcode|парол|\b(?:pwd|cvv|cvc|otp)\b`)

// Routine is what a routine's file holds.
type Routine struct {
	// Name is the file's name.
	Name   string `json:"-"`
	Format int    `json:"format"`
	// Sites are the only ones that it runs on.
	Sites []string `json:"sites"`
	// Start is the address that a run opens when it is given no tab.
	Start   string              `json:"start,omitempty"`
	Key     []string            `json:"key,omitempty"`
	From    *broker.From        `json:"from,omitempty"`
	Where   template.Conditions `json:"where,omitempty"`
	Steps   []template.Step     `json:"steps"`
	Exists  *Exists             `json:"exists,omitempty"`
	Recover []template.Step     `json:"recover,omitempty"`
	// NotErrors are the beginnings of messages that look like errors, but come with a good row too.
	NotErrors []string `json:"notErrors,omitempty"`
	// Confirmation is how the page confirmed the example, with its values left out.
	Confirmation string `json:"confirmation,omitempty"`
	// Secret are the columns that go into a password's or a card's field.
	Secret []string `json:"secret,omitempty"`
}

// Exists asks the site for a record: after the Steps, it has the record if Target is visible.
type Exists struct {
	Steps  []template.Step `json:"steps,omitempty"`
	Target string          `json:"target"`
}

// AllSteps ends with a wait for the target.
func (e *Exists) AllSteps() []template.Step {
	if e == nil {
		return nil
	}
	return append(slices.Clone(e.Steps), template.Step{Tool: broker.Wait{}.Tool(), Args: map[string]any{"target": e.Target}})
}

func refuse(format string, args ...any) error {
	return broker.Errorf(broker.BadArgument, format, args...)
}

// Decode reads a routine's file, which a person may have edited.
func Decode(name string, text []byte) (*Routine, error) {
	var head struct{ Format int }
	if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(text, &head)); ok {
		return nil, refuse("line %d is not valid JSON: %v. Correct it.", 1+bytes.Count(text[:syntax.Offset], []byte("\n")), syntax)
	}
	if head.Format > format {
		return nil, refuse("it has format %d, from a newer release. Upgrade this program.", head.Format)
	}
	r := &Routine{Name: name}
	if err := template.Decode(text, r); err != nil {
		return nil, refuse("%v. Correct the file, or save the routine again.", err)
	}
	if r.Format < 1 {
		return nil, refuse(`it lacks "format": %d. Add that.`, format)
	}
	if r.Format == 1 {
		for i, step := range r.Steps {
			r.Steps[i], _ = step.Rewrite(func(_ template.Slot, text string) (string, error) { return template.AsColumns(text), nil })
		}
	}
	return r, r.validate()
}

// FollowsTabs is false of format 1, whose steps stay in one tab whatever it opens.
func (r *Routine) FollowsTabs() bool { return r.Format > 1 }

// Alters is false of a routine that only loads and reads pages.
func (r *Routine) Alters() bool { return slices.ContainsFunc(r.Steps, template.Step.Alters) }

// HasLines reports whether the rows with one key are the lines of one record.
func (r *Routine) HasLines() bool {
	return slices.ContainsFunc(r.Steps, func(s template.Step) bool { return s.Each })
}

func (r *Routine) allSteps() []template.Step {
	return slices.Concat(r.Steps, r.Exists.AllSteps(), r.Recover)
}

// Variables lists what the steps keep, by name.
func (r *Routine) Variables() (names []string) {
	for _, step := range r.Steps {
		if step.As != "" {
			names = append(names, step.As)
		}
	}
	return distinct(names)
}

func distinct(names []string) (once []string) {
	for _, name := range names {
		if table.IndexOf(once, name) < 0 {
			once = append(once, name)
		}
	}
	return once
}

// ColumnsAmong leaves the variables out of a list of names.
func (r *Routine) ColumnsAmong(names []string) []string {
	variables := r.Variables()
	return slices.DeleteFunc(distinct(names), func(name string) bool { return template.IsBuiltIn(name) || table.IndexOf(variables, name) >= 0 })
}

func namesIn(steps []template.Step, wanted func(template.Step) bool) (names []string) {
	for _, step := range steps {
		if wanted == nil || wanted(step) {
			names = append(names, step.Names()...)
		}
	}
	return names
}

// Columns lists those that make a row what it is, in the order of their first use. One that only Where uses is not among them.
func (r *Routine) Columns() []string {
	return distinct(append(r.ColumnsAmong(namesIn(r.allSteps(), nil)), r.Key...))
}

// HeadColumns are those that a record has once, however many lines it has.
func (r *Routine) HeadColumns() []string {
	return distinct(append(r.ColumnsAmong(namesIn(r.allSteps(), func(s template.Step) bool { return !s.Each })), r.Key...))
}

// SpellingOf is that of the first field which takes a column's value.
func (r *Routine) SpellingOf(column string) string {
	for _, step := range r.Steps {
		for _, input := range step.Inputs() {
			if names := template.NamesIn(input.Value); len(names) == 1 && table.IndexOf(names, column) == 0 {
				return template.SpellingIn(input.Value)
			}
		}
	}
	return ""
}

// IsSecret reports whether a column's values must not be shown.
func (r *Routine) IsSecret(column string) bool {
	return table.IndexOf(r.Secret, column) >= 0 || secretName().MatchString(column)
}

// PicksRecordBy reports whether a step up to that one goes to something of the row's own, so that a field's text may be the record's.
func (r *Routine) PicksRecordBy(index int) (picks bool) {
	for _, step := range r.Steps[:index+1] {
		step.Visit(func(at template.Slot, text string) {
			picks = picks || (at == template.TargetSlot || at == template.AddressSlot) && template.NamesIn(text) != nil
		})
	}
	return picks
}

// Outline is one line on the routine.
func (r *Routine) Outline() string {
	line := fmt.Sprintf("routine %q on %s", r.Name, strings.Join(r.Sites, ", "))
	if columns := r.Columns(); len(columns) > 0 {
		line += "; columns: " + strings.Join(columns, ", ")
	}
	if len(r.Key) > 0 {
		line += "; key: " + strings.Join(r.Key, ", ")
	}
	return line
}

// String is the outline and the steps.
func (r *Routine) String() string {
	lines, check := []string{r.Outline()}, r.Check()
	for i, step := range r.Steps {
		line := fmt.Sprintf("%d. %s", i+1, step)
		if i == check {
			line += " (the check)"
		}
		lines = append(lines, line)
	}
	for _, part := range []struct {
		name  string
		given any
	}{{"from", r.From}, {"where", r.Where}, {"exists", r.Exists}, {"recover", r.Recover}, {"not taken for errors", r.NotErrors}} {
		if text := string(template.Encode(part.given, "")); text != "null" && text != "[]" {
			lines = append(lines, part.name+": "+text)
		}
	}
	return strings.Join(lines, "\n")
}
