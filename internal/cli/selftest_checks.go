package cli

import (
	"bytes"
	"errors"
	"fmt"
	"image/png"
	"slices"
	"strings"
)

// check is one line of selftest's report.
type check struct {
	name  string
	steps []toolCall
	// answer judges the last step's answer.
	answer func(answer) error
	// page is an expression that pages/selftest.html must find true afterwards.
	page string
}

type toolCall struct {
	tool string
	args arguments
}

// localPath stands for an address on selftest's own site.
type localPath string

// props are the files and the name that one run makes for its checks.
type props struct {
	upload, rows, register, routine string
}

func selftestChecks(own props) []check {
	return slices.Concat(readingChecks(), documentChecks(own.register), routineChecks(own), widgetChecks(), actingChecks(own.upload))
}

func documentChecks(register string) []check {
	return []check{{
		name:   "read a PDF by its address",
		steps:  []toolCall{{"browser_read", arguments{"url": localPath("invoice.pdf")}}},
		answer: says("Счёт 81"),
	}, {
		name: "save a paged table as XLSX and read it back",
		steps: []toolCall{
			{"browser_read", arguments{"target": "#invoices", "next": "text=Далее", "path": register}},
			{"browser_read", arguments{"file": register}},
		},
		answer: says("Счёт 81", "Счёт 84", "044525225"),
	}}
}

func widgetChecks() []check {
	return []check{{
		name:  "click a button by its name and row",
		steps: []toolCall{{"browser_click", arguments{"target": `button "Оплатить" in "Счёт 84"`}}},
		page:  `seen.paid === "Счёт 84"`,
	}, {
		name:   "list failed requests",
		steps:  []toolCall{{"browser_wait", arguments{"ms": 50}}, {"browser_logs", arguments{"failed": true}}},
		answer: says("404", "/missing"),
	}, {
		name:  "choose in a list that the page draws",
		steps: []toolCall{{"browser_fill", arguments{"fields": []arguments{{"target": `combobox "Регион"`, "value": "Тула"}}}}},
		page:  `$("region").textContent === "Тула"`,
	}}
}

func routineChecks(own props) []check {
	const bothOnce = `seen.clients.join() === "Ромашка,Василёк"`
	run := toolCall{"browser_routine", arguments{"action": "run", "name": own.routine, "rows": own.rows}}
	return []check{{
		name: "run a routine for each row of a CSV file",
		steps: []toolCall{{"browser_routine", arguments{"action": "save", "name": own.routine, "steps": []arguments{
			{"tool": "browser_type", "args": arguments{"target": "#client", "text": "{{Клиент}}", "replace": true}},
			{"tool": "browser_click", "args": arguments{"target": "#add"}},
			{"tool": "browser_wait", "args": arguments{"text": "Добавлен: {{Клиент}}", "timeoutMs": 5000}},
		}}}, run},
		page: bothOnce,
	}, {
		name:  "run it again, and repeat no row",
		steps: []toolCall{run},
		page:  bothOnce,
	}}
}

func readingChecks() []check {
	return []check{{
		name: "open a background tab and evaluate in it",
		page: `document.title === "Yandex Browser MCP selftest"`,
	}, {
		name:   "list tabs",
		steps:  []toolCall{{"browser_tabs", arguments{"query": localPath("")}}},
		answer: says("Yandex Browser MCP selftest"),
	}, {
		name:   "snapshot Russian text and controls",
		steps:  []toolCall{{"browser_snapshot", nil}},
		answer: says("Самопроверка", `button "Сохранить" [e`),
	}, {
		name:   "keep the password out of the snapshot",
		steps:  []toolCall{{"browser_snapshot", nil}},
		answer: hidesPassword,
		page:   `$("secret").value === "selftest-password"`,
	}, {
		name:   "find text",
		steps:  []toolCall{{"browser_find", arguments{"query": "елка"}}},
		answer: says("Ёлка"),
	}, {
		name:   "read a table as CSV",
		steps:  []toolCall{{"browser_read", arguments{"target": "#goods", "format": "csv"}}},
		answer: says("Товар,Количество", "Ёлка,1"),
	}, {
		name:   "take a PNG screenshot",
		steps:  []toolCall{{"browser_screenshot", nil}},
		answer: isPNG,
	}, {
		name:   "send a CDP command",
		steps:  []toolCall{{"browser_cdp", arguments{"method": "Page.getLayoutMetrics"}}},
		answer: says("cssLayoutViewport"),
	}}
}

