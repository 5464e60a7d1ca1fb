package script

import "context"

// NoScope stands for a scope that is not in the document that is asked.
const NoScope = -1

// Anew says whether a document shows a text that it did not at the row's mark.
type Anew struct {
	Anew bool
	// LeftOver is set if the text is there at all.
	LeftOver bool
	Line     string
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

// AsksPassword reports whether the document shows a field for signing in.
func AsksPassword(ctx context.Context, c Caller) (bool, error) {
	return ask[bool](ctx, c, "anew.asksPassword")
}
