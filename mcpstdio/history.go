package mcpstdio

import (
	"slices"
	"sync"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/internal/tools"
)

const (
	// keptCalls reaches back to the rows that an agent entered by hand before it thought of a routine.
	keptCalls = 500
	// keptBytes leaves the calls room in one request.
	keptBytes = broker.MaxRequestBytes / 4
)

// history is a client's last calls, from which a routine is saved. It lives here, in memory only, so that it outlasts a host.
type history struct {
	mu    sync.Mutex
	calls []broker.PastCall
	bytes int
}

func (h *history) add(p *tools.Plan, result broker.Result, failed bool) {
	plans, results := []*tools.Plan{p}, []broker.Result{result}
	if p.Steps != nil {
		plans, results = p.Steps, result.Steps
	}
	call := broker.PastCall{TabID: result.TabID, Failed: failed}
	for i, result := range results[:min(len(results), len(plans))] {
		step, err := plans[i].Step()
		if err != nil {
			return
		}
		past := broker.PastStep{Step: step, Elements: result.Elements, Messages: result.Messages, Value: result.Value}
		if result.Visit != nil {
			past.Visit = *result.Visit
		}
		call.Steps = append(call.Steps, past)
	}
	added := []broker.PastCall{call}
	if result.Recorded != nil {
		added = slices.DeleteFunc(result.Recorded, func(call broker.PastCall) bool { return call.Gap != "" })
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, call := range added {
		h.calls, h.bytes = append(h.calls, call), h.bytes+sizeOf(call)
	}
	for len(h.calls) > keptCalls || h.bytes > keptBytes {
		h.bytes -= sizeOf(h.calls[0])
		h.calls = slices.Delete(h.calls, 0, 1)
	}
}

func sizeOf(call broker.PastCall) (bytes int) {
	for _, step := range call.Steps {
		bytes += len(step.Args)
	}
	return bytes
}

// all returns the calls, the oldest first.
func (h *history) all() []broker.PastCall {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.Clone(h.calls)
}
