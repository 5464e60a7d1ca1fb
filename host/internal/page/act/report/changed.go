package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

const (
	changedLimit = 1000
	changedLine  = 400
	// arrivalLimit is for the unranked lines of a new page that does not fit, whose next step is a snapshot anyway.
	arrivalLimit = 300
	goneLine     = 50
	moreChanges  = `… more: see browser_snapshot mode="changes"`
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
	// Arrived is set when the action led to this document.
	Arrived bool
	// Render makes a line ready to be shown. It gives refs, so it is called only for lines that may be.
	Render func(string) string
}

// changedLines lists the changes by rank, and returns for each document the ids of those that it lists whole.
func changedLines(documents []Changes) (lines []string, shown [][]int, cut bool) {
	type entry struct {
		Change
		document int
	}
	var entries []entry
	shown = make([][]int, len(documents))
	length, arrived := 0, false
	for i, document := range documents {
		shown[i] = []int{}
		cut, arrived = cut || document.More, arrived || document.Arrived
		for _, change := range document.Present {
			entries = append(entries, entry{change, i})
			length += utf8.RuneCountInString(change.Line) + 1
		}
	}
	slices.SortStableFunc(entries, func(a, b entry) int { return cmp.Compare(b.Rank, a.Rank) })
	gone := goneSummary(documents)
	room := changedLimit - utf8.RuneCountInString("changed:\n"+moreChanges+gone) - 1
	brief := arrived && length > room
	for _, e := range entries {
		if brief && e.Rank == 0 {
			room = min(room, arrivalLimit)
		}
		if utf8.RuneCountInString(e.Line) > room && room <= changedLine/4 {
			cut = true
			break
		}
		line := documents[e.document].Render(e.Line)
		longest := room
		if len(entries) > 1 {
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
