package template

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"yandex-browser-mcp/internal/lazy"
	"yandex-browser-mcp/internal/value"
)

const (
	// literalBraces is how a routine writes {{ that begins no placeholder.
	literalBraces = "{{}}"
	// Line is the variable that counts a record's lines from 1.
	Line = "line"
)

var (
	placeholder = lazy.Regexp(`\{\{([^{}]*)\}\}`)
	today       = lazy.Regexp(`^today *(?:([+-]) *(\d{1,5}))?$`)
)

// EscapeBraces makes a template that stands for exactly that text.
func EscapeBraces(text string) string { return strings.ReplaceAll(text, "{{", literalBraces) }

// Placeholder writes one for a column. A column that is called as a built-in variable gets a capital letter.
func Placeholder(column, spelling string) string {
	if IsBuiltIn(column) {
		column = strings.ToUpper(column[:1]) + column[1:]
	}
	return "{{" + strings.TrimSuffix(column+"|"+spelling, "|") + "}}"
}

// cutSpelling splits what stands between a placeholder's braces.
func cutSpelling(inside string) (name, spelling string) {
	inside = strings.TrimSpace(inside)
	if bar := strings.LastIndexByte(inside, '|'); bar >= 0 && slices.Contains(value.Spellings(), inside[bar+1:]) {
		return strings.TrimSpace(inside[:bar]), inside[bar+1:]
	}
	return inside, ""
}

// NamesIn lists the columns and variables of a text's placeholders.
func NamesIn(text string) (names []string) {
	for _, match := range placeholder().FindAllStringSubmatch(text, -1) {
		if match[0] != literalBraces {
			name, _ := cutSpelling(match[1])
			names = append(names, name)
		}
	}
	return names
}

// Constants is the texts before, between and after the placeholders.
func Constants(text string) []string {
	parts := placeholder().Split(strings.ReplaceAll(text, literalBraces, "\x00"), -1)
	for i, part := range parts {
		parts[i] = strings.ReplaceAll(part, "\x00", "{{")
	}
	return parts
}

// AsColumns makes every placeholder of a text a column's.
func AsColumns(text string) string {
	return placeholder().ReplaceAllStringFunc(text, func(match string) string {
		if name, spelling := cutSpelling(strings.Trim(match, "{}")); IsBuiltIn(name) {
			return Placeholder(name, spelling)
		}
		return match
	})
}

// ValueOf is what a text comes to. A lone placeholder keeps its value's kind.
func ValueOf(text string, values Values) value.Value {
	text = strings.TrimSpace(text)
	if names := NamesIn(text); len(names) == 1 && strings.Join(Constants(text), "") == "" {
		return values(names[0])
	}
	filled, _ := TextSlot.Fill(text, values) // a text takes any value
	return value.Parse(filled)
}

// IsBuiltIn reports whether a name is one that no row gives.
func IsBuiltIn(name string) bool { return name == Line || name == "now" || today().MatchString(name) }

// Moment is the value of now, today or today-1, if the name is one of those.
func Moment(name string, now time.Time) (moment value.Value, ok bool) {
	if name == "now" {
		return value.OfTime(now.Truncate(time.Minute), true), true
	}
	parts := today().FindStringSubmatch(name)
	if parts == nil {
		return moment, false
	}
	days, _ := strconv.Atoi(parts[1] + parts[2]) // none is 0
	return value.OfTime(now.AddDate(0, 0, days), false), true
}

// SpellingIn is that of a text's first placeholder, or "".
func SpellingIn(text string) string {
	_, spelling := cutSpelling(strings.Trim(placeholder().FindString(text), "{}"))
	return spelling
}
