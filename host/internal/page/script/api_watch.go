package script

import (
	"context"
)

// PressGuard lets the next clicks through to one element alone, or to none of this document's if ID is 0.
type PressGuard struct {
	ID     int `json:"id"`
	Clicks int `json:"clicks"`
}

// Settling says how to wait for a document, and what to compare it with.
type Settling struct {
	Ms int64 `json:"ms"`
	// Always waits a frame even if nothing has changed yet.
	Always bool `json:"always"`
	// Input is type, fill or hover, and empty for any other action.
	Input       string `json:"input"`
	AskedServer bool   `json:"askedServer"`
	Batch       int    `json:"batch"`
	// Before is what BeginWatch gave for the frame's earlier document, if it has another now.
	Before []int32 `json:"before"`
}

// Settled is what an action changed in one document. Of a batch's step it has only the messages.
type Settled struct {
	Outcome
	Calm bool
	// Changed is set for any effect, even one that no line shows.
	Changed bool
	// KeptText is set when the field that was typed in still holds what it did when it was read back.
	KeptText bool
	// NeedsListeners is set when the page drew again what was known by its listeners, so the changes are not right yet.
	NeedsListeners bool
	// Downloads is the addresses of the download links that were followed.
	Downloads []string
}

// BeginWatch begins to follow an action, unless that has begun, and guards its next press if it has one.
// The first time, it returns the fingerprints of the document's lines.
func BeginWatch(ctx context.Context, c Caller, action int, guard *PressGuard, batch int) ([]int32, error) {
	return ask[[]int32](ctx, c, "settle.begin", action, guard, batch)
}

// Settle waits for the document to come to rest.
func Settle(ctx context.Context, c Caller, action int, settling Settling) (Settled, error) {
	return ask[Settled](ctx, c, "settle.settle", action, settling)
}

// AwaitFrame is NextFrame for an action, which need not wait for another if nothing follows.
func AwaitFrame(ctx context.Context, c Caller) error { return tell(ctx, c, "settle.awaitFrame") }

// SumUpBatch returns what a batch's steps have changed between them.
func SumUpBatch(ctx context.Context, c Caller, batch int) (Outcome, error) {
	return ask[Outcome](ctx, c, "settle.sumUp", batch)
}

// EndWatch ends an action or a batch, of whose changes the client was shown those. They are nil if there was no report.
func EndWatch(ctx context.Context, c Caller, action int, client int, shown []int) error {
	return tell(ctx, c, "settle.end", action, client, shown)
}
