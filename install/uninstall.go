package install

import (
	"crypto/rand"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"yandex-browser-mcp/internal/home"
	"yandex-browser-mcp/internal/lazy"
	"yandex-browser-mcp/manifests"
)

func (m machine) uninstall(dir home.Dir, dryRun bool) (Report, error) {
	j := m.newJob(dir, dryRun)
	if !exists(string(dir)) && m.accountProblem() == nil {
		return j.report, nil
	}
	err := j.withRecord(j.uninstall)
	// The lock's file is in the home folder, so the folders go after it.
	if err == nil && (j.record.installed() || j.ownsHome()) {
		j.removeEmptyDirs()
	}
	return j.report, err
}

func (j *job) uninstall() error {
	if !j.record.installed() {
		// A host that outlived an earlier uninstall may have written here again.
		if !j.ownsHome() {
			return nil
		}
		return j.removeHostFiles()
	}
	for _, t := range j.targets(j.record) {
		if len(t.loadedCopies(j.record.extensionIDs())) > 0 {
			j.report.Browsers = append(j.report.Browsers, t.step(StepRemove))
		}
	}
	if err := errors.Join(j.disconnect(j.clients()), j.unregisterHost()); err != nil {
		return err
	}
	if err := errors.Join(j.removeHostFiles(), j.removeExtension(), j.removeProgram()); err != nil {
		return err
	}
	return j.remove("install record", j.dir.InstallRecord())
}

// ownsHome is false for a folder that the user chose, and may use for other things.
func (j *job) ownsHome() bool { return filepath.Base(string(j.dir)) == "yandex-browser-mcp" }

// unregisterHost leaves alone what another installation has taken over since.
func (j *job) unregisterHost() error {
	var failures error
	for _, key := range j.record.RegistryKeys {
		if j.registry.values(currentUser, key.Path)[""] != filepath.Join(string(j.dir), manifests.HostName+".json") {
			continue
		}
		change, work := Change{"remove", "registry key", `HKCU\` + key.Path}, func() error { return j.registry.remove(key.Path) }
		if key.Previous != "" {
			change.Action, work = "restore", func() error { return j.registry.setDefault(key.Path, key.Previous) }
		}
		failures = errors.Join(failures, j.do(change, work))
	}
	for _, key := range slices.Backward(j.record.CreatedKeys) {
		if !j.report.DryRun && j.registry.empty(key) {
			failures = errors.Join(failures, j.registry.remove(key))
		}
	}
	for _, file := range j.record.Manifests {
		var current manifests.Manifest
		switch err := readJSON(file.Path, &current); {
		case err == nil && !j.startsOurProgram(file.Path) && exists(current.Path):
		case file.Previous == "":
			failures = errors.Join(failures, j.remove("host manifest", file.Path))
		case exists(file.Path) && !holds(file.Path, []byte(file.Previous)):
			failures = errors.Join(failures, j.do(Change{"restore", "host manifest", file.Path}, func() error {
				return writeAtomically(file.Path, []byte(file.Previous), 0o644)
			}))
		}
	}
	return failures
}

// hostFile matches announcements, sockets and ref leases, in case the home folder is shared.
var hostFile = lazy.Regexp(`^[0-9]+(-[0-9a-f]+\.(json|sock))?$`)

var logFile = lazy.Regexp(`^(current\.log|previous\.log|turn\.lock)$`)

var historyFile = lazy.Regexp(`^(\d{4}-\d\d-\d\d\.jsonl|off)$`)

func (j *job) removeHostFiles() error {
	return errors.Join(
		j.clear("hosts' files", j.dir.Run(), hostFile()), j.clear("hosts' files", j.dir.Refs(), hostFile()), j.clear("log", j.dir.Logs(), logFile()),
		j.clear("history", j.dir.History(), historyFile()), j.removePDFEngine(),
	)
}

// engineFile matches the compiled PDF engine, which has a folder for each version of its compiler.
var engineFile = lazy.Regexp(`^[0-9a-f]{64}`)

func (j *job) removePDFEngine() (failures error) {
	j.record.CreatedDirs = union(j.record.CreatedDirs, j.dir.PDFEngine())
	for _, dir := range filesIn(j.dir.PDFEngine(), func(name string) bool { return strings.HasPrefix(name, "wazero-") }) {
		failures = errors.Join(failures, j.clear("PDF engine", dir, engineFile()))
	}
	return failures
}

func (j *job) clear(what, dir string, ours *regexp.Regexp) error {
	var failures error
	j.record.CreatedDirs = union(j.record.CreatedDirs, dir)
	for _, path := range filesIn(dir, ours.MatchString) {
		failures = errors.Join(failures, j.do(Change{"remove", what, dir}, func() error { return removeFile(path) }))
	}
	return failures
}

func (j *job) removeExtension() error {
	if !exists(j.dir.Extension()) {
		return nil
	}
	return j.do(Change{"remove", "extension", j.dir.Extension()}, func() error {
		return j.removeExtensionFiles(j.record.ExtensionFiles)
	})
}

func (j *job) removeProgram() error {
	var failures error
	for _, path := range append(j.programsSetAside(), j.dir.Binary()) {
		err := j.remove("program", path)
		if err != nil && j.windows() {
			// Windows cannot delete a running program, and this may be it. It can be moved.
			parked := filepath.Join(j.getenv("TEMP"), "yandex-browser-mcp"+asideMark+rand.Text())
			if filepath.IsAbs(parked) && os.Rename(path, parked) == nil {
				j.note(j.Sprintf("The program is still running, so it was moved to %s. You can delete it later.", parked))
				continue
			}
			err = j.Errorf("%w. Close the browser and your MCP clients, and run uninstall from the downloaded copy", err)
		}
		failures = errors.Join(failures, err)
	}
	return failures
}

func (j *job) removeEmptyDirs() {
	if j.report.DryRun {
		return
	}
	dirs := slices.Clone(j.record.CreatedDirs)
	// These are ours even if they are older than the record, which the user may have moved away.
	for _, name := range j.record.ExtensionFiles {
		dirs = union(dirs, filepath.Dir(j.dir.Binary()))
		for ; filepath.IsLocal(name) && name != "."; name = filepath.Dir(name) {
			dirs = union(dirs, filepath.Join(j.dir.Extension(), filepath.Dir(name)))
		}
	}
	if j.ownsHome() {
		dirs = union(dirs, string(j.dir))
	}
	dirs = union(dirs, j.dir.Routines())
	removeIfEmpty(dirs)
	if exists(j.dir.Routines()) {
		j.note(j.Sprintf("Your routines were kept, in %s. Delete that folder if you no longer need them.", j.dir.Routines()))
	} else if exists(string(j.dir)) && slices.Contains(dirs, string(j.dir)) {
		j.note(j.Sprintf("%s holds files that install did not put there, and was kept.", j.dir))
	}
}
