package stage

import (
	"context"
	"slices"
	"time"

	"yandex-browser-mcp/host/internal/page/dom"
	"yandex-browser-mcp/host/internal/page/session"
	"yandex-browser-mcp/host/internal/step/template"
)

const (
	// longestAnswerWait is how long a step waits for the site to answer what the step before has asked.
	longestAnswerWait = 8 * time.Second
	// nextRequest is how soon after one answer a page that is still loading asks for the next.
	nextRequest = 200 * time.Millisecond
	// mostPolls is how many endpoints may turn out never to answer before a page counts as one that never rests.
	mostPolls = 3
)

// awaitStart lets an application that has just been loaded draw the step's target, since it may ask for its data only then.
func (p *play) awaitStart(s template.Step) {
	targets := s.Targets()
	if !p.loaded || len(targets) == 0 || s.IfSeen+s.UnlessSeen != "" {
		return
	}
	p.loaded = false
	// The step itself says what is wrong with a target that does not come.
	_, _ = ask(p.steps, func(page *dom.Page, op *session.Op) (any, error) {
		return nil, page.Retry(op.FindingUntil(op.FindBy()), targets[0], func() error {
			_, err := page.Locate(op.Ctx(), targets[0], false)
			return err
		})
	})
}

// awaitAnswers keeps a step from a view that is about to be replaced: a slow application shows the last record until the new one has come.
func (p *play) awaitAnswers() {
	page, polls := p.steps.Page(), &p.Trail.polls
	awaited := func() []string {
		return slices.DeleteFunc(page.Unanswered(), func(endpoint string) bool { return slices.Contains(*polls, endpoint) })
	}
	if len(*polls) >= mostPolls || len(awaited()) == 0 {
		return
	}
	for giveUp := time.Now().Add(2 * longestAnswerWait); time.Now().Before(giveUp); {
		first := awaited()
		ctx, cancel := context.WithTimeout(p.steps.Context(), longestAnswerWait)
		err := page.Until(ctx, func() bool { return len(awaited()) == 0 || page.Dialog() != nil })
		if cancel(); session.IsTimeout(err) {
			*polls = append(*polls, slices.DeleteFunc(awaited(), func(endpoint string) bool { return !slices.Contains(first, endpoint) })...)
		}
		if err != nil || page.Dialog() != nil {
			return
		}
		ctx, cancel = context.WithTimeout(p.steps.Context(), nextRequest)
		err = page.Until(ctx, func() bool { return len(awaited()) > 0 })
		if cancel(); err != nil {
			return
		}
	}
}
