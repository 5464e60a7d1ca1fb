package table

import (
	"slices"
	"strings"

	"yandex-browser-mcp/internal/value"
)

// Describe gives a line for each column: its kind, and the rows in which it looks wrong. Held rows do not count.
func (t *Table) Describe(columns []string) (lines []string) {
	for i, place := range t.Places(columns) {
		lines = append(lines, t.Sprintf("column %q: %s", columns[i], strings.Join(t.describe(place), "; ")))
	}
	return lines
}

// kindName calls 007 a number too, since it stands among them.
func kindName(cell value.Value) string {
	switch {
	case digitCount(cell) > 0:
		return value.KindNumber.String()
	case cell.Kind() == value.KindDateTime:
		return value.KindDate.String()
	}
	return cell.Kind().String()
}

// digitCount is 0 unless the cell has digits alone.
func digitCount(cell value.Value) int {
	if strings.TrimLeft(cell.String(), "0123456789") != "" {
		return 0
	}
	return len(cell.String())
}

func (t *Table) describe(place int) (parts []string) {
	const listed = 5
	var kinds []string
	var empty []int
	byKind, byLength, filled, padded := map[string][]int{}, map[int][]int{}, 0, false
	for _, row := range t.Rows {
		switch cell := row.Cells[place]; {
		case row.Held != "":
		case cell.IsEmpty():
			empty = append(empty, row.Number)
		default:
			kind, length := kindName(cell), digitCount(cell)
			if byKind[kind] == nil {
				kinds = append(kinds, kind)
			}
			byKind[kind], byLength[length] = append(byKind[kind], row.Number), append(byLength[length], row.Number)
			filled, padded = filled+1, padded || length > 0 && cell.Kind() == value.KindText
		}
	}
	if filled == 0 {
		return []string{t.Text("empty")}
	}
	slices.SortStableFunc(kinds, func(a, b string) int { return len(byKind[b]) - len(byKind[a]) })
	if parts = []string{t.Text(kinds[0])}; padded && kinds[0] == value.KindNumber.String() {
		parts[0] = t.Text("digits, with their leading zeros")
	}
	for _, kind := range kinds[1:] {
		parts = append(parts, t.Sprintf("but %s in %s", t.Text(kind), t.rowList(byKind[kind], listed)))
	}
	// Shorter numbers differ in length by nature.
	const shortestCode = 6
	for length, rows := range byLength {
		if shorter := byLength[length-1]; length >= shortestCode && len(rows)*3 >= filled*2 && shorter != nil {
			parts = append(parts, t.Sprintf("%d digits, but one fewer in %s, as if a leading zero were lost", length, t.rowList(shorter, listed)))
		}
	}
	if number := t.finer[place]; number > 0 {
		parts = append(parts, t.Sprintf("has more decimals than the sheet shows, as in row %d, and they are entered", number))
	}
	if empty != nil {
		parts = append(parts, t.Sprintf("empty in %s", t.rowList(empty, listed)))
	}
	return parts
}
