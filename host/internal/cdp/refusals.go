package cdp

import (
	"errors"
	"log/slog"
	"slices"
	"strings"
)

// Refusal is an error that the browser answered a call with. Its message may quote the page.
type Refusal struct{ Message string }

func (r *Refusal) Error() string { return r.Message }

// Is lets errors.Is match a Refusal with the sentinels below.
func (r *Refusal) Is(target error) bool {
	known, ok := errors.AsType[*phrases](target)
	return ok && slices.ContainsFunc(known.any, func(phrase string) bool { return strings.Contains(r.Message, phrase) })
}

type phrases struct {
	name string
	any  []string
}

func (p *phrases) Error() string { return p.name }

func refusal(name string, any ...string) error { return &phrases{name, any} }

// Chromium gives its refusals no codes. These are all the phrases of its that we match.
var (
	ErrForeignFrame    = refusal("another extension's frame", "chrome-extension:// URL of different extension")
	ErrWarningPage     = refusal("a warning page", "Cannot attach to this target")
	ErrAlreadyAttached = refusal("already attached", "already attached")
	ErrDetached        = refusal("detached", "Detached while", "not attached")
	ErrNotAttached     = refusal("not attached", "Debugger is not attached")
	ErrNoTab           = refusal("no such tab", "No tab with")
	ErrNoWindow        = refusal("no window", "No current window")
	ErrNoHistory       = refusal("no history entry", "Cannot find a")
	ErrCrashed         = refusal("crashed", "Target crashed")
	ErrTerminated      = refusal("script terminated", "Execution was terminated")
	ErrBadCommand      = refusal("bad command", "wasn't found", "Invalid parameters")
	ErrNotAllowed      = refusal("not allowed", "Not allowed")
	ErrContextGone     = refusal("context gone",
		"uniqueContextId not found", "Cannot find context", "context was destroyed", "navigated or closed",
		"Session with given id not found", "No frame for given id", "Promise was collected", "Not attached to an active page")
)

// LogValue names the refusal by its sentinel, since its message may quote the page.
func (r *Refusal) LogValue() slog.Value {
	for _, known := range []error{
		ErrForeignFrame, ErrWarningPage, ErrAlreadyAttached, ErrNotAttached, ErrDetached, ErrNoTab, ErrNoWindow, ErrNoHistory, ErrCrashed,
		ErrTerminated, ErrBadCommand, ErrNotAllowed, ErrContextGone,
	} {
		if r.Is(known) {
			return slog.StringValue(known.Error())
		}
	}
	return slog.StringValue("another refusal")
}
