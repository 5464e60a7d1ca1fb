// Package logs keeps a tab's recent console messages and requests, in memory only.
package logs

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"

	"yandex-browser-mcp/host/internal/pagetext"
)

const (
	maxMessages = 1000
	maxRequests = 500
)

// Log is one tab's record. It is safe for concurrent use.
type Log struct {
	mu       sync.Mutex
	order    int
	messages ring[message]
	requests ring[*request]
	inFlight map[string]*request
}

// ring keeps the newest entries, oldest first.
type ring[T any] struct {
	entries []T
	dropped int
}

func (r *ring[T]) add(entry T, limit int) (oldest T, full bool) {
	if full = len(r.entries) == limit; full {
		oldest = r.entries[0]
		clear(r.entries[:1])
		r.entries = r.entries[1:]
		r.dropped++
	}
	r.entries = append(r.entries, entry)
	return oldest, full
}

// New returns an empty Log.
func New() *Log { return &Log{inFlight: map[string]*request{}} }

// Observe records an event of the frame at frameURL. It ignores those that are not log entries.
func (l *Log) Observe(sessionID, method string, params json.RawMessage, frameURL string) {
	switch method {
	case "Runtime.consoleAPICalled", "Runtime.exceptionThrown", "Log.entryAdded":
		var event consoleEvent
		if json.Unmarshal(params, &event) == nil {
			l.addMessage(event.message(frameURL))
		}
	case "Network.requestWillBeSent", "Network.responseReceived", "Network.loadingFinished", "Network.loadingFailed":
		var event networkEvent
		if json.Unmarshal(params, &event) == nil {
			l.followRequest(sessionID, method, &event, frameURL)
		}
	}
}

func (l *Log) addMessage(m message) {
	l.mu.Lock()
	defer l.mu.Unlock()
	// Enabling a domain replays its messages, which happens again after each idle detach.
	if slices.ContainsFunc(l.messages.entries, m.same) {
		return
	}
	l.order++
	m.order = l.order
	l.messages.add(m, maxMessages)
}

type line struct {
	order int
	text  string
}

// List returns a line per entry: failed requests, then the rest, each oldest first. Pictures, fonts
// and scripts that loaded are only counted, unless a query asks for them.
func (l *Log) List(filter Filter, view View) string {
	messages, requests, notes := l.entries(filter.Kind)
	mask := view.masker()
	var lines []line
	for _, m := range messages {
		if view.allows(m.frameURL, m.sourceURL) && (!filter.Failed || m.level == "error") {
			lines = append(lines, line{m.order, m.line(mask)})
		}
	}
	assets := map[string]int{}
	for _, r := range requests {
		switch {
		case !r.visible(view):
		case r.failed():
			lines = append(lines, line{math.MinInt32 + r.order, r.line(mask)})
		case filter.Failed:
		case r.isAsset() && filter.Query == "":
			assets[r.kind]++
		default:
			lines = append(lines, line{r.order, r.line(mask)})
		}
	}
	slices.SortFunc(lines, func(a, b line) int { return a.order - b.order })

	// Matching comes after masking, or a query could spell out a secret.
	query := pagetext.Fold(filter.Query)
	out := notes
	for _, each := range lines {
		if query == "" || strings.Contains(pagetext.Fold(each.text), query) {
			out = append(out, harmless(each.text))
		}
	}
	if len(assets) > 0 {
		out = append(out, countAssets(assets))
	}
	if len(out) == len(notes) {
		if query != "" || filter.Failed {
			out = append(out, "no entries match")
		} else {
			out = append(out, "no entries since the tab was attached")
		}
	}
	return strings.Join(out, "\n")
}

// entries copies the rings, so that formatting does not hold up the event reader.
func (l *Log) entries(kind string) (messages []message, requests []request, notes []string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if kind != "network" {
		messages = slices.Clone(l.messages.entries)
		if l.messages.dropped > 0 {
			notes = append(notes, fmt.Sprintf("(%d older console messages were dropped)", l.messages.dropped))
		}
	}
	if kind != "console" {
		for _, r := range l.requests.entries {
			requests = append(requests, *r)
		}
		if l.requests.dropped > 0 {
			notes = append(notes, fmt.Sprintf("(%d older requests were dropped)", l.requests.dropped))
		}
	}
	return messages, requests, notes
}

// harmless also removes the host's ref placeholders, which Defuse lets through.
func harmless(text string) string {
	return pagetext.DefuseLines(strings.NewReplacer("\x01", " ", "\x02", " ").Replace(text))
}

// clip copies the start of a long text, so that the rest can be freed.
func clip(text string, maxBytes int) string {
	if len(text) <= maxBytes {
		return text
	}
	return strings.ToValidUTF8(text[:maxBytes], "") + "…"
}
