package broker

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"
)

// Effect is the most that a tool does to the person's browser.
type Effect int

// The effects, from the mildest. Read-only mode allows the first two.
const (
	// Reads changes nothing.
	Reads Effect = iota
	// Scrolls moves only the view.
	Scrolls
	// Moves opens, loads or shows a page.
	Moves
	// Alters may change or lose the person's data.
	Alters
)

// Descriptor is what both ends of the pipe know of a tool.
type Descriptor struct {
	// Request is the tool's request without arguments.
	Request Request
	Effect  Effect
	// Tabless tools work on the browser as a whole.
	Tabless bool
	// JumpsQueue is for what must get through to a tab that is stuck.
	JumpsQueue bool
	// YieldsQueue is for waits: they begin in their turn, and then let the others by.
	YieldsQueue bool
	// Long tools may take the longest timeout by default.
	Long bool
	// Raw tools answer with JSON of what the page sees, which programs parse.
	Raw bool
}

// Describe returns the descriptor of the tool with that name.
func Describe(tool string) (Descriptor, bool) {
	i := slices.IndexFunc(descriptors, func(d Descriptor) bool { return d.Request.Tool() == tool })
	if i < 0 {
		return Descriptor{}, false
	}
	return descriptors[i], true
}

// Decode reads a tool's arguments into its request type. Empty args are no arguments.
func Decode(tool string, args json.RawMessage) (Request, error) {
	descriptor, ok := Describe(tool)
	if !ok {
		return nil, Errorf(BadArgument, "there is no tool %q.", tool)
	}
	request := reflect.New(reflect.TypeOf(descriptor.Request))
	if err := json.Unmarshal(args, request.Interface()); err != nil && len(args) > 0 {
		return nil, Errorf(BadArgument, "the arguments of %s cannot be read: %v.", tool, err)
	}
	return request.Elem().Interface().(Request), nil
}

// Changes reports whether a request may change a page, as an unknown one may. Read-only mode refuses
// such a request, and it never falls back on the user's active tab.
func Changes(request Request) bool {
	if request == nil {
		return true
	}
	descriptor, known := Describe(request.Tool())
	return !known || descriptor.Effect > Scrolls || len(tagged(reflect.ValueOf(request), "changes")) > 0
}

// Targets returns the arguments that name elements, in order, those of a batch's steps included.
func Targets(request Request) []string {
	var targets []string
	for _, argument := range tagged(reflect.ValueOf(request), "element") {
		targets = append(targets, argument.String())
	}
	return targets
}

// tagged finds, at any depth, the arguments that were given and whose `broker` tag lists word.
func tagged(value reflect.Value, word string) (found []reflect.Value) {
	switch {
	case value.Kind() == reflect.Slice && value.Type().Elem().Kind() == reflect.Struct:
		for i := range value.Len() {
			found = append(found, tagged(value.Index(i), word)...)
		}
	case value.Kind() != reflect.Struct:
	case value.Type() == reflect.TypeFor[Step]():
		// A step that cannot be read names nothing; whoever runs the batch refuses it.
		step := value.Interface().(Step)
		if request, err := Decode(step.Tool, step.Args); err == nil {
			return tagged(reflect.ValueOf(request), word)
		}
	default:
		for i := range value.NumField() {
			field := value.Field(i)
			if slices.Contains(strings.Split(value.Type().Field(i).Tag.Get("broker"), ","), word) && !field.IsZero() {
				found = append(found, field)
			}
			found = append(found, tagged(field, word)...)
		}
	}
	return found
}
