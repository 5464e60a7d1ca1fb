package dom

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"yandex-browser-mcp/host/internal/cdp"
	"yandex-browser-mcp/host/internal/page/script"
	"yandex-browser-mcp/host/internal/page/session"
)

// LearnFrames tells the script which element holds each child frame.
func (d *Document) LearnFrames(ctx context.Context) {
	children := d.Page.ChildFrames(d.FrameID)
	d.mu.Lock()
	unknown := slices.DeleteFunc(children, func(id string) bool { return d.knownFrames[id] })
	d.mu.Unlock()
	var group sync.WaitGroup
	for _, id := range unknown {
		group.Go(func() {
			var owner struct {
				BackendNodeID int `json:"backendNodeId"`
			}
			if d.Session.Call(ctx, "DOM.getFrameOwner", cdp.Params{"frameId": id}, &owner) != nil {
				return
			}
			objects := d.Resolve(ctx, owner.BackendNodeID)
			defer d.ReleaseObjects(objects...)
			if len(objects) == 1 && script.RegisterFrame(ctx, d, id, objects) == nil {
				d.mu.Lock()
				d.knownFrames[id] = true
				d.mu.Unlock()
			}
		})
	}
	group.Wait()
}

// InEachDocument runs visit in all frames at once and returns its results in frame order. The
// main frame's failure is the call's; any other frame that fails or stalls is left out.
func InEachDocument[T any](ctx context.Context, p *Page, visit func(context.Context, *Document) (T, error)) ([]T, error) {
	ids := p.FrameIDs()
	if len(ids) == 0 {
		return nil, session.ErrDetached
	}
	values, failures := make([]T, len(ids)), make([]error, len(ids))
	one := func(ctx context.Context, i int) {
		doc, err := p.DocumentOf(ctx, ids[i])
		if err == nil {
			values[i], err = visit(ctx, doc)
		}
		failures[i] = err
	}
	others, cancel := context.WithCancel(ctx)
	defer cancel()
	var group sync.WaitGroup
	for i := 1; i < len(ids); i++ {
		group.Go(func() { one(others, i) })
	}
	one(ctx, 0)
	patience := time.AfterFunc(FrameTimeout, cancel)
	group.Wait()
	patience.Stop()
	var results []T
	for i, err := range failures {
		if err == nil {
			results = append(results, values[i])
		} else if i > 0 && !errors.Is(err, session.ErrDocumentGone) {
			p.browser.Dropped("a frame", err)
		}
	}
	return results, failures[0]
}

// Parent returns the document that holds this one's frame, or nil for the main document.
func (d *Document) Parent(ctx context.Context) (*Document, error) {
	if d.ParentID == "" {
		return nil, nil
	}
	parent, err := d.Page.DocumentOf(ctx, d.ParentID)
	if err == nil {
		parent.LearnFrames(ctx)
	}
	return parent, err
}

// Check fails if the document is gone, blocked by a dialog, or excluded by the site rules as they are now.
func (d *Document) Check() error { return d.Page.CheckWorld(d.FrameID, d.world) }

// IsShown reports whether the frames that hold the document are all visible.
func (d *Document) IsShown(ctx context.Context) bool {
	for d.ParentID != "" {
		parent, err := d.Parent(ctx)
		if err != nil {
			return false
		}
		if shown, err := script.ShowsFrame(ctx, parent, d.FrameID); err != nil || !shown {
			return false
		}
		d = parent
	}
	return true
}

// FocusedDocument is the document that keys would go to.
func (p *Page) FocusedDocument(ctx context.Context) (*Document, error) {
	doc, err := p.MainDocument(ctx)
	for err == nil && len(p.FrameIDs()) > 1 {
		var frameID string
		doc.LearnFrames(ctx)
		if frameID, err = script.FocusedFrame(ctx, doc); err != nil || frameID == "" {
			break
		}
		doc, err = p.DocumentOf(ctx, frameID)
	}
	return doc, err
}
