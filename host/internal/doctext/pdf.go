package doctext

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/pagetext"
	"yandex-browser-mcp/internal/document"
	"yandex-browser-mcp/internal/home"
)

// pictureSide makes small print on A4 legible, within what models take without shrinking it.
const pictureSide = 1500

// Range is pages or sheets, counted from 1. A Last of 0 is the end, and the zero Range is all.
type Range struct{ First, Last int }

// ParseRange reads 3, 3-5 or 3-.
func ParseRange(written string) (Range, error) {
	if written == "" {
		return Range{}, nil
	}
	from, to, isSpan := strings.Cut(strings.NewReplacer(" ", "", "–", "-").Replace(written), "-")
	first, err := strconv.Atoi(from)
	pages := Range{first, first}
	if isSpan && err == nil {
		if pages.Last = 0; to != "" {
			pages.Last, err = strconv.Atoi(to)
		}
	}
	if err != nil || first < 1 || to != "" && pages.Last < first {
		return Range{}, broker.Errorf(broker.BadArgument, "pages is %s. Give one page or one span, counted from 1: 3, 3-5 or 3-.", pagetext.Quote(written, 40))
	}
	return pages, nil
}

// Has reports whether a number is in the range.
func (r Range) Has(n int) bool { return n >= r.First && (r.Last == 0 || n <= r.Last) }

// PDF reads a PDF's pages in order, as far as it is asked to at a time.
type PDF struct {
	// Load gets the bytes, when they are first needed.
	Load  func(context.Context) ([]byte, error)
	Pages Range
	// InTab says that browser_screenshot can show it.
	InTab bool

	// Count is how many pages the document has, Read how many have been read, and Blank how many of those had no text.
	Count, Read, Blank int
	file               document.PDF
}

func (p *PDF) load(ctx context.Context) (err error) {
	if p.file.Data != nil {
		return nil
	}
	dir, err := home.Find()
	if err == nil {
		p.file.CacheDir = dir.PDFEngine()
		p.file.Data, err = p.Load(ctx)
	}
	return err
}

// More returns whole pages, each under a heading, with about want characters in all.
func (p *PDF) More(ctx context.Context, want int) (text string, done bool, err error) {
	if err := p.load(ctx); err != nil {
		return "", false, err
	}
	first := max(p.Pages.First, 1) + p.Read
	pages, err := p.file.Text(ctx, first, p.Pages.Last, want)
	if err != nil {
		return "", false, err
	}
	var out strings.Builder
	for i, page := range pages.Texts {
		fmt.Fprintf(&out, "# Page %d", first+i)
		if p.Read++; p.Read == 1 {
			fmt.Fprintf(&out, " of %d", pages.Count)
		}
		if page == "" {
			p.Blank++
			page = p.blankNote(first + i)
		}
		// A line of the document must not pass for the start of a page.
		out.WriteString(strings.ReplaceAll("\n"+page, "\n#", "\n\\#") + "\n")
	}
	next := first + len(pages.Texts)
	p.Count = pages.Count
	return out.String(), next > p.Count || !p.Pages.Has(next), nil
}

func (p *PDF) blankNote(page int) string {
	switch {
	case p.Blank > 1:
		return "(no text)"
	case p.InTab:
		return fmt.Sprintf("(no text, as in a scan; browser_screenshot with page %d shows it)", page)
	}
	return fmt.Sprintf(`(no text, as in a scan; pages "%d" alone gives its picture)`, page)
}

// Picture draws a page.
func (p *PDF) Picture(ctx context.Context, page int) (document.Picture, error) {
	if err := p.load(ctx); err != nil {
		return document.Picture{}, err
	}
	return p.file.Picture(ctx, page, pictureSide)
}
