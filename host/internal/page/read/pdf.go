package read

import (
	"context"
	"fmt"
	"strings"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/doctext"
	"yandex-browser-mcp/host/internal/page/dom"
	"yandex-browser-mcp/host/internal/page/fetch"
	"yandex-browser-mcp/host/internal/page/script"
	"yandex-browser-mcp/internal/lazy"
)

// shownPDF stands in for the page script in a document that shows a PDF.
type shownPDF struct {
	doctext.PDF
	// framed is set where the PDF is a part of what is read, so that its failure is a line and not the call's.
	framed bool
	// failure is that line.
	failure string
}

// pdfIn returns nil for any other document.
func pdfIn(doc *dom.Document, framed bool) *shownPDF {
	if !fetch.ShowsPDF(doc) {
		return nil
	}
	load := func(ctx context.Context) ([]byte, error) { return fetch.ShownPDF(ctx, doc) }
	return &shownPDF{doctext.PDF{Load: load, InTab: true}, framed, ""}
}

func (p *shownPDF) more(ctx context.Context, want int) (text string, done bool, err error) {
	text, done, err = p.More(ctx, want)
	if err != nil && p.framed && ctx.Err() == nil && !broker.HasCode(err, broker.Detached) {
		p.failure = "(a frame shows a PDF, but " + broker.AsError(err).Message + ")"
		return p.failure + "\n", true, nil
	}
	return text, done, err
}

// walkStep gives only the first page of a framed PDF unless whole is set, since the controls after the frame matter more.
func (p *shownPDF) walkStep(ctx context.Context, want int, whole bool) (text string, done bool, err error) {
	brief := p.framed && !whole
	if brief {
		want = 0
	}
	if text, done, err = p.more(ctx, want); brief && !done && err == nil {
		text, done = text+fmt.Sprintf("(browser_read with this frame as target gives all %d pages)", p.Count), true
	}
	if whole {
		text = pageHeading().ReplaceAllString(text, script.SectionMark+"\n$0\n"+script.SectionMark+"$0")
	}
	return strings.TrimSuffix(text, "\n"), done, err
}

// pageHeading stands over its page's lines in a search, as the page script marks a section.
var pageHeading = lazy.Regexp(`(?m)^# Page \d+.*$`)

// unsearched says what a search could not look into, so that "no matches" is not taken for absence.
func (w *walk) unsearched() (note string) {
	for _, pdf := range w.pdfs {
		if pdf.failure != "" {
			note += " " + pdf.failure
		} else if pdf.Blank > 0 {
			note += fmt.Sprintf(" (no text to search on %d of the PDF's %d pages, as in a scan; browser_screenshot with page shows them)", pdf.Blank, pdf.Count)
		}
	}
	return note
}
