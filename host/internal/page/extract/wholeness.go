package extract

import (
	"fmt"

	"yandex-browser-mcp/host/internal/doctext"
)

// doubt says why a run's rows may not be the whole table, or is empty if the page has shown that they are.
func (t *turning) doubt() string {
	switch {
	case t.ending == "":
		return "the time ran out after " + t.collected.String()
	case t.collected.isAsStated():
		return ""
	case !t.atEnd:
		return t.ending
	}
	return t.collected.doubt()
}

// isAsStated reports whether there are just as many rows as the pager says.
func (c *collection) isAsStated() bool { return c.pager.Total > 0 && c.pager.Total == len(c.rows) }

// doubt is for a collection whose pages have ended.
func (c *collection) doubt() string {
	switch {
	case c.isAsStated():
		return ""
	case c.beganLate:
		return "it did not begin at the first page"
	case c.pager.Total > 0:
		return fmt.Sprintf("the pager says that there are %d", c.pager.Total)
	case c.pager.Current > 0 && c.pager.Highest > c.pager.Current:
		return fmt.Sprintf("the pager goes up to page %d", c.pager.Highest)
	case c.partial:
		return "a page drew only some of its rows"
	case c.lookAlikes > 0:
		return fmt.Sprintf("%s that the page before also had may be the same record twice, and stayed in", doctext.Count(c.lookAlikes, "row"))
	}
	return ""
}
