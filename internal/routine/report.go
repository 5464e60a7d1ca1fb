package routine

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"yandex-browser-mcp/internal/document"
)

const (
	outcomeColumn = "Outcome"
	wordsColumn   = "The page's words"
	// keyColumn lets a later run find a row's results again, which the journal does not hold.
	keyColumn = "Row ID"
	keyPrefix = "id-"
	// maxCellRunes fits a cell of Excel even if each takes two UTF-16 units.
	maxCellRunes = 16_000
)

// Report is the table of a job's rows with their outcomes. A nil Report keeps and writes nothing.
type Report struct {
	save func(rows [][]string) error
	// results holds the page's words, then the readings, by a row's key.
	results map[string][]string
}

// NewReport makes a report that is written whole, by save, each time.
func NewReport(save func(rows [][]string) error) *Report {
	return &Report{save: save, results: map[string][]string{}}
}

// Continue takes over the results in a file, and reports whether that was a report of some of the job's rows.
func (r *Report) Continue(sheets []document.Sheet, j *Job) bool {
	if len(sheets) != 1 || len(sheets[0].Rows) == 0 {
		return false
	}
	header := sheets[0].Rows[0].Cells
	words, key := -1, len(header)-1
	for i, name := range header {
		if name == wordsColumn {
			words = i
		}
	}
	if words < 0 || header[key] != keyColumn {
		return false
	}
	for _, row := range sheets[0].Rows[1:] {
		if len(row.Cells) == len(header) {
			r.results[strings.TrimPrefix(row.Cells[key], keyPrefix)] = row.Cells[words:key]
		}
	}
	return slices.ContainsFunc(j.keys, func(key string) bool { return r.results[key] != nil })
}

func (r *Report) add(key string, a Attempt) {
	if r == nil {
		return
	}
	cells := append([]string{a.words()}, a.Readings...)
	for i, cell := range cells {
		if runes := []rune(cell); len(runes) > maxCellRunes {
			cells[i] = string(runes[:maxCellRunes]) + "…"
		}
	}
	r.results[key] = cells
}

func (r *Report) write(j *Job) error {
	if r == nil {
		return nil
	}
	width := 1
	for _, key := range j.keys {
		width = max(width, len(r.results[key]))
	}
	header := slices.Concat([]string{"Row"}, j.table.header, []string{outcomeColumn, wordsColumn})
	for i := 1; i < width; i++ {
		header = append(header, fmt.Sprint("Reading ", i))
	}
	rows := [][]string{append(header, keyColumn)}
	for i, row := range j.table.rows {
		results := make([]string, width)
		copy(results, r.results[j.keys[i]])
		rows = append(rows, slices.Concat(
			[]string{strconv.Itoa(row.Number)}, row.Cells[:len(j.table.header)], []string{j.states[i].outcome()}, results, []string{keyPrefix + j.keys[i]}))
	}
	return r.save(rows)
}
