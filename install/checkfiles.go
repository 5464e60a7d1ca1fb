package install

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"yandex-browser-mcp/manifests"
)

func (m machine) reinstall() string { return m.Text("Run `yandex-browser-mcp install` again.") }

func (e *exam) checkRecord() {
	var err error
	e.record, err = e.readRecord(e.dir)
	switch trapped := cmp.Or(e.accountProblem(), e.sandboxProblem(e.dir)); {
	case trapped != nil:
		e.add(Broken, trapped)
	case errors.Is(err, errNewerRecord):
		e.add(Broken, problem("record_newer", e.Sprintf("A newer release is installed than this one, %s.", e.version), e.Sprintf("Use %s.", e.dir.Binary())))
	case err != nil:
		e.add(Broken, problem("record_damaged", e.Sprintf("%s cannot be read.", e.dir.InstallRecord()), e.Sprintf("Move it away. %s", e.reinstall())))
	case !e.record.installed():
		e.add(Broken, problem("not_installed", e.Sprintf("Nothing is installed in %s.", e.dir), e.Text("Run `yandex-browser-mcp install`.")))
	default:
		e.pass("version %s in %s", e.record.Version, e.dir)
	}
}

func (e *exam) checkProgram(ctx context.Context) {
	path := e.dir.Binary()
	if !exists(path) {
		e.add(Broken, problem("program_missing", e.Sprintf("%s is gone; an antivirus may have quarantined it.", path),
			e.Text("Look in the antivirus's history and restore it if you trust it, or run install again from the download.")))
		return
	}
	if e.quarantined(path) {
		// Windows only asks about such a file in Explorer; macOS refuses to start it.
		e.add(map[bool]Verdict{true: Warning, false: Broken}[e.windows()],
			problem("program_quarantined", e.Sprintf("%s is marked as a download, so the system may refuse to start it.", path),
				e.Text("If you trust it, allow it: Properties > Unblock on Windows, System Settings > Privacy & Security on macOS.")))
		return
	}
	var err error
	if !e.executableBit(path) {
		err = fs.ErrPermission
	} else if e.thorough {
		ctx, cancel := context.WithTimeout(ctx, 20*time.Second)
		defer cancel()
		err = exec.CommandContext(ctx, path, "version").Run()
	}
	if err != nil {
		e.add(Broken, problem("program_blocked", e.Sprintf("The installed program does not start: %v.", err),
			e.Sprintf("%s If that does not help, an antivirus, Smart App Control or an application policy blocks it: ask your administrator.", e.reinstall())))
		return
	}
	e.pass("%s", path)
}

// checkBrowsers picks the browsers that matter: those with the extension, or else all registered.
func (e *exam) checkBrowsers() {
	wider := record{Browsers: slices.Clone(e.record.Browsers), Profiles: e.record.Profiles}
	var sandboxed []browser
	var present []string
	for _, b := range e.browsers() {
		if b.present() {
			present = append(present, b.Kind)
		} else if b.confinement != "" {
			sandboxed = append(sandboxed, b)
		}
	}
	wider.Browsers = union(wider.Browsers, present...)
	e.candidates = slices.DeleteFunc(e.targets(e.dir, wider), func(t target) bool {
		return len(t.loadedCopies(e.record.extensionIDs())) == 0
	})
	if len(e.candidates) == 0 {
		registered := e.record
		if len(e.hosts) == 0 {
			registered.Browsers = slices.DeleteFunc(slices.Clone(registered.Browsers), func(kind string) bool { return !slices.Contains(present, kind) })
		}
		e.candidates = e.targets(e.dir, registered)
	}
	verdict := Broken
	switch {
	case len(e.candidates) > 0:
		verdict = Warning
		e.pass("%s", names(e.candidates))
	case len(sandboxed) == 0:
		e.add(Broken, problem("no_browser", e.Text("No browser for which the host is registered was found."),
			e.Sprintf("%s For a portable browser, add --user-data-dir with its profile folder.", e.reinstall())))
	}
	for _, b := range sandboxed {
		e.add(verdict, e.confined(b))
	}
}

func (e *exam) checkPolicies() {
	ids := e.record.extensionIDs()
	blocking := func(t target) *Finding { return cmp.Or(e.connectionPolicy(t, ids), e.developerToolsPolicy(t)) }
	if len(e.hosts) == 0 {
		e.narrow(blocking, e.Text("nothing known blocks %s"))
	} else {
		// A host is proof that nothing blocks it, and the last link tries its debugger.
		e.pass("none keeps the connected browser out")
	}
	for _, t := range e.candidates {
		if found := cmp.Or(blocking(t), e.attachPolicy(t, ids)); found != nil && !t.connected(e.hosts) {
			e.add(Warning, found)
		}
	}
}

func (e *exam) checkManifests() {
	e.narrow(func(t target) *Finding {
		for _, path := range t.manifests {
			if found := e.manifestProblem(t, path); found != nil {
				return found
			}
		}
		return nil
	}, e.Text("in place for %s"))
}

