package routine

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"yandex-browser-mcp/broker"
)

const (
	maxFailuresInARow = 3
	// slowRow is the least time that is allowed for one more row before a deadline: a check that is not met takes about as long.
	slowRow = 10 * time.Second
	// reportInterval bounds what a long run's report loses if the process is killed.
	reportInterval = time.Minute
)

// Browser runs one row's steps as a batch. The row comes with everything but its tab and Steps.
type Browser interface {
	RunRow(ctx context.Context, steps []Step, row broker.RoutineRow) Attempt
}

// Attempt is what came of one row.
type Attempt struct {
	broker.RowOutcome
	// Lost is set if the host gave no verdict. Entered then says whether input may have been sent.
	Lost bool
	// Unsent is set if the steps were refused before they reached a browser.
	Unsent bool
	// Finished counts the steps that succeeded, and Readings is what those that read returned.
	Finished int
	Readings []string
}

// Options are a run's.
type Options struct {
	// Redo holds row numbers, ranges of them, "failed" or "all".
	Redo  []string
	Pause time.Duration
	// Deadline, if set, ends the run between two rows.
	Deadline time.Time
	// Report may be nil, and so may Progress, which is told after each row how many need no more running.
	Report   *Report
	Progress func(settled, total int)
}

// Job is a routine and its rows, checked and ready to run. It holds the routine's lock until Close.
type Job struct {
	Routine *Routine
	table   *Table
	columns []string
	places  []int
	keys    []string
	states  []state
	journal *journal
	unlock  func()
	// suspected is the row that has just been found to be like the example, if any.
	suspected []int
	// done and due count the states.
	done, due int
}

// Prepare refuses a table that has a row which the steps cannot take, and looks up what has been run before.
func (s Store) Prepare(r *Routine, t *Table) (*Job, error) {
	job := &Job{Routine: r, table: t, columns: r.Columns()}
	job.places, job.keys = t.places(job.columns), t.keys(job.columns)
	for i, row := range t.rows {
		if _, err := job.Steps(i); err != nil {
			return nil, refuse("row %d, %s Correct the row or take it out. Nothing was sent.", row.Number, broker.AsError(err).Message)
		}
	}
	var err error
	if job.unlock, err = s.lock(r.Name); err != nil {
		return nil, err
	}
	if job.journal, err = s.readJournal(r.Name); err == nil {
		job.states, err = job.journal.statesOf(t, job.columns, job.keys)
	}
	if err != nil {
		job.unlock()
		return nil, err
	}
	if i := t.rowLikeExample(job.columns, job.journal.exampleValues); i >= 0 && job.states[i] == fresh && len(t.rows) > 1 {
		job.states[i], job.suspected = likeExample, []int{i}
	}
	for _, known := range job.states {
		job.count(known, 1)
	}
	return job, nil
}

// Close lets the next run begin.
func (j *Job) Close() {
	j.journal.close()
	j.unlock()
}

// Rows counts the job's rows.
func (j *Job) Rows() int { return len(j.states) }

// Steps are those of the row with that index.
func (j *Job) Steps(index int) ([]Step, error) {
	return fill(j.Routine.Steps, j.columns, pick(j.table.rows[index], j.places))
}

func (j *Job) count(s state, by int) {
	if s.isDone() {
		j.done += by
	} else if s.isDue() {
		j.due += by
	}
}

// set gives rows a state, on the disk first. A routine without columns has no rows to remember, and runs whenever it is asked to.
func (j *Job) set(to state, dirty bool, indexes ...int) error {
	if len(j.columns) > 0 && len(indexes) > 0 {
		entries := make([]entry, len(indexes))
		for i, index := range indexes {
			entries[i] = entry{Row: j.keys[index], State: to, Dirty: dirty}
		}
		if err := j.journal.record(j.columns, entries...); err != nil {
			return err
		}
	}
	for _, index := range indexes {
		j.note(index, to)
	}
	return nil
}

