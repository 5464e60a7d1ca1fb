package page

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"yandex-browser-mcp/host/internal/relay"
)

const (
	changedLimit   = 1000
	changedLine    = 400
	listedRequests = 3
	moreChanges    = `… more: see browser_snapshot mode="changes"`
)

// report writes a line for each thing that followed from the action, and counts in shown the changes that it lists.
func (a *action) report(reports []frameReport, shown map[*document]int) []string {
	t := a.tab
	var lines, pending []string
	t.inspect(func(attached *attachment) {
		if line := a.navigationLine(attached); line != "" {
			lines = append(lines, line)
		}
		if attached.dialog != nil {
			lines = append(lines, "dialog: "+attached.dialog.String())
		} else {
			pending = a.pendingLines(attached)
		}
		if a.effects.chooser != nil && a.op.Tool != "browser_upload" {
			lines = append(lines, "a file chooser was kept from opening: give the files with browser_upload")
		}
		for _, failed := range a.effects.failures[:min(listedRequests, len(a.effects.failures))] {
			lines = append(lines, "failed: "+t.requestName(attached, failed.request)+" "+harmless(failed.how))
		}
	})
	t.mu.Lock()
	opened, downloads := slices.Clone(a.effects.opened), slices.Clone(a.effects.downloads)
	t.mu.Unlock()

	// A dialog has ended the call's context, but the browser itself still answers.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(a.op.Ctx), min(settleCap, max(time.Until(a.op.Deadline), Grace/4)))
	defer cancel()
	for _, tab := range opened {
		lines = append(lines, fmt.Sprintf("opened: tab %d %s", tab.id, t.browser.showURL(firstOf(tab.url, "about:blank"))))
		t.giveFocusBack(ctx, tab.id)
	}
	for _, started := range downloads {
		if path, err := t.browser.awaitDownload(ctx, started); isTimeout(err) {
			pending = append(pending, "pending: download of "+harmless(started.name)+" (browser_wait download gives its path)")
		} else if err != nil {
			lines = append(lines, "failed: download of "+harmless(started.name))
		} else {
			lines = append(lines, "download: "+harmless(path))
		}
	}
	if slices.ContainsFunc(reports, func(report frameReport) bool { return !report.Calm }) {
		pending = append(pending, "pending: the page is still changing")
	}
	return slices.Concat(lines, changedLines(reports, a.evident, shown), pending)
}

// navigationLine runs under mu.
func (a *action) navigationLine(attached *attachment) string {
	f, url := a.effects, attached.main().url
	if !f.committed && url == f.urlBefore {
		return ""
	}
	var remarks []string
	if len(f.redirects) > 0 {
		remarks = append(remarks, "redirected from "+a.tab.browser.showURL(f.redirects[0]))
	}
	if f.status >= 400 {
		remarks = append(remarks, fmt.Sprintf("HTTP %d", f.status))
	}
	if f.netError != "" {
		remarks = append(remarks, "did not load: "+harmless(f.netError))
	}
	line := "navigated: " + a.tab.browser.showURL(url)
	if len(remarks) > 0 {
		line += " (" + strings.Join(remarks, "; ") + ")"
	}
	return line
}

// pendingLines runs under mu.
func (a *action) pendingLines(attached *attachment) []string {
	var lines []string
	for _, o := range a.effects.outstanding(attached) {
		switch {
		case o.request != nil:
			lines = append(lines, "pending: "+a.tab.requestName(attached, o.request))
		case o.navigation:
			lines = append(lines, "pending: navigation")
		case o.download:
			lines = append(lines, "pending: a download has not begun yet (browser_wait download gives its path)")
		case o.frame != nil:
			lines = append(lines, "pending: a frame is loading")
		}
	}
	slices.Sort(lines)
	lines = slices.Compact(lines)
	return lines[:min(listedRequests, len(lines))]
}

// changedLines leaves out the lines that are known already, and the empty ones, which another stands for.
func changedLines(reports []frameReport, known []string, shown map[*document]int) []string {
	var lines []string
	room, cut := changedLimit-utf8.RuneCountInString("changed:\n"+moreChanges), false
	for _, report := range reports {
		for _, raw := range report.Lines {
			line := report.doc.render(raw)
			if line == "" || slices.ContainsFunc(known, func(note string) bool { return repeats(line, note) }) {
				shown[report.doc]++
				continue
			}
			length := utf8.RuneCountInString(line)
			// A line that is shown in part stays owed, and so do those after it.
			if length > room || length > changedLine && len(report.Lines) > 1 {
				if room > changedLine/4 {
					lines = append(lines, cutAtWord(line, min(room, changedLine)-2))
					room -= min(room, changedLine)
				}
				cut = true
				break
			}
			lines = append(lines, line)
			room -= length + 1
			shown[report.doc]++
		}
		cut = cut || report.Total > len(report.Lines)
	}
	if cut {
		lines = append(lines, moreChanges)
	}
	if len(lines) == 0 {
		return nil
	}
	return append([]string{"changed:"}, lines...)
}

// nameHint is what a snapshot adds after the ref of a control that has no name.
var nameHint = regexp.MustCompile(`\] \([\w-]+\)`)

func repeats(change, note string) bool {
	rest, same := strings.CutPrefix(nameHint.ReplaceAllString(change, "]"), "+ "+nameHint.ReplaceAllString(strings.TrimSuffix(note, " unchecked"), "]"))
	return same && (rest == "" || strings.HasPrefix(rest, " (or ") && strings.HasSuffix(rest, ")") && !strings.Contains(rest, "[e"))
}

func cutAtWord(line string, length int) string {
	start := string([]rune(line)[:length])
	if space := strings.LastIndexByte(start, ' '); space > len(start)/2 {
		start = start[:space]
	}
	return start + "…"
}

// giveFocusBack returns the person to the tab that they were on, when the page opened another in front of it.
func (t *Tab) giveFocusBack(ctx context.Context, openedID int) {
	link := t.browser.Link
	opened, err := link.Tab(ctx, openedID)
	if err != nil || !opened.Active {
		return
	}
	tabs, _ := link.Tabs(ctx, relay.TabQuery{WindowID: opened.WindowID})
	var previous relay.Tab
	for _, tab := range tabs {
		if tab.ID != openedID && tab.LastAccessed > previous.LastAccessed {
			previous = tab
		}
	}
	if previous.ID != 0 {
		_ = link.Call(ctx, "tabs.update", nil, previous.ID, relay.TabChange{Active: new(true)})
	}
}
