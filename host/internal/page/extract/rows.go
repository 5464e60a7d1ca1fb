package extract

import (
	"fmt"
	"hash/maphash"
	"slices"
	"strings"

	"yandex-browser-mcp/host/internal/doctext"
	"yandex-browser-mcp/host/internal/page/script"
)

// collection joins the pages of a table. Two rows may read the same and both be real, such as two
// equal fees, so a row is a repeat only where it stood on the page before, or where that page ended.
type collection struct {
	head, rows, foot [][]string
	// columns names the cells of a list's items.
	columns []string
	pages   int
	// repeats counts the rows left out because the pages overlapped, and footVaries says that each page had its own footer.
	repeats    int
	footVaries bool
	bytes      int

	last []script.PagedRow
	seed maphash.Seed
	// seen has a hash of each page.
	seen map[uint64]bool
}

func newCollection() *collection {
	return &collection{seed: maphash.MakeSeed(), seen: map[uint64]bool{}}
}

func sameRow(a, b script.PagedRow) bool { return slices.Equal(a.Cells, b.Cells) && a.Links == b.Links }

func sameRows(a, b []script.PagedRow) bool { return slices.EqualFunc(a, b, sameRow) }

// hash leaves out links, which often carry the page's own number.
func (c *collection) hash(rows []script.PagedRow) uint64 {
	var text strings.Builder
	for _, row := range rows {
		text.WriteString(strings.Join(row.Cells, "\x00") + "\x01")
	}
	return maphash.String(c.seed, text.String())
}

// isNew reports whether a page is none of those before, and brings a row.
func (c *collection) isNew(page script.PageOfRows) bool {
	fresh, _ := c.fresh(page.Rows, true)
	return len(fresh) > 0 && !c.seen[c.hash(page.Rows)]
}

// fresh returns the rows that the last page did not have, and how many of the others were repeats rather than kept in view.
func (c *collection) fresh(rows []script.PagedRow, sameDocument bool) (fresh []script.PagedRow, repeats int) {
	if added, ok := grown(c.last, rows); ok && sameDocument {
		return added, 0
	}
	top, bottom, shortest := 0, 0, min(len(rows), len(c.last))
	for top < shortest && sameRow(rows[top], c.last[top]) {
		top++
	}
	for top+bottom < shortest && sameRow(rows[len(rows)-1-bottom], c.last[len(c.last)-1-bottom]) {
		bottom++
	}
	fresh, before := rows[top:len(rows)-bottom], c.last[top:len(c.last)-bottom]
	if len(before) == 0 {
		return fresh, 0
	}
	// A record that was added meanwhile pushes the end of one page onto the next.
	for overlap := min(len(fresh), len(before)); overlap > 0; overlap-- {
		if sameRows(before[len(before)-overlap:], fresh[:overlap]) {
			return fresh[overlap:], top + bottom + overlap
		}
	}
	return fresh, top + bottom
}

// grown returns what "load more" has added to rows that are all still there. Their texts may have
// aged meanwhile, as "a minute ago" does, but a page that reuses its elements changes most cells.
func grown(before, now []script.PagedRow) (added []script.PagedRow, ok bool) {
	old := make(map[int]script.PagedRow, len(before))
	for _, row := range before {
		old[row.Element] = row
	}
	recognised := 0
	for _, row := range now {
		was, kept := old[row.Element]
		switch {
		case !kept:
			added = append(added, row)
		case len(was.Cells) > 0 && len(row.Cells) > 0 && was.Cells[0] == row.Cells[0] && was.Links == row.Links:
			recognised++
		}
	}
	return added, len(added) > 0 && len(now)-len(added) == len(before) && 2*recognised > len(before)
}

func (c *collection) add(page script.PageOfRows, sameDocument bool) {
	// Some tables repeat their header below the rows.
	page.Foot = slices.DeleteFunc(page.Foot, func(foot []string) bool {
		return slices.ContainsFunc(page.Head, func(head []string) bool { return slices.Equal(head, foot) })
	})
	if c.pages++; c.pages == 1 {
		c.head, c.foot = page.Head, page.Foot
	}
	fresh, repeats := c.fresh(page.Rows, sameDocument)
	// The footer of a table that has grown is of all its rows.
	if len(page.Rows)-len(fresh) == len(c.rows) {
		c.foot = page.Foot
	}
	c.footVaries = c.footVaries || !slices.EqualFunc(c.foot, page.Foot, slices.Equal)
	c.repeats += repeats
	for _, row := range fresh {
		c.rows = append(c.rows, c.inColumns(row))
		c.bytes += len(strings.Join(row.Cells, ","))
	}
	c.last, c.seen[c.hash(page.Rows)] = page.Rows, true
}

func (c *collection) inColumns(row script.PagedRow) []string {
	if row.Columns == nil {
		return row.Cells
	}
	for _, name := range row.Columns {
		if !slices.Contains(c.columns, name) {
			c.columns = append(c.columns, name)
		}
	}
	cells := make([]string, len(c.columns))
	for i, name := range row.Columns {
		cells[slices.Index(c.columns, name)] = row.Cells[i]
	}
	return cells
}

// table returns the header and the rows, and once all pages are in, the footer.
func (c *collection) table(ended bool) [][]string {
	all := slices.Concat(c.head, c.rows)
	if ended && !c.footVaries {
		all = append(all, c.foot...)
	}
	return all
}

// padded gives every row the same width, which a list's early items lack.
func padded(rows [][]string) [][]string {
	width := 0
	for _, row := range rows {
		width = max(width, len(row))
	}
	for i, row := range rows {
		rows[i] = append(slices.Clip(row), make([]string, width-len(row))...)
	}
	return rows
}

// narrowed returns the table without the columns that say nothing: those with no heading and the
// same in every row, such as its checkbox or its "Edit".
func (c *collection) narrowed(ended bool) [][]string {
	all := padded(c.table(ended))
	if len(c.head) == 0 || len(c.rows) < 2 {
		return all
	}
	kept := make([][]string, len(all))
	for column, first := range all[len(c.head)] {
		idle := true
		for i, row := range all {
			isData := i >= len(c.head) && i < len(c.head)+len(c.rows)
			idle = idle && (isData && row[column] == first || !isData && row[column] == "")
		}
		for i := 0; i < len(all) && !idle; i++ {
			kept[i] = append(kept[i], all[i][column])
		}
	}
	return kept
}

func (c *collection) String() string {
	text := fmt.Sprintf("%s from %s", doctext.Count(len(c.rows), "row"), doctext.Count(c.pages, "page"))
	if len(c.foot) > 0 && !c.footVaries {
		text += ", and a footer"
	}
	if c.repeats > 0 {
		text += fmt.Sprintf(", without %d that repeated the page before", c.repeats)
	}
	if c.footVaries {
		text += ", without the pages' own footers"
	}
	return text
}
