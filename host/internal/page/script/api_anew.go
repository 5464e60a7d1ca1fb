package script

import "context"

// NoScope stands for a scope that is not in the document that is asked.
const NoScope = -1

// Anew says whether a document shows a text that it did not at the row's mark.
type Anew struct {
	// Lines has one for each element that does.
	Lines []string
	// LeftOver is set if the text is there at all.
	LeftOver bool
	Version  int
}

// MarkOld notes what shows the text now, so that it will not count for this row. An empty text stands for the scope itself.
func MarkOld(ctx context.Context, c Caller, row int64, text string, scope int) error {
	return tell(ctx, c, "anew.markOld", row, text, scope)
}

// LookForAnew looks for the text, leaving out what MarkOld noted.
func LookForAnew(ctx context.Context, c Caller, row int64, text string, scope int) (Anew, error) {
	return ask[Anew](ctx, c, "anew.lookFor", row, text, scope)
}

// WatchErrors has the document tell of each error that it shows from now on. The first time in a row, it returns those that it shows already.
func WatchErrors(ctx context.Context, c Caller, row int64) ([]string, error) {
	return ask[[]string](ctx, c, "anew.watchErrors", row)
}

// AsksPassword reports whether the document shows a form for signing in.
func AsksPassword(ctx context.Context, c Caller) (bool, error) {
	return ask[bool](ctx, c, "shown.asksPassword")
}

// LoadedAt is when the document began to load, in milliseconds.
func LoadedAt(ctx context.Context, c Caller) (int64, error) {
	return ask[int64](ctx, c, "shown.loadedAt")
}

// Shown is what an element shows: a field's value, or else its text.
type Shown struct {
	Text string
	// Toggle is set for a checkbox, whose Text is true or false.
	Toggle, Secret bool
}

// ShownIn fails if the element is stale.
func ShownIn(ctx context.Context, c Caller, id int) (Shown, error) {
	return ask[Shown](ctx, c, "shown.shownIn", id)
}
