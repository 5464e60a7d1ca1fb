// Package cdp is the browser as the host sees it: the extension's calls, the DevTools protocol
// commands that it relays, and the few protocol types, events and refusals that we use.
package cdp

import (
	"context"
	"errors"
	"log/slog"
	"time"
)

// hungAfter is how long a call must have gone unanswered for the log to call it hung.
const hungAfter = time.Second

// Conn carries calls to the extension, where they start in the order of Start and Fire.
type Conn interface {
	// Start sends a call. Its Pending must be waited for.
	Start(name string, args ...any) Pending
	// Fire sends a call whose outcome does not matter.
	Fire(name string, args ...any)
}

// Pending is a call on its way.
type Pending interface {
	// Wait decodes the call's result into result, which may be nil.
	Wait(ctx context.Context, result any) error
}

// Extension makes calls over a Conn, and logs those that fail or hang.
type Extension struct {
	Conn
	Log *slog.Logger
}

// Call sends a call and decodes its result into result, which may be nil.
func (e *Extension) Call(ctx context.Context, name string, result any, args ...any) error {
	return e.call(ctx, name, name, result, args...)
}

func (e *Extension) call(ctx context.Context, logAs, name string, result any, args ...any) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	began := time.Now()
	err := e.Start(name, args...).Wait(ctx, result)
	if _, refused := errors.AsType[*Refusal](err); refused {
		e.Log.Warn("browser refused", "method", logAs, "error", err)
	} else if waited := time.Since(began); errors.Is(err, context.DeadlineExceeded) && waited > hungAfter {
		e.Log.Warn("browser did not answer", "method", logAs, "ms", waited.Milliseconds())
	}
	return err
}

// Dropped logs an error that a call goes on without. what is our own words, never the page's.
func (e *Extension) Dropped(what string, err error) {
	if err != nil && !errors.Is(err, context.Canceled) {
		e.Log.Info("went on without", "what", what, "error", err)
	}
}
