package main

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"strconv"
	"strings"
	"time"
)

const (
	typed = "the quick brown fox."
	// idleWindow follows a pause as long, in which a product may finish its last call's work.
	idleWindow = 2 * time.Second
)

func pageMeasures() []string {
	return []string{"navigate", "snapshot", "whole", "memory", "click", "type", "evaluate", "screenshot"}
}

// trial is one product on a stage of its own.
type trial struct {
	*stage
	product product
	driver  driver
}

func (b *bench) measureProduct(ctx context.Context, p product) {
	t := trial{stage: b.newStage(ctx, p.name == oursName), product: p}
	defer t.close()
	// A browser goes on starting for a while after it answers, and would compete with the first measures.
	time.Sleep(idleWindow)
	var start command
	if p.command != nil {
		start = p.command(t.stage)
		t.run(t.wants("start", "tools"), "start", func() { t.measureStart(start) })
	}
	if t.wants(pageMeasures()...) || t.wants("idle", "pdf", "jobs", "comment", "order", "row", "triage", "records") {
		t.driver = p.drive(t.stage, start)
	}
	if t.err != nil {
		b.results.fail(p.title, t.err)
		return
	}
	for _, page := range b.pages {
		t.run(t.wants("navigate", "snapshot", "whole", "memory"), page.name+", reading", func() { t.measureReading(page) })
		t.run(t.wants("click", "type", "evaluate", "screenshot"), page.name+", acting", func() { t.measureActing(page) })
	}
	if agent, ok := t.driver.(agent); ok {
		t.run(t.wants("idle"), "idle", func() { t.measureIdle(agent) })
		for _, job := range allJobs() {
			t.run(t.wants("jobs", job.name), job.name+" job", func() { t.measureJob(agent, job) })
		}
	}
	if d, ok := t.driver.(*ours); ok {
		t.run(t.wants("pdf"), "PDF", func() { t.measurePDF(d) })
	}
}

// run reports a failed measure and goes on to the next.
func (t trial) run(wanted bool, what string, measure func()) {
	if !wanted || !t.check(t.ctx.Err()) {
		return
	}
	log.Printf("%s: %s", t.product.title, what)
	if measure(); t.err != nil {
		t.results.fail(t.product.title+", "+what, t.err)
		t.err = nil
	}
}

// record keeps a sample only if every check so far has held.
func (t trial) record(measure, subject string, value float64) {
	if t.err == nil {
		t.results.add(cell{measure, subject, t.product.name}, value)
	}
}

func (t trial) recordTime(measure, subject string, elapsed time.Duration) {
	t.record(measure, subject, elapsed.Seconds()*1000)
}

func (t trial) recordTokens(measure, subject, text string) {
	if t.err == nil {
		t.results.texts[cell{measure, subject, t.product.name}] = text
	}
}

func (t trial) expectText(text, part string) {
	t.expect(strings.Contains(text, part), "%q is not in the answer: %.300q", part, text)
}

func (t trial) measureStart(start command) {
	for range t.samples(5) {
		c := t.connect(start)
		t.recordTime("start", "", c.started)
		var list struct{ Tools json.RawMessage }
		c.request("tools/list", object{}, &list)
		t.recordTokens("tools", "", string(list.Tools))
		c.disconnect()
	}
}

// measureReading takes every snapshot on a page that has just loaded, so that no cache helps.
func (t trial) measureReading(p page) {
	loads := t.samples(5)
	if p.large {
		loads = t.samples(3)
	}
	pager, pages := t.driver.(pager)
	for range loads {
		t.visit(p)
		var text string
		first := t.metered(func() { text = t.driver.snapshot() })
		t.expectText(text, "Probe button")
		t.recordTime("snapshot", p.name, first.elapsed)
		whole := first
		if pages && !t.wants("whole", "memory") {
			continue
		}
		if pages {
			t.visit(p)
			whole = t.metered(func() { text = pager.wholePage() })
		}
		t.expectText(text, p.lastWords)
		t.recordTime("whole", p.name, whole.elapsed)
		if t.product.name != floorName {
			t.recordTokens("tokens", p.name, text)
		}
	}
	if agent, ok := t.driver.(agent); ok && p.name == "table" && t.err == nil {
		t.record("memory", "", t.residentMB(agent.processes()...))
	}
}

// visit has the product load a page, starting from a blank one.
func (t trial) visit(p page) {
	t.driver.navigate(t.site.URL + "/blank")
	t.settle()
	cost := t.metered(func() { t.driver.navigate(t.site.URL + p.path) })
	t.expectValue(`location.pathname + " " + (document.readyState !== "loading")`, strconv.Quote(p.path+" true"))
	t.recordTime("navigate", p.name, cost.elapsed)
	t.settle()
}

func (t trial) measureActing(p page) {
	if t.eval("location.pathname") != strconv.Quote(p.path) {
		t.load(p.path)
	}
	snapshot := t.driver.snapshot()
	button, field := t.driver.ref(snapshot, "button", "Probe button"), t.driver.ref(snapshot, "textbox", "Probe field")
	repeats := t.samples(9)
	if p.large {
		repeats = t.samples(5)
	}
	for _, action := range []struct {
		name string
		once func() meter
	}{
		{"click", func() meter { return t.clickProbe(button) }},
		{"type", func() meter { return t.typeInProbe(field) }},
		{"evaluate", t.evaluateSum},
		{"screenshot", func() meter { return t.metered(func() { t.expectText(t.driver.screenshot(), "image/") }) }},
	} {
		for i := 0; i < repeats && t.wants(action.name); i++ {
			t.settle()
			t.recordTime(action.name, p.name, action.once().elapsed)
		}
	}
}

func (t trial) clickProbe(button string) meter {
	t.eval("probe.clicks = 0")
	cost := t.metered(func() { t.driver.click(button) })
	t.expectValue("probe.clicks", "1")
	return cost
}

func (t trial) typeInProbe(field string) meter {
	const element = `document.getElementById("probe-field")`
	t.eval(`probe.keys = 0; ` + element + `.value = ""; ` + element + `.focus()`)
	t.settle()
	cost := t.metered(func() { t.driver.typeKeys(field, typed) })
	t.expectValue(element+".value", strconv.Quote(typed))
	if keys, _ := strconv.Atoi(t.eval("probe.keys")); keys < len(typed) && t.err == nil {
		t.results.note(fmt.Sprintf("%s typed %d of the %d characters as key events.", t.product.title, keys, len(typed)))
	}
	return cost
}

func (t trial) evaluateSum() meter {
	want := t.eval("probe.secret = Math.floor(Math.random() * 1e9), probe.secret + 1")
	return t.metered(func() { t.expectText(t.driver.evaluate("probe.secret + 1"), want) })
}

func (t trial) measureIdle(a agent) {
	t.load("/form")
	t.clickProbe(a.ref(a.snapshot(), "button", "Probe button"))
	if t.err != nil {
		return
	}
	pids := a.processes()
	time.Sleep(idleWindow)
	pageBefore := t.pageSeconds("TaskDuration")
	before, known := processorTime(pids)
	time.Sleep(idleWindow)
	if after, _ := processorTime(pids); known {
		t.record("idle", "own processes", max(after-before, 0).Seconds()*1000/idleWindow.Seconds())
	}
	t.record("idle", "the tab", (t.pageSeconds("TaskDuration")-pageBefore)*1000/idleWindow.Seconds())
	t.cdp(t.session, "Performance.disable", nil, nil)
}
