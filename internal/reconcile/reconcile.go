// Package reconcile sets two tables against each other by what their cells mean.
package reconcile

import (
	"slices"
	"strings"

	"yandex-browser-mcp/internal/table"
	"yandex-browser-mcp/internal/value"
)

// Difference is a record that one side lacks, which is then nil, or that the sides have with other values.
type Difference struct {
	Left, Right *table.Row
	// Columns are those that differ.
	Columns []Column
}

// Column is one that both sides have, with its place in each.
type Column struct {
	Name        string
	Left, Right int
}

// Outcome is what two tables have in common, and what not.
type Outcome struct {
	Key         []Column
	Same        int
	Differences []Difference
	// Unmatched names the columns that only one side has, which are not compared.
	Unmatched []string
}

// Tables pairs the rows by the key's columns, which both sides must have. With no key, a row is known by all that they
// share. ok is false if they share no column.
func Tables(left, right *table.Table, key []string) (outcome Outcome, ok bool) {
	var shared []Column
	for at, name := range left.Header {
		switch other := indexOfNth(right.Header, name, countBefore(left.Header, at)); {
		case name == "":
		case other < 0:
			outcome.Unmatched = append(outcome.Unmatched, name)
		default:
			shared = append(shared, Column{name, at, other})
		}
	}
	for at, name := range right.Header {
		if name != "" && !slices.ContainsFunc(shared, func(c Column) bool { return c.Right == at }) {
			outcome.Unmatched = append(outcome.Unmatched, name)
		}
	}
	outcome.Key = slices.DeleteFunc(slices.Clone(shared), func(c Column) bool { return len(key) > 0 && table.IndexOf(key, c.Name) < 0 })
	if len(outcome.Key) == 0 {
		return outcome, false
	}
	groups, order := map[string]*group{}, []*group{}
	for side, t := range []*table.Table{left, right} {
		for i := range t.Rows {
			id := keyOf(&t.Rows[i], outcome.Key, side)
			if groups[id] == nil {
				groups[id] = &group{}
				order = append(order, groups[id])
			}
			groups[id][side] = append(groups[id][side], &t.Rows[i])
		}
	}
	for _, g := range order {
		outcome.add(*g, shared)
	}
	return outcome, true
}

// group is each side's rows that have one key.
type group [2][]*table.Row

// add counts equal rows off against each other, since two equal payments are two. What is left is a pair only if
// there is one row on each side.
func (o *Outcome) add(g group, shared []Column) {
	if len(g[0]) > 1 || len(g[1]) > 1 {
		g = o.withoutEqual(g, shared)
	}
	if len(g[0]) == 1 && len(g[1]) == 1 {
		if columns := differing(g[0][0], g[1][0], shared); len(columns) > 0 {
			o.Differences = append(o.Differences, Difference{g[0][0], g[1][0], columns})
		} else {
			o.Same++
		}
		return
	}
	for _, row := range g[0] {
		o.Differences = append(o.Differences, Difference{Left: row})
	}
	for _, row := range g[1] {
		o.Differences = append(o.Differences, Difference{Right: row})
	}
}

func (o *Outcome) withoutEqual(g group, shared []Column) (rest group) {
	waiting, taken := map[string][]*table.Row{}, map[*table.Row]bool{}
	for _, row := range g[1] {
		id := keyOf(row, shared, 1)
		waiting[id] = append(waiting[id], row)
	}
	for _, row := range g[0] {
		id := keyOf(row, shared, 0)
		if others := waiting[id]; len(others) > 0 && len(differing(row, others[0], shared)) == 0 {
			taken[others[0]], waiting[id] = true, others[1:]
			o.Same++
		} else {
			rest[0] = append(rest[0], row)
		}
	}
	rest[1] = slices.DeleteFunc(g[1], func(row *table.Row) bool { return taken[row] })
	return rest
}

func differing(left, right *table.Row, shared []Column) (columns []Column) {
	for _, c := range shared {
		if a, b := left.Cells[c.Left], right.Cells[c.Right]; a != b && !value.Same(a, b) && !sameTick(a, b) {
			columns = append(columns, c)
		}
	}
	return columns
}

// isTick is true of yes, no and a drawn tick, but not of a number, which may be an amount.
func isTick(v value.Value) bool {
	_, ok := v.Truth()
	return ok && v.Kind() != value.KindNumber && (v.Kind() == value.KindBool || v.IsEmpty() || strings.ContainsAny(v.String(), "☑✓✔"))
}

func sameTick(a, b value.Value) bool {
	yes, _ := a.Truth()
	other, _ := b.Truth()
	return isTick(a) && isTick(b) && yes == other
}

func keyOf(row *table.Row, columns []Column, side int) string {
	var key strings.Builder
	for _, c := range columns {
		cell := row.Cells[[2]int{c.Left, c.Right}[side]]
		if isTick(cell) {
			yes, _ := cell.Truth()
			cell = value.OfBool(yes)
		}
		key.WriteString(cell.Key())
		key.WriteByte(0)
	}
	return key.String()
}

// countBefore and indexOfNth pair the columns that share a name in their order.
func countBefore(header []string, at int) (count int) {
	for i := range at {
		if table.IndexOf(header[i:i+1], header[at]) == 0 {
			count++
		}
	}
	return count
}

func indexOfNth(header []string, name string, skipped int) int {
	for i := range header {
		if table.IndexOf(header[i:i+1], name) == 0 {
			if skipped--; skipped < 0 {
				return i
			}
		}
	}
	return -1
}
