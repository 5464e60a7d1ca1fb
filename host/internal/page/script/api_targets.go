package script

import (
	"context"
	"time"

	"yandex-browser-mcp/broker"
)

// Matches is what a target matches in one document. Only the first few are listed.
type Matches struct {
	// Rank is higher for matches in a popup or a modal, and for those with the exact name.
	Count, Hidden, Rank int
	Matches             []struct {
		ID      int
		Mention string
	}
	// Nearest mentions what nearly fits a description that nothing fits.
	Nearest []string
	// Misnamed is set when Why says what was meant, and AtRest when the document shows no sign of drawing more.
	Misnamed, AtRest bool
	// Undrawn is set when a virtual grid must be scrolled before the answer is sure. Why explains a cell that is not there.
	Undrawn bool
	Why     string
}

// Described is an element as a result names it.
type Described struct {
	Mention string
	Visible bool
}

// SearchTarget looks for a target that is not a ref. With hiddenFiles, a hidden file input counts.
func SearchTarget(ctx context.Context, c Caller, target string, hiddenFiles bool) (Matches, error) {
	var sought any = target
	if broker.IsDescription(target) {
		described, err := broker.ParseDescription(target)
		if err != nil {
			return Matches{}, err
		}
		sought = described
	}
	return ask[Matches](ctx, c, "targets.search", sought, hiddenFiles)
}

// SeekTarget scrolls virtual grids to the row and column that a description names, for that long at most.
func SeekTarget(ctx context.Context, c Caller, target broker.Description, limit time.Duration) error {
	return tell(ctx, c, "targets.seek", target, limit.Milliseconds())
}

// WriteDownEntry takes an element's number, and answers with WrittenDown. It is no function, since its caller does not wait.
const WriteDownEntry = "written.writeDown"

// WrittenDown is a lasting target for an element: a description, or else a selector, or neither.
type WrittenDown struct {
	Described *broker.Description
	Selector  string
	Secret    bool
	// Was is a field's value.
	Was string
	// Row is the words that only the element's row has.
	Row []string
}

// Target is the description, else the selector.
func (w WrittenDown) Target() string {
	if w.Described != nil {
		return w.Described.String()
	}
	return w.Selector
}

// DescribeElement fails if the element is stale.
func DescribeElement(ctx context.Context, c Caller, id int) (Described, error) {
	return ask[Described](ctx, c, "targets.describe", id)
}

// ShowsFrame reports whether a child frame is visible.
func ShowsFrame(ctx context.Context, c Caller, frameID string) (bool, error) {
	return ask[bool](ctx, c, "targets.showsFrame", frameID)
}

// AwaitChange waits for the document's next change.
func AwaitChange(ctx context.Context, c Caller, limit time.Duration) error {
	return tell(ctx, c, "targets.awaitChange", limit.Milliseconds())
}
