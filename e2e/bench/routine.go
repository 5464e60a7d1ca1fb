package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

const (
	routineRows = 300
	memoryRows  = 10_000

	routineTokenGoal = 1500
	invoiceTokenGoal = 2500
	routineTimeGoal  = 1.2
)

// measureRoutines measures this product alone, since no peer has routines.
func (b *bench) measureRoutines(ctx context.Context) {
	if !b.wants("routine", "routine-lines", "routine-memory", "sheet", "compare") {
		return
	}
	s := b.newStage(ctx, true)
	defer s.close()
	// The server's working directory is its home, which the file rules leave out.
	start := oursCommand(s)
	start.args = append(start.args, "--allow-dir", filepath.Join(s.dir, "files"))
	t := trial{stage: s, driver: driveOurs(s, start), product: product{name: oursName, title: "Routines"}}
	if s.err != nil {
		b.results.fail("Routines", s.err)
		return
	}
	t.run(b.wants("routine"), "tokens and time", t.enterClients)
	t.run(b.wants("routine-lines"), "invoices with lines", t.enterInvoices)
	t.run(b.wants("routine-memory"), "memory", t.markPayments)
	t.run(b.wants("sheet"), "a large sheet", t.checkSheet)
	t.run(b.wants("compare"), "two large tables", t.compareSheets)
}

func (t trial) rowsFile(name, header string, count int, row func(int) string) string {
	lines := []string{header}
	for i := range count {
		lines = append(lines, row(i))
	}
	path := filepath.Join(t.dir, "files", name)
	t.check(os.MkdirAll(filepath.Dir(path), 0o700))
	t.check(os.WriteFile(path, []byte(strings.Join(lines, "\n")), 0o600))
	return path
}

func clientValues(i int) []string {
	return []string{fmt.Sprint("ООО Клиент ", i), strconv.Itoa(7700000000 + i), fmt.Sprintf("+7 900 000-%02d-%02d", i/100, i%100), []string{"Казань", "Тула"}[i%2]}
}

// enterClients does the whole job as an agent would, and then sends the same steps as plain batches.
func (t trial) enterClients() {
	d, columns := t.driver.(*ours), []string{"Название", "ИНН", "Телефон", "Город"}
	rows := t.samples(routineRows)
	roles := []string{"textbox", "textbox", "textbox", "combobox"}
	file := t.rowsFile("клиенты.csv", strings.Join(columns, ";"), rows, func(i int) string { return strings.Join(clientValues(i), ";") })
	check := object{"tool": "browser_wait", "args": object{"text": "Клиент добавлен"}}
	steps := func(row int, target func(role, name string) string) []object {
		var fields []object
		for i, value := range clientValues(row) {
			fields = append(fields, object{"target": target(roles[i], columns[i]), "value": value})
		}
		return []object{{"tool": "browser_fill", "args": object{"fields": fields}}, {"tool": "browser_click", "args": object{"target": target("button", "Добавить")}}, check}
	}

	t.load("/clients")
	before := t.site.saves.Load()
	var running time.Duration
	job := t.metered(func() {
		form := d.snapshot()
		d.call("browser_read", object{"file": file, "maxChars": 200})
		d.call("browser_batch", object{"steps": steps(0, func(role, name string) string { return d.ref(form, role, name) })})
		example := object{}
		for i, value := range clientValues(0) {
			example[columns[i]] = value
		}
		d.call("browser_routine", object{"action": "save", "name": "Клиенты", "last": 1, "values": example})
		running = -t.meter.elapsed
		for t.err == nil && strings.Contains(d.call("browser_routine", object{"action": "run", "name": "Клиенты", "rows": file}), "call again") {
		}
		running += t.meter.elapsed
	})
	t.expect(t.site.saves.Load()-before == int64(rows), "the site saved %d rows", t.site.saves.Load()-before)

	batches := rows / 2
	plain := t.metered(func() {
		for row := range batches {
			d.call("browser_batch", object{"steps": steps(row, func(role, name string) string { return fmt.Sprintf("%s %q", role, name) })})
		}
	})
	tokens, err := countTokens(t.benchDir, []string{job.text})
	if !t.check(err) {
		return
	}
	row, batch := running.Seconds()*1000/float64(rows-1), plain.elapsed.Seconds()*1000/float64(batches)
	t.results.note(fmt.Sprintf("A routine of %d rows: %d calls and %s tokens (goal %d, %s).",
		rows, job.calls, figure(tokens[0]), routineTokenGoal, metOrMissed(tokens[0] < routineTokenGoal)))
	t.results.note(fmt.Sprintf("A routine's row: %s ms, and the same batch %s ms; %s times (goal %v, %s).",
		figure(row), figure(batch), figure(row/batch), routineTimeGoal, metOrMissed(row/batch <= routineTimeGoal)))
}

