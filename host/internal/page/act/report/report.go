// Package report words what followed from an action. It is pure: facts in, lines out.
package report

import (
	"fmt"
	"slices"
	"strings"
)

const (
	listedRequests = 3
	longestQuery   = 80
)

// NothingChanged is the whole report of an action from which nothing followed.
const NothingChanged = "nothing changed"

// SignInNote is for a page behind the browser's own sign-in prompt.
const SignInNote = "the site asks for an HTTP sign-in, which only the user can give: use browser_handover"

// Facts is what followed from an action. Its texts are ready to be shown.
type Facts struct {
	Navigation *Navigation
	Dialog     string
	// ChooserHeld is set when a file chooser was kept from opening.
	ChooserHeld bool
	// Failed is the requests that failed, and Pending whatever is not over.
	Failed, Pending []string
	Opened          []OpenedTab
	Downloads       []Download
	// Changes has an entry for each document.
	Changes       []Changes
	StillChanging bool
	// Said is the lines that the answer has already.
	Said []string
	// Exceptions is what the page threw.
	Exceptions []string
	// AskedServer is set when the page called its server. Unchanged is set when no document shows any effect.
	AskedServer, Unchanged bool
	// OnCanvas is set when a canvas was clicked, whose changes no document shows.
	OnCanvas bool
	// InBatch is set for a batch's step, whose Changes are only its messages.
	InBatch bool
}

// Navigation is where the tab went.
type Navigation struct {
	URL, RedirectedFrom, NetError string
	Status                        int
	AsksSignIn                    bool
}

// OpenedTab is a tab that the page opened.
type OpenedTab struct {
	ID  int
	URL string
}

// Download has a Path once it is complete.
type Download struct {
	Name, Path string
	Failed     bool
}

// Lines writes the report, and returns for each document the ids of the changes that it lists.
func (f Facts) Lines() (lines []string, shown [][]int) {
	if f.Navigation != nil {
		lines = append(lines, f.Navigation.line())
		if f.Navigation.AsksSignIn {
			lines = append(lines, SignInNote)
		}
	}
	lines = append(lines, firstFew("error: ", f.Exceptions)...)
	if f.Dialog != "" {
		lines = append(lines, "dialog: "+f.Dialog)
	}
	if f.ChooserHeld {
		lines = append(lines, "a file chooser was kept from opening: give the files with browser_upload")
	}
	lines = append(lines, firstFew("failed: ", f.Failed)...)
	for _, tab := range f.Opened {
		lines = append(lines, fmt.Sprintf("opened: tab %d %s", tab.ID, tab.URL))
	}
	pending := firstFew("pending: ", slices.Compact(slices.Sorted(slices.Values(f.Pending))))
	for _, download := range f.Downloads {
		switch {
		case download.Failed:
			lines = append(lines, "failed: download of "+download.Name)
		case download.Path == "":
			pending = append(pending, "pending: download of "+download.Name+" (browser_wait download gives its path)")
		default:
			lines = append(lines, "download: "+download.Path)
		}
	}
	if f.StillChanging {
		pending = append(pending, "pending: the page is still changing")
	}
	changed, shown, cut := changedLines(f.Changes, f.Said)
	switch {
	case f.InBatch:
	case slices.ContainsFunc(f.Changes, func(document Changes) bool { return document.Partial }):
		changed = append(changed, moreView)
	case cut:
		changed = append(changed, moreChanges)
	}
	if len(changed) > 0 && !f.InBatch {
		lines = append(lines, "changed:")
	}
	lines = slices.Concat(lines, changed, pending)
	switch {
	case len(lines) > 0 || !f.Unchanged:
	case f.AskedServer:
		// "nothing changed" would invite the agent to send it again.
		lines = []string{"the page called its server, and shows nothing new"}
	case f.OnCanvas:
		lines = []string{"the page's text is as before; what the canvas shows now is seen with browser_screenshot"}
	default:
		lines = []string{NothingChanged}
	}
	return lines, shown
}

func firstFew(prefix string, texts []string) (lines []string) {
	for _, text := range texts[:min(listedRequests, len(texts))] {
		lines = append(lines, prefix+text)
	}
	return lines
}

// Address cuts the query of a long address, which is mostly tokens. browser_tabs has it whole.
func Address(shown string) string {
	query := strings.IndexByte(shown, '?')
	if query < 0 {
		return shown
	}
	return shown[:query] + Shorten(shown[query:], longestQuery)
}

func (n Navigation) line() string {
	var remarks []string
	if n.RedirectedFrom != "" && n.RedirectedFrom != n.URL {
		remarks = append(remarks, "redirected from "+n.RedirectedFrom)
	}
	if n.Status >= 400 {
		remarks = append(remarks, fmt.Sprintf("HTTP %d", n.Status))
	}
	if n.NetError != "" {
		remarks = append(remarks, "did not load: "+n.NetError)
	}
	line := "navigated: " + n.URL
	if len(remarks) > 0 {
		line += " (" + strings.Join(remarks, "; ") + ")"
	}
	return line
}

// Count writes a number with its noun.
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}
