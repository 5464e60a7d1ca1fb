package routine

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/routine/journal"
	"yandex-browser-mcp/host/internal/routine/recipe"
	"yandex-browser-mcp/host/internal/routine/stage"
	"yandex-browser-mcp/host/internal/step/template"
	"yandex-browser-mcp/internal/files"
	"yandex-browser-mcp/internal/table"
	"yandex-browser-mcp/internal/tools"
)

// run is one call's pass over a routine's records.
type run struct {
	Call
	job
	memory *memory
	// locked is called once the run has the routine to itself.
	locked func()
	// deadline, if set, ends the run between two rows.
	deadline time.Time
	// tally is the first line of the answer as things stand.
	tally atomic.Pointer[string]

	words  wording
	stage  *stage.Stage
	report *report
	// doubt says why a page's rows may not be all of them.
	doubt string
	// unused are the columns of a file that hold something, and that no step, key or condition takes.
	unused []string
	pace
	// tried are the records that this run has played or asked for, the latest last.
	tried []*record
	// unsettled is set if the time ran out before exists was asked for every unknown record.
	unsettled bool
}

func (r *run) perform(ctx context.Context, s *Service) (result broker.Result, err error) {
	routine, err := s.Store.Load(r.Name)
	if err != nil {
		return result, err
	}
	unlock, err := s.Store.lock(routine.Name)
	if err != nil {
		return result, err
	}
	defer unlock()
	r.locked()
	closeFiles, err := r.open(s.Store, routine)
	if err != nil {
		return result, err
	}
	defer closeFiles()

	inReport := personsWording(s.Language.IsRussian())
	if r.ByPerson {
		r.words = personsWording(r.Russian)
		inReport = r.words
	}
	if s.Executor != nil {
		r.setStage(ctx, s, routine)
		defer func() {
			result.TabID = r.stage.Close(!r.ByPerson || r.needsPerson)
			r.memory.trailTab, err = result.TabID, cmp.Or(err, r.saveNotes())
		}()
	}
	if err := r.readRows(ctx, routine); err != nil {
		return result, err
	}
	if r.CheckUnused != nil {
		if err := r.CheckUnused(r.unused); err != nil {
			return result, err
		}
	}
	if r.Report != "" && r.Action == broker.ActionRun {
		if r.report, err = openReport(ctx, &r.job, r.Routine, inReport); err != nil {
			return result, err
		}
	}
	return r.carryOut(ctx)
}

func (r *run) saveNotes() error {
	if r.DryRun || len(r.tried) == 0 {
		return nil
	}
	return r.journal.Save()
}

func (r *run) setStage(ctx context.Context, s *Service, routine *recipe.Routine) {
	origin, tabID := r.Origin, cmp.Or(r.TabID, r.Origin.Caller.CurrentTab)
	// The journal is what says how far a row has come, and a row goes on to its end when its caller has left.
	announce := sync.OnceFunc(func() { _ = r.Origin.Announce(ctx) })
	origin.Announce = func(context.Context) error { announce(); return nil }
	origin.Routine = routine.Name
	if r.memory.trailTab != tabID {
		r.memory.trail = stage.Trail{}
	}
	r.stage = &stage.Stage{
		Executor: s.Executor, Origin: origin, Routine: routine, Journal: r.journal, TabID: tabID, Trail: &r.memory.trail,
		Planner: tools.Planner{Tools: tools.All(), Files: files.Within(r.Folders)},
	}
}

