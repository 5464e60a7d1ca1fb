package extract

import (
	"fmt"
	"hash/maphash"
	"slices"
	"strconv"
	"strings"

	"yandex-browser-mcp/host/internal/doctext"
	"yandex-browser-mcp/host/internal/page/script"
)

// collection joins the pages of a table. Two rows may read the same and both be real, such as two
// equal fees, so a row is left out as a repeat only on evidence that it is the same record.
type collection struct {
	head, rows, foot [][]string
	// columns names the cells of a list's items.
	columns []string
	pages   int
	// repeats counts the rows left out because the pages overlapped, and footVaries says that each page had its own footer.
	repeats    int
	footVaries bool
	bytes      int
	// lookAlikes counts the rows that may be repeats, and were kept.
	lookAlikes int
	// pager is the last page's.
	pager              script.Pager
	beganLate, partial bool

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
	return len(page.Rows) > 0 && !c.seen[c.hash(page.Rows)] && (len(page.Rows) > len(c.last) || !sameRows(page.Rows, c.last[:len(page.Rows)]) || c.isNextByNumber(page))
}

// isNextByNumber reports whether the pager says that a page follows the last.
func (c *collection) isNextByNumber(page script.PageOfRows) bool {
	return c.pager.Current > 0 && page.Pager.Current == c.pager.Current+1 || c.pager.From > 0 && page.Pager.From == c.pager.From+len(c.last)
}

// fresh returns the rows that the collection does not have yet, and counts the repeats and look-alikes among the others.
func (c *collection) fresh(page script.PageOfRows, sameDocument bool) (fresh []script.PagedRow) {
	rows := page.Rows
	if added, ok := grown(c.last, rows); ok && sameDocument {
		return added
	}
	// "Show all", or a list that is drawn anew when it grows, begins with all that has been read.
	hasCells := func(row script.PagedRow, cells []string) bool { return slices.Equal(c.inColumns(row), cells) }
	if len(rows) > len(c.rows) && slices.EqualFunc(rows[:len(c.rows)], c.rows, hasCells) {
		return rows[len(c.rows):]
	}
	pushed := page.Pager.Total - c.pager.Total
	for at, row := range rows {
		earlier, overlap := c.earlierPlaceOf(rows, at)
		switch {
		case earlier < 0:
		case c.isIdentified(rows, at, earlier, sameDocument) && (overlap == 0 || page.Pager.Total == 0 || pushed > 0), overlap > 0 && overlap <= pushed:
			c.repeats++
			continue
		default:
			c.lookAlikes++
		}
		fresh = append(fresh, row)
	}
	return fresh
}

// earlierPlaceOf says where the last page had a row that may be this one, or -1. A pinned row stays at the top or the
// bottom. A record that was added meanwhile pushes the end of one page onto the next, by the overlap.
func (c *collection) earlierPlaceOf(rows []script.PagedRow, at int) (earlier, overlap int) {
	last, fromEnd := c.last, len(rows)-at
	for overlap := min(len(rows), len(last)); overlap > at; overlap-- {
		if sameRows(last[len(last)-overlap:], rows[:overlap]) {
			return len(last) - overlap + at, overlap
		}
	}
	switch {
	case at < len(last) && sameRows(rows[:at+1], last[:at+1]):
		return at, 0
	case fromEnd <= len(last) && sameRows(rows[at:], last[len(last)-fromEnd:]):
		return len(last) - fromEnd, 0
	}
	return -1, 0
}

// isIdentified reports whether two rows that read the same have a link, a key or an element that no other row shares.
func (c *collection) isIdentified(rows []script.PagedRow, at, earlier int, sameDocument bool) bool {
	marksRecords := func(mark func(script.PagedRow) string) bool {
		marked := map[string][]string{}
		for _, page := range [][]script.PagedRow{c.last, rows} {
			onPage := map[string]bool{}
			for _, row := range page {
				if cells, known := marked[mark(row)]; onPage[mark(row)] || known && !slices.Equal(cells, row.Cells) {
					return false
				}
				marked[mark(row)], onPage[mark(row)] = row.Cells, true
			}
		}
		return mark(rows[at]) != "" && mark(rows[at]) == mark(c.last[earlier]) && len(marked) > max(len(rows), len(c.last))
	}
	return marksRecords(func(row script.PagedRow) string { return row.Links }) ||
		sameDocument && marksRecords(func(row script.PagedRow) string { return strconv.Itoa(row.Element) })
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
		c.beganLate = page.Pager.Current > 1 || page.Pager.From > 1
	}
	fresh := c.fresh(page, sameDocument)
	// The footer of a table that has grown is of all its rows.
	if len(page.Rows)-len(fresh) == len(c.rows) {
		c.foot = page.Foot
	}
	c.footVaries = c.footVaries || !slices.EqualFunc(c.foot, page.Foot, slices.Equal)
	c.pager, c.partial = page.Pager, c.partial || page.Partial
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
