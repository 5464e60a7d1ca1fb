package routine

import (
	"cmp"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/internal/lazy"
)

// literalBraces is how a routine writes {{ that begins no placeholder.
const literalBraces = "{{}}"

var (
	placeholder = lazy.Regexp(`\{\{([^{}]*)\}\}`)
	// addressStart is an address as far as the end of its site.
	addressStart = lazy.Regexp(`^\s*(?:[a-zA-Z]+:)?[/\\]*([^/\\?#]*)`)
)

// slot is what a string among a step's arguments means, which decides how a value is written into it.
type slot int

const (
	// closedSlot takes no value: it is a script, a key, a method or an option.
	closedSlot slot = iota
	textSlot
	// pasteSlot is text in which a tab or a line break would move on to another cell.
	pasteSlot
	// soughtSlot is text that is looked for. An empty one would match anything.
	soughtSlot
	patternSlot
	targetSlot
	addressSlot
	pathSlot
)

func (s Step) slotOf(name string) slot {
	switch waits := s.is(broker.Wait{}); {
	case name == "target" || name == "to" || name == "next":
		return targetSlot
	case name == "query" && s.has("regex"):
		return patternSlot
	case name == "query" || waits && (name == "text" || name == "gone" || name == "url"):
		return soughtSlot
	case name == "text" && s.has("paste"):
		return pasteSlot
	case name == "text" || name == "value":
		return textSlot
	case name == "url":
		return addressSlot
	case name == "path" || name == "paths" || name == "file":
		return pathSlot
	}
	return closedSlot
}

// rewrite copies the step with each string changed. Values go into decoded strings, so none can become JSON.
func (s Step) rewrite(change func(slot, string) (string, error)) (Step, error) {
	var failure error
	var walk func(value any, at slot, open bool) any
	walk = func(value any, at slot, open bool) any {
		switch value := value.(type) {
		case string:
			changed, err := change(at, value)
			failure = cmp.Or(failure, err)
			return changed
		case []any:
			items := make([]any, len(value))
			for i, item := range value {
				items[i] = walk(item, at, open)
			}
			return items
		case map[string]any:
			members := make(map[string]any, len(value))
			for _, name := range slices.Sorted(maps.Keys(value)) {
				inner := closedSlot
				if open {
					inner = s.slotOf(name)
				}
				members[name] = walk(value[name], inner, open && name == "fields")
			}
			return members
		}
		return value
	}
	return Step{Tool: s.Tool, Args: walk(s.Args, closedSlot, true).(map[string]any)}, failure
}

// each visits the step's strings.
func (s Step) each(visit func(slot, string)) {
	_, _ = s.rewrite(func(at slot, text string) (string, error) {
		visit(at, text)
		return text, nil
	})
}

func (s Step) columns() (names []string) {
	s.each(func(_ slot, text string) {
		for _, match := range placeholder().FindAllStringSubmatch(text, -1) {
			if match[0] != literalBraces {
				column, _ := cutSpelling(match[1])
				names = append(names, column)
			}
		}
	})
	return names
}

// fill returns the steps for one row, whose values are in the order of columns.
func fill(steps []Step, columns, values []string) ([]Step, error) {
	valueOf := func(column string) string { return values[indexOfColumn(columns, column)] }
	filled := make([]Step, len(steps))
	for i, step := range steps {
		var err error
		if filled[i], err = step.rewrite(func(at slot, text string) (string, error) { return at.fill(text, valueOf) }); err != nil {
			return nil, inStep(i, err)
		}
	}
	return filled, nil
}

// fill replaces the placeholders in one pass, so that a value is never searched for more.
func (at slot) fill(template string, valueOf func(column string) string) (string, error) {
	if !strings.Contains(template, "{{") {
		return template, nil
	}
	if words, ok := strings.CutPrefix(template, "text="); ok && at == targetSlot {
		// text= settles for a part of a name, which would take Иванова for Иванов.
		template = broker.QuoteName(words)
	}
	var out strings.Builder
	done := 0
	for _, match := range placeholder().FindAllStringIndex(template, -1) {
		start, end := match[0], match[1]
		written := "{{"
		if name := template[start:end]; name != literalBraces {
			var problem string
			column, spelling := cutSpelling(strings.Trim(name, "{}"))
			value := spell(valueOf(column), spelling)
			if written, problem = at.write(value, template[:start], template[end:]); problem != "" {
				return "", refuse("%s %s", name, problem)
			}
		}
		out.WriteString(template[done:start] + written)
		done = end
	}
	return out.String() + template[done:], nil
}

const emptyValue = "is empty, and the step needs it."

// write spells a value for its place between before and after, or says why it cannot go there.
func (at slot) write(value, before, after string) (written, problem string) {
	switch at {
	case closedSlot:
		return "", "cannot be part of a script, a key or an option. Put it in a text, a value, a target's name or an address."
	case textSlot:
		return value, ""
	case pasteSlot:
		if strings.ContainsAny(value, "\t\r\n") {
			return "", "holds a tab or a line break, which a paste would spread over other cells."
		}
		return value, ""
	case addressSlot:
		return writeInAddress(value, before)
	}
	switch {
	case strings.TrimSpace(value) == "":
		return "", emptyValue
	case at == patternSlot:
		return regexp.QuoteMeta(value), ""
	case at == targetSlot:
		// Closing the quote here must leave a whole description, or the placeholder is outside the quotes.
		if !isDescription(before+`x"`) || !isDescription(before+"x"+after) || strings.HasSuffix(before, `\`) {
			return "", `cannot be part of a CSS selector. Put it in a description's quotes: button "Open" in "{{Column}}".`
		}
		quoted := broker.QuoteName(value)
		return quoted[1 : len(quoted)-1], ""
	case at == pathSlot && before+after != "" && (strings.ContainsAny(value, `/\:`) || strings.Trim(value, ". ") == ""):
		return "", "would lead to another folder. Only a file's name fits there."
	}
	return value, ""
}

func isDescription(target string) bool {
	_, err := broker.ParseDescription(target)
	return err == nil && broker.IsDescription(target)
}

func writeInAddress(value, before string) (written, problem string) {
	inPath := !strings.ContainsAny(before, "?#") || strings.Contains(before, "#/") && !strings.Contains(before, "?")
	switch {
	case addressStart().FindString(before) == before:
		return "", "cannot be an address or its site. Put it after the site: https://example.com/clients/{{Column}}."
	case strings.Contains(before[max(0, len(before)-2):], "%"):
		return "", "cannot follow a % in an address."
	case inPath && value == "":
		return "", emptyValue
	case inPath && strings.Trim(value, ".") == "":
		return "", "is only dots, which would lead to another address."
	}
	return strings.ReplaceAll(url.QueryEscape(value), "+", "%20"), ""
}
