package act

import (
	"context"
	"fmt"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/cdp"
	"yandex-browser-mcp/host/internal/page/dom"
	"yandex-browser-mcp/host/internal/page/script"
)

// Aim is a point of the tab's viewport at which the mouse reaches an element.
type Aim struct {
	dom.Element
	script.Point
	// Mention names the element, ready to be shown.
	Mention string
	// ByPoint is set when the agent gave the point, and the element is only what lies there.
	ByPoint bool
	// Scrolled says that the page had to be moved, so points found earlier no longer hold.
	Scrolled bool
	// OnCanvas says that what the mouse changes there may be only a picture.
	OnCanvas bool
	route    script.KeyRoute
}

// AimAt waits until the place can take the mouse.
func (a *Action) AimAt(place broker.Place, needs script.AimNeeds) (at Aim, err error) {
	if place.Target == "" {
		if place.X == nil || place.Y == nil {
			return Aim{}, broker.Errorf(broker.BadArgument, "give a target, or both x and y.")
		}
		at, err = aimAtPixel(a.Op.Ctx(), a.Page, script.Point{X: *place.X, Y: *place.Y})
	} else {
		hovered := false
		err = a.Page.Retry(a.Op, place.Target, func() error {
			found, err := a.Page.Locate(a.Op.Ctx(), place.Target, false)
			if err == nil {
				at, err = a.AimOnce(found.Element, needs)
			}
			if broker.HasCode(err, broker.NotActionable) && found.Doc != nil && !hovered && a.hoverRowOf(found.Element) {
				hovered = true
				at, err = a.AimOnce(found.Element, needs)
			}
			return err
		})
	}
	if err == nil {
		a.acted = at.Doc.FrameID
	}
	return at, err
}

// hoverRowOf does what a person does to reach a row's actions, and reports whether there was such a row.
func (a *Action) hoverRowOf(control dom.Element) bool {
	row, err := script.HoverHost(a.Op.Ctx(), control.Doc, control.ID)
	if err != nil || row == 0 {
		return false
	}
	at, err := a.AimOnce(dom.Element{Doc: control.Doc, ID: row}, script.AimNeeds{})
	return err == nil && a.Send(mouseCommand(cdp.MouseEvent{Type: "mouseMoved", X: at.X, Y: at.Y})) == nil
}

// AimOnce scrolls to an element if need be, and hit-tests it in its frame and in each frame around that.
func (a *Action) AimOnce(found dom.Element, needs script.AimNeeds) (Aim, error) {
	ctx := a.Op.Ctx()
	reply, err := script.Aim(ctx, found.Doc, found.ID, needs)
	if err != nil {
		return Aim{}, err
	}
	points, err := throughFrames(ctx, found.Doc, reply.Points, reply.Scrolled)
	if broker.HasCode(err, broker.NotActionable) && !reply.Scrolled {
		needs.Scroll = true
		return a.AimOnce(found, needs)
	}
	if err != nil {
		return Aim{}, err
	}
	at := Aim{Element: found, Point: points[0], Mention: found.Doc.Render(reply.Mention), OnCanvas: reply.OnCanvas}
	if reply.IntoFrame {
		if at, err = aimAtPoint(ctx, a.Page, points[0]); err != nil {
			return Aim{}, err
		}
	}
	a.acted, at.Scrolled, at.route = at.Doc.FrameID, reply.Scrolled, reply.Route
	return at, nil
}

// throughFrames maps points of a document's viewport to the tab's, keeping those that nothing covers on the way.
func throughFrames(ctx context.Context, doc *dom.Document, points []script.Point, scrolled bool) ([]script.Point, error) {
	for doc.ParentID != "" {
		parent, err := doc.Parent(ctx)
		if err != nil {
			return nil, err
		}
		mapped, err := script.ThroughFrame(ctx, parent, doc.FrameID, points, scrolled)
		if err != nil {
			return nil, err
		}
		doc, points = parent, mapped
	}
	return points, nil
}

// aimAtPixel aims at a pixel of the screenshot.
func aimAtPixel(ctx context.Context, p *dom.Page, pixel script.Point) (Aim, error) {
	var inViewport script.Point
	doc, err := p.MainDocument(ctx)
	if err == nil {
		inViewport, err = script.FromScreenshot(ctx, doc, pixel)
	}
	if err != nil {
		return Aim{}, err
	}
	at, err := aimAtPoint(ctx, p, inViewport)
	at.Mention, at.ByPoint = fmt.Sprintf("%s at %g,%g", at.Mention, pixel.X, pixel.Y), true
	return at, err
}

// aimAtPoint follows a point of the viewport down through frames, so that the site rules see where it lands.
func aimAtPoint(ctx context.Context, p *dom.Page, where script.Point) (Aim, error) {
	at := Aim{Point: where}
	doc, err := p.MainDocument(ctx)
	for inner := where; err == nil; {
		var hit script.Hit
		doc.LearnFrames(ctx)
		if hit, err = script.HitAt(ctx, doc, inner); err != nil {
			break
		}
		at.Element = dom.Element{Doc: doc, ID: hit.ID}
		at.Mention, at.OnCanvas = doc.Render(hit.Mention), hit.OnCanvas
		if hit.Frame == "" {
			break
		}
		inner = hit.Point
		doc, err = p.DocumentOf(ctx, hit.Frame)
	}
	return at, err
}
