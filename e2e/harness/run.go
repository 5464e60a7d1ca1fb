// Package harness runs the built binary, the real extension and a real browser for the end-to-end tests.
//
//	w := harness.New(t)
//	tab := w.OpenHTML(`<button onclick="window.trusted = event.isTrusted">Save</button>`)
//	ref := tab.Ref("button", "Save")
//	tab.Call("browser_click", harness.Args{"target": ref})
//	tab.Expect("window.trusted", true)
//
// Call, Fail and Try go through the product. Open, Eval, Expect, WaitFor and CDP go around it, over the
// browser's own debugging pipe, so they can tell what really happened.
//
// Tests share one browser and so must not be parallel. YBMCP_TEST_BROWSER names the browser's executable.
// With YBMCP_TEST_STRICT set, whatever would skip a test fails it.
package harness

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"yandex-browser-mcp/internal/testskip"
)

// Patience bounds every wait of the harness. It is long because a loaded machine is no failure.
const Patience = 30 * time.Second

// run is what the tests of one package share.
var run struct {
	dir    string
	shared *Browser
	// oneRenderer is set by MainWithOneRenderer.
	oneRenderer bool
}

// MainWithOneRenderer is Main for tests that neither freeze nor crash a page. Their tabs on 127.0.0.1 share a process
// that stays, which saves a quarter of their time. Cross-site frames still get their own.
func MainWithOneRenderer(m *testing.M) {
	run.oneRenderer = true
	Main(m)
}

// Main is the package's TestMain.
func Main(m *testing.M) {
	dir, err := os.MkdirTemp("", "ybmcp-e2e-")
	if err == nil {
		// Tools report real paths. The temporary folder is behind a link on macOS, and may have a short name on Windows.
		dir, err = filepath.EvalSymlinks(dir)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	run.dir = dir
	code := m.Run()
	if run.shared != nil {
		run.shared.Stop()
	}
	if reports := takeRaceReports(); reports != "" {
		fmt.Fprintln(os.Stderr, reports)
		code = 1
	}
	_ = os.RemoveAll(dir)
	os.Exit(code)
}

// Skip skips the test, or fails it where nothing may be skipped.
func Skip(t testing.TB, reason string) {
	t.Helper()
	testskip.Skip(t, reason)
}

// Eventually waits until check returns nil, for a state that announces itself with no event.
func Eventually(t testing.TB, check func() error) {
	t.Helper()
	EventuallyWithin(t, Patience, check)
}

// EventuallyWithin is Eventually for a state that is known to take long.
func EventuallyWithin(t testing.TB, limit time.Duration, check func() error) {
	t.Helper()
	deadline := time.Now().Add(limit)
	for pause := 5 * time.Millisecond; ; pause = min(2*pause, 100*time.Millisecond) {
		err := check()
		if err == nil {
			return
		}
		if time.Now().After(deadline) {
			t.Fatalf("after %v: %v", limit, err)
		}
		time.Sleep(pause)
	}
}

// Root is the repository's folder.
func Root() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..")
}

// NeedPackage returns the folder of a package from package.json, and skips the test if it is not installed.
func NeedPackage(t testing.TB, name string) string {
	t.Helper()
	dir := filepath.Join(Root(), "node_modules", name)
	if _, err := os.Stat(dir); err != nil {
		Skip(t, "the npm package "+name+" is not installed: run npm ci")
	}
	return dir
}

// Binary builds the program, once, with the race detector if the tests have it.
func Binary(t testing.TB) string {
	t.Helper()
	path, err := build()
	must(t, err)
	return path
}

var build = sync.OnceValues(func() (string, error) {
	path := filepath.Join(run.dir, "yandex-browser-mcp")
	if runtime.GOOS == "windows" {
		path += ".exe"
	}
	info, _ := debug.ReadBuildInfo()
	race := info != nil && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
	cmd := exec.Command("go", "build", fmt.Sprintf("-race=%t", race), "-buildvcs=false", "-ldflags=-w", "-o", path, ".")
	cmd.Dir = Root()
	if output, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("go build: %w\n%s", err, output)
	}
	return path, noteSources()
})

// noteSources tells go test's cache of the files that the binary is built from, which it would not
// otherwise know these tests depend on. Reading a folder records the size and time of each file in it.
func noteSources() error {
	return filepath.WalkDir(Root(), func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && (entry.Name() == "node_modules" || strings.HasPrefix(entry.Name(), ".")) {
			return fs.SkipDir
		}
		return err
	})
}

func raceLog() string { return filepath.Join(run.dir, "race") }

// takeRaceReports returns what the race detector has found in hosts and servers since the last look.
func takeRaceReports() string {
	paths, _ := filepath.Glob(raceLog() + ".*")
	var reports strings.Builder
	for _, path := range paths {
		text, _ := os.ReadFile(path)
		reports.Write(text)
		_ = os.Truncate(path, 0)
	}
	return strings.ReplaceAll(reports.String(), "\x00", "")
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