func (j *Job) note(index int, to state) {
	j.count(j.states[index], -1)
	j.count(to, 1)
	j.states[index] = to
}

// toRedo returns the rows that redo names and that would not run without it.
func (j *Job) toRedo(redo []string) ([]int, error) {
	chosen := map[int]bool{}
	for word := range strings.FieldsSeq(strings.ToLower(strings.ReplaceAll(strings.Join(redo, " "), ",", " "))) {
		first, last, isRange := strings.Cut(word, "-")
		from, fromErr := strconv.Atoi(first)
		to, toErr := strconv.Atoi(last)
		if !isRange {
			to, toErr = from, nil
		}
		found := word == "failed"
		for i, row := range j.table.rows {
			numbered := fromErr == nil && toErr == nil && row.Number >= from && row.Number <= to
			if numbered || word == "all" || word == "failed" && j.states[i] == failed {
				chosen[i], found = true, true
			}
		}
		if !found {
			return nil, refuse("redo: %.40q is no row of the file. Give row numbers as the spreadsheet shows them, failed, or all.", word)
		}
	}
	var indexes []int
	for i, known := range j.states {
		// The same call, repeated to go on with a long run, must not begin its redo again.
		if chosen[i] && !known.isDue() && !j.journal.inRedo[j.keys[i]] {
			indexes = append(indexes, i)
		}
	}
	return indexes, nil
}

// Run enters the rows that are due. When ctx ends, so does the run, after the row that is under way.
// The error is that of a run which could not begin.
func (j *Job) Run(ctx context.Context, browser Browser, options Options) (*Summary, error) {
	again, err := j.toRedo(options.Redo)
	if err != nil {
		return nil, err
	}
	if err := j.set(likeExample, j.journal.dirty, j.suspected...); err != nil {
		return nil, err
	}
	if err := j.set(redone, j.journal.dirty, again...); err != nil {
		return nil, err
	}
	r := &run{Job: j, Options: options, browser: browser, summary: &Summary{job: j}, reported: time.Now()}
	r.proven = slices.Contains(j.states, done)
	r.summary.Stop = r.loop(ctx)
	r.summary.Stop = cmp.Or(r.summary.Stop, j.endRedo(r.summary.Stop != nil), options.Report.write(j))
	return r.summary, nil
}

func (j *Job) endRedo(stopped bool) error {
	switch {
	case len(j.journal.inRedo) == 0:
	case j.due == 0:
		return j.journal.record(j.columns, entry{Run: runFinished})
	case stopped:
		return j.journal.record(j.columns, entry{Run: runStopped})
	}
	return nil
}

// run is one pass over a job's rows.
type run struct {
	*Job
	Options
	browser Browser
	summary *Summary
	// proven is set once the routine has done a row of this table.
	proven   bool
	reported time.Time
}

func (r *run) loop(ctx context.Context) error {
	pause := min(r.Pause, r.Pause-time.Since(r.journal.written))
	longest, first := slowRow, true
	for i := range r.states {
		if !r.states[i].isDue() {
			continue
		}
		r.progress()
		if !first && !r.Deadline.IsZero() && time.Until(r.Deadline) < pause+longest {
			return nil
		}
		if pause > 0 {
			select {
			case <-time.After(pause):
			case <-ctx.Done():
			}
		}
		if ctx.Err() != nil {
			return nil
		}
		began := time.Now()
		if err := r.runRow(context.WithoutCancel(ctx), i); err != nil {
			return err
		}
		pause, longest, first = r.Pause, max(longest, time.Since(began)), false
		if time.Since(r.reported) > reportInterval {
			// The last write of the run makes up for one that fails, as when the person has the report open.
			_ = r.Report.write(r.Job)
			r.reported = time.Now()
		}
	}
	r.progress()
	return nil
}

func (r *run) progress() {
	if r.Progress != nil {
		r.Progress(len(r.states)-r.due, len(r.states))
	}
}

