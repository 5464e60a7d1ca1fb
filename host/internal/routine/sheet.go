package routine

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/routine/journal"
	"yandex-browser-mcp/host/internal/routine/recipe"
	"yandex-browser-mcp/host/internal/step/template"
	"yandex-browser-mcp/internal/document"
	"yandex-browser-mcp/internal/table"
	"yandex-browser-mcp/internal/value"
)

// sheet is a table's rows, gathered into a routine's records.
type sheet struct {
	*table.Table
	routine *recipe.Routine
	records []*record
	// perLine is true of the places of those columns that each line has for itself.
	perLine []bool
	// leftOut counts the rows that do not meet where.
	leftOut int
}

// record is one row, or the rows that are one document's lines.
type record struct {
	*journal.Entry
	rows []table.Row
	// flaw is why the table alone says that it must not be sent unasked.
	flaw flaw
	// excluded records do not meet where. They are still looked up, or the journal would miss them.
	excluded bool
	// doneBefore is set for one that was done when the run began.
	doneBefore bool
}

// flaw has one of its members set.
type flaw struct {
	shape string
	noKey bool
	// keyOf is an earlier row with the same key, and disagrees a column in which one record's lines differ.
	keyOf     int
	disagrees string
}

func (r *record) number() int { return r.rows[0].Number }

func newSheet(routine *recipe.Routine, t *table.Table) *sheet {
	s := &sheet{Table: t, routine: routine, perLine: make([]bool, len(t.Header))}
	head := routine.HeadColumns()
	for place, column := range t.Header {
		s.perLine[place] = routine.HasLines() && table.IndexOf(head, column) < 0
	}
	return s
}

// ReadFile reads a file of rows.
func ReadFile(path string) ([]byte, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, broker.Errorf(broker.NotFound, "there is no file %q. Check the path.", path)
	case err == nil && !info.Mode().IsRegular():
		return nil, refuse("%q is not a file. Name a spreadsheet or a CSV file.", path)
	case err == nil:
		if err := document.CheckSize(info.Size()); err != nil {
			return nil, err
		}
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, broker.Errorf(broker.Denied, "%q cannot be read: %v. Close it if it is open, or check its permissions.", path, err)
	}
	return data, nil
}

// tableOfValues is one row, or one document's lines.
func tableOfValues(call broker.Routine, columns []string) (*table.Table, error) {
	lines, _, err := recipe.LinesOf(call.Values)
	if err != nil {
		return nil, err
	}
	if lines == nil {
		return table.One(nil, columns)
	}
	var whole *table.Table
	for i, line := range lines {
		one, err := table.One(line, columns)
		if err != nil {
			return nil, err
		}
		if one.Rows[0].Number = i + 1; whole == nil {
			whole = one
		} else {
			whole.Rows = append(whole.Rows, one.Rows...)
		}
	}
	return whole, nil
}

// gather makes the records. A line whose key and head are blank goes on with the document above it.
func (s *sheet) gather(where template.Conditions, now time.Time) error {
	key, byKey, hasLines := s.Places(s.routine.Key), map[string]*record{}, s.routine.HasLines()
	head := s.Places(s.routine.HeadColumns())
	var latest *record
	for _, row := range s.Rows {
		filled := func(place int) bool { return !row.Cells[place].IsEmpty() }
		var parts []string
		for _, place := range key {
			parts = append(parts, row.Cells[place].Key())
		}
		name, hasKey := strings.Join(parts, "\x00"), slices.ContainsFunc(key, filled)
		earlier := byKey[name]
		if !slices.ContainsFunc(head, filled) && row.Held == "" {
			earlier = latest
		}
		if hasLines && earlier != nil {
			latest, earlier.rows = earlier, append(earlier.rows, row)
			continue
		}
		latest = &record{rows: []table.Row{row}}
		switch {
		case len(key) > 0 && !hasKey:
			latest.flaw.noKey = true
		case len(key) > 0 && earlier != nil:
			latest.flaw.keyOf = earlier.number()
		case len(key) > 0:
			byKey[name] = latest
		}
		s.records = append(s.records, latest)
	}
	for _, r := range s.records {
		if err := s.filter(r, where, now); err != nil {
			return err
		}
		s.findFlaw(r, head)
	}
	return nil
}

