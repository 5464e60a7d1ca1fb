package table

import (
	"cmp"
	"slices"
	"strconv"
)

// Unused lists the columns that hold something, and are not among those. One with no heading is named by its place, as #3.
func (t *Table) Unused(used []string) (unused []string) {
	for place, heading := range t.Header {
		name := cmp.Or(heading, "#"+strconv.Itoa(place+1))
		holds := func(row Row) bool { return !row.Cells[place].IsEmpty() }
		if IndexOf(used, name) < 0 && IndexOf(unused, name) < 0 && slices.ContainsFunc(t.Rows, holds) {
			unused = append(unused, name)
		}
	}
	return unused
}
