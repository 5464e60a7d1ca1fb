package host

import (
	"maps"
	"slices"
	"sync/atomic"

	"yandex-browser-mcp/host/internal/page/dom"
)

// tab is a tab that some call has named.
type tab struct {
	*dom.Page
	queue    queue
	handover handoverSlot
	// opened is set for a tab that an agent opened, and so may close wherever it has gone.
	opened atomic.Bool
	// rows is nil until a routine has run here.
	rows atomic.Pointer[rowTrail]
}

func (h *host) tab(id int) *tab {
	h.mu.Lock()
	defer h.mu.Unlock()
	t := h.tabs[id]
	if t == nil {
		t = &tab{Page: h.browser.NewPage(id)}
		h.tabs[id] = t
	}
	return t
}

func (h *host) knownTab(id int) *tab {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.tabs[id]
}

// replaceTab keeps the old id as another name for the tab, since an agent may have it from a listing.
func (h *host) replaceTab(oldID, newID int) {
	t := h.tab(oldID)
	t.Replaced(newID)
	h.mu.Lock()
	defer h.mu.Unlock()
	h.tabs[newID] = t
}

func (h *host) removeTab(id int) {
	h.mu.Lock()
	t := h.tabs[id]
	maps.DeleteFunc(h.tabs, func(_ int, other *tab) bool { return other == t })
	h.mu.Unlock()
	if t != nil {
		t.Closed()
		t.handover.tabClosed(h.browser, t.ID())
	}
}

func (h *host) allTabs() []*tab {
	h.mu.Lock()
	defer h.mu.Unlock()
	var tabs []*tab
	for id, t := range h.tabs {
		if id == t.ID() {
			tabs = append(tabs, t)
		}
	}
	return tabs
}

func (h *host) attachedTabs() []*tab {
	return slices.DeleteFunc(h.allTabs(), func(t *tab) bool { return !t.Attached() })
}
