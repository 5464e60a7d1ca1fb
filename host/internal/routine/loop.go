package routine

import (
	"cmp"
	"context"
	"slices"
	"time"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/page/session"
	"yandex-browser-mcp/host/internal/routine/journal"
	"yandex-browser-mcp/host/internal/routine/stage"
	"yandex-browser-mcp/host/internal/routine/verdict"
)

const (
	maxFailuresInARow = 3
	// slowRow is the least time that is allowed for one more row before a deadline: a check that is not met takes about as long.
	slowRow = 10 * time.Second
	// reportInterval keeps a long run's report fresh for whoever looks at it meanwhile.
	reportInterval = time.Minute
)

// pace is how a run has been going.
type pace struct {
	longest             time.Duration
	latestEnd, reported time.Time
	// needsPerson is set if the run stopped at what the person must do in its tab.
	needsPerson bool
}

// loop returns the reason to stop, unless the records, the time or ctx ran out.
func (r *run) loop(ctx context.Context, chosen []*record) error {
	r.pace = pace{longest: slowRow, latestEnd: r.journal.LastWritten(), reported: time.Now()}
	defer r.tell()
	for _, next := range chosen {
		if !next.State.IsDue() {
			continue
		}
		if r.Limit > 0 && len(r.tried) == r.Limit || !r.awaitTurn(ctx, r.latestEnd.Add(time.Duration(r.PauseMs)*time.Millisecond)) {
			return nil
		}
		if err := r.timed(next, func() error { return r.enter(context.WithoutCancel(ctx), next) }); err != nil {
			return err
		}
	}
	if r.OnlyNamed || r.Limit > 0 {
		return nil
	}
	return r.settleUnknown(ctx)
}

func (r *run) tell() {
	r.tally.Store(new(r.firstLine()))
	r.Progress(broker.Progress{Name: r.routine.Name, Done: r.done, Settled: r.total - r.due, Total: r.total})
}

// awaitTurn reports whether one more record may begin, and waits until then.
func (r *run) awaitTurn(ctx context.Context, at time.Time) bool {
	r.tell()
	wait := max(0, time.Until(at))
	if len(r.tried) > 0 && !r.deadline.IsZero() && time.Until(r.deadline) < wait+r.longest {
		return false
	}
	return session.Sleep(ctx, wait) == nil && ctx.Err() == nil
}

func (r *run) timed(next *record, work func() error) error {
	began := time.Now()
	if !slices.Contains(r.tried[max(0, len(r.tried)-1):], next) {
		r.tried = append(r.tried, next)
	}
	err := work()
	r.longest, r.latestEnd = max(r.longest, time.Since(began)), time.Now()
	if time.Since(r.reported) > reportInterval {
		// The last write of the run makes up for one that fails, as when the person has the report open.
		_ = r.report.write()
		r.reported = time.Now()
	}
	return err
}

// enter plays one record, unless the site has it. It returns the reason to stop, if there is one.
func (r *run) enter(ctx context.Context, next *record) error {
	if r.routine.Exists != nil {
		if there, err := r.askBefore(ctx, next); there || err != nil {
			return err
		}
	}
	if err := r.play(ctx, next); err != nil || next.State != journal.Done {
		return err
	}
	return r.proveExists(ctx, next)
}

func (r *run) play(ctx context.Context, next *record) error {
	before, played := next.State, r.forStage(next)
	proven := r.journal.Notes.Evidence != verdict.Unproven || slices.ContainsFunc(r.records, func(r *record) bool { return r.State == journal.Done })
	played.Before = func(sendsWhole bool) error {
		// Only exists can make use of the difference, which costs a write.
		switch {
		case sendsWhole && (r.routine.Exists != nil || next.State.IsDue()):
			return r.set(journal.Sending, next)
		case next.State.IsDue():
			return r.set(journal.Begun, next)
		}
		return nil
	}
	attempt := r.stage.Play(ctx, played)
	state, advice := r.judge(next, attempt, before, proven)
	for _, column := range attempt.SecretColumns {
		if !r.isSecret(column) {
			r.journal.Notes.Secret = append(r.journal.Notes.Secret, column)
		}
	}
	if state == journal.Done {
		r.journal.Notes.Evidence = attempt.Evidence
	}
	result := journal.Result{Said: attempt.Said, Reason: attempt.Reason, Kept: attempt.Kept, Readings: attempt.Readings}
	// A record that is done has its readings, whenever the process is killed.
	var err error
	if next.Record == 0 {
		err = r.set(journal.Due, next)
	}
	if err = cmp.Or(err, r.results.Set(next.Entry, result), r.set(state, next)); err != nil || advice == "" && attempt.Obstacle == "" {
		return err
	}
	return r.stopAt(next, attempt, advice)
}

