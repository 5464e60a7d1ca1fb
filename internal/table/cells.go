package table

import (
	"cmp"
	"slices"
	"strings"

	"yandex-browser-mcp/internal/document/sheet"
	"yandex-browser-mcp/internal/value"
)

// place is a row's number and a column.
type place struct{ row, column int }

// settleNotation reads 1,500 and 01/02/2026 as the rest of their column is written. It returns the first
// cell of each used column that still has two readings.
func (r *reading) settleNotation(separator rune) (doubts []place) {
	proved, texts := make([]value.Notation, len(r.Header)), make([]int, len(r.Header))
	var file value.Notation
	for _, row := range r.Rows {
		for column, cell := range row.Cells {
			proved[column], file = proved[column]|cell.Proves(), file|cell.Proves()
			if cell.Kind() != value.KindText {
				texts[column]--
			} else if !cell.IsEmpty() {
				texts[column]++
			}
		}
	}
	// A spreadsheet parts cells with semicolons where the comma is the decimal mark.
	if file&(value.DecimalComma|value.DecimalPoint) == 0 {
		file |= map[rune]value.Notation{';': value.DecimalComma, ',': value.DecimalPoint}[separator]
	}
	for _, row := range r.Rows {
		for column, cell := range row.Cells {
			switch settled, ok := cell.In(proved[column], file); {
			case ok && settled.Kind() == value.KindNumber && settled.Plain() != cell.Plain():
				// The mark parts thousands, and a site might take it for the decimal one.
				row.Cells[column] = settled.Written(strings.NewReplacer(",", "", ".", "").Replace(settled.String()))
			case ok:
				row.Cells[column] = settled
			// Among names and codes, 1.100 is one more of them.
			case texts[column] <= 0 && slices.Contains(r.used, column) && !slices.ContainsFunc(doubts, func(p place) bool { return p.column == column }):
				doubts = append(doubts, place{row.Number, column})
			}
		}
	}
	return doubts
}

func (r *reading) cellAt(p place) (value.Value, bool) {
	i, found := slices.BinarySearchFunc(r.Rows, p.row, func(row Row, number int) int { return cmp.Compare(row.Number, number) })
	if !found || !slices.Contains(r.used, p.column) {
		return value.Value{}, false
	}
	return r.Rows[i].Cells[p.column], true
}

// checkCells refuses a damaged or ambiguous value that could be entered. It quotes none that may be a secret.
func (r *reading) checkCells(faults []sheet.Fault, doubts []place) error {
	var damaged []int
	var first sheet.Fault
	for _, fault := range faults {
		if _, used := r.cellAt(place{fault.Row, fault.Column}); used {
			if first = cmp.Or(first, fault); fault.Column == first.Column && fault.Damage == first.Damage {
				damaged = append(damaged, fault.Row)
			}
		}
	}
	if at := (place{first.Row, first.Column}); damaged != nil {
		cause := r.Text(first.Damage.Cause())
		if cell, _ := r.cellAt(at); first.Damage == sheet.FormulaError {
			cause = r.Sprintf("has the error %.20s", cell)
		}
		if len(damaged) > 1 {
			cause += r.Sprintf("; the same in %s", r.rowList(damaged[1:], 10))
		}
		return r.refuse("%s %s. %s Nothing was sent.", r.name(at), cause, r.cure(r.Text(first.Damage.Cure())))
	}
	for _, at := range doubts {
		cell, used := r.cellAt(at)
		if !used {
			continue
		}
		cure := r.Text("Write the column's dates as 31.12.2026, or format them as dates in XLSX.")
		if cell.Kind() == value.KindNumber {
			cure = r.Text("Write such numbers as 1500 or 1,5000, or format them as numbers in XLSX.")
		}
		return r.doubt("%s has %q, which may be %s or %s, and the column does not tell which. %s Nothing was sent.",
			r.name(at), cell, cell.Key(), cell.Other().Key(), r.cure(cure))
	}
	return nil
}

func (r *reading) name(at place) string {
	if r.ofPage {
		return r.Sprintf("row %d of the page's table, in column %q,", at.row, r.Header[at.column])
	}
	return r.Sprintf("cell %s (row %d, column %q)", sheet.CellName(at.row, at.column), at.row, r.Header[at.column])
}

func (r *reading) cure(inFile string) string {
	if r.ofPage {
		return r.Text("Save the table with browser_read, correct it there, and give that file as rows.")
	}
	return inFile
}
