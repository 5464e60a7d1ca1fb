// Package sentence words a step for a person, in their language: as something to do, or as something that was done.
package sentence

import (
	"path/filepath"
	"strings"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/internal/i18n"
)

// Deed is one thing that a step does. A fill does one for each field.
type Deed struct {
	Tool   string `json:"tool"`
	Target string `json:"target,omitempty"`
	// Value is the text, key, address or file's name, and Was what a field held before.
	Value string `json:"value,omitempty"`
	Was   string `json:"was,omitempty"`
}

// DeedsOf takes a request apart.
func DeedsOf(request broker.Request) (deeds []Deed) {
	deed := Deed{Tool: request.Tool()}
	if targets := broker.Targets(request); len(targets) > 0 {
		deed.Target = targets[0]
	}
	switch r := request.(type) {
	case broker.Fill:
		for _, field := range r.Fields {
			deeds = append(deeds, Deed{Tool: deed.Tool, Target: field.Target, Value: field.Value})
		}
		return deeds
	case broker.Type:
		deed.Value = r.Text
	case broker.Press:
		deed.Value = r.Key
	case broker.Navigate:
		deed.Value = r.URL
	case broker.Open:
		deed.Value = r.URL
	case broker.Wait:
		deed.Value = r.Text + r.URL
	case broker.Upload:
		var names []string
		for _, path := range r.Paths {
			names = append(names, filepath.Base(path))
		}
		deed.Value = strings.Join(names, ", ")
	case broker.Dialog:
		if r.Accept {
			deed.Value = "true"
		}
	}
	return []Deed{deed}
}

// Enters is true of a deed that puts its Value into a field.
func (d Deed) Enters() bool {
	return d.is(broker.Fill{}) || d.is(broker.Type{}) || d.is(broker.Upload{})
}

func (d Deed) is(request broker.Request) bool { return d.Tool == request.Tool() }

// Words words deeds.
type Words struct{ i18n.Language }

func quoted(text string) string { return "«" + text + "»" }

// Place names a target as a person would.
func (w Words) Place(target string) string {
	described, err := broker.ParseDescription(target)
	if err != nil || !broker.IsDescription(target) {
		if text, found := strings.CutPrefix(target, "text="); found {
			return quoted(text)
		}
		return w.Text("an element with no name")
	}
	place := w.Text("an element with no name")
	if name := strings.TrimRight(described.Name+described.Cell, ": *"); name != "" {
		place = quoted(name)
	}
	switch {
	case described.Row == "last":
		return w.Sprintf("%s in the last row", place)
	case described.Row == "first":
		return w.Sprintf("%s in the first row", place)
	case len(described.In) > 0:
		return w.Sprintf("%s at %s", place, quoted(described.In[0]))
	}
	return place
}

// ToDo is an instruction. That of a deed which Enters leaves its value to the caller, who may offer a choice of columns.
func (w Words) ToDo(d Deed) string {
	place := w.Place(d.Target)
	switch {
	case d.is(broker.Upload{}):
		return w.Sprintf("Attach to %s a file from Downloads", place)
	case d.Enters():
		return w.Sprintf("Fill in %s", place)
	case d.is(broker.Click{}):
		return w.Sprintf("Press %s", place)
	case d.is(broker.Press{}):
		return w.Sprintf("Press the key %s", d.Value)
	case d.is(broker.Navigate{}) && d.Value != "":
		return w.Sprintf("Go to %s", d.Value)
	case d.is(broker.Open{}):
		return w.Sprintf("Open %s in a new tab", d.Value)
	case d.is(broker.Close{}):
		return w.Text("Close the tab")
	case d.is(broker.Dialog{}) && d.Value != "":
		return w.Text("Answer the page's question with OK")
	case d.is(broker.Dialog{}):
		return w.Text("Answer the page's question with Cancel")
	case d.is(broker.Wait{}) && d.Value != "":
		return w.Sprintf("Wait for %s", quoted(d.Value))
	case d.is(broker.Wait{}):
		return w.Text("Wait for the page")
	case d.is(broker.Read{}) && d.Target != "":
		return w.Sprintf("Read %s", place)
	}
	return w.Sprintf("A step that an agent wrote: %s", strings.TrimPrefix(d.Tool, "browser_"))
}

// Done tells of a deed in the past.
func (w Words) Done(d Deed) string {
	place := w.Place(d.Target)
	descriptor, _ := broker.Describe(d.Tool)
	switch {
	case d.is(broker.Upload{}):
		return w.Sprintf("attached %s to %s", d.Value, place)
	case d.is(broker.Fill{}) && d.Was != "":
		return w.Sprintf("changed %s from %s to %s", place, w.Value(d.Was), w.Value(d.Value))
	case d.Enters() && d.Was != "":
		return w.Sprintf("entered %s in %s, which had %s", w.Value(d.Value), place, w.Value(d.Was))
	case d.Enters():
		return w.Sprintf("entered %s in %s", w.Value(d.Value), place)
	case d.is(broker.Click{}):
		return w.Sprintf("pressed %s", place)
	case d.is(broker.Press{}):
		return w.Sprintf("pressed the key %s", d.Value)
	case d.is(broker.Drag{}):
		return w.Sprintf("dragged %s", place)
	case d.is(broker.Dialog{}) && d.Value != "":
		return w.Text("answered a question with OK")
	case d.is(broker.Dialog{}):
		return w.Text("answered a question with Cancel")
	case d.is(broker.Close{}):
		return w.Text("closed a tab")
	case d.is(broker.Navigate{}) || d.is(broker.Open{}):
		return w.Text("opened a page")
	case d.is(broker.Handover{}):
		return w.Text("asked you to do a step")
	case descriptor.Raw:
		return w.Text("ran a script")
	}
	return w.Text("looked at the page")
}

// Value is a field's value. A checkbox has no text of its own.
func (w Words) Value(text string) string {
	switch text {
	case "true":
		return w.Text("yes")
	case "false":
		return w.Text("no")
	}
	return quoted(text)
}
