package main

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// mayImport says which parts of the program each part may use, besides itself, internal/home and internal/lazy.
var mayImport = map[string][]string{
	".":                  {"host", "internal/cli", "internal/logfile", "internal/stdin", "internal/document"},
	"internal/cli":       {"mcpstdio", "host", "install", "broker", "internal/files", "internal/history", "internal/i18n", "internal/launch", "internal/logfile", "internal/sentence", "internal/stdin"},
	"internal/document":  {"broker", "internal/value"},
	"internal/table":     {"broker", "internal/document", "internal/i18n", "internal/value"},
	"internal/reconcile": {"internal/table", "internal/value"},
	"internal/value":     {},
	"internal/history":   {"internal/sentence"},
	"internal/sentence":  {"broker", "internal/i18n"},
	"internal/home":      {},
	"internal/i18n":      {},
	"internal/launch":    {},
	"internal/lazy":      {},
	"internal/logfile":   {},
	"internal/files":     {"broker", "internal/document"},
	"internal/tools":     {"broker", "internal/document", "internal/files"},
	"internal/stdin":     {},
	"mcpstdio":           {"broker", "internal/logfile", "internal/files", "internal/tools"},
	"broker":             {},
	"host":               {"broker", "internal/logfile", "internal/document", "internal/files", "internal/history", "internal/i18n", "internal/reconcile", "internal/sentence", "internal/table", "internal/tools", "internal/value"},
	"extension":          {},
	"manifests":          {},
	"install":            {"manifests", "extension", "broker", "internal/i18n"},
}

func partOf(dir string) string {
	names := strings.Split(dir, "/")
	if names[0] == "internal" && len(names) > 1 {
		return path.Join(names[:2]...)
	}
	return names[0]
}

// TestPartsImportOnlyWhatTheArchitectureAllows reads the source, so it covers every OS's files.
func TestPartsImportOnlyWhatTheArchitectureAllows(t *testing.T) {
	seen := map[string]bool{}
	err := fs.WalkDir(os.DirFS("."), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		unshipped := slices.Contains([]string{"e2e", "scripts", "node_modules", "testdata"}, entry.Name())
		if entry.IsDir() && name != "." && (unshipped || strings.HasPrefix(entry.Name(), ".")) {
			return fs.SkipDir
		}
		if !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") {
			return nil
		}
		part := partOf(path.Dir(name))
		seen[part] = true
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		for _, spec := range file.Imports {
			imported, _ := strconv.Unquote(spec.Path.Value)
			dir, own := strings.CutPrefix(imported, "yandex-browser-mcp/")
			if used := partOf(dir); own && used != part && used != "internal/home" && used != "internal/lazy" && !slices.Contains(mayImport[part], used) {
				t.Errorf("%s imports %s", name, dir)
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	for part := range mayImport {
		if !seen[part] {
			t.Errorf("no source was found in %s", part)
		}
	}
}
