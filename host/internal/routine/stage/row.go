package stage

import (
	"cmp"
	"context"
	"slices"
	"time"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/routine/recipe"
	"yandex-browser-mcp/host/internal/routine/verdict"
	"yandex-browser-mcp/host/internal/step"
	"yandex-browser-mcp/host/internal/step/template"
)

// Record is the values of one row, or of the rows that are one document's lines.
type Record struct {
	Lines []template.Values
	// Secrets are those of its values that must not be shown.
	Secrets []string
	// Before is called before the first step that may change something, and before the one that sends the record,
	// if that sends it whole. If it fails, that step is not run.
	Before func(sendsWhole bool) error
}

// Attempt is what came of a record.
type Attempt struct {
	verdict.Verdict
	// Kept are the values of as, and Readings what the other reading steps returned.
	Kept     map[string]string
	Readings []string
	// SecretColumns were seen to go into a secret field.
	SecretColumns []string
	// OwnFault is set if the step that failed has the record's values in it.
	OwnFault bool
}

func couldNotBegin(err error) Attempt {
	failure, obstacle := broker.AsError(err), NoBrowser
	if failure.Code == broker.DialogOpen {
		obstacle = OpenDialog
	}
	reason := verdict.Reason{Cause: verdict.StepFailed, Code: failure.Code, Detail: failure.Message}
	return Attempt{Verdict: verdict.Verdict{Outcome: verdict.Failed, Reason: reason, Obstacle: obstacle}}
}

// Play runs the routine for one record.
func (s *Stage) Play(ctx context.Context, record Record) Attempt {
	s.Executor.Browser().RememberSecrets(record.Secrets...)
	steps, err := s.take(ctx)
	if err != nil {
		return couldNotBegin(err)
	}
	attempt, stale := Attempt{}, s.loadsEachRow
	if !stale {
		attempt, stale = s.attempt(steps, record, s.own && !s.played)
	}
	if stale {
		if steps, err = s.renew(ctx, steps); err != nil {
			return couldNotBegin(err)
		}
		blocked := !attempt.Entered && attempt.Reason.Cause == verdict.StepFailed
		attempt, _ = s.attempt(steps, record, true)
		s.loadsEachRow = s.loadsEachRow || blocked && attempt.Outcome == verdict.Done
	}
	steps.Release()
	return attempt
}

// renew loads anew a page that a row has been in. Any other is the person's, and is left as it is.
func (s *Stage) renew(ctx context.Context, steps *step.Sequence) (*step.Sequence, error) {
	if !s.played && !s.own {
		steps.Release()
		return s.open(ctx, s.Trail.start)
	}
	err := s.load(steps, s.Trail.start)
	if err != nil {
		steps.Release()
	}
	return steps, err
}

// attempt is stale if it met what an earlier row may have left, and stopped before anything could be saved.
func (s *Stage) attempt(steps *step.Sequence, record Record, fresh bool) (attempt Attempt, stale bool) {
	p := s.newPlay(steps, record)
	p.fresh, p.check = fresh, s.Routine.Check()
	if p.check >= 0 {
		p.sending = recipe.SendingStep(s.Routine.Steps[:p.check])
	}
	p.playAll(s.Routine.Steps)
	attempt = p.conclude(s.Routine.Steps)
	p.close()
	// The last row may have left a message over the first button, or another view of the application.
	blocked := s.played && !fresh && !attempt.Entered && !attempt.OwnFault && attempt.Obstacle == "" &&
		slices.Contains([]broker.Code{broker.NotFound, broker.Ambiguous, broker.NotActionable}, attempt.Reason.Code)
	if (p.stale || blocked) && attempt.Outcome == verdict.Failed {
		return attempt, true
	}
	s.played = s.played || attempt.Entered
	unfinished := attempt.Entered && (attempt.Outcome != verdict.Done || attempt.Reason.Cause != "")
	if unfinished && (attempt.Obstacle == OpenDialog || !s.clean(p)) {
		s.markDirty(time.Now())
		s.checked = false
	} else if p.begun {
		delete(s.Journal.Notes.Dirty, s.TabID)
	}
	s.Trail.end = steps.Page().URL()
	return attempt, false
}

// conclude gives the verdict, and looks at what stands in the next row's way.
func (p *play) conclude(steps []template.Step) Attempt {
	v := p.verdict()
	if v.Outcome != verdict.Done {
		v = p.linger()
	}
	if dialog := p.steps.Page().Dialog(); dialog != nil && (dialog.Alert() == "" || v.Outcome == verdict.Done) {
		v.Obstacle = cmp.Or(v.Obstacle, OpenDialog)
	}
	v.Obstacle, p.signIn = cmp.Or(v.Obstacle, p.obstacle), v.Obstacle == verdict.SignIn
	v.Said, v.Reason.Detail, v.Reason.How = p.mask(v.Said), p.mask(v.Reason.Detail), p.mask(v.Reason.How)
	v.Reason.Target, v.Reason.Value = p.mask(v.Reason.Target), p.mask(v.Reason.Value)
	attempt := Attempt{Verdict: v, Kept: map[string]string{}, SecretColumns: p.secretColumns}
	for name, texts := range p.kept {
		attempt.Kept[name] = p.mask(joinTexts(texts))
	}
	for _, reading := range p.readings {
		attempt.Readings = append(attempt.Readings, p.mask(reading))
	}
	if index := v.Reason.Step - 1; index >= 0 {
		attempt.OwnFault = steps[index].Names() != nil || slices.Contains([]verdict.Cause{verdict.Differs, verdict.ErrorShown}, v.Reason.Cause)
	}
	return attempt
}
