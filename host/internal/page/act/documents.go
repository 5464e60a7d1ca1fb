package act

import (
	"context"

	"yandex-browser-mcp/broker"
)

// documentNotes says that the action brought a PDF, or made the page print with no preview left to report.
func (a *Action) documentNotes() (notes []string) {
	if a.Page.PDFCameSince(a.began) {
		notes = append(notes, "a PDF opened: browser_read gives its text")
	}
	if a.Page.PrintedSince(a.began) && a.Page.Dialog() == nil {
		notes = append(notes, "the page asked to print: browser_screenshot with format pdf saves it as it prints")
	}
	return notes
}

// survivePDFViewer reports an action that brought a PDF, whose viewer then cost us the debugger.
func (a *Action) survivePDFViewer(failure error) (broker.Result, bool) {
	if failure == nil || !a.Op.Sent() || !a.Page.PDFCameSince(a.began) {
		return broker.Result{}, false
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(a.Op.Ctx()), 2*settleCap)
	defer cancel()
	if !broker.HasCode(a.Page.Explain(ctx, failure), broker.Detached) || a.Page.Attach(ctx) != nil {
		return broker.Result{}, false
	}
	a.Notes = append(a.Notes, a.documentNotes()...)
	return a.report(nil, nil, true), true
}
