// Package printed reads a file's rows exactly as version 0.2 did, mistakes included, because that version's
// journals hold hashes of these texts. Nothing here may change, and nothing that it returns is entered.
package printed

import (
	"bytes"
	"errors"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"yandex-browser-mcp/internal/lazy"
)

type sheet struct {
	Name   string
	Hidden bool
	Rows   []line
}

type line struct {
	Number int
	Cells  []string
	Hidden bool
}

var (
	totalLabel  = lazy.Regexp(`(?i)^(?:итого?|всего|общий итог|(?:grand |sub)?total|sum):?$`)
	plainNumber = lazy.Regexp(`^-?\d[\d\p{Zs}.,]*$`)
)

// Rows gives the cells in those columns, by the row's number.
func Rows(data []byte, columns []string) (map[int][]string, error) {
	var err error
	sheets := make([]sheet, 1)
	if bytes.HasPrefix(data, []byte("PK\x03\x04")) {
		sheets, err = readXLSX(data)
	} else {
		sheets[0], err = readCSV(data)
	}
	if err != nil {
		return nil, err
	}
	const headerSearch = 30
	for _, sheet := range sheets {
		for i, row := range sheet.Rows[:min(len(sheet.Rows), headerSearch)] {
			if !sheet.Hidden && !slices.ContainsFunc(columns, func(name string) bool { return indexOf(row.Cells, name) < 0 }) {
				return records(sheet.Rows[i:], columns), nil
			}
		}
	}
	return nil, errors.New("no sheet has the columns")
}

func records(rows []line, columns []string) map[int][]string {
	for _, row := range rows {
		for i, cell := range row.Cells {
			row.Cells[i] = norm.NFC.String(strings.TrimSpace(cell))
		}
	}
	header := rows[0].Cells
	rows = slices.DeleteFunc(rows[1:], func(row line) bool { return row.Hidden || slices.Equal(named(row.Cells), named(header)) })
	places := make([]int, len(columns))
	for i, name := range columns {
		places[i] = indexOf(header, name)
	}
	found := map[int][]string{}
	for i, row := range rows {
		cells := make([]string, len(places))
		for i, place := range places {
			cells[i] = row.cell(place)
		}
		if hasText(cells) && !isTotal(named(row.Cells)) && (i > 0 || !namesUnits(row, rows[1:])) {
			found[row.Number] = cells
		}
	}
	return found
}

func (l line) cell(column int) string {
	if column < 0 || column >= len(l.Cells) {
		return ""
	}
	return l.Cells[column]
}

func indexOf(header []string, name string) int {
	if i := slices.Index(header, name); i >= 0 {
		return i
	}
	return slices.IndexFunc(header, func(cell string) bool { return fold(cell) == fold(name) })
}

func fold(name string) string {
	return strings.Map(func(r rune) rune {
		switch r = unicode.ToLower(r); {
		case unicode.IsSpace(r) || r == '_' || r == '-' || unicode.Is(unicode.Cf, r):
			return -1
		case r == 'ё':
			return 'е'
		}
		return r
	}, norm.NFKC.String(name))
}

func isBlank(cell string) bool { return strings.TrimSpace(cell) == "" }

func hasText(cells []string) bool {
	return slices.ContainsFunc(cells, func(cell string) bool { return !isBlank(cell) })
}

func named(cells []string) []string { return slices.DeleteFunc(slices.Clone(cells), isBlank) }

func hasDigit(cell string) bool { return strings.ContainsAny(cell, "0123456789") }

func isTotal(cells []string) bool {
	return len(cells) > 1 && totalLabel().MatchString(cells[0]) && !slices.ContainsFunc(cells[1:], func(cell string) bool { return !hasDigit(cell) })
}

func namesUnits(row line, below []line) bool {
	for column, cell := range row.Cells {
		notNumber := func(other line) bool { return !plainNumber().MatchString(other.cell(column)) }
		if cell != "" && (hasDigit(cell) || slices.ContainsFunc(below, notNumber)) {
			return false
		}
	}
	return len(below) > 0 && len(named(row.Cells)) < len(named(below[0].Cells))
}
