package routine

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/internal/document"
	"yandex-browser-mcp/internal/lazy"
)

// MaxRows is the most rows that one run takes.
const MaxRows = 200_000

// headerSearch is how many rows may stand above the header.
const headerSearch = 30

var (
	totalLabel  = lazy.Regexp(`(?i)^(?:итого?|всего|общий итог|(?:grand |sub)?total|sum):?$`)
	excelError  = lazy.Regexp(`^#(?:N/A|REF!|VALUE!|DIV/0!|NAME\?|NUM!|NULL!|Н/Д|ССЫЛКА!|ЗНАЧ!|ДЕЛ/0!|ИМЯ\?|ЧИСЛО!|ПУСТО!)$`)
	plainNumber = lazy.Regexp(`^-?\d[\d\p{Zs}.,]*$`)
)

// Table is the rows to run, under their header.
type Table struct {
	header []string
	rows   []document.Row
	// notes name the rows that were left out.
	notes []string
}

// foldColumn makes "Дата  счёта" and "дата_счета" the same name.
func foldColumn(name string) string {
	return strings.Map(func(r rune) rune {
		switch r = unicode.ToLower(r); {
		case unicode.IsSpace(r) || r == '_' || r == '-' || unicode.Is(unicode.Cf, r):
			return -1
		case r == 'ё':
			return 'е'
		}
		return r
	}, norm.NFKC.String(name))
}

func indexOfColumn(header []string, name string) int {
	if i := slices.Index(header, name); i >= 0 {
		return i
	}
	name = foldColumn(name)
	return slices.IndexFunc(header, func(cell string) bool { return foldColumn(cell) == name })
}

func missingFrom(header, columns []string) []string {
	return slices.DeleteFunc(slices.Clone(columns), func(name string) bool { return indexOfColumn(header, name) >= 0 })
}

func tidy(cell string) string { return norm.NFC.String(strings.TrimSpace(cell)) }

func quoteAll(names []string) string {
	quoted := make([]string, 0, len(names))
	for _, name := range names[:min(len(names), 30)] {
		quoted = append(quoted, fmt.Sprintf("%.60q", name))
	}
	return strings.Join(quoted, ", ")
}

// OneRow makes a table of one set of values.
func OneRow(values map[string]string, columns []string) (*Table, error) {
	t := &Table{header: slices.Sorted(maps.Keys(values)), rows: []document.Row{{Number: 1}}}
	if missing := missingFrom(t.header, columns); len(missing) > 0 {
		return nil, refuse("no value is given for %s. Give every column's value, or a file of rows.", quoteAll(missing))
	}
	for _, name := range t.header {
		t.rows[0].Cells = append(t.rows[0].Cells, tidy(values[name]))
	}
	return t, t.checkHeader(columns)
}

// NewTable finds the table that has the columns, and refuses one that could be misread.
func NewTable(sheets []document.Sheet, columns []string) (*Table, error) {
	if len(columns) == 0 {
		return nil, refuse("the routine has no {{Column}}, so every row would do the same. Run it without rows.")
	}
	rows, err := findTable(sheets, columns)
	if err != nil {
		return nil, err
	}
	for _, row := range rows {
		for i, cell := range row.Cells {
			row.Cells[i] = tidy(cell)
		}
	}
	t := &Table{header: rows[0].Cells, rows: rows[1:]}
	if len(t.rows) > MaxRows {
		return nil, broker.Errorf(broker.TooLarge, "the file has %d rows, over the limit of %d. Split it.", len(t.rows), MaxRows)
	}
	if err := cmp.Or(t.checkHeader(columns), t.checkWidths()); err != nil {
		return nil, err
	}
	t.leaveOutNonData(columns)
	if len(t.rows) == 0 {
		return nil, refuse("the file has no rows under its header. %s", strings.Join(t.notes, "; "))
	}
	places := t.places(columns)
	for _, row := range t.rows {
		for i, value := range pick(row, places) {
			if strings.HasPrefix(value, "#") && excelError().MatchString(value) {
				return nil, refuse("row %d has the error %s in column %q. Correct the cell.", row.Number, value, columns[i])
			}
		}
	}
	return t, nil
}

