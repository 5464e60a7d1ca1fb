// Package testdir gives temporary folders to the tests that also run under Wine.
package testdir

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

// New is t.TempDir, but empties the folder file by file: Wine 8 lacks the call that os.RemoveAll uses.
func New(t testing.TB) string {
	t.Helper()
	dir := t.TempDir()
	t.Cleanup(func() {
		var paths []string
		_ = filepath.WalkDir(dir, func(path string, _ fs.DirEntry, _ error) error {
			paths = append(paths, path)
			return nil
		})
		for _, path := range slices.Backward(paths) {
			_ = os.Remove(path) // t.TempDir reports what is left.
		}
	})
	return dir
}
