package stage

import (
	"cmp"
	"context"
	"slices"
	"time"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/page/dom"
	"yandex-browser-mcp/host/internal/page/row"
	"yandex-browser-mcp/host/internal/page/session"
	"yandex-browser-mcp/host/internal/pagetext"
	"yandex-browser-mcp/host/internal/routine/verdict"
	"yandex-browser-mcp/host/internal/step/template"
)

// checkTimeout is how long a row's check waits unless its step says otherwise.
const checkTimeout = 10 * time.Second

var lengthOf = map[verdict.Patience]time.Duration{verdict.Moment: time.Second, verdict.Grace: 2 * time.Second}

// checkWait is the check with the values that the row has by now.
func (p *play) checkWait() (wait broker.Wait) {
	if p.check < 0 {
		return wait
	}
	// A value that cannot go into it fails the check's own step.
	if s, err := p.Routine.Steps[p.check].Bind(p.values); err == nil {
		_ = template.Decode(template.Encode(s.Args, ""), &wait)
	}
	return wait
}

func (p *play) checkIn(t *watchedTab) *row.Check {
	if t.check == nil {
		t.check = row.NewCheck(t.Page, p.checkWait())
	}
	return t.check
}

// mark comes before each change from the sending step on, in the tabs that the row may come back to as well.
func (p *play) mark(e *event) error {
	if !e.Sending || e.Step > p.check {
		return nil
	}
	for _, t := range p.tabs {
		if p.Executor.Page(t.ID()) == nil {
			continue
		}
		if check := p.checkIn(t); t != p.tab() && t.Drivable() && t.Dialog() == nil {
			ctx, cancel := context.WithTimeout(p.steps.Context(), dom.FrameTimeout)
			_, _ = check.Mark(ctx) // a tab that does not answer cannot meet the check either
			cancel()
		}
	}
	if p.steps.Page().Dialog() != nil {
		return nil
	}
	shown, err := ask(p.steps, func(_ *dom.Page, op *session.Op) ([]string, error) { return p.tab().check.Mark(op.Ctx()) })
	e.Errors = append(e.Errors, shown...)
	return err
}

// await is the check's step. It looks at the page until the verdict can no longer change, or has had its time.
func (p *play) await(e *event, s template.Step) error {
	wait := p.checkWait()
	full := time.Now().Add(cmp.Or(min(time.Duration(wait.TimeoutMs)*time.Millisecond, broker.MaxTimeout), checkTimeout))
	sought := pagetext.Quote(cmp.Or(wait.Text, wait.Gone, wait.URL, wait.Target), 80)
	if wait.TargetGoes() {
		sought = pagetext.Quote(wait.Target, 80)
	}
	e.Reason = verdict.Reason{Cause: verdict.CheckNotMet, Step: e.Step, Detail: sought, How: string(row.Loading)}
	var patience verdict.Patience
	var until time.Time
	for {
		if err := p.look(e, max(time.Until(full), dom.FrameTimeout)); err != nil {
			return err
		}
		v := p.verdict()
		if v.Patience != patience {
			if patience, until = v.Patience, time.Now().Add(lengthOf[v.Patience]); patience == verdict.Full {
				until = full
			}
		}
		if patience != verdict.Settled && time.Now().Before(until) {
			p.tab().check.AwaitChange(p.steps.Context())
			p.followTabs()
			continue
		}
		if v.Outcome != verdict.Done {
			return nil
		}
		e.Reason = verdict.Reason{}
		return p.keepAfterCheck(s, v.Said)
	}
}

func (p *play) look(e *event, limit time.Duration) error {
	check := p.checkIn(p.tab())
	var look row.Look
	request := broker.Wait{Common: broker.Common{TimeoutMs: int(limit.Milliseconds())}, Change: true}
	looked := p.steps.DoBy(request, session.NeedPage, func(_ *dom.Page, op *session.Op) (_ broker.Result, err error) {
		look, err = check.Look(op.Ctx())
		return broker.Result{}, err
	})
	switch {
	case broker.HasCode(looked.Err(), broker.NoTab) && p.steps.Tabs() > 1:
		p.steps.Leave()
		return p.look(e, limit)
	case broker.HasCode(looked.Err(), broker.Timeout):
		return nil
	case looked.Failure != nil:
		p.noteAlert(e)
		return looked.Failure
	}
	e.Errors, e.Met, e.SignIn, e.Reason.How = append(e.Errors, look.Errors...), e.Met || look.Met, look.SignIn, string(cmp.Or(look.Lack, row.Absent))
	for _, line := range look.Lines {
		if !slices.Contains(e.Lines, line) {
			e.Lines = append(e.Lines, line)
		}
	}
	return p.refuseOtherSite(p.steps.Page().URL())
}

// keepAfterCheck is an event of its own, since the row is done even if nothing can be kept.
func (p *play) keepAfterCheck(s template.Step, line string) error {
	if s.As+s.Equals == "" {
		return nil
	}
	e := p.begin(verdict.Event{Step: p.check + 1, Sending: true}, s)
	err := p.keep(s, func() (string, error) {
		if s.Has("text") {
			return line, nil
		}
		return p.readingOf(s, broker.Result{})
	}, broker.Result{})
	p.end(e, err)
	return nil
}

// linger gives a row that stopped before its check the moment that its verdict asks for.
func (p *play) linger() verdict.Verdict {
	v := p.verdict()
	last := p.events[len(p.events)-1]
	if last.Step > p.check || v.Patience == verdict.Settled {
		return v
	}
	if session.Sleep(p.steps.Context(), lengthOf[verdict.Moment]) != nil {
		last.Blind = true
	}
	return p.verdict()
}
