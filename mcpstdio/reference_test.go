package mcpstdio

import (
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"yandex-browser-mcp/internal/tools"
)

var update = flag.Bool("update", false, "rewrite the schema snapshots")

// maxListBytes keeps tools/list, which every conversation pays for, under 3,600 tokens.
const maxListBytes = 13_000

func wantFresh(t *testing.T, path, content string) {
	t.Helper()
	if *update {
		must(t, os.WriteFile(path, []byte(content), 0o644))
	}
	stored, err := os.ReadFile(path)
	must(t, err)
	if strings.ReplaceAll(string(stored), "\r\n", "\n") != strings.ReplaceAll(content, "\r\n", "\n") {
		t.Errorf("%s is out of date: run go test ./mcpstdio -update, and review the change", path)
	}
}

func TestSchemaSnapshots(t *testing.T) {
	for _, tool := range tools.All() {
		definition, err := json.MarshalIndent(definitionOf(tool, false), "", "  ")
		must(t, err)
		wantFresh(t, filepath.Join("testdata", "schemas", tool.Name()+".json"), string(definition)+"\n")
	}
	stored, _ := os.ReadDir(filepath.Join("testdata", "schemas"))
	wantEqual(t, len(stored), len(tools.All()))
}

func TestTheToolListStaysSmall(t *testing.T) {
	c := connectRaw(t, newOptions(t))
	c.send(`{"jsonrpc":"2.0","id":1,"method":"tools/list"}`)
	list := c.receive()
	wantParts(t, list, `"browser_tabs"`, `"browser_cdp"`)
	if len(list) > maxListBytes {
		t.Errorf("tools/list is %d bytes, over %d", len(list), maxListBytes)
	}
}
