package install

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"yandex-browser-mcp/manifests"
)

const reinstall = "Run `yandex-browser-mcp install` again."

func (e *exam) checkRecord() {
	var err error
	e.record, err = readRecord(e.dir)
	switch trapped := e.sandboxProblem(e.dir); {
	case trapped != nil:
		e.add(Broken, trapped)
	case errors.Is(err, errNewerRecord):
		e.add(Broken, problem("record_newer", "A newer release is installed than this one, "+e.version+".", "Use "+e.dir.Binary()+"."))
	case err != nil:
		e.add(Broken, problem("record_damaged", e.dir.InstallRecord()+" cannot be read.", "Move it away. "+reinstall))
	case !e.record.installed():
		e.add(Broken, problem("not_installed", fmt.Sprintf("Nothing is installed in %s.", e.dir), "Run `yandex-browser-mcp install`."))
	default:
		e.pass("version %s in %s", e.record.Version, e.dir)
	}
}

func (e *exam) checkProgram(ctx context.Context) {
	path := e.dir.Binary()
	if !exists(path) {
		e.add(Broken, problem("program_missing", path+" is gone; an antivirus may have quarantined it.",
			"Look in the antivirus's history and restore it if you trust it, or run install again from the download."))
		return
	}
	if e.quarantined(path) {
		// Windows only asks about such a file in Explorer; macOS refuses to start it.
		e.add(map[bool]Verdict{true: Warning, false: Broken}[e.windows()],
			problem("program_quarantined", path+" is marked as a download, so the system may refuse to start it.",
				"If you trust it, allow it: Properties > Unblock on Windows, System Settings > Privacy & Security on macOS."))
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
		e.add(Broken, problem("program_blocked", fmt.Sprintf("The installed program does not start: %v.", err),
			reinstall+" If that does not help, an antivirus or an application policy blocks it: ask your administrator."))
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
		e.add(Broken, problem("no_browser", "No browser for which the host is registered was found.",
			reinstall+" For a portable browser, add --user-data-dir with its profile folder."))
	}
	for _, b := range sandboxed {
		e.add(verdict, confined(b))
	}
}

func (e *exam) checkPolicies() {
	e.narrow(func(t target) *Finding { return e.policyProblem(t, e.record.extensionIDs()) }, "nothing known blocks %s")
}

func (e *exam) checkManifests() {
	e.narrow(func(t target) *Finding {
		for _, path := range t.manifests {
			if found := e.manifestProblem(t, path); found != nil {
				return found
			}
		}
		return nil
	}, "in place for %s")
}

func (e *exam) manifestProblem(t target, path string) *Finding {
	var manifest manifests.Manifest
	switch err := readJSON(path, &manifest); {
	case errors.Is(err, fs.ErrNotExist):
		return problem("manifest_missing", fmt.Sprintf("The host is not registered for %s: %s is missing.", t.Name, path), e.reinstallFor(t))
	case err != nil || manifest.Name != manifests.HostName || manifest.Type != "stdio":
		return problem("manifest_damaged", path+" is not a valid host manifest.", e.reinstallFor(t))
	case !samePath(manifest.Path, e.dir.Binary()):
		return problem("manifest_elsewhere", fmt.Sprintf("%s starts %s, not this installation.", path, manifest.Path), e.reinstallFor(t))
	case slices.ContainsFunc(e.record.extensionIDs(), func(id string) bool { return !manifest.Allows(id) }):
		return problem("manifest_forbids", path+" does not allow the extension to start the host.", e.reinstallFor(t))
	}
	return nil
}

func (e *exam) reinstallFor(t target) string {
	if t.named {
		return fmt.Sprintf("Run `yandex-browser-mcp install --user-data-dir %s`.", e.quote(t.userData[0]))
	}
	return reinstall
}

func (e *exam) checkRegistry() {
	e.narrow(func(t target) *Finding {
		for _, key := range t.keys {
			switch value := e.registry.values(currentUser, key)[""]; {
			case value == "":
				return problem("registry_missing", fmt.Sprintf(`The host is not registered for %s: HKCU\%s is missing.`, t.Name, key), e.reinstallFor(t))
			case !samePath(value, t.manifests[0]):
				return problem("registry_elsewhere", fmt.Sprintf(`HKCU\%s points to %s, not to this installation.`, key, value), e.reinstallFor(t))
			}
		}
		return nil
	}, "in place for %s")
}

func (e *exam) checkExtensionFiles() {
	damaged := func(name, how string) {
		e.add(Broken, problem("extension_files", fmt.Sprintf("%s is %s.", filepath.Join(e.dir.Extension(), name), how), reinstall+" Then reload the extension."))
	}
	for _, name := range e.record.ExtensionFiles {
		if !exists(filepath.Join(e.dir.Extension(), name)) {
			damaged(name, "missing")
			return
		}
	}
	// Another release's files cannot be compared with ours.
	if files, _ := bundledExtension(); e.record.Version == e.version {
		for _, file := range files {
			if !holds(filepath.Join(e.dir.Extension(), file.name), file.content) {
				damaged(file.name, "not as this release ships it")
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
			connected := slices.ContainsFunc(e.hosts, func(h liveHost) bool { return h.status.Browser.Kind == t.Kind })
			if found := e.extensionProblem(t); found != nil && !connected && found.Code != "extension_not_loaded" {
				e.add(Warning, found)
			}
		}
		return
	}
	e.narrow(e.extensionProblem, "loaded and on in %s")
}

func (e *exam) extensionProblem(t target) *Finding {
	copies := t.loadedCopies(e.record.extensionIDs())
	load := fmt.Sprintf(`Open %s, turn on Developer mode, choose "Load unpacked" and pick %s.`, t.ExtensionsPage, e.dir.Extension())
	if len(copies) == 0 {
		return problem("extension_not_loaded", "The extension is not loaded in "+t.Name+".", load)
	}
	moved := func(c loadedCopy) bool {
		return filepath.IsAbs(c.Path) && !exists(filepath.Join(c.Path, "manifest.json"))
	}
	if slices.ContainsFunc(copies, func(c loadedCopy) bool { return c.enabled() && !moved(c) }) {
		return nil
	}
	c := copies[0]
	where := fmt.Sprintf("%s (profile %s)", t.Name, c.profile)
	switch {
	case moved(c):
		return problem("extension_moved", fmt.Sprintf("%s loads the extension from %s, which is gone.", where, c.Path), load)
	case c.Reasons&disabledByPolicy != 0:
		return problem("policy_blocks_extension", "A policy turned the extension off in "+where+".", "Ask your administrator to allow it.")
	case c.Reasons&disabledAsUnpacked != 0:
		return problem("developer_mode_off", "The extension is off in "+where+" because Developer mode is off.", "Turn on Developer mode at "+t.ExtensionsPage+".")
	case t.Kind == "yandex" && c.Reasons&(disabledByUser|disabledForNewRights) == 0:
		return problem("yandex_turned_off", where+" turned the extension off, as it does with extensions that are not from a store.",
			"Turn it on at "+t.ExtensionsPage+" and keep Developer mode on. It may do so again at each start; Yandex Browser Beta does not.")
	}
	return problem("extension_off", "The extension is turned off in "+where+".", "Turn it on at "+t.ExtensionsPage+".")
}
