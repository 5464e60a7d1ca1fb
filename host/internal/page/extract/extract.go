// Package extract is browser_read where it goes beyond one page's content: documents behind a login
// or on disk, and tables that span pages. It is above read and act, because turning a page needs both.
package extract

import (
	"context"
	"slices"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/doctext"
	"yandex-browser-mcp/host/internal/page/dom"
	"yandex-browser-mcp/host/internal/page/fetch"
	"yandex-browser-mcp/host/internal/page/read"
	"yandex-browser-mcp/host/internal/page/script"
	"yandex-browser-mcp/host/internal/page/session"
	"yandex-browser-mcp/internal/document"
)

// CheckRead refuses pages that cannot be understood.
func CheckRead(request broker.Read) error {
	_, err := doctext.ParseRange(request.Pages)
	return err
}

// Read implements browser_read on a tab.
func Read(p *dom.Page, op *session.Op, request broker.Read) (broker.Result, error) {
	switch {
	case request.URL != "":
		return readAddress(p, op, request)
	case request.Compare != "":
		return comparePage(p, op, request)
	case request.Next != "":
		return turnPages(p, op, request)
	case request.Format == "" && document.IsOnlyCopied(op.Path):
		return saveShown(p, op, request)
	case request.Pages != "" || request.Format == "original" || p.Main().MIMEType == "application/pdf":
		return readShownPDF(p, op, request)
	case request.Format != "xlsx":
		return readPage(p, op, request, func(op *session.Op) (broker.Result, error) { return read.Read(p, op, request) })
	}
	asRows := request
	asRows.Format = "csv"
	return readPage(p, op, request, asWorkbooks(p, func(op *session.Op) (broker.Result, error) { return read.Read(p, op, asRows) }))
}

// asWorkbooks turns the rows of each part of a reading into a workbook.
func asWorkbooks(p *dom.Page, reading dom.Sequel) dom.Sequel {
	return func(op *session.Op) (broker.Result, error) {
		result, err := reading(op)
		if err != nil || result.File == nil {
			return result, err
		}
		if rest, ok := p.Browser().Texts.Held(op.Tool, result.Cursor).(dom.Sequel); ok {
			result.Cursor = p.ContinueWith(op, asWorkbooks(p, rest))
		}
		result.File, err = fileOf(result.File.Rows, "xlsx")
		return result, err
	}
}

func readShownPDF(p *dom.Page, op *session.Op, request broker.Read) (broker.Result, error) {
	doc, err := findPDF(p, op, request.Target)
	if err != nil {
		return broker.Result{}, err
	}
	data, err := fetch.ShownPDF(op.Ctx(), doc)
	if err != nil {
		return broker.Result{}, err
	}
	frame, _ := p.Frame(doc.FrameID)
	source := origin{browser: p.Browser(), tabID: p.ID(), name: p.Browser().ShowURL(frame.URL), shown: true}
	return source.deliver(op, doctext.File{Data: data, Type: frame.MIMEType}, request)
}

// Screenshot implements browser_screenshot, which may be of a PDF's page.
func Screenshot(p *dom.Page, op *session.Op, request broker.Screenshot) (broker.Result, error) {
	if request.Page == 0 {
		return read.Screenshot(p, op, request)
	}
	doc, err := findPDF(p, op, request.Target)
	if err != nil {
		return broker.Result{}, err
	}
	pdf := doctext.PDF{Load: func(ctx context.Context) ([]byte, error) { return fetch.ShownPDF(ctx, doc) }}
	return pictureOf(op, &pdf, request.Page)
}

// findPDF returns the document of the PDF that is the tab's, the target's, or the only one in view.
func findPDF(p *dom.Page, op *session.Op, target string) (*dom.Document, error) {
	if p.Main().MIMEType == "application/pdf" {
		return p.MainDocument(op.Ctx())
	}
	scope, err := p.ScopeOf(op, target)
	if err != nil {
		return nil, err
	}
	found, err := dom.InEachDocument(op.Ctx(), p, func(ctx context.Context, doc *dom.Document) (*dom.Document, error) {
		if fetch.ShowsPDF(doc) && doc.IsShown(ctx) && (scope.Doc == nil || holds(ctx, scope, doc)) {
			return doc, nil
		}
		return nil, nil
	})
	found = slices.DeleteFunc(found, func(doc *dom.Document) bool { return doc == nil })
	switch {
	case err != nil:
		return nil, err
	case len(found) == 0:
		return nil, broker.Errorf(broker.NotFound, "no PDF is shown there. Pass a document's address as url, or print the page with browser_screenshot.")
	case len(found) > 1:
		return nil, broker.Errorf(broker.Ambiguous, "the page shows %d PDFs. Pass one's frame as target.", len(found))
	}
	return found[0], nil
}

// holds reports whether a document's frame is the element, or is inside it at any depth.
func holds(ctx context.Context, scope dom.Element, doc *dom.Document) bool {
	for {
		parent, err := doc.Parent(ctx)
		if parent == nil || err != nil {
			return false
		}
		if parent.FrameID == scope.Doc.FrameID {
			held, err := script.HoldsFrame(ctx, parent, scope.ID, doc.FrameID)
			return held && err == nil
		}
		doc = parent
	}
}
