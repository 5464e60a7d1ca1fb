package session

import (
	"context"
	"errors"
	"time"

	"yandex-browser-mcp/broker"
)

// Grace is how long a call may run past its deadline, to report what it has.
const Grace = 500 * time.Millisecond

// Call is who asked for an Op, and how they want the answer.
type Call struct {
	// Tool is the tool's name, and Client numbers the connection that called it.
	Tool   string
	Client int
	Paging broker.Paging
	// Path is set when the caller wants a file instead of a body.
	Path string
	// Batch is set for the steps of a batch, whose changes are reported once, after the last.
	Batch *Batch
	// ReadOnly is set when the user or the server allows no change.
	ReadOnly bool
	// Impatient lets the search for a target end early, where the page has what was probably meant.
	Impatient bool
	// Permit refuses what the user has ruled out by now. It is asked before each input.
	Permit func() error
	// Announce tells the caller that input is about to be sent.
	Announce func(context.Context) error
}

// Batch is what the steps of one batch share.
type Batch struct {
	// FirstAction is the Turn that its changes are counted from, and 0 until a step has acted.
	FirstAction int
}

// Op is one tool call on a tab. Its limits never change: With and FindingUntil make copies.
type Op struct {
	Call
	ctx    context.Context
	findBy time.Time
	// progress is shared by the copies.
	progress *progress
}

type progress struct{ sent, woken bool }

// NewOp makes an Op whose context has a deadline: Grace after the Op's own.
func NewOp(ctx context.Context, call Call, findBy time.Time) *Op {
	return &Op{Call: call, ctx: ctx, findBy: findBy, progress: &progress{}}
}

// Ctx ends Grace after the Deadline. Within Tab.Use it also ends when the page stops being able to answer.
func (op *Op) Ctx() context.Context { return op.ctx }

// Deadline ends all waiting.
func (op *Op) Deadline() time.Time {
	end, _ := op.ctx.Deadline()
	return end.Add(-Grace)
}

// FindBy ends the search for an element.
func (op *Op) FindBy() time.Time {
	if op.findBy.After(op.Deadline()) {
		return op.Deadline()
	}
	return op.findBy
}

// With is the same call under a context derived from its own.
func (op *Op) With(ctx context.Context) *Op {
	derived := *op
	derived.ctx = ctx
	return &derived
}

// FindingUntil is the same call with another end to its search for an element.
func (op *Op) FindingUntil(findBy time.Time) *Op {
	derived := *op
	derived.findBy = findBy
	return &derived
}

// Sent reports whether something that may change the page has gone to it.
func (op *Op) Sent() bool { return op.progress.sent }

// CountSent makes the input of a batch's steps the batch's.
func (op *Op) CountSent() { op.progress.sent = true }

// Woken reports whether the tab had to be loaded again for this call.
func (op *Op) Woken() bool { return op.progress.woken }

// BeforeInput comes before each input. The first time, it is the last moment at which a call can end with nothing changed.
func (op *Op) BeforeInput() error {
	if err := op.Permit(); err != nil || op.Sent() {
		return err
	}
	if op.ctx.Err() != nil {
		return context.Cause(op.ctx)
	}
	if time.Now().After(op.Deadline()) {
		return context.DeadlineExceeded
	}
	if err := op.Announce(op.ctx); err != nil {
		return err
	}
	op.progress.sent = true
	return nil
}

// Waiting returns a context that ends at the deadline, leaving time to answer.
func (op *Op) Waiting() (context.Context, context.CancelFunc) {
	return context.WithDeadline(op.ctx, op.Deadline())
}

// OutOfTime reports whether a call with that context should now answer with what it has.
func OutOfTime(ctx context.Context) bool {
	deadline, ok := ctx.Deadline()
	return ok && time.Until(deadline) < Grace
}

// IsTimeout reports whether a wait ran out of time.
func IsTimeout(err error) bool { return errors.Is(err, context.DeadlineExceeded) }

// Sleep waits, unless the context ends first.
func Sleep(ctx context.Context, duration time.Duration) error {
	select {
	case <-time.After(duration):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
