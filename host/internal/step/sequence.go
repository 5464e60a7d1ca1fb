package step

import (
	"context"
	"encoding/json"
	"slices"
	"time"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/page/dom"
	"yandex-browser-mcp/host/internal/page/session"
)

// Sequence is steps with no other client's call between them: a batch, or a routine's row.
// A step goes to the tab that was opened last.
type Sequence struct {
	executor *Executor
	origin   Origin
	ctx      context.Context
	// held has a call for each of its tabs, which keeps that tab's turn.
	held  []*call
	batch session.Batch
	sent  bool
	end   func()
}

// PageTool is a step's own way to do what its request asks.
type PageTool func(*dom.Page, *session.Op) (broker.Result, error)

// Take waits for a tab's turn. With a tabID of 0, the first step must open one. The Sequence must be released.
func (e *Executor) Take(ctx context.Context, origin Origin, tabID int) (*Sequence, error) {
	ctx, stop := e.untilPaused(ctx)
	s := &Sequence{executor: e, origin: origin, ctx: ctx}
	finished := e.user.Working()
	s.end = func() {
		stop()
		finished()
	}
	if tabID == 0 {
		return s, nil
	}
	if err := s.Enter(tabID); err != nil {
		s.Release()
		return nil, err
	}
	return s, nil
}

// Release lets other calls at the tabs.
func (s *Sequence) Release() {
	for _, holder := range s.held {
		holder.place.leave()
	}
	s.end()
}

// Context ends when the user pauses the agent.
func (s *Sequence) Context() context.Context { return s.ctx }

// Enter makes a tab the one that the next steps go to.
func (s *Sequence) Enter(tabID int) error {
	holder := &call{executor: s.executor, Origin: s.origin, job: &job{request: broker.Snapshot{}}}
	defer holder.start(s.ctx, time.Now())()
	if err := holder.join(tabID); err != nil {
		return err
	}
	if err := holder.awaitTurn(); err != nil {
		holder.place.leave()
		return holder.explain(err)
	}
	s.hold(holder)
	return nil
}

// A batch's changes are counted in one tab.
func (s *Sequence) hold(holder *call) { s.held, s.batch = append(s.held, holder), session.Batch{} }

// Leave goes back to the tab before.
func (s *Sequence) Leave() {
	last := len(s.held) - 1
	s.held[last].place.leave()
	s.held, s.batch = slices.Delete(s.held, last, last+1), session.Batch{}
}

// Tabs counts the tabs that it holds.
func (s *Sequence) Tabs() int { return len(s.held) }

func (s *Sequence) tab() *tab {
	if len(s.held) == 0 {
		return nil
	}
	return s.held[len(s.held)-1].tab
}

// Page is the tab that the next step goes to.
func (s *Sequence) Page() *dom.Page { return s.tab().Page }

// Do runs one step.
func (s *Sequence) Do(request broker.Request) Event { return s.DoBy(request, 0, nil) }

// DoBy runs a step by a tool of its own, if one is given. The request still says what the user must allow, and for how long.
func (s *Sequence) DoBy(request broker.Request, need session.Need, tool PageTool) Event {
	args, err := json.Marshal(request)
	var j *job
	if err == nil {
		j, err = prepare(request.Tool(), args)
	}
	if err != nil {
		return Event{Request: request, Failure: broker.AsError(err)}
	}
	if tool != nil {
		j.run = onPage(need, func(p *dom.Page, op *session.Op, _ broker.Request) (broker.Result, error) { return tool(p, op) })
	}
	return s.perform(j)
}

func (s *Sequence) perform(j *job) Event {
	c := &call{executor: s.executor, Origin: s.origin, job: j, batch: &s.batch, afterInput: s.sent}
	if !j.Tabless {
		c.tab = s.tab()
	}
	defer c.start(s.ctx, time.Now())()
	event := c.perform()
	if s.sent = s.sent || event.Input; c.place != nil {
		s.hold(c)
	}
	return event
}
