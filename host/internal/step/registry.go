package step

import (
	"context"
	"maps"
	"sync/atomic"
	"time"

	"yandex-browser-mcp/host/internal/cdp"
	"yandex-browser-mcp/host/internal/page/dom"
	"yandex-browser-mcp/host/internal/sites"
)

// tab is a tab that some call has named.
type tab struct {
	*dom.Page
	queue    queue
	handover handoverSlot
	// opened is set for a tab that an agent opened, and so may close wherever it has gone.
	opened atomic.Bool
	// ordinary is set once it is known to be in no private window, which it can never move to.
	ordinary atomic.Bool
}

// site is empty for a nil tab.
func (t *tab) site() string {
	if t == nil {
		return ""
	}
	return sites.Site(t.URL())
}

// isPrivate asks while the step runs, since that may close the tab. The function that it returns gives the answer.
func (t *tab) isPrivate(ctx context.Context) func() bool {
	if t == nil || t.ordinary.Load() {
		return func() bool { return false }
	}
	asked := t.Browser().Start("tabs.get", t.ID())
	return func() bool {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
		defer cancel()
		var info cdp.Tab
		t.ordinary.Store(asked.Wait(ctx, &info) == nil && !info.Incognito)
		return !t.ordinary.Load()
	}
}

func (e *Executor) tab(id int) *tab {
	e.mu.Lock()
	defer e.mu.Unlock()
	t := e.tabs[id]
	if t == nil {
		t = &tab{Page: e.browser.NewPage(id)}
		e.tabs[id] = t
	}
	return t
}

func (e *Executor) knownTab(id int) *tab {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.tabs[id]
}

// Page is nil for a tab that no call has named.
func (e *Executor) Page(id int) *dom.Page {
	if t := e.knownTab(id); t != nil {
		return t.Page
	}
	return nil
}

// LetGo gives a tab back at the end of work that the person began in the extension. A client may call again, so its tabs go idle as usual.
func (e *Executor) LetGo(origin Origin, id int) {
	if t := e.knownTab(id); t != nil && origin.Client == 0 {
		t.LetGo()
	}
}

// TabReplaced keeps the old id as another name for the tab, since an agent may have it from a listing.
func (e *Executor) TabReplaced(oldID, newID int) {
	t := e.tab(oldID)
	t.Replaced(newID)
	e.mu.Lock()
	defer e.mu.Unlock()
	e.tabs[newID] = t
}

// TabRemoved ends the calls on a tab that is gone.
func (e *Executor) TabRemoved(id int) {
	e.mu.Lock()
	t := e.tabs[id]
	maps.DeleteFunc(e.tabs, func(_ int, other *tab) bool { return other == t })
	e.mu.Unlock()
	if t != nil {
		t.Closed()
		t.handover.tabClosed(e.browser, t.ID())
	}
}

// Pages lists the tabs that calls have named.
func (e *Executor) Pages() []*dom.Page {
	e.mu.Lock()
	defer e.mu.Unlock()
	var pages []*dom.Page
	for id, t := range e.tabs {
		if id == t.ID() {
			pages = append(pages, t.Page)
		}
	}
	return pages
}
