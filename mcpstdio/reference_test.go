package mcpstdio

import (
	"encoding/json"
	goflag "flag"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"text/template"

	"yandex-browser-mcp/broker"
)

var update = goflag.Bool("update", false, "rewrite the schema snapshots and docs/tools.md")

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
	for _, tool := range allTools() {
		definition, err := json.MarshalIndent(tool.definition(false), "", "  ")
		must(t, err)
		wantFresh(t, filepath.Join("testdata", "schemas", tool.name()+".json"), string(definition)+"\n")
	}
	stored, _ := os.ReadDir(filepath.Join("testdata", "schemas"))
	wantEqual(t, len(stored), len(allTools()))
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

func TestEveryParameterHasAPlaceInItsRequest(t *testing.T) {
	for _, tool := range allTools() {
		if _, described := broker.Describe(tool.name()); !described {
			t.Errorf("%s has no descriptor", tool.name())
		}
		if tool.is(broker.Routine{}) {
			continue // the server answers it
		}
		fields := map[string]bool{"browser": true}
		for _, field := range reflect.VisibleFields(reflect.TypeOf(tool.request)) {
			name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			fields[name] = true
		}
		for _, p := range tool.accepted() {
			if !fields[p.name] {
				t.Errorf("%s would drop %s", tool.name(), p.name)
			}
		}
	}
}

func TestTheManualIsFresh(t *testing.T) {
	tools, described := allTools(), map[string]bool{}
	manual, err := template.New("tools.md.tmpl").Funcs(template.FuncMap{"tool": func(name string) string {
		described[name] = true
		return describeTool(tools.find(name))
	}}).ParseFiles(filepath.Join("testdata", "tools.md.tmpl"))
	must(t, err)
	var page strings.Builder
	must(t, manual.Execute(&page, nil))
	// A tool that needs no more words than its own is listed without a place in the template.
	for _, tool := range tools {
		if !described[tool.name()] {
			page.WriteString("\n" + describeTool(tool) + "\n")
		}
	}
	wantFresh(t, filepath.Join("..", "docs", "tools.md"), page.String())
}

func describeTool(t *tool) string {
	var section strings.Builder
	fmt.Fprintf(&section, "### %s\n\n%s\n\n| Parameter | Type | Notes |\n|---|---|---|", t.name(), t.description)
	for _, p := range t.params {
		notes := p.description
		if p.isRequired {
			notes = strings.TrimSpace("Required. " + notes)
		}
		fmt.Fprintf(&section, "\n| `%s` | %s | %s |", p.name, describeType(p), notes)
	}
	return section.String()
}

func describeType(p param) string {
	switch {
	case p.choices != nil:
		return "`" + strings.Join(p.choices, "`, `") + "`"
	case p.item != nil:
		return "array of " + describeType(*p.item)
	case p.fields != nil:
		names := make([]string, len(p.fields))
		for i, field := range p.fields {
			names[i] = field.name
		}
		return "`{" + strings.Join(names, ", ") + "}`"
	case p.kind == integerType && p.name != "tabId":
		return fmt.Sprintf("integer, %.0f to %.0f", p.low, p.high)
	default:
		return string(p.kind)
	}
}
