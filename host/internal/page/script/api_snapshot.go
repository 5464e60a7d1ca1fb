package script

import "context"

// WalkOptions say what a snapshot's walk covers, and for whom.
type WalkOptions struct {
	Root      int    `json:"root,omitempty"`
	Mode      string `json:"mode,omitempty"`
	Selectors bool   `json:"selectors,omitempty"`
	Client    int    `json:"client,omitempty"`
	// Piece is in every line that a search wants, and comes from the page.
	Piece string `json:"piece,omitempty"`
}

// WalkStep is what one call walked.
type WalkStep struct {
	Walk, Step int
	Pieces     []struct{ Text, Frame string }
	Done       bool
	Title      string
	// Grids is set once a walk of the document has met a grid or a canvas.
	Grids bool
}

// Changes is how a document differs from a client's baseline.
type Changes struct {
	List    []Change
	Version int
	// NeedsListeners is as in Settled.
	NeedsListeners bool
}

// TextSearch is what a document says of a text.
type TextSearch struct {
	Found   bool
	Line    string
	Version int
}

// StartWalk walks about that many characters of a snapshot.
func StartWalk(ctx context.Context, c Caller, options WalkOptions, want int) (WalkStep, error) {
	if options.Selectors || options.Mode == "find" || options.Mode == "viewport" {
		return ask[WalkStep](ctx, c, "walks.start", options, want)
	}
	return ask[WalkStep](ctx, c, "snapshot.start", options, want)
}

// NextWalk goes on with a walk.
func NextWalk(ctx context.Context, c Caller, walk int, step int, want int) (WalkStep, error) {
	return ask[WalkStep](ctx, c, "snapshot.next", walk, step, want)
}

// TakeBaseline makes the document as it is what the client's next changes are counted from.
func TakeBaseline(ctx context.Context, c Caller, client int, replace bool) error {
	return tell(ctx, c, "snapshot.takeBaseline", client, replace)
}

// ChangesSince compares the document, or an element of it, with the client's baseline.
func ChangesSince(ctx context.Context, c Caller, client int, scope int) (Changes, error) {
	return ask[Changes](ctx, c, "snapshot.changes", client, scope)
}

// ChangesDelivered moves the client's baseline on by those lines.
func ChangesDelivered(ctx context.Context, c Caller, client int, version int, lines []int) error {
	return tell(ctx, c, "snapshot.delivered", client, version, lines)
}

// ForgetClient frees a client's baseline.
func ForgetClient(ctx context.Context, c Caller, client int) error {
	return tell(ctx, c, "snapshot.forget", client)
}

// SeekText looks for a text in the document, or in an element of it.
func SeekText(ctx context.Context, c Caller, text string, scope int) (TextSearch, error) {
	return ask[TextSearch](ctx, c, "textsearch.seek", text, scope)
}

// WatchAll makes every part of the document report its changes, and returns its version.
func WatchAll(ctx context.Context, c Caller) (int, error) {
	return ask[int](ctx, c, "textsearch.watchAll")
}
