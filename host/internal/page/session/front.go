package session

import (
	"context"
	"slices"
	"sync"
	"time"

	"yandex-browser-mcp/host/internal/cdp"
)

const (
	// gestureLife is how long after input the browser lets a page open a tab.
	gestureLife  = 5 * time.Second
	frontTimeout = 5 * time.Second
)

// fronts is the order in which tabs came to the front. A tab's lastAccessed will not do: the agent's input renews it.
type fronts struct {
	mu sync.Mutex
	// order has each tab once, the latest last.
	order []cdp.Tab
	// intruders are the tabs that the agent's pages have just opened. A channel closes once its tab is dealt with.
	intruders map[int]chan struct{}
}

// LearnFronts finds the tabs that were in front before the first event.
func (b *Browser) LearnFronts(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, frontTimeout)
	defer cancel()
	active, err := b.Tabs(ctx, cdp.TabQuery{Active: true})
	b.Dropped("the tabs in front", err)
	b.fronts.mu.Lock()
	defer b.fronts.mu.Unlock()
	b.fronts.order = append(active, b.fronts.order...)
}

// TabActivated records that a tab came to the front of its window.
func (b *Browser) TabActivated(id, windowID int) {
	b.TabRemoved(id)
	b.fronts.mu.Lock()
	defer b.fronts.mu.Unlock()
	b.fronts.order = append(b.fronts.order, cdp.Tab{ID: id, WindowID: windowID})
}

// TabRemoved forgets that a tab was ever in front.
func (b *Browser) TabRemoved(id int) {
	b.fronts.mu.Lock()
	defer b.fronts.mu.Unlock()
	b.fronts.order = slices.DeleteFunc(b.fronts.order, func(tab cdp.Tab) bool { return tab.ID == id })
}

// chosen is the front tab of each window, leaving out the tab just opened and the intruders.
func (f *fronts) chosen(openedID int) map[int]int {
	f.mu.Lock()
	defer f.mu.Unlock()
	byWindow := map[int]int{}
	for _, tab := range f.order {
		if tab.ID != openedID && f.intruders[tab.ID] == nil {
			byWindow[tab.WindowID] = tab.ID
		}
	}
	return byWindow
}

// KeepFront puts the person's tab back in front of one that this tab's page opened, unless the person
// may have opened it themselves. It does not block.
func (t *Tab) KeepFront(openedID int) {
	b, f := t.browser, &t.browser.fronts
	inFront := false
	for _, id := range f.chosen(openedID) {
		inFront = inFront || id == t.ID()
	}
	if !t.Attached() || inFront && !t.actedWithin(gestureLife) {
		return
	}
	done := make(chan struct{})
	f.mu.Lock()
	f.intruders[openedID] = done
	f.mu.Unlock()
	go func() {
		defer close(done)
		b.Dropped("keeping the person's tab in front", b.putBehind(openedID))
		f.mu.Lock()
		defer f.mu.Unlock()
		delete(f.intruders, openedID)
	}()
}

func (b *Browser) putBehind(openedID int) error {
	ctx, cancel := context.WithTimeout(context.Background(), frontTimeout)
	defer cancel()
	opened, err := b.Tab(ctx, openedID)
	previous := b.fronts.chosen(openedID)[opened.WindowID]
	// A window of its own keeps the focus, as it would for a person.
	if err != nil || previous == 0 {
		return err
	}
	b.TabRemoved(openedID)
	if !opened.Active {
		return nil
	}
	return b.Call(ctx, "tabs.update", nil, previous, cdp.TabChange{Active: new(true)})
}

// AwaitFront waits until KeepFront is through with a tab, so that it cannot undo the agent's next call.
func (b *Browser) AwaitFront(ctx context.Context, openedID int) {
	b.fronts.mu.Lock()
	done := b.fronts.intruders[openedID]
	b.fronts.mu.Unlock()
	if done != nil {
		select {
		case <-done:
		case <-ctx.Done():
		}
	}
}
