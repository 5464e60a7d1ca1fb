package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"time"

	"yandex-browser-mcp/internal/document/pdftest"
)

const pdfPages = 300

// measurePDF reads a statement that is never cached, from a tab in which it has just opened.
// The first reading also compiles the engine, since a stage begins with an empty home folder.
func (t trial) measurePDF(d *ours) {
	statement := pdftest.Statement(pdfPages)
	bank := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Cache-Control", "no-store")
		_, _ = w.Write(statement)
	}))
	defer bank.Close()
	timed := func(tool string, args object, want string) time.Duration {
		d.navigate(bank.URL + "/statement.pdf")
		// The browser's viewer draws the document on the same cores.
		time.Sleep(idleWindow)
		var text string
		cost := t.metered(func() { text = d.call(tool, args) })
		t.expectText(text, want)
		return cost.elapsed.Round(time.Millisecond)
	}
	firstPart := func() time.Duration { return timed("browser_read", object{}, fmt.Sprint("# Page 1 of ", pdfPages)) }
	firstUse := firstPart()
	var samples []time.Duration
	for range t.samples(5) {
		samples = append(samples, firstPart())
	}
	slices.Sort(samples)
	search := timed("browser_find", object{"query": "счёту 13500 "}, fmt.Sprint("# Page ", pdfPages))
	if t.err == nil {
		t.results.notes = append(t.results.notes, fmt.Sprintf(
			"A PDF of %d pages: its first part takes %v (median of %d), or %v at the first use, which compiles the engine. Searching all of it takes %v.",
			pdfPages, samples[len(samples)/2], len(samples), firstUse, search))
	}
}
