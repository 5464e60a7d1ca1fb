package routine

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/routine/journal"
	"yandex-browser-mcp/host/internal/routine/stage"
	"yandex-browser-mcp/host/internal/step/template"
	"yandex-browser-mcp/internal/table"
	"yandex-browser-mcp/internal/value"
)

// job is a sheet's records, and how each of them stands.
type job struct {
	*sheet
	store   Store
	journal *journal.Journal
	results *journal.Results
	// total, done and due count rows, and not records. Those that are left out are in none.
	total, done, due int
}

// lookUp finds the records in the journal, and leaves out those that do not meet where.
func (j *job) lookUp(t *journal.Table) error {
	keying := keyingOf(j.routine)
	if lacking := j.journal.Lacks(keying, t); lacking != nil {
		return refuse("earlier rows were known by the column %q too, and without it they might be entered twice. "+
			"Keep that column, or save the routine under a new name for rows that are all new.", lacking[0])
	}
	entries := j.journal.Match(keying, t)
	if err := j.store.holdForTwins(j.routine, t, entries); err != nil {
		return err
	}
	for i, entry := range entries {
		r := j.records[i]
		switch r.Entry, r.doneBefore = entry, entry.State.IsDone(); {
		case entry.State == journal.Fresh && r.flaw != (flaw{}):
			entry.State = journal.Held
		case entry.Hold.Kind == journal.ByHand && j.routine.Exists != nil && r.flaw == (flaw{}):
			// The site will be asked.
			entry.State = journal.Fresh
		}
		if j.journal.IsLeftOut(entry) {
			entry.State = journal.LeftOut
		}
	}
	j.records = slices.DeleteFunc(j.records, func(r *record) bool { return r.excluded })
	for _, r := range j.records {
		j.count(r, 1)
	}
	return nil
}

func (j *job) count(r *record, sign int) {
	if r.State != journal.LeftOut {
		j.total += sign * len(r.rows)
	}
	if r.State.IsDone() {
		j.done += sign * len(r.rows)
	} else if r.State.IsDue() {
		j.due += sign * len(r.rows)
	}
}

func entriesOf(records []*record) (entries []*journal.Entry) {
	for _, r := range records {
		entries = append(entries, r.Entry)
	}
	return entries
}

// set gives records a state, on the disk first.
func (j *job) set(state journal.State, records ...*record) error {
	if len(records) == 0 {
		return nil
	}
	return j.recount(records, func() error { return j.journal.Set(state, entriesOf(records)...) })
}

// leaveOut takes only held rows, since any other may be on the site or is still to go there.
func (j *job) leaveOut(given []string) error {
	records, err := j.named("leave out", given)
	if records = slices.DeleteFunc(records, func(r *record) bool { return r.State != journal.Held }); len(records) == 0 {
		return err
	}
	return j.recount(records, func() error { return j.journal.LeaveOut(entriesOf(records)...) })
}

// suppose is set for a dry run.
func (j *job) suppose(state journal.State, records ...*record) error {
	return j.recount(records, func() error {
		for _, r := range records {
			r.State = state
		}
		return nil
	})
}

func (j *job) recount(records []*record, change func() error) error {
	for _, r := range records {
		j.count(r, -1)
		defer j.count(r, 1)
		r.doneBefore = false
	}
	return change()
}

func (j *job) those(test func(*record) bool) (records []*record) {
	for _, r := range j.records {
		if test(r) {
			records = append(records, r)
		}
	}
	return records
}

// named finds the records that a parameter gives by their rows' numbers, or by the words for an outcome.
func (j *job) named(parameter string, given []string) ([]*record, error) {
	byWord := map[string]func(*record) bool{
		"failed":  func(r *record) bool { return r.State == journal.Failed },
		"unknown": func(r *record) bool { return r.State.IsUnknown() },
		"held":    func(r *record) bool { return r.State == journal.Held },
		"all": func(r *record) bool {
			return r.State != journal.LeftOut && (r.flaw == flaw{} || r.State != journal.Held)
		},
	}
	var tests []func(*record) bool
	for word := range strings.FieldsSeq(strings.ToLower(strings.ReplaceAll(strings.Join(given, " "), ",", " "))) {
		test := byWord[word]
		if test == nil {
			if test = inRange(word); !slices.ContainsFunc(j.records, test) {
				return nil, refuse("%s: %.40q is no row of the file. Give row numbers as the spreadsheet shows them, failed, unknown, held or all.", parameter, word)
			}
		}
		tests = append(tests, test)
	}
	return j.those(func(r *record) bool {
		return slices.ContainsFunc(tests, func(test func(*record) bool) bool { return test(r) })
	}), nil
}

func inRange(word string) func(*record) bool {
	first, last, isRange := strings.Cut(word, "-")
	if !isRange {
		last = first
	}
	from, fromErr := strconv.Atoi(first)
	to, toErr := strconv.Atoi(last)
	return func(r *record) bool {
		return fromErr == nil && toErr == nil && slices.ContainsFunc(r.rows, func(row table.Row) bool { return row.Number >= from && row.Number <= to })
	}
}

// orders finds the records that redo and done name, and that are not so already.
func (j *job) orders(call broker.Routine) (again, marked []*record, err error) {
	if again, err = j.named("redo", call.Redo); err == nil {
		marked, err = j.named("done", call.Done)
	}
	// A row that is named as done stays out of a redo of all that are unknown.
	isMarked := map[*record]bool{}
	for _, r := range marked {
		isMarked[r] = true
	}
	// The same call, repeated to go on with a long run, must not begin its redo again.
	again = slices.DeleteFunc(again, func(r *record) bool { return r.State.IsDue() || j.journal.InRedo(r.Entry) || isMarked[r] })
	return again, slices.DeleteFunc(marked, func(r *record) bool { return r.State.IsDone() }), err
}

// checkValues refuses a table with a record that the steps cannot take, while nothing is lost by that.
func (j *job) checkValues(records []*record) error {
	variables, now := j.routine.Variables(), time.Now()
	isUnknown := func(name string) bool { return name == template.Line || table.IndexOf(variables, name) >= 0 }
	for index, s := range j.routine.Steps {
		takesAny := true
		s.Visit(func(at template.Slot, text string) {
			takesAny = takesAny && (at == template.TextSlot || template.NamesIn(text) == nil)
		})
		if takesAny && s.If == nil || s.IfSeen+s.UnlessSeen != "" || slices.ContainsFunc(s.Names(), isUnknown) {
			continue
		}
		for _, r := range records {
			for line, row := range r.rows {
				if line > 0 && !s.Each {
					break
				}
				values := withMoments(j.values(r, line), now)
				holds, err := s.If.Hold(values)
				if holds && !takesAny {
					_, err = s.Bind(values)
				}
				if err != nil {
					return refuse("row %d, %s Correct the row or take it out. Nothing was sent.", row.Number, broker.AsError(template.InStep(index, err)).Message)
				}
			}
		}
	}
	return nil
}

func (j *job) isSecret(column string) bool {
	return j.routine.IsSecret(column) || table.IndexOf(j.journal.Notes.Secret, column) >= 0
}

func (j *job) forStage(r *record) stage.Record {
	var record stage.Record
	for line := range r.rows {
		record.Lines = append(record.Lines, j.values(r, line))
	}
	for _, column := range j.routine.Columns() {
		for _, values := range record.Lines {
			if secret := values(column); j.isSecret(column) && !secret.IsEmpty() && secret.Kind() != value.KindBool {
				record.Secrets = append(record.Secrets, secret.String())
			}
		}
	}
	return record
}
