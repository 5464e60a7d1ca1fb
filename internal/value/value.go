// Package value is what a cell or a field holds: a text, an exact decimal, a date, a time, or yes or no.
// A value keeps the way it was written beside what it means. The page script has a twin of this
// package, and testdata/examples.json tests both.
package value

import (
	"strings"
	"time"
)

// Kind is what a value turns out to be.
type Kind uint8

// The kinds. Digits with a leading zero, such as 007, are text.
const (
	KindText Kind = iota
	KindNumber
	KindDate
	KindTime
	KindDateTime
	KindBool
)

var kindNames = [...]string{"text", "number", "date", "time", "date and time", "yes/no"}

func (k Kind) String() string { return kindNames[k] }

// Value is small, because a table holds millions. The zero Value is the empty text.
// == compares the writing too; [Same] compares the meaning.
type Value struct {
	// data is the writing, and from cut on, the meaning: -1500.50, 2026-12-31, 23:59:00, 2026-12-31T23:59:00 or true.
	// A unit or a time zone follows the meaning after a space.
	data string
	cut  uint32
	kind Kind
	// notation is the one that the writing was read in, and doubtful says that the opposite one fits too.
	notation Notation
	doubtful bool
}

const (
	dateLayout     = time.DateOnly
	timeLayout     = time.TimeOnly
	dateTimeLayout = dateLayout + "T" + timeLayout
)

func newValue(kind Kind, text, meaning string) Value {
	return Value{data: text + meaning, cut: uint32(len(text)), kind: kind}
}

// Text is a text that no spelling rewrites, whatever it looks like.
func Text(s string) Value { return newValue(KindText, s, "") }

// Parse reads a lone text, which has no column to go by. Where it has two readings, as 1,500 and
// 01/02/2026 do, the Russian one comes first: see [Value.Readings] and [Value.In].
func Parse(text string) Value { return parseIn(text, 0) }

// parseIn reads a text that has two readings in the given notation, if that settles it.
func parseIn(text string, notation Notation) Value {
	const longest = 80
	if text == "" || len(text) > longest {
		return Text(text)
	}
	plain := plainly(text)
	if !strings.ContainsAny(plain, digits) {
		if yes, ok := truthWord(plain); ok {
			return OfBool(yes).Written(text)
		}
		return Text(text)
	}
	if v, ok := parseNumber(plain, notation); ok {
		return v.Written(text)
	}
	if v, ok := parseMoment(plain, notation); ok {
		return v.Written(text)
	}
	return Text(text)
}

// Decimal is the number that a program writes as -1500.50. Any other text stays text.
func Decimal(s string) Value {
	if whole, fraction, _ := strings.Cut(strings.TrimPrefix(s, "-"), "."); allDigits(whole) && (fraction == "" || allDigits(fraction)) {
		return newValue(KindNumber, s, s)
	}
	return Text(s)
}

// OfTime is the day of t, written as 31.12.2026, and with the clock as 31.12.2026 23:59.
func OfTime(t time.Time, withClock bool) Value {
	if withClock {
		return newValue(KindDateTime, t.Format("02.01.2006 "+clockLayout(t)), t.Format(dateTimeLayout))
	}
	return newValue(KindDate, t.Format("02.01.2006"), t.Format(dateLayout))
}

// OfClock is the time of day of t.
func OfClock(t time.Time) Value {
	return newValue(KindTime, t.Format(clockLayout(t)), t.Format(timeLayout))
}

func clockLayout(t time.Time) string {
	if t.Second() == 0 {
		return "15:04"
	}
	return timeLayout
}

// OfBool is written as a spreadsheet writes it.
func OfBool(yes bool) Value {
	if yes {
		return newValue(KindBool, "TRUE", "true")
	}
	return newValue(KindBool, "FALSE", "false")
}

// Written is the same value, written as text.
func (v Value) Written(text string) Value {
	if text != v.String() {
		v.data, v.cut = text+v.data[v.cut:], uint32(len(text))
	}
	return v
}

// Kind is what the value is.
func (v Value) Kind() Kind { return v.kind }

// String is the value as it was written, which is what is entered when no spelling is asked for.
func (v Value) String() string { return v.data[:v.cut] }

// IsEmpty is true of a text that shows nothing.
func (v Value) IsEmpty() bool { return strings.TrimFunc(v.String(), isBlank) == "" }

// Plain is the meaning as programs write it: -1500.50, 2026-12-31, 23:59:00, 2026-12-31T23:59:00 or true. A text has none.
func (v Value) Plain() string {
	plain, _, _ := strings.Cut(v.data[v.cut:], " ")
	return plain
}

// Unit is a number's % or sign of a currency, or a time's zone.
func (v Value) Unit() string {
	_, unit, _ := strings.Cut(v.data[v.cut:], " ")
	return unit
}

// Time is a date or a time as the clock shows it, in UTC. A time of day falls in the year 0.
func (v Value) Time() (t time.Time, ok bool) {
	var layout string
	switch v.kind {
	case KindDate:
		layout = dateLayout
	case KindTime:
		layout = timeLayout
	case KindDateTime:
		layout = dateTimeLayout
	default:
		return t, false
	}
	t, err := time.Parse(layout, v.Plain())
	return t, err == nil
}

// Truth is what the value says of a checkbox. A blank means no.
func (v Value) Truth() (yes, ok bool) {
	switch v.Key() {
	case "true", "1", "+", "x", "х", "v", "y", "д", "on", "вкл", "checked":
		return true, true
	case "false", "0", "-", "", "n", "н", "off", "выкл", "unchecked":
		return false, true
	}
	return false, false
}

func truthWord(plain string) (yes, ok bool) {
	if len(plain) > len("истина") {
		return false, false
	}
	switch strings.ToLower(plain) {
	case "true", "yes", "да", "истина", "✓", "✔", "☑", "☒", "✅":
		return true, true
	case "false", "no", "нет", "ложь", "☐":
		return false, true
	}
	return false, false
}
