package table

import (
	"slices"
	"strings"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/internal/document/sheet"
	"yandex-browser-mcp/internal/value"
)

// takeLines makes rows of the header's width, and leaves out the lines that surely are not to be entered.
// short has the width of each line of a CSV file that ends early, by its number.
func (r *reading) takeLines(source sheet.Sheet, head header) (short map[int]int, err error) {
	if err := r.fitWidth(source, head.below); err != nil {
		return nil, err
	}
	var hidden, again, empty []int
	r.Rows, short = make([]Row, 0, len(head.below)), map[int]int{}
	for _, line := range head.below {
		cells := line.Cells[:min(len(line.Cells), len(r.Header))]
		if source.Separator != 0 && len(cells) < len(r.Header) {
			short[line.Number] = len(cells)
		}
		for i, cell := range cells {
			cells[i] = cell.Written(tidy(cell.String()))
		}
		switch {
		case line.Hidden:
			hidden = append(hidden, line.Number)
		case slices.ContainsFunc(head.rows, func(row sheet.Row) bool { return repeats(line, row) }):
			again = append(again, line.Number)
		case r.namesColumns(cells):
			return nil, r.doubt("row %d is another header, with the routine's columns in other places. Put each table in a file of its own.", line.Number)
		case len(r.used) > 0 && !slices.ContainsFunc(r.used, func(place int) bool { return !line.Cell(place).IsEmpty() }):
			empty = append(empty, line.Number)
		default:
			r.Rows = append(r.Rows, Row{Number: line.Number, Cells: append(cells, make([]value.Value, len(r.Header)-len(cells))...)})
		}
	}
	r.leaveOut(r.Text("hidden in the sheet"), hidden)
	r.leaveOut(r.Text("the header again"), again)
	r.leaveOut(r.Text("empty in the routine's columns"), empty)
	return short, nil
}

func repeats(line, head sheet.Row) bool {
	for column := range max(len(line.Cells), len(head.Cells)) {
		// Files that were glued together keep their marks.
		if !strings.EqualFold(strings.TrimPrefix(line.Cell(column).String(), "\uFEFF"), strings.TrimSpace(head.Cell(column).String())) {
			return false
		}
	}
	return true
}

// namesColumns is true of a line that has all the routine's columns' names, and not each in its place.
func (r *reading) namesColumns(cells []value.Value) (moved bool) {
	for _, place := range r.used {
		at := slices.IndexFunc(cells, func(cell value.Value) bool { return strings.EqualFold(cell.String(), r.Header[place]) })
		if at < 0 {
			return false
		}
		moved = moved || at != place
	}
	return moved && len(r.used) > 1
}

// fitWidth gives the header a workbook's unnamed columns, and takes a CSV file's spare separators off it.
func (r *reading) fitWidth(source sheet.Sheet, lines []sheet.Row) error {
	named, filled := len(r.Header), 0
	for named > 0 && r.Header[named-1] == "" {
		named--
	}
	for _, line := range lines {
		filled = max(filled, filledWidth(line))
	}
	if source.Separator != 0 {
		if err := r.checkWidths(lines, named, len(r.Header)); err != nil {
			return err
		}
	}
	// One stray cell far to the right must not widen every row.
	width := max(named, filled)
	if width*len(lines) > sheet.MaxCells {
		width = named
	}
	if width*len(lines) > sheet.MaxCells {
		return broker.Errorf(broker.TooLarge, "%s", r.Sprintf("the table has more than %d cells. Split it, or delete the columns that are not needed.", sheet.MaxCells))
	}
	r.Header = append(r.Header[:named], make([]string, width-named)...)
	return nil
}

func filledWidth(line sheet.Row) int {
	width := len(line.Cells)
	for width > 0 && line.Cells[width-1].IsEmpty() {
		width--
	}
	return width
}

// checkWidths refuses a line that a separator in a value may have shifted. The header, or most lines alike, may end in spare ones.
func (r *reading) checkWidths(lines []sheet.Row, named, written int) error {
	counts, usual := map[int]int{}, 0
	for _, line := range lines {
		width := len(line.Cells)
		if counts[width]++; counts[width] > counts[usual] || counts[width] == counts[usual] && width < usual {
			usual = width
		}
	}
	for _, line := range lines {
		width, filled := len(line.Cells), filledWidth(line)
		isUsual := width == usual && filled <= written && (counts[usual] > 1 || width <= written)
		if width > named && !isUsual && (width > written || filled > named) {
			return r.refuse("row %d has %d cells, and the header has %d. Put quotes around a value that holds the separator, or save the file as XLSX.",
				line.Number, width, named)
		}
	}
	return nil
}
