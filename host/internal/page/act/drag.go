package act

import (
	"cmp"
	"fmt"
	"math"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/cdp"
	"yandex-browser-mcp/host/internal/page/dom"
	"yandex-browser-mcp/host/internal/page/script"
	"yandex-browser-mcp/host/internal/page/session"
)

const (
	// dragStart is past the distance at which browsers and libraries tell a drag from a click.
	dragStart      = 12
	dragSteps      = 6
	maxDwells      = 4
	maxCorrections = 3
)

// Drag implements browser_drag. The browser itself turns these mouse events into an HTML5 drag where there is one.
func Drag(p *dom.Page, op *session.Op, request broker.Drag) (broker.Result, error) {
	return Run(p, op, func(a *Action) error {
		d := drag{Action: a, request: request}
		if err := d.aim(); err != nil {
			return err
		}
		err := d.pickUp(d.from)
		if err == nil {
			err = d.carry()
		}
		if err != nil {
			return a.forestalled(d.abandon(err), "The drag was given up")
		}
		a.Summary = "dragged " + d.from.Mention + " " + d.destination()
		a.Verify = d.checkLanding
		return a.Send(d.event("mouseReleased"))
	})
}

func (d *drag) place() broker.Place {
	return broker.Place{Target: d.request.To, X: d.request.ToX, Y: d.request.ToY}
}

func (d *drag) byDelta() bool { return d.place() == broker.Place{} }

func (d *drag) destination() string {
	if d.byDelta() {
		return fmt.Sprintf("by %g,%g", d.request.DeltaX, d.request.DeltaY)
	}
	return cmp.Or(d.request.Position, "to") + " " + d.to.Mention
}

// aim finds every point of the way before the press, so that a drag to nowhere never begins.
func (d *drag) aim() (err error) {
	ctx := d.Op.Ctx()
	if !d.byDelta() {
		d.to, err = d.AimAt(d.place(), script.AimNeeds{})
	}
	if err == nil {
		d.from, err = d.AimAt(d.request.Place, script.AimNeeds{Enabled: true})
	}
	if err == nil && d.byDelta() {
		d.to, err = aimAtPoint(ctx, d.Page, script.Point{X: d.from.X + d.request.DeltaX, Y: d.from.Y + d.request.DeltaY})
		d.to.ByPoint = true
	}
	for _, pixel := range d.request.Via {
		var stop Aim
		if err == nil {
			stop, err = aimAtPixel(ctx, d.Page, script.Point(pixel))
			d.via = append(d.via, stop.Point)
		}
	}
	if err != nil {
		return err
	}
	d.at = d.from.Point
	to := 0
	if d.to.Doc == d.from.Doc && !d.to.ByPoint {
		to = d.to.ID
	} else if d.request.Position == "before" || d.request.Position == "after" {
		return broker.Errorf(broker.BadArgument, "before and after need a `to` in the same frame as the item. Leave position out, or drag to a point.")
	}
	return script.BeginDrag(ctx, d.from.Doc, d.from.ID, to, d.request.Position)
}

// carry goes along the way that was given, and otherwise straight to the end: a list that the pointer crosses may keep the item.
func (d *drag) carry() error {
	next := append(d.via, d.to.Point)[0]
	distance := math.Hypot(next.X-d.at.X, next.Y-d.at.Y)
	err := d.moveTo(between(d.at, next, min(1, dragStart/max(distance, 1))), 2)
	for _, stop := range d.via {
		if err == nil {
			err = d.moveTo(stop, dragSteps)
		}
	}
	if err != nil {
		return err
	}
	if d.to.ByPoint {
		return d.arrive(dragSteps, d.to.Point)
	}
	path, err := script.PathOfLifted(d.Op.Ctx(), d.After(d.from.Doc))
	if err != nil {
		return err
	}
	if len(path) == 0 {
		if d.from.Scrolled {
			if d.to, err = d.AimAt(d.place(), script.AimNeeds{}); err != nil {
				return err
			}
		}
		return d.arrive(1, script.Point{X: d.to.X - 1, Y: d.to.Y}, d.to.Point)
	}
	for corrections := 0; len(path) > 0 && corrections <= maxCorrections && err == nil; corrections++ {
		if path, err = throughFrames(d.Op.Ctx(), d.from.Doc, path, false); err == nil {
			err = d.arrive(1, path...)
		}
		if err == nil {
			path, err = script.DragCorrection(d.Op.Ctx(), d.After(d.from.Doc))
		}
	}
	return err
}

func (d *drag) checkLanding() error {
	landing, err := script.EndDrag(d.Op.Ctx(), d.After(d.from.Doc))
	where := d.from.Doc.Render(landing.Where)
	if landing.Elsewhere {
		return broker.Errorf(broker.NotActionable, "%s was dropped %s, but %s. Input was sent: check the page before you retry.",
			d.from.Mention, cmp.Or(d.request.Position, "on")+" "+d.to.Mention, where)
	}
	if where != "" {
		d.Summary += "; " + where
	}
	return err
}

// drag is the mouse with its left button held.
type drag struct {
	*Action
	request  broker.Drag
	from, to Aim
	via      []script.Point
	at       script.Point
}

func between(from, to script.Point, share float64) script.Point {
	return script.Point{X: from.X + (to.X-from.X)*share, Y: from.Y + (to.Y-from.Y)*share}
}

func (d *drag) event(kind string) cdp.Command {
	event := cdp.MouseEvent{Type: kind, X: d.at.X, Y: d.at.Y, Button: "left"}
	if kind != "mouseReleased" {
		event.Buttons, event.Force = 1, 0.5
	}
	if kind != "mouseMoved" {
		event.ClickCount = 1
	}
	return mouseCommand(event)
}

func (d *drag) pickUp(from Aim) error {
	d.keepWindowBack()
	if !from.ByPoint {
		if err := d.beginGuarding(from.Element, 1); err != nil {
			return err
		}
	}
	hover := mouseCommand(cdp.MouseEvent{Type: "mouseMoved", X: from.X, Y: from.Y})
	if err := d.Send(hover, d.event("mousePressed")); err != nil || from.ByPoint {
		return err
	}
	return d.checkPress(from)
}

// moveTo waits for each step, because the browser merges moves that arrive within one frame.
func (d *drag) moveTo(to script.Point, steps int) error {
	from := d.at
	for step := 1; step <= steps; step++ {
		d.at = between(from, to, float64(step)/float64(steps))
		if err := d.Send(d.event("mouseMoved")); err != nil {
			return err
		}
	}
	return nil
}

// arrive moves along a path, and stays at its end while the page is making room there.
func (d *drag) arrive(steps int, path ...script.Point) (err error) {
	for _, point := range path {
		if err == nil {
			err = d.moveTo(point, steps)
		}
	}
	for dwells, busy := 0, true; err == nil && busy && dwells < maxDwells; dwells++ {
		if busy, err = script.Dwell(d.Op.Ctx(), d.After(d.to.Doc)); err == nil {
			err = d.Send(d.event("mouseMoved"))
		}
	}
	return err
}

// abandon lets go outside the page, so that nothing is dropped and no button stays held.
func (d *drag) abandon(cause error) error {
	if d.Op.Sent() {
		_, _ = script.EndDrag(d.Op.Ctx(), d.from.Doc.NoWait())
		d.at = script.Point{X: -1, Y: -1}
		d.Page.Root().Fire(cdp.Command{Method: "Input.cancelDragging"}, d.event("mouseReleased"))
	}
	return cause
}
