package session

import (
	"hash/maphash"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"yandex-browser-mcp/host/internal/cdp"
	"yandex-browser-mcp/host/internal/sites"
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
	// habitual is how often the page must have sent a request by itself for that to be its habit.
	habitual = 2
)

// RequestKey names a request within a tab.
type RequestKey struct{ session, id string }

// request is one in flight.
type request struct {
	method, url string
	// endpoint is the method and the address without its query.
	endpoint string
	// byScript is set for a call to a server, whose failure says something about the action.
	byScript bool
	// answered is set once its status has come, and isHabit if the page sends it by itself.
	answered, isHabit bool
	// overAt, if set, is when it counts as over without further word.
	overAt time.Time
}

// requestHistory tells the requests that an action caused from those that the page makes by itself.
type requestHistory struct {
	inFlight map[RequestKey]*request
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

func newRequestHistory() *requestHistory {
	return &requestHistory{map[RequestKey]*request{}, map[uint64]habit{}, map[string]time.Time{}, maphash.MakeSeed()}
}

// RequestsInFlight lists the requests whose answers may change the page.
func (t *Tab) RequestsInFlight() (keys []RequestKey) {
	t.inspect(func(a *attachment) { keys = slices.Collect(maps.Keys(a.requests.inFlight)) })
	return keys
}

// Unanswered lists the endpoints of the page's own site that it has asked, and not heard from yet.
func (t *Tab) Unanswered() (endpoints []string) {
	t.inspect(func(a *attachment) {
		for _, r := range a.requests.inFlight {
			if !r.answered && !r.isHabit && sites.SameOwner(r.url, a.frames.Main().URL) {
				endpoints = append(endpoints, r.endpoint)
			}
		}
	})
	return endpoints
}

func (h *requestHistory) sent(key RequestKey, e *cdp.RequestSent, listeners []*Subscription) {
	// Pictures, beacons and streams bring nothing that a report would show. A worker's script has no loader, and no end here.
	awaited := slices.Contains([]string{"XHR", "Fetch", "Script", "Stylesheet"}, e.Type) && e.LoaderID != ""
	if !awaited || e.RedirectResponse != nil || !strings.HasPrefix(e.Request.URL, "http") {
		return
	}
	if len(h.inFlight)+len(h.habits)+len(h.ownEnded) > maxTracked {
		*h = *newRequestHistory()
	}
	r := &request{method: e.Request.Method, url: e.Request.URL, endpoint: endpointOf(e.Request.Method, e.Request.URL), byScript: e.Type == "XHR" || e.Type == "Fetch"}
	h.inFlight[key] = r
	origin, known := h.habitOf(e)
	r.isHabit = known.count >= habitual
	caused := false
	for _, s := range listeners {
		// A poll that follows one that ended before the action is also a habit by now, or just begun.
		renewed := h.ownEnded[r.endpoint].After(s.began) && time.Since(h.ownEnded[r.endpoint]) < pollGap
		if known.count < habitual && !renewed {
			caused, s.requests[key] = true, r
			s.seen.AskedForData = s.seen.AskedForData || r.byScript
		}
	}
	if !caused {
		h.habits[origin] = habit{known.count + 1, time.Now()}
	}
}

func (h *requestHistory) habitOf(e *cdp.RequestSent) (origin uint64, known habit) {
	origin = maphash.String(h.seed, endpointOf(e.Request.Method, e.Request.URL)+string(e.Initiator.Stack))
	if known = h.habits[origin]; time.Since(known.last) > pollMemory {
		known.count = 0
	}
	return origin, known
}

func (h *requestHistory) isHabit(e *cdp.RequestSent) bool {
	_, known := h.habitOf(e)
	return known.count >= habitual
}

func (h *requestHistory) ended(key RequestKey, listeners []*Subscription) {
	awaited := slices.ContainsFunc(listeners, func(s *Subscription) bool { return s.requests[key] != nil })
	if r := h.inFlight[key]; r != nil && !awaited {
		h.ownEnded[r.endpoint] = time.Now()
	}
	delete(h.inFlight, key)
}

func (h *requestHistory) answered(key RequestKey, e *cdp.ResponseReceived) {
	r := h.inFlight[key]
	if r == nil {
		return
	}
	r.answered = true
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
