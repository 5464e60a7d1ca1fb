package install

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"yandex-browser-mcp/extension"
)

// asideMark is in the name of a replaced program that Windows would not let us delete.
const asideMark = ".old-"

func (j *job) copyProgram(source string) error {
	content, err := os.ReadFile(source)
	if err != nil {
		return j.Errorf("cannot read this program to copy it: %w", err)
	}
	path := j.dir.Binary()
	if !j.report.DryRun {
		for _, old := range j.programsSetAside() {
			_ = os.Remove(old) // One that still runs goes next time.
		}
	}
	if holds(path, content) && j.executableBit(path) && !j.quarantined(path) {
		return nil
	}
	if exists(path) {
		j.note(j.Text("MCP clients that are running keep the previous program until they restart."))
	}
	j.willCreate(filepath.Dir(path))
	return j.do(Change{"write", "program", path}, func() error {
		// Windows can rename a running program, but not overwrite it.
		aside := path + asideMark + rand.Text()
		if j.windows() && os.Rename(path, aside) == nil {
			if err := writeAtomically(path, content, 0o755); err != nil {
				return errors.Join(err, os.Rename(aside, path))
			}
			_ = os.Remove(aside)
			return nil
		}
		if err := writeAtomically(path, content, 0o755); err != nil {
			return err
		}
		return os.Chmod(path, 0o755)
	})
}

func (m machine) executableBit(path string) bool {
	info, err := os.Stat(path)
	return err == nil && (m.windows() || info.Mode()&0o100 != 0)
}

func (j *job) programsSetAside() []string {
	return filesIn(filepath.Dir(j.dir.Binary()), func(name string) bool {
		return strings.HasPrefix(name, filepath.Base(j.dir.Binary())+asideMark)
	})
}

// filesIn lists a folder without filepath.Glob, for which a [ in the folder's name is a pattern.
func filesIn(dir string, match func(name string) bool) []string {
	entries, _ := os.ReadDir(dir)
	var paths []string
	for _, entry := range entries {
		if match(entry.Name()) {
			paths = append(paths, filepath.Join(dir, entry.Name()))
		}
	}
	return paths
}

// bundledFile is a file of the embedded extension.
type bundledFile struct {
	name    string
	content []byte
}

func bundledExtension() ([]bundledFile, error) {
	var files []bundledFile
	err := fs.WalkDir(extension.Files(), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := fs.ReadFile(extension.Files(), name)
		files = append(files, bundledFile{name, content})
		return err
	})
	return files, err
}

// copyExtension works file by file, because a browser drops an extension whose folder vanishes.
func (j *job) copyExtension() error {
	files, err := bundledExtension()
	if err != nil {
		return err
	}
	var names []string
	var outdated []bundledFile
	for _, file := range files {
		names = append(names, file.name)
		if path := filepath.Join(j.dir.Extension(), file.name); !holds(path, file.content) {
			outdated = append(outdated, file)
			j.willCreate(filepath.Dir(path))
		}
	}
	dropped := slices.DeleteFunc(slices.Clone(j.record.ExtensionFiles), func(name string) bool { return slices.Contains(names, name) })
	j.record.ExtensionFiles = slices.Concat(names, dropped)
	if len(outdated)+len(dropped) == 0 {
		return nil
	}
	return j.do(Change{"write", "extension", j.dir.Extension()}, func() error {
		for _, file := range outdated {
			if err := writeAtomically(filepath.Join(j.dir.Extension(), file.name), file.content, 0o644); err != nil {
				return err
			}
		}
		j.record.ExtensionFiles = names
		return j.removeExtensionFiles(dropped)
	})
}

func (j *job) removeExtensionFiles(names []string) error {
	var failures error
	for _, name := range names {
		if filepath.IsLocal(name) {
			failures = errors.Join(failures, removeFile(filepath.Join(j.dir.Extension(), name)))
		}
	}
	return failures
}
