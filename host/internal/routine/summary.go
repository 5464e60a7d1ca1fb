package routine

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"yandex-browser-mcp/host/internal/routine/journal"
	"yandex-browser-mcp/host/internal/secrets"
	"yandex-browser-mcp/host/internal/sites"
	"yandex-browser-mcp/internal/table"
	"yandex-browser-mcp/internal/value"
)

const (
	// briefRanges and briefReasons keep an agent's summary to a few lines.
	briefRanges  = 40
	briefReasons = 5
	previewRows  = 3
	callAgain    = "call again to go on"
)

func joinLines(lines ...string) string {
	return strings.Join(slices.DeleteFunc(lines, func(line string) bool { return line == "" }), "\n")
}

// firstLine is the same in every language, since programs read it.
func (j *job) firstLine() string {
	line := fmt.Sprintf("routine %q: %d of %d rows done", j.routine.Name, j.done, j.total)
	if j.due > 0 {
		line += fmt.Sprintf(", %d to go", j.due)
	}
	return line
}

// summary is a few lines for an agent, and for a person names every row that is not done.
func (r *run) summary() string {
	w, lines := r.words, []string{r.firstLine()}
	if w.IsRussian() {
		lines = append(lines, w.Sprintf("%d of %d rows are done", r.done, r.total))
	}
	if r.routine.HasLines() {
		lines = append(lines, w.Sprintf("they are the lines of %d records", len(r.records)))
	}
	if len(r.tried) == 0 && r.due == 0 && !r.DryRun {
		lines = append(lines, w.Text("no row was left to run, so nothing was sent"))
	}
	lines = slices.Concat(lines, r.reasons(), r.lists(), r.Notes)
	// A long run's calls would each repeat them.
	if len(r.unused) > 0 && (r.due == 0 || r.DryRun || r.ByPerson) {
		lines = append(lines, w.Sprintf("columns that no step uses: %s", fmt.Sprintf("%.400s", strings.Join(r.unused, ", "))))
	}
	if r.leftOut > 0 {
		lines = append(lines, w.Sprintf("rows that do not meet where: %d", r.leftOut))
	}
	if r.doubt != "" {
		lines = append(lines, w.Sprintf("the page's table may have more rows than were read: %s", r.doubt))
	}
	if len(r.records) == 1 && len(r.tried) > 0 {
		result := r.results.Of(r.tried[0].Entry)
		for _, name := range slices.Sorted(maps.Keys(result.Kept)) {
			lines = append(lines, name+": "+result.Kept[name])
		}
		lines = append(lines, result.Readings...)
	}
	return joinLines(lines...)
}

// reasons tells of this run's rows that went wrong, and of those that wait for a decision.
func (r *run) reasons() (lines []string) {
	tried := map[*record]bool{}
	for _, record := range r.tried {
		tried[record] = true
	}
	wentWrong := r.those(func(record *record) bool { return tried[record] && r.results.Of(record.Entry).Reason.Cause != "" })
	// A long run's calls would each repeat them.
	isOver := r.due == 0 || r.DryRun || r.ByPerson
	waiting := r.those(func(record *record) bool {
		return isOver && !tried[record] && (record.State == journal.Held || record.State.IsUnknown())
	})
	for _, records := range [][]*record{wentWrong, waiting} {
		if len(records) > briefReasons && !r.ByPerson {
			// The last may be the one that stopped the run.
			records = append(records[:briefReasons-1], records[len(records)-1])
		}
		for _, record := range records {
			if about := r.words.about(record, r.results.Of(record.Entry)); about != "" {
				lines = append(lines, r.words.Sprintf("row %d %s: %s", record.number(), r.words.outcome(record.State), about))
			}
		}
	}
	return lines
}

func (r *run) lists() (lines []string) {
	w := r.words
	for _, list := range []struct {
		label string
		has   func(*record) bool
	}{
		{w.Text("done before this run"), func(r *record) bool { return r.doneBefore }},
		{w.Text("already there"), func(r *record) bool { return !r.doneBefore && r.State == journal.Found }},
		{w.Text("failed, waiting for redo"), func(r *record) bool { return r.State == journal.Failed }},
		{w.Text("unknown, so look on the site before redo or done"), func(r *record) bool { return r.State.IsUnknown() }},
		{w.Text("held, waiting for redo or done"), func(r *record) bool { return r.State == journal.Held }},
		{w.Text("left out by the user"), func(r *record) bool { return r.State == journal.LeftOut }},
	} {
		var numbers []int
		for _, record := range r.those(list.has) {
			for _, row := range record.rows {
				numbers = append(numbers, row.Number)
			}
		}
		if slices.Sort(numbers); len(numbers) > 0 {
			lines = append(lines, list.label+": "+w.rowList(numbers))
		}
	}
	return lines
}

func (w wording) rowList(numbers []int) string {
	if w.forPerson {
		return table.RowList(w.Language, numbers, len(numbers))
	}
	return table.RowList(w.Language, numbers, briefRanges)
}

// preview says what a run would do, and shows the first rows that it would enter.
func (r *run) preview() string {
	columns := r.routine.Columns()
	lines := []string{r.words.Text("dry run, nothing was sent"), r.summary()}
	if len(r.sheet.Rows) > 1 {
		lines = append(lines, r.Describe(slices.DeleteFunc(slices.Clone(columns), r.isSecret))...)
	}
	shown := 0
	for _, record := range r.records {
		for line := 0; record.State.IsDue() && line < len(record.rows) && shown < previewRows; line++ {
			text := r.words.Sprintf("row %s", strconv.Itoa(record.rows[line].Number)) + ":"
			for _, column := range columns {
				text += fmt.Sprintf(" %s=%.200q", column, shownAs(r.values(record, line)(column), r.routine.SpellingOf(column), r.isSecret(column)))
			}
			lines, shown = append(lines, text), shown+1
		}
	}
	return secrets.WithoutCards(joinLines(lines...))
}

func shownAs(cell value.Value, spelling string, secret bool) string {
	if secret && !cell.IsEmpty() && cell.Kind() != value.KindBool {
		return sites.Mask
	}
	return secrets.WithoutCards(cell.Spell(spelling))
}
