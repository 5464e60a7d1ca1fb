package tools

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/xrash/smetrics"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/internal/lazy"
)

// Args are a call's checked values by parameter name. Each is a string, a bool, a float64,
// a []any, nested arguments, or the json.RawMessage of a free-form object.
type Args map[string]any

func badArgument(format string, args ...any) error {
	return broker.Errorf(broker.BadArgument, format, args...)
}

// Parse checks a call's arguments and brings them into their one normal form.
func (t *Tool) Parse(raw json.RawMessage) (Args, error) {
	args, err := parseObject(raw, t.accepted(), "")
	if err != nil || t.check == nil || args.Has("cursor") {
		return args, err
	}
	return args, t.check(args)
}

// parseObject reads an object of known parameters. where is its own place, such as "fields[2].".
func parseObject(raw json.RawMessage, params []param, where string) (Args, error) {
	var given map[string]json.RawMessage
	if !isAbsent(raw, param{}) && json.Unmarshal(Unwrap(raw), &given) != nil {
		if where == "" {
			return nil, badArgument("the arguments must be a JSON object, not %s.", excerpt(raw))
		}
		return nil, badArgument("%s must be an object, not %s.", strings.TrimSuffix(where, "."), excerpt(raw))
	}
	args := Args{}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		p := findParam(params, name)
		if p == nil && (name == "selector" || name == "ref") {
			p = findParam(params, "target")
		}
		if p == nil {
			return nil, unknownParameter(where+name, name, params)
		}
		if isAbsent(given[name], *p) {
			continue
		}
		value, err := p.coerce(given[name], where+name)
		if err != nil {
			return nil, err
		}
		if p.name == "target" || p.name == "to" {
			value = normalTarget(value.(string))
		}
		if earlier, ok := args[p.name]; ok && earlier != value {
			return nil, badArgument("%starget, ref and selector are one parameter. Give only target.", where)
		}
		args[p.name] = value
	}
	for _, p := range params {
		if _, ok := args[p.name]; p.isRequired && !ok && !args.Has("cursor") {
			return nil, badArgument("%s%s is required.", where, p.name)
		}
	}
	return args, nil
}

var bracketedRef = lazy.Regexp(`^\s*\[?(e[0-9][0-9a-zA-Z]*)\]?\s*$`)

// normalTarget accepts a ref as a snapshot prints it, in brackets.
func normalTarget(target string) string { return bracketedRef().ReplaceAllString(target, "$1") }

func unknownParameter(place, name string, params []param) error {
	names := make([]string, len(params))
	for i, p := range params {
		names[i] = p.name
	}
	return badArgument("unknown parameter %s. The nearest is %q; all are: %s.",
		Quote(place), nearest(name, names), strings.Join(names, ", "))
}

func nearest(name string, names []string) string {
	name = strings.ToLower(Shorten(name))
	distance := func(other string) int { return smetrics.WagnerFischer(name, strings.ToLower(other), 1, 1, 2) }
	return slices.MinFunc(names, func(a, b string) int { return distance(a) - distance(b) })
}

// Shorten keeps an error from echoing megabytes of input.
func Shorten(value string) string {
	const most = 80
	if len(value) <= most {
		return value
	}
	return strings.ToValidUTF8(value[:most], "") + "…"
}

func Quote(value string) string { return strconv.Quote(Shorten(value)) }

func excerpt(raw json.RawMessage) string {
	return strings.Join(strings.Fields(Shorten(string(raw))), " ")
}

// Has reports whether an argument was given; a false flag counts as left out.
func (a Args) Has(name string) bool {
	value, ok := a[name]
	return ok && value != false
}

func (a Args) Text(name string) string {
	value, _ := a[name].(string)
	return value
}

func (a Args) Integer(name string) int {
	value, _ := a[name].(float64)
	return int(value)
}

func (a Args) list(name string) []any {
	value, _ := a[name].([]any)
	return value
}

func (a Args) given(names ...string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !a.Has(name) })
}

func (a Args) atMostOne(names ...string) error {
	if given := a.given(names...); len(given) > 1 {
		return badArgument("%s cannot be combined. Give one of them.", strings.Join(given, " and "))
	}
	return nil
}

func (a Args) exactlyOne(names ...string) error {
	if len(a.given(names...)) == 0 {
		return badArgument("give %s.", strings.Join(names, " or "))
	}
	return a.atMostOne(names...)
}

// place demands an element or a whole point, and not both.
func (a Args) place(element, x, y string) error {
	point := len(a.given(x, y))
	switch {
	case a.Has(element) && point > 0:
		return badArgument("give either %s or %s and %s, not both.", element, x, y)
	case !a.Has(element) && point < 2:
		return badArgument("give %s, or both %s and %s.", element, x, y)
	}
	return nil
}

// marshal leaves <, > and & alone, so that a text is as long on the pipe as it was given.
func marshal(value any) (json.RawMessage, error) {
	var buffer bytes.Buffer
	encoder := json.NewEncoder(&buffer)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return bytes.TrimSpace(buffer.Bytes()), err
}
