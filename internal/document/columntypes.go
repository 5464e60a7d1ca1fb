package document

import (
	"strconv"
	"strings"
	"time"
	"unicode"

	"yandex-browser-mcp/internal/lazy"
)

// typedValue is a number or a time, with the Excel format that shows it as it was written.
type typedValue struct {
	value  any
	format string
}

// notation reads the cells that are written in one way, such as Russian numbers.
type notation func(cell string) (typed typedValue, ok bool)

// notationOf returns the notation that every cell under a column's first is plainly in, or nil.
func notationOf(rows [][]string, column int) notation {
	var cells []string
	for _, row := range rows[1:] {
		if column < len(row) && row[column] != "" {
			cells = append(cells, row[column])
		}
	}
	var found notation
	for _, candidate := range []notation{dates, numbers(",", " "), numbers(",", "."), numbers(".", " "), numbers(".", ",")} {
		if len(cells) == 0 || !readsAll(candidate, cells) {
			continue
		}
		// A column of nothing but values like 1,500 has two readings.
		if found != nil && !agree(found, candidate, cells) {
			return nil
		}
		found = candidate
	}
	return found
}

func readsAll(read notation, cells []string) bool {
	for _, cell := range cells {
		if _, ok := read(cell); !ok {
			return false
		}
	}
	return true
}

func agree(a, b notation, cells []string) bool {
	for _, cell := range cells {
		first, _ := a(cell)
		if second, _ := b(cell); first != second {
			return false
		}
	}
	return true
}

// dates knows no slashes: 01/02/2026 is January or February.
func dates(cell string) (typedValue, bool) {
	for _, day := range [][2]string{{"02.01.2006", `dd\.mm\.yyyy`}, {"2006-01-02", `yyyy\-mm\-dd`}} {
		for _, clock := range [][2]string{{"", ""}, {" 15:04", " hh:mm"}, {" 15:04:05", " hh:mm:ss"}} {
			layout := day[0] + clock[0]
			// Excel's calendar is wrong before March 1900.
			if moment, err := time.Parse(layout, cell); err == nil && moment.Year() > 1900 && moment.Format(layout) == cell {
				return typedValue{moment, day[1] + clock[1]}, true
			}
		}
	}
	return typedValue{}, false
}

var digitGroups = lazy.Regexp(`^(?:0|[1-9]\d*|[1-9]\d{0,2}(?:_\d{3})+)$`)

// numbers reads amounts with that decimal mark and that mark between thousands.
func numbers(decimalMark, groupMark string) notation {
	const (
		exactDigits = 15
		// A longer run of bare digits names something, such as a taxpayer or a phone.
		longestCount = 8
	)
	return func(cell string) (typedValue, bool) {
		cell = strings.Map(plainNumberRune, cell)
		amount := strings.TrimRightFunc(cell, func(r rune) bool { return r == ' ' || unicode.Is(unicode.Sc, r) })
		unsigned, negative := strings.CutPrefix(amount, "-")
		whole, fraction, hasFraction := strings.Cut(unsigned, decimalMark)
		digits := strings.ReplaceAll(whole, groupMark, "")
		if strings.Contains(whole, "_") || !digitGroups().MatchString(strings.ReplaceAll(whole, groupMark, "_")) ||
			hasFraction && (fraction == "" || strings.Trim(fraction, "0123456789") != "") ||
			len(digits)+len(fraction) > exactDigits || unsigned == digits && len(digits) > longestCount {
			return typedValue{}, false
		}
		value, err := strconv.ParseFloat(digits+"."+fraction, 64)
		if negative {
			value = -value
		}
		format := "0"
		if digits != whole {
			format = "#,##0"
		}
		if hasFraction {
			format += "." + strings.Repeat("0", len(fraction))
		}
		if currency := cell[len(amount):]; currency != "" {
			format += `"` + currency + `"`
		}
		return typedValue{value, format}, err == nil
	}
}

func plainNumberRune(r rune) rune {
	switch {
	case unicode.Is(unicode.Zs, r):
		return ' '
	case r == '−':
		return '-'
	}
	return r
}
