// Package frames is a tab's tree of frames, as the debugger's events describe it. It is pure: no calls, no clock, no lock.
package frames

import (
	"strings"
	"time"

	"yandex-browser-mcp/host/internal/cdp"
)

// FallbackWorld names the isolated world that we make where the extension has none.
const FallbackWorld = "ybmcp"

// Frame is one frame of an attached tab.
type Frame struct {
	ID, ParentID  string
	URL, MIMEType string
	// Failed is set while the frame shows the browser's error page for URL.
	Failed bool
	// SessionID is the debugger session whose process holds the frame, once Placed. The tab's own is "".
	SessionID string
	Placed    bool
	// SiteWorld is the site's own JavaScript world, and World is ours.
	SiteWorld, World cdp.Context
	// Installed is set while the page script is in World.
	Installed bool

	Loading bool
	// RequestedAt is when the page asked for a navigation that has not begun yet.
	RequestedAt time.Time
	// ParsedAt is when the loading document's DOM was complete.
	ParsedAt time.Time
}

// Tree is the frames of one attachment.
type Tree struct {
	extensionOrigin string
	mainID          string
	frames          map[string]*Frame
}

// NewTree makes an empty tree that knows that extension's worlds for ours.
func NewTree(extensionID string) *Tree {
	return &Tree{extensionOrigin: "chrome-extension://" + extensionID, frames: map[string]*Frame{}}
}

// MainID is "" until the main frame has been described.
func (t *Tree) MainID() string { return t.mainID }

// Main is the main frame, or the zero Frame.
func (t *Tree) Main() Frame {
	main, _ := t.Get(t.mainID)
	return main
}

// Get copies a frame.
func (t *Tree) Get(id string) (Frame, bool) {
	if f := t.frames[id]; f != nil {
		return *f, true
	}
	return Frame{}, false
}

// Update changes a frame, if there is one, by what no event tells.
func (t *Tree) Update(id string, change func(*Frame)) {
	if f := t.frames[id]; f != nil {
		change(f)
	}
}

// All copies every frame, also those whose parent is not known yet.
func (t *Tree) All() []Frame {
	all := make([]Frame, 0, len(t.frames))
	for _, f := range t.frames {
		all = append(all, *f)
	}
	return all
}

// Children lists the frames directly inside one.
func (t *Tree) Children(id string) []string {
	var children []string
	for _, f := range t.frames {
		if f.ParentID == id && f.ID != id {
			children = append(children, f.ID)
		}
	}
	return children
}

// IDs lists the main frame and those inside it, parents before their children.
func (t *Tree) IDs() []string {
	ids := []string{t.mainID}
	for i := 0; i < len(ids) && t.mainID != ""; i++ {
		ids = append(ids, t.Children(ids[i])...)
	}
	return ids
}

// SiteOf is the address that the site rules judge a frame by: a blank frame belongs to its parent.
func (t *Tree) SiteOf(id string) string {
	f := t.frames[id]
	if f == nil {
		return ""
	}
	for f.ParentID != "" && t.frames[f.ParentID] != nil && (f.URL == "" || strings.HasPrefix(f.URL, "about:")) {
		f = t.frames[f.ParentID]
	}
	return f.URL
}

// AuthorOf is the address of the frame that wrote a console entry.
func (t *Tree) AuthorOf(sessionID string, entry *cdp.ConsoleEntry) string {
	url := ""
	for _, f := range t.frames {
		if !f.in(sessionID) {
			continue
		}
		site := t.SiteOf(f.ID)
		if site == "" {
			// Old entries are replayed before the frame tree is known.
			site = f.SiteWorld.Origin
		}
		if f.SiteWorld.ID == max(entry.ExecutionContextID, entry.ExceptionDetails.ExecutionContextID) {
			return site
		}
		if parent := t.frames[f.ParentID]; parent == nil || !parent.in(sessionID) {
			url = site
		}
	}
	return url
}

// FrameOfWorld is the id of the frame in which our world has that number, or "".
func (t *Tree) FrameOfWorld(sessionID string, world int) string {
	for _, f := range t.frames {
		if f.in(sessionID) && f.World.ID == world {
			return f.ID
		}
	}
	return ""
}

func (f *Frame) in(sessionID string) bool { return f.Placed && f.SessionID == sessionID }
