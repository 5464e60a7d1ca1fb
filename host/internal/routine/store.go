// Package routine repeats saved steps for each row of a table, and enters no row twice.
package routine

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/gofrs/flock"
	"github.com/natefinch/atomic"
	"golang.org/x/text/unicode/norm"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/routine/journal"
	"yandex-browser-mcp/host/internal/routine/recipe"
	"yandex-browser-mcp/host/internal/step/template"
	"yandex-browser-mcp/internal/document"
	"yandex-browser-mcp/internal/lazy"
)

const (
	routineExt = ".json"
	journalExt = ".journal"
	resultsExt = ".results"
	lockExt    = ".lock"

	// RowsExt is for the copy of the file that the person gave on the page, and DeskExt for what else that page keeps.
	RowsExt = ".rows"
	DeskExt = ".desk"

	maxNameLength = 60
)

// unfitName matches what some system would take for a path, a hidden file or a device.
var unfitName = lazy.Regexp(`(?i)[/\\:*?"<>|\p{C}]|^\.|\.$|^(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)`)

// Store is the folder of routines and their journals.
type Store string

// Path is one of a routine's files.
func (s Store) Path(name, ext string) string { return filepath.Join(string(s), name+ext) }

func refuse(format string, args ...any) error {
	return broker.Errorf(broker.BadArgument, format, args...)
}

// Names lists the routines.
func (s Store) Names() []string {
	entries, _ := os.ReadDir(string(s)) // there is no folder before the first routine
	var names []string
	for _, entry := range entries {
		if name, ok := strings.CutSuffix(entry.Name(), routineExt); ok && !entry.IsDir() {
			names = append(names, name)
		}
	}
	return names
}

// resolve returns the name as it is spelled on disk, so that case matters on no system.
func (s Store) resolve(given string) (name string, exists bool, err error) {
	name = norm.NFC.String(strings.TrimSpace(given))
	if name == "" || utf8.RuneCountInString(name) > maxNameLength || unfitName().MatchString(name) {
		return "", false, refuse(`%.80q cannot name a routine. Use up to %d letters, digits and spaces, not a path.`, given, maxNameLength)
	}
	for _, saved := range s.Names() {
		if strings.EqualFold(norm.NFC.String(saved), name) {
			return saved, true, nil
		}
	}
	return name, false, nil
}

// Existing is a routine's name as it is stored.
func (s Store) Existing(given string) (string, error) {
	name, exists, err := s.resolve(given)
	if err == nil && !exists {
		next := "None is saved yet."
		if names := s.Names(); len(names) > 0 {
			next = "There are: " + strings.Join(names, ", ") + "."
		}
		err = broker.Errorf(broker.NotFound, "there is no routine %q. %s", name, next)
	}
	return name, err
}

// Load reads a routine, which a person may have edited.
func (s Store) Load(given string) (*recipe.Routine, error) {
	name, err := s.Existing(given)
	if err != nil {
		return nil, err
	}
	data, err := os.ReadFile(s.Path(name, routineExt))
	if err != nil {
		return nil, journal.DiskError(err)
	}
	var r *recipe.Routine
	if data, err = document.DecodeText(data); err == nil {
		r, err = recipe.Decode(name, data)
	}
	if err != nil {
		return nil, refuse("%s: %s", s.Path(name, routineExt), broker.AsError(err).Message)
	}
	return r, nil
}

// Mark stands for a routine as it is written now.
func (s Store) Mark(name string) string {
	data, _ := os.ReadFile(s.Path(name, routineExt)) // a file that cannot be read has a mark of its own
	return fmt.Sprintf("%.16x", sha256.Sum256(data))
}

// ChangedAt is when a routine, its journal or its rows last changed.
func (s Store) ChangedAt(name string) (latest time.Time) {
	for _, ext := range []string{routineExt, journalExt, RowsExt} {
		if info, err := os.Stat(s.Path(name, ext)); err == nil && info.ModTime().After(latest) {
			latest = info.ModTime()
		}
	}
	return latest
}

func (s Store) write(r *recipe.Routine) error {
	if err := atomic.WriteFile(s.Path(r.Name, routineExt), bytes.NewReader(append(template.Encode(r, "  "), '\n'))); err != nil {
		return journal.DiskError(err)
	}
	return nil
}

// list has a line for each routine, or for what is wrong with it.
func (s Store) list() string {
	var lines []string
	for _, name := range s.Names() {
		if r, err := s.Load(name); err != nil {
			lines = append(lines, fmt.Sprintf("routine %q cannot be used: %s", name, broker.AsError(err).Message))
		} else {
			lines = append(lines, r.Outline())
		}
	}
	if len(lines) == 0 {
		return "no routines are saved"
	}
	return strings.Join(lines, "\n")
}

// show is the routine, and where to edit it.
func (s Store) show(name string) (string, error) {
	r, err := s.Load(name)
	if err != nil {
		return "", err
	}
	return fmt.Sprintf("%s\nstarts at: %s\nfile: %s", r, r.Start, s.Path(r.Name, routineExt)), nil
}

// delete removes a routine, and its journal with it. It returns a line that says so.
func (s Store) delete(given string) (string, error) {
	name, err := s.Existing(given)
	if err != nil {
		return "", err
	}
	unlock, err := s.lock(name)
	if err != nil {
		return "", err
	}
	// Windows deletes no file that is open.
	defer func() { unlock(); _ = os.Remove(s.Path(name, lockExt)) }()
	for _, ext := range []string{routineExt, journalExt, resultsExt, RowsExt, DeskExt} {
		if err := os.Remove(s.Path(name, ext)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return "", journal.DiskError(err)
		}
	}
	return fmt.Sprintf("deleted routine %q, and its record of which rows are done", name), nil
}

// lock keeps other runs out, in this process and in others. The system frees it if the process dies.
func (s Store) lock(name string) (unlock func(), err error) {
	lock := flock.New(s.Path(name, lockExt))
	switch taken, err := lock.TryLock(); {
	case err != nil:
		return nil, journal.DiskError(err)
	case !taken:
		return nil, broker.Errorf(broker.Busy, "the routine %q is running now. Wait for that run to end.", name)
	}
	return func() { _ = lock.Unlock() }, nil
}
