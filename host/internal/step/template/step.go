// Package template is a routine's step before it has values: its placeholders, its conditions, and the writing of a
// value into the place that takes it.
package template

import (
	"bytes"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/internal/value"
)

// Step is one tool call, as browser_batch takes it, and what a routine adds to that.
type Step struct {
	Tool string `json:"tool"`
	// Args is decoded JSON.
	Args map[string]any `json:"args,omitempty"`
	Members
}

// Members say when a step runs, and what becomes of what it reads.
type Members struct {
	Each       bool       `json:"each,omitempty"`
	If         Conditions `json:"if,omitempty"`
	IfSeen     string     `json:"ifSeen,omitempty"`
	UnlessSeen string     `json:"unlessSeen,omitempty"`
	As         string     `json:"as,omitempty"`
	Match      string     `json:"match,omitempty"`
	Equals     string     `json:"equals,omitempty"`
	Check      bool       `json:"check,omitempty"`
}

// Values gives the value of a column or a variable.
type Values func(name string) value.Value

func refuse(format string, args ...any) error {
	return broker.Errorf(broker.BadArgument, format, args...)
}

// InStep names the step with that index in its error.
func InStep(index int, err error) error {
	fault := broker.AsError(err)
	return broker.Errorf(fault.Code, "step %d: %s", index+1, fault.Message)
}

// Is reports whether the step is a call of that request's tool.
func (s Step) Is(request broker.Request) bool { return s.Tool == request.Tool() }

// Arg is an argument that is a text, or "".
func (s Step) Arg(name string) string {
	text, _ := s.Args[name].(string)
	return text
}

// Has reports whether any of the arguments is given.
func (s Step) Has(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		given := s.Args[name]
		return given != nil && given != false && given != ""
	})
}

// With is the step with one argument set, or taken out if that is nil.
func (s Step) With(name string, given any) Step {
	args := map[string]any{}
	maps.Copy(args, s.Args)
	if args[name] = given; given == nil {
		delete(args, name)
	}
	s.Args = args
	return s
}

// Alters is true of a step that may change the person's data. Loading a page or closing a row's own tab does not count.
func (s Step) Alters() bool {
	descriptor, _ := broker.Describe(s.Tool)
	return descriptor.Effect == broker.Alters && !s.Is(broker.Close{}) || s.Is(broker.Read{}) && s.Has("next")
}

// Enters is true of a step that puts values into a form, and OnlyEnters if it does not send it too.
func (s Step) Enters() bool {
	return s.Is(broker.Fill{}) || s.Is(broker.Upload{}) || s.Is(broker.Type{})
}

// OnlyEnters is Enters, for a step that sends nothing.
func (s Step) OnlyEnters() bool { return s.Enters() && !s.Has("submit") }

// Reads is true of a step whose answer is what it has read.
func (s Step) Reads() bool {
	descriptor, known := broker.Describe(s.Tool)
	return known && (descriptor.Raw || descriptor.Effect == broker.Reads && !s.Is(broker.Wait{}))
}

// Inputs lists the texts that the step puts into fields.
func (s Step) Inputs() (inputs []broker.Field) {
	if s.Is(broker.Type{}) {
		return []broker.Field{{Target: s.Arg("target"), Value: s.Arg("text")}}
	}
	fields, _ := s.Args["fields"].([]any)
	for _, field := range fields {
		var one Step
		one.Args, _ = field.(map[string]any)
		inputs = append(inputs, broker.Field{Target: one.Arg("target"), Value: one.Arg("value")})
	}
	return inputs
}

// WithFields is a fill of those fields.
func (s Step) WithFields(inputs []broker.Field) Step {
	fields := make([]any, len(inputs))
	for i, input := range inputs {
		fields[i] = map[string]any{"target": input.Target, "value": input.Value}
	}
	return s.With("fields", fields)
}

// Targets lists the step's targets.
func (s Step) Targets() (targets []string) {
	s.Visit(func(at Slot, text string) {
		if at == TargetSlot {
			targets = append(targets, text)
		}
	})
	return targets
}

// Names lists the columns and variables that the step uses.
func (s Step) Names() []string {
	names := s.If.Names()
	s.Visit(func(_ Slot, text string) { names = append(names, NamesIn(text)...) })
	return names
}

// Bind is the step with values in the place of its placeholders.
func (s Step) Bind(values Values) (Step, error) {
	return s.Rewrite(func(at Slot, text string) (string, error) { return at.Fill(text, values) })
}

// Kept is the part of a reading that the step keeps or compares.
func (s Step) Kept(reading string) (kept string, found bool) {
	pattern, err := regexp.Compile(s.Match)
	if s.Match == "" || err != nil {
		return strings.TrimSpace(reading), err == nil
	}
	groups := pattern.FindStringSubmatch(reading)
	if groups == nil {
		return "", false
	}
	return strings.TrimSpace(groups[min(1, len(groups)-1)]), true
}

func (s Step) String() string {
	line := s.Tool
	if len(s.Args) > 0 {
		line += " " + string(Encode(s.Args, ""))
	}
	s.Check = false
	if members := string(Encode(s.Members, "")); members != "{}" {
		line += " " + members[1:len(members)-1]
	}
	return line
}

// Encode leaves <, > and & readable. It is given nothing that JSON cannot hold.
func Encode(data any, indent string) []byte {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	_ = encoder.Encode(data)
	return bytes.TrimSpace(out.Bytes())
}

// Decode refuses a member that is not known, and keeps numbers as they are written.
func Decode(data []byte, into any) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	decoder.UseNumber()
	return decoder.Decode(into)
}
