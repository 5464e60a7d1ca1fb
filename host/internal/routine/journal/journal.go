// Package journal remembers which records a routine has run, by hashes of their values, and finds them again in a table.
package journal

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"time"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/routine/verdict"
)

const format = 2

// State is what the journal knows of a record.
type State string

// The states.
const (
	Fresh State = ""
	// Due has been tried and is not on the site. Retry stopped a run before any input, and gets one more try unasked.
	Due   State = "due"
	Retry State = "retry"
	// Redo is to run again at the person's word.
	Redo State = "redo"
	// Begun is written before a record's first input, and Sending before the step that sends it. One that stays so was cut off.
	Begun   State = "begun"
	Sending State = "sending"
	Unknown State = "unknown"
	// Doubtful may be on the site in part, or with other values, so finding it there proves nothing.
	Doubtful State = "doubtful"
	Failed   State = "failed"
	Done     State = "done"
	// Example was done by hand, Found was on the site already, and Marked is done at the person's word.
	Example State = "example"
	Found   State = "found"
	Marked  State = "marked"
	// Held is never stored: each run finds it anew.
	Held State = "held"
	// LeftOut would be Held, but the person has said that it is not to be entered. The Notes have that.
	LeftOut State = "leftOut"
)

// IsDue is true of what a run would enter.
func (s State) IsDue() bool { return s == Fresh || s == Due || s == Retry || s == Redo }

// IsDone is true of what the site has.
func (s State) IsDone() bool { return s == Done || s == Example || s == Found || s == Marked }

// IsUnknown is true of what the site may have.
func (s State) IsUnknown() bool { return s == Begun || s == Sending || s == Unknown || s == Doubtful }

// Keying is the columns by which records are known.
type Keying struct {
	Columns []string `json:"columns,omitempty"`
	Key     []string `json:"key,omitempty"`
	// Secret columns get hashes too short to guess a value by.
	Secret []string `json:"secret,omitempty"`
}

// record is one that has been run, or is known to be on the site.
type record struct {
	ID    int   `json:"id,omitempty"`
	State State `json:"state,omitempty"`
	At    int64 `json:"at,omitempty"`
	identity
	keying *Keying
}

// line is one line of the file. It has one of the groups of members.
type line struct {
	Format int `json:"format,omitempty"`
	Keying

	record
	// Adopts names the row of format 1 that the record takes over.
	Adopts string `json:"adopts,omitempty"`

	// Row and Values are of format 1.
	Row    string   `json:"row,omitempty"`
	Values []string `json:"values,omitempty"`

	// Run says how a run with a redo ended, unless its time did.
	Run string `json:"run,omitempty"`
	// Notes replace the ones before.
	Notes  *Notes            `json:"notes,omitempty"`
	ByHand map[string][]hash `json:"byHand,omitempty"`
}

const (
	runFinished = "finished"
	runStopped  = "stopped"
)

// Notes are what runs have learned of the routine and its tabs.
type Notes struct {
	// Evidence is how the latest row that was done was seen to go in.
	Evidence verdict.Evidence `json:"evidence,omitempty"`
	// Dirty has the tabs in which a row may have left its input.
	Dirty map[int]Dirt `json:"dirty,omitempty"`
	// Finds and Misses stand for the exists that has been seen to say yes and no.
	Finds  string `json:"finds,omitempty"`
	Misses string `json:"misses,omitempty"`
	// FindsInMs is the longest that its yes has taken.
	FindsInMs int64 `json:"findsInMs,omitempty"`
	// Secret are the columns that were seen to go into a secret field, and Plain those seen to go into another.
	Secret []string `json:"secret,omitempty"`
	Plain  []string `json:"plain,omitempty"`
	// LeftOut stands for the held entries that are not to be entered.
	LeftOut []string `json:"leftOut,omitempty"`
	// Report stands for the latest report and its rows.
	Report string `json:"report,omitempty"`
}

// Dirt is what a row may have left in a tab.
type Dirt struct {
	// Until is the time in milliseconds after which a page that is loaded is clean, and Start is where the rows began.
	Until int64  `json:"until"`
	Start string `json:"start,omitempty"`
}

// Journal is a routine's.
type Journal struct {
	lines
	// Notes are stored with the next record, or by Save.
	Notes Notes
	// Failures counts the rows that went wrong since one was done.
	Failures int

	stored  []byte
	records []*record
	// keying is that of the latest records.
	keying *Keying
	// inRedo is the records that a run which is not over yet was asked to redo.
	inRedo map[int]bool
	byHand map[string][]hash
	legacy legacy
}

// Open reads a journal, or begins one. It must be closed.
func Open(path string) (*Journal, error) {
	j := &Journal{lines: lines{path: path}, inRedo: map[int]bool{}, legacy: legacy{states: map[string]State{}}}
	data, err := j.read()
	number, version := 0, 0
	for text := range bytes.Lines(data) {
		number++
		var l line
		err := json.Unmarshal(text, &l)
		if version = max(version, l.Format); version > format {
			return nil, newerFormat(path, version)
		}
		if err != nil || version == 0 || !j.fits(l) {
			return nil, broker.Errorf(broker.BadArgument, "line %d of %s is damaged, so it is not known which rows are done. "+
				"Take the rows that the site has out of the file, then delete the journal.", number, path)
		}
		if version == 1 {
			j.legacy.apply(l)
		} else {
			j.apply(l)
		}
	}
	j.stored, _ = json.Marshal(j.Notes) // they hold nothing that JSON cannot
	return j, err
}

