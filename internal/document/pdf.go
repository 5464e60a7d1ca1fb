package document

import (
	"context"
	"time"
)

const maxPages = 5000

// PDF is a PDF's bytes, with the folder in which the engine keeps its compiled code.
type PDF struct {
	Data     []byte
	CacheDir string
}

// Pages is the text of some pages of a PDF, in order.
type Pages struct {
	// Count is how many pages the whole document has.
	Count int
	// Texts has "" for a page with no text.
	Texts []string
}

type textOptions struct {
	CacheDir    string
	First, Last int
	Want        int
	Until       time.Time
}

type pictureOptions struct {
	CacheDir   string
	Page, Side int
}

// Picture is a page as a PNG.
type Picture struct {
	PNG                  []byte
	Width, Height, Count int
}

// Text reads from page first to page last, counted from 1, or to the end if last is 0. It stops
// after the page with which it has want characters, or has used half of its time.
func (p PDF) Text(ctx context.Context, first, last, want int) (Pages, error) {
	left := maxTime
	if deadline, ok := ctx.Deadline(); ok {
		left = min(left, time.Until(deadline))
	}
	return inChild[Pages](ctx, "pdf-text", p.Data, textOptions{p.CacheDir, first, last, want, time.Now().Add(left / 2)})
}

// Picture draws a page, counted from 1, with a longer side of that many pixels.
func (p PDF) Picture(ctx context.Context, page, side int) (Picture, error) {
	return inChild[Picture](ctx, "pdf-picture", p.Data, pictureOptions{p.CacheDir, page, side})
}
