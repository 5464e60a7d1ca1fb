package fetch

import (
	"context"
	"net/http"
	"strings"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/doctext"
	"yandex-browser-mcp/host/internal/page/dom"
	"yandex-browser-mcp/internal/document"
)

// ShowsPDF reports whether a document is the browser's wrapper around its PDF viewer.
func ShowsPDF(doc *dom.Document) bool {
	frame, _ := doc.Page.Frame(doc.FrameID)
	return frame.MIMEType == "application/pdf"
}

// ShownPDF gets the PDF that a document shows. The viewer does not give its bytes away, so they are asked for again.
func ShownPDF(ctx context.Context, doc *dom.Document) ([]byte, error) {
	p := doc.Page
	frame, err := p.AllowedFrame(ctx, doc.FrameID)
	if err != nil {
		return nil, err
	}
	if data := p.KeptPDF(frame.World); data != nil {
		return data, nil
	}
	address, _, _ := strings.Cut(frame.URL, "#")
	switch method := p.MethodOf(address); {
	case method == "" && doc.ParentID == "" && cameByForm(ctx, p):
		return nil, cannotBeHad("it answered a form, which is not sent twice; if its address gives it too, pass that as url")
	case method != "" && method != http.MethodGet:
		return nil, cannotBeHad("it answered a POST, which is never repeated")
	}
	var response Response
	if strings.HasPrefix(address, "data:") {
		response, err = getOnce(ctx, doc, address, true)
	} else {
		response, err = Get(ctx, doc, address, true)
	}
	switch {
	case broker.HasCode(err, broker.PageError):
		return nil, cannotBeHad("its address no longer loads")
	case err != nil:
		return nil, err
	case response.Kind() == document.KindHTML && doctext.AsksForLogin(response.Data):
		return nil, cannotBeHad("its address now gives a login page")
	case response.Status != http.StatusOK || response.Kind() != document.KindPDF:
		return nil, cannotBeHad("its address no longer gives it, as with a one-time link")
	}
	p.KeepPDF(frame.World, response.Data)
	return response.Data, nil
}

func cannotBeHad(why string) error {
	return broker.Errorf(broker.PageError, "the PDF's bytes cannot be had: %s. See it with browser_screenshot, or have the user save it and pass it as file.", why)
}

func cameByForm(ctx context.Context, p *dom.Page) bool {
	var history struct {
		CurrentIndex int
		Entries      []struct{ TransitionType string }
	}
	err := p.Root().Call(ctx, "Page.getNavigationHistory", nil, &history)
	return err == nil && history.CurrentIndex >= 0 && history.CurrentIndex < len(history.Entries) &&
		history.Entries[history.CurrentIndex].TransitionType == "form_submit"
}