// readRows takes the rows from a file, from the call's values or from the page, and looks them up.
func (r *run) readRows(ctx context.Context, routine *recipe.Routine) (err error) {
	where := slices.Concat(routine.Where, template.Conditions(r.Where))
	if err := where.Validate(); err != nil {
		return refuse("where: %s", broker.AsError(err).Message)
	}
	columns := routine.ColumnsAmong(slices.Concat(routine.Columns(), where.Names()))
	if routine.From = cmp.Or(r.From, routine.From); r.Rows != "" || len(r.Values) > 0 {
		routine.From = nil
	}
	var rows *table.Table
	var data []byte
	switch {
	case r.Rows != "" && len(r.Values) > 0:
		err = refuse("a file of rows and one row's values cannot be combined. Give one of them.")
	case r.Rows != "":
		if data, err = ReadFile(r.Rows); err == nil {
			rows, err = table.Read(ctx, data, columns, table.Key(routine.Key...), table.In(r.words.Language))
		}
	case routine.From != nil:
		rows, err = r.rowsOfPage(ctx, routine, columns)
	default:
		rows, err = tableOfValues(r.Routine, columns)
	}
	if err != nil {
		return err
	}
	if r.sheet = newSheet(routine, rows); r.Rows != "" {
		r.unused = rows.Unused(columns)
	}
	if err := r.gather(where, time.Now()); err != nil {
		return err
	}
	known := r.forJournal()
	if known.Literal = known.Literal || routine.From != nil; data != nil {
		known.Printed = printedIn(ctx, data)
	}
	return r.lookUp(known)
}

// rowsOfPage reads the table once for all the calls of a run, since the rows that are done may change their place in it.
func (r *run) rowsOfPage(ctx context.Context, routine *recipe.Routine, columns []string) (*table.Table, error) {
	if r.stage == nil {
		return nil, errNeedsBrowser
	}
	m, name := r.memory, fmt.Sprint(*routine.From, r.Where, r.stage.TabID)
	if m.tableOf != name || time.Since(m.tableTime) > tableKept || r.DryRun {
		found, attempt := r.stage.ReadTable(ctx)
		if attempt.Reason.Cause != "" {
			return nil, r.stopFor(attempt, "from: "+r.words.cause(attempt.Reason))
		}
		m.table = found
	}
	m.tableOf, r.doubt = "", m.table.Doubt
	return table.FromText(m.table.Rows, columns, table.Key(routine.Key...), table.In(r.words.Language))
}

func (r *run) carryOut(ctx context.Context) (broker.Result, error) {
	if r.Action == broker.ActionTally {
		return broker.Result{Body: r.summary(), Unfinished: true}, nil
	}
	again, marked, err := r.orders(r.Routine)
	if err == nil {
		err = r.checkValues(append(r.those(func(r *record) bool { return r.State.IsDue() && !slices.Contains(marked, r) }), again...))
	}
	if err != nil {
		return broker.Result{}, err
	}
	if r.DryRun {
		err := cmp.Or(r.suppose(journal.Redo, again...), r.suppose(journal.Marked, marked...))
		return broker.Result{Body: r.preview()}, err
	}
	if r.stage == nil {
		return broker.Result{}, errNeedsBrowser
	}
	if err := cmp.Or(r.journal.Adopt(entriesOf(r.records)), r.report.adopt(), r.leaveOut(r.LeaveOut), r.set(journal.Marked, marked...), r.set(journal.Redo, again...)); err != nil {
		return broker.Result{}, err
	}
	chosen := r.records
	if r.OnlyNamed {
		chosen = again
	}
	stop := r.loop(ctx, chosen)
	if r.Outcomes != nil {
		r.Outcomes(r.outcomes())
	}
	goesOn := stop == nil && (r.due > 0 || r.unsettled)
	if !goesOn || r.ByPerson {
		stop = cmp.Or(stop, r.journal.EndRedo(r.due == 0 || r.OnlyNamed))
	} else if r.routine.From != nil {
		r.memory.tableOf, r.memory.tableTime = fmt.Sprint(*r.routine.From, r.Where, r.stage.TabID), time.Now()
	}
	stop = cmp.Or(stop, r.report.write())
	result := broker.Result{Body: r.summary(), Unfinished: r.done < r.total || r.doubt != ""}
	if r.report != nil {
		result.Body = joinLines(result.Body, r.words.Sprintf("report: %s", r.Report))
	}
	if goesOn && stop == nil && !r.ByPerson {
		result.Body = joinLines(result.Body, callAgain)
	}
	return result, stop
}
