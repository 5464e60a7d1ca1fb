package session

import (
	"encoding/base64"
	"net/http"
	"slices"
	"strings"
	"time"

	"yandex-browser-mcp/host/internal/cdp"
	"yandex-browser-mcp/host/internal/sites"
)

const (
	// keptExchanges bounds what a page that never rests can make a Tap hold.
	keptExchanges = 5000
	// longPoll is how long a request must have waited for the next one to its address to count as its renewal.
	longPoll = time.Second
	// Socket is the Type and the Method of a message on a WebSocket, which has no answer of its own.
	Socket = "WebSocket"
)

// Exchange is one request of the page's to a server, and what became of it.
type Exchange struct {
	Key RequestKey
	// Type is Document, XHR, Fetch, Ping or Socket.
	Type, Method, URL, Body string
	// OwnSite is set if the page's own site is asked.
	OwnSite bool
	// Background is set for what the page sends whatever is done in it, as a poll.
	Background bool
	// Status is 0 until there is an answer, which may be a redirect. Hops counts those.
	Status, Hops int
	// NetError is set if there will be no answer, and Ended once the answer has come whole.
	NetError string
	Ended    bool
	// Document counts the main frame's documents since the Tap began.
	Document int

	sent time.Time
}

// Writes reports whether the request is of a kind that changes a server's data.
func (e Exchange) Writes() bool {
	return !slices.Contains([]string{http.MethodGet, http.MethodHead, http.MethodOptions}, e.Method)
}

// AnsweredWell goes by the status alone.
func (e Exchange) AnsweredWell() bool {
	return e.Type == Socket || e.Status > 0 && e.Status < http.StatusBadRequest
}

// Traffic is what a Tap has seen.
type Traffic struct {
	Exchanges []Exchange
	Opened    []int
	// Sightings are the messages that the page script has told of, as it wrote them.
	Sightings []string
	Notes     []Note
	// Documents counts those of all frames since the Tap began.
	Documents int
	// Overflowed is set if there were more exchanges than are kept.
	Overflowed bool
}

// Tap keeps a tab's requests whole, across its documents. Unlike a Subscription, it waits for nothing. Tab.mu guards it.
type Tap struct {
	tab       *Tab
	seen      Traffic
	open      map[RequestKey]int
	documents int
	// pageAsked is set once the page itself has asked for the main frame's next document.
	pageAsked bool
	// pollEnded is when a request that had waited long last ended, by endpoint.
	pollEnded map[string]time.Time
}

// Tap begins to keep the tab's traffic. The Tap must be closed.
func (t *Tab) Tap() *Tap {
	tap := &Tap{tab: t, open: map[RequestKey]int{}, pollEnded: map[string]time.Time{}}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.taps = append(t.taps, tap)
	return tap
}

// Close stops keeping. What was kept can still be read.
func (tap *Tap) Close() {
	t := tap.tab
	t.mu.Lock()
	defer t.mu.Unlock()
	t.taps = slices.DeleteFunc(t.taps, func(other *Tap) bool { return other == tap })
}

// Seen is the traffic so far, in the order in which it began.
func (tap *Tap) Seen() Traffic {
	tap.tab.mu.Lock()
	defer tap.tab.mu.Unlock()
	seen := tap.seen
	seen.Exchanges = slices.Clone(seen.Exchanges)
	return seen
}

// note comes before the attachment's own history has taken the event in.
func (tap *Tap) note(a *attachment, sessionID string, event cdp.Event) {
	switch e := event.(type) {
	case *cdp.FrameNavigated:
		if tap.seen.Documents++; e.Frame.ID == a.frames.MainID() {
			tap.noteLoad(a)
		}
	case *cdp.NavigationRequested:
		tap.pageAsked = tap.pageAsked || e.FrameID == a.frames.MainID() && e.Disposition == "currentTab"
	case *cdp.DialogClosed:
		tap.noteAnswer(a, e)
	case *cdp.BindingCalled:
		if e.Name == sightingBinding && len(tap.seen.Sightings) < keptExchanges {
			tap.seen.Sightings = append(tap.seen.Sightings, e.Payload)
		} else if e.Name == noteBinding {
			tap.addNote(a, Note{Script: e.Payload, World: e.ExecutionContextID, FrameID: a.frames.FrameOfWorld(sessionID, e.ExecutionContextID)})
		}
	case *cdp.FrameSent:
		tap.add(Exchange{Type: Socket, Method: Socket, Body: e.Response.PayloadData, Ended: true})
	case *cdp.RequestSent:
		tap.sent(a, RequestKey{sessionID, e.RequestID}, e)
	case *cdp.ResponseReceived:
		if i, ok := tap.open[RequestKey{sessionID, e.RequestID}]; ok && tap.seen.Exchanges[i].Status == 0 {
			tap.seen.Exchanges[i].Status = e.Response.Status
		}
	case *cdp.RequestEnded:
		tap.ended(a, RequestKey{sessionID, e.RequestID}, e)
	}
}

