package extract

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"math"
	"net/http"
	"os"
	"path/filepath"
	"strings"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/doctext"
	"yandex-browser-mcp/host/internal/page/dom"
	"yandex-browser-mcp/host/internal/page/fetch"
	"yandex-browser-mcp/host/internal/page/read"
	"yandex-browser-mcp/host/internal/page/script"
	"yandex-browser-mcp/host/internal/page/session"
	"yandex-browser-mcp/host/internal/pagetext"
	"yandex-browser-mcp/host/internal/paging"
	"yandex-browser-mcp/internal/document"
)

// origin is where a document came from.
type origin struct {
	browser *session.Browser
	// tabID is 0 for a file.
	tabID int
	// name is ready to be shown.
	name string
	// shown is set for the PDF that a tab shows.
	shown bool
}

// File implements browser_read for a local file, which the MCP server has checked. It needs no tab.
func File(browser *session.Browser, op *session.Op, request broker.Read) (broker.Result, error) {
	file, err := loadFile(request.File)
	if err != nil {
		return broker.Result{}, err
	}
	return origin{browser: browser, name: pagetext.Harmless(request.File)}.deliver(op, file, request)
}

func loadFile(path string) (doctext.File, error) {
	file := doctext.File{Name: filepath.Base(path)}
	opened, err := os.Open(path)
	if err == nil {
		defer func() { _ = opened.Close() }()
		file.Data, err = io.ReadAll(io.LimitReader(opened, document.MaxBytes+1))
	}
	if err != nil {
		return file, broker.Errorf(broker.Denied, "the file cannot be read: %v. Close it if it is open.", err)
	}
	if err := document.CheckSize(int64(len(file.Data))); err != nil {
		return file, err
	}
	if named := document.NamedKind(file.Name); file.Kind() == document.KindHTML && named != document.KindHTML && doctext.AsksForLogin(file.Data) {
		return file, broker.Errorf(broker.Denied, "the file is a login page, saved in place of the document. Have the user log in, and download it again.")
	}
	return file, nil
}

func readAddress(p *dom.Page, op *session.Op, request broker.Read) (broker.Result, error) {
	doc, err := p.MainDocument(op.Ctx())
	if err != nil {
		return broker.Result{}, err
	}
	response, err := fetch.Get(op.Ctx(), doc, request.URL, false)
	if err != nil {
		return broker.Result{}, err
	}
	source := origin{browser: p.Browser(), tabID: p.ID(), name: p.Browser().ShowURL(response.URL)}
	if err := refusal(response, source.name, request); err != nil {
		return broker.Result{}, err
	}
	return source.deliver(op, response.File, request)
}

// saveShown copies the PDF that a tab shows, and saves a web page as its text.
func saveShown(p *dom.Page, op *session.Op, request broker.Read) (broker.Result, error) {
	if _, err := findPDF(p, op, request.Target); !broker.HasCode(err, broker.NotFound) {
		request.Format = "original"
		return readShownPDF(p, op, request)
	}
	result, err := read.Read(p, op, request)
	result.Summary += " (as Markdown, whatever the path's ending; browser_screenshot prints a PDF, and format xlsx makes a workbook)"
	return result, err
}

// refusal names what a site sent in place of the document.
func refusal(response fetch.Response, address string, request broker.Read) error {
	const logIn = "Open it with browser_open, have the user log in with browser_handover, and call again."
	isPage := response.Kind() == document.KindHTML
	wantsPage := request.Format == "html" || document.NamedKind(request.Path) == document.KindHTML
	switch {
	case isPage && doctext.AsksForLogin(response.Data) && !wantsPage:
		return broker.Errorf(broker.Denied, "a login page came in place of the document, from %s. %s", address, logIn)
	case response.Status == http.StatusUnauthorized || response.Status == http.StatusForbidden:
		return broker.Errorf(broker.Denied, "%s answered HTTP %d: the tab's login is missing or is not enough. %s", address, response.Status, logIn)
	case response.Status == http.StatusNotFound || response.Status == http.StatusGone:
		return broker.Errorf(broker.NotFound, "%s answered HTTP %d. Check the address.", address, response.Status)
	case response.Status != http.StatusOK:
		return broker.Errorf(broker.PageError, "%s answered HTTP %d, and no document. Open it with browser_open to see why.", address, response.Status)
	case isPage && !wantsPage && !response.Attachment && !document.CalledWorkbook(response.Type, ""):
		return broker.Errorf(broker.NotFound,
			"a web page came in place of a document, from %s; it may be a login page. See it with browser_open, or take its source with format html.", address)
	}
	return nil
}

