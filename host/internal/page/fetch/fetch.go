// Package fetch gets the bytes at an address with a tab's login, without navigating. It only ever sends GET.
package fetch

import (
	"cmp"
	"context"
	"crypto/rand"
	"mime"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/cdp"
	"yandex-browser-mcp/host/internal/doctext"
	"yandex-browser-mcp/host/internal/page/dom"
	"yandex-browser-mcp/host/internal/page/script"
	"yandex-browser-mcp/host/internal/page/session"
	"yandex-browser-mcp/host/internal/pagetext"
	"yandex-browser-mcp/internal/document"
)

const maxRedirects = 10

// Response is the end of a chain of redirects.
type Response struct {
	doctext.File
	URL    string
	Status int
	// Attachment says that the server offers it as a download.
	Attachment bool
	location   string
}

// Get applies the site rules to the address, which may be relative, and to every redirect before following it.
// With cached, it prefers the copy that the browser has shown.
func Get(ctx context.Context, doc *dom.Document, address string, cached bool) (Response, error) {
	frame, _ := doc.Page.Frame(doc.FrameID)
	from := frame.URL
	for range maxRedirects {
		next, err := destination(doc.Page.Browser(), from, address)
		if err != nil {
			return Response{}, err
		}
		response, err := getOnce(ctx, doc, next, cached)
		if err != nil || response.location == "" {
			return response, err
		}
		from, address = next, response.location
	}
	return Response{}, broker.Errorf(broker.PageError, "the address redirects more than %d times, as it may when a login has expired. Open it with browser_open.", maxRedirects)
}

func destination(browser *session.Browser, from, address string) (string, error) {
	address, _, _ = strings.Cut(address, "#")
	if origin, isBlob := strings.CutPrefix(address, "blob:"); isBlob {
		if !browser.Rules().Allows(address) {
			return browser.Destination(origin)
		}
		return address, nil
	}
	if base, err := url.Parse(strings.TrimPrefix(from, "blob:")); err == nil && strings.HasPrefix(base.Scheme, "http") {
		if resolved, err := base.Parse(address); err == nil {
			address = resolved.String()
		}
	}
	return browser.Destination(address)
}

func getOnce(ctx context.Context, doc *dom.Document, address string, cached bool) (Response, error) {
	deadline, _ := ctx.Deadline()
	options := script.LoadOptions{ID: rand.Text(), URL: address, Cached: cached, MaxBytes: document.MaxBytes, Ms: max(time.Until(deadline).Milliseconds(), 0)}
	var head atomic.Pointer[cdp.RequestPaused]
	head.Store(&cdp.RequestPaused{ResponseStatusCode: http.StatusOK})
	if strings.HasPrefix(address, "http") {
		options.URL += "#" + options.ID
		origin := doc.SiteWorld().Origin
		stop, err := doc.Page.Intercept(ctx, doc.Session, address, "#"+options.ID, func(paused *cdp.RequestPaused) {
			head.Store(paused)
			doc.Session.Fire(release(paused, origin))
		})
		defer stop()
		if err != nil {
			return Response{}, err
		}
	}
	body, err := script.LoadAddress(ctx, doc, options)
	if session.IsTimeout(err) || body.Failed && session.OutOfTime(ctx) {
		return Response{}, broker.Errorf(broker.Timeout, "the site has not sent the document in time. Allow more timeoutMs, or download it and pass it as file.")
	}
	if err != nil {
		return Response{}, err
	}
	response := describe(address, head.Load())
	if response.location != "" {
		return response, nil
	}
	if body.Failed {
		reason := cmp.Or(head.Load().ResponseErrorReason, "it is gone, was cut short, or may not be loaded from this page")
		return Response{}, broker.Errorf(broker.PageError, "%s could not be fetched (%s). Download it in the page, and pass it as file.",
			doc.Page.Browser().ShowURL(address), pagetext.Harmless(reason))
	}
	if err := document.CheckSize(int64(body.Size)); err != nil {
		return Response{}, err
	}
	response.Type, response.Data = body.Type, make([]byte, 0, body.Size)
	for len(response.Data) < body.Size {
		part, err := script.LoadedPart(ctx, doc, options.ID, len(response.Data))
		if err != nil || len(part) == 0 {
			return Response{}, cmp.Or(err, context.DeadlineExceeded)
		}
		response.Data = append(response.Data, part...)
	}
	return response, nil
}

func describe(address string, head *cdp.RequestPaused) Response {
	response := Response{URL: address, Status: head.ResponseStatusCode, location: location(head)}
	disposition, params, _ := mime.ParseMediaType(header(head, "Content-Disposition"))
	response.Name, response.Attachment = params["filename"], disposition == "attachment"
	if parsed, err := url.Parse(address); err == nil && response.Name == "" {
		response.Name = path.Base(parsed.Path)
	}
	return response
}

func header(head *cdp.RequestPaused, name string) string {
	if i := slices.IndexFunc(head.ResponseHeaders, func(h cdp.Header) bool { return strings.EqualFold(h.Name, name) }); i >= 0 {
		return head.ResponseHeaders[i].Value
	}
	return ""
}

func location(head *cdp.RequestPaused) string {
	if head.ResponseStatusCode/100 != 3 {
		return ""
	}
	return header(head, "Location")
}

// release lets our script, and it alone, read the response. Documents often lie on a storage site
// that has no thought of sharing them with scripts.
func release(head *cdp.RequestPaused, origin string) cdp.Command {
	params := cdp.Params{"requestId": head.RequestID}
	if head.ResponseErrorReason != "" {
		return cdp.Command{Method: "Fetch.continueRequest", Params: params}
	}
	if !strings.HasPrefix(origin, "http") {
		origin = "null"
	}
	params["responseCode"] = head.ResponseStatusCode
	params["responsePhrase"] = cmp.Or(http.StatusText(head.ResponseStatusCode), "Unknown")
	params["responseHeaders"] = []cdp.Header{
		{Name: "Access-Control-Allow-Origin", Value: origin},
		{Name: "Access-Control-Allow-Credentials", Value: "true"},
		{Name: "Content-Type", Value: header(head, "Content-Type")},
		{Name: "Cache-Control", Value: "no-store"},
	}
	if location(head) != "" {
		params["body"] = ""
		return cdp.Command{Method: "Fetch.fulfillRequest", Params: params}
	}
	return cdp.Command{Method: "Fetch.continueResponse", Params: params}
}
