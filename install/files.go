package install

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/natefinch/atomic"
)

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// occupied is true for a link that leads nowhere, too.
func occupied(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func refused(path string) bool {
	file, err := os.Open(path)
	if err == nil {
		_ = file.Close()
	}
	return errors.Is(err, fs.ErrPermission)
}

func holds(path string, content []byte) bool {
	current, err := os.ReadFile(path)
	return err == nil && bytes.Equal(current, content)
}

// writeAtomically replaces a file whole or not at all. A file that exists keeps its mode and owner.
func writeAtomically(path string, content []byte, mode fs.FileMode) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	original, absent := os.Stat(path)
	if err := atomic.WriteFile(path, bytes.NewReader(content)); err != nil {
		return err
	}
	if absent != nil {
		return os.Chmod(path, mode)
	}
	keepOwner(path, original)
	return nil
}

func removeFile(path string) error {
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// removeIfEmpty takes the innermost folders first.
func removeIfEmpty(dirs []string) {
	for _, dir := range slices.Backward(slices.Sorted(slices.Values(dirs))) {
		if info, err := os.Lstat(dir); err == nil && info.IsDir() {
			_ = os.Remove(dir) // It fails if the folder has come to hold something else.
		}
	}
}

// followLinks returns the file that a path finally names, even if that does not exist yet.
func followLinks(path string) string {
	const longestChain = 40
	for range longestChain {
		target, err := os.Readlink(path)
		if err != nil {
			break
		}
		if !filepath.IsAbs(target) {
			dir, _ := filepath.EvalSymlinks(filepath.Dir(path))
			target = filepath.Join(dir, target)
		}
		path = target
	}
	return path
}

func samePath(a, b string) bool {
	first, firstErr := os.Stat(a)
	second, secondErr := os.Stat(b)
	return a == b || firstErr == nil && secondErr == nil && os.SameFile(first, second)
}

// missingDirs lists the folders that creating dir would create, outermost first.
func missingDirs(dir string) []string {
	if exists(dir) || filepath.Dir(dir) == dir {
		return nil
	}
	return append(missingDirs(filepath.Dir(dir)), dir)
}

const byteOrderMark = "\ufeff"

func hasByteOrderMark(content []byte) bool { return bytes.HasPrefix(content, []byte(byteOrderMark)) }

func isPlainJSON(content []byte) bool {
	return json.Valid(bytes.TrimPrefix(content, []byte(byteOrderMark)))
}

// readJSON reads a file that Notepad may have saved with a byte order mark.
func readJSON(path string, into any) error {
	content, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return json.Unmarshal(bytes.TrimPrefix(content, []byte(byteOrderMark)), into)
}