func (e *exam) manifestProblem(t target, path string) *Finding {
	var manifest manifests.Manifest
	switch err := readJSON(path, &manifest); {
	case errors.Is(err, fs.ErrNotExist):
		return problem("manifest_missing", e.Sprintf("The host is not registered for %s: %s is missing.", t.Name, path), e.reinstallFor(t))
	case err != nil || manifest.Name != manifests.HostName || manifest.Type != "stdio":
		return problem("manifest_damaged", e.Sprintf("%s is not a valid host manifest.", path), e.reinstallFor(t))
	case !samePath(manifest.Path, e.dir.Binary()):
		return problem("manifest_elsewhere", e.Sprintf("%s starts %s, not this installation.", path, manifest.Path), e.reinstallFor(t))
	case slices.ContainsFunc(e.record.extensionIDs(), func(id string) bool { return !manifest.Allows(id) }):
		return problem("manifest_forbids", e.Sprintf("%s does not allow the extension to start the host.", path), e.reinstallFor(t))
	}
	return nil
}

func (e *exam) reinstallFor(t target) string {
	if t.named {
		return e.Sprintf("Run `yandex-browser-mcp install --user-data-dir %s`.", e.quote(t.userData[0]))
	}
	return e.reinstall()
}

func (e *exam) checkRegistry() {
	e.narrow(func(t target) *Finding {
		for _, key := range t.keys {
			switch value := e.registry.values(currentUser, key)[""]; {
			case value == "":
				return problem("registry_missing", e.Sprintf(`The host is not registered for %s: HKCU\%s is missing.`, t.Name, key), e.reinstallFor(t))
			case !samePath(value, t.manifests[0]):
				return problem("registry_elsewhere", e.Sprintf(`HKCU\%s points to %s, not to this installation.`, key, value), e.reinstallFor(t))
			}
		}
		return nil
	}, e.Text("in place for %s"))
}

func (e *exam) checkExtensionFiles() {
	damaged := func(detail string) {
		e.add(Broken, problem("extension_files", detail, e.Sprintf("%s Then reload the extension.", e.reinstall())))
	}
	for _, name := range e.record.ExtensionFiles {
		if path := filepath.Join(e.dir.Extension(), name); !exists(path) {
			damaged(e.Sprintf("%s is missing.", path))
			return
		}
	}
	// Another release's files cannot be compared with ours.
	if files, _ := bundledExtension(); e.record.Version == e.version {
		for _, file := range files {
			if path := filepath.Join(e.dir.Extension(), file.name); !holds(path, file.content) {
				damaged(e.Sprintf("%s is not as this release ships it.", path))
				return
			}
		}
	}
	e.pass("%s", e.dir.Extension())
}

func (e *exam) checkExtensionLoaded() {
	// Preferences lag behind the browser; a host is proof.
	if len(e.hosts) > 0 {
		e.pass("loaded and on")
		for _, t := range e.candidates {
			if found := e.extensionProblem(t); found != nil && !t.connected(e.hosts) && found.Code != "extension_not_loaded" {
				e.add(Warning, found)
			}
		}
		return
	}
	// A browser whose profile we may not read could well have the extension, so the walk goes on.
	var unknown []target
	for _, t := range e.candidates {
		if e.hidesProfile(t) {
			unknown = append(unknown, t)
			e.add(Warning, e.profileUnreadable(t))
		}
	}
	if len(unknown) == 0 || slices.ContainsFunc(e.candidates, func(t target) bool { return e.extensionProblem(t) == nil }) {
		e.candidates = slices.DeleteFunc(e.candidates, e.hidesProfile)
		e.narrow(e.extensionProblem, e.Text("loaded and on in %s"))
		return
	}
	e.candidates = unknown
}

func (e *exam) extensionProblem(t target) *Finding {
	copies := t.loadedCopies(e.record.extensionIDs())
	load := e.Sprintf(`Open %s, turn on Developer mode, choose "Load unpacked" and pick %s.`, t.ExtensionsPage, e.dir.Extension())
	if len(copies) == 0 {
		return problem("extension_not_loaded", e.Sprintf("The extension is not loaded in %s.", t.Name), load)
	}
	moved := func(c loadedCopy) bool {
		return filepath.IsAbs(c.Path) && !exists(filepath.Join(c.Path, "manifest.json"))
	}
	if slices.ContainsFunc(copies, func(c loadedCopy) bool { return c.enabled() && !moved(c) }) {
		return nil
	}
	c := copies[0]
	where := e.Sprintf("%s (profile %s)", t.Name, c.profile)
	switch {
	case moved(c):
		return problem("extension_moved", e.Sprintf("%s loads the extension from %s, which is gone.", where, c.Path), load)
	case c.Reasons&disabledByPolicy != 0:
		return problem("policy_blocks_extension", e.Sprintf("A policy turned the extension off in %s.", where), e.Text("Ask your administrator to allow it."))
	case c.Reasons&disabledAsUnpacked != 0:
		return problem("developer_mode_off", e.Sprintf("The extension is off in %s because Developer mode is off.", where), e.Sprintf("Turn on Developer mode at %s.", t.ExtensionsPage))
	case t.Kind == "yandex" && c.Reasons&(disabledByUser|disabledForNewRights) == 0:
		return problem("yandex_turned_off", e.Sprintf("%s turned the extension off, as it does with extensions that are not from a store.", where),
			e.Sprintf("Turn it on at %s and keep Developer mode on. It may do so again at each start; Yandex Browser Beta does not.", t.ExtensionsPage))
	}
	return problem("extension_off", e.Sprintf("The extension is turned off in %s.", where), e.Sprintf("Turn it on at %s.", t.ExtensionsPage))
}
