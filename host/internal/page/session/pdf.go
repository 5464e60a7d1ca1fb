package session

import (
	"time"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/cdp"
)

const (
	// viewerWait is how long after a PDF has come a lost debugger is put down to its viewer.
	viewerWait = 10 * time.Second
	// keepPDF is how long the bytes of a shown PDF serve further calls.
	keepPDF     = time.Minute
	keptMethods = 64
)

// The viewer is an extension's frame, and the browser takes the debugger off once when it appears.
var errViewer = broker.Errorf(broker.Detached, "the browser detached the debugger as its PDF viewer opened. Call again to re-attach.")

// pdfs is what a tab knows of the PDFs that it shows. It outlives attachments, and Tab.mu guards it.
type pdfs struct {
	cameAt time.Time
	// methods has the method of the latest requests for documents, by address.
	methods map[string]string
	kept    *keptPDF
}

type keptPDF struct {
	world cdp.Context
	data  []byte
}

func (p *pdfs) note(event cdp.Event) {
	switch e := event.(type) {
	case *cdp.RequestSent:
		if e.Type != "Document" {
			return
		}
		if p.methods == nil || len(p.methods) >= keptMethods {
			p.methods = map[string]string{}
		}
		p.methods[e.Request.URL] = e.Request.Method
	case *cdp.FrameNavigated:
		if e.Frame.MimeType == "application/pdf" {
			p.cameAt, p.kept = time.Now(), nil
		}
	}
}

// PDFCameSince reports whether a frame has been given a PDF since then.
func (t *Tab) PDFCameSince(then time.Time) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.pdfs.cameAt.After(then)
}

// MethodOf is how a frame asked for the document at an address, or "" if that was before the agent came.
func (t *Tab) MethodOf(url string) string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.pdfs.methods[url]
}

// KeptPDF returns what KeepPDF was given for the document that has that world, or nil.
func (t *Tab) KeptPDF(world cdp.Context) []byte {
	t.mu.Lock()
	defer t.mu.Unlock()
	if kept := t.pdfs.kept; kept != nil && kept.world.UniqueID == world.UniqueID {
		return kept.data
	}
	return nil
}

// KeepPDF spares a site from making the same statement again for each call.
func (t *Tab) KeepPDF(world cdp.Context, data []byte) {
	kept := &keptPDF{world, data}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.pdfs.kept = kept
	time.AfterFunc(keepPDF, func() {
		t.mu.Lock()
		defer t.mu.Unlock()
		if t.pdfs.kept == kept {
			t.pdfs.kept = nil
		}
	})
}
