package install

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestUpgradingAndUninstallingKeepRoutines(t *testing.T) {
	m := newMachine(t, "linux")
	m.mustInstall(Options{})
	saved := filepath.Join(m.dir.Routines(), "Клиенты.json")
	must(t, os.Mkdir(m.dir.Routines(), 0o700))
	must(t, os.WriteFile(saved, []byte("mine"), 0o600))
	m.mustInstall(Options{})
	notes := m.mustUninstall().Notes
	if !holds(saved, []byte("mine")) || len(notes) != 1 || !strings.Contains(notes[0], "Your routines were kept, in "+m.dir.Routines()) {
		t.Errorf("the routine exists: %v, and the notes are %q", exists(saved), notes)
	}
}
