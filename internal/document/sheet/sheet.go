// Package sheet reads the cells of CSV files and workbooks as values. It runs in the parsers' child process, where a
// [Book] packs each row as soon as it is read, so that only the parent ever holds them all.
package sheet

import (
	"cmp"
	"errors"
	"slices"
	"strconv"

	"yandex-browser-mcp/internal/value"
)

// Sheet is a CSV file, or one sheet of a workbook.
type Sheet struct {
	// Name is empty for a CSV file, and begins with the member's name in a ZIP.
	Name   string
	Hidden bool
	// Separator is a CSV file's. Its rows have as many cells as were written; a workbook's end with their last value.
	Separator rune
	// Rows leaves out the empty ones. A title and the header are rows like any other.
	Rows []Row `json:"-"`
	// Faults are in the order of the rows.
	Faults []Fault
	// Finer has, for each column whose format hides decimals that were typed, the first such row.
	Finer map[int]int
}

// Row is one row of a [Sheet].
type Row struct {
	// Number is the one that a spreadsheet shows beside the row.
	Number int
	Cells  []value.Value
	// Hidden is true of a row that a filter or the person has hidden.
	Hidden bool
	// Merged says that a merged cell reaches down into the row, which has been given its value.
	Merged bool
}

// Cell is empty beyond the row's end.
func (r Row) Cell(column int) value.Value {
	if column < len(r.Cells) {
		return r.Cells[column]
	}
	return value.Value{}
}

// Texts gives the rows as they are written. A workbook's are made equally wide, unless a stray cell makes that too many.
func (s Sheet) Texts() [][]string {
	width := 0
	for _, row := range s.Rows {
		width = max(width, len(row.Cells))
	}
	if s.Separator != 0 || width*len(s.Rows) > MaxCells {
		width = 0
	}
	texts := make([][]string, len(s.Rows))
	for i, row := range s.Rows {
		texts[i] = make([]string, max(width, len(row.Cells)))
		for column, cell := range row.Cells {
			texts[i][column] = cell.String()
		}
	}
	return texts
}

// Fault is a cell whose value cannot be trusted. Columns are counted from 0.
type Fault struct {
	Row, Column int
	Damage      Damage
}

// Damage is what is wrong with a cell.
type Damage uint8

// The kinds of damage.
const (
	Sound Damage = iota
	FormulaError
	NotCalculated
	LostDigits
	NoSuchDate
	Garbled
)

// Cause follows a cell's name.
func (d Damage) Cause() string { return d.words()[0] }

// Cure is a sentence.
func (d Damage) Cure() string { return d.words()[1] }

func (d Damage) words() [2]string {
	return map[Damage][2]string{
		FormulaError:  {"has a formula's error", "Correct the cell."},
		NotCalculated: {"has a formula whose result was never stored", "Open the file in a spreadsheet, and save it again."},
		LostDigits:    {"has a long number that lost its last digits in a spreadsheet", "Format the column as text and enter the numbers again, or use the export as it came."},
		NoSuchDate:    {"is formatted as a date and holds none", "Correct the cell or its format."},
		Garbled:       {"has garbled letters, since the file or a part of it is in another encoding", "Correct them if they are lost, and save the file as CSV UTF-8 or XLSX."},
	}[d]
}

// CellName is as in B7.
func CellName(row, column int) string {
	name := strconv.Itoa(row)
	for column++; column > 0; column = (column - 1) / 26 {
		name = string(rune('A'+(column-1)%26)) + name
	}
	return name
}

// Outline is a sheet without its rows, which travel packed.
type Outline struct {
	Sheet
	Count int
	// Merges has the column, the first row and the last of each cell that spans rows.
	Merges [][3]int
}

var errBadPacking = errors.New("the document's parser gave a broken answer. Restart the browser and the agent")

// Assemble makes sheets of what a [Book] wrote. Their texts share the memory of packed.
func Assemble(outlines []Outline, packed string) ([]Sheet, error) {
	sheets := make([]Sheet, len(outlines))
	for i, outline := range outlines {
		rows, widest := make([]Row, outline.Count), 0
		for r := range rows {
			var head, width int
			var ok bool
			head, packed, _ = value.CutCount(packed)
			if width, packed, ok = value.CutCount(packed); !ok || width > len(packed) {
				return nil, errBadPacking
			}
			// A row that ends in a few blanks can then be filled out in place.
			const spare = 8
			widest = max(widest, width)
			rows[r] = Row{Number: head / 2, Hidden: head%2 == 1, Cells: make([]value.Value, width, min(widest, width+spare))}
			for c := range width {
				if rows[r].Cells[c], packed, ok = value.Unpack(packed); !ok {
					return nil, errBadPacking
				}
			}
		}
		slices.SortStableFunc(rows, func(a, b Row) int { return cmp.Compare(a.Number, b.Number) })
		if !fillMerges(rows, outline.Merges) {
			return nil, errTooManyCells
		}
		sheets[i] = outline.Sheet
		sheets[i].Rows = rows
	}
	return sheets, nil
}

// fillMerges gives the value of a cell that spans several rows to each of them, unless that takes too many cells.
func fillMerges(rows []Row, merges [][3]int) (ok bool) {
	room := MaxCells
	for _, merge := range merges {
		column, top, bottom := merge[0], merge[1], merge[2]
		first, found := slices.BinarySearchFunc(rows, top, func(row Row, number int) int { return cmp.Compare(row.Number, number) })
		if !found || rows[first].Cell(column).IsEmpty() {
			continue
		}
		for i := first + 1; i < len(rows) && rows[i].Number <= bottom; i++ {
			missing := max(column+1-len(rows[i].Cells), 0)
			if room -= 1 + missing; room < 0 {
				return false
			}
			rows[i].Cells = append(rows[i].Cells, make([]value.Value, missing)...)
			rows[i].Cells[column], rows[i].Merged = rows[first].Cells[column], true
		}
	}
	return true
}
