package act

import (
	"cmp"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/cdp"
	"yandex-browser-mcp/host/internal/page/dom"
	"yandex-browser-mcp/host/internal/page/script"
	"yandex-browser-mcp/host/internal/page/session"
)

// Scroll implements browser_scroll.
func Scroll(p *dom.Page, op *session.Op, request broker.Scroll) (broker.Result, error) {
	delta := script.Point{X: request.DeltaX, Y: request.DeltaY}
	return Run(p, op, func(a *Action) error {
		at, err := a.scrollPlace(request.Place)
		if err == nil {
			err = a.Begin()
		}
		if err != nil {
			return err
		}
		a.Summary = "began to scroll, and the page cut in"
		doc, summary := at.Doc, ""
		if delta == (script.Point{}) && request.Target != "" {
			summary, err = script.ScrollTo(op.Ctx(), a.After(doc), at.ID)
		} else {
			var wheeled bool
			if doc, wheeled, err = a.turnWheel(at, delta); err == nil {
				summary, err = script.FinishScroll(op.Ctx(), a.After(doc), wheeled)
			}
		}
		if err == nil {
			a.acted, a.Summary = doc.FrameID, doc.Render(summary)
			// What was the end may have grown, as a feed does.
			a.Revise = func() {
				if summary, err := script.RetellScroll(op.Ctx(), a.After(doc)); err == nil && summary != "" {
					a.Summary = doc.Render(summary)
				}
			}
		}
		return err
	})
}

// scrollPlace has no element where the agent named no place.
func (a *Action) scrollPlace(place broker.Place) (at Aim, err error) {
	switch {
	case place.Target != "":
		at.Element, err = a.Page.Find(a.Op, place.Target)
	case place.X != nil:
		at, err = a.AimAt(place, script.AimNeeds{})
	default:
		at.Doc, err = a.Page.MainDocument(a.Op.Ctx())
	}
	return at, err
}

// turnWheel sends a wheel event where it reaches the intended area, if there is such a point.
func (a *Action) turnWheel(at Aim, delta script.Point) (doc *dom.Document, wheeled bool, err error) {
	ctx := a.Op.Ctx()
	at.Doc.LearnFrames(ctx)
	area, err := script.AimScroll(ctx, at.Doc, at.ID, at.ByPoint, delta, a.Op.ReadOnly)
	if err != nil {
		return nil, false, err
	}
	if area.Frame != "" {
		inner, err := a.Page.DocumentOf(ctx, area.Frame)
		if err != nil {
			return nil, false, err
		}
		return a.turnWheel(Aim{Element: dom.Element{Doc: inner}}, delta)
	}
	if !at.ByPoint {
		// Where the area is covered or out of sight, the script moves it instead.
		points, _ := throughFrames(ctx, at.Doc, append([]script.Point{}, area.Points...), false)
		if len(points) == 0 {
			return at.Doc, false, nil
		}
		at.Point = points[0]
	}
	if area.NoWheel {
		return at.Doc, false, nil
	}
	// Unlike its position, a wheel's delta is in pixels of the unzoomed page.
	var metrics struct {
		Viewport struct{ Zoom float64 } `json:"cssVisualViewport"`
	}
	if err := a.Page.Root().Call(ctx, "Page.getLayoutMetrics", nil, &metrics); err != nil {
		return nil, false, err
	}
	zoom := cmp.Or(metrics.Viewport.Zoom, 1)
	wheel := cdp.MouseEvent{Type: "mouseWheel", X: at.X, Y: at.Y, DeltaX: delta.X * zoom, DeltaY: delta.Y * zoom}
	return at.Doc, true, a.Send(mouseCommand(wheel))
}
