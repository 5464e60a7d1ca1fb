package bundler

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"yandex-browser-mcp/host/internal/page/script"
)

var compileOnce = sync.OnceValues(func() ([]Module, error) { return Compile("../src") })

func compiled(t *testing.T) []Module {
	t.Helper()
	modules, err := compileOnce()
	if err != nil {
		t.Fatal(err)
	}
	return modules
}

func TestGeneratedFilesAreFresh(t *testing.T) {
	want := map[string]string{"../src/dom/markers.js": Markers()}
	for _, module := range compiled(t) {
		want["../dist/"+module.Name+".js"] = module.File()
	}
	found, _ := filepath.Glob("../dist/*/*.js")
	for _, path := range found {
		want[filepath.ToSlash(path)] += ""
	}
	for path, content := range want {
		if got, _ := os.ReadFile(path); string(got) != content {
			t.Errorf("%s is stale: run go generate ./host/internal/page/script", path)
		}
	}
}

func TestFoldersImportOnlyThoseBeforeThem(t *testing.T) {
	order := []string{"dom", "value", "aria", "table", "track", "snapshot", "walks", "content", "targets", "input", "drag", "widgets", "dates", "form", "grid", "routine", "install", "api"}
	rank := func(name string) int { return slices.Index(order, strings.Split(name, "/")[0]) }
	for _, module := range compiled(t) {
		if rank(module.Name) < 0 {
			t.Errorf("%s is in none of %v", module.Name, order)
		}
		for _, imported := range module.Imports {
			if rank(imported) > rank(module.Name) || strings.HasPrefix(imported, "api/") {
				t.Errorf("%s imports %s", module.Name, imported)
			}
		}
	}
}

// A module is defined only after all that it imports, so one in a cycle never would be.
func TestImportsHaveNoCycle(t *testing.T) {
	waiting, defined := slices.Clone(compiled(t)), map[string]bool{}
	for before := 0; before != len(waiting); {
		before = len(waiting)
		waiting = slices.DeleteFunc(waiting, func(module Module) bool {
			defined[module.Name] = !slices.ContainsFunc(module.Imports, func(name string) bool { return !defined[name] })
			return defined[module.Name]
		})
	}
	for _, module := range waiting {
		t.Errorf("%s is in a cycle of imports, or imports one", module.Name)
	}
}

func TestModulesAreSentOnceAndOnlyWhenNeeded(t *testing.T) {
	install, loaded := script.Install("host")
	t.Logf("the first install is %d bytes", len(install))
	if len(install) > 110_000 {
		t.Errorf("the first install has grown to %d bytes", len(install))
	}
	for name := range loaded {
		if strings.HasPrefix(name, "input/") || strings.HasPrefix(name, "content/") {
			t.Errorf("the first install holds %s", name)
		}
	}
	if load := script.Load(loaded, "read"); !strings.Contains(load, `define("content/read"`) || strings.Contains(load, `define("track/identity"`) {
		t.Error("loading a group must send its own modules, and none that the document has")
	}
	if again := script.Load(loaded, "read"); again != "" {
		t.Errorf("a second load sends %d bytes", len(again))
	}
}
