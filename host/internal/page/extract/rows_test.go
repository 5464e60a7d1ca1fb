package extract

import (
	"slices"
	"strings"
	"testing"

	"yandex-browser-mcp/host/internal/page/script"
)

// pageOf has a row for each letter, and reuses the same elements on every page.
func pageOf(letters string) (page script.PageOfRows) {
	for i, letter := range letters {
		page.Rows = append(page.Rows, script.PagedRow{Cells: []string{string(letter)}, Element: i + 1})
	}
	return page
}

func TestEachRowComesOnceAndEqualRowsAreKept(t *testing.T) {
	for _, each := range []struct{ name, pages, want, says string }{
		{"plain", "abc def g", "abcdefg", "7 rows from 3 pages"},
		{"equal rows", "aab cac", "aabcac", "6 rows from 2 pages"},
		{"a record added meanwhile", "abc cde", "abcde", "5 rows from 2 pages, without 1 that repeated the page before"},
		{"a pinned row", "Hab Hcd He", "Habcde", "6 rows from 3 pages, without 2 that repeated the page before"},
		{"load more", "aa aaaa aaaab", "aaaab", "5 rows from 3 pages"},
		{"a longer page in reused elements", "ab cde", "abcde", "5 rows from 2 pages"},
		{"back to the first page", "ab cd ab", "abcd", "4 rows from 2 pages"},
	} {
		c := newCollection()
		for letters := range strings.FieldsSeq(each.pages) {
			if page := pageOf(letters); c.isNew(page) {
				c.add(page, true)
			}
		}
		if got := strings.Join(slices.Concat(c.table(true)...), ""); got != each.want || c.String() != each.says {
			t.Errorf("%s: %s, %s", each.name, got, c)
		}
	}
}
