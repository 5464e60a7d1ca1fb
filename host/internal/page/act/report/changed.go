package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"yandex-browser-mcp/host/internal/page/script"
)

const (
	changedLimit = 1000
	changedLine  = 400
	// viewLimit lets a form or a screenful of rows come whole, since another call would cost more.
	viewLimit   = 3000
	goneLine    = 50
	moreChanges = `… more: see browser_snapshot mode="changes"`
	moreView    = "… more: see browser_snapshot"
)

// Change is a line that is new, rewritten or moved. A higher Rank is nearer to the action's outcome, and 0 is the rest.
type Change struct {
	ID, Rank int
	Line     string
}

// Changes is how one document changed, in the page script's words.
type Changes struct {
	Present []Change
	// More is set when there are others than those.
	More bool
	// Gone is the first of the GoneCount lines that went away.
	Gone      []string
	GoneCount int
	// View is set when the lines are a new view, and Partial when the page goes on beyond what was looked at.
	View, Partial bool
	// Render makes a line ready to be shown. It gives refs, so it is called only for lines that may be.
	Render func(string) string
}

// changedLines lists the changes by rank, and returns for each document the ids of those that it lists whole.
func changedLines(documents []Changes, said []string) (lines []string, shown [][]int, cut bool) {
	type entry struct {
		Change
		document int
	}
	var entries []entry
	shown = make([][]int, len(documents))
	room := changedLimit
	for i, document := range documents {
		shown[i] = []int{}
		if cut = cut || document.More; document.View {
			room = viewLimit
		}
		for _, change := range document.Present {
			entries = append(entries, entry{change, i})
		}
	}
	slices.SortStableFunc(entries, func(a, b entry) int { return cmp.Compare(b.Rank, a.Rank) })
	gone := goneSummary(documents)
	room -= utf8.RuneCountInString("changed:\n"+moreChanges+gone) + 1
	for _, e := range entries {
		if utf8.RuneCountInString(e.Line) > room && room <= changedLine/4 {
			cut = true
			break
		}
		line := documents[e.document].Render(e.Line)
		if slices.Contains(said, strings.TrimPrefix(line, "+ ")) {
			shown[e.document] = append(shown[e.document], e.ID)
			continue
		}
		longest := room
		// A form in a table's row is one long line.
		if len(entries) > 1 && (!documents[e.document].View || strings.IndexByte(e.Line, script.RefOpen) < 0) {
			longest = min(room, changedLine)
		}
		// A line that is shown in part stays owed.
		if utf8.RuneCountInString(line) <= longest {
			shown[e.document] = append(shown[e.document], e.ID)
		} else if cut = true; longest <= changedLine/4 {
			break
		}
		line = Shorten(line, longest)
		lines = append(lines, line)
		room -= utf8.RuneCountInString(line) + 1
	}
	if gone != "" {
		lines = append(lines, gone)
	}
	return lines, shown, cut
}

// goneSummary sums up in one line what went away.
func goneSummary(documents []Changes) string {
	const named = 3
	var texts []string
	count := 0
	for _, document := range documents {
		count += document.GoneCount
		for _, text := range document.Gone {
			texts = append(texts, document.Render(text))
		}
	}
	switch {
	case len(texts) == 0:
		return ""
	case count == 1:
		return "- " + texts[0]
	case count > named:
		return fmt.Sprintf("- %s (and %s)", Shorten(texts[0], goneLine), Count(count-1, "more line"))
	}
	for i, text := range texts {
		texts[i] = Shorten(text, goneLine)
	}
	return "- " + strings.Join(texts, "; ")
}

// Shorten cuts a line to that length, at a word where one is near.
func Shorten(line string, length int) string {
	if utf8.RuneCountInString(line) <= length {
		return line
	}
	start := string([]rune(line)[:length-1])
	if space := strings.LastIndexByte(start, ' '); space > len(start)/2 {
		start = start[:space]
	}
	return start + "…"
}
