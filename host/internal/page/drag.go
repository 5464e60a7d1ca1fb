package page

import (
	"math"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/cdp"
)

const (
	// dragStart is past the distance at which browsers and libraries tell a drag from a click.
	dragStart = 12
	dragSteps = 6
	maxDwells = 4
)

// Drag implements browser_drag. The browser itself turns these mouse events into an HTML5 drag where there is one.
func (t *Tab) Drag(op *Op, request broker.Drag) (broker.Result, error) {
	destination := broker.Place{Target: request.To, X: request.ToX, Y: request.ToY}
	return t.act(op, func(a *action) error {
		to, err := a.aimAt(destination, aimNeeds{})
		if err != nil {
			return err
		}
		from, err := a.aimAt(request.Place, aimNeeds{Enabled: true})
		if err != nil {
			return err
		}
		a.summary = "began to drag " + from.mention + ", and the page cut in"
		d := drag{action: a, at: from.point}
		if err := d.pickUp(from); err != nil {
			return d.abandon(err)
		}
		distance := math.Hypot(to.X-from.X, to.Y-from.Y)
		err = d.moveTo(between(from.point, to.point, min(1, dragStart/max(distance, 1))), 2)
		if err == nil && from.scrolled && !to.byPoint {
			to, err = a.aimAt(destination, aimNeeds{})
		}
		if err == nil {
			err = d.carryTo(to)
		}
		if err != nil {
			return d.abandon(err)
		}
		a.summary = "dragged " + from.mention + " to " + to.mention
		from.doc.fire("dragging.watchDrop")
		a.revise = func() {
			if refused := false; a.ask(from.doc, "dragging.wasRefused", &refused) == nil && refused {
				a.summary += ", but nothing there accepted the drop"
			}
		}
		return a.send(d.event("mouseReleased"))
	})
}

// drag is the mouse with its left button held.
type drag struct {
	*action
	at point
}

func between(from, to point, share float64) point {
	return point{from.X + (to.X-from.X)*share, from.Y + (to.Y-from.Y)*share}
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

func (d *drag) pickUp(from aim) error {
	d.keepWindowBack()
	if !from.byPoint {
		if err := d.beginGuarding(from.element, 1); err != nil {
			return err
		}
	}
	hover := mouseCommand(cdp.MouseEvent{Type: "mouseMoved", X: from.X, Y: from.Y})
	if err := d.send(hover, d.event("mousePressed")); err != nil || from.byPoint {
		return err
	}
	return d.checkPress(from)
}

// moveTo waits for each step, because the browser merges moves that arrive within one frame.
func (d *drag) moveTo(to point, steps int) error {
	from := d.at
	for step := 1; step <= steps; step++ {
		d.at = between(from, to, float64(step)/float64(steps))
		if err := d.send(d.event("mouseMoved")); err != nil {
			return err
		}
	}
	return nil
}

// carryTo stays over the destination while the page is making room there.
func (d *drag) carryTo(to aim) error {
	err := d.moveTo(to.point, dragSteps)
	for dwells, busy := 0, true; err == nil && busy && dwells < maxDwells; dwells++ {
		if err = d.ask(to.doc, "dragging.dwell", &busy); err == nil {
			err = d.send(d.event("mouseMoved"))
		}
	}
	return err
}

// abandon lets go outside the page, so that nothing is dropped and no button stays held.
func (d *drag) abandon(cause error) error {
	if d.op.Sent {
		d.at = point{-1, -1}
		d.tab.root().Fire(cdp.Command{Method: "Input.cancelDragging"}, d.event("mouseReleased"))
	}
	return cause
}
