package session

import (
	"context"
	"strings"

	"yandex-browser-mcp/host/internal/cdp"
)

// interception waits for the response to one request of ours, which the fragment of its address marks.
type interception struct {
	fragment string
	handle   func(*cdp.RequestPaused)
}

// Intercept holds back the response to the request for an address that ends in a fragment, until
// handle, which must not block, has let it go. A tab has one interception at a time.
func (t *Tab) Intercept(ctx context.Context, session cdp.Session, url, fragment string, handle func(*cdp.RequestPaused)) (stop func(), err error) {
	t.mu.Lock()
	t.intercepting = &interception{fragment, handle}
	t.mu.Unlock()
	stop = func() {
		session.Fire(cdp.Command{Method: "Fetch.disable"})
		t.mu.Lock()
		defer t.mu.Unlock()
		t.intercepting = nil
	}
	// The browser may spell the rest of the address in its own way, so the pattern is the scheme alone.
	scheme, _, _ := strings.Cut(url, ":")
	var patterns []cdp.Params
	for _, kind := range []string{"Fetch", "XHR"} {
		patterns = append(patterns, cdp.Params{"urlPattern": scheme + "*", "resourceType": kind, "requestStage": "Response"})
	}
	return stop, session.Call(ctx, "Fetch.enable", cdp.Params{"patterns": patterns}, nil)
}

// requestPaused lets the page's own requests by. The caller holds mu.
func (t *Tab) requestPaused(sessionID string, e *cdp.RequestPaused) {
	switch {
	case t.intercepting == nil:
	case e.Request.URLFragment == t.intercepting.fragment:
		t.intercepting.handle(e)
	default:
		t.Session(sessionID).Fire(cdp.Command{Method: "Fetch.continueRequest", Params: cdp.Params{"requestId": e.RequestID}})
	}
}
