// Package picture turns the browser's captures into images that a model can be shown:
// cropped, scaled, labelled and small enough.
package picture

import (
	"bytes"
	"fmt"
	"image"
	"image/jpeg"
	"image/png"
	"math"

	"golang.org/x/image/draw"
)

// What MCP clients accept: a larger image can ruin a conversation, and a result holds 1 MB of base64.
const (
	MaxSide  = 2000
	MaxBytes = 700_000
)

// Format is an image's media type.
type Format string

// The formats that a picture can have.
const (
	PNG  Format = "image/png"
	JPEG Format = "image/jpeg"
)

// Box is a rectangle in fractional pixels.
type Box struct {
	X      float64 `json:"x"`
	Y      float64 `json:"y"`
	Width  float64 `json:"width"`
	Height float64 `json:"height"`
}

// Empty reports whether the box covers less than a pixel in either direction.
func (b Box) Empty() bool { return b.Width < 1 || b.Height < 1 }

// Intersect returns what both boxes cover.
func (b Box) Intersect(other Box) Box {
	x, y := max(b.X, other.X), max(b.Y, other.Y)
	right, bottom := min(b.X+b.Width, other.X+other.Width), min(b.Y+b.Height, other.Y+other.Height)
	return Box{x, y, max(0, right-x), max(0, bottom-y)}
}

// Moved returns the box shifted by dx, dy.
func (b Box) Moved(dx, dy float64) Box { return Box{b.X + dx, b.Y + dy, b.Width, b.Height} }

// Pixels returns the whole pixels that the box covers at a scale.
func (b Box) Pixels(scale float64) image.Rectangle {
	at := func(v float64) int { return int(math.Round(v * scale)) }
	return image.Rect(at(b.X), at(b.Y), at(b.X+b.Width), at(b.Y+b.Height))
}

// Shrink is the factor, at most 1, that brings a width and height within MaxSide.
func Shrink(width, height float64) float64 { return min(1, MaxSide/max(width, height, 1)) }

// Capture is a PNG or JPEG from the browser, and the area of the page that it shows.
type Capture struct {
	Data []byte
	Area Box
}

// Plan describes the picture to make. All boxes share the captures' coordinates.
type Plan struct {
	Area Box
	// Scale is the picture's pixels per unit of Area.
	Scale  float64
	Labels []Label
	Format Format
	// Limit is the most bytes allowed, or zero for any number. A PNG over it becomes a JPEG.
	Limit int
}

// Picture is an encoded image.
type Picture struct {
	Data   []byte
	Format Format
	Size   image.Point
}

// Make assembles the planned picture from captures that together cover its area.
func Make(plan Plan, captures ...Capture) (Picture, error) {
	size := plan.place(plan.Area).Size()
	size = image.Pt(max(size.X, 1), max(size.Y, 1))
	if len(captures) == 1 && plan.isMetBy(captures[0], size) {
		return Picture{captures[0].Data, plan.Format, size}, nil
	}
	canvas := image.NewRGBA(image.Rectangle{Max: size})
	draw.Draw(canvas, canvas.Rect, image.White, image.Point{}, draw.Src)
	for _, capture := range captures {
		source, _, err := image.Decode(bytes.NewReader(capture.Data))
		if err != nil {
			return Picture{}, fmt.Errorf("decoding the browser's capture: %w", err)
		}
		paint(canvas, plan.place(capture.Area), source)
	}
	drawLabels(canvas, plan)
	return encode(canvas, plan.Format, plan.Limit)
}

// place maps a box of the page to the picture's pixels.
func (p Plan) place(box Box) image.Rectangle {
	return box.Moved(-p.Area.X, -p.Area.Y).Pixels(p.Scale)
}

// isMetBy spares the usual screenshot the cost of being decoded and encoded again.
func (p Plan) isMetBy(capture Capture, size image.Point) bool {
	if len(p.Labels) > 0 || capture.Area != p.Area || p.Limit > 0 && len(capture.Data) > p.Limit {
		return false
	}
	config, name, err := image.DecodeConfig(bytes.NewReader(capture.Data))
	return err == nil && Format("image/"+name) == p.Format && image.Pt(config.Width, config.Height) == size
}

func paint(canvas *image.RGBA, place image.Rectangle, source image.Image) {
	bounds := source.Bounds()
	switch {
	case bounds.Size() == place.Size():
		draw.Draw(canvas, place, source, bounds.Min, draw.Src)
	case bounds.Dx() <= 2*place.Dx():
		// Several times faster, and up to a halving it still samples every source pixel.
		draw.ApproxBiLinear.Scale(canvas, place, source, bounds, draw.Src, nil)
	default:
		draw.BiLinear.Scale(canvas, place, source, bounds, draw.Src, nil)
	}
}

// encode lowers the quality to meet the limit, never the size: pixels are click coordinates.
func encode(canvas *image.RGBA, format Format, limit int) (Picture, error) {
	var out bytes.Buffer
	fits := func() bool { return limit == 0 || out.Len() <= limit }
	if format == PNG {
		encoder := png.Encoder{CompressionLevel: png.BestSpeed}
		if err := encoder.Encode(&out, canvas); err != nil {
			return Picture{}, fmt.Errorf("encoding a PNG: %w", err)
		}
		if fits() {
			return Picture{out.Bytes(), PNG, canvas.Rect.Size()}, nil
		}
	}
	for _, quality := range []int{85, 65, 40, 20, 8, 1} {
		out.Reset()
		if err := jpeg.Encode(&out, canvas, &jpeg.Options{Quality: quality}); err != nil {
			return Picture{}, fmt.Errorf("encoding a JPEG: %w", err)
		}
		if fits() {
			return Picture{out.Bytes(), JPEG, canvas.Rect.Size()}, nil
		}
	}
	return Picture{}, fmt.Errorf("the image does not fit in %d bytes at any quality", limit)
}
