package tools

import (
	goflag "flag"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"text/template"

	"yandex-browser-mcp/broker"
)

var update = goflag.Bool("update", false, "rewrite docs/tools.md")

func TestEveryParameterHasAPlaceInItsRequest(t *testing.T) {
	for _, tool := range All() {
		if _, described := broker.Describe(tool.Name()); !described {
			t.Errorf("%s has no descriptor", tool.Name())
		}
		fields := map[string]bool{"browser": true}
		for _, field := range reflect.VisibleFields(reflect.TypeOf(tool.request)) {
			name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			fields[name] = true
		}
		for _, p := range tool.accepted() {
			if !fields[p.name] {
				t.Errorf("%s would drop %s", tool.Name(), p.name)
			}
		}
	}
}

func TestTheManualIsFresh(t *testing.T) {
	tools, described := All(), map[string]bool{}
	manual, err := template.New("tools.md.tmpl").Funcs(template.FuncMap{"tool": func(name string) string {
		described[name] = true
		return describeTool(tools.Find(name))
	}}).ParseFiles(filepath.Join("testdata", "tools.md.tmpl"))
	if err != nil {
		t.Fatal(err)
	}
	var page strings.Builder
	if err := manual.Execute(&page, nil); err != nil {
		t.Fatal(err)
	}
	// A tool that needs no more words than its own is listed without a place in the template.
	for _, tool := range tools {
		if !described[tool.Name()] {
			page.WriteString("\n" + describeTool(tool) + "\n")
		}
	}
	path := filepath.Join("..", "..", "docs", "tools.md")
	if *update {
		err = os.WriteFile(path, []byte(page.String()), 0o644)
	}
	if stored, _ := os.ReadFile(path); err != nil || strings.ReplaceAll(string(stored), "\r", "") != strings.ReplaceAll(page.String(), "\r", "") {
		t.Errorf("%s is out of date (%v): run go test ./internal/tools -update, and review the change", path, err)
	}
}

// commonParams mean the same in every tool, and the page explains them once.
var commonParams = []string{"tabId", "browser", "timeoutMs", "maxChars", "cursor"}

func describeTool(t *Tool) string {
	var section strings.Builder
	fmt.Fprintf(&section, "### %s\n\n%s\n", t.Name(), t.description)
	var common []string
	for _, p := range t.params {
		if slices.Contains(commonParams, p.name) && !p.isRequired {
			common = append(common, "`"+p.name+"`")
			continue
		}
		kind := describeType(p)
		if p.isRequired {
			kind += ", required"
		}
		fmt.Fprintf(&section, "\n- `%s` (%s)", p.name, kind)
		if p.description != "" {
			section.WriteString(": " + p.description)
		}
	}
	if common != nil {
		section.WriteString("\n- " + strings.Join(common, ", "))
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
