package office

import (
	"cmp"
	"context"
	"os"
	"slices"
	"strconv"
	"sync"
	"time"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/routine"
	"yandex-browser-mcp/internal/document"
)

const rowsPage = 100

// job is how a routine's runs from the page stand.
type job struct {
	mu sync.Mutex
	// stop is set while one is under way.
	stop     context.CancelFunc
	stopping bool
	progress broker.Progress
	// began is when the run had settled the first of those rows that it counts its pace by.
	began     time.Time
	fromFirst int
	// ending is why the latest run stopped.
	ending string
	// outcomes are as of the journal's change at that time.
	outcomes *routine.Outcomes
	asOf     time.Time
	problem  string
	// header is that of the file, once it has been read.
	header []string
}

func (o *Office) jobOf(name string) *job {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.jobs == nil {
		o.jobs = map[string]*job{}
	}
	if o.jobs[name] == nil {
		o.jobs[name] = &job{}
	}
	return o.jobs[name]
}

func (j *job) change(change func()) {
	j.mu.Lock()
	defer j.mu.Unlock()
	change()
}

func (j *job) isRunning() (running bool) {
	j.change(func() { running = j.stop != nil })
	return running
}

func (j *job) reset() {
	j.change(func() { j.outcomes, j.header, j.ending, j.problem = nil, nil, "", "" })
}

// rowsOf is the file that the person gave, or "".
func (o *Office) rowsOf(name string) string {
	path := o.Routines.Store.Path(name, routine.RowsExt)
	if _, err := os.Stat(path); err != nil {
		return ""
	}
	return path
}

func (o *Office) startRun(ctx context.Context, r request) error {
	name, err := o.named(r)
	if err != nil {
		return err
	}
	call, row := o.call(broker.ActionRun, name), []string{strconv.Itoa(r.Row)}
	switch call.Rows = o.rowsOf(name); r.Mode {
	case "one":
		call.Limit = 1
	case "failed":
		call.Redo = []string{"failed"}
	case "enter":
		call.Redo, call.OnlyNamed = row, true
	case "leave":
		call.LeaveOut, call.OnlyNamed = row, true
	case "mark":
		call.Done, call.OnlyNamed = row, true
	}
	return o.start(ctx, call, func(broker.Result, error) {})
}

// start runs a routine in a background tab of its own, and tells ended how that went.
func (o *Office) start(ctx context.Context, call routine.Call, ended func(broker.Result, error)) error {
	j, taken := o.jobOf(call.Name), false
	ctx, stop := context.WithCancel(ctx)
	j.change(func() {
		if taken = j.stop != nil; !taken {
			j.stop, j.stopping, j.ending, j.progress, j.began = stop, false, "", broker.Progress{}, time.Time{}
		}
	})
	if taken {
		stop()
		return refuse(o.Words.Text("The routine is running. Stop it first."))
	}
	// A word on one row that enters nothing loses nothing.
	if !call.OnlyNamed || call.Redo != nil {
		call.CheckUnused = o.checkUnused(call.Name)
	}
	call.Progress = func(progress broker.Progress) {
		j.change(func() {
			if j.progress = progress; j.began.IsZero() {
				j.began, j.fromFirst = time.Now(), progress.Settled
			}
		})
		o.Progress(progress)
		o.Changed()
	}
	call.Outcomes = func(outcomes routine.Outcomes) {
		j.change(func() { j.outcomes, j.problem, j.asOf = &outcomes, "", time.Time{} })
	}
	o.working.Go(func() {
		defer o.Changed()
		defer stop()
		result, err := o.Routines.Answer(ctx, call)
		ended(result, err)
		j.change(func() { j.stop, j.ending = nil, messageOf(err) })
	})
	return nil
}

func (o *Office) stopRun(_ context.Context, r request) error {
	j := o.jobOf(r.Name)
	j.change(func() {
		if j.stop != nil {
			j.stop()
			j.stopping = true
		}
	})
	return nil
}

