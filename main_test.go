package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"yandex-browser-mcp/extension"
	"yandex-browser-mcp/internal/home"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"yandex-browser-mcp": main})
}

// These scripts run with no browser. The e2e package tries the commands with one.
func TestCommands(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:                 filepath.Join("testdata", "commands"),
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			for _, name := range []string{"HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA", "CODEX_HOME", home.Variable} {
				env.Setenv(name, filepath.Join(env.WorkDir, "account", name))
			}
			env.Setenv("LC_ALL", "C.UTF-8")
			env.Setenv("VERSION", version)
			env.Setenv("EXTENSION_ID", extension.ID)
			// As Windows PowerShell's > saves it: UTF-16 with a byte order mark.
			return os.WriteFile(filepath.Join(env.WorkDir, "utf16.json"), []byte("\xff\xfe{\x00}\x00\r\x00\n\x00"), 0o600)
		},
	})
}

func TestExtensionHasTheProgramsVersion(t *testing.T) {
	if extension.Version() != version {
		t.Errorf("manifest.json says %s, and main.go %s", extension.Version(), version)
	}
}
