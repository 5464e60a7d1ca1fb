// Package routine repeats saved steps for each row of a table, and never twice for one row.
// It holds the routine's file, its placeholders, the journal and the loop, and knows no browser.
package routine

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"yandex-browser-mcp/broker"
)

// format is the version of a routine's file and of its journal.
const format = 1

// Routine is what a routine's file holds.
type Routine struct {
	// Name is the file's name.
	Name   string `json:"-"`
	Format int    `json:"format"`
	// Sites are the only ones that it runs on.
	Sites []string `json:"sites"`
	// Start is the address that a run opens when it is given no tab.
	Start string `json:"start,omitempty"`
	Steps []Step `json:"steps"`
	// NotErrors are the beginnings of messages that look like errors, but come with a good row too.
	NotErrors []string `json:"notErrors,omitempty"`
}

// Step is one tool call, as browser_batch takes it.
type Step struct {
	Tool string `json:"tool"`
	// Args is decoded JSON.
	Args map[string]any `json:"args,omitempty"`
}

func refuse(format string, args ...any) error {
	return broker.Errorf(broker.BadArgument, format, args...)
}

func inStep(index int, err error) error {
	fault := broker.AsError(err)
	return broker.Errorf(fault.Code, "step %d: %s", index+1, fault.Message)
}

func (s Step) is(request broker.Request) bool { return s.Tool == request.Tool() }

func (s Step) text(name string) string {
	text, _ := s.Args[name].(string)
	return text
}

func (s Step) has(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		value := s.Args[name]
		return value != nil && value != false && value != ""
	})
}

// alters is true of a step that may change the person's data. Loading a page does not count.
func (s Step) alters() bool {
	descriptor, _ := broker.Describe(s.Tool)
	return descriptor.Effect == broker.Alters || s.is(broker.Read{}) && s.has("next")
}

// onlyEnters is true of a step that puts values into a form and does not send it.
func (s Step) onlyEnters() bool {
	return s.is(broker.Fill{}) || s.is(broker.Upload{}) || s.is(broker.Type{}) && !s.has("submit")
}

// canCheck leaves out the waits that succeed whatever the page does.
func (s Step) canCheck() bool {
	return s.is(broker.Wait{}) && !s.has("change", "ms") && s.has("text", "gone", "url", "download", "target")
}

func (s Step) String() string {
	if len(s.Args) == 0 {
		return s.Tool
	}
	return s.Tool + " " + string(encode(s.Args, ""))
}

// encode leaves <, > and & readable. It is given nothing that JSON cannot hold.
func encode(value any, indent string) []byte {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	_ = encoder.Encode(value)
	return bytes.TrimSpace(out.Bytes())
}

func lastIndex(steps []Step, test func(Step) bool) int {
	for i, step := range slices.Backward(steps) {
		if test(step) {
			return i
		}
	}
	return -1
}

// check finds the wait that judges a row: the first for a text after the last change, else the first of any kind.
// It is nil if no step alters anything, or no wait follows.
func (r *Routine) check() *broker.RowCheck {
	change := lastIndex(r.Steps, Step.alters)
	after := r.Steps[change+1:]
	wait := slices.IndexFunc(after, func(s Step) bool { return s.canCheck() && s.has("text") })
	if wait < 0 {
		wait = slices.IndexFunc(after, Step.canCheck)
	}
	if change < 0 || wait < 0 {
		return nil
	}
	check := &broker.RowCheck{Step: change + 1 + wait, Since: r.sendingStep(change), NotErrors: r.NotErrors}
	// A confirmation is often marked up as an alert. One that is only a row's value may be quoted by a real error.
	if words := after[wait].text("text"); words != "" && !placeholder().MatchString(words) {
		check.NotErrors = append(slices.Clone(r.NotErrors), words)
	}
	return check
}

// sendingStep is the first change after the values are in. What the page showed before it proves nothing.
func (r *Routine) sendingStep(lastChange int) int {
	entry := lastIndex(r.Steps, func(s Step) bool { return s.onlyEnters() || s.is(broker.Type{}) })
	if entry >= 0 && !r.Steps[entry].onlyEnters() {
		return entry
	}
	for i := entry + 1; i <= lastChange; i++ {
		if r.Steps[i].alters() && !r.Steps[i].is(broker.Dialog{}) {
			return i
		}
	}
	return max(entry, 0)
}

// validate holds a saved routine and an edited one to the same rules.
func (r *Routine) validate() error {
	if len(r.Steps) == 0 || len(r.Steps) > broker.MaxBatchSteps {
		return refuse("a routine has from 1 to %d steps, not %d.", broker.MaxBatchSteps, len(r.Steps))
	}
	for i, step := range r.Steps {
		if err := step.validate(); err != nil {
			return inStep(i, err)
		}
	}
	if change := lastIndex(r.Steps, Step.alters); change >= 0 && r.check() == nil {
		return refuse("nothing checks that step %d (%s) worked, so a refused row would pass for done. "+
			`Add a step after it, such as {"tool":"browser_wait","args":{"text":"Saved"}}; gone, url, target and download also do.`,
			change+1, r.Steps[change].Tool)
	}
	if len(r.Sites) == 0 {
		return refuse("the routine names no site. Save it with the site's tab as tabId.")
	}
	return nil
}

func (s Step) validate() error {
	switch {
	case s.has("x", "toX"):
		return refuse("a point of the screen may be something else tomorrow. Name a target.")
	case s.has("cursor", "tabId", "browser"):
		return refuse("a cursor, tabId or browser does not last. Leave it out.")
	}
	_, err := s.rewrite(func(at slot, text string) (string, error) {
		if at == targetSlot && broker.IsRef(text) {
			return "", refuse(`the ref %s does not last. Write a description, such as button "Save".`, text)
		}
		return at.fill(text, func(string) string { return "value" })
	})
	return err
}

// Columns lists the placeholders' names, in the order of their first use.
func (r *Routine) Columns() []string {
	var columns []string
	for _, step := range r.Steps {
		for _, name := range step.columns() {
			if indexOfColumn(columns, name) < 0 {
				columns = append(columns, name)
			}
		}
	}
	return columns
}

// Outline is one line on the routine.
func (r *Routine) Outline() string {
	line := fmt.Sprintf("routine %q on %s", r.Name, strings.Join(r.Sites, ", "))
	if columns := r.Columns(); len(columns) > 0 {
		line += "; columns: " + strings.Join(columns, ", ")
	}
	return line
}

// String is the outline and the steps.
func (r *Routine) String() string {
	lines, check := []string{r.Outline()}, r.check()
	for i, step := range r.Steps {
		line := fmt.Sprintf("%d. %s", i+1, step)
		if check != nil && check.Step == i {
			line += " (the check)"
		}
		lines = append(lines, line)
	}
	if len(r.NotErrors) > 0 {
		lines = append(lines, "not taken for errors: "+string(encode(r.NotErrors, "")))
	}
	return strings.Join(lines, "\n")
}
