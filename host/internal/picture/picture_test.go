package picture

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"math/rand/v2"
	"testing"
)

var (
	red   = color.RGBA{255, 0, 0, 255}
	white = color.RGBA{255, 255, 255, 255}
)

// captureOf shows a white area with a red mark, at a display's density.
func captureOf(t *testing.T, area, mark Box, density float64) Capture {
	t.Helper()
	canvas := image.NewRGBA(area.Moved(-area.X, -area.Y).Pixels(density))
	draw.Draw(canvas, canvas.Rect, image.White, image.Point{}, draw.Src)
	draw.Draw(canvas, mark.Moved(-area.X, -area.Y).Pixels(density), image.NewUniform(red), image.Point{}, draw.Src)
	return Capture{pngOf(t, canvas), area}
}

func pngOf(t *testing.T, canvas image.Image) []byte {
	t.Helper()
	var out bytes.Buffer
	if err := png.Encode(&out, canvas); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func made(t *testing.T, plan Plan, captures ...Capture) (Picture, image.Image) {
	t.Helper()
	picture, err := Make(plan, captures...)
	if err != nil {
		t.Fatal(err)
	}
	decoded, name, err := image.Decode(bytes.NewReader(picture.Data))
	if err != nil || Format("image/"+name) != picture.Format || decoded.Bounds().Size() != picture.Size {
		t.Fatalf("a %s of %v decodes as %s: %v", picture.Format, picture.Size, name, err)
	}
	return picture, decoded
}

func colorAt(picture image.Image, x, y int) color.Color {
	return color.RGBAModel.Convert(picture.At(x, y))
}

func TestPixelsArePagePixelsAtAnyDensity(t *testing.T) {
	area := Box{0, 0, 400, 300}
	for _, density := range []float64{0.5, 1, 1.25, 2, 3} {
		picture, decoded := made(t, Plan{Area: area, Scale: 1, Format: PNG}, captureOf(t, area, Box{200, 100, 12, 12}, density))
		if picture.Size != image.Pt(400, 300) || colorAt(decoded, 206, 106) != red || colorAt(decoded, 196, 106) != white {
			t.Errorf("density %v: the size is %v, or the mark moved", density, picture.Size)
		}
	}
}

func TestAFittingCaptureIsPassedOnUntouched(t *testing.T) {
	area := Box{0, 0, 400, 300}
	capture := captureOf(t, area, Box{}, 1)
	if picture, _ := made(t, Plan{Area: area, Scale: 1, Format: PNG, Limit: MaxBytes}, capture); &picture.Data[0] != &capture.Data[0] {
		t.Error("the capture was encoded again")
	}
}

func TestCapturesAreJoinedAndCropped(t *testing.T) {
	mark := Box{50, 90, 20, 20}
	_, decoded := made(t, Plan{Area: Box{40, 80, 40, 40}, Scale: 1, Format: PNG},
		captureOf(t, Box{0, 0, 100, 100}, mark, 2), captureOf(t, Box{0, 100, 100, 100}, mark, 2))
	for y := range 40 {
		if isRed := colorAt(decoded, 20, y) == red; isRed != (y >= 10 && y < 30) {
			t.Errorf("row %d: red is %v", y, isRed)
		}
	}
}

func TestNoiseBecomesAJPEGOfTheSameSizeWithinTheLimit(t *testing.T) {
	noise := image.NewGray(image.Rect(0, 0, 1200, 1200))
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise.Pix)
	area := Box{0, 0, 1200, 1200}
	picture, _ := made(t, Plan{Area: area, Scale: 1, Format: PNG, Limit: MaxBytes}, Capture{pngOf(t, noise), area})
	if picture.Format != JPEG || len(picture.Data) > MaxBytes || picture.Size != noise.Rect.Size() {
		t.Errorf("got a %s of %v in %d bytes", picture.Format, picture.Size, len(picture.Data))
	}
}

func TestALabelOutlinesItsBoxAndLeavesTheInsideClear(t *testing.T) {
	area := Box{0, 0, 200, 100}
	plan := Plan{Area: area, Scale: 1, Format: PNG, Labels: []Label{{"e12", Box{50, 40, 80, 30}}, {"e13", Box{500, 40, 80, 30}}}}
	_, decoded := made(t, plan, captureOf(t, area, Box{}, 1))
	if colorAt(decoded, 129, 69) == white || colorAt(decoded, 50, 30) == white {
		t.Error("the outline or the tag is missing")
	}
	if colorAt(decoded, 60, 45) != white || colorAt(decoded, 0, 0) != white {
		t.Error("something was drawn inside the box, or for the box that is out of the picture")
	}
}

func TestTagsOfACrowdedCornerStayApartAndInThePicture(t *testing.T) {
	bounds := image.Rect(0, 0, 200, 100)
	boxes := []image.Rectangle{image.Rect(0, 0, 40, 20), image.Rect(40, 0, 80, 20), image.Rect(0, 20, 40, 40), image.Rect(40, 20, 80, 40)}
	var tags []image.Rectangle
	for _, box := range boxes {
		tag := placeTag(image.Pt(28, tagHeight), box, bounds, tags, boxes)
		if !tag.In(bounds) || overlap(tag, tags...) > 0 || !tag.Inset(-1).Overlaps(box) {
			t.Errorf("the tag of %v is at %v, after %v", box, tag, tags)
		}
		tags = append(tags, tag)
	}
}
