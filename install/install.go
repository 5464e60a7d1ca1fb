package install

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"yandex-browser-mcp/extension"
	"yandex-browser-mcp/internal/home"
	"yandex-browser-mcp/internal/lazy"
)

// Options says what to install, and for what.
type Options struct {
	Home    home.Dir
	Version string
	// Program is the file to copy into Home.
	Program string
	// Browsers are kinds such as "yandex". With neither these nor UserDataDirs, every browser found is used.
	Browsers     []string
	UserDataDirs []string
	// Clients are among ClientNames, or AllClients.
	Clients []string
	// ExtensionIDs are allowed to start the host, beside the bundled extension.
	ExtensionIDs []string
	DryRun       bool
}

func (m machine) install(options Options) (Report, error) {
	j := m.newJob(options.Home, options.DryRun)
	err := j.withRecord(func() error { return j.install(options) })
	return j.report, err
}

func (j *job) install(options Options) error {
	chosen, targetErr := j.chooseTargets(options)
	clients, clientErr := j.chooseClients(options.Clients)
	if err := errors.Join(targetErr, clientErr, j.checkExtensionIDs(options.ExtensionIDs), j.checkHome()); err != nil {
		return err
	}
	if user := j.getenv("SUDO_USER"); user != "" && user != "root" && os.Geteuid() == 0 {
		j.note(j.Sprintf("This installs for root, whose host %s's browser cannot use. Run install without sudo.", user))
	}
	if err := j.begin(options, chosen); err != nil {
		return err
	}
	if err := j.copyProgram(options.Program); err != nil {
		return err
	}
	if err := j.copyExtension(); err != nil {
		return err
	}
	// Reloading the extension also starts the new program as its host.
	needsReload := len(j.report.Changes) > 0
	// Earlier registrations are renewed too, since they must allow the same extensions.
	failures := j.registerHost(j.targets(j.record))
	failures = errors.Join(failures, j.renewSkills())
	for _, c := range clients {
		failures = errors.Join(failures, j.connect(c))
	}
	j.noteUnmovedEntries(clients)
	j.report.Config = j.config(j.dir)
	for _, t := range j.targets(chosen) {
		j.report.Browsers = append(j.report.Browsers, t.step(j.nextStep(t, needsReload)))
	}
	return errors.Join(failures, j.saveRecord())
}

// connect gives a client the server and, if that worked anywhere, the skill.
func (j *job) connect(c client) (failures error) {
	connected := false
	for _, path := range c.files {
		if err := j.configure(c, path); err != nil {
			failures = errors.Join(failures, j.Errorf("%s was left as it is: %s. Fix that and run install again, or add the entry by hand", path, j.Text(err.Error())))
		} else {
			connected = true
		}
	}
	if !connected {
		return failures
	}
	return errors.Join(failures, j.giveSkill(c))
}

// begin writes the record, and learns from where that lands whether a browser could see it.
func (j *job) begin(options Options, chosen record) error {
	fresh := !j.record.installed()
	j.record.Format, j.record.Version = recordFormat, options.Version
	j.record.Browsers = union(j.record.Browsers, chosen.Browsers...)
	j.record.Profiles = slices.DeleteFunc(j.record.Profiles, func(old profileFolder) bool {
		return !exists(old.Dir) || slices.ContainsFunc(chosen.Profiles, func(p profileFolder) bool { return p.Dir == old.Dir })
	})
	j.record.Profiles = union(j.record.Profiles, chosen.Profiles...)
	j.record.ExtensionIDs = union(j.record.ExtensionIDs, options.ExtensionIDs...)
	if j.lock != nil {
		j.record.CreatedDirs = union(j.record.CreatedDirs, j.lock.createdDirs...)
	}
	j.recording = !options.DryRun
	if err := j.saveRecord(); err != nil {
		return j.homeError(err)
	}
	if trapped := j.sandboxProblem(j.dir); trapped != nil && exists(j.dir.InstallRecord()) {
		if fresh && j.recording {
			_ = os.Remove(j.dir.InstallRecord())
		}
		return errors.New(trapped.Detail + " " + trapped.Cure)
	}
	return nil
}

