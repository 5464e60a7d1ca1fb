package install

import (
	"errors"
	"slices"
	"strings"

	"yandex-browser-mcp/internal/home"
)

func (m machine) disconnectClients(dir home.Dir, names []string, dryRun bool) (Report, error) {
	j := m.newJob(dir, dryRun)
	var leaving []client
	for _, name := range names {
		if strings.EqualFold(name, AllClients) {
			leaving = m.clients()
			continue
		}
		c, err := m.clientNamed(strings.ToLower(name))
		if err != nil {
			return j.report, err
		}
		leaving = append(leaving, c)
	}
	if !exists(dir.InstallRecord()) && m.accountProblem() == nil {
		return j.report, nil
	}
	err := j.withRecord(func() error {
		j.recording = !dryRun
		j.record.Format = recordFormat
		failures := j.disconnect(leaving)
		if !dryRun {
			j.removeEmptyDirsAboveChanges()
		}
		return errors.Join(failures, j.saveRecord())
	})
	return j.report, err
}

// disconnect takes back the entries and skills of these clients, and drops from the record what is done.
func (j *job) disconnect(leaving []client) error {
	var failures error
	for i, edit := range slices.Backward(slices.Clone(j.record.Clients)) {
		if !includes(leaving, edit.Client) {
			continue
		}
		if err := j.unconfigure(edit); err != nil {
			failures = errors.Join(failures, j.Errorf("%s was left as it is: %s. Fix that and run uninstall again", edit.Path, j.Text(err.Error())))
		} else {
			j.record.Clients = slices.Delete(j.record.Clients, i, i+1)
		}
	}
	if failures != nil {
		return failures
	}
	if !j.report.DryRun {
		j.noteEntriesLeft(leaving)
	}
	return j.takeSkills(leaving)
}

func (j *job) noteEntriesLeft(clients []client) {
	for _, c := range clients {
		for _, path := range c.files {
			if _, document, err := c.read(path); err == nil {
				if name, _ := c.entryName(document); c.program(document, name) == j.dir.Binary() {
					j.note(j.Sprintf("%s has an entry %s that install did not add. Remove it by hand.", path, name))
				}
			}
		}
	}
}

// removeEmptyDirsAboveChanges forgets the folders that it removes, which are the user's if they come back.
func (j *job) removeEmptyDirsAboveChanges() {
	removeIfEmpty(slices.DeleteFunc(slices.Clone(j.record.CreatedDirs), func(dir string) bool {
		return !slices.ContainsFunc(j.report.Changes, func(change Change) bool { return strings.HasPrefix(change.Path, dir) })
	}))
	j.record.CreatedDirs = slices.DeleteFunc(j.record.CreatedDirs, func(dir string) bool { return !exists(dir) })
}
