package mcpstdio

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

// arguments are a call's checked values by parameter name. Each is a string, a bool, a float64,
// a []any, nested arguments, or the json.RawMessage of a free-form object.
type arguments map[string]any

func badArgument(format string, args ...any) error {
	return broker.Errorf(broker.BadArgument, format, args...)
}

// parse checks a call's arguments and brings them into their one normal form.
func (t *tool) parse(raw json.RawMessage) (arguments, error) {
	args, err := parseObject(raw, t.accepted(), "")
	if err != nil || t.check == nil || args.has("cursor") {
		return args, err
	}
	return args, t.check(args)
}

// parseObject reads an object of known parameters. where is its own place, such as "fields[2].".
func parseObject(raw json.RawMessage, params []param, where string) (arguments, error) {
	var given map[string]json.RawMessage
	if !isAbsent(raw, param{}) && json.Unmarshal(unwrap(raw), &given) != nil {
		if where == "" {
			return nil, badArgument("the arguments must be a JSON object, not %s.", excerpt(raw))
		}
		return nil, badArgument("%s must be an object, not %s.", strings.TrimSuffix(where, "."), excerpt(raw))
	}
	args := arguments{}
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
		if _, ok := args[p.name]; p.isRequired && !ok && !args.has("cursor") {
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
		quote(place), nearest(name, names), strings.Join(names, ", "))
}

func nearest(name string, names []string) string {
	name = strings.ToLower(shorten(name))
	distance := func(other string) int { return smetrics.WagnerFischer(name, strings.ToLower(other), 1, 1, 2) }
	return slices.MinFunc(names, func(a, b string) int { return distance(a) - distance(b) })
}

// shorten keeps an error from echoing megabytes of input.
func shorten(value string) string {
	const most = 80
	if len(value) <= most {
		return value
	}
	return strings.ToValidUTF8(value[:most], "") + "…"
}

func quote(value string) string { return strconv.Quote(shorten(value)) }

func excerpt(raw json.RawMessage) string {
	return strings.Join(strings.Fields(shorten(string(raw))), " ")
}

// has reports whether an argument was given; a false flag counts as left out.
func (a arguments) has(name string) bool {
	value, ok := a[name]
	return ok && value != false
}

func (a arguments) text(name string) string {
	value, _ := a[name].(string)
	return value
}

func (a arguments) integer(name string) int {
	value, _ := a[name].(float64)
	return int(value)
}

func (a arguments) list(name string) []any {
	value, _ := a[name].([]any)
	return value
}

func (a arguments) given(names ...string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !a.has(name) })
}

func (a arguments) atMostOne(names ...string) error {
	if given := a.given(names...); len(given) > 1 {
		return badArgument("%s cannot be combined. Give one of them.", strings.Join(given, " and "))
	}
	return nil
}

func (a arguments) exactlyOne(names ...string) error {
	if len(a.given(names...)) == 0 {
		return badArgument("give %s.", strings.Join(names, " or "))
	}
	return a.atMostOne(names...)
}

// place demands an element or a whole point, and not both.
func (a arguments) place(element, x, y string) error {
	point := len(a.given(x, y))
	switch {
	case a.has(element) && point > 0:
		return badArgument("give either %s or %s and %s, not both.", element, x, y)
	case !a.has(element) && point < 2:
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
