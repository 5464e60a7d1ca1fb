package main

import (
	"fmt"
	"os"
	"path/filepath"
	"time"

	"yandex-browser-mcp/internal/document/sheettest"
)

const (
	sheetRows       = 200_000
	sheetTimeGoal   = 15 * time.Second
	sheetMemoryGoal = 300
	reconciledRows  = 100_000
	compareTimeGoal = 5 * time.Second
)

func register(rows int) sheettest.Sheet {
	sheet, day := sheettest.Sheet{Rows: [][]any{{"Название", "ИНН", "Телефон", "Город", "Дата", "Сумма"}}}, time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
	for i := range rows {
		client := clientValues(i)
		sheet.Rows = append(sheet.Rows, []any{client[0], client[1], client[2], client[3], day.AddDate(0, 0, i%365), float64(i*7919%1e6) / 100})
	}
	return sheet
}

func (t trial) sheetFile(sheet sheettest.Sheet, format string) string {
	path := filepath.Join(t.dir, "files", "реестр."+format)
	t.check(os.MkdirAll(filepath.Dir(path), 0o700))
	t.check(os.WriteFile(path, sheettest.Formats()[format](sheet), 0o600))
	return path
}

// compareSheets sets a workbook against a CSV file that lacks one of its rows and has another amount in one.
func (t trial) compareSheets() {
	d, rows := t.driver.(*ours), t.samples(reconciledRows)
	sheet := register(rows)
	left := t.sheetFile(sheet, "XLSX")
	sheet.Rows[1][5], sheet.Rows = 0.25, sheet.Rows[:rows]
	right := t.sheetFile(sheet, "CSV")
	var text string
	cost := t.metered(func() { text = d.call("browser_read", object{"file": left, "compare": right, "key": "ИНН"}) })
	if t.expectText(text, fmt.Sprintf("%d the same, 1 differ, 1 only in", rows-2)); t.err == nil {
		t.results.note(fmt.Sprintf("Comparing an XLSX and a CSV file of %s rows: %v (goal %v, %s).",
			figure(float64(rows)), cost.elapsed.Round(100*time.Millisecond), compareTimeGoal, metOrMissed(cost.elapsed < compareTimeGoal)))
	}
}

// checkSheet times the dry run of the largest table that a routine takes.
func (t trial) checkSheet() {
	d, rows := t.driver.(*ours), t.samples(sheetRows)
	sheet := register(rows)
	t.load("/clients")
	d.call("browser_routine", object{"action": "save", "name": "Реестр", "key": []string{"ИНН"}, "steps": []object{
		{"tool": "browser_fill", "args": object{"fields": []object{
			{"target": "#paid", "value": "{{Название}} {{ИНН}} {{Телефон}} {{Город}} {{Дата|2026-12-31}} {{Сумма|1234,50}}"},
		}}},
		{"tool": "browser_wait", "args": object{"text": "Оплата отмечена"}},
	}})
	for _, format := range []string{"XLSX", "CSV"} {
		path := t.sheetFile(sheet, format)
		var text string
		var cost meter
		peak := t.peakMB(d.processes(), func() {
			cost = t.metered(func() {
				text = d.call("browser_routine", object{"action": "run", "name": "Реестр", "rows": path, "dryRun": true})
			})
		})
		t.expectText(text, fmt.Sprintf("0 of %d rows", rows))
		if t.expectText(text, `column "Дата": date`); t.err == nil {
			t.results.note(fmt.Sprintf("A dry run of %s rows of six columns in %s: %v and %s MB at most (goals %v and %d MB, %s).",
				figure(float64(rows)), format, cost.elapsed.Round(100*time.Millisecond), figure(peak), sheetTimeGoal, sheetMemoryGoal,
				metOrMissed(cost.elapsed < sheetTimeGoal && peak < sheetMemoryGoal)))
		}
	}
}

// peakMB samples the processes and their children while work runs, and once after it.
func (t trial) peakMB(pids []int, work func()) float64 {
	// The sampler's errors are kept apart, since the work may write the stage's meanwhile.
	sampler, stop, peak := &stage{}, make(chan struct{}), make(chan float64)
	go func() {
		most := 0.0
		for running := true; running; {
			select {
			case <-stop:
				running = false
			case <-time.After(100 * time.Millisecond):
			}
			most = max(most, sampler.residentMB(sampler.withDescendants(pids...)...))
		}
		peak <- most
	}()
	work()
	close(stop)
	most := <-peak
	t.check(sampler.err)
	return most
}