func (s *sheet) filter(r *record, where template.Conditions, now time.Time) error {
	if len(where) == 0 {
		return nil
	}
	var kept []table.Row
	for line, row := range r.rows {
		holds, err := where.Hold(withMoments(s.values(r, line), now))
		if err != nil && row.Held == "" {
			return refuse("row %d, where: %s Correct the row or the condition. Nothing was sent.", row.Number, broker.AsError(err).Message)
		}
		if !holds && err == nil {
			s.leftOut++
			continue
		}
		// The line that is left out may be the one that has the document's head.
		row.Cells = slices.Clone(row.Cells)
		for place := range row.Cells {
			row.Cells[place] = s.cell(r, line, place)
		}
		kept = append(kept, row)
	}
	if r.excluded = kept == nil; !r.excluded {
		r.rows = kept
	}
	return nil
}

func withMoments(values template.Values, now time.Time) template.Values {
	return func(name string) value.Value {
		if moment, ok := template.Moment(name, now); ok {
			return moment
		}
		return values(name)
	}
}

func (s *sheet) findFlaw(r *record, head []int) {
	for _, row := range r.rows {
		if row.Held != "" {
			r.flaw = flaw{shape: row.Held}
			return
		}
		for _, place := range head {
			if cell := row.Cells[place]; len(r.rows) > 1 && !cell.IsEmpty() && !value.Same(cell, s.cell(r, 0, place)) {
				r.flaw = flaw{disagrees: s.Header[place]}
			}
		}
	}
}

// cell takes a document's own value from whichever of its lines has it.
func (s *sheet) cell(r *record, line, place int) value.Value {
	if !s.perLine[place] {
		line = max(0, slices.IndexFunc(r.rows, func(row table.Row) bool { return !row.Cells[place].IsEmpty() }))
	}
	return r.rows[line].Cells[place]
}

func (s *sheet) values(r *record, line int) template.Values {
	return func(name string) value.Value {
		place := slices.Index(s.Header, name)
		if place < 0 {
			place = table.IndexOf(s.Header, name)
		}
		if place < 0 {
			return value.Value{}
		}
		return s.cell(r, line, place)
	}
}

// forJournal gives a document's lines in an order of their own, so that sorting the table changes no record.
func (s *sheet) forJournal() *journal.Table {
	t := &journal.Table{Header: s.Header, Literal: !s.routine.Alters()}
	used, sorted := s.Places(s.routine.Columns()), map[*record][]table.Row{}
	for _, r := range s.records {
		if t.Numbers = append(t.Numbers, r.number()); len(r.rows) > 1 {
			sorted[r] = slices.SortedStableFunc(slices.Values(r.rows), func(a, b table.Row) int {
				for _, place := range used {
					if order := strings.Compare(a.Cells[place].Key(), b.Cells[place].Key()); order != 0 && s.perLine[place] {
						return order
					}
				}
				return 0
			})
		}
	}
	t.Cell = func(index, place int) (cell []value.Value) {
		r := s.records[index]
		if len(r.rows) == 1 {
			return r.rows[0].Cells[place : place+1]
		}
		if !s.perLine[place] {
			return []value.Value{s.cell(r, 0, place)}
		}
		for _, row := range sorted[r] {
			cell = append(cell, row.Cells[place])
		}
		return cell
	}
	return t
}

func printedIn(ctx context.Context, data []byte) func([]string) map[int][]string {
	return func(columns []string) map[int][]string {
		printed, _ := table.AsPrinted(ctx, data, columns) // a file that version could not read has no rows of its time
		return printed
	}
}
