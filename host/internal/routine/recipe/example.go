package recipe

import (
	"cmp"
	"encoding/json"
	"maps"
	"net/url"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/step/template"
	"yandex-browser-mcp/internal/table"
	"yandex-browser-mcp/internal/value"
)

// Line is the values of one line of a record, by column.
type Line map[string]string

// LinesOf reads the values of a call: a text for each column, or a list of them for a document's lines.
// listed names the columns that were given as lists.
func LinesOf(values map[string]json.RawMessage) (lines []Line, listed []string, err error) {
	texts, count := map[string][]string{}, 1
	for _, given := range slices.Sorted(maps.Keys(values)) {
		column, items := strings.TrimSpace(given), []json.RawMessage{values[given]}
		if column == "" || strings.ContainsAny(column, `{}"\`) {
			return nil, nil, refuse("%q cannot name a column. Leave out braces, quotes and backslashes.", column)
		}
		var list []json.RawMessage
		if json.Unmarshal(values[given], &list) == nil && len(list) > 0 {
			if len(listed) > 0 && len(list) != count {
				return nil, nil, refuse("values: %q has %d lines, and %q has %d. Give each one value for each line.", listed[0], count, column, len(list))
			}
			items, count, listed = list, len(list), append(listed, column)
		}
		for _, item := range items {
			var text string
			if json.Unmarshal(item, &text) != nil {
				if text = string(item); strings.ContainsAny(text, "[{") {
					return nil, nil, refuse("values: %q must be a text, a number, or a list of those for a document's lines.", column)
				}
			}
			texts[column] = append(texts[column], strings.TrimSpace(text))
		}
	}
	for i := range count * min(1, len(values)) {
		line := Line{}
		for column, items := range texts {
			line[column] = items[min(i, len(items)-1)]
		}
		lines = append(lines, line)
	}
	return lines, listed, nil
}

// withPlaceholders turns the line's values into placeholders. Only a step that was really made has braces of its own.
func (l Line) withPlaceholders(step template.Step, made bool) template.Step {
	step, _ = step.Rewrite(func(at template.Slot, text string) (string, error) {
		if !made && strings.Contains(text, "{{") {
			return text, nil
		}
		return l.generalize(at, text), nil
	})
	return step
}

func (l Line) generalize(at template.Slot, text string) string {
	if len(l) == 0 || at == template.ClosedSlot {
		return template.EscapeBraces(text)
	}
	// The longest goes first, so that a surname is not found inside a full name.
	columns := slices.Sorted(maps.Keys(l))
	slices.SortStableFunc(columns, func(a, b string) int { return cmp.Compare(len(l[b]), len(l[a])) })
	if whole := l.placeholderFor(columns, text); whole != "" && at != template.TargetSlot && at != template.AddressSlot {
		return whole
	}
	var out strings.Builder
	done := 0
	for i := range len(text) {
		for _, column := range columns {
			if length := matchAt(at, text, i, l[column]); length > 0 && i >= done {
				out.WriteString(template.EscapeBraces(text[done:i]) + template.Placeholder(column, ""))
				done = i + length
			}
		}
	}
	return out.String() + template.EscapeBraces(text[done:])
}

// placeholderFor has the rows' values written as the example's was entered, since the site may take no other way.
func (l Line) placeholderFor(columns []string, entered string) string {
	if i := slices.IndexFunc(columns, func(column string) bool { return l[column] == entered }); i >= 0 {
		columns = columns[i : i+1]
	}
	for _, column := range columns {
		if given := value.Parse(l[column]); value.Same(given, value.Parse(entered)) {
			spelling, _ := value.SpellingOf(given, entered)
			return template.Placeholder(column, spelling)
		}
	}
	return ""
}

// matchAt is the length of the value, if the text has it at that offset as whole words and a placeholder may stand there.
func matchAt(at template.Slot, text string, offset int, sought string) int {
	spellings := []string{sought}
	switch at {
	case template.AddressSlot:
		spellings = append(spellings, url.QueryEscape(sought), url.PathEscape(sought), strings.ReplaceAll(url.QueryEscape(sought), "+", "%20"))
	case template.TargetSlot:
		quoted := broker.QuoteName(sought)
		spellings = append(spellings, quoted[1:len(quoted)-1])
	}
	for _, spelling := range spellings {
		after, found := strings.CutPrefix(text[offset:], spelling)
		if !found || spelling == "" || joined(text[:offset], spelling) || joined(spelling, after) {
			continue
		}
		plainTarget := at == template.TargetSlot && offset >= len("text=") && strings.HasPrefix(text, "text=")
		if _, problem := at.Write("value", text[:offset], after); problem == "" || plainTarget {
			return len(spelling)
		}
	}
	return 0
}

// joined reports whether one text runs into the next within a word.
func joined(left, right string) bool {
	inWord := func(r rune, _ int) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
	return inWord(utf8.DecodeLastRuneInString(left)) && inWord(utf8.DecodeRuneInString(right))
}

// occursIn reports whether a text has one of the values as whole words.
func (l Line) occursIn(text string) bool {
	return template.NamesIn(l.generalize(template.SoughtSlot, text)) != nil
}

// heldBy lists the columns whose values a step holds.
func (l Line) heldBy(step template.Step) []string { return l.withPlaceholders(step, true).Names() }

// checkDistinct refuses values that could not be told apart in the steps.
func (l Line) checkDistinct() error {
	columnOf := map[string]string{}
	for _, column := range slices.Sorted(maps.Keys(l)) {
		if other, taken := columnOf[l[column]]; taken && l[column] != "" {
			return broker.Errorf(broker.Ambiguous, "%q and %q have the same value in the example, so their places cannot be told apart. "+
				"Give steps with {{Column}} in them instead of last, and keep values.", other, column)
		}
		columnOf[l[column]] = column
	}
	return nil
}

// checkUsed refuses a value that no step holds: it may be there in another spelling, and would then go into every row.
func (l Line) checkUsed(r *Routine) error {
	given := slices.Sorted(maps.Keys(l))
	if unused := missingFrom(slices.Concat(r.Columns(), r.Variables(), r.Where.Names()), given); unused != "" {
		return refuse("no step holds the example's value of %s. Give it as it was entered, or leave the column out.", unused)
	}
	if missing := missingFrom(given, r.Columns()); missing != "" {
		return refuse("the example has no value for %s. If that is a column, add it to values; if not, correct its name.", missing)
	}
	return nil
}

// missingFrom quotes the names that the list lacks.
func missingFrom(list, names []string) string {
	var quoted []string
	for _, name := range names {
		if table.IndexOf(list, name) < 0 {
			quoted = append(quoted, `"`+name+`"`)
		}
	}
	return strings.Join(quoted, ", ")
}
