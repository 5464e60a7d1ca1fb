package value

import (
	"slices"
	"strings"
)

// numberSpelling writes a number with those marks, and at least so many decimals. It never rounds.
type numberSpelling struct {
	name, group, mark string
	decimals          int
}

var numberSpellings = []numberSpelling{
	{name: "1234"}, // with the decimal mark that the value was written with
	{name: "1234.5", mark: "."},
	{name: "1234,5", mark: ","},
	{name: "1234.50", mark: ".", decimals: 2},
	{name: "1234,50", mark: ",", decimals: 2},
	{name: "1 234,5", group: " ", mark: ","},
	{name: "1 234,50", group: " ", mark: ",", decimals: 2},
	{name: "1,234.5", group: ",", mark: "."},
	{name: "1,234.50", group: ",", mark: ".", decimals: 2},
}

// timeSpelling has a layout of the package time.
type timeSpelling struct{ name, layout string }

var timeSpellings = []timeSpelling{
	{"2026-12-31", "2006-01-02"},
	{"31.12.2026", "02.01.2006"},
	{"31.12.26", "02.01.06"},
	{"31/12/2026", "02/01/2006"},
	{"12/31/2026", "01/02/2006"},
	{"31-12-2026", "02-01-2006"},
	{"31 декабря 2026", "2 января 2006"},
	{"Dec 31, 2026", "Jan 2, 2006"},
	{"2026-12-31 23:59", "2006-01-02 15:04"},
	{"2026-12-31T23:59", "2006-01-02T15:04"},
	{"31.12.2026 23:59", "02.01.2006 15:04"},
	{"2026-12-31 23:59:59", "2006-01-02 15:04:05"},
	{"31.12.2026 23:59:59", "02.01.2006 15:04:05"},
	{"23:59", "15:04"},
	{"23:59:59", "15:04:05"},
}

// Spellings are the ways in which a value may be asked for, as in {{Amount|1234.5}}. Each is its own sample.
func Spellings() []string {
	var names []string
	for _, spelling := range numberSpellings {
		names = append(names, spelling.name)
	}
	for _, spelling := range timeSpellings {
		names = append(names, spelling.name)
	}
	return names
}

// Spell rewrites a number, a date or a time. A value that the spelling is not for, or that has two readings, stays as it was written.
func (v Value) Spell(spelling string) string {
	if text, ok := v.spell(spelling); ok {
		return text
	}
	return v.String()
}

func (v Value) spell(name string) (string, bool) {
	if v.isOpen() {
		return "", false
	}
	if i := slices.IndexFunc(numberSpellings, func(s numberSpelling) bool { return s.name == name }); i >= 0 {
		if bare := strings.ReplaceAll(plainly(v.String()), " ", ""); i == 0 && v.kind == KindText && allDigits(bare) {
			return bare, true
		}
		return numberSpellings[i].write(v), v.kind == KindNumber
	}
	i := slices.IndexFunc(timeSpellings, func(s timeSpelling) bool { return s.name == name })
	t, ok := v.Time()
	if i < 0 || !ok {
		return "", false
	}
	layout := timeSpellings[i].layout
	if clockAlone := strings.HasPrefix(layout, "15"); v.kind == KindTime && !clockAlone || v.kind == KindDate && clockAlone {
		return "", false
	}
	// Like a number's decimals, a time of day is never cut off.
	if !strings.Contains(layout, "15:04") && t.Hour()+t.Minute()+t.Second() > 0 {
		layout += " 15:04"
	}
	if !strings.HasSuffix(layout, ":05") && t.Second() > 0 {
		layout += ":05"
	}
	return t.Format(strings.Replace(layout, "января", MonthInRussian(t.Month()), 1)), true
}

func (s numberSpelling) write(v Value) string {
	unsigned, negative := strings.CutPrefix(v.Plain(), "-")
	whole, fraction, _ := strings.Cut(unsigned, ".")
	if s.mark == "" {
		if s.mark = "."; strings.LastIndex(v.String(), ","+fraction) > strings.LastIndex(v.String(), "."+fraction) {
			s.mark = ","
		}
	}
	if s.decimals > 0 {
		fraction = strings.TrimRight(fraction, "0")
		fraction += strings.Repeat("0", max(s.decimals-len(fraction), 0))
	}
	for i := len(whole) - 3; i > 0; i -= 3 {
		whole = whole[:i] + s.group + whole[i:]
	}
	if negative {
		whole = "-" + whole
	}
	return strings.TrimSuffix(whole+s.mark+fraction, s.mark)
}

// SpellingOf finds the spelling in which v was entered, so that other values can be entered alike.
// It is empty for a value that was entered as it is written and shows no spelling, as 1500 and any text do.
// ok is false if entered is not v, or does not tell the day from the month.
func SpellingOf(v Value, entered string) (spelling string, ok bool) {
	var fitting []string
	for _, reading := range v.Readings() {
		for _, name := range Spellings() {
			if text, ok := reading.spell(name); ok && text == entered {
				fitting = append(fitting, name)
			}
		}
	}
	asWritten := entered == v.String()
	switch {
	case len(fitting) == 0 || slices.Contains(fitting, "31/12/2026") && slices.Contains(fitting, "12/31/2026"):
		return "", asWritten
	case asWritten && (v.isOpen() || allDigits(strings.TrimPrefix(entered, "-"))):
		return "", true
	case fitting[0] == "1234" && strings.ContainsAny(entered, ".,"):
		return fitting[1], true
	}
	return fitting[0], true
}
