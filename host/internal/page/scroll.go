package page

import (
	"cmp"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/cdp"
)

// Scroll implements browser_scroll.
func (t *Tab) Scroll(op *Op, request broker.Scroll) (broker.Result, error) {
	delta := point{request.DeltaX, request.DeltaY}
	return t.act(op, func(a *action) error {
		at, err := a.scrollPlace(request.Place)
		if err == nil {
			err = a.begin()
		}
		if err != nil {
			return err
		}
		a.summary = "began to scroll, and the page cut in"
		doc, summary := at.doc, ""
		if delta == (point{}) && request.Target != "" {
			err = a.ask(doc, "scrolling.reveal", &summary, at.id)
		} else {
			var wheeled bool
			if doc, wheeled, err = a.turnWheel(at, delta); err == nil {
				err = a.ask(doc, "scrolling.finish", &summary, wheeled)
			}
		}
		if err == nil {
			a.acted, a.summary = doc.frameID, doc.render(summary)
			// What was the end may have grown, as a feed does.
			a.revise = func() {
				if a.ask(doc, "scrolling.retell", &summary) == nil && summary != "" {
					a.summary = doc.render(summary)
				}
			}
		}
		return err
	})
}

// scrollPlace has no element where the agent named no place.
func (a *action) scrollPlace(place broker.Place) (at aim, err error) {
	switch {
	case place.Target != "":
		at.element, err = a.tab.find(a.op, place.Target)
	case place.X != nil:
		at, err = a.aimAt(place, aimNeeds{})
	default:
		at.doc, err = a.tab.mainDocument(a.op.Ctx)
	}
	return at, err
}

// turnWheel sends a wheel event where it reaches the intended area, if there is such a point.
func (a *action) turnWheel(at aim, delta point) (doc *document, wheeled bool, err error) {
	ctx := a.op.Ctx
	var area struct {
		Frame  string
		Points []point
		AtEnd  bool
	}
	at.doc.learnFrames(ctx)
	if err := at.doc.call(ctx, "scrolling.aim", &area, at.id, at.byPoint, delta); err != nil {
		return nil, false, err
	}
	if area.Frame != "" {
		inner, err := a.tab.documentOf(ctx, area.Frame)
		if err != nil {
			return nil, false, err
		}
		return a.turnWheel(aim{element: element{doc: inner}}, delta)
	}
	if !at.byPoint {
		// Where the area is covered or out of sight, the script moves it instead.
		points, _ := throughFrames(ctx, at.doc, append([]point{}, area.Points...), false)
		if len(points) == 0 {
			return at.doc, false, nil
		}
		at.point = points[0]
	}
	if area.AtEnd {
		return at.doc, false, nil
	}
	// Unlike its position, a wheel's delta is in pixels of the unzoomed page.
	var metrics struct {
		Viewport struct{ Zoom float64 } `json:"cssVisualViewport"`
	}
	if err := a.tab.root().Call(ctx, "Page.getLayoutMetrics", nil, &metrics); err != nil {
		return nil, false, err
	}
	zoom := cmp.Or(metrics.Viewport.Zoom, 1)
	wheel := cdp.MouseEvent{Type: "mouseWheel", X: at.X, Y: at.Y, DeltaX: delta.X * zoom, DeltaY: delta.Y * zoom}
	return at.doc, true, a.send(mouseCommand(wheel))
}
