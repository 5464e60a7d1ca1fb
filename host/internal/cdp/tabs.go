package cdp

import (
	"context"
	"errors"

	"yandex-browser-mcp/broker"
)

// Tab is what chrome.tabs says of a tab.
type Tab struct {
	ID         int    `json:"id"`
	WindowID   int    `json:"windowId"`
	Active     bool   `json:"active"`
	Discarded  bool   `json:"discarded"`
	Frozen     bool   `json:"frozen"`
	Incognito  bool   `json:"incognito"`
	Status     string `json:"status"`
	Title      string `json:"title"`
	URL        string `json:"url"`
	PendingURL string `json:"pendingUrl"`
	Width      int    `json:"width"`
	Height     int    `json:"height"`
}

// Address is where the tab is, or is going if it has been nowhere yet.
func (t Tab) Address() string {
	if t.URL == "" {
		return t.PendingURL
	}
	return t.URL
}

// TabQuery filters chrome.tabs.query.
type TabQuery struct {
	Active            bool `json:"active,omitempty"`
	LastFocusedWindow bool `json:"lastFocusedWindow,omitempty"`
	WindowID          int  `json:"windowId,omitempty"`
}

// TabChange is the properties of chrome.tabs.update and chrome.tabs.create.
type TabChange struct {
	URL    string `json:"url,omitempty"`
	Active *bool  `json:"active,omitempty"`
	// WindowID is for create alone.
	WindowID int `json:"windowId,omitempty"`
}

// NoSuchTab is the error for a tab that is closed or never was.
func NoSuchTab(id int) *broker.Error {
	return broker.Errorf(broker.NoTab, "there is no tab %d; it may have been closed. List the tabs with browser_tabs.", id)
}

// Tab gets one tab.
func (e *Extension) Tab(ctx context.Context, id int) (Tab, error) {
	var tab Tab
	err := e.Call(ctx, "tabs.get", &tab, id)
	if _, refused := errors.AsType[*Refusal](err); refused {
		return tab, NoSuchTab(id)
	}
	return tab, err
}

// Tabs lists tabs.
func (e *Extension) Tabs(ctx context.Context, query TabQuery) ([]Tab, error) {
	var tabs []Tab
	err := e.Call(ctx, "tabs.query", &tabs, query)
	return tabs, err
}
