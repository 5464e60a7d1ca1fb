package install

import (
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"yandex-browser-mcp/internal/home"
	"yandex-browser-mcp/manifests"
)

// Uninstall takes back what Install did, and clears what hosts left in the home folder. If a
// config or a registration cannot be taken back, the program stays, so that it can be run again.
func Uninstall(dir home.Dir, dryRun bool) (Report, error) {
	return thisMachine().uninstall(dir, dryRun)
}

func (m machine) uninstall(dir home.Dir, dryRun bool) (Report, error) {
	j, err := m.newJob(dir, dryRun)
	if err == nil {
		err = j.uninstall()
	}
	return j.report, err
}

func (j *job) uninstall() error {
	if !j.record.installed() {
		// A host that outlived an earlier uninstall may have written here again.
		if filepath.Base(string(j.dir)) != "yandex-browser-mcp" {
			return nil
		}
		defer j.removeEmptyDirs()
		return j.removeHostFiles()
	}
	for _, t := range j.targets(j.record) {
		if len(t.loadedCopies(j.record.extensionIDs())) > 0 {
			j.report.Browsers = append(j.report.Browsers, t.step(StepRemove))
		}
	}
	if err := errors.Join(j.unconfigureClients(), j.unregisterHost()); err != nil {
		return err
	}
	if err := errors.Join(j.removeHostFiles(), j.removeExtension(), j.removeProgram()); err != nil {
		return err
	}
	if err := j.remove("install record", j.dir.InstallRecord()); err != nil {
		return err
	}
	j.removeEmptyDirs()
	return nil
}

func (j *job) unconfigureClients() error {
	var failures error
	for _, edit := range slices.Backward(j.record.Clients) {
		if err := j.unconfigure(edit); err != nil {
			failures = errors.Join(failures, fmt.Errorf("%s was left as it is: %w. Fix that and run uninstall again", edit.Path, err))
		}
	}
	if failures != nil || j.report.DryRun {
		return failures
	}
	for _, c := range j.clients() {
		for _, path := range c.files {
			if _, document, err := c.read(path); err == nil {
				if name, _ := c.entryName(document); document.Get(c.section, name, "command") == j.dir.Binary() {
					j.note(fmt.Sprintf("%s has an entry %s that install did not add. Remove it by hand.", path, name))
				}
			}
		}
	}
	return nil
}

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
var hostFile = regexp.MustCompile(`^[0-9]+(-[0-9a-f]+\.(json|sock))?$`)

func (j *job) removeHostFiles() error {
	var failures error
	for _, dir := range []string{j.dir.Run(), j.dir.Refs()} {
		j.record.CreatedDirs = union(j.record.CreatedDirs, dir)
		for _, path := range filesIn(dir, hostFile.MatchString) {
			failures = errors.Join(failures, j.do(Change{"remove", "hosts' files", dir}, func() error { return removeFile(path) }))
		}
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
				j.note(fmt.Sprintf("The program is still running, so it was moved to %s. You can delete it later.", parked))
				continue
			}
			err = fmt.Errorf("%w. Close the browser and your MCP clients, and run uninstall from the downloaded copy", err)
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
	if filepath.Base(string(j.dir)) == "yandex-browser-mcp" {
		dirs = union(dirs, string(j.dir))
	}
	slices.Sort(dirs)
	for _, dir := range slices.Backward(dirs) {
		if info, err := os.Lstat(dir); err == nil && info.IsDir() {
			_ = os.Remove(dir) // It fails if the folder has come to hold something else.
		}
	}
	if exists(string(j.dir)) && slices.Contains(dirs, string(j.dir)) {
		j.note(fmt.Sprintf("%s holds files that install did not put there, and was kept.", j.dir))
	}
}
