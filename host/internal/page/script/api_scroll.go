package script

import "context"

// ScrollArea is the points at which a wheel turns the intended area, or the Frame that is that area.
type ScrollArea struct {
	Frame  string
	Points []Point
	// NoWheel is set where a wheel would move something else, or change a field.
	NoWheel bool
}

// AimScroll finds the area that a scroll is meant for.
func AimScroll(ctx context.Context, c Caller, id int, byPoint bool, delta Point, readOnly bool) (ScrollArea, error) {
	return ask[ScrollArea](ctx, c, "scrolling.aim", id, byPoint, delta, readOnly)
}

// FinishScroll moves the area unless a wheel has, and says where it is.
func FinishScroll(ctx context.Context, c Caller, wheeled bool) (string, error) {
	return ask[string](ctx, c, "scrolling.finish", wheeled)
}

// ScrollTo scrolls an element into view, and says so.
func ScrollTo(ctx context.Context, c Caller, id int) (string, error) {
	return ask[string](ctx, c, "scrolling.reveal", id)
}

// RetellScroll says where the area is if that has changed since.
func RetellScroll(ctx context.Context, c Caller) (string, error) {
	return ask[string](ctx, c, "scrolling.retell")
}
