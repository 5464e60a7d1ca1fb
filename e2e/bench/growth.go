package main

import (
	"context"
	"strings"
)

// The growth table's two columns take the place of products.
const (
	baseSize = "base"
	tenfold  = "tenfold"

	baseTabs    = 30
	baseClients = 8
)

// measureGrowth measures this product alone, at a size and at ten times that size.
func (b *bench) measureGrowth(ctx context.Context) {
	for _, dimension := range []struct {
		name    string
		measure func(t trial, scale int)
	}{
		{"rows", trial.growRows}, {"clients", trial.growClients}, {"tabs", trial.growTabs},
	} {
		if !b.wants("growth", dimension.name) {
			continue
		}
		// A process for each of 300 tabs would measure the machine.
		s := b.newStage(ctx, true, "--process-per-site")
		d := driveOurs(s, oursCommand(s))
		for i, size := range []string{baseSize, tenfold} {
			t := trial{stage: s, driver: d, product: product{name: size, title: "Growth"}}
			t.run(true, dimension.name+", "+size, func() { dimension.measure(t, 1+9*i) })
		}
		if s.err != nil {
			b.results.fail("Growth", s.err)
		}
		s.close()
	}
}

func (t trial) growRows(scale int) {
	d, table := t.driver.(*ours), tablePage(tableRows*scale)
	t.load("/blank")
	t.pageSeconds("LayoutDuration")
	t.load(table.path)
	t.record("rows", "the browser's layout of the page, ms", t.pageSeconds("LayoutDuration")*1000)
	t.cdp(t.session, "Performance.disable", nil, nil)
	t.snapshotAndClick("rows", 1)
	raw := trial{stage: t.stage, driver: floor{t.stage}}
	for range t.samples(3) {
		t.settle()
		t.recordTime("rows", "raw CDP click, ms", raw.clickProbe(raw.driver.ref("", "", "")).elapsed)
	}
	t.recordTime("rows", "whole page, ms", t.metered(func() { t.expectText(d.wholePage(), table.lastWords) }).elapsed)
	if t.err == nil {
		t.record("rows", "memory, MB", t.residentMB(d.processes()...))
	}
}

func (t trial) growTabs(scale int) {
	d := t.driver.(*ours)
	var open struct{ TargetInfos []struct{} }
	t.cdp("", "Target.getTargets", object{"filter": []object{{"type": "page"}}}, &open)
	for range baseTabs*scale - len(open.TargetInfos) {
		t.cdp("", "Target.createTarget", object{"url": t.site.URL + "/blank", "background": true}, nil)
	}
	t.load("/form")
	list := func() string { return d.call("browser_tabs", object{"maxChars": 100_000}) }
	t.await("every tab's title", func() bool { return strings.Count(list(), "Blank") == baseTabs*scale-1 })
	for range t.samples(5) {
		t.recordTime("tabs", "list of tabs, ms", t.metered(func() { list() }).elapsed)
	}
	t.snapshotAndClick("tabs", t.samples(3))
}

func (t trial) growClients(scale int) {
	d := t.driver.(*ours)
	t.load("/form")
	for range baseClients*scale - 1 {
		other := t.connect(oursCommand(t.stage))
		defer other.disconnect()
		t.expectText(other.call("browser_snapshot", object{}), "Probe button")
	}
	t.snapshotAndClick("clients", t.samples(3))
	t.record("clients", "memory of the host, MB", t.residentMB(d.hostPID))
}

// snapshotAndClick starts on the page that is open, and loads the form for each further round.
func (t trial) snapshotAndClick(measure string, rounds int) {
	for round := range rounds {
		if round > 0 {
			t.load("/form")
		}
		var snapshot string
		t.recordTime(measure, "first snapshot, ms", t.metered(func() { snapshot = t.driver.snapshot() }).elapsed)
		button := t.driver.ref(snapshot, "button", "Probe button")
		for range t.samples(3) {
			t.settle()
			t.recordTime(measure, "click, ms", t.clickProbe(button).elapsed)
		}
	}
}
