package mcpstdio

import (
	"slices"
	"sync"

	"yandex-browser-mcp/broker"
)

// keptCalls is how far back a routine can be saved from.
const keptCalls = broker.MaxBatchSteps

// history is a client's last calls that succeeded. It lives in memory only.
type history struct {
	mu    sync.Mutex
	calls []pastCall
}

// pastCall has one step, unless it was a batch.
type pastCall struct {
	tabID int
	steps []pastStep
}

// pastStep keeps what a routine needs of a result, and none of its text.
type pastStep struct {
	plan     *plan
	visit    broker.Visit
	elements []broker.Element
	messages []broker.Message
}

func (h *history) add(p *plan, result broker.Result) {
	plans, results := []*plan{p}, []broker.Result{result}
	if p.steps != nil {
		plans, results = p.steps, result.Steps
	}
	call := pastCall{tabID: result.TabID}
	for i, result := range results[:min(len(results), len(plans))] {
		step := pastStep{plan: plans[i], elements: result.Elements, messages: result.Messages}
		if result.Visit != nil {
			step.visit = *result.Visit
		}
		call.steps = append(call.steps, step)
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	h.calls = append(slices.Delete(h.calls, 0, max(0, len(h.calls)+1-keptCalls)), call)
}

// last returns up to n calls, the oldest first.
func (h *history) last(n int) []pastCall {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.Clone(h.calls[max(0, len(h.calls)-n):])
}

// latestUse finds the last step that named an element by that target, or for which that is the description.
func (h *history) latestUse(target string) (pastStep, broker.Element, bool) {
	for _, call := range slices.Backward(h.last(keptCalls)) {
		for _, step := range slices.Backward(call.steps) {
			for _, element := range step.elements {
				if element.Given == target || element.Written == target {
					element.Given = target
					return step, element, true
				}
			}
		}
	}
	return pastStep{}, broker.Element{}, false
}
