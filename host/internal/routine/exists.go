package routine

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"time"

	"yandex-browser-mcp/host/internal/routine/journal"
	"yandex-browser-mcp/host/internal/routine/stage"
	"yandex-browser-mcp/host/internal/routine/verdict"
	"yandex-browser-mcp/host/internal/step/template"
	"yandex-browser-mcp/internal/value"
)

// lateSave is how long after a record was cut off the site may still be saving it.
const lateSave = 10 * time.Second

// existsMark stands for the question as it is written. Its yes counts only once it has said no, and its no once it has said yes.
func (r *run) existsMark() string {
	return fmt.Sprintf("%.8x", sha256.Sum256(template.Encode(r.routine.Exists, "")))
}

func (r *run) existsFinds() bool { return r.journal.Notes.Finds == r.existsMark() }

// ask returns a reason to stop if the site gives no answer that can be trusted.
func (r *run) ask(ctx context.Context, about *record, careful bool) (bool, error) {
	there, attempt := r.stage.Exists(ctx, r.forStage(about), careful)
	notes, mark := &r.journal.Notes, r.existsMark()
	if attempt.Outcome != verdict.Done {
		return false, r.stopAt(about, attempt, r.words.Sprintf("the site could not be asked whether it has the row (exists, %s)", r.words.reason(attempt.Reason)))
	}
	if !there {
		notes.Misses = mark
		return false, nil
	}
	if notes.Misses != mark {
		if always, _ := r.stage.Exists(ctx, nobody(r.forStage(about)), false); always {
			return false, r.stopAt(about, stage.Attempt{}, r.words.Text("exists also finds a record that cannot be there. Give it a target that only the row's own record shows."))
		}
	}
	notes.Finds, notes.Misses = mark, mark
	return true, nil
}

// nobody is a record like the one given, which no site has.
func nobody(like stage.Record) stage.Record {
	return stage.Record{Lines: []template.Values{func(name string) value.Value {
		switch like.Lines[0](name).Kind() {
		case value.KindNumber:
			return value.Parse("918273645")
		case value.KindDate, value.KindDateTime:
			return value.Parse("17.03.1931")
		default:
			return value.Parse("09182736450917")
		}
	}}}
}

func (r *run) askBefore(ctx context.Context, next *record) (there bool, err error) {
	if there, err = r.ask(ctx, next, !r.existsFinds()); there {
		err = r.setFound(next)
	}
	return there, err
}

func (r *run) setFound(found *record) error {
	if err := r.set(journal.Found, found); err != nil {
		return err
	}
	return r.results.Set(found.Entry, journal.Result{Kept: r.results.Of(found.Entry).Kept})
}

// proveExists asks for a record that has just gone in, until the question has been seen to find one.
func (r *run) proveExists(ctx context.Context, entered *record) error {
	if r.routine.Exists == nil || r.existsFinds() || !r.routine.Alters() {
		return nil
	}
	if there, err := r.ask(ctx, entered, true); there || err != nil {
		return err
	}
	return r.stopAt(entered, stage.Attempt{}, r.words.Text("the row is done, but exists does not find it, and so would miss others too. Correct exists."))
}

// settleUnknown comes last, so that a slow site has had its time. A record goes in again at most once in a run.
func (r *run) settleUnknown(ctx context.Context) error {
	if r.routine.Exists == nil {
		return nil
	}
	for _, next := range r.those(func(r *record) bool { return r.State.IsUnknown() }) {
		for _, again := range []bool{true, false} {
			asked := next.At
			// The journal keeps whole seconds.
			if r.unsettled = !r.awaitTurn(ctx, asked.Add(lateSave+time.Second)); r.unsettled {
				return nil
			}
			if err := r.timed(next, func() error { return r.settle(context.WithoutCancel(ctx), next, again) }); err != nil {
				return err
			}
			if next.State != journal.Unknown || next.At.Equal(asked) {
				break
			}
		}
	}
	return nil
}

func (r *run) settle(ctx context.Context, next *record, again bool) error {
	there, err := r.ask(ctx, next, true)
	switch {
	case err != nil:
		return err
	case there && (next.State == journal.Unknown || next.State == journal.Sending):
		return r.setFound(next)
	case there || !again:
		return nil
	}
	done := r.those(func(r *record) bool { return r.State.IsDone() })
	for _, known := range slices.Backward(done[max(0, len(done)-maxFailuresInARow):]) {
		if !r.existsFinds() && err == nil {
			_, err = r.ask(ctx, known, true)
		}
	}
	if err != nil || !r.existsFinds() {
		return err
	}
	if err := r.set(journal.Due, next); err != nil {
		return err
	}
	return r.play(ctx, next)
}
