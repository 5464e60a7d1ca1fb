// Package history keeps, for the person alone, what agents and routines have changed: one file of JSON lines for each day.
package history

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"yandex-browser-mcp/internal/sentence"
)

const (
	format = 1
	// Kept is how long an entry is.
	Kept = 14 * 24 * time.Hour

	dayExt  = ".jsonl"
	offName = "off"
)

// Entry is one change.
type Entry struct {
	Format int       `json:"format"`
	At     time.Time `json:"at"`
	// Agent is the client's name, and Routine is set for a routine's step.
	Agent   string `json:"agent,omitempty"`
	Routine string `json:"routine,omitempty"`
	Site    string `json:"site,omitempty"`
	sentence.Deed
	// Said is the page's words, and Failed is set if the step ended with an error after its input.
	Said   string `json:"said,omitempty"`
	Failed bool   `json:"failed,omitempty"`
}

// Who names the routine, else the agent.
func (e Entry) Who(w sentence.Words) string {
	switch {
	case e.Routine != "":
		return w.Sprintf("routine «%s»", e.Routine)
	case e.Agent != "":
		return e.Agent
	}
	return w.Text("an agent")
}

// What tells of the change, and of how it went.
func (e Entry) What(w sentence.Words) string {
	text := w.Done(e.Deed)
	if e.Failed {
		text = w.Sprintf("%s, which did not go as asked", text)
	}
	if e.Said != "" {
		text = w.Sprintf("%s; the page said «%s»", text, e.Said)
	}
	return text
}

// Folder holds the history. Several hosts may add to it at once.
type Folder string

func (f Folder) path(name string) string { return filepath.Join(string(f), name) }

// IsOn is false once the person has turned it off.
func (f Folder) IsOn() bool {
	_, err := os.Stat(f.path(offName))
	return errors.Is(err, fs.ErrNotExist)
}

// Turn keeps what there is either way.
func (f Folder) Turn(on bool) error {
	if on {
		return os.RemoveAll(f.path(offName))
	}
	if err := os.MkdirAll(string(f), 0o700); err != nil {
		return err
	}
	return os.WriteFile(f.path(offName), nil, 0o600)
}

// Add appends entries of one moment, unless the history is off.
func (f Folder) Add(entries ...Entry) error {
	if len(entries) == 0 || !f.IsOn() {
		return nil
	}
	// A crash may have left the last line without its end.
	lines := bytes.NewBufferString("\n")
	for _, entry := range entries {
		entry.Format = format
		if err := json.NewEncoder(lines).Encode(entry); err != nil {
			return err
		}
	}
	if err := os.MkdirAll(string(f), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(f.path(entries[0].At.UTC().Format(time.DateOnly)+dayExt), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(lines.Bytes())
	return errors.Join(err, file.Close())
}

// days lists the files, the latest first.
func (f Folder) days() (names []string) {
	entries, _ := os.ReadDir(string(f)) // there is no folder before the first change
	for _, entry := range slices.Backward(entries) {
		if strings.HasSuffix(entry.Name(), dayExt) {
			names = append(names, entry.Name())
		}
	}
	return names
}

// Forget deletes the days that began before then.
func (f Folder) Forget(before time.Time) (err error) {
	for _, name := range f.days() {
		if day, _ := time.Parse(time.DateOnly+dayExt, name); day.Before(before) {
			err = errors.Join(err, os.Remove(f.path(name)))
		}
	}
	return err
}

// Find gives the entries since then whose words have every word of the query, the latest first. A limit of 0 is none.
func (f Folder) Find(w sentence.Words, since time.Time, query string, limit int) (found []Entry, err error) {
	if oldest := time.Now().Add(-Kept); since.Before(oldest) {
		since = oldest
	}
	sought := strings.Fields(fold(query))
	for _, name := range f.days() {
		data, err := os.ReadFile(f.path(name))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		for _, line := range slices.Backward(bytes.Split(data, []byte("\n"))) {
			var entry Entry
			// A line that a crash cut short, or that a newer release wrote, is passed over.
			if json.Unmarshal(line, &entry) != nil || entry.Format != format || entry.At.Before(since) {
				continue
			}
			text := fold(entry.Who(w) + " " + entry.Site + " " + entry.What(w))
			if slices.ContainsFunc(sought, func(word string) bool { return !strings.Contains(text, word) }) {
				continue
			}
			if found = append(found, entry); len(found) == limit {
				return found, nil
			}
		}
	}
	return found, nil
}

func fold(text string) string { return strings.ReplaceAll(strings.ToLower(text), "ё", "е") }
