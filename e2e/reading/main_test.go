// Package reading tests the tools that read a page, in a real browser.
package reading

import (
	"fmt"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"yandex-browser-mcp/e2e/harness"
)

type args = harness.Args

func TestMain(m *testing.M) { harness.MainWithOneRenderer(m) }

var (
	moreLine   = regexp.MustCompile(`\nmore: cursor="([^"]+)"$`)
	refPattern = regexp.MustCompile(`\[(e\d\w*)\]`)
)

// split parts a result into its first line, its body and its cursor.
func split(text string) (first, body, cursor string) {
	if match := moreLine.FindStringSubmatch(text); match != nil {
		text, cursor = strings.TrimSuffix(text, match[0]), match[1]
	}
	first, body, _ = strings.Cut(text, "\n")
	return first, body, cursor
}

func bodyOf(text string) string {
	_, body, _ := split(text)
	return body
}

// whole follows a tool's cursors to the end, and joins the parts.
func whole(t *testing.T, tab *harness.Tab, tool string, first args) string {
	t.Helper()
	var joined strings.Builder
	for call := first; ; {
		text := tab.Call(tool, call)
		heading, body, cursor := split(text)
		if limit, ok := first["maxChars"].(int); ok && utf8.RuneCountInString(body) > limit+1 {
			t.Fatalf("a part has %d characters, over the %d asked for", utf8.RuneCountInString(body), limit)
		}
		if joined.Len() > 0 && body != "" && !strings.Contains(heading, "mid-line") {
			joined.WriteByte('\n')
		}
		joined.WriteString(body)
		if cursor == "" {
			return joined.String()
		}
		call = args{"cursor": cursor, "maxChars": first["maxChars"], "timeoutMs": first["timeoutMs"]}
	}
}

// plain writes every ref as [e], since their numbers depend on what ran before.
func plain(text string) string { return refPattern.ReplaceAllString(text, "[e]") }

func snapshotOf(tab *harness.Tab, with args) string {
	return plain(bodyOf(tab.Call("browser_snapshot", with)))
}

func same(t *testing.T, got, want string) {
	t.Helper()
	gotLines, wantLines := strings.Split(got, "\n"), strings.Split(strings.TrimPrefix(want, "\n"), "\n")
	if slices.Equal(gotLines, wantLines) {
		return
	}
	at := 0
	for at < min(len(gotLines), len(wantLines)) && gotLines[at] == wantLines[at] {
		at++
	}
	t.Errorf("%d lines, want %d; from line %d:\n%.1200s\n--- want:\n%.1200s",
		len(gotLines), len(wantLines), at+1, strings.Join(gotLines[at:], "\n"), strings.Join(wantLines[at:], "\n"))
}

func inOrder(t *testing.T, text string, parts ...string) {
	t.Helper()
	rest := text
	for _, part := range parts {
		var found bool
		if _, rest, found = strings.Cut(rest, part); !found {
			t.Fatalf("%q is missing or out of order in:\n%.3000s", part, text)
		}
	}
}

func numbered(count int, line func(n int) string) string {
	lines := make([]string, count)
	for i := range lines {
		lines[i] = line(i + 1)
	}
	return strings.Join(lines, "\n")
}

func bigTable(rows int) string {
	return `<title>Orders</title><h1>Orders</h1><table onclick="window.clicked = event.target.closest('tr').rowIndex">
		<tr><th>No<th>Client<th>Sum<th>Card<th>Action` + numbered(rows, func(n int) string {
		return fmt.Sprintf(`<tr><td>%d<td>Клиент %d<td>%d.00<td><a href="/clients/%d">Open</a><td><button>Edit</button>`, n, n, n*7, n)
	}) + "</table>"
}

// adminLTE serves the package with its plugins folder, which its own build copies from its dependencies.
func adminLTE(t *testing.T, site *harness.Site, page string) string {
	t.Helper()
	root := harness.NeedPackage(t, "admin-lte")
	recipe, err := os.ReadFile(filepath.Join(root, "build", "npm", "Plugins.js"))
	if err != nil {
		t.Fatal(err)
	}
	copies := regexp.MustCompile(`from: '(.+?)/?',\s+to: '(.+?)/?'`).FindAllStringSubmatch(string(recipe), -1)
	site.HandleFunc("/npm/admin-lte/plugins/", func(w http.ResponseWriter, r *http.Request) {
		for _, each := range copies {
			rest, matches := strings.CutPrefix(path.Clean(r.URL.Path), "/npm/admin-lte/"+each[2])
			for _, base := range []string{root, harness.Root()} {
				file := filepath.Join(base, each[1]+rest)
				if _, err := os.Stat(file); matches && err == nil {
					http.ServeFile(w, r, file)
					return
				}
			}
		}
		http.NotFound(w, r)
	})
	// The theme's demo script interrupts with an alert.
	site.HandleFunc("/npm/admin-lte/dist/js/demo.js", func(http.ResponseWriter, *http.Request) {})
	return site.NPM("admin-lte", page)
}

func openDashboard(t *testing.T, w *harness.World, page string) *harness.Tab {
	t.Helper()
	tab := w.Open(adminLTE(t, w.Site, page))
	tab.WaitFor(`!document.querySelector(".preloader")?.clientHeight && !document.querySelector(".preloader img")?.checkVisibility()`)
	return tab
}

func openTodos(w *harness.World) *harness.Tab {
	tab := w.Open(w.Site.NPM("todomvc", "examples/react/"))
	tab.WaitFor(`document.querySelector("#new-todo")`)
	for _, todo := range []string{"Купить молоко", "Call Anna"} {
		tab.Eval(`document.querySelector("#new-todo").focus()`)
		tab.CDP("Input.insertText", args{"text": todo}, nil)
		tab.CDP("Input.dispatchKeyEvent", args{"type": "keyDown", "key": "Enter", "windowsVirtualKeyCode": 13}, nil)
	}
	tab.WaitFor(`document.querySelectorAll("#todo-list li").length === 2`)
	return tab
}

// openGrid shows rows of cells that read "r<row>c<column>".
func openGrid(w *harness.World, rows, columns int, options string) *harness.Tab {
	tab := w.OpenHTML(fmt.Sprintf(`<div id="grid" style="height:600px;width:900px"></div><script src="%s"></script><script>
		const columnDefs = Array.from({length: %d}, (_, c) => ({headerName: "H" + (c + 1), valueGetter: (p) => "r" + p.data.n + "c" + (c + 1)}));
		const options = {columnDefs, rowHeight: 24, rowData: Array.from({length: %d}, (_, r) => ({n: r + 1}))};
		%s;
		window.api = agGrid.createGrid(grid, options)</script>`,
		w.Site.NPM("ag-grid-community", "dist/ag-grid-community.min.js"), columns, rows, options))
	tab.WaitFor(`document.querySelector("[role=gridcell]")?.textContent`)
	return tab
}
