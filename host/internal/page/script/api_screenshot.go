package script

import (
	"context"

	"yandex-browser-mcp/host/internal/picture"
)

// View is the main document's geometry. Boxes are in CSS pixels of the viewport.
type View struct {
	Viewport, Page picture.Box
	Density        float64
	// ScrollsInside is set where the page stays put and an area of it scrolls.
	ScrollsInside bool
}

// Revealed is an element that has been scrolled into view.
type Revealed struct {
	Box     picture.Box
	Mention string
	Clipped bool
}

// Marker is a control or a frame that shows in a document.
type Marker struct {
	Mention string
	Box     picture.Box
	Frame   string
}

// MeasureView measures the viewport and the page.
func MeasureView(ctx context.Context, c Caller, fullPage bool) (View, error) {
	return ask[View](ctx, c, "screenshot.view", fullPage)
}

// Reveal scrolls an element into view, and remembers the way back.
func Reveal(ctx context.Context, c Caller, id int) (Revealed, error) {
	return ask[Revealed](ctx, c, "screenshot.reveal", id)
}

// RememberAroundFrame remembers the scroll positions around a child frame.
func RememberAroundFrame(ctx context.Context, c Caller, frameID string) error {
	return tell(ctx, c, "screenshot.rememberAroundFrame", frameID)
}

// PutBack restores the remembered scroll positions.
func PutBack(ctx context.Context, c Caller) error {
	return tell(ctx, c, "screenshot.putBack")
}

// BoxFromFrame maps a box of a child frame to this document.
func BoxFromFrame(ctx context.Context, c Caller, frameID string, box picture.Box) (picture.Box, error) {
	return ask[picture.Box](ctx, c, "screenshot.fromFrame", frameID, box)
}

// SettledBoxFromFrame is BoxFromFrame once the scrolling is over.
func SettledBoxFromFrame(ctx context.Context, c Caller, frameID string, box picture.Box) (picture.Box, error) {
	return ask[picture.Box](ctx, c, "screenshot.settledFromFrame", frameID, box)
}

// Markers lists what shows in an area.
func Markers(ctx context.Context, c Caller, area picture.Box, most int) ([]Marker, error) {
	return ask[[]Marker](ctx, c, "screenshot.markers", area, most)
}

// LabelsFromFrame maps a child frame's labels to this document.
func LabelsFromFrame(ctx context.Context, c Caller, frameID string, labels []picture.Label) ([]picture.Label, error) {
	return ask[[]picture.Label](ctx, c, "screenshot.labelsFromFrame", frameID, labels)
}