// chooseTargets returns a record that holds only this run's browsers and profile folders.
func (j *job) chooseTargets(options Options) (record, error) {
	var chosen record
	var kinds, found []string
	for _, b := range j.browsers() {
		kinds = append(kinds, b.Kind)
		if b.present() {
			found = append(found, b.Kind)
		} else if b.confinement != "" {
			j.note(j.confined(b).Detail + " " + j.confined(b).Cure)
		}
	}
	for _, name := range options.Browsers {
		if !slices.Contains(kinds, strings.ToLower(name)) {
			return chosen, j.Errorf("unknown browser %q; choose from %s", name, strings.Join(kinds, ", "))
		}
		chosen.Browsers = union(chosen.Browsers, strings.ToLower(name))
	}
	if len(chosen.Browsers) == 0 {
		chosen.Browsers = found
	}
	for _, dir := range options.UserDataDirs {
		absolute, err := filepath.Abs(dir)
		if info, statErr := os.Stat(absolute); err != nil || dir == "" || statErr == nil && !info.IsDir() {
			return chosen, j.Errorf("--user-data-dir %q is not a folder", dir)
		}
		if exists(filepath.Join(absolute, "Preferences")) && exists(filepath.Join(absolute, "..", "Local State")) {
			return chosen, j.Errorf("%s is one profile; pass the folder above it, %s", absolute, filepath.Dir(absolute))
		}
		folder := profileFolder{Dir: absolute}
		if len(chosen.Browsers) == 1 {
			folder.Kind = chosen.Browsers[0]
		}
		chosen.Profiles = union(chosen.Profiles, folder)
	}
	switch {
	case len(chosen.Profiles) > 0:
		chosen.Browsers = nil
		if j.windows() {
			j.note(j.Text("On Windows the host is registered in the registry, which serves all of a browser's profiles."))
		}
	case len(chosen.Browsers) == 0:
		return chosen, j.Errorf("no supported browser was found. Install one, or name yours with --browser (%s) or --user-data-dir", strings.Join(kinds, ", "))
	}
	return chosen, nil
}

func (j *job) chooseClients(names []string) ([]client, error) {
	var clients []client
	for _, name := range j.expandClients(names) {
		c, err := j.clientNamed(name)
		if err != nil {
			return nil, err
		}
		if len(c.files) == 0 {
			return nil, j.Errorf("cannot find the config of %s: set HOME (on Windows, USERPROFILE and APPDATA)", c.name)
		}
		clients = append(clients, c)
	}
	return clients, nil
}

func (j *job) expandClients(given []string) []string {
	var names []string
	for _, name := range given {
		if name = strings.ToLower(name); name != AllClients {
			names = union(names, name)
			continue
		}
		found := j.findClients()
		if len(found) == 0 {
			j.note(j.Text("No known MCP client was found, so none was connected."))
		}
		for _, c := range found {
			names = union(names, c.Name)
		}
	}
	return names
}

var extensionID = lazy.Regexp(`^[a-p]{32}$`)

func (j *job) checkExtensionIDs(ids []string) error {
	for _, id := range ids {
		if !extensionID().MatchString(id) {
			return j.Errorf("%q is not an extension ID: that is 32 letters from a to p, shown on the browser's extensions page", id)
		}
	}
	return nil
}

// checkHome refuses a folder whose "extension" is someone else's, such as this project's source.
func (j *job) checkHome() error {
	entries, _ := os.ReadDir(j.dir.Extension())
	if j.record.installed() || len(entries) == 0 || exists(j.dir.Binary()) && exists(filepath.Join(j.dir.Extension(), "host.json")) {
		return nil
	}
	return j.Errorf("%s holds files that install did not put there. Move them, or set %s to another folder", j.dir.Extension(), home.Variable)
}

func (r *record) extensionIDs() []string { return union([]string{extension.ID}, r.ExtensionIDs...) }
