package script

import "context"

// AimNeeds is what an action needs of its element, besides a point that reaches it.
type AimNeeds struct {
	Enabled bool `json:"enabled,omitempty"`
	Scroll  bool `json:"scroll,omitempty"`
	// Keys asks for the Route too, for text if Typing is set.
	Keys   bool `json:"-"`
	Typing bool `json:"typing"`
}

// Aimed is the points of a document's viewport at which the mouse reaches an element.
type Aimed struct {
	Points   []Point
	Mention  string
	Scrolled bool
	// IntoFrame is set when the element is a frame, or no more than a box around one.
	IntoFrame bool
	OnCanvas  bool
	Route     KeyRoute
}

// Hit is what lies at a point. If that is a Frame, Point is the same place in it.
type Hit struct {
	ID             int
	Mention, Frame string
	Point          Point
	OnCanvas       bool
}

// PressVerdict is what became of a guarded press.
type PressVerdict struct {
	Outcome, Other string
	Picker         bool
}

// Aim scrolls to an element if need be, and hit-tests it.
func Aim(ctx context.Context, c Caller, id int, needs AimNeeds) (Aimed, error) {
	if needs.Keys {
		return ask[Aimed](ctx, c, "keyboard.aimKeys", id, needs)
	}
	return ask[Aimed](ctx, c, "aim.aim", id, needs)
}

// HoverHost is the row that may show a hidden control once the mouse is over it, or 0.
func HoverHost(ctx context.Context, c Caller, id int) (int, error) {
	return ask[int](ctx, c, "aim.hoverHost", id)
}

// ThroughFrame maps points of a child frame to this document, keeping those that nothing covers.
func ThroughFrame(ctx context.Context, c Caller, frameID string, points []Point, scrolled bool) ([]Point, error) {
	return ask[[]Point](ctx, c, "aim.throughFrame", frameID, points, scrolled)
}

// FromScreenshot maps a pixel of the screenshot to the viewport.
func FromScreenshot(ctx context.Context, c Caller, pixel Point) (Point, error) {
	return ask[Point](ctx, c, "aim.fromScreenshot", pixel)
}

// HitAt says what lies at a point.
func HitAt(ctx context.Context, c Caller, point Point) (Hit, error) {
	return ask[Hit](ctx, c, "aim.atPoint", point)
}

// FocusedFrame is the child frame that has the focus, or "".
func FocusedFrame(ctx context.Context, c Caller) (string, error) {
	return ask[string](ctx, c, "aim.focusedFrame")
}

// DisarmPress ends the guard on a press.
func DisarmPress(ctx context.Context, c Caller) (PressVerdict, error) {
	return ask[PressVerdict](ctx, c, "guard.disarm")
}
