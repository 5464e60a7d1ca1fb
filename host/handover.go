package host

import (
	"context"
	"sync"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/relay"
)

// handover is a step that the person has been asked to do. It outlasts the call that asked,
// since a login can take longer than a client waits.
type handover struct {
	message string
	// done may be read once ended is closed.
	ended chan struct{}
	done  bool
}

type handovers struct {
	mu    sync.Mutex
	byTab map[int]*handover
}

// ask returns the tab's handover, and whether the person has yet to be shown it. An answer
// that came between two calls belongs to the same message alone.
func (h *handovers) ask(tabID int, message string) (asked *handover, fresh bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	asked = h.byTab[tabID]
	if asked != nil && asked.message == message {
		return asked, false
	}
	if asked == nil || asked.isOver() {
		asked = &handover{ended: make(chan struct{})}
	}
	asked.message = message
	if h.byTab == nil {
		h.byTab = map[int]*handover{}
	}
	h.byTab[tabID] = asked
	return asked, true
}

func (h *handover) isOver() bool {
	select {
	case <-h.ended:
		return true
	default:
		return false
	}
}

func (h *handovers) end(tabID int, done bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if asked := h.byTab[tabID]; asked != nil && !asked.isOver() {
		asked.done = done
		close(asked.ended)
	}
}

func (h *handovers) forget(tabID int) (had bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	_, had = h.byTab[tabID]
	delete(h.byTab, tabID)
	return had
}

func (h *handovers) cancel(link *relay.Link, tabID int) {
	h.end(tabID, false)
	if h.forget(tabID) {
		link.Fire("handover.hide", tabID)
	}
}

func handOver(c *call, request broker.Handover) (broker.Result, error) {
	h, id := c.host, c.tab.ID()
	if _, err := c.allowedTab(); err != nil {
		return broker.Result{}, err
	}
	asked, fresh := h.handovers.ask(id, request.Message)
	if fresh {
		_, err := activateTab(c, broker.Activate{})
		if err == nil {
			err = h.link.Call(c.op.Ctx, "handover.show", nil, id, request.Message)
		}
		if err != nil {
			h.handovers.cancel(h.link, id)
			return broker.Result{}, err
		}
	}
	ctx, cancel := context.WithDeadline(c.op.Ctx, c.op.Deadline)
	defer cancel()
	select {
	case <-asked.ended:
	case <-ctx.Done():
		if c.op.Ctx.Err() != nil {
			h.handovers.cancel(h.link, id)
			return broker.Result{}, context.Cause(c.op.Ctx)
		}
		return broker.Result{}, broker.Errorf(broker.Timeout,
			"the user has not pressed Done yet, and still sees the message. Call again with the same message to keep waiting.")
	}
	h.handovers.forget(id)
	info, err := h.link.Tab(c.op.Ctx, id)
	if err == nil && !asked.done {
		err = broker.Errorf(broker.Denied, "the user declined the step, or closed its window. Ask them how to go on.")
	}
	return broker.Result{Summary: "the user says it is done: " + h.browser.Describe(info)}, err
}
