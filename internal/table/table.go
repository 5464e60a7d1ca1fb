// Package table finds the records in a file or a page's table, and refuses what could be misread.
package table

import (
	"context"
	"maps"
	"slices"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/internal/document"
	"yandex-browser-mcp/internal/document/sheet"
	"yandex-browser-mcp/internal/value"
)

// MaxRows is the most rows that one run takes.
const MaxRows = 200_000

// Table is the records under their header.
type Table struct {
	Header []string
	Rows   []Row
	// Notes name what was left out.
	Notes []string
	wording
	// finer has, for each column whose format hides decimals, the first such row.
	finer map[int]int
}

// Row is one line of a [Table].
type Row struct {
	// Number is the one that a spreadsheet shows beside the row.
	Number int
	// Cells are as many as the header's.
	Cells []value.Value
	// Held, if not empty, says why the line may be no record.
	Held string
}

// Option tells more of what the rows are for.
type Option func(*reading)

// Key names the columns that tell one record from another. A line without them may go on with the record above.
func Key(columns ...string) Option { return func(r *reading) { r.key = columns } }

// Read finds the table that has the columns in a file of any format. With no columns, it is the file's one table.
func Read(ctx context.Context, data []byte, columns []string, options ...Option) (*Table, error) {
	r := newReading(columns, options)
	sheets, others, err := document.ReadSheets(ctx, data)
	if err != nil {
		return nil, r.unreadable(err)
	}
	var names []string
	for _, member := range others {
		names = append(names, member.Name)
	}
	if len(sheets) == 0 && len(names) > 0 {
		return nil, r.refuse("the ZIP has no spreadsheet that is read, only %s. Save the rows as XLSX or CSV.", quoteAll(names))
	}
	t, err := r.read(sheets)
	if err == nil && len(names) > 0 {
		t.Notes = append(t.Notes, r.Sprintf("left out, other files in the ZIP: %s", quoteAll(names)))
	}
	return t, err
}

// FromText is Read for a page's table, whose header comes first.
func FromText(rows [][]string, columns []string, options ...Option) (*Table, error) {
	var page sheet.Sheet
	for i, texts := range rows {
		row := sheet.Row{Number: i + 1, Cells: make([]value.Value, len(texts))}
		for column, text := range texts {
			row.Cells[column] = value.Parse(text)
			if damage := sheet.DamageOf(row.Cells[column]); damage != sheet.Sound {
				page.Faults = append(page.Faults, sheet.Fault{Row: row.Number, Column: column, Damage: damage})
			}
		}
		if countFilled(row.Cells) > 0 {
			page.Rows = append(page.Rows, row)
		}
	}
	r := newReading(columns, options)
	r.ofPage = true
	return r.read([]sheet.Sheet{page})
}

// One makes a table of one set of values.
func One(values map[string]string, columns []string) (*Table, error) {
	t := &Table{Header: slices.Sorted(maps.Keys(values)), Rows: []Row{{Number: 1}}}
	if missing := slices.DeleteFunc(slices.Clone(columns), func(name string) bool { return IndexOf(t.Header, name) >= 0 }); len(missing) > 0 {
		return nil, t.refuse("no value is given for %s. Give every column's value, or a file of rows.", quoteAll(missing))
	}
	for _, name := range t.Header {
		t.Rows[0].Cells = append(t.Rows[0].Cells, value.Parse(tidy(values[name])))
	}
	return t, t.checkDoubles(t.Header, columns)
}

// AsPrinted gives a file's rows by number, with the text that version 0.2 made of the cells in those columns.
// Its journals hold hashes of that text.
func AsPrinted(ctx context.Context, data []byte, columns []string) (map[int][]string, error) {
	return document.AsPrinted(ctx, data, columns)
}

// Places says where each column is, or is nil if the table lacks one.
func (t *Table) Places(columns []string) []int {
	places := make([]int, len(columns))
	for i, name := range columns {
		if places[i] = IndexOf(t.Header, name); places[i] < 0 {
			return nil
		}
	}
	return places
}

// reading makes a table of a sheet.
type reading struct {
	Table
	columns, key []string
	ofPage       bool
	// used are the places of the columns.
	used []int
}

func newReading(columns []string, options []Option) *reading {
	r := &reading{columns: columns}
	for _, apply := range options {
		apply(r)
	}
	return r
}

func (r *reading) read(sheets []sheet.Sheet) (*Table, error) {
	source, head, err := r.findHeader(sheets, r.columns)
	if err != nil {
		return nil, err
	}
	if len(head.below) > MaxRows {
		return nil, broker.Errorf(broker.TooLarge, "%s", r.Sprintf("the file has %d rows, over the limit of %d. Split it.", len(head.below), MaxRows))
	}
	if r.Header, r.Notes, err = head.names(r.wording, r.columns); err != nil {
		return nil, err
	}
	r.used, r.finer = r.Places(r.columns), source.Finer
	short, err := r.takeLines(source, head)
	if err != nil {
		return nil, err
	}
	doubt := r.settleNotation(source.Separator)
	r.holdOddLines(short)
	if len(r.Rows) == 0 {
		return nil, r.refuse("the file has no rows under its header. Check that it is the right one.%s", inBrackets(r.Notes))
	}
	if err := r.checkCells(source.Faults, doubt); err != nil {
		return nil, err
	}
	return &r.Table, nil
}

// leaveOut notes the rows that are not in the table.
func (r *reading) leaveOut(reason string, numbers []int) {
	if len(numbers) > 0 {
		r.Notes = append(r.Notes, r.Sprintf("left out, %s: %s", reason, r.rowList(numbers, 40)))
	}
}

func countFilled(cells []value.Value) (count int) {
	for _, cell := range cells {
		if !cell.IsEmpty() {
			count++
		}
	}
	return count
}
