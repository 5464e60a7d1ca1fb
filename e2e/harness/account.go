package harness

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"yandex-browser-mcp/internal/home"
)

// Account is a throwaway user account: no process started in it can find a real browser profile or config.
type Account struct {
	// Dir is its home folder, and Home the product's folder in it.
	Dir  string
	Home home.Dir
	// Downloads is where its browsers save files. WorkDir is the working directory of its MCP servers.
	Downloads, WorkDir string
	Env                []string
}

// NewAccount makes an account with no browser running.
func NewAccount(t testing.TB) *Account {
	t.Helper()
	dir, err := os.MkdirTemp(run.dir, "user-")
	must(t, err)
	a := &Account{
		Dir:       dir,
		Home:      home.Dir(filepath.Join(dir, "product")),
		Downloads: filepath.Join(dir, "Downloads"),
		WorkDir:   filepath.Join(dir, "work"),
	}
	must(t, os.Mkdir(a.Downloads, 0o700))
	must(t, os.Mkdir(a.WorkDir, 0o700))
	if runtime.GOOS == "windows" {
		// A browser that cannot find its usual folder below USERPROFILE refuses to be debugged.
		must(t, os.MkdirAll(filepath.Join(dir, "AppData", "Local"), 0o700))
		must(t, os.MkdirAll(filepath.Join(dir, "AppData", "Roaming"), 0o700))
	}
	a.Env = slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return strings.HasPrefix(name, "XDG_") || strings.HasPrefix(name, "YBMCP_") ||
			slices.Contains([]string{"DISPLAY", "WAYLAND_DISPLAY", "DBUS_SESSION_BUS_ADDRESS"}, name)
	})
	a.Env = append(a.Env,
		home.Variable+"="+string(a.Home),
		"HOME="+dir,
		"USERPROFILE="+dir,
		"APPDATA="+filepath.Join(dir, "AppData", "Roaming"),
		"LOCALAPPDATA="+filepath.Join(dir, "AppData", "Local"),
		"CODEX_HOME="+filepath.Join(dir, ".codex"),
		"LANGUAGE=en_US",
		"LC_ALL=C.UTF-8",
		"GORACE=atexit_sleep_ms=0 log_path="+raceLog(),
	)
	return a
}

// Command prepares the built binary to run in the account.
func (a *Account) Command(t testing.TB, args ...string) *exec.Cmd {
	t.Helper()
	cmd := exec.Command(Binary(t), args...)
	cmd.Env, cmd.Dir = slices.Clone(a.Env), a.WorkDir
	return cmd
}
