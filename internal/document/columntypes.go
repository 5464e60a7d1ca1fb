package document

import (
	"strconv"
	"strings"
	"time"

	"yandex-browser-mcp/internal/lazy"
	"yandex-browser-mcp/internal/value"
)

// columnType is what every cell under a column's first plainly is. Its zero is text.
type columnType struct {
	numbers, dates bool
	notation       value.Notation
}

func typeOf(rows [][]string, column int) (found columnType) {
	var doubtful []value.Value
	for _, row := range rows[1:] {
		if column >= len(row) || row[column] == "" {
			continue
		}
		v := value.Parse(row[column])
		if _, format := stored(v); format == "" {
			return columnType{}
		}
		found.numbers, found.dates = found.numbers || v.Kind() == value.KindNumber, found.dates || v.Kind() != value.KindNumber
		if found.notation |= v.Proves(); v.Other() != v {
			doubtful = append(doubtful, v)
		}
	}
	if found.numbers == found.dates || found.notation.Conflicts() {
		return columnType{}
	}
	for _, v := range doubtful {
		if _, ok := v.In(found.notation, 0); !ok {
			return columnType{}
		}
	}
	return found
}

// read gives a cell as a sheet stores it, or no format for one that stays text.
func (c columnType) read(cell string) (number, format string) {
	if c == (columnType{}) {
		return "", ""
	}
	if v, ok := value.Parse(cell).In(c.notation, 0); ok {
		return stored(v)
	}
	return "", ""
}

// stored is a number or a date as a sheet keeps it, with the format that shows it much as it was written.
func stored(v value.Value) (number, format string) {
	switch v.Kind() {
	case value.KindNumber:
		return storedNumber(v)
	case value.KindDate, value.KindDateTime:
		return storedDate(v)
	}
	return "", ""
}

func storedNumber(v value.Value) (number, format string) {
	// A longer run of bare digits names something, such as a taxpayer or a phone.
	const exactDigits, longestCount = 15, 8
	text := strings.TrimSpace(v.String())
	whole, fraction, _ := strings.Cut(strings.TrimPrefix(v.Plain(), "-"), ".")
	// +7 and (495) may be parts of a phone, and 1E+5 a code.
	if len(whole)+len(fraction) > exactDigits || strings.TrimPrefix(text, "-") == whole && len(whole) > longestCount ||
		strings.ContainsAny(text, "+(") || v.Unit() == "" && strings.ContainsAny(text, "eE") {
		return "", ""
	}
	if format = "0"; !strings.Contains(text, whole) {
		format = "#,##0"
	}
	if fraction != "" {
		format += "." + strings.Repeat("0", len(fraction))
	}
	switch unit := v.Unit(); unit {
	case "":
		return v.Key(), format
	case "%":
		return value.Shift(v.Key(), -2), format + "%"
	default:
		return v.Key(), format + `" ` + unit + `"`
	}
}

var partOfSecond = lazy.Regexp(`:\d\d[.,]\d`)

func storedDate(v value.Value) (number, format string) {
	t, _ := v.Time()
	text, year := v.String(), strconv.Itoa(t.Year())
	// Excel's calendar is wrong before March 1900, and has no zones. 10.11.12 is as often a code as a date.
	if t.Year() <= 1900 || v.Unit() != "" || !strings.Contains(text, year) || partOfSecond().MatchString(text) {
		return "", ""
	}
	if format = `dd\.mm\.yyyy`; strings.HasPrefix(text, year) {
		format = `yyyy\-mm\-dd`
	}
	format += []string{"", " hh:mm", " hh:mm:ss"}[min(strings.Count(text, ":"), 2)]
	const secondsInDay = 24 * 60 * 60
	seconds := t.Unix() - time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC).Unix()
	return strconv.FormatFloat(float64(seconds)/secondsInDay, 'f', -1, 64), format
}
