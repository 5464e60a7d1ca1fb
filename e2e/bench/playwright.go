package main

import "path/filepath"

type playwright struct{ *client }

func playwrightCommand(s *stage) command {
	host, _ := s.devtoolsAddress()
	args := []string{"node", filepath.Join(s.modules(), "@playwright", "mcp", "cli.js"), "--cdp-endpoint", "http://" + host}
	if !s.stock {
		args = append(args, "--snapshot-mode", "none", "--codegen", "none", "--timeout-settle", "0")
	}
	return command{args: args}
}

func drivePlaywright(s *stage, start command) driver {
	d := playwright{s.connect(start)}
	d.snapshot()
	return d
}

func (d playwright) processes() []int { return d.withDescendants(d.server.Process.Pid) }

func (d playwright) navigate(url string) { d.call("browser_navigate", object{"url": url}) }

func (d playwright) snapshot() string { return d.call("browser_snapshot", object{}) }

func (d playwright) ref(snapshot, role, name string) string {
	return d.capture(snapshot, `%s "%s".*?\[ref=(\w+)\]`, role, name)
}

func (d playwright) click(ref string) { d.call("browser_click", object{"target": ref}) }

func (d playwright) typeKeys(ref, text string) {
	d.call("browser_type", object{"target": ref, "text": text, "slowly": true})
}

func (d playwright) evaluate(expression string) string {
	return d.call("browser_evaluate", object{"function": "() => " + expression})
}

func (d playwright) screenshot() string {
	return d.call("browser_take_screenshot", object{"scale": "css"})
}

func (d playwright) status() string {
	return d.call("browser_snapshot", object{"target": statusSelector})
}

func (d playwright) commentJob() string {
	d.call("browser_tabs", object{"action": "list"})
	card := d.snapshot()
	d.call("browser_type", object{"target": d.ref(card, "textbox", commentField), "text": comment})
	d.click(d.ref(card, "button", commentButton))
	return d.status()
}

func (d playwright) formJob() string {
	form := d.snapshot()
	var fields []object
	for _, field := range orderFields() {
		fields = append(fields, object{"target": d.ref(form, field.role, field.name), "name": field.name, "type": field.role, "value": field.value})
	}
	d.call("browser_fill_form", object{"fields": fields})
	d.click(d.ref(form, "button", orderButton))
	return d.status()
}

// rowJob narrows snapshots by selector, which is far quicker on this page than browser_find.
func (d playwright) rowJob() string {
	row := d.call("browser_snapshot", object{"target": `tr:has-text("` + orderName(editedRow) + `")`})
	d.click(d.ref(row, "button", "Edit"))
	editor := d.call("browser_snapshot", object{"target": "dialog"})
	d.call("browser_type", object{"target": d.ref(editor, "textbox", amountField), "text": amount, "submit": true})
	return d.status()
}
