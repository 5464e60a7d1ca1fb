package page

import (
	"encoding/json"
	"hash/maphash"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	// pollGap is how soon after one request ends a long poll sends the next.
	pollGap = 150 * time.Millisecond
	// pollMemory is how long a request that the page made by itself is expected again.
	pollMemory = 15 * time.Second
	// unreadBodyWait ends a small response that the page never reads, which the browser never calls finished.
	unreadBodyWait = 100 * time.Millisecond
	// unreadStreamWait is the same for a body of any size, which may still be on its way.
	unreadStreamWait = 300 * time.Millisecond
	smallBody        = 64 << 10
	maxTracked       = 1000
)

type requestKey struct{ session, id string }

// request is one in flight.
type request struct {
	method, url string
	// endpoint is the method and the address without its query.
	endpoint string
	// byScript is set for a call to a server, whose failure says something about the action.
	byScript bool
	// overAt, if set, is when it counts as over without further word.
	overAt time.Time
}

// requestHistory tells the requests that an action caused from those that the page makes by itself.
type requestHistory struct {
	inFlight map[requestKey]*request
	// habits is keyed by endpoint and the code that sent the request.
	habits map[uint64]habit
	// ownEnded is when a request that no action caused last ended, by endpoint.
	ownEnded map[string]time.Time
	seed     maphash.Seed
}

type habit struct {
	count int
	last  time.Time
}

func (h *requestHistory) forgetInFlight() {
	*h = requestHistory{map[requestKey]*request{}, map[uint64]habit{}, map[string]time.Time{}, maphash.MakeSeed()}
}

type networkEvent struct {
	RequestID string `json:"requestId"`
	FrameID   string `json:"frameId"`
	LoaderID  string `json:"loaderId"`
	Type      string `json:"type"`
	ErrorText string `json:"errorText"`
	Request   struct {
		Method string `json:"method"`
		URL    string `json:"url"`
	} `json:"request"`
	Initiator struct {
		Stack json.RawMessage `json:"stack"`
	} `json:"initiator"`
	RedirectResponse *struct {
		URL string `json:"url"`
	} `json:"redirectResponse"`
	Response struct {
		Status     int               `json:"status"`
		StatusText string            `json:"statusText"`
		Headers    map[string]string `json:"headers"`
	} `json:"response"`
}

// handleNetwork runs under mu.
func (t *Tab) handleNetwork(a *attachment, sessionID, method string, params json.RawMessage) {
	var e networkEvent
	if json.Unmarshal(params, &e) != nil {
		return
	}
	frameURL := ""
	if f := a.frames[e.FrameID]; f != nil {
		frameURL = a.siteOf(f)
	}
	t.log.Observe(sessionID, method, params, frameURL)
	if e.Type == "Document" {
		if t.effects != nil {
			t.effects.noteDocument(a, method, e)
		}
		return
	}
	history, key := &a.requests, requestKey{sessionID, e.RequestID}
	if history.inFlight == nil || len(history.inFlight)+len(history.habits)+len(history.ownEnded) > maxTracked {
		history.forgetInFlight()
	}
	switch method {
	case "Network.requestWillBeSent":
		// Pictures, beacons and streams bring nothing that a report would show. A worker's script has no loader, and no end here.
		awaited := slices.Contains([]string{"XHR", "Fetch", "Script", "Stylesheet"}, e.Type) && e.LoaderID != ""
		if awaited && e.RedirectResponse == nil && strings.HasPrefix(e.Request.URL, "http") {
			history.started(key, e, t.effects)
		}
	case "Network.responseReceived":
		if r := history.inFlight[key]; r != nil {
			r.noteResponse(e)
			t.effects.noteStatus(key, e.Response.Status)
		}
	case "Network.loadingFinished", "Network.loadingFailed":
		if r := history.inFlight[key]; r != nil && !t.effects.caused(key) {
			history.ownEnded[r.endpoint] = time.Now()
		}
		delete(history.inFlight, key)
		t.effects.requestEnded(key, e.ErrorText)
	}
}

func (h *requestHistory) started(key requestKey, e networkEvent, running *effects) {
	path, _, _ := strings.Cut(e.Request.URL, "?")
	r := &request{method: e.Request.Method, url: e.Request.URL, endpoint: e.Request.Method + " " + path, byScript: e.Type == "XHR" || e.Type == "Fetch"}
	h.inFlight[key] = r
	origin := maphash.String(h.seed, r.endpoint+string(e.Initiator.Stack))
	known := h.habits[origin]
	if time.Since(known.last) > pollMemory {
		known.count = 0
	}
	// A poll that follows one that ended before the action is also a habit by now, or just begun.
	renewed := running != nil && h.ownEnded[r.endpoint].After(running.began) && time.Since(h.ownEnded[r.endpoint]) < pollGap
	if running != nil && known.count < 2 && !renewed {
		running.requests[key] = r
		running.askedForData = running.askedForData || r.byScript
		return
	}
	h.habits[origin] = habit{known.count + 1, time.Now()}
}

func (r *request) noteResponse(e networkEvent) {
	header := http.Header{}
	for name, value := range e.Response.Headers {
		header.Set(name, value)
	}
	length, err := strconv.Atoi(header.Get("Content-Length"))
	switch {
	case strings.HasPrefix(header.Get("Content-Type"), "text/event-stream"):
		r.overAt = time.Now()
	case err == nil && length <= smallBody:
		r.overAt = time.Now().Add(unreadBodyWait)
	case e.Type == "Fetch" && strings.Contains(header.Get("Cache-Control"), "no-store"):
		// The browser drains any other body by itself.
		r.overAt = time.Now().Add(unreadStreamWait)
	}
}
