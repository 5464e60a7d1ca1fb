package install

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"yandex-browser-mcp/internal/home"
	"yandex-browser-mcp/internal/testskip"
)

const testVersion = "1.2.3"

// TestMain lets a copy of the tests stand in for the program on Windows, which runs no scripts.
func TestMain(m *testing.M) {
	if len(os.Args) == 2 && os.Args[1] == "version" {
		return
	}
	m.Run()
}

// testMachine is a folder that plays a whole machine of some OS, with Yandex Browser installed.
type testMachine struct {
	machine
	t       *testing.T
	env     map[string]string
	keys    memoryRegistry
	dir     home.Dir
	program string
}

func newMachine(t *testing.T, goos string) *testMachine {
	t.Helper()
	if runtime.GOOS == "windows" && goos != "windows" {
		testskip.Skip(t, "Windows cannot play another OS")
	}
	root, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	user := filepath.Join(root, "Иван [П]")
	m := &testMachine{t: t, keys: memoryRegistry{}, program: filepath.Join(root, "download"), env: map[string]string{
		"HOME": user, "USERPROFILE": user, "PATH": filepath.Join(root, "bin"), "ProgramFiles": filepath.Join(root, "Programs"),
		"APPDATA": filepath.Join(user, "Roaming"), "LOCALAPPDATA": filepath.Join(user, "Local"),
	}}
	m.machine = machine{
		goos: goos, root: root, registry: m.keys, quarantined: quarantined, refused: refused, account: accountName,
		getenv: func(name string) string { return m.env[name] },
	}
	m.dir = home.Dir(m.path("$LOCALAPPDATA/yandex-browser-mcp"))
	m.self = m.dir.Binary()
	must(t, os.MkdirAll(user, 0o700))
	m.write(m.yandex(), "")
	m.write("/download", "#!/bin/sh\n")
	if runtime.GOOS == "windows" {
		m.program, err = os.Executable()
		must(t, err)
	}
	return m
}

func (m *testMachine) yandex() string {
	return map[string]string{
		"linux":   "/bin/yandex-browser",
		"darwin":  "/Applications/Yandex.app/Contents/MacOS/Yandex",
		"windows": "$LOCALAPPDATA/Yandex/YandexBrowser/Application/browser.exe",
	}[m.goos]
}

func (m *testMachine) write(pattern, content string) string {
	m.t.Helper()
	path := m.path(pattern)
	must(m.t, os.MkdirAll(filepath.Dir(path), 0o700))
	must(m.t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func (m *testMachine) read(pattern string) string {
	m.t.Helper()
	content, err := os.ReadFile(m.path(pattern))
	must(m.t, err)
	return string(content)
}

func (m *testMachine) tryInstall(options Options) (Report, error) {
	options.Home, options.Program = m.dir, m.program
	if options.Version == "" {
		options.Version = testVersion
	}
	return m.install(options)
}

func (m *testMachine) mustInstall(options Options) Report {
	m.t.Helper()
	report, err := m.tryInstall(options)
	must(m.t, err)
	return report
}

func (m *testMachine) mustUninstall() Report {
	m.t.Helper()
	report, err := m.uninstall(m.dir, false)
	must(m.t, err)
	return report
}

// state is every file, folder and registry key of the machine.
func (m *testMachine) state() map[string]string {
	m.t.Helper()
	state := map[string]string{}
	must(m.t, filepath.WalkDir(m.root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		info, err := entry.Info()
		content, _ := os.ReadFile(path)
		state[path] = info.Mode().String() + digest(content)
		return err
	}))
	for key, values := range m.keys {
		state[key] = "=" + values[""]
	}
	return state
}

func (m *testMachine) expectState(want map[string]string) {
	m.t.Helper()
	got := m.state()
	all := maps.Clone(got)
	maps.Copy(all, want)
	for path := range all {
		if got[path] != want[path] {
			m.t.Errorf("%s is %.20q, want %.20q", path, got[path], want[path])
		}
	}
}

type memoryRegistry map[string]map[string]string

func (r memoryRegistry) values(root hive, key string) map[string]string {
	return r[string(root)+`\`+key]
}

func (r memoryRegistry) setDefault(key, value string) error {
	path := string(currentUser)
	for part := range strings.SplitSeq(key, `\`) {
		if path += `\` + part; r[path] == nil && part != "Software" {
			r[path] = map[string]string{}
		}
	}
	r[path][""] = value
	return nil
}

func (r memoryRegistry) remove(key string) error {
	delete(r, `HKCU\`+key)
	return nil
}

func (r memoryRegistry) empty(key string) bool {
	for other := range r {
		if strings.HasPrefix(other, `HKCU\`+key+`\`) {
			return false
		}
	}
	values := r.values(currentUser, key)
	return values != nil && len(values) == 0
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func expectError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got the error %v, want one with %q", err, part)
		}
	}
}
