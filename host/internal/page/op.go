package page

import (
	"context"
	"errors"
	"time"

	"yandex-browser-mcp/broker"
)

// Grace is how long a call may run past its deadline, to report what it has.
const Grace = 500 * time.Millisecond

// Op is one tool call on a tab.
type Op struct {
	// Ctx ends at Deadline plus Grace. Within Tab.Use it also ends when the page stops being able to answer.
	Ctx context.Context
	// Tool is the tool's name, and Client numbers the connection that called it.
	Tool   string
	Client int
	// FindBy ends the search for an element, and Deadline all other waiting.
	FindBy, Deadline time.Time
	Paging           broker.Paging
	// Path is set when the caller wants a file instead of a body.
	Path string
	// Announce tells the caller that input is about to be sent.
	Announce func(context.Context) error

	// Sent records that something which may change the page has gone to it.
	Sent bool
	// Woken records that the tab had to be loaded again for this call.
	Woken bool
}

// BeforeInput is the last moment at which a call can end with nothing changed.
func (op *Op) BeforeInput() error {
	if op.Sent {
		return nil
	}
	if op.Ctx.Err() != nil {
		return context.Cause(op.Ctx)
	}
	if time.Now().After(op.Deadline) {
		return context.DeadlineExceeded
	}
	if err := op.Announce(op.Ctx); err != nil {
		return err
	}
	op.Sent = true
	return nil
}

// waiting returns a context that ends at the deadline, leaving time to answer.
func (op *Op) waiting() (context.Context, context.CancelFunc) {
	return context.WithDeadline(op.Ctx, op.Deadline)
}

// outOfTime reports whether a call with that context should now answer with what it has.
func outOfTime(ctx context.Context) bool {
	deadline, ok := ctx.Deadline()
	return ok && time.Until(deadline) < Grace
}

func isTimeout(err error) bool { return errors.Is(err, context.DeadlineExceeded) }