func (j *Journal) fits(l line) bool {
	if l.Cells == nil {
		return l.ID >= 0 && l.ID <= len(j.records)
	}
	return l.ID > 0 && l.ID <= len(j.records)+1 && j.keying != nil && len(l.Cells) == len(j.keying.Columns) && (l.Also == nil || len(l.Also) == len(l.Cells))
}

// Close ends the writing.
func (j *Journal) Close() { j.close() }

// LastWritten is when an earlier run last wrote to it.
func (j *Journal) LastWritten() time.Time { return j.written }

func (j *Journal) apply(l line) {
	if l.Format != 0 {
		j.keying = &l.Keying
	}
	if l.Notes != nil {
		j.Notes = *l.Notes
	}
	if l.ByHand != nil {
		j.byHand = l.ByHand
	}
	if l.Run != "" {
		maps.DeleteFunc(j.inRedo, func(id int, _ bool) bool { return l.Run == runFinished || !j.records[id-1].State.IsDone() })
	}
	if l.ID == 0 {
		return
	}
	if l.ID > len(j.records) {
		j.records = append(j.records, &record{ID: l.ID})
	}
	r := j.records[l.ID-1]
	if r.State, r.At = l.State, l.At; l.Cells != nil {
		r.identity, r.keying = l.identity, j.keying
	}
	delete(j.legacy.states, l.Adopts)
	switch l.State {
	case Redo:
		j.inRedo[l.ID] = true
	case Done, Example:
		j.Failures = 0
	case Failed, Unknown, Doubtful:
		j.Failures++
	default:
	}
}

func (j *Journal) write(keying *Keying, added ...line) error {
	if j.keying == nil || keying != nil && !reflect.DeepEqual(j.keying, keying) {
		head := line{Format: format}
		if keying != nil {
			head.Keying = *keying
		}
		added = slices.Concat([]line{head}, added)
	}
	notes, _ := json.Marshal(j.Notes)
	if !bytes.Equal(notes, j.stored) {
		added = append(added, line{Notes: new(j.Notes)})
	}
	if len(added) == 0 {
		return nil
	}
	if err := appendLines(&j.lines, true, added...); err != nil {
		return err
	}
	j.stored = notes
	for _, l := range added {
		j.apply(l)
	}
	return nil
}

// Save stores the Notes.
func (j *Journal) Save() error { return j.write(nil) }

// Set gives entries of one table a state, on the disk first.
func (j *Journal) Set(state State, entries ...*Entry) error {
	var added []line
	var keying *Keying
	next := len(j.records)
	for _, e := range entries {
		// A routine without columns has no rows to remember, and runs whenever it is asked to.
		if len(e.Cells) == 0 {
			continue
		}
		l := line{record: record{ID: e.Record, State: state, At: time.Now().Unix()}, Adopts: e.adopts}
		if l.ID == 0 {
			next++
			l.ID = next
		}
		if !e.isStored {
			l.identity, keying = e.identity, e.keying
		}
		added = append(added, l)
	}
	if err := j.write(keying, added...); err != nil {
		return err
	}
	for i, e := range entries {
		e.State, e.Hold, e.At = state, Hold{}, time.Now()
		if len(added) > 0 {
			e.Record, e.isStored, e.adopts = added[i].ID, true, ""
		}
	}
	return nil
}

// LeaveOut remembers that held entries are not to be entered. It changes no record, since an entry may be held for another's.
func (j *Journal) LeaveOut(entries ...*Entry) error {
	for _, e := range entries {
		j.Notes.LeftOut, e.State = append(j.Notes.LeftOut, e.heldAs()), LeftOut
	}
	return j.Save()
}

// IsLeftOut is true of a held entry that LeaveOut was given.
func (j *Journal) IsLeftOut(e *Entry) bool {
	return e.State == Held && slices.Contains(j.Notes.LeftOut, e.heldAs())
}

// heldAs has the table in it for a repeated row, which in next month's table may be a new one.
func (e *Entry) heldAs() string {
	if e.Hold.Kind == Repeated {
		return fmt.Sprintf("%s-%016x", e.Name, uint64(e.Source))
	}
	return e.Name
}

// InRedo is true of an entry that an unfinished redo has named already.
func (j *Journal) InRedo(e *Entry) bool { return j.inRedo[e.Record] }

// EndRedo lets a later redo name the same records again: all of them if the run is finished, else those that are not done.
func (j *Journal) EndRedo(finished bool) error {
	switch {
	case len(j.inRedo) == 0:
		return nil
	case finished:
		return j.write(nil, line{Run: runFinished})
	}
	return j.write(nil, line{Run: runStopped})
}