// findTable returns the header and the rows below it.
func findTable(sheets []document.Sheet, columns []string) ([]document.Row, error) {
	var table []document.Row
	var names, nearest []string
	for _, sheet := range sheets {
		if sheet.Hidden {
			continue
		}
		for i, row := range sheet.Rows[:min(len(sheet.Rows), headerSearch)] {
			missing := len(missingFrom(row.Cells, columns))
			if missing == 0 {
				table, names = sheet.Rows[i:], append(names, sheet.Name)
				break
			}
			if least := len(missingFrom(nearest, columns)); missing < least || missing == least && len(named(row.Cells)) > len(nearest) {
				nearest = named(row.Cells)
			}
		}
	}
	switch {
	case len(names) > 1:
		return nil, broker.Errorf(broker.Ambiguous, "the sheets %s all have the routine's columns. Hide the others, or save the one as its own file.", quoteAll(names))
	case len(names) == 1:
		return table, nil
	case nearest == nil:
		return nil, refuse("the file is empty. Save it again.")
	}
	return nil, refuse("the file has no column %s. Its header seems to be: %s. Rename the column in the file or the routine.",
		quoteAll(missingFrom(nearest, columns)), quoteAll(nearest))
}

func named(cells []string) []string {
	return slices.DeleteFunc(slices.Clone(cells), func(cell string) bool { return strings.TrimSpace(cell) == "" })
}

func (t *Table) checkHeader(columns []string) error {
	for _, name := range columns {
		if i := indexOfColumn(t.header, name); indexOfColumn(slices.Delete(slices.Clone(t.header), i, i+1), name) >= 0 {
			return broker.Errorf(broker.Ambiguous, "two columns are called %q. Rename the one that is not meant.", name)
		}
	}
	return nil
}

// checkWidths lets the header, or all the rows alike, end in spare separators.
func (t *Table) checkWidths() error {
	used := len(t.header)
	for used > 0 && t.header[used-1] == "" {
		used--
	}
	odd := slices.IndexFunc(t.rows, func(row document.Row) bool { return len(row.Cells) != len(t.header) })
	// A lone row with a spare cell may just as well have been shifted by a separator in a value.
	alike := odd == 0 && (len(t.rows) > 1 || len(t.rows[0].Cells) == used) && !slices.ContainsFunc(t.rows, func(row document.Row) bool {
		return len(row.Cells) != len(t.rows[0].Cells) || len(row.Cells) < used || len(named(row.Cells[used:])) > 0
	})
	if odd < 0 {
		return nil
	}
	if alike {
		t.header = t.header[:used]
		return nil
	}
	return refuse("row %d has %d cells, and the header has %d. Put quotes around a value that holds the separator, or save the file as XLSX.",
		t.rows[odd].Number, len(t.rows[odd].Cells), len(t.header))
}

// leaveOutNonData drops the rows that a person would not enter, and notes each.
func (t *Table) leaveOutNonData(columns []string) {
	places := t.places(columns)
	drop := func(reason string, test func(index int, row document.Row) bool) {
		var numbers []int
		kept := make([]document.Row, 0, len(t.rows))
		for i, row := range t.rows {
			if test(i, row) {
				numbers = append(numbers, row.Number)
			} else {
				kept = append(kept, row)
			}
		}
		if t.rows = kept; len(numbers) > 0 {
			t.notes = append(t.notes, fmt.Sprintf("left out, %s: %s", reason, rowList(numbers, briefRanges)))
		}
	}
	drop("hidden in the sheet", func(_ int, row document.Row) bool { return row.Hidden })
	drop("the header again", func(_ int, row document.Row) bool { return slices.Equal(row.Cells[:len(t.header)], t.header) })
	drop("units", func(i int, row document.Row) bool { return i == 0 && namesUnits(row, t.rows[1:]) })
	drop("totals", func(_ int, row document.Row) bool { return isTotal(named(row.Cells)) })
	drop("empty in the routine's columns", func(_ int, row document.Row) bool { return len(named(pick(row, places))) == 0 })
}

// isTotal is true of a label such as «Итого» that has nothing but numbers beside it.
func isTotal(cells []string) bool {
	return len(cells) > 1 && totalLabel().MatchString(cells[0]) &&
		!slices.ContainsFunc(cells[1:], func(cell string) bool { return !strings.ContainsAny(cell, "0123456789") })
}

// namesUnits is true of a row that has only words, and those only above columns of numbers.
func namesUnits(row document.Row, below []document.Row) bool {
	for column, cell := range row.Cells {
		notNumber := func(other document.Row) bool { return !plainNumber().MatchString(other.Cells[column]) }
		if cell != "" && (strings.ContainsAny(cell, "0123456789") || slices.ContainsFunc(below, notNumber)) {
			return false
		}
	}
	return len(below) > 0 && len(named(row.Cells)) < len(named(below[0].Cells))
}

// places says where each column is, or is nil if the table lacks one.
func (t *Table) places(columns []string) []int {
	places := make([]int, len(columns))
	for i, name := range columns {
		if places[i] = indexOfColumn(t.header, name); places[i] < 0 {
			return nil
		}
	}
	return places
}

func pick(row document.Row, places []int) []string {
	values := make([]string, len(places))
	for i, place := range places {
		values[i] = row.Cells[place]
	}
	return values
}
