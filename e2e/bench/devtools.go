package main

import (
	"path/filepath"
	"strconv"
)

type devtools struct {
	*client
	pageID int
}

func devtoolsCommand(s *stage) command {
	host, _ := s.devtoolsAddress()
	return command{
		args: []string{
			"node", filepath.Join(s.modules(), ".bin", "chrome-devtools-mcp"),
			"--browserUrl", "http://" + host, "--no-usage-statistics", "--no-performance-crux",
		},
		env: []string{"CHROME_DEVTOOLS_MCP_NO_USAGE_STATISTICS=1", "CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS=1"},
	}
}

func driveDevtools(s *stage, start command) driver {
	d := &devtools{client: s.connect(start)}
	d.pageID, _ = strconv.Atoi(d.capture(d.call("list_pages", object{}), `(?m)^(\d+): `))
	d.snapshot()
	return d
}

func (d *devtools) onPage(tool string, args object) string {
	args["pageId"] = d.pageID
	return d.call(tool, args)
}

func (d *devtools) processes() []int { return d.withDescendants(d.server.Process.Pid) }

func (d *devtools) navigate(url string) {
	d.onPage("navigate_page", object{"url": url, "timeout": patience.Milliseconds()})
}

func (d *devtools) snapshot() string { return d.onPage("take_snapshot", object{}) }

func (d *devtools) ref(snapshot, role, name string) string {
	return d.capture(snapshot, `uid=(\S+) %s " ?%s ?"`, role, name)
}

func (d *devtools) click(ref string) { d.onPage("click", object{"uid": ref}) }

func (d *devtools) typeKeys(_, text string) { d.onPage("type_text", object{"text": text}) }

func (d *devtools) evaluate(expression string) string {
	return d.onPage("evaluate_script", object{"function": "() => " + expression, "waitForStableDom": d.stock})
}

func (d *devtools) screenshot() string { return d.onPage("take_screenshot", object{}) }

func (d *devtools) clickAndLook(ref string) string {
	return d.onPage("click", object{"uid": ref, "includeSnapshot": true})
}

func (d *devtools) commentJob() string {
	d.call("list_pages", object{})
	card := d.snapshot()
	d.onPage("fill", object{"uid": d.ref(card, "textbox", commentField), "value": comment})
	return d.clickAndLook(d.ref(card, "button", commentButton))
}

func (d *devtools) formJob() string {
	form := d.snapshot()
	var fields []object
	for _, field := range orderFields() {
		fields = append(fields, object{"uid": d.ref(form, field.role, field.name), "value": field.value})
	}
	d.onPage("fill_form", object{"elements": fields})
	return d.clickAndLook(d.ref(form, "button", orderButton))
}

// rowJob must read the whole table for the row's button, which only a uid can name. It reads the
// status by script, to spare a second such snapshot.
func (d *devtools) rowJob() string {
	editor := d.clickAndLook(d.capture(d.snapshot(), `(?s)"%s".*?uid=(\S+) button "Edit"`, orderName(editedRow)))
	d.ref(editor, "textbox", amountField)
	d.onPage("type_text", object{"text": amount, "submitKey": "Enter"})
	return d.evaluate(`document.querySelector("` + statusSelector + `").innerText`)
}
