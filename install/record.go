package install

import (
	"encoding/json"
	"errors"
	"io/fs"
	"slices"

	"yandex-browser-mcp/internal/home"
)

// recordFormat changes only when an older release would misread the record. Format 2 added
// Skills and MovedFrom, which such a release would fail to take back.
const recordFormat = 2

// record lists what install has changed, over all its runs, so that uninstall can take it back.
type record struct {
	Format  int    `json:"format"`
	Version string `json:"version"`
	// Browsers are the kinds for which the host is registered in their usual places.
	Browsers     []string        `json:"browsers,omitempty"`
	Profiles     []profileFolder `json:"profiles,omitempty"`
	ExtensionIDs []string        `json:"extensionIds,omitempty"`
	// ExtensionFiles are relative to the extension's folder.
	ExtensionFiles []string       `json:"extensionFiles,omitempty"`
	Manifests      []registration `json:"manifests,omitempty"`
	RegistryKeys   []registration `json:"registryKeys,omitempty"`
	Clients        []clientEdit   `json:"clients,omitempty"`
	Skills         []skillFile    `json:"skills,omitempty"`
	// CreatedDirs and CreatedKeys are removed if they are empty again.
	CreatedDirs []string `json:"createdDirs,omitempty"`
	CreatedKeys []string `json:"createdKeys,omitempty"`
}

// profileFolder is a user data folder that the user named.
type profileFolder struct {
	Dir  string `json:"dir"`
	Kind string `json:"kind,omitempty"`
}

// registration is a manifest or a registry key, with what it held before, if anything.
type registration struct {
	Path     string `json:"path"`
	Previous string `json:"previous,omitempty"`
}

type clientEdit struct {
	Client      string `json:"client"`
	Path        string `json:"path"`
	CreatedFile bool   `json:"createdFile,omitempty"`
	// Written is the SHA-256 of the file as install left it. While it matches, the backup is put back.
	Written string         `json:"written,omitempty"`
	Values  []changedValue `json:"values"`
	// MovedFrom is the entry's name before install gave it one that the client accepts.
	MovedFrom string `json:"movedFrom,omitempty"`
}

// skillFile is a copy of the skill that install wrote.
type skillFile struct {
	Path string `json:"path"`
	// Written is its SHA-256. A file that no longer matches is the user's.
	Written string `json:"written"`
	// Clients are those that it was written for.
	Clients []string `json:"clients"`
}

type changedValue struct {
	Key []string `json:"key"`
	// Previous is nil for a key that install added.
	Previous any `json:"previous,omitempty"`
}

var errNewerRecord = errors.New("a newer release wrote it")

// readRecord returns a record of format 0 if nothing is installed.
func (m machine) readRecord(dir home.Dir) (record, error) {
	var header struct {
		Format int `json:"format"`
	}
	var found record
	err := readJSON(dir.InstallRecord(), &header)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return found, nil
	case header.Format > recordFormat:
		return found, m.Errorf("cannot use %s: %w (format %d). Use that release or a later one", dir.InstallRecord(), errNewerRecord, header.Format)
	case err == nil && header.Format < 1:
		err = m.Errorf("it has no format number")
	case err == nil:
		err = readJSON(dir.InstallRecord(), &found)
	}
	if err != nil {
		return found, m.Errorf("cannot read %s: %w. Move it away and run install again", dir.InstallRecord(), err)
	}
	return found, nil
}

func (r *record) installed() bool { return r.Format > 0 }

func (r *record) save(dir home.Dir) error {
	content, err := json.MarshalIndent(r, "", "  ")
	if content = append(content, '\n'); err != nil || holds(dir.InstallRecord(), content) {
		return err
	}
	return writeAtomically(dir.InstallRecord(), content, 0o600)
}

// register adds a registration, unless an earlier run has recorded what was there first.
func register(list []registration, path, previous string) []registration {
	if slices.ContainsFunc(list, func(r registration) bool { return r.Path == path }) {
		return list
	}
	return append(list, registration{Path: path, Previous: previous})
}

func union[T comparable](list []T, more ...T) []T {
	for _, item := range more {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}
