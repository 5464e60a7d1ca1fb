package routine

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// state is what the journal knows of a row.
type state string

const (
	fresh state = ""
	// begun is written before a row's first input. A row that stays so was cut off.
	begun  state = "begun"
	done   state = "done"
	failed state = "failed"
	// example was done by hand, and likeExample may be that row in another spelling.
	example     state = "example"
	likeExample state = "likeExample"
	// redone was begun before, and is to run again at the person's word.
	redone state = "redo"
	// retried stopped a run before anything was entered, and gets one more try unasked.
	retried state = "retry"
)

func (s state) isDone() bool { return s == done || s == example }

func (s state) isDue() bool { return s == fresh || s == redone || s == retried }

// entry is one line of a journal.
type entry struct {
	Format int `json:"format,omitempty"`
	// Columns are those that the following rows' keys are made of.
	Columns []string `json:"columns,omitempty"`
	Row     string   `json:"row,omitempty"`
	State   state    `json:"state,omitempty"`
	// Dirty says that a row may have left its input in the page.
	Dirty bool `json:"dirty,omitempty"`
	// Values are the hashes of the example's values.
	Values []string `json:"values,omitempty"`
	// Run says how a run with a redo ended, unless its time did.
	Run string `json:"run,omitempty"`
}

const (
	runFinished = "finished"
	runStopped  = "stopped"
)

// journal is a file that is only appended to. Whoever writes to it holds the routine's lock.
type journal struct {
	path string
	// file is nil until the first write. size is that of the whole lines.
	file    *os.File
	size    int64
	written time.Time

	states map[string]state
	// inRedo is the rows that a run which is not over yet was asked to redo.
	inRedo map[string]bool
	// keyings are the lists of columns that rows have been known by, the present one last.
	keyings []keying
	// exampleValues is set until a run has looked for the example.
	exampleValues []string
	// dirty is the latest row entry's, and failures counts those since a row was done.
	dirty    bool
	failures int
}

type keying struct {
	columns []string
	hasRun  bool
}

func (s Store) readJournal(name string) (*journal, error) {
	j := &journal{path: s.path(name, journalExt), states: map[string]state{}, inRedo: map[string]bool{}}
	data, err := os.ReadFile(j.path)
	if errors.Is(err, fs.ErrNotExist) {
		return j, nil
	}
	if err != nil {
		return nil, diskError(err)
	}
	if info, err := os.Stat(j.path); err == nil {
		j.written = info.ModTime()
	}
	// A line that was cut short was never flushed, so nothing was done on the strength of it.
	data = data[:bytes.LastIndexByte(data, '\n')+1]
	j.size = int64(len(data))
	number := 0
	for line := range bytes.Lines(data) {
		number++
		var e entry
		err := json.Unmarshal(line, &e)
		if e.Format > format {
			return nil, refuse("%s has format %d, from a newer release. Upgrade this program.", j.path, e.Format)
		}
		if err != nil || e.Row != "" && len(j.keyings) == 0 {
			return nil, refuse("line %d of %s is damaged, so it is not known which rows are done. "+
				"Take the rows that the site has out of the file, then delete the journal.", number, j.path)
		}
		j.apply(e)
	}
	return j, nil
}

func (j *journal) apply(e entry) {
	if e.Columns != nil {
		j.keyings = append(j.keyings, keying{columns: e.Columns})
	}
	if e.Run != "" {
		maps.DeleteFunc(j.inRedo, func(row string, _ bool) bool { return e.Run == runFinished || !j.states[row].isDone() })
	}
	if e.Row == "" {
		return
	}
	j.states[e.Row], j.dirty, j.exampleValues = e.State, e.Dirty, e.Values
	switch e.State {
	case begun:
		j.keyings[len(j.keyings)-1].hasRun = true
	case redone:
		j.inRedo[e.Row] = true
	case done, example:
		j.failures = 0
	case failed:
		j.failures++
	}
}

// record returns once the entries are on the disk. Their keys are made of columns.
func (j *journal) record(columns []string, entries ...entry) error {
	if len(j.keyings) == 0 || !slices.Equal(j.keyings[len(j.keyings)-1].columns, columns) {
		entries = append([]entry{{Format: format, Columns: columns}}, entries...)
	}
	var lines []byte
	for _, e := range entries {
		lines = append(append(lines, encode(e, "")...), '\n')
	}
	if err := j.append(lines); err != nil {
		return diskError(err)
	}
	for _, e := range entries {
		j.apply(e)
	}
	return nil
}

func (j *journal) append(lines []byte) (err error) {
	if j.file == nil {
		if j.file, err = os.OpenFile(j.path, os.O_WRONLY|os.O_CREATE, 0o600); err != nil {
			return err
		}
		if err := j.file.Truncate(j.size); err != nil {
			return err
		}
		// A new file's name must outlast a power cut too. Windows has no way to flush a folder, and no need.
		if folder, err := os.Open(filepath.Dir(j.path)); err == nil {
			_, _ = folder.Sync(), folder.Close()
		}
	}
	if _, err := j.file.WriteAt(lines, j.size); err != nil {
		return err
	}
	j.size += int64(len(lines))
	return j.file.Sync()
}

func (j *journal) close() {
	if j.file != nil {
		_ = j.file.Close() // every write has been flushed
	}
}

// statesOf looks up each row, also by the columns that the routine had before it was edited.
func (j *journal) statesOf(t *Table, columns, keys []string) ([]state, error) {
	states := make([]state, len(keys))
	lookUp := func(keys []string) {
		for i, key := range keys {
			if known, ok := j.states[key]; ok {
				states[i] = known
			}
		}
	}
	for _, earlier := range j.keyings {
		if slices.Equal(earlier.columns, columns) {
			continue
		}
		earlierKeys := t.keys(earlier.columns)
		// As many columns under other names are taken for the same ones, renamed.
		renamed := len(earlier.columns) == len(columns) || slices.ContainsFunc(j.keyings, func(other keying) bool {
			return len(other.columns) == len(earlier.columns) && t.places(other.columns) != nil
		})
		if earlierKeys == nil && earlier.hasRun && !renamed {
			return nil, refuse("earlier rows were known by the column %s too, and without it they might be entered twice. "+
				"Keep that column, or save the routine under a new name for rows that are all new.", quoteAll(missingFrom(t.header, earlier.columns)))
		}
		lookUp(earlierKeys)
	}
	lookUp(keys)
	return states, nil
}
