package session

import (
	"context"
	"errors"
	"strings"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/cdp"
	"yandex-browser-mcp/host/internal/page/frames"
)

// ErrDocumentGone says that a frame has navigated or been removed under a call.
var ErrDocumentGone = errors.New("the document is gone")

// GoneOr turns the browser's words for that into ErrDocumentGone.
func GoneOr(err error) error {
	if errors.Is(err, cdp.ErrContextGone) {
		return ErrDocumentGone
	}
	return err
}

// Frame copies a frame of the attached page.
func (t *Tab) Frame(id string) (frame frames.Frame, ok bool) {
	t.inspect(func(a *attachment) { frame, ok = a.frames.Get(id) })
	return frame, ok
}

// HasFrame reports whether the attached page has that frame.
func (t *Tab) HasFrame(id string) bool {
	_, has := t.Frame(id)
	return has
}

// Main is the main frame, or the zero Frame if the tab is not attached.
func (t *Tab) Main() (main frames.Frame) {
	t.inspect(func(a *attachment) { main = a.frames.Main() })
	return main
}

// URL is the address of the attached page, or "".
func (t *Tab) URL() string { return t.Main().URL }

// Frames copies every frame, in no order.
func (t *Tab) Frames() (all []frames.Frame) {
	t.inspect(func(a *attachment) { all = a.frames.All() })
	return all
}

// FrameIDs lists the frames, parents before their children.
func (t *Tab) FrameIDs() (ids []string) {
	t.inspect(func(a *attachment) { ids = a.frames.IDs() })
	return ids
}

// ChildFrames lists the frames directly inside one.
func (t *Tab) ChildFrames(id string) (ids []string) {
	t.inspect(func(a *attachment) { ids = a.frames.Children(id) })
	return ids
}

// AllowedFrame copies a frame that may be touched, once it is known where the frame is.
func (t *Tab) AllowedFrame(ctx context.Context, id string) (frame frames.Frame, err error) {
	waitErr := t.until(ctx, func(a *attachment) bool {
		var ok bool
		if frame, ok = a.frames.Get(id); !ok {
			err = ErrDocumentGone
			return true
		}
		err = t.checkFrame(a, id)
		parent, hasParent := a.frames.Get(frame.ParentID)
		return frame.URL != "" || !hasParent || parent.Placed == frame.Placed && parent.SessionID == frame.SessionID
	})
	return frame, errors.Join(waitErr, err)
}

// CheckWorld applies the site rules as they are now. A world belongs to one document, so a call
// that passes cannot end up in another site's.
func (t *Tab) CheckWorld(frameID string, world cdp.Context) (err error) {
	t.inspect(func(a *attachment) {
		if f, ok := a.frames.Get(frameID); !ok || f.World != world {
			err = ErrDocumentGone
		} else if a.dialog != nil {
			err = a.dialog.Blocks()
		} else {
			err = t.checkFrame(a, frameID)
		}
	})
	return err
}

// MarkInstalled records that the page script is in a frame's world, and reports whether that was known.
func (t *Tab) MarkInstalled(frameID string, world cdp.Context) (known bool, err error) {
	err = ErrDetached
	t.inspect(func(a *attachment) {
		err = ErrDocumentGone
		a.frames.Update(frameID, func(f *frames.Frame) {
			if f.World == world {
				known, f.Installed, err = f.Installed, true, nil
				t.listenToScript(f.SessionID, world)
			}
		})
	})
	return known, err
}

// ForgetWorld is for a world that has outlived the extension which made it.
func (t *Tab) ForgetWorld(frameID string, world cdp.Context) {
	t.inspect(func(a *attachment) {
		a.frames.Update(frameID, func(f *frames.Frame) {
			if f.World == world {
				f.World = cdp.Context{}
			}
		})
	})
}

// checkFrame refuses a frame that is, or is inside, a page that must not be touched. The caller holds mu.
func (t *Tab) checkFrame(a *attachment, id string) error {
	for f, ok := a.frames.Get(id); ok; f, ok = a.frames.Get(f.ParentID) {
		if err := t.browser.CheckURL(f.URL); err != nil {
			if f.ParentID != "" {
				return frameRefusal(err)
			}
			return err
		}
		// A blank tab that a site opened runs as that site.
		if origin := f.SiteWorld.Origin; strings.HasPrefix(origin, "http") && !t.browser.Rules().Allows(origin) {
			return t.browser.CheckURL(origin)
		}
	}
	return nil
}

func frameRefusal(err error) error {
	if broker.HasCode(err, broker.Denied) {
		return broker.Errorf(broker.Denied, "the user's site rules do not allow the site in this frame.")
	}
	return broker.Errorf(broker.RestrictedPage, "this frame shows a page that cannot be read or driven.")
}
