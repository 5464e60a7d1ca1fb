package install

import (
	"errors"
	"io/fs"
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

// ConfigSuffix follows a client's name in the What of a Change to its config.
const ConfigSuffix = " config"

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
	// lock is nil in a dry run.
	lock *homeLock
}

func (m machine) newJob(dir home.Dir, dryRun bool) *job {
	return &job{machine: m, dir: dir, report: Report{
		Home: string(dir), Binary: dir.Binary(), Extension: dir.Extension(), DryRun: dryRun,
		Changes: []Change{}, Browsers: []BrowserStep{},
	}}
}

// withRecord reads the record and does the work, while no other run may.
func (j *job) withRecord(work func() error) (err error) {
	if trapped := j.accountProblem(); trapped != nil {
		return errors.New(trapped.Detail + " " + trapped.Cure)
	}
	if !j.report.DryRun {
		if j.lock, err = lockHome(j.dir); err != nil {
			return j.homeError(err)
		}
		defer j.lock.release()
	}
	if j.record, err = j.readRecord(j.dir); err != nil {
		return err
	}
	return work()
}

func (j *job) homeError(err error) error {
	return j.Errorf("cannot write to %s (set %s to choose another folder): %w", j.dir, home.Variable, err)
}

func (j *job) do(change Change, work func() error) error {
	if !j.report.DryRun {
		err := j.saveRecord()
		if err == nil {
			err = work()
		}
		if err != nil {
			return j.Errorf("cannot %s the %s: %w", j.Text(change.Action), j.Text(change.What), err)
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
	if !occupied(path) {
		return nil // Already gone.
	}
	return j.do(Change{"remove", what, path}, func() error { return removeFile(path) })
}
