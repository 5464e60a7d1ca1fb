package install

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"yandex-browser-mcp/internal/home"
	"yandex-browser-mcp/manifests"
)

// target is a browser in its usual place, or a user data folder that the user named.
type target struct {
	manifests.Browser
	userData []string
	// named is true for a folder that the user named.
	named bool
	// manifests are the files that describe the host to it.
	manifests []string
	// keys point at the manifest, on Windows.
	keys []string
}

func (j *job) targets(chosen record) []target { return j.machine.targets(j.dir, chosen) }

func (m machine) targets(dir home.Dir, chosen record) []target {
	var targets []target
	all := manifests.Browsers(m.goos)
	for _, known := range all {
		if slices.Contains(chosen.Browsers, known.Kind) {
			targets = append(targets, m.target(dir, known, m.paths(known.UserData), m.paths(known.Hosts)))
		}
	}
	for _, folder := range chosen.Profiles {
		known := manifests.Browser{Name: m.Text("the browser"), ExtensionsPage: "chrome://extensions"}
		for _, candidate := range all {
			if candidate.Kind == folder.Kind {
				known = candidate
				break
			}
			known.Hosts = union(known.Hosts, candidate.Hosts...)
		}
		known.Name = m.Sprintf("%s with %s", known.Name, folder.Dir)
		t := m.target(dir, known, []string{folder.Dir}, []string{filepath.Join(folder.Dir, manifests.HostFolder)})
		t.named = true
		targets = append(targets, t)
	}
	return targets
}

func (m machine) target(dir home.Dir, known manifests.Browser, userData, hostFolders []string) target {
	t := target{Browser: known, userData: userData}
	if m.windows() {
		hostFolders = []string{string(dir)}
		for _, hosts := range known.Hosts {
			t.keys = append(t.keys, hosts+`\`+manifests.HostName)
		}
	}
	for _, folder := range hostFolders {
		t.manifests = append(t.manifests, filepath.Join(folder, manifests.HostName+".json"))
	}
	return t
}

func (t target) step(step Step) BrowserStep {
	return BrowserStep{Kind: t.Kind, Name: t.Name, ExtensionsPage: t.ExtensionsPage, Step: step}
}

// nextStep also notes what stands in a browser's way.
func (j *job) nextStep(t target, needsReload bool) Step {
	ids := j.record.extensionIDs()
	copies, hidden := t.loadedCopies(ids), j.hidesProfile(t)
	blocked := j.connectionPolicy(t, ids)
	connected := (hidden || blocked != nil) && j.connected(t)
	if connected {
		blocked = nil
	}
	if blocked = cmp.Or(blocked, j.developerToolsPolicy(t), j.attachPolicy(t, ids)); blocked != nil {
		j.note(blocked.Detail + " " + blocked.Cure)
	}
	switch {
	case connected:
	case len(copies) == 0:
		if hidden {
			j.note(j.profileUnreadable(t).Detail)
		}
		return StepLoad
	case !slices.ContainsFunc(copies, loadedCopy.enabled):
		return StepEnable
	}
	if needsReload {
		return StepReload
	}
	return StepNone
}

func (j *job) connected(t target) bool {
	ctx, cancel := context.WithTimeout(context.Background(), statusTimeout)
	defer cancel()
	hosts, _ := dialHosts(ctx, j.dir, j.record.Version) // A host that does not answer proves nothing.
	closeHosts(hosts)
	return t.connected(hosts)
}

func (j *job) registerHost(targets []target) error {
	content := manifests.New(manifests.HostName, j.dir.Binary(), j.record.extensionIDs()...).JSON()
	var failures error
	for _, t := range targets {
		for _, path := range t.manifests {
			previous, _ := os.ReadFile(path)
			if j.startsOurProgram(path) {
				previous = nil
			}
			j.record.Manifests = register(j.record.Manifests, path, string(previous))
			failures = errors.Join(failures, j.writeFile("host manifest", path, content, 0o644))
		}
		for _, key := range t.keys {
			failures = errors.Join(failures, j.writeKey(key, t.manifests[0]))
		}
	}
	return failures
}

func (j *job) writeKey(key, manifest string) error {
	previous := j.registry.values(currentUser, key)[""]
	if previous == manifest {
		j.record.RegistryKeys = register(j.record.RegistryKeys, key, "")
		return nil
	}
	j.record.RegistryKeys = register(j.record.RegistryKeys, key, previous)
	j.record.CreatedKeys = union(j.record.CreatedKeys, j.missingKeys(key)...)
	return j.do(Change{"write", "registry key", `HKCU\` + key}, func() error { return j.registry.setDefault(key, manifest) })
}

func (j *job) startsOurProgram(manifestPath string) bool {
	var manifest manifests.Manifest
	return readJSON(manifestPath, &manifest) == nil && samePath(manifest.Path, j.dir.Binary())
}