func actingChecks(upload string) []check {
	return []check{{
		name:  "type Russian text",
		steps: []toolCall{{"browser_type", arguments{"target": "text=Комментарий", "text": "Перезвонить завтра!"}}},
		page:  `$("comment").value === "Перезвонить завтра!"`,
	}, {
		name:  "press a key",
		steps: []toolCall{{"browser_press", arguments{"key": "Backspace"}}},
		page:  `seen.key === "Backspace" && $("comment").value === "Перезвонить завтра"`,
	}, {
		name:  "click a button",
		steps: []toolCall{{"browser_click", arguments{"target": "text=Сохранить"}}},
		page:  `seen.saves === 1`,
	}, {
		name:  "wait for text",
		steps: []toolCall{{"browser_wait", arguments{"text": "Сохранено", "timeoutMs": 5000}}},
		page:  `$("status").textContent === "Сохранено"`,
	}, {
		name:   "read the console",
		steps:  []toolCall{{"browser_logs", arguments{"kind": "console"}}},
		answer: says("selftest saved"),
	}, {
		name: "double-click a cell and edit it",
		steps: []toolCall{
			{"browser_click", arguments{"target": "#cell", "clickCount": 2}},
			{"browser_type", arguments{"text": "42", "replace": true, "submit": true}},
		},
		page: `seen.cell === "42"`,
	}, {
		name:  "scroll a nested area",
		steps: []toolCall{{"browser_scroll", arguments{"target": "#list", "deltaY": 200}}},
		page:  `$("list").scrollTop > 100`,
	}, {
		name: "fill a form",
		steps: []toolCall{{"browser_fill", arguments{"fields": []arguments{
			{"target": "#city", "value": "Казань"},
			{"target": "#vip", "value": "true"},
		}}}},
		page: `$("city").value === "Казань" && $("vip").checked`,
	}, {
		name:  "hover",
		steps: []toolCall{{"browser_hover", arguments{"target": "#tip"}}},
		page:  `seen.hovered === true`,
	}, {
		name:  "drag and drop",
		steps: []toolCall{{"browser_drag", arguments{"target": "#card", "to": "#bin"}}},
		page:  `seen.dropped === "card"`,
	}, {
		name:  "upload a file",
		steps: []toolCall{{"browser_upload", arguments{"target": "#file", "paths": []string{upload}}}},
		page:  `$("file").files[0].text().then((text) => text === "Привет")`,
	}, {
		name: "run a batch",
		steps: []toolCall{{"browser_batch", arguments{"steps": []arguments{
			{"tool": "browser_type", "args": arguments{"target": "#comment", "text": "Готово", "replace": true}},
			{"tool": "browser_click", "args": arguments{"target": "#save"}},
		}}}},
		page: `$("comment").value === "Готово" && seen.saves === 2`,
	}, {
		name:  "bring the tab to the front",
		steps: []toolCall{{"browser_activate", nil}},
		page:  `document.visibilityState === "visible"`,
	}, {
		name: "answer a dialog",
		steps: []toolCall{
			{"browser_click", arguments{"target": "#remove"}},
			{"browser_dialog", arguments{"accept": true}},
		},
		page: `seen.confirmed === true`,
	}, {
		name:  "navigate",
		steps: []toolCall{{"browser_navigate", arguments{"url": localPath("next")}}},
		page:  `location.pathname.endsWith("/next")`,
	}, {
		name:  "go back",
		steps: []toolCall{{"browser_navigate", arguments{"history": "back"}}},
		page:  `location.pathname.endsWith("/")`,
	}}
}

func says(parts ...string) func(answer) error {
	return func(got answer) error {
		for _, part := range parts {
			if !strings.Contains(got.text, part) {
				return fmt.Errorf("%q is missing from:\n%s", part, got.text)
			}
		}
		return nil
	}
}

func hidesPassword(got answer) error {
	if strings.Contains(got.text, "selftest-password") {
		return errors.New("the snapshot shows the password")
	}
	return says(`"Пароль"`)(got)
}

func isPNG(got answer) error {
	if got.image == nil {
		return errors.New("no image came with: " + got.text)
	}
	_, err := png.Decode(bytes.NewReader(got.image.Data))
	return err
}
