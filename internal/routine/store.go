package routine

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/gofrs/flock"
	"golang.org/x/text/unicode/norm"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/internal/document"
	"yandex-browser-mcp/internal/lazy"
)

const (
	routineExt = ".json"
	journalExt = ".journal"
	lockExt    = ".lock"

	maxNameLength = 60
)

// unfitName matches what some system would take for a path, a hidden file or a device.
var unfitName = lazy.Regexp(`(?i)[/\\:*?"<>|\p{C}]|^\.|\.$|^(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)`)

// Store is the folder of routines and their journals.
type Store string

func (s Store) path(name, ext string) string { return filepath.Join(string(s), name+ext) }

// Path is the file of a routine that was loaded or saved.
func (s Store) Path(r *Routine) string { return s.path(r.Name, routineExt) }

func diskError(err error) error {
	return broker.Errorf(broker.Denied, "the routines' folder cannot be used: %v. Check its free space and permissions.", err)
}

func (s Store) names() []string {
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
	for _, saved := range s.names() {
		if strings.EqualFold(norm.NFC.String(saved), name) {
			return saved, true, nil
		}
	}
	return name, false, nil
}

func (s Store) existing(given string) (string, error) {
	name, exists, err := s.resolve(given)
	if err == nil && !exists {
		next := "None is saved yet."
		if names := s.names(); len(names) > 0 {
			next = "There are: " + strings.Join(names, ", ") + "."
		}
		err = broker.Errorf(broker.NotFound, "there is no routine %q. %s", name, next)
	}
	return name, err
}

// Load reads a routine, which a person may have edited.
func (s Store) Load(given string) (*Routine, error) {
	name, err := s.existing(given)
	if err != nil {
		return nil, err
	}
	r := &Routine{Name: name}
	data, err := os.ReadFile(s.Path(r))
	if err != nil {
		return nil, diskError(err)
	}
	if err := r.decode(data); err != nil {
		return nil, refuse("%s: %s", s.Path(r), broker.AsError(err).Message)
	}
	return r, nil
}

func (r *Routine) decode(data []byte) error {
	text, err := document.DecodeText(data)
	if err != nil {
		return err
	}
	var head struct{ Format int }
	err = json.Unmarshal(text, &head)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return refuse("line %d is not valid JSON: %v. Correct it.", 1+bytes.Count(text[:syntax.Offset], []byte("\n")), err)
	}
	if head.Format > format {
		return refuse("it has format %d, from a newer release. Upgrade this program.", head.Format)
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	decoder.UseNumber()
	if err := decoder.Decode(r); err != nil {
		return refuse("%v. Correct the file, or save the routine again.", err)
	}
	if r.Format != format {
		return refuse(`it lacks "format": %d. Add that.`, format)
	}
	return r.validate()
}

// List has a line for each routine, or for what is wrong with it.
func (s Store) List() string {
	var lines []string
	for _, name := range s.names() {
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

// Show is the routine, and where to edit it.
func (s Store) Show(name string) (string, error) {
	r, err := s.Load(name)
	if err != nil {
		return "", err
	}
	return fmt.Sprintf("%s\nstarts at: %s\nfile: %s", r, r.Start, s.Path(r)), nil
}

// Save writes a routine, and records its example, if it has one. A routine that is replaced keeps its journal.
func (s Store) Save(r *Routine, example *Example, overwrite bool) error {
	name, _, err := s.resolve(r.Name)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(string(s), 0o700); err != nil {
		return diskError(err)
	}
	r.Name = name
	unlock, err := s.lock(name)
	if err != nil {
		return err
	}
	defer unlock()
	if _, err := os.Lstat(s.Path(r)); err == nil && !overwrite {
		return broker.Errorf(broker.Denied, "the routine %q exists. Choose another name, or pass overwrite: true.", name)
	}
	// The example goes first: a routine that could run without it would enter that row again.
	if example != nil {
		if err := s.recordExample(r, example); err != nil {
			return err
		}
	}
	draft := s.path(name, ".tmp")
	file, err := os.OpenFile(draft, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return diskError(err)
	}
	defer func() { _ = os.Remove(draft) }()
	_, err = file.Write(append(encode(r, "  "), '\n'))
	if err = errors.Join(err, file.Sync(), file.Close()); err == nil {
		err = os.Rename(draft, s.Path(r))
	}
	if err != nil {
		return diskError(err)
	}
	return nil
}

// Delete removes a routine, and its journal with it. It returns a line that says so.
func (s Store) Delete(given string) (string, error) {
	name, err := s.existing(given)
	if err != nil {
		return "", err
	}
	unlock, err := s.lock(name)
	if err != nil {
		return "", err
	}
	// Windows deletes no file that is open.
	defer func() { unlock(); _ = os.Remove(s.path(name, lockExt)) }()
	for _, ext := range []string{routineExt, journalExt} {
		if err := os.Remove(s.path(name, ext)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return "", diskError(err)
		}
	}
	return fmt.Sprintf("deleted routine %q, and its record of which rows are done", name), nil
}

// lock keeps other runs out, in this process and in others. The system frees it if the process dies.
func (s Store) lock(name string) (unlock func(), err error) {
	lock := flock.New(s.path(name, lockExt))
	switch taken, err := lock.TryLock(); {
	case err != nil:
		return nil, diskError(err)
	case !taken:
		return nil, broker.Errorf(broker.Busy, "the routine %q is running now. Wait for that run to end.", name)
	}
	return func() { _ = lock.Unlock() }, nil
}