func (tap *Tap) sent(a *attachment, key RequestKey, e *cdp.RequestSent) {
	if i, ok := tap.open[key]; ok && e.RedirectResponse != nil {
		exchange := &tap.seen.Exchanges[i]
		exchange.Hops++
		// A write that is sent on as it is has not been answered yet, and a page that is only loaded goes by its last answer.
		if exchange.Writes() && e.Request.Method != exchange.Method && exchange.Status == 0 {
			exchange.Status = e.RedirectResponse.Status
		}
		return
	}
	if !slices.Contains([]string{"Document", "XHR", "Fetch", "Ping"}, e.Type) || !strings.HasPrefix(e.Request.URL, "http") {
		return
	}
	body := e.Request.PostData
	if body == "" {
		for _, entry := range e.Request.PostDataEntries {
			bytes, _ := base64.StdEncoding.DecodeString(entry.Bytes)
			body += string(bytes)
		}
	}
	own := sites.SameOwner(e.Request.URL, a.frames.Main().URL) || sites.SameOwner(e.Request.URL, e.DocumentURL)
	renewed := time.Since(tap.pollEnded[endpointOf(e.Request.Method, e.Request.URL)]) < pollGap
	if tap.add(Exchange{
		Key: key, Type: e.Type, Method: e.Request.Method, URL: e.Request.URL, Body: body, OwnSite: own,
		Background: e.Type != "Document" && (renewed || a.requests.isHabit(e)),
	}) {
		tap.open[key] = len(tap.seen.Exchanges) - 1
	}
}

func (tap *Tap) add(exchange Exchange) bool {
	if len(tap.seen.Exchanges) == keptExchanges {
		tap.seen.Overflowed = true
		return false
	}
	exchange.Document, exchange.sent = tap.documents, time.Now()
	tap.seen.Exchanges = append(tap.seen.Exchanges, exchange)
	return true
}

func (tap *Tap) ended(a *attachment, key RequestKey, e *cdp.RequestEnded) {
	i, ok := tap.open[key]
	if !ok {
		if older := a.requests.inFlight[key]; older != nil {
			tap.pollEnded[older.endpoint] = time.Now()
		}
		return
	}
	delete(tap.open, key)
	exchange := &tap.seen.Exchanges[i]
	if exchange.Ended = true; exchange.Status == 0 {
		exchange.NetError = e.ErrorText
	}
	if time.Since(exchange.sent) > longPoll {
		tap.pollEnded[endpointOf(exchange.Method, exchange.URL)] = time.Now()
	}
}

// Endpoint is the method and the address without its query.
func (e Exchange) Endpoint() string { return endpointOf(e.Method, e.URL) }

func endpointOf(method, url string) string {
	path, _, _ := strings.Cut(url, "?")
	return method + " " + path
}

// AnswerTo asks for the body of an exchange's answer. The reply is a cdp.Body.
func (t *Tab) AnswerTo(exchange Exchange) cdp.Pending {
	return t.Session(exchange.Key.session).Start("Network.getResponseBody", cdp.Params{"requestId": exchange.Key.id})
}

// Writes sums exchanges up: whether the page sent something, and whether that was not answered well.
func Writes(exchanges []Exchange) (wrote, doubtful bool) {
	writes := slices.DeleteFunc(slices.Clone(exchanges), func(e Exchange) bool { return !e.Writes() || e.Background })
	// Beside a write to the page's own site, one to another is most likely a counter's.
	if own := slices.DeleteFunc(slices.Clone(writes), func(e Exchange) bool { return !e.OwnSite }); len(own) > 0 {
		writes = own
	}
	return len(writes) > 0, slices.ContainsFunc(writes, func(e Exchange) bool { return !e.AnsweredWell() })
}
