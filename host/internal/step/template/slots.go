package template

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

// addressStart is an address as far as the end of its site.
var addressStart = lazy.Regexp(`^\s*(?:[a-zA-Z]+:)?[/\\]*([^/\\?#]*)`)

// SiteOf is the site in an address that may have placeholders after it, and the address as far as that.
func SiteOf(address string) (site, start string) {
	parts := addressStart().FindStringSubmatch(address)
	return strings.ToLower(parts[1][strings.LastIndexByte(parts[1], '@')+1:]), parts[0]
}

// Slot is what a string among a step's arguments means, which decides how a value is written into it.
type Slot int

// The slots.
const (
	// ClosedSlot takes no value: it is a script, a key, a method or an option.
	ClosedSlot Slot = iota
	TextSlot
	// pasteSlot is text in which a tab or a line break would move on to another cell.
	pasteSlot
	// SoughtSlot is text that is looked for. An empty one would match anything.
	SoughtSlot
	patternSlot
	TargetSlot
	AddressSlot
	pathSlot
)

func (s Step) slotOf(name string) Slot {
	switch waits := s.Is(broker.Wait{}); {
	case name == "target" || name == "to" || name == "next":
		return TargetSlot
	case name == "query" && s.Has("regex"):
		return patternSlot
	case name == "query" || waits && (name == "text" || name == "gone" || name == "url"):
		return SoughtSlot
	case name == "text" && s.Has("paste"):
		return pasteSlot
	case name == "text" || name == "value":
		return TextSlot
	case name == "url":
		return AddressSlot
	case name == "path" || name == "paths" || name == "file" || name == "compare":
		return pathSlot
	}
	return ClosedSlot
}

// Rewrite copies the step with each string changed. Values go into decoded strings, so none can become JSON.
func (s Step) Rewrite(change func(Slot, string) (string, error)) (Step, error) {
	var failure error
	var walk func(value any, at Slot, open bool) any
	walk = func(value any, at Slot, open bool) any {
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
				inner := ClosedSlot
				if open {
					inner = s.slotOf(name)
				}
				members[name] = walk(value[name], inner, open && name == "fields")
			}
			return members
		}
		return value
	}
	s.Args = walk(s.Args, ClosedSlot, true).(map[string]any)
	for member, at := range map[*string]Slot{&s.IfSeen: TargetSlot, &s.UnlessSeen: TargetSlot, &s.Equals: TextSlot} {
		if *member != "" {
			*member = walk(*member, at, false).(string)
		}
	}
	return s, failure
}

// Visit goes over the step's strings.
func (s Step) Visit(visit func(Slot, string)) {
	_, _ = s.Rewrite(func(at Slot, text string) (string, error) {
		visit(at, text)
		return text, nil
	})
}

// Fill replaces the placeholders in one pass, so that a value is never searched for more.
func (at Slot) Fill(template string, values Values) (string, error) {
	if !strings.Contains(template, "{{") {
		return template, nil
	}
	if words, ok := strings.CutPrefix(template, "text="); ok && at == TargetSlot {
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
			if written, problem = at.Write(values(column).Spell(spelling), template[:start], template[end:]); problem != "" {
				return "", refuse("%s %s", name, problem)
			}
		}
		out.WriteString(template[done:start] + written)
		done = end
	}
	return out.String() + template[done:], nil
}

const emptyValue = "is empty, and the step needs it."

// Write spells a value for its place between before and after, or says why it cannot go there.
func (at Slot) Write(value, before, after string) (written, problem string) {
	switch at {
	case ClosedSlot:
		return "", "cannot be part of a script, a key or an option. Put it in a text, a value, a target's name or an address."
	case TextSlot:
		return value, ""
	case pasteSlot:
		if strings.ContainsAny(value, "\t\r\n") {
			return "", "holds a tab or a line break, which a paste would spread over other cells."
		}
		return value, ""
	case AddressSlot:
		return writeInAddress(value, before)
	}
	switch {
	case strings.TrimSpace(value) == "":
		return "", emptyValue
	case at == patternSlot:
		return regexp.QuoteMeta(value), ""
	case at == TargetSlot:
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
