package install

import (
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"yandex-browser-mcp/extension"
	"yandex-browser-mcp/internal/home"
	"yandex-browser-mcp/manifests"
)

// Throwaway writes the extension into the fresh folder dir and registers hostBinary for one
// profile folder alone. undo removes the registration; the folders are the caller's to remove.
func Throwaway(dir home.Dir, userDataDir, hostBinary string) (undo func() error, err error) {
	return thisMachine().throwaway(dir, userDataDir, hostBinary)
}

// configureThrowaway leaves out the first-run page, since the profile holds nothing of the person's.
func configureThrowaway(dir home.Dir, hostName string) error {
	return writeAtomically(filepath.Join(dir.Extension(), "host.json"), fmt.Appendf(nil, `{"name":%q,"firstRun":"skip"}`, hostName), 0o644)
}

func (m machine) throwaway(dir home.Dir, userDataDir, hostBinary string) (func() error, error) {
	if err := os.CopyFS(dir.Extension(), extension.Files()); err != nil {
		return nil, err
	}
	if !m.windows() {
		path := filepath.Join(userDataDir, manifests.HostFolder, manifests.HostName+".json")
		manifest := manifests.New(manifests.HostName, hostBinary, extension.ID)
		err := errors.Join(writeAtomically(path, manifest.JSON(), 0o644), configureThrowaway(dir, manifests.HostName))
		return func() error { return removeFile(path) }, err
	}

	// The registry serves all profiles, so a name of its own keeps a real installation out of it.
	name := manifests.HostName + "_" + strings.ToLower(rand.Text())
	path := filepath.Join(string(dir), name+".json")
	if err := errors.Join(
		writeAtomically(path, manifests.New(name, hostBinary, extension.ID).JSON(), 0o644),
		configureThrowaway(dir, name),
	); err != nil {
		return nil, err
	}
	var created []string
	undo := func() error {
		var failures error
		for _, key := range slices.Backward(created) {
			if strings.HasSuffix(key, name) || m.registry.empty(key) {
				failures = errors.Join(failures, m.registry.remove(key))
			}
		}
		return failures
	}
	for _, browser := range manifests.Browsers(m.goos) {
		for _, hosts := range browser.Hosts {
			key := hosts + `\` + name
			created = append(created, m.missingKeys(key)...)
			if err := m.registry.setDefault(key, path); err != nil {
				return nil, errors.Join(err, undo())
			}
		}
	}
	return undo, nil
}
