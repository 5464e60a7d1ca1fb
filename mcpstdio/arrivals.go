package mcpstdio

import (
	"context"
	"slices"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// arrivals remembers the unanswered requests in the order in which they were read. The SDK runs
// each on a goroutine of its own, which would let a click overtake the typing before it.
type arrivals struct {
	mu         sync.Mutex
	unanswered map[jsonrpc.ID]*turn
	// byExtra finds a turn by the one thing that the SDK carries from a transport to a handler.
	byExtra map[*mcp.RequestExtra]*turn
	// line holds the tool calls that have not reached a host yet. It is the first one's turn.
	line []*turn
	// idle closes when the last request is answered.
	idle chan struct{}
}

// turn is one request's place in the line.
type turn struct {
	arrivals  *arrivals
	extra     *mcp.RequestExtra
	due       chan struct{}
	cancelled bool
}

func newArrivals() *arrivals {
	idle := make(chan struct{})
	close(idle)
	return &arrivals{unanswered: map[jsonrpc.ID]*turn{}, byExtra: map[*mcp.RequestExtra]*turn{}, idle: idle}
}

// add returns false if the request's id is already in use.
func (a *arrivals) add(request *jsonrpc.Request) bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.unanswered[request.ID] != nil {
		return false
	}
	if len(a.unanswered) == 0 {
		a.idle = make(chan struct{})
	}
	t := &turn{arrivals: a, extra: &mcp.RequestExtra{}, due: make(chan struct{})}
	request.Extra = t.extra
	a.unanswered[request.ID], a.byExtra[t.extra] = t, t
	if request.Method == "tools/call" {
		if a.line = append(a.line, t); len(a.line) == 1 {
			close(t.due)
		}
	}
	return true
}

func (a *arrivals) turnOf(request *mcp.CallToolRequest) *turn {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.byExtra[request.Extra]
}

func (a *arrivals) cancel(id jsonrpc.ID) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if t := a.unanswered[id]; t != nil {
		t.cancelled = true
	}
}

// answer forgets a request, and reports whether the client still wants the answer.
func (a *arrivals) answer(id jsonrpc.ID) (wanted bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	t := a.unanswered[id]
	if t == nil {
		return true
	}
	a.leaveLine(t)
	delete(a.unanswered, id)
	delete(a.byExtra, t.extra)
	if len(a.unanswered) == 0 {
		close(a.idle)
	}
	return !t.cancelled
}

func (a *arrivals) allAnswered() <-chan struct{} {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.idle
}

func (a *arrivals) leaveLine(t *turn) {
	i := slices.Index(a.line, t)
	if i < 0 {
		return
	}
	if a.line = slices.Delete(a.line, i, i+1); i == 0 && len(a.line) > 0 {
		close(a.line[0].due)
	}
}

// await returns false if ctx ends before every earlier call has passed.
func (t *turn) await(ctx context.Context) bool {
	select {
	case <-t.due:
		return true
	case <-ctx.Done():
		return false
	}
}

// pass lets the next call go. It may be called again.
func (t *turn) pass() {
	t.arrivals.mu.Lock()
	defer t.arrivals.mu.Unlock()
	t.arrivals.leaveLine(t)
}
