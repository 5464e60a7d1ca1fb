package session

import (
	"context"
	"time"
)

// Turn is one action's hold on a tab. The host's queue orders most calls, but an answer to a dialog jumps it.
type Turn struct {
	tab *Tab
	// ID numbers the action, for the page script.
	ID int
	// CutShort is the last action's ID if a dialog ended it, and otherwise 0.
	CutShort int
}

// TakeTurn waits until no other action is running on the tab.
func (t *Tab) TakeTurn(ctx context.Context) (*Turn, error) {
	select {
	case t.actionTurn <- struct{}{}:
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.actions++
	return &Turn{tab: t, ID: t.actions, CutShort: t.cutShort}, nil
}

// End lets the next action begin. If a dialog has cut this one short, its answer goes on with it.
func (turn *Turn) End(cutShort bool) {
	t := turn.tab
	t.mu.Lock()
	t.actionEnded = time.Now()
	if t.cutShort = 0; cutShort {
		t.cutShort = turn.ID
	}
	t.mu.Unlock()
	<-t.actionTurn
}

// actedWithin reports whether an action is running, or ended no longer ago than that.
func (t *Tab) actedWithin(limit time.Duration) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return len(t.actionTurn) > 0 || time.Since(t.actionEnded) < limit
}
