package extract

import (
	"slices"
	"strings"
	"testing"

	"yandex-browser-mcp/host/internal/page/script"
)

// pageOf has a row for each letter, and reuses the same elements on every page. A digit at its end is the pager's total.
func pageOf(letters string, linked bool) (page script.PageOfRows) {
	for i, letter := range letters {
		row := script.PagedRow{Cells: []string{string(letter)}, Element: i + 1}
		if linked {
			row.Links = "/" + string(letter)
		}
		if letter <= '9' {
			page.Pager.Total = int(letter - '0')
		} else {
			page.Rows = append(page.Rows, row)
		}
	}
	return page
}

func TestEachRowComesOnceAndEqualRowsAreKept(t *testing.T) {
	for _, each := range []struct {
		name, pages, want, says, doubt string
		linked                         bool
	}{
		{"plain", "abc def g", "abcdefg", "7 rows from 3 pages", "", false},
		{"equal rows", "aab cac", "aabcac", "6 rows from 2 pages", "", false},
		{"equal rows on either side of a break", "abc cde", "abccde", "6 rows from 2 pages", "same record twice", false},
		{"the same, with a total", "abc6 cde6", "abccde", "6 rows from 2 pages", "", true},
		{"equal first rows", "abc ade", "abcade", "6 rows from 2 pages", "same record twice", false},
		{"a record added meanwhile", "abc cde", "abcde", "5 rows from 2 pages, without 1 that repeated the page before", "", true},
		{"the same, by the total", "abc5 cde6", "abcde", "5 rows from 2 pages, without 1 that repeated the page before", "there are 6", false},
		{"a pinned row", "Hab Hcd He", "Habcde", "6 rows from 3 pages, without 2 that repeated the page before", "", true},
		{"load more", "aa aaaa aaaab", "aaaab", "5 rows from 3 pages", "", false},
		{"show all", "ab cd abcde", "abcde", "5 rows from 3 pages", "", false},
		{"a longer page in reused elements", "ab cde", "abcde", "5 rows from 2 pages", "", false},
		{"back to the first page", "ab cd ab", "abcd", "4 rows from 2 pages", "", false},
		{"fewer than stated", "ab5 cd5", "abcd", "4 rows from 2 pages", "there are 5", false},
	} {
		c := newCollection()
		for letters := range strings.FieldsSeq(each.pages) {
			if page := pageOf(letters, each.linked); c.isNew(page) {
				c.add(page, true)
			}
		}
		got, doubt := strings.Join(slices.Concat(c.table(true)...), ""), c.doubt()
		if got != each.want || c.String() != each.says || !strings.Contains(doubt, each.doubt) || (doubt == "") != (each.doubt == "") {
			t.Errorf("%s: %s, %s, %q", each.name, got, c, doubt)
		}
	}
}
