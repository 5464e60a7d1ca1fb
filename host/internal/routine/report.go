package routine

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/routine/journal"
	"yandex-browser-mcp/internal/document"
	"yandex-browser-mcp/internal/files"
)

const (
	// namePrefix keeps a spreadsheet from taking a record's name for a number.
	namePrefix = "id-"
	// maxCellRunes fits a cell of Excel even if each takes two UTF-16 units.
	maxCellRunes = 16_000
)

// report is the table of a job's rows with their outcomes, for the person. A nil report writes nothing.
type report struct {
	*job
	words wording
	path  string
	// asTyped has the values spelled as the steps enter them, and not as the file has them.
	asTyped bool
	// earlier has the page's words and the readings of a report that format 1 wrote, by a row's name.
	earlier map[string][]string
}

// openReport refuses a file that it would wrongly replace or could not write, while nothing is lost by that.
func openReport(ctx context.Context, j *job, call broker.Routine, words wording) (*report, error) {
	r := &report{job: j, words: words, path: call.Report, earlier: map[string][]string{}}
	if extension := strings.ToLower(filepath.Ext(r.path)); extension != ".csv" && extension != ".xlsx" {
		return nil, refuse("the report's name must end in .csv or .xlsx.")
	}
	existing, err := os.Stat(r.path)
	if err == nil {
		if rows, err := os.Stat(call.Rows); err == nil && os.SameFile(rows, existing) {
			return nil, refuse("the report would replace the file of rows. Give it another name.")
		}
		if !r.continues(ctx) && !call.Overwrite {
			return nil, files.ErrExists(r.path)
		}
	}
	if call.DryRun {
		return r, nil
	}
	return r, r.unsaved(tryWriting(r.path, existing != nil))
}

// tryWriting leaves the file as it is. Windows refuses one that Excel has open.
func tryWriting(path string, exists bool) error {
	if !exists {
		if err := files.WriteWhole(path, nil, false); err != nil {
			return err
		}
		return os.Remove(path)
	}
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	return file.Close()
}

func (r *report) unsaved(err error) error {
	if err == nil {
		return nil
	}
	return broker.Errorf(broker.Denied, "the report %q cannot be saved: %v. Close it if it is open, or choose another path.", r.path, err)
}

// markOf stands for a report's bytes together with the records that it is of.
func (r *report) markOf(data []byte) string {
	sum := sha256.New()
	sum.Write(data)
	for _, record := range r.records {
		sum.Write([]byte(record.Name))
	}
	return fmt.Sprintf("%.12x", sum.Sum(nil))
}

// continues reports whether the file is a report of some of the job's records.
func (r *report) continues(ctx context.Context) bool {
	data, err := ReadFile(r.path)
	if err != nil || r.markOf(data) == r.journal.Notes.Report {
		return err == nil
	}
	sheets, _, err := document.ShowSheets(ctx, data)
	if err != nil || len(sheets) != 1 || len(sheets[0].Rows) == 0 {
		return false
	}
	rows := sheets[0].Texts()
	header := rows[0]
	words, name := slices.Index(header, "The page's words"), len(header)-1
	named := map[string]bool{}
	for _, row := range rows[1:] {
		if len(row) == len(header) && strings.HasPrefix(row[name], namePrefix) {
			id := strings.TrimPrefix(row[name], namePrefix)
			if named[id] = true; words >= 0 {
				r.earlier[id] = row[words:name]
			}
		}
	}
	return slices.ContainsFunc(r.records, func(record *record) bool { return named[record.Name] || named[record.OldName] })
}

// adopt stores what only the old report has.
func (r *report) adopt() error {
	if r == nil {
		return nil
	}
	for _, record := range r.records {
		if cells := r.earlier[record.OldName]; len(cells) > 0 && record.Record != 0 && r.results.Of(record.Entry).IsZero() {
			if err := r.results.Set(record.Entry, journal.Result{Words: cells[0], Readings: cells[1:]}); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *report) write() error {
	if r == nil {
		return nil
	}
	rows := r.rows()
	var data []byte
	var err error
	if strings.EqualFold(filepath.Ext(r.path), ".csv") {
		var file *broker.Blob
		file, err = files.CSV(rows)
		data = file.Data
	} else {
		data, err = document.WriteXLSX(rows)
	}
	if err == nil {
		err = files.WriteWhole(r.path, data, true)
	}
	if err != nil {
		return r.unsaved(err)
	}
	r.journal.Notes.Report = r.markOf(data)
	return nil
}

func (r *report) rows() [][]string {
	w, variables, readings := r.words, r.routine.Variables(), 0
	for _, record := range r.records {
		readings = max(readings, len(r.results.Of(record.Entry).Readings))
	}
	header := slices.Concat([]string{w.Text("Row")}, r.Header, []string{w.Text("Outcome"), w.Text("The page's words")}, variables)
	for i := range readings {
		header = append(header, w.Sprintf("Reading %d", i+1))
	}
	secret, spellings := make([]bool, len(r.Header)), make([]string, len(r.Header))
	for place, column := range r.Header {
		if secret[place] = r.isSecret(column); r.asTyped {
			spellings[place] = r.routine.SpellingOf(column)
		}
	}
	byNumber, numbers := map[int][]string{}, []int{}
	for _, record := range r.records {
		result := r.results.Of(record.Entry)
		told := []string{w.outcome(record.State), w.about(record, result)}
		for _, name := range variables {
			told = append(told, result.Kept[name])
		}
		told = append(append(told, result.Readings...), make([]string, readings-len(result.Readings))...)
		for _, row := range record.rows {
			cells := []string{strconv.Itoa(row.Number)}
			for place, cell := range row.Cells {
				cells = append(cells, shownAs(cell, spellings[place], secret[place]))
			}
			cells = append(append(cells, told...), namePrefix+record.Name)
			for i, cell := range cells {
				if len(cell) > maxCellRunes && len([]rune(cell)) > maxCellRunes {
					cells[i] = string([]rune(cell)[:maxCellRunes]) + "…"
				}
			}
			byNumber[row.Number], numbers = cells, append(numbers, row.Number)
		}
	}
	rows := [][]string{append(header, w.Text("Row ID"))}
	for _, number := range slices.Sorted(slices.Values(numbers)) {
		rows = append(rows, byNumber[number])
	}
	return rows
}
