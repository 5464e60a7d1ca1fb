package install

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/gofrs/flock"

	"yandex-browser-mcp/internal/home"
)

// homeLock makes runs of install and uninstall take turns, so that none saves a record that lacks
// another's changes. Its file exists only while it is held or awaited.
type homeLock struct {
	file *flock.Flock
	// createdDirs had to be made to hold the file, outermost first.
	createdDirs []string
}

func lockHome(dir home.Dir) (*homeLock, error) {
	lock, path := &homeLock{}, filepath.Join(string(dir), "install.lock")
	for {
		lock.createdDirs = union(lock.createdDirs, missingDirs(string(dir))...)
		if err := os.MkdirAll(string(dir), 0o700); err != nil {
			return nil, err
		}
		file := flock.New(path)
		err := file.Lock()
		if err != nil && exists(string(dir)) {
			return nil, err
		}
		if err != nil {
			continue // An uninstall has just removed the folder.
		}
		// The run before us may have removed the file on which we waited.
		held, heldErr := file.Stat()
		if current, err := os.Stat(path); heldErr != nil || err == nil && os.SameFile(held, current) {
			lock.file = file
			return lock, nil
		}
		_ = file.Close()
	}
}

// release also removes the folders that were made for the lock alone.
func (l *homeLock) release() {
	// Unix must remove the file while it is locked. Windows can only once nobody has it open.
	removed := os.Remove(l.file.Path()) == nil
	_ = l.file.Close()
	if !removed {
		_ = os.Remove(l.file.Path())
	}
	for _, dir := range slices.Backward(l.createdDirs) {
		_ = os.Remove(dir)
	}
}
