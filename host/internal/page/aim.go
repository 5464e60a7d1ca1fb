package page

import (
	"context"
	"fmt"

	"yandex-browser-mcp/broker"
)

// point is in CSS pixels of some viewport.
type point struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

// aim is a point of the tab's viewport at which the mouse reaches an element.
type aim struct {
	element
	point
	// mention names the element, ready to be shown.
	mention string
	// byPoint is set when the agent gave the point, and the element is only what lies there.
	byPoint bool
	// scrolled says that the page had to be moved, so points found earlier no longer hold.
	scrolled bool
}

// aimNeeds is the argument of the page script's aim.aim.
type aimNeeds struct {
	Enabled bool `json:"enabled,omitempty"`
	Scroll  bool `json:"scroll,omitempty"`
}

// aimAt waits until the place can take the mouse.
func (a *action) aimAt(place broker.Place, needs aimNeeds) (at aim, err error) {
	if place.Target == "" {
		if place.X == nil || place.Y == nil {
			return aim{}, broker.Errorf(broker.BadArgument, "give a target, or both x and y.")
		}
		at, err = a.tab.aimAtPixel(a.op.Ctx, point{*place.X, *place.Y})
	} else {
		err = a.tab.retry(a.op, place.Target, func() error {
			found, err := a.tab.locate(a.op.Ctx, place.Target, false)
			if err == nil {
				at, err = a.aimOnce(found.element, needs)
			}
			return err
		})
	}
	if err == nil {
		a.acted = at.doc.frameID
	}
	return at, err
}

// aimOnce scrolls to an element if need be, and hit-tests it in its frame and in each frame around that.
func (a *action) aimOnce(found element, needs aimNeeds) (aim, error) {
	ctx := a.op.Ctx
	var reply struct {
		Points   []point
		Mention  string
		Scrolled bool
		// IntoFrame is set when the element is a frame, or no more than a box around one.
		IntoFrame bool
	}
	if err := found.doc.call(ctx, "aim.aim", &reply, found.id, needs); err != nil {
		return aim{}, err
	}
	points, err := throughFrames(ctx, found.doc, reply.Points, reply.Scrolled)
	if broker.HasCode(err, broker.NotActionable) && !reply.Scrolled {
		needs.Scroll = true
		return a.aimOnce(found, needs)
	}
	if err != nil {
		return aim{}, err
	}
	at := aim{element: found, point: points[0], mention: found.doc.render(reply.Mention)}
	if reply.IntoFrame {
		if at, err = a.tab.aimAtPoint(ctx, points[0]); err != nil {
			return aim{}, err
		}
	}
	a.acted, at.scrolled = at.doc.frameID, reply.Scrolled
	return at, nil
}

// throughFrames maps points of a document's viewport to the tab's, keeping those that nothing covers on the way.
func throughFrames(ctx context.Context, doc *document, points []point, scrolled bool) ([]point, error) {
	for doc.parentID != "" {
		parent, err := doc.parent(ctx)
		if err != nil {
			return nil, err
		}
		var mapped []point
		if err := parent.call(ctx, "aim.throughFrame", &mapped, doc.frameID, points, scrolled); err != nil {
			return nil, err
		}
		doc, points = parent, mapped
	}
	return points, nil
}

// aimAtPixel aims at a pixel of the screenshot.
func (t *Tab) aimAtPixel(ctx context.Context, pixel point) (aim, error) {
	var inViewport point
	doc, err := t.mainDocument(ctx)
	if err == nil {
		err = doc.call(ctx, "aim.fromScreenshot", &inViewport, pixel)
	}
	if err != nil {
		return aim{}, err
	}
	at, err := t.aimAtPoint(ctx, inViewport)
	at.mention, at.byPoint = fmt.Sprintf("%s at %g,%g", at.mention, pixel.X, pixel.Y), true
	return at, err
}

// aimAtPoint follows a point of the viewport down through frames, so that the site rules see where it lands.
func (t *Tab) aimAtPoint(ctx context.Context, where point) (aim, error) {
	at := aim{point: where}
	doc, err := t.mainDocument(ctx)
	for inner := where; err == nil; {
		var hit struct {
			ID      int
			Mention string
			Frame   string
			Point   point
		}
		doc.learnFrames(ctx)
		if err = doc.call(ctx, "aim.atPoint", &hit, inner); err != nil {
			break
		}
		at.element = element{doc, hit.ID}
		at.mention = doc.render(hit.Mention)
		if hit.Frame == "" {
			break
		}
		inner = hit.Point
		doc, err = t.documentOf(ctx, hit.Frame)
	}
	return at, err
}

// focusedDocument is the document that keys would go to.
func (t *Tab) focusedDocument(ctx context.Context) (*document, error) {
	doc, err := t.mainDocument(ctx)
	for err == nil && len(t.frameIDs()) > 1 {
		frameID := ""
		doc.learnFrames(ctx)
		if err = doc.call(ctx, "aim.focusedFrame", &frameID); err != nil || frameID == "" {
			break
		}
		doc, err = t.documentOf(ctx, frameID)
	}
	return doc, err
}
