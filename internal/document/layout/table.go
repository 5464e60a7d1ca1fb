package layout

import (
	"cmp"
	"slices"
	"strings"
)

// tabulate writes rows as lines. In a table an empty cell keeps its place, or a debit would pass for a credit.
func tabulate(rows [][]phrase) (lines []string) {
	for len(rows) > 0 {
		table := rows[:tableLength(rows)]
		columns := columnsOf(table)
		for _, row := range table {
			lines = append(lines, strings.TrimSpace(strings.Join(place(row, columns), " | ")))
		}
		rows = rows[len(table):]
	}
	return lines
}

// tableLength counts the rows up to a line that runs across columns, such as a heading.
func tableLength(rows [][]phrase) int {
	widest, length := rows[0], 1
	for i := 1; i < len(rows) && len(widest) > 1; i++ {
		row := rows[i]
		if len(row) > 1 {
			length = i + 1
		} else if first := slices.IndexFunc(widest, func(cell phrase) bool { return cell.sharesColumn(row[0].Box) }); first >= 0 &&
			first+1 < len(widest) && widest[first+1].sharesColumn(row[0].Box) {
			break
		}
		if len(row) > len(widest) {
			widest = row
		}
	}
	return length
}

// columnsOf takes the columns from the fullest rows.
func columnsOf(table [][]phrase) (columns []Box) {
	table = slices.Clone(table)
	slices.SortStableFunc(table, func(a, b []phrase) int { return cmp.Compare(len(b), len(a)) })
	for _, cell := range table[0] {
		columns = append(columns, cell.Box)
	}
	for _, row := range table[1:] {
		full := len(row) == len(columns)
		for i, cell := range row {
			if !full {
				i, _ = slices.BinarySearchFunc(columns, cell.Left, func(column Box, left float64) int { return cmp.Compare(column.Right, left) })
			}
			spans := i > 0 && cell.sharesColumn(columns[i-1]) || i+1 < len(columns) && cell.sharesColumn(columns[i+1])
			switch {
			case spans:
			case full || i < len(columns) && cell.sharesColumn(columns[i]):
				columns[i] = columns[i].Union(cell.Box)
			default:
				columns = adopt(columns, i, row, cell.Box)
			}
		}
	}
	return columns
}

// adopt places a cell that lies in the gap before column next, as a short amount does that is aligned
// otherwise than its heading. Where it could belong to either side, it gets a column of its own.
func adopt(columns []Box, next int, row []phrase, cell Box) []Box {
	free := func(i int) bool {
		return i >= 0 && i < len(columns) && !slices.ContainsFunc(row, func(other phrase) bool { return other.sharesColumn(columns[i]) })
	}
	switch left, right := free(next-1), free(next); {
	case left && (!right || cell.Left-columns[next-1].Right < columns[next].Left-cell.Right):
		columns[next-1] = columns[next-1].Union(cell)
	case right && !left:
		columns[next] = columns[next].Union(cell)
	default:
		return slices.Insert(columns, next, cell)
	}
	return columns
}

func place(row []phrase, columns []Box) (cells []string) {
	for _, cell := range row {
		column := slices.IndexFunc(columns, cell.sharesColumn)
		for len(cells) < column && len(row) < len(columns) {
			cells = append(cells, "")
		}
		cells = append(cells, cell.text)
	}
	return cells
}
