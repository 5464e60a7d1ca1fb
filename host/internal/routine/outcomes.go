package routine

import (
	"context"
	"maps"
	"slices"

	"yandex-browser-mcp/host/internal/routine/journal"
	"yandex-browser-mcp/host/internal/routine/recipe"
	"yandex-browser-mcp/host/internal/routine/verdict"
)

// Outcomes are a table's rows as they stand, in the person's words.
type Outcomes struct {
	// Report has the header first. Its columns are the row's number, the table's own, the outcome, the page's words and the readings.
	Report [][]string
	// Kinds has, for each row after the header, one of done, failed, unknown, held, leftOut and due.
	Kinds []string
	// Columns counts the table's own, and Notes say how it was read.
	Columns int
	Notes   []string
	// Unused are the columns whose values are not entered.
	Unused []string
	// Proven is set once the steps have entered a row.
	Proven bool
}

func kindOf(state journal.State) string {
	switch {
	case state.IsDone():
		return "done"
	case state.IsDue():
		return "due"
	case state.IsUnknown():
		return "unknown"
	}
	return string(state)
}

func (r *run) outcomes() Outcomes {
	kinds := map[int]string{}
	for _, record := range r.records {
		for _, row := range record.rows {
			kinds[row.Number] = kindOf(record.State)
		}
	}
	outcomes := Outcomes{Report: (&report{job: &r.job, words: r.words, asTyped: true}).rows(), Columns: len(r.Header), Notes: r.Notes, Unused: r.unused}
	outcomes.Proven = r.journal.Notes.Evidence != verdict.Unproven || slices.ContainsFunc(r.records, func(r *record) bool { return r.State == journal.Done })
	for _, number := range slices.Sorted(maps.Keys(kinds)) {
		outcomes.Kinds = append(outcomes.Kinds, kinds[number])
	}
	if len(r.sheet.Rows) > 1 {
		outcomes.Notes = slices.Concat(outcomes.Notes, r.Describe(slices.DeleteFunc(r.routine.Columns(), r.isSecret)))
	}
	return outcomes
}

// Inspect looks a file's rows up, also while they are being run. It sends nothing.
func (s *Service) Inspect(ctx context.Context, call Call) (Outcomes, error) {
	routine, err := s.Store.Load(call.Name)
	if err != nil {
		return Outcomes{}, err
	}
	r := &run{Call: call, words: personsWording(call.Russian)}
	closeFiles, err := r.open(s.Store, routine)
	if err != nil {
		return Outcomes{}, err
	}
	defer closeFiles()
	if err := r.readRows(ctx, routine); err != nil {
		return Outcomes{}, err
	}
	return r.outcomes(), r.checkValues(r.those(func(r *record) bool { return r.State.IsDue() }))
}

func (r *run) open(store Store, routine *recipe.Routine) (closeFiles func(), err error) {
	r.store = store
	if r.journal, err = journal.Open(store.Path(routine.Name, journalExt)); err != nil {
		return nil, err
	}
	if r.results, err = journal.OpenResults(store.Path(routine.Name, resultsExt)); err != nil {
		return nil, err
	}
	return func() {
		r.journal.Close()
		r.results.Close()
	}, nil
}
