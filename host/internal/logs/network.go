package logs

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/pagetext"
	"yandex-browser-mcp/host/internal/sites"
)

const (
	maxPostBytes    = 32 << 10
	maxHeaderBytes  = 2 << 10
	maxHeadersBytes = 16 << 10
	maxBodyBytes    = 4 << 20
)

type request struct {
	order                 int
	id, sessionID, cdpID  string
	method, url, kind     string
	frameURL, documentURL string
	headers               map[string]string
	postData              string
	hasPostData           bool
	response              response
	failure               string
	redirected, ended     bool
	startedAt, endedAt    float64
}

type response struct {
	Status  int               `json:"status"`
	Headers map[string]string `json:"headers"`
}

// networkEvent has the fields of the four events in a request's life.
type networkEvent struct {
	RequestID   string  `json:"requestId"`
	DocumentURL string  `json:"documentURL"`
	Type        string  `json:"type"`
	Timestamp   float64 `json:"timestamp"`
	Request     struct {
		URL         string            `json:"url"`
		Method      string            `json:"method"`
		Headers     map[string]string `json:"headers"`
		PostData    string            `json:"postData"`
		HasPostData bool              `json:"hasPostData"`
	} `json:"request"`
	RedirectResponse response `json:"redirectResponse"`
	Response         response `json:"response"`
	ErrorText        string   `json:"errorText"`
	BlockedReason    string   `json:"blockedReason"`
}

func (l *Log) followRequest(sessionID, method string, event *networkEvent, frameURL string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	// The id alone is the key: a cross-site frame's document starts in one session and ends in another.
	r := l.inFlight[event.RequestID]
	if method == "Network.requestWillBeSent" {
		if r != nil && event.RedirectResponse.Status != 0 {
			r.response, r.redirected = event.RedirectResponse.clipped(), true
			l.end(r, event)
		}
		l.begin(sessionID, event, frameURL)
		return
	}
	if r == nil {
		return
	}
	r.sessionID = sessionID
	switch method {
	case "Network.responseReceived":
		r.response = event.Response.clipped()
	case "Network.loadingFailed":
		r.failure = cmp.Or(event.ErrorText, event.BlockedReason, "unknown error")
		l.end(r, event)
	default:
		l.end(r, event)
	}
}

func (l *Log) begin(sessionID string, event *networkEvent, frameURL string) {
	if strings.HasPrefix(event.Request.URL, "data:") {
		return
	}
	l.order++
	r := &request{
		order: l.order, id: "r" + strconv.Itoa(l.requests.dropped+len(l.requests.entries)+1),
		sessionID: sessionID, cdpID: event.RequestID,
		method: clip(event.Request.Method, 32), url: clip(event.Request.URL, maxURLBytes), kind: strings.ToLower(event.Type),
		frameURL: frameURL, documentURL: clip(event.DocumentURL, maxURLBytes),
		headers:  clipHeaders(event.Request.Headers),
		postData: clip(event.Request.PostData, maxPostBytes), hasPostData: event.Request.HasPostData,
		startedAt: event.Timestamp,
	}
	l.inFlight[r.cdpID] = r
	if oldest, full := l.requests.add(r, maxRequests); full && l.inFlight[oldest.cdpID] == oldest {
		delete(l.inFlight, oldest.cdpID)
	}
}

func (l *Log) end(r *request, event *networkEvent) {
	r.ended, r.endedAt = true, event.Timestamp
	delete(l.inFlight, r.cdpID)
}

func (r response) clipped() response { return response{r.Status, clipHeaders(r.Headers)} }

func clipHeaders(headers map[string]string) map[string]string {
	kept, room := make(map[string]string, len(headers)), maxHeadersBytes
	for name, value := range headers {
		value = clip(value, maxHeaderBytes)
		if room -= len(name) + len(value); room < 0 {
			kept["…"] = "further headers were dropped"
			break
		}
		kept[name] = value
	}
	return kept
}

func (r request) visible(view View) bool { return view.allows(r.url, r.frameURL, r.documentURL) }

func (r request) line(mask masker) string {
	words := []string{r.id, r.method, mask.url(r.url)}
	if r.response.Status != 0 {
		words = append(words, strconv.Itoa(r.response.Status))
	}
	if r.kind != "" {
		words = append(words, r.kind)
	}
	switch {
	case r.failure != "":
		words = append(words, "failed", r.failure)
	case r.ended:
		words = append(words, fmt.Sprintf("%.0fms", max(0, r.endedAt-r.startedAt)*1000))
	default:
		words = append(words, "pending")
	}
	return strings.Join(words, " ")
}

// Detail returns a request's headers and bodies. body fetches the response's from the browser.
func (l *Log) Detail(requestID string, view View, body func(sessionID, cdpRequestID string) (text string, base64 bool, err error)) (string, error) {
	_, requests, _ := l.entries("network")
	index := slices.IndexFunc(requests, func(r request) bool { return r.id == requestID && r.visible(view) })
	if index < 0 {
		return "", broker.Errorf(broker.NotFound,
			"this tab's log has no request %s. Call browser_logs with kind network; each line starts with its requestId.", pagetext.Quote(requestID, 40))
	}
	r, mask := requests[index], view.masker()
	lines := []string{r.line(mask)}
	lines = appendHeaders(lines, "request headers:", r.headers, mask)
	if r.postData != "" {
		lines = append(lines, "request body:", r.body(mask))
	} else if r.hasPostData {
		lines = append(lines, "request body: not kept (a file, or too long)")
	}
	lines = appendHeaders(lines, "response headers:", r.response.Headers, mask)
	if r.ended && !r.redirected && r.failure == "" {
		lines = append(lines, describeBody(mask)(body(r.sessionID, r.cdpID)))
	}
	return harmless(strings.Join(lines, "\n")), nil
}

func appendHeaders(lines []string, title string, headers map[string]string, mask masker) []string {
	if len(headers) > 0 {
		lines = append(lines, title)
	}
	for _, name := range slices.Sorted(maps.Keys(headers)) {
		value := sites.Mask
		if !secretHeader(name) {
			value = strings.ReplaceAll(mask.text(headers[name]), "\n", ", ")
		}
		lines = append(lines, "  "+name+": "+value)
	}
	return lines
}

func describeBody(mask masker) func(text string, encoded bool, err error) string {
	return func(text string, encoded bool, err error) string {
		if err != nil {
			return "response body: the browser no longer has it"
		}
		if encoded {
			data, err := base64.StdEncoding.DecodeString(text)
			if text = string(data); err != nil || !utf8.Valid(data) || strings.Contains(text, "\x00") {
				return fmt.Sprintf("response body: %d bytes of binary data", len(data))
			}
		}
		if text == "" {
			return "response body: empty"
		}
		// Servers often escape every Cyrillic letter, which costs several tokens each.
		if text = clip(text, maxBodyBytes); json.Valid([]byte(text)) {
			text = pagetext.JSON([]byte(text))
		}
		return "response body:\n" + mask.text(text)
	}
}
