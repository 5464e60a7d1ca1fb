// Package step is the one path that a call, a batch's step and a routine's step all take:
// bind the variables, ask the user's limits, find the tab, act, mask, and give an Event.
package step

import (
	"context"
	"encoding/json"
	"sync"
	"time"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/page/dom"
)

// ErrPaused ends the steps that are under way when the user presses Pause.
var ErrPaused = broker.Errorf(broker.Denied, "the user has paused the agent in this browser. Ask them to press Resume in the extension's popup.")

// User is the person whose browser it is: what they allow, and what they are shown of the work.
type User interface {
	// Permit refuses what is ruled out by now.
	Permit(broker.Caller, broker.Request) error
	ReadOnly() bool
	// Unpaused ends when they pause the agent.
	Unpaused() context.Context
	// Working is told that work begins, and Did of each step that it had.
	Working() (finished func())
	Did(Deed)
}

// Deed is a step's event, with who made it and where.
type Deed struct {
	Event
	Origin Origin
	Site   string
	// Private is set unless the tab is known to be in an ordinary window.
	Private bool
}

// Origin is who asked for a step.
type Origin struct {
	Caller broker.Caller
	// Client numbers the connection, or is 0 for the page of routines, and Announce tells it that input is about to be sent.
	Client   int
	Announce func(context.Context) error
	// Routine names the one that the step is of.
	Routine string
}

// Executor runs steps in the tabs of one browser profile.
type Executor struct {
	browser     *dom.Browser
	user        User
	extensionID string

	mu   sync.Mutex
	tabs map[int]*tab
}

// NewExecutor makes the Executor of a browser.
func NewExecutor(browser *dom.Browser, user User, extensionID string) *Executor {
	return &Executor{browser: browser, user: user, extensionID: extensionID, tabs: map[int]*tab{}}
}

// Browser is the browser that the steps run in.
func (e *Executor) Browser() *dom.Browser { return e.browser }

// Begin puts a call into its tab's queue, if that is known, without blocking. The function that it returns runs the call.
func (e *Executor) Begin(ctx context.Context, origin Origin, tool string, args json.RawMessage) func() Event {
	arrived := time.Now()
	j, err := prepare(tool, args)
	c := &call{executor: e, Origin: origin, job: j}
	if err == nil {
		err = c.permit()
	}
	if err == nil {
		err = c.chooseTab()
	}
	if err != nil {
		return func() Event { return Event{Failure: broker.AsError(err)} }
	}
	return func() Event { return c.run(ctx, arrived) }
}

// untilPaused is a context that also ends when the user pauses the agent.
func (e *Executor) untilPaused(ctx context.Context) (context.Context, func()) {
	ctx, interrupt := context.WithCancelCause(ctx)
	stop := context.AfterFunc(e.user.Unpaused(), func() { interrupt(ErrPaused) })
	return ctx, func() {
		stop()
		interrupt(nil)
	}
}
