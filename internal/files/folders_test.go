//go:build unix

package files

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
)

func TestTheSystemsAndTheHomeFolderAreTooWideToWorkIn(t *testing.T) {
	root := t.TempDir()
	user, work := filepath.Join(root, "user"), filepath.Join(root, "work")
	if err := errors.Join(os.Mkdir(user, 0o700), os.Mkdir(work, 0o700)); err != nil {
		t.Fatal(err)
	}
	t.Setenv("HOME", user)
	for dir, want := range map[string]bool{"/": true, "/usr/bin": true, "/etc": true, user: true, root: true, user + "/../work": false} {
		if tooWide(dir) != want {
			t.Errorf("tooWide(%s) is %v", dir, !want)
		}
	}
}
