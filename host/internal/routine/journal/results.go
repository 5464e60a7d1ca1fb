package journal

import (
	"bytes"
	"encoding/json"

	"yandex-browser-mcp/host/internal/routine/verdict"
)

const resultsFormat = 1

// Result is what the page said of a record, and what was read for it.
type Result struct {
	Said   string         `json:"said,omitempty"`
	Reason verdict.Reason `json:"reason,omitzero"`
	// Words are those of a report that format 1 wrote.
	Words string `json:"words,omitempty"`
	// Kept are the values of as, and Readings what the other reading steps returned.
	Kept     map[string]string `json:"kept,omitempty"`
	Readings []string          `json:"readings,omitempty"`
}

// IsZero is true of the result of a record that has none.
func (r Result) IsZero() bool {
	return r.Said+r.Words == "" && r.Reason.Cause == "" && len(r.Kept)+len(r.Readings) == 0
}

type resultLine struct {
	Format int `json:"format,omitempty"`
	Record int `json:"record,omitempty"`
	Result
}

// Results lie beside a journal, so that a run which is killed loses none.
type Results struct {
	lines
	byRecord map[int]Result
}

// OpenResults reads a file of results, or begins one. It must be closed.
func OpenResults(path string) (*Results, error) {
	r := &Results{lines: lines{path: path}, byRecord: map[int]Result{}}
	data, err := r.read()
	for text := range bytes.Lines(data) {
		var l resultLine
		// A damaged line costs one row its words, and no row its outcome.
		if json.Unmarshal(text, &l) == nil && l.Record != 0 {
			r.byRecord[l.Record] = l.Result
		}
		if l.Format > resultsFormat {
			return nil, newerFormat(path, l.Format)
		}
	}
	return r, err
}

// Close ends the writing.
func (r *Results) Close() { r.close() }

// Of is the latest result of an entry.
func (r *Results) Of(e *Entry) Result { return r.byRecord[e.Record] }

// Set replaces it. That of a routine without columns is not stored.
func (r *Results) Set(e *Entry, result Result) error {
	if r.byRecord[e.Record] = result; e.Record == 0 {
		return nil
	}
	l := resultLine{Record: e.Record, Result: result}
	if r.size == 0 {
		l.Format = resultsFormat
	}
	return appendLines(&r.lines, false, l)
}
