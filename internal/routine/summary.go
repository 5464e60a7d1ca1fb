package routine

import (
	"fmt"
	"strconv"
	"strings"

	"yandex-browser-mcp/broker"
)

const (
	// briefRanges and briefFailures keep a summary to a few lines.
	briefRanges   = 40
	briefFailures = 5
	previewRows   = 3
)

// Summary is where a job stands after a run.
type Summary struct {
	// Stop is why the run ended early, unless its time or its context did.
	Stop error
	job  *Job
	// failures are this run's rows that went wrong, and readings are those of a job of one row.
	failures []rowFailure
	readings []string
	attempts int
}

type rowFailure struct {
	index int
	words string
}

// words says what the page said of a row, and what else went wrong with it.
func (a Attempt) words() string {
	if a.Failure == nil {
		return a.Said
	}
	// Further lines are the step's changes, or a list that the first line's last sentence leads up to.
	cause, _, _ := strings.Cut(a.Failure.Message, "\n")
	if end := strings.LastIndex(cause, ". "); end >= 0 && strings.HasSuffix(cause, ":") {
		cause = cause[:end+1]
	}
	if !a.Lost {
		cause = fmt.Sprintf("step %d: %s", a.Finished+1, cause)
	}
	if a.Said == "" {
		return cause
	}
	return "the page said " + a.Said + " (" + strings.TrimSuffix(cause, ".") + ")"
}

func (s *Summary) add(index int, a Attempt) {
	s.attempts++
	if a.Failure != nil {
		s.failures = append(s.failures, rowFailure{index, a.words()})
	}
	if len(s.job.states) == 1 {
		s.readings = a.Readings
	}
}

// Left counts the rows that running again would go on with.
func (s *Summary) Left() int { return s.job.due }

// AllDone reports whether every row is done.
func (s *Summary) AllDone() bool { return s.job.done == len(s.job.states) }

// Text is a few lines if brief, and otherwise names every row that is not done.
func (s *Summary) Text(brief bool) string {
	j, failures, ranges := s.job, s.failures, len(s.job.states)
	if brief {
		ranges = briefRanges
		if len(failures) > briefFailures {
			// The last may be the one that stopped the run.
			failures = append(failures[:briefFailures-1:briefFailures-1], failures[len(failures)-1])
		}
	}
	lines := []string{j.tally()}
	if s.attempts == 0 && j.due == 0 {
		lines = append(lines, "no row was left to run, so nothing was sent")
	}
	for _, failure := range failures {
		lines = append(lines, fmt.Sprintf("row %d %s: %s", j.table.rows[failure.index].Number, j.states[failure.index].outcome(), failure.words))
	}
	lines = append(append(lines, j.waiting(ranges)...), s.readings...)
	return strings.Join(lines, "\n")
}

func (s state) outcome() string {
	switch s {
	case done:
		return "done"
	case example:
		return "done as the example"
	case failed:
		return "failed"
	case begun:
		return "cut off"
	case likeExample:
		return "may be the example"
	}
	return "not entered"
}

func (j *Job) tally() string {
	line := fmt.Sprintf("routine %q: %d of %d rows done", j.Routine.Name, j.done, len(j.states))
	if j.due > 0 {
		line += fmt.Sprintf(", %d to go", j.due)
	}
	return line
}

// waiting lists the rows that will not run by themselves.
func (j *Job) waiting(ranges int) (lines []string) {
	for _, kind := range []struct {
		state state
		label string
	}{
		{failed, "failed, waiting for redo"},
		{begun, "cut off, so look for them on the site before a redo"},
		{likeExample, "may have been entered as the example, so look for it on the site before a redo"},
	} {
		var numbers []int
		for i, known := range j.states {
			if known == kind.state {
				numbers = append(numbers, j.table.rows[i].Number)
			}
		}
		if len(numbers) > 0 {
			lines = append(lines, kind.label+": "+rowList(numbers, ranges))
		}
	}
	return append(lines, j.table.notes...)
}

// rowList writes "rows 2, 5-9".
func rowList(numbers []int, limit int) string {
	var ranges []string
	for i := 0; i < len(numbers); i++ {
		if len(ranges) == limit {
			ranges = append(ranges, fmt.Sprintf("and %d more", len(numbers)-i))
			break
		}
		first := i
		for i+1 < len(numbers) && numbers[i+1] == numbers[i]+1 {
			i++
		}
		text := strconv.Itoa(numbers[first])
		if i > first {
			text += "-" + strconv.Itoa(numbers[i])
		}
		ranges = append(ranges, text)
	}
	if len(numbers) == 1 {
		return "row " + ranges[0]
	}
	return "rows " + strings.Join(ranges, ", ")
}

// Preview says what a run would do, and shows the first rows that it would enter.
func (j *Job) Preview(redo []string) (string, error) {
	again, err := j.toRedo(redo)
	if err != nil {
		return "", err
	}
	for _, index := range again {
		j.note(index, redone)
	}
	lines := append([]string{"dry run, nothing was sent", j.tally()}, j.waiting(briefRanges)...)
	shown := 0
	for i, row := range j.table.rows {
		if !j.states[i].isDue() || shown == previewRows {
			continue
		}
		shown++
		line := fmt.Sprintf("row %d:", row.Number)
		for column, value := range pick(row, j.places) {
			line += fmt.Sprintf(" %s=%.200q", j.columns[column], value)
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n"), nil
}

// Refused is the attempt of a row whose steps were refused before they reached a browser.
func Refused(step int, err error) Attempt {
	return Attempt{RowOutcome: broker.RowOutcome{Failure: broker.AsError(err)}, Finished: step, Unsent: true}
}
