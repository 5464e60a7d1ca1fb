package mcpstdio

import (
	"context"
	"slices"
	"sync"

	"yandex-browser-mcp/broker"
)

// tab names a tab across browsers and across restarts of a host.
type tab struct {
	browserID string
	id        int
}

// currentTab is the tab that the client last used or opened. "Last" follows the order in which
// calls were made, not that of their answers, so calls sent together act as if sent one by one.
type currentTab struct {
	mu sync.Mutex
	// visits holds the last call that is known to have used a tab, then the unanswered ones after it.
	visits []*visit
}

// visit is one call's use of a tab, whose id is zero while only the host knows it.
type visit struct {
	tab      tab
	answered chan struct{}
}

// get waits if the latest call has yet to tell which tab it opened or found a ref in.
func (c *currentTab) get(ctx context.Context) (tab, error) {
	for {
		latest := c.latest()
		if latest.tab.id != 0 || latest.answered == nil {
			return latest.tab, nil
		}
		select {
		case <-latest.answered:
		case <-ctx.Done():
			return tab{}, notStarted()
		}
	}
}

// known returns the latest tab that needs no waiting for.
func (c *currentTab) known() tab {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, v := range slices.Backward(c.visits) {
		if v.tab.id != 0 {
			return v.tab
		}
	}
	return tab{}
}

func (c *currentTab) latest() visit {
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.visits) == 0 {
		return visit{}
	}
	return *c.visits[len(c.visits)-1]
}

// begin records a call. The function that it returns takes the tab that the call really used, or zero.
func (c *currentTab) begin(expected tab) (end func(used int)) {
	v := &visit{tab: expected, answered: make(chan struct{})}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.visits = append(c.visits, v)
	return func(used int) {
		c.mu.Lock()
		defer c.mu.Unlock()
		defer close(v.answered)
		switch i := slices.Index(c.visits, v); {
		case i < 0:
		case used == 0:
			c.visits = slices.Delete(c.visits, i, i+1)
		default:
			v.tab.id = used
			c.visits = slices.Delete(c.visits, 0, i)
		}
	}
}

func notStarted() error {
	return broker.Errorf(broker.Timeout, "the call's time ran out behind this client's earlier calls. Try again. %s", broker.InputNote(false))
}