// judge gives the record's state, and the advice with which the run stops if no obstacle stops it.
func (r *run) judge(at *record, a stage.Attempt, before journal.State, proven bool) (state journal.State, advice string) {
	w := r.words
	due := cmp.Or(before, journal.Due)
	switch {
	case a.Outcome == verdict.Done:
		return journal.Done, ""
	case a.Outcome == verdict.Unknown && (!a.Sent || a.InParts || a.Reason.Cause == verdict.Differs):
		state = journal.Doubtful
	case a.Outcome == verdict.Unknown:
		state = journal.Unknown
	case a.Obstacle != "":
		return due, ""
	case !a.Entered && !a.OwnFault:
		return due, w.Text("the page is not as the routine expects. Bring the tab to where the routine starts, and run again.")
	default:
		state = journal.Failed
	}
	hasExample := slices.ContainsFunc(r.records, func(r *record) bool { return r.State == journal.Example }) || r.routine.Confirmation != ""
	switch {
	case state == journal.Unknown && r.routine.Exists != nil && (r.journal.Failures+1)%maxFailuresInARow != 0:
	case len(r.records) == 1:
		advice = w.Text("it is not done.")
	case !proven && (!a.Refused || !hasExample):
		advice = w.Text("the first row is not done. Check it and the routine; running again goes on with the others.")
	case (r.journal.Failures+1)%maxFailuresInARow == 0 && slices.ContainsFunc(r.records, func(other *record) bool { return other != at && other.State.IsDue() }):
		advice = w.Sprintf("%d rows in a row failed. Check the page; running again goes on with the others.", maxFailuresInARow)
	}
	if advice != "" && !a.Entered && before == journal.Fresh {
		state = journal.Retry
	}
	return state, advice
}

func (r *run) stopAt(at *record, a stage.Attempt, advice string) error {
	stop := r.stopFor(a, advice)
	return broker.Errorf(stop.Code, "%s", r.words.Sprintf("stopped at row %d: %s", at.number(), stop.Message))
}

// stopFor prefers the advice on an obstacle.
func (r *run) stopFor(a stage.Attempt, advice string) *broker.Error {
	w, code := r.words, cmp.Or(a.Reason.Code, broker.PageError)
	switch a.Obstacle {
	case verdict.SignIn:
		code, advice = broker.PageError, w.Text("the site asks to sign in. Once that is done in the browser, run again.")
	case verdict.RateLimit:
		code, advice = broker.Busy, w.Text("the site answered HTTP 429, too many requests. Wait, then run again with a pause between rows.")
	case stage.OpenDialog:
		code, advice = broker.DialogOpen, w.Text("a dialog is open that no step answers. Answer it; if every row brings it, the routine needs a step for it.")
	case stage.OtherSite:
		advice = w.Text("the tab is not on the routine's sites; a sign-in may have led it away. Bring it back, or give another tab.")
	case stage.NoBrowser:
		advice = w.Text("the browser could not go on. Run again once it can.")
	}
	if r.needsPerson = slices.Contains([]verdict.Obstacle{verdict.SignIn, stage.OpenDialog, stage.OtherSite}, a.Obstacle); r.needsPerson {
		r.stage.ShowsWhy()
	}
	return &broker.Error{Code: code, Message: advice}
}