// deliver makes a result of a document: its text in parts, or a file.
func (o origin) deliver(op *session.Op, file doctext.File, request broker.Read) (result broker.Result, err error) {
	if request.Compare != "" {
		return o.compareFile(op, file, cmp.Or(file.Name, "the document"), request)
	}
	pages, err := doctext.ParseRange(request.Pages)
	if err != nil {
		return result, err
	}
	kind, about := file.Kind(), ""
	switch named := document.NamedKind(op.Path); {
	case request.Format == "original":
		if named != kind && (named == document.KindPDF || named == document.KindXLSX || named == document.KindDOCX) {
			about = "not the " + string(named) + " that the path says"
		}
		result.File = &broker.Blob{MIMEType: "application/octet-stream", Data: file.Data}
	case kind == document.KindXLSX && request.Format == "xlsx" && request.Pages == "":
		result.File = &broker.Blob{MIMEType: workbookType, Data: file.Data}
	case kind == document.KindPDF && isTable(request.Format):
		err = doctext.NotATable(kind)
	case kind == document.KindPDF:
		pdf := &doctext.PDF{Load: func(context.Context) ([]byte, error) { return file.Data, nil }, Pages: pages, InTab: o.shown}
		result, err = o.deliverPDF(op, pdf, len(file.Data))
		about = strings.TrimSuffix(doctext.Count(pdf.Count, "page")+"; "+result.Summary, "; ")
	default:
		var content doctext.Content
		if content, err = file.Read(op.Ctx(), request.Format, pages); err != nil {
			return result, err
		}
		switch about = content.About; {
		case op.Path != "" && isTable(request.Format):
			result.File, err = fileOf(content.Rows, request.Format)
		case op.Path != "":
			result.File = textFile(content.Text)
		default:
			result, err = o.paged(op, paging.Source{Text: pagetext.DefuseLines(withoutMarks(content.Text))})
		}
		if strings.TrimSpace(content.Text) == "" {
			about = "it has no text"
		}
	}
	result.Summary = fmt.Sprintf("read %s (%s)", o.name, strings.TrimSuffix(string(kind)+", "+about, ", "))
	return result, err
}

func (o origin) paged(op *session.Op, source paging.Source) (broker.Result, error) {
	source.Tool, source.TabID = op.Tool, o.tabID
	part, err := o.browser.Texts.Start(op.Ctx(), source, op.Paging.MaxChars)
	return broker.Result{Body: part.Text, Cursor: part.Cursor}, err
}

func (o origin) deliverPDF(op *session.Op, pdf *doctext.PDF, size int) (result broker.Result, err error) {
	if op.Path != "" {
		return savePDFText(op, pdf)
	}
	result, err = o.paged(op, paging.Source{Holds: size, More: func(ctx context.Context, want int) (string, bool, error) {
		text, done, err := pdf.More(ctx, want)
		return pagetext.DefuseLines(text), done, err
	}})
	if err == nil && pdf.Pages.Last > 0 && pdf.Pages.First == pdf.Pages.Last && pdf.Blank == 1 {
		result, err = pictureOf(op, pdf, pdf.Pages.First)
		result.Summary = fmt.Sprintf("page %d has no text, so here is its picture", pdf.Pages.First)
	}
	return result, err
}

func savePDFText(op *session.Op, pdf *doctext.PDF) (result broker.Result, err error) {
	text, done, err := pdf.More(op.Ctx(), math.MaxInt32)
	switch {
	case err != nil:
		return result, err
	case pdf.Blank == pdf.Read && done:
		return result, broker.Errorf(broker.NotFound, `the PDF has no text to save, as a scan has none. See a page with pages "1", or save it with format original.`)
	case !done:
		result.Summary = fmt.Sprintf(`only a part: save the rest to another path, with pages "%d-"`, max(pdf.Pages.First, 1)+pdf.Read)
	case pdf.Blank > 0:
		result.Summary = doctext.Count(pdf.Blank, "page") + " without text"
	}
	result.File = textFile(text)
	return result, nil
}

func pictureOf(op *session.Op, pdf *doctext.PDF, page int) (broker.Result, error) {
	picture, err := pdf.Picture(op.Ctx(), page)
	result := broker.Result{Summary: fmt.Sprintf("page %d of %d of the PDF, %dx%d (not click coordinates)", page, picture.Count, picture.Width, picture.Height)}
	if blob := (&broker.Blob{MIMEType: "image/png", Data: picture.PNG}); op.Path != "" {
		result.File = blob
	} else {
		result.Image = blob
	}
	return result, err
}

const workbookType = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"

// isTable is true of the formats that hold nothing but rows.
func isTable(format string) bool { return format == "csv" || format == "xlsx" }

// fileOf makes a file of rows, in the format.
func fileOf(rows [][]string, format string) (*broker.Blob, error) {
	switch format {
	case "csv":
		return &broker.Blob{MIMEType: "text/csv", Rows: rows}, nil
	case "xlsx":
		data, err := document.WriteXLSX(rows)
		return &broker.Blob{MIMEType: workbookType, Data: data}, err
	}
	return textFile(doctext.Rows(rows, format, true)), nil
}

func textFile(text string) *broker.Blob {
	return &broker.Blob{MIMEType: "text/plain", Data: []byte(text)}
}

// withoutMarks drops the bytes by which the page script marks refs, which defusing lets through.
func withoutMarks(text string) string {
	return strings.NewReplacer(string(script.RefOpen), "", string(script.RefClose), "").Replace(text)
}
