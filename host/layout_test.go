package host

import (
	"cmp"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// layers is the packages under internal. Each may import only those of the layers above it.
var layers = [][]string{
	{"keys", "nativemsg", "picture", "refs", "sites"},
	{"cdp", "page/script", "secrets"},
	{"cdp/cdptest", "cdpguard", "pagetext", "relay"},
	{"doctext", "logs", "paging", "page/frames", "page/act/report"},
	{"page/session"},
	{"page/dom"},
	{"page/fetch"},
	{"page/read", "page/act", "page/raw"},
	{"page/act/grid"},
	{"page/extract", "page/row", "page/record", "page/act/form"},
	{"step/template", "routine/verdict"},
	{"step", "routine/recipe", "routine/journal"},
	{"routine/stage"},
	{"routine"},
	{"office"},
}

const maxFolderLines = 3000

// eachSource visits the hand-written Go and JavaScript files, tests aside.
func eachSource(t *testing.T, visit func(name string, source []byte)) {
	t.Helper()
	err := fs.WalkDir(os.DirFS("."), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.Name() == "dist" {
			return cmp.Or(err, fs.SkipDir)
		}
		if ext := path.Ext(name); ext != ".go" && ext != ".js" || strings.HasSuffix(name, "_test.go") || strings.HasSuffix(name, ".test.js") {
			return nil
		}
		source, err := os.ReadFile(name)
		visit(name, source)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func eachGoFile(t *testing.T, visit func(name string, file *ast.File)) {
	t.Helper()
	eachSource(t, func(name string, source []byte) {
		if path.Ext(name) != ".go" {
			return
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, source, 0)
		if err != nil {
			t.Fatal(err)
		}
		visit(name, file)
	})
}

func layerOf(pkg string) int {
	return slices.IndexFunc(layers, func(layer []string) bool { return slices.Contains(layer, pkg) })
}

func TestPackagesImportOnlyTheLayersAboveThem(t *testing.T) {
	eachGoFile(t, func(name string, file *ast.File) {
		pkg, internal := strings.CutPrefix(path.Dir(name), "internal/")
		// The script's bundler is a tool, and no part of the program.
		if !internal || strings.HasPrefix(pkg, "page/script/") {
			return
		}
		if layerOf(pkg) < 0 {
			t.Errorf("%s is in no layer", pkg)
		}
		for _, spec := range file.Imports {
			imported, _ := strconv.Unquote(spec.Path.Value)
			if used, own := strings.CutPrefix(imported, "yandex-browser-mcp/host/internal/"); own && layerOf(used) >= layerOf(pkg) {
				t.Errorf("%s imports %s", name, used)
			}
		}
	})
}

func TestNoFolderIsTooLargeToTakeIn(t *testing.T) {
	lines := map[string]int{}
	eachSource(t, func(name string, source []byte) { lines[path.Dir(name)] += strings.Count(string(source), "\n") })
	for folder, count := range lines {
		if count > maxFolderLines {
			t.Errorf("%s has %d lines of source: split it", folder, count)
		}
	}
}

// A lock that is neither exported nor embedded cannot be taken from another package.
func TestLocksArePrivate(t *testing.T) {
	eachGoFile(t, func(name string, file *ast.File) {
		for node := range ast.Preorder(file) {
			field, ok := node.(*ast.Field)
			if ok && strings.HasSuffix(types.ExprString(field.Type), "Mutex") && (len(field.Names) == 0 || field.Names[0].IsExported()) {
				t.Errorf("%s has a lock that other packages can take", name)
			}
		}
	})
}