// outcomesOf looks the person's file up again once the routine or its journal has changed, as an agent's run changes it too.
func (o *Office) outcomesOf(ctx context.Context, name string) (outcomes *routine.Outcomes, problem string) {
	j, call, changed := o.jobOf(name), o.call(broker.ActionRun, name), o.Routines.Store.ChangedAt(name)
	fresh := false
	j.change(func() {
		outcomes, problem, fresh = j.outcomes, j.problem, j.asOf.Equal(changed) && (j.outcomes != nil || j.problem != "")
	})
	if call.Rows = o.rowsOf(name); call.Rows == "" || fresh {
		return outcomes, problem
	}
	found, err := o.Routines.Inspect(ctx, call)
	if outcomes, problem = &found, messageOf(err); found.Report == nil {
		outcomes = nil
	}
	j.change(func() { j.outcomes, j.problem, j.asOf = outcomes, problem, changed })
	return outcomes, problem
}

type rowView struct {
	Kind  string   `json:"kind"`
	Cells []string `json:"cells"`
}

type rowsView struct {
	Problem string `json:"problem"`
	// Header has the report's columns but its last, of which Columns after the first are the file's own.
	Header  []string       `json:"header"`
	Columns int            `json:"columns"`
	Notes   []string       `json:"notes"`
	Counts  map[string]int `json:"counts"`
	Rows    []rowView      `json:"rows"`
	Offset  int            `json:"offset"`
	Total   int            `json:"total"`
	Unused  unusedView     `json:"unused"`
	Proven  bool           `json:"proven"`
}

// rows gives one page of the table, with the rows that wait for the person first.
func (o *Office) rows(ctx context.Context, r request) (any, error) {
	name, err := o.named(r)
	if err != nil {
		return nil, err
	}
	outcomes, problem := o.outcomesOf(ctx, name)
	view := rowsView{Problem: problem, Counts: map[string]int{}, Rows: []rowView{}}
	if outcomes == nil {
		return view, nil
	}
	d, _ := o.readDesk(name) // the routine's own view tells of that
	view.Unused, view.Proven = sortUnused(outcomes.Unused, d.Unneeded), outcomes.Proven
	width, order := len(outcomes.Report[0])-1, make([]int, len(outcomes.Kinds))
	view.Header, view.Columns, view.Notes, view.Total = outcomes.Report[0][:width], outcomes.Columns, outcomes.Notes, len(order)
	for i, kind := range outcomes.Kinds {
		order[i] = i
		view.Counts[kind]++
	}
	urgency := map[string]int{"unknown": 3, "held": 2, "failed": 1}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(urgency[outcomes.Kinds[b]], urgency[outcomes.Kinds[a]]) })
	view.Offset = max(0, min(r.Offset, (len(order)-1)/rowsPage*rowsPage))
	for _, i := range order[view.Offset:min(view.Offset+rowsPage, len(order))] {
		view.Rows = append(view.Rows, rowView{outcomes.Kinds[i], outcomes.Report[i+1][:width]})
	}
	return view, nil
}

func (o *Office) report(ctx context.Context, r request) (any, error) {
	name, err := o.named(r)
	if err != nil {
		return nil, err
	}
	outcomes, problem := o.outcomesOf(ctx, name)
	if outcomes == nil {
		return nil, refuse(cmp.Or(problem, o.Words.Text("There are no rows yet.")))
	}
	return document.WriteXLSX(outcomes.Report)
}

type runView struct {
	broker.Progress
	Stopping bool `json:"stopping"`
	// SecondsLeft is 0 until a row has shown the pace.
	SecondsLeft int `json:"secondsLeft"`
}

func (j *job) view() (running *runView, ending string) {
	j.change(func() {
		if ending = j.ending; j.stop == nil {
			return
		}
		running = &runView{Progress: j.progress, Stopping: j.stopping}
		if rows := j.progress.Settled - j.fromFirst; rows > 0 {
			running.SecondsLeft = 1 + int(time.Since(j.began).Seconds()*float64(j.progress.Total-j.progress.Settled))/rows
		}
	})
	return running, ending
}
