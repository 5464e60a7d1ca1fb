// Package grids tests cells in real grids and sheets, by each one's own model.
package grids

import (
	"encoding/csv"
	"fmt"
	"maps"
	"strings"
	"testing"

	"yandex-browser-mcp/e2e/harness"
)

func TestMain(m *testing.M) { harness.MainWithOneRenderer(m) }

type record = map[string]any

// kit is a grid's page, with what its model should hold.
type kit struct {
	*testing.T
	tab  *harness.Tab
	want []record
}

func open(t *testing.T, file, drawn string) *kit {
	k := &kit{T: t, tab: harness.New(t).OpenApp(`import "./grids/` + file + `"`)}
	k.tab.WaitFor(drawn)
	k.tab.EvalInto("records()", &k.want)
	return k
}

// fill takes targets and values in turn.
func (k *kit) fill(pairs ...string) string {
	var fields []harness.Args
	for i := 0; i < len(pairs); i += 2 {
		fields = append(fields, harness.Args{"target": pairs[i], "value": pairs[i+1]})
	}
	return k.tab.Call("browser_fill", harness.Args{"fields": fields})
}

// check compares the whole model, so that a change to any other cell shows.
func (k *kit) check() {
	k.Helper()
	var got []record
	k.tab.EvalInto("records()", &got)
	if len(got) != len(k.want) {
		k.Fatalf("the model has %d records, want %d", len(got), len(k.want))
	}
	for i := range got {
		if !maps.Equal(got[i], k.want[i]) {
			k.Fatalf("record %d is %v, want %v", i+1, got[i], k.want[i])
		}
	}
}

func (k *kit) readAll() {
	k.Helper()
	text := k.tab.Call("browser_read", harness.Args{"format": "csv", "scroll": true, "maxChars": 60000})
	_, body, _ := strings.Cut(text, "\n")
	rows, err := csv.NewReader(strings.NewReader(body)).ReadAll()
	if err != nil || len(rows) <= len(k.want) {
		k.Fatalf("read %d lines of %d records: %v", len(rows), len(k.want), err)
	}
	harness.Contains(k.T, strings.Join(rows[0], ","), "Номер,Клиент,Город,Сумма,Дата")
	for i, want := range k.want {
		harness.Contains(k.T, strings.Join(rows[i+1], ","), fmt.Sprint(want["num"], ",", want["client"], ",", want["city"]))
	}
}

// block is 20 lines for the client, city and amount, from that record on.
func (k *kit) block(from int) (lines string) {
	for i := range 20 {
		client, city := fmt.Sprint("Новый ", i), []string{"Уфа", "Тула"}[i%2]
		lines += fmt.Sprintf("%s\t%s\t%d.5\n", client, city, 100+i)
		maps.Copy(k.want[from+i], record{"client": client, "city": city, "amount": 100.5 + float64(i)})
	}
	return lines
}

var added = record{"num": "СЧ-9000", "client": "ООО «Заря»", "city": "Тула", "amount": 1500.5, "date": "2027-03-04", "paid": true}

func TestGrids(t *testing.T) {
	for _, file := range []string{"tabulator.js", "ag-grid.js", "glide.jsx"} {
		t.Run(file, func(t *testing.T) {
			k := open(t, file, `document.querySelector("[role=gridcell]")`)
			k.readAll()

			k.fill(`cell "Сумма" in "СЧ-0250"`, "1500,50")
			k.want[249]["amount"] = 1500.5
			k.check()

			k.tab.Call("browser_click", harness.Args{"target": `button "Добавить"`})
			k.fill(`cell "Номер" in last row`, "СЧ-9000", `cell "Клиент" in last row`, "ООО «Заря»", `cell "Город" in last row`, "Тула",
				`cell "Сумма" in last row`, "1500,50", `cell "Дата" in last row`, "2027-03-04", `cell "Оплачен" in last row`, "true")
			k.want = append(k.want, added)
			k.check()

			k.fill(`cell "Клиент" in "СЧ-0101"`, k.block(100))
			k.check()
		})
	}
}

func TestSheet(t *testing.T) {
	k := open(t, "fortune.jsx", `window.book.current?.getAllSheets()[0].data`)
	k.tab.Eval(`window.copies = 0; addEventListener("copy", (event) => { copies += event.isTrusted }, true)`)
	harness.Contains(t, k.tab.Call("browser_snapshot", nil), "(a spreadsheet: ")
	k.readAll()

	k.fill(`cell "Сумма" in "СЧ-0050"`, "1 500,50")
	k.want[49]["amount"] = 1500.5
	k.check()
	harness.Contains(t, k.tab.Call("browser_read", harness.Args{"target": `cell "C51:D51"`, "format": "csv"}), "Москва,1500.5")

	k.fill(`cell "A62"`, "СЧ-9000\tООО «Заря»\tТула\t1500,50\t04.03.2027\tда")
	k.want = append(k.want, added)
	k.check()

	k.fill(`cell "B11"`, k.block(9))
	k.check()
	k.tab.Expect("copies", 0)
}

func TestSlottedGridIsReadAndTicked(t *testing.T) {
	k := open(t, "vaadin.js", `document.querySelector("#root").textContent.includes("СЧ-0001")`)
	k.readAll()
	k.fill(`checkbox in "СЧ-0250"`, "true")
	k.tab.Expect("ticked()", []string{"СЧ-0250"})
}
