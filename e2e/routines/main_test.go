// Package routines tests browser_routine and the routine command, and asks the site what it received.
package routines

import (
	"fmt"
	"html"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/e2e/harness"
	"yandex-browser-mcp/internal/document"
	"yandex-browser-mcp/internal/table"
)

func TestMain(m *testing.M) {
	document.ServeIfChild()
	harness.MainWithOneRenderer(m)
}

type (
	args = harness.Args
	list = []any
)

const tool = "browser_routine"

func step(name string, with args) args { return args{"tool": "browser_" + name, "args": with} }

// crmPage keeps its confirmation on the page, and leaves a refused client in the open dialog.
const crmPage = `<h1>Клиенты</h1>
	<button id="new" onclick="editor.showModal()">Новый клиент</button> <button>Сохранить</button>
	<p id="note" role="status"></p>
	<dialog id="editor" aria-label="Новый клиент"><form id="form">
		<label>Имя <input id="name" name="name"></label> <label>Код <input id="code" name="code"></label>
		<button id="save">Сохранить</button> <p id="problem" role="alert" style="color: #c00"></p>
	</form></dialog>
	<script>
		form.onsubmit = async (event) => {
			event.preventDefault();
			const response = await fetch("/clients", {method: "POST", body: new URLSearchParams(new FormData(form))});
			if (!response.ok) return problem.textContent = await response.text();
			form.reset();
			editor.close();
			note.textContent = "Сохранено";
		};
	</script>`

// crmSteps type without clearing, so what a refused row left behind would show in the next.
var crmSteps = list{
	step("click", args{"target": "#new"}),
	step("type", args{"target": "#name", "text": "{{Имя}}"}),
	step("type", args{"target": "#code", "text": "{{Код}}"}),
	step("click", args{"target": "#save"}),
	step("wait", args{"text": "Сохранено"}),
}

// crm is a site that takes any client twice, and refuses the code "bad".
type crm struct {
	*harness.World
	t   *testing.T
	url string
	// name is the test's routine.
	name string

	mu      sync.Mutex
	clients []string
	// before, if set, may answer a save in the site's place.
	before func(http.ResponseWriter, *http.Request) (answered bool)
}

func newCRM(t *testing.T) *crm { return crmIn(t, harness.New(t)) }

func crmIn(t *testing.T, w *harness.World) *crm {
	c := &crm{World: w, t: t, url: w.Site.PageAt("/crm", crmPage), name: "Клиенты"}
	// The account may be shared with other tests.
	t.Cleanup(func() { _ = os.RemoveAll(w.Home.Routines()) })
	w.Site.HandleFunc("POST /clients", func(response http.ResponseWriter, request *http.Request) {
		c.mu.Lock()
		before := c.before
		c.mu.Unlock()
		if request.ParseForm() != nil || before != nil && before(response, request) {
			return
		}
		if request.FormValue("code") == "bad" {
			http.Error(response, "Неверный код у "+html.EscapeString(request.FormValue("name")), http.StatusUnprocessableEntity)
			return
		}
		c.add(request)
	})
	return c
}

func (c *crm) add(request *http.Request) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.clients = append(c.clients, request.FormValue("name")+";"+request.FormValue("code"))
}

func (c *crm) intercept(before func(http.ResponseWriter, *http.Request) bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.before = before
}

func (c *crm) record() []string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clone(c.clients)
}

func (c *crm) expect(clients ...string) {
	c.t.Helper()
	if got := c.record(); !slices.Equal(got, clients) {
		c.t.Fatalf("the site has %q, want %q", got, clients)
	}
}

// file writes lines to a file that a server may read.
func (c *crm) file(lines ...string) string {
	c.t.Helper()
	path := c.path("клиенты.csv")
	if err := os.WriteFile(path, []byte(strings.Join(lines, "\r\n")+"\r\n"), 0o600); err != nil {
		c.t.Fatal(err)
	}
	return path
}

func (c *crm) path(name string) string {
	path := filepath.Join(c.WorkDir, name)
	c.t.Cleanup(func() { _ = os.Remove(path) })
	return path
}

func (c *crm) rows(clients ...string) string {
	return c.file(append([]string{"Имя;Код"}, clients...)...)
}

// save saves steps for a tab that is left open.
func (c *crm) save(url string, steps list) *harness.Tab {
	c.t.Helper()
	tab := c.Open(url)
	tab.Call("browser_snapshot", nil)
	tab.Call(tool, args{"action": "save", "name": c.name, "steps": steps, "overwrite": true})
	return tab
}

func (c *crm) runArgs(with args) args {
	with["action"], with["name"] = "run", c.name
	return with
}

func (c *crm) run(with args) string {
	c.t.Helper()
	return c.Call(tool, c.runArgs(with))
}

func (c *crm) stops(code broker.Code, with args) string {
	c.t.Helper()
	return c.Fail(code, tool, c.runArgs(with))
}

func numbered(count int) (clients []string) {
	for i := range count {
		clients = append(clients, fmt.Sprintf("К%d;%03d", i+2, i+2))
	}
	return clients
}

// try gives the answer of a run that may stop.
func (c *crm) try(with args) string {
	c.t.Helper()
	return c.Agent().Try(tool, c.runArgs(with)).Text
}

// finish calls as an agent would, until no row is left, and returns all of the answers.
func (c *crm) finish(with args) (answers string) {
	c.t.Helper()
	for answer := "call again"; strings.Contains(answer, "call again"); answers += answer + "\n" {
		answer = c.run(with)
	}
	return answers
}

// saveWith saves a routine for a tab, with more parameters than its steps.
func (c *crm) saveWith(tab *harness.Tab, with args) string {
	c.t.Helper()
	with["action"], with["name"], with["overwrite"] = "save", c.name, true
	return tab.Call(tool, with)
}

// plus adds members to a step.
func plus(step, members args) args {
	maps.Copy(step, members)
	return step
}

func fill(targetsAndValues ...string) args {
	var fields list
	for pair := range slices.Chunk(targetsAndValues, 2) {
		fields = append(fields, args{"target": pair[0], "value": pair[1]})
	}
	return step("fill", args{"fields": fields})
}

func click(target string) args { return step("click", args{"target": target}) }

func await(text string) args { return step("wait", args{"text": text}) }

// table reads a report, with "|" between its cells.
func (c *crm) table(path string) (text string) {
	c.t.Helper()
	data, _ := os.ReadFile(path)
	report, err := table.Read(c.t.Context(), data, nil)
	if err != nil {
		c.t.Fatal(err)
	}
	text = strings.Join(report.Header, "|")
	for _, row := range report.Rows {
		text += "\n"
		for _, cell := range row.Cells {
			text += cell.String() + "|"
		}
	}
	return text
}
