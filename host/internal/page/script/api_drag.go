package script

import "context"

// Landing says Where a dragged item is, if that can be told, and whether that is Elsewhere than was asked.
type Landing struct {
	Where     string
	Elsewhere bool
}

// BeginDrag notes how things lie before the press. to is 0 unless the destination is an element of this document.
func BeginDrag(ctx context.Context, c Caller, from, to int, position string) error {
	return tell(ctx, c, "dragging.begin", from, to, position)
}

// PathOfLifted is the pointer's way into the list that the lifted item is meant for, if it is meant for one.
func PathOfLifted(ctx context.Context, c Caller) ([]Point, error) {
	return ask[[]Point](ctx, c, "dragging.lifted")
}

// DragCorrection is the pointer's way to the right gap, if the list is showing another.
func DragCorrection(ctx context.Context, c Caller) ([]Point, error) {
	return ask[[]Point](ctx, c, "dragging.correction")
}

// Dwell lets the page catch up with what is held over it, and reports whether it was still making room.
func Dwell(ctx context.Context, c Caller) (bool, error) {
	return ask[bool](ctx, c, "dragging.dwell")
}

// EndDrag says where the item is.
func EndDrag(ctx context.Context, c Caller) (Landing, error) {
	return ask[Landing](ctx, c, "dragging.end")
}
