package install

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"yandex-browser-mcp/internal/home"
)

// Report says what Install or Uninstall did, or in a dry run would do, and what is left to the user.
type Report struct {
	Home      string   `json:"home"`
	Binary    string   `json:"binary"`
	Extension string   `json:"extension"`
	DryRun    bool     `json:"dryRun"`
	Changes   []Change `json:"changes"`
	// Browsers are those for which the host is, or was, registered.
	Browsers []BrowserStep `json:"browsers"`
	// Restart names the clients whose config changed.
	Restart []string `json:"restart,omitempty"`
	Notes   []string `json:"notes,omitempty"`
	Config  *Config  `json:"config,omitempty"`
}

// Change is one file or registry key that was touched.
type Change struct {
	// Action is write, remove or restore.
	Action string `json:"action"`
	What   string `json:"what"`
	Path   string `json:"path"`
}

// BrowserStep is what the user has to do with the extension in one browser.
type BrowserStep struct {
	Kind           string `json:"kind"`
	Name           string `json:"name"`
	ExtensionsPage string `json:"extensionsPage"`
	Step           Step   `json:"step"`
}

// Step is something that only the user can do, on a browser's extensions page.
type Step string

// The steps.
const (
	StepNone   Step = "none"
	StepLoad   Step = "load"
	StepEnable Step = "enable"
	StepReload Step = "reload"
	StepRemove Step = "remove"
)

// job is one run of Install or Uninstall. Every change goes through do.
type job struct {
	machine
	dir    home.Dir
	record record
	report Report
	// recording saves the record before each change, so that an interrupted install can be undone.
	recording bool
}

func (m machine) newJob(dir home.Dir, dryRun bool) (*job, error) {
	installed, err := readRecord(dir)
	return &job{machine: m, dir: dir, record: installed, report: Report{
		Home: string(dir), Binary: dir.Binary(), Extension: dir.Extension(), DryRun: dryRun,
		Changes: []Change{}, Browsers: []BrowserStep{},
	}}, err
}

func (j *job) do(change Change, work func() error) error {
	if !j.report.DryRun {
		err := j.saveRecord()
		if err == nil {
			err = work()
		}
		if err != nil {
			return fmt.Errorf("cannot %s the %s: %w", change.Action, change.What, err)
		}
	}
	j.report.Changes = union(j.report.Changes, change)
	return nil
}

func (j *job) saveRecord() error {
	if !j.recording {
		return nil
	}
	return j.record.save(j.dir)
}

func (j *job) note(text string) {
	if text != "" {
		j.report.Notes = union(j.report.Notes, text)
	}
}

func (j *job) willCreate(dir string) {
	j.record.CreatedDirs = union(j.record.CreatedDirs, missingDirs(dir)...)
}

func (j *job) writeFile(what, path string, content []byte, mode fs.FileMode) error {
	if holds(path, content) {
		return nil
	}
	j.willCreate(filepath.Dir(path))
	return j.do(Change{"write", what, path}, func() error { return writeAtomically(path, content, mode) })
}

func (j *job) remove(what, path string) error {
	if _, err := os.Lstat(path); err != nil {
		return nil // Already gone.
	}
	return j.do(Change{"remove", what, path}, func() error { return removeFile(path) })
}
