package picture

import (
	"image"
	"image/color"

	"golang.org/x/image/draw"
	"golang.org/x/image/font"
	"golang.org/x/image/font/inconsolata"
	"golang.org/x/image/math/fixed"
)

// Label outlines a box and tags it with a short ASCII text.
type Label struct {
	Text string `json:"text"`
	Box  Box    `json:"box"`
}

const (
	tagHeight   = 14
	tagBaseline = 11
	tagPadding  = 2
)

// inkOf gives neighbours different colours, so that a tag can be matched to its outline.
func inkOf(index int) image.Image {
	inks := [...]color.RGBA{{200, 0, 40, 255}, {0, 80, 200, 255}, {0, 115, 50, 255}, {135, 30, 175, 255}, {165, 80, 0, 255}}
	return image.NewUniform(inks[index%len(inks)])
}

func drawLabels(canvas *image.RGBA, plan Plan) {
	boxes := make([]image.Rectangle, len(plan.Labels))
	for i, label := range plan.Labels {
		boxes[i] = plan.place(label.Box).Intersect(canvas.Rect)
		outline(canvas, boxes[i], inkOf(i))
	}
	var tags []image.Rectangle
	for i, label := range plan.Labels {
		if boxes[i].Empty() {
			continue
		}
		pen := font.Drawer{Dst: canvas, Src: image.White, Face: inconsolata.Bold8x16}
		size := image.Pt(pen.MeasureString(label.Text).Ceil()+2*tagPadding, tagHeight)
		tag := placeTag(size, boxes[i], canvas.Rect, tags, boxes)
		tags = append(tags, tag)
		draw.Draw(canvas, tag, inkOf(i), image.Point{}, draw.Src)
		pen.Dot = fixed.P(tag.Min.X+tagPadding, tag.Min.Y+tagBaseline)
		pen.DrawString(label.Text)
	}
}

func outline(canvas *image.RGBA, box image.Rectangle, ink image.Image) {
	inner := box.Inset(1)
	for _, side := range []image.Rectangle{
		image.Rect(box.Min.X, box.Min.Y, box.Max.X, inner.Min.Y),
		image.Rect(box.Min.X, inner.Max.Y, box.Max.X, box.Max.Y),
		image.Rect(box.Min.X, box.Min.Y, inner.Min.X, box.Max.Y),
		image.Rect(inner.Max.X, box.Min.Y, box.Max.X, box.Max.Y),
	} {
		draw.Draw(canvas, side, ink, image.Point{}, draw.Src)
	}
}

// placeTag picks the spot at the box's edge where a tag hides the least. Hiding another tag
// is worst, and lying on another box would seem to name that one.
func placeTag(size image.Point, box, bounds image.Rectangle, tags, boxes []image.Rectangle) image.Rectangle {
	var best image.Rectangle
	lowest := -1
	for _, corner := range []image.Point{
		{box.Min.X, box.Min.Y - size.Y},
		{box.Min.X - size.X, box.Min.Y},
		{box.Max.X, box.Min.Y},
		{box.Min.X, box.Max.Y},
		{box.Max.X - size.X, box.Min.Y},
		box.Min,
	} {
		corner.X = max(0, min(corner.X, bounds.Max.X-size.X))
		corner.Y = max(0, min(corner.Y, bounds.Max.Y-size.Y))
		tag := image.Rectangle{Min: corner, Max: corner.Add(size)}
		cost := 20*overlap(tag, tags...) + 2*overlap(tag, boxes...) - overlap(tag, box)
		if lowest < 0 || cost < lowest {
			best, lowest = tag, cost
		}
	}
	return best
}

func overlap(tag image.Rectangle, others ...image.Rectangle) (pixels int) {
	for _, other := range others {
		shared := tag.Intersect(other)
		pixels += shared.Dx() * shared.Dy()
	}
	return pixels
}