// enterInvoices does the whole job as an agent would. An invoice has from one to three lines.
func (t trial) enterInvoices() {
	d, invoices := t.driver.(*ours), t.samples(routineRows)
	items, lines := []string{"Болт М8", "Гайка М8", "Шайба 8"}, 0
	file := t.rowsFile("счета.csv", "Номер;Дата;Контрагент;Товар;Количество;Цена", invoices, func(i int) string {
		var rows []string
		for line := range 1 + (i+1)%3 {
			rows, lines = append(rows, fmt.Sprintf("СЧ-%d;15.12.2026;ООО Клиент %d;%s;%d;%d,50", 100+i, i, items[line], 10+line, 20+line)), lines+1
		}
		return strings.Join(rows, "\n")
	})
	fill := func(target string, names []string, values ...string) object {
		var fields []object
		for i, name := range names {
			fields = append(fields, object{"target": fmt.Sprintf(target, name), "value": values[i]})
		}
		return object{"tool": "browser_fill", "args": object{"fields": fields}}
	}
	line := func(values ...string) object {
		return fill("cell %q in last row", []string{"Товар", "Количество", "Цена"}, values...)
	}
	click := func(name string) object {
		return object{"tool": "browser_click", "args": object{"target": fmt.Sprintf("button %q", name)}}
	}

	t.load("/invoice")
	before := t.site.saves.Load()
	job := t.metered(func() {
		d.snapshot()
		d.call("browser_read", object{"file": file, "maxChars": 300})
		d.call("browser_batch", object{"steps": []object{
			fill("%q", []string{"Номер", "Дата", "Контрагент"}, "СЧ-100", "15.12.2026", "ООО Клиент 0"), line(items[0], "10", "20,50"), click("Добавить строку"),
			line(items[1], "11", "21,50"), click("Провести"), {"tool": "browser_wait", "args": object{"text": "Счёт проведён"}},
		}})
		d.call("browser_routine", object{"action": "save", "name": "Счета", "last": 1, "key": []string{"Номер"}, "values": object{
			"Номер": "СЧ-100", "Дата": "15.12.2026", "Контрагент": "ООО Клиент 0", "Товар": items[:2], "Количество": []int{10, 11}, "Цена": []string{"20,50", "21,50"},
		}})
		for t.err == nil && strings.Contains(d.call("browser_routine", object{"action": "run", "name": "Счета", "rows": file}), "call again") {
		}
	})
	t.expect(t.site.saves.Load()-before == int64(invoices), "the site saved %d invoices", t.site.saves.Load()-before)
	t.expectValue("savedLines", strconv.Itoa(lines))
	if tokens, err := countTokens(t.benchDir, []string{job.text}); t.check(err) {
		t.results.note(fmt.Sprintf("A routine of %d invoices with %d lines: %d calls and %s tokens (goal %d, %s).",
			invoices, lines, job.calls, figure(tokens[0]), invoiceTokenGoal, metOrMissed(tokens[0] < invoiceTokenGoal)))
	}
}

func metOrMissed(met bool) string {
	if met {
		return "met"
	}
	return "**missed**"
}

// markPayments runs the quickest row that still enters something and is checked.
func (t trial) markPayments() {
	d, rows := t.driver.(*ours), t.samples(memoryRows)
	file := t.rowsFile("оплаты.csv", "Счёт", rows, strconv.Itoa)
	t.load("/clients")
	d.call("browser_routine", object{"action": "save", "name": "Оплаты", "steps": []object{
		{"tool": "browser_fill", "args": object{"fields": []object{{"target": "#paid", "value": "{{Счёт}}"}}}},
		{"tool": "browser_wait", "args": object{"text": "Оплата отмечена"}},
	}})
	var levels []string
	for more := true; more && t.err == nil; {
		more = strings.Contains(d.call("browser_routine", object{"action": "run", "name": "Оплаты", "rows": file}), "call again")
		levels = append(levels, fmt.Sprintf("%s after %s", figure(t.residentMB(d.processes()...)), t.eval("payments")))
	}
	if t.expectValue("payments", strconv.Itoa(rows)); t.err == nil {
		t.results.note("Memory of the server and host over a routine's rows, MB: " + strings.Join(levels, ", ") + ".")
	}
}
