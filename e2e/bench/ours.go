package main

import (
	"regexp"
	"strings"

	"yandex-browser-mcp/broker"
)

type ours struct {
	*client
	hostPID int
}

func oursCommand(s *stage) command { return command{args: []string{s.binary, "serve"}} }

func driveOurs(s *stage, start command) driver {
	d := &ours{}
	s.await("the host", func() bool {
		conns, _ := broker.DialAll(s.ctx, s.home(), "bench")
		for _, conn := range conns {
			if status, err := conn.Call(s.ctx, broker.Caller{}, broker.Status{}); err == nil {
				d.hostPID = status.Host.PID
			}
			_ = conn.Close()
		}
		return d.hostPID != 0
	})
	d.client = s.connect(start)
	d.snapshot()
	return d
}

func (d *ours) processes() []int { return []int{d.server.Process.Pid, d.hostPID} }

func (d *ours) navigate(url string) { d.call("browser_navigate", object{"url": url}) }

func (d *ours) snapshot() string { return d.call("browser_snapshot", object{}) }

var moreLine = regexp.MustCompile(`^\nmore: cursor="(.*)"$`)

func (d *ours) wholePage() string {
	var whole strings.Builder
	for args := (object{"maxChars": broker.MaxMaxChars}); ; {
		part := d.call("browser_snapshot", args)
		whole.WriteString(part)
		more := moreLine.FindStringSubmatch(part[max(0, strings.LastIndexByte(part, '\n')):])
		if more == nil {
			return whole.String()
		}
		args["cursor"] = more[1]
	}
}

func (d *ours) ref(snapshot, role, name string) string {
	return d.capture(snapshot, `%s "%s" \[(e\w+)\]`, role, name)
}

func (d *ours) click(ref string) { d.call("browser_click", object{"target": ref}) }

func (d *ours) typeKeys(ref, text string) {
	d.call("browser_type", object{"target": ref, "text": text})
}

func (d *ours) evaluate(expression string) string {
	return d.call("browser_evaluate", object{"expression": expression})
}

func (d *ours) screenshot() string { return d.call("browser_screenshot", object{}) }

// enterAndClick makes two steps in one call.
func (d *ours) enterAndClick(tool string, args object, button string) string {
	return d.call("browser_batch", object{"steps": []object{
		{"tool": tool, "args": args},
		{"tool": "browser_click", "args": object{"target": button}},
	}})
}

func (d *ours) commentJob() string {
	d.call("browser_tabs", object{})
	card := d.snapshot()
	return d.enterAndClick("browser_type", object{"target": d.ref(card, "textbox", commentField), "text": comment},
		d.ref(card, "button", commentButton))
}

func (d *ours) formJob() string {
	form := d.snapshot()
	var fields []object
	for _, field := range orderFields() {
		fields = append(fields, object{"target": d.ref(form, field.role, field.name), "value": field.value})
	}
	return d.enterAndClick("browser_fill", object{"fields": fields}, d.ref(form, "button", orderButton))
}

func (d *ours) rowJob() string {
	row := d.call("browser_find", object{"query": orderName(editedRow)})
	editor := d.call("browser_click", object{"target": d.ref(row, "button", "Edit")})
	return d.call("browser_type", object{"target": d.ref(editor, "textbox", amountField), "text": amount, "submit": true})
}