// runRow returns the reason to stop, if there is one.
func (r *run) runRow(ctx context.Context, index int) error {
	steps, err := r.Steps(index)
	if err != nil {
		return err
	}
	row := broker.RoutineRow{
		Sites: r.Routine.Sites, Check: r.Routine.check(), Reload: r.journal.dirty,
		Progress: broker.RoutineProgress{Name: r.Routine.Name, Done: r.done, Total: len(r.states)},
	}
	if !r.Deadline.IsZero() {
		// A row that hangs must not hold the answer until its caller has given up.
		row.TimeoutMs = int((max(time.Until(r.Deadline), slowRow) + slowRow).Milliseconds())
	}
	before := r.states[index]
	if err := r.set(begun, true, index); err != nil {
		return err
	}
	attempt := r.browser.RunRow(ctx, steps, row)
	after, reason := r.judge(attempt, before)
	// A row that the browser never took up has not loaded the page anew either.
	dirty := attempt.Failure != nil && (attempt.Entered || row.Reload && (attempt.Lost || attempt.Obstacle != "" || attempt.Unsent))
	if err := r.set(after, dirty, index); err != nil {
		return err
	}
	r.proven = r.proven || attempt.Done
	r.summary.add(index, attempt)
	r.Report.add(r.keys[index], attempt)
	if reason == "" {
		return nil
	}
	code := broker.PageError
	switch {
	case attempt.Obstacle == broker.RateLimit:
		code = broker.Busy
	case attempt.Obstacle == broker.UnansweredDialog:
		code = broker.DialogOpen
	case attempt.Failure != nil:
		code = attempt.Failure.Code
	}
	return broker.Errorf(code, "stopped at row %d: %s", r.table.rows[index].Number, reason)
}

// judge gives the row's state, and the reason to stop or "".
func (r *run) judge(a Attempt, before state) (after state, reason string) {
	reason = obstacleAdvice(a.Obstacle)
	if a.Done {
		return done, reason
	}
	cutOff := a.Lost || slices.Contains([]broker.Code{broker.Detached, broker.NoTab, broker.NotConnected}, a.Failure.Code)
	if reason == "" && (cutOff || slices.Contains([]broker.Code{broker.Denied, broker.RestrictedPage, broker.Busy}, a.Failure.Code)) {
		reason = "the browser could not go on. Run again once it can."
	}
	ownValues := a.Finished >= len(r.Routine.Steps) || len(r.Routine.Steps[a.Finished].columns()) > 0
	switch {
	case !a.Entered && reason != "":
		return before, reason
	case !a.Entered && !ownValues:
		return before, "the page is not as the routine expects. Bring the tab to where the routine starts, and run again."
	case cutOff:
		return begun, reason
	case reason != "":
		return failed, reason
	case !r.proven && len(r.states) > 1:
		reason = "the first row failed. Check it and the routine; running again goes on with the others."
	case !r.proven:
		reason = "it failed."
	case (r.journal.failures+1)%maxFailuresInARow == 0:
		reason = fmt.Sprintf("%d rows in a row failed. Check the page; running again goes on with the others.", maxFailuresInARow)
	}
	if reason != "" && !a.Entered && before == fresh {
		return retried, reason
	}
	return failed, reason
}

func obstacleAdvice(obstacle broker.Obstacle) string {
	switch obstacle {
	case broker.SignInPage:
		return "the site asks to sign in. Let the user do that, and run again."
	case broker.UnansweredDialog:
		return "a dialog is open that no step answers. Answer it; add a browser_dialog step if every row brings it."
	case broker.RateLimit:
		return "the site answered HTTP 429, too many requests. Wait, then run again with a pause between rows."
	case broker.OtherSite:
		return "the tab is not on the routine's sites; a sign-in may have led it away. Bring it back, or give another tab."
	}
	return ""
}
