package page

import (
	"strings"
	"time"

	"yandex-browser-mcp/host/internal/cdp"
)

// frame is one frame of an attached tab. Tab.mu guards it.
type frame struct {
	id, parentID string
	url          string
	mimeType     string
	// failed is set while the frame shows the browser's error page for url.
	failed bool
	// session is the one whose process holds the frame.
	session cdp.Session
	// page is the site's own JavaScript world, and world is ours.
	page, world cdp.Context
	// document is nil until the page script is installed.
	document *document

	loading bool
	// requestedAt is when the page asked for a navigation that has not begun yet.
	requestedAt time.Time
	// parsedAt is when the loading document's DOM was complete.
	parsedAt time.Time
}

func (a *attachment) frame(id string) *frame {
	f := a.frames[id]
	if f == nil {
		f = &frame{id: id}
		a.frames[id] = f
	}
	return f
}

// learnTree fills in the frames that no event has described yet.
func (a *attachment) learnTree(session cdp.Session, tree cdp.FrameTree) {
	if f := a.frame(tree.Frame.ID); f.url == "" || f.session != session {
		a.describe(session, tree.Frame)
	}
	for _, child := range tree.ChildFrames {
		a.learnTree(session, child)
	}
}

func (a *attachment) describe(session cdp.Session, described cdp.Frame) *frame {
	f := a.frame(described.ID)
	f.moveTo(session)
	f.url, f.mimeType = described.URL+described.URLFragment, described.MimeType
	if f.failed = described.UnreachableURL != ""; f.failed {
		f.url = described.UnreachableURL
	}
	if described.ParentID != "" {
		f.parentID = described.ParentID
	} else if session.ID == "" {
		a.mainID = f.id
	}
	return f
}

// moveTo records which process holds the frame. Its worlds do not come along.
func (f *frame) moveTo(session cdp.Session) {
	if f.session != session {
		f.session, f.page, f.world, f.document = session, cdp.Context{}, cdp.Context{}, nil
	}
}

func (a *attachment) childrenOf(id string) []*frame {
	var children []*frame
	for _, f := range a.frames {
		if f.parentID == id {
			children = append(children, f)
		}
	}
	return children
}

// siteOf is the address that the site rules judge a frame by: a blank frame belongs to its parent.
func (a *attachment) siteOf(f *frame) string {
	for f.parentID != "" && a.frames[f.parentID] != nil && (f.url == "" || strings.HasPrefix(f.url, "about:")) {
		f = a.frames[f.parentID]
	}
	return f.url
}

// checkFrame refuses a frame that is, or is inside, a page that must not be touched. The caller holds mu.
func (t *Tab) checkFrame(a *attachment, f *frame) error {
	for ; f != nil; f = a.frames[f.parentID] {
		if err := t.browser.checkURL(f.url); err != nil {
			if f.parentID != "" {
				return frameRefusal(err)
			}
			return err
		}
		// A blank tab that a site opened runs as that site.
		if strings.HasPrefix(f.page.Origin, "http") && !t.browser.Rules().Allows(f.page.Origin) {
			return t.browser.checkURL(f.page.Origin)
		}
	}
	return nil
}

// removeFrame forgets a frame and those in it. The caller holds mu.
func (t *Tab) removeFrame(a *attachment, id string) {
	for _, child := range a.childrenOf(id) {
		t.removeFrame(a, child.id)
	}
	delete(a.frames, id)
	t.dropNumbering(id)
}

// dropNumbering makes a frame's refs stale. The caller holds mu.
func (t *Tab) dropNumbering(frameID string) {
	if n := t.numberings[frameID]; n != nil {
		t.browser.refs.drop(n)
		delete(t.numberings, frameID)
	}
}

// frameIDs lists the frames, parents before their children.
func (t *Tab) frameIDs() []string {
	var ids []string
	t.inspect(func(a *attachment) {
		ids = []string{a.mainID}
		for i := 0; i < len(ids); i++ {
			for _, child := range a.childrenOf(ids[i]) {
				ids = append(ids, child.id)
			}
		}
	})
	return ids
}
