package routine

import (
	"strings"
	"time"
)

// spellings are the ways in which a placeholder may ask for its value, as in {{Amount|1234.5}}. Each is its own sample.
var spellings = []string{"1234", "1234.5", "1234,5", "2026-12-31", "31.12.2026"}

// cutSpelling splits what stands between a placeholder's braces.
func cutSpelling(inside string) (column, spelling string) {
	inside = strings.TrimSpace(inside)
	for _, spelling := range spellings {
		if column, found := strings.CutSuffix(inside, "|"+spelling); found {
			return strings.TrimSpace(column), spelling
		}
	}
	return inside, ""
}

// spell rewrites a number or a date, and leaves any other value as it is.
func spell(value, spelling string) string {
	plain := canonical(value)
	day, err := time.Parse(time.DateOnly, plain)
	isDate, isNumber := err == nil, groupedNumber().MatchString(plain)
	switch {
	case isNumber && spelling == "1234":
		return strings.Join(strings.Fields(value), "")
	case isNumber && spelling == "1234.5", isDate && spelling == "2026-12-31":
		return plain
	case isNumber && spelling == "1234,5":
		return strings.Replace(plain, ".", ",", 1)
	case isDate && spelling == "31.12.2026":
		return day.Format("02.01.2006")
	}
	return value
}

// placeholderFor writes the rows' values as the example's was entered, since the site may take no other way.
func placeholderFor(column, value, entered string) string {
	for _, spelling := range spellings {
		if value != entered && spell(value, spelling) == entered {
			return "{{" + column + "|" + spelling + "}}"
		}
	}
	return "{{" + column + "}}"
}
