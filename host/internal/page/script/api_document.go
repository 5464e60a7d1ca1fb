package script

import (
	"context"
	"time"
)

// RegisterFrame tells the script which element holds a child frame.
func RegisterFrame(ctx context.Context, c Caller, frameID string, owner Objects) error {
	return tell(ctx, c, "frames.register", frameID, owner)
}

// MarkListening marks elements that listen for clicks, and reports whether that is news for a snapshot.
func MarkListening(ctx context.Context, c Caller, elements Objects) (bool, error) {
	return ask[bool](ctx, c, "clickable.markListening", elements)
}

// MarkDropAreas marks elements that listen for drops, and reports whether that is news for a snapshot.
func MarkDropAreas(ctx context.Context, c Caller, elements Objects) (bool, error) {
	return ask[bool](ctx, c, "clickable.markDropAreas", elements)
}

// StopObserving stops watching the document for changes, until the script is installed again.
func StopObserving(ctx context.Context, c Caller) error {
	return tell(ctx, c, "mutations.stop")
}

// NextChange waits until the document has moved past a version.
func NextChange(ctx context.Context, c Caller, version int, limit time.Duration) error {
	return tell(ctx, c, "mutations.nextChange", version, limit.Milliseconds())
}

// NextFrame waits until a frame has been drawn.
func NextFrame(ctx context.Context, c Caller) error {
	return tell(ctx, c, "clock.nextFrame")
}

// NextTask waits for the timers that are already due.
func NextTask(ctx context.Context, c Caller) error {
	return tell(ctx, c, "clock.nextTask")
}

// PasswordValues is what the password fields hold.
func PasswordValues(ctx context.Context, c Caller) ([]string, error) {
	return ask[[]string](ctx, c, "secrets.passwordValues")
}
