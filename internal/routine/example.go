package routine

import (
	"cmp"
	"maps"
	"net/url"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"yandex-browser-mcp/broker"
)

// Example is the row that was done by hand.
type Example struct {
	values map[string]string
	// Unsure is set unless the client was seen to enter the row, to its last change, and the site to take it.
	Unsure bool
}

// withPlaceholders turns the example's values into placeholders. Only a step that was really made has braces of its own.
func (e *Example) withPlaceholders(step Step, made bool) (Step, error) {
	return step.rewrite(func(at slot, text string) (string, error) {
		if !made && strings.Contains(text, "{{") {
			return text, nil
		}
		return e.generalize(at, text), nil
	})
}

func escapeBraces(text string) string { return strings.ReplaceAll(text, "{{", literalBraces) }

func (e *Example) generalize(at slot, text string) string {
	if e == nil || at == closedSlot {
		return escapeBraces(text)
	}
	// The longest goes first, so that a surname is not found inside a full name.
	columns := slices.Sorted(maps.Keys(e.values))
	slices.SortStableFunc(columns, func(a, b string) int { return cmp.Compare(len(e.values[b]), len(e.values[a])) })
	if at != targetSlot && at != addressSlot {
		for _, column := range columns {
			if canonical(e.values[column]) == canonical(text) {
				return placeholderFor(column, e.values[column], text)
			}
		}
	}
	var out strings.Builder
	done := 0
	for i := 0; i < len(text); i++ {
		for _, column := range columns {
			if length := at.matchAt(text, i, e.values[column]); length > 0 && i >= done {
				out.WriteString(escapeBraces(text[done:i]) + "{{" + column + "}}")
				done = i + length
			}
		}
	}
	return out.String() + escapeBraces(text[done:])
}

// matchAt is the length of the value, if the text has it at that offset as whole words and a placeholder may stand there.
func (at slot) matchAt(text string, offset int, value string) int {
	spellings := []string{value}
	switch at {
	case addressSlot:
		spellings = append(spellings, url.QueryEscape(value), url.PathEscape(value), strings.ReplaceAll(url.QueryEscape(value), "+", "%20"))
	case targetSlot:
		quoted := broker.QuoteName(value)
		spellings = append(spellings, quoted[1:len(quoted)-1])
	}
	for _, spelling := range spellings {
		after, found := strings.CutPrefix(text[offset:], spelling)
		if !found || spelling == "" || joined(text[:offset], spelling) || joined(spelling, after) {
			continue
		}
		plainTarget := at == targetSlot && offset >= len("text=") && strings.HasPrefix(text, "text=")
		if _, problem := at.write("value", text[:offset], after); problem == "" || plainTarget {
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
func (e *Example) occursIn(text string) bool {
	return e.generalize(soughtSlot, text) != escapeBraces(text)
}

// occursAllIn reports whether each of the values is in one of the steps.
func (e *Example) occursAllIn(steps []Step) bool {
	for column, value := range e.values {
		one := &Example{values: map[string]string{column: value}}
		found := value == ""
		for _, step := range steps {
			step.each(func(at slot, text string) { found = found || one.generalize(at, text) != escapeBraces(text) })
		}
		if !found {
			return false
		}
	}
	return true
}

// checkDistinct refuses values that could not be told apart in the steps.
func (e *Example) checkDistinct() error {
	columnOf := map[string]string{}
	for _, column := range slices.Sorted(maps.Keys(e.values)) {
		if column == "" || strings.ContainsAny(column, `{}"\`) {
			return refuse("%q cannot name a column. Leave out braces, quotes and backslashes.", column)
		}
		value := canonical(e.values[column])
		if other, taken := columnOf[value]; taken {
			return broker.Errorf(broker.Ambiguous, "%q and %q have the same value in the example, so their places cannot be told apart. "+
				"Give steps with {{Column}} in them instead of last, and keep values.", other, column)
		}
		columnOf[value] = column
	}
	return nil
}

// checkUsed refuses a value that no step holds: it may be there in another spelling, and would then go into every row.
func (e *Example) checkUsed(columns []string) error {
	given := slices.Sorted(maps.Keys(e.values))
	if unused := missingFrom(columns, given); len(unused) > 0 {
		return refuse("no step holds the example's value of %s. Give it as it was entered, or leave the column out.", quoteAll(unused))
	}
	if missing := missingFrom(given, columns); len(missing) > 0 {
		return refuse("the example has no value for %s, so its row could be entered again. Add it to values.", quoteAll(missing))
	}
	return nil
}

func (s Store) recordExample(r *Routine, e *Example) error {
	columns := r.Columns()
	table, err := OneRow(e.values, columns)
	if err != nil {
		return err
	}
	j, err := s.readJournal(r.Name)
	if err != nil {
		return err
	}
	defer j.close()
	line := entry{Row: table.keys(columns)[0], State: example}
	if e.Unsure {
		line.State = likeExample
	}
	for _, value := range pick(table.rows[0], table.places(columns)) {
		line.Values = append(line.Values, hashOf(value))
	}
	return j.record(columns, line)
}

// rowLikeExample finds the one row that shares most of the example's values, if none has them all. It is -1 otherwise.
func (t *Table) rowLikeExample(columns, hashes []string) int {
	if len(hashes) != len(columns) {
		return -1
	}
	places, best, most := t.places(columns), -1, len(columns)/2
	for i, row := range t.rows {
		same := 0
		for column, value := range pick(row, places) {
			if hashOf(value) == hashes[column] {
				same++
			}
		}
		switch {
		case same == len(columns):
			return -1
		case same > most:
			best, most = i, same
		case same == most:
			best = -1
		}
	}
	return best
}
