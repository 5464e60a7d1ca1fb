package script

import "context"

// KeyRoute is how keys reach a target: by focusing an element, in a frame, or after a click.
type KeyRoute struct {
	ID    int
	Frame string
	Click bool
}

// KeyUse is what keys are for.
type KeyUse struct {
	// Typing is set when they are text.
	Typing bool `json:"typing,omitempty"`
	// Roams lets them move the focus, as Tab does, or the segments of a date.
	Roams bool `json:"roams,omitempty"`
	// Caret is start, end, all or caret.
	Caret string `json:"caret"`
}

// KeyTarget is the element that has the focus.
type KeyTarget struct {
	ID      int
	Mention string
	// CaretByKeys is set where only shortcuts can move the caret, as in an editor.
	CaretByKeys bool
	// Rich and Code are kinds of editor. Slow is set where the page needs a frame after each key.
	Editable, Rich, Code, Number, Empty, Password, SingleLine, Slow bool
}

// KeyOutcome is what became of the keys.
type KeyOutcome struct {
	// Guarded is set if there was a guard, which let Entered keys and insertions through.
	Guarded bool
	Entered int
	// Stop is why it held the rest back: focus, redrawn, reused, navigation, stalled or closed. Strayed is where the focus then was.
	Stop, Strayed string
	// ID is the element that had the last key, and MovedTo where the focus is if not there.
	ID      int
	MovedTo string
	ReadBack
}

// ReadBack is how a field compares with what was typed.
type ReadBack struct {
	// Holds is set when the field holds something else than was typed, and Wrong when that is more than formatting.
	Holds string
	Wrong bool
	// Spellings is what is worth inserting instead, if the text was to be the field's whole value.
	Spellings []string
}

// RouteKeys says how keys can reach an element, and changes nothing.
func RouteKeys(ctx context.Context, c Caller, id int, typing bool) (KeyRoute, error) {
	return ask[KeyRoute](ctx, c, "keyboard.route", id, typing)
}

// OpenKeys focuses an element, or keeps the focus if id is 0, and guards the keys that follow.
func OpenKeys(ctx context.Context, c Caller, id int, use KeyUse) (KeyTarget, error) {
	return ask[KeyTarget](ctx, c, "keyboard.open", id, use)
}

// BarKeys holds back every key that comes to this document, until FinishKeys.
func BarKeys(ctx context.Context, c Caller) error {
	return tell(ctx, c, "keyboard.bar")
}

// SpellNumber writes a text as the focused number field takes it.
func SpellNumber(ctx context.Context, c Caller, text string) (string, error) {
	return ask[string](ctx, c, "keyboard.spellNumber", text)
}

// FinishKeys compares the field with what was typed, if that is text, and ends the guard.
// With resumes, a guard that has stalled stays on for the rest of the keys.
func FinishKeys(ctx context.Context, c Caller, typed *string, resumes bool) (KeyOutcome, error) {
	return ask[KeyOutcome](ctx, c, "keyboard.finish", typed, resumes)
}

// ReadBackAgain compares the last text that was typed with what its field holds now.
func ReadBackAgain(ctx context.Context, c Caller) (ReadBack, error) {
	return ask[ReadBack](ctx, c, "keyboard.readBack")
}
