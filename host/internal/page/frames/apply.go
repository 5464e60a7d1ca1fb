package frames

import (
	"cmp"
	"time"

	"yandex-browser-mcp/host/internal/cdp"
)

// Apply takes in an event of a session, and returns the frames whose documents it ended.
func (t *Tree) Apply(sessionID string, event cdp.Event, now time.Time) (ended []string) {
	switch e := event.(type) {
	case *cdp.ContextCreated:
		t.addWorld(sessionID, e.Context)
	case *cdp.ContextDestroyed:
		t.removeWorlds(func(_ *Frame, world cdp.Context) bool { return world.UniqueID == e.UniqueID })
	case *cdp.ContextsCleared:
		t.removeWorlds(func(f *Frame, _ cdp.Context) bool { return f.in(sessionID) })
	case *cdp.TargetAttached:
		f := t.frame(e.TargetInfo.TargetID)
		f.moveTo(e.SessionID)
		f.ParentID, f.URL = cmp.Or(f.ParentID, e.TargetInfo.ParentFrameID), ""
	case *cdp.TargetDetached:
		for _, f := range t.frames {
			if f.in(e.SessionID) {
				f.moveTo(sessionID)
				f.Loading = false
			}
		}
	case *cdp.FrameAttached:
		f := t.frame(e.FrameID)
		f.ParentID = e.ParentFrameID
		if !f.Placed {
			f.SessionID, f.Placed = sessionID, true
		}
	case *cdp.FrameDetached:
		if e.Reason != "swap" {
			return t.remove(e.FrameID)
		}
	case *cdp.FrameNavigated:
		return t.navigated(sessionID, e)
	case *cdp.NavigatedWithinDocument:
		f := t.frame(e.FrameID)
		f.URL, f.RequestedAt = e.URL, time.Time{}
	case *cdp.NavigationRequested:
		if e.Disposition == "currentTab" {
			t.frame(e.FrameID).RequestedAt = now
		}
	case *cdp.DownloadBegun:
		t.Update(e.FrameID, func(f *Frame) { f.RequestedAt = time.Time{} })
	case *cdp.LoadingStarted:
		f := t.frame(e.FrameID)
		f.Loading, f.RequestedAt, f.ParsedAt = true, time.Time{}, time.Time{}
	case *cdp.ContentLoaded:
		if sessionID == "" {
			t.Update(t.mainID, func(f *Frame) { f.ParsedAt = now })
		}
	case *cdp.LoadingStopped:
		t.Update(e.FrameID, func(f *Frame) { f.Loading = false })
	}
	return nil
}

// Learn fills in the frames that no event has described yet.
func (t *Tree) Learn(sessionID string, tree cdp.FrameTree) {
	if f := t.frame(tree.Frame.ID); f.URL == "" || !f.in(sessionID) {
		t.describe(sessionID, tree.Frame)
	}
	for _, child := range tree.ChildFrames {
		t.Learn(sessionID, child)
	}
}

func (t *Tree) frame(id string) *Frame {
	f := t.frames[id]
	if f == nil {
		f = &Frame{ID: id}
		t.frames[id] = f
	}
	return f
}

func (t *Tree) addWorld(sessionID string, world cdp.Context) {
	ours := world.Origin == t.extensionOrigin
	if world.AuxData.FrameID == "" || !world.AuxData.IsDefault && !ours && world.Name != FallbackWorld {
		return
	}
	f := t.frame(world.AuxData.FrameID)
	f.moveTo(sessionID)
	if world.AuxData.IsDefault {
		f.SiteWorld = world
	} else if f.World.UniqueID == "" || ours && !f.Installed && world.ID > f.World.ID {
		// Of two worlds, the older is from before the extension was reloaded.
		f.World = world
	}
}

func (t *Tree) removeWorlds(gone func(*Frame, cdp.Context) bool) {
	for _, f := range t.frames {
		if gone(f, f.SiteWorld) {
			f.SiteWorld = cdp.Context{}
		}
		if gone(f, f.World) {
			f.World, f.Installed = cdp.Context{}, false
		}
	}
}

func (t *Tree) navigated(sessionID string, e *cdp.FrameNavigated) (ended []string) {
	// A page that comes back from the back-forward cache announces its worlds and frames first.
	if !e.FromCache() {
		for _, child := range t.Children(e.Frame.ID) {
			ended = append(ended, t.remove(child)...)
		}
	}
	f := t.describe(sessionID, e.Frame)
	f.Installed, f.RequestedAt = false, time.Time{}
	return append(ended, f.ID)
}

func (t *Tree) describe(sessionID string, described cdp.Frame) *Frame {
	f := t.frame(described.ID)
	f.moveTo(sessionID)
	f.URL, f.MIMEType = described.URL+described.URLFragment, described.MimeType
	if f.Failed = described.UnreachableURL != ""; f.Failed {
		f.URL = described.UnreachableURL
	}
	if described.ParentID != "" {
		f.ParentID = described.ParentID
	} else if sessionID == "" {
		t.mainID = f.ID
	}
	return f
}

// moveTo records which process holds the frame. Its worlds do not come along.
func (f *Frame) moveTo(sessionID string) {
	if !f.in(sessionID) {
		f.SessionID, f.Placed, f.SiteWorld, f.World, f.Installed = sessionID, true, cdp.Context{}, cdp.Context{}, false
	}
}

func (t *Tree) remove(id string) (removed []string) {
	for _, child := range t.Children(id) {
		removed = append(removed, t.remove(child)...)
	}
	delete(t.frames, id)
	return append(removed, id)
}
