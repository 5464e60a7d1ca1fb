package page

import (
	"time"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/cdp"
	"yandex-browser-mcp/host/internal/keys"
)

// clickOptions has a left click as its zero value.
type clickOptions struct {
	button           string
	count, modifiers int
}

// CheckClick refuses a modifier that is not one.
func CheckClick(request broker.Click) error {
	_, err := keys.Modifiers(request.Modifiers)
	return err
}

// Click implements browser_click.
func (t *Tab) Click(op *Op, request broker.Click) (broker.Result, error) {
	modifiers, err := keys.Modifiers(request.Modifiers)
	if err != nil {
		return broker.Result{}, err
	}
	return t.act(op, func(a *action) error {
		a.askWindows()
		options := clickOptions{request.Button, request.ClickCount, modifiers}
		attempt := func() error {
			at, err := a.aimAt(request.Place, aimNeeds{Enabled: true})
			if err != nil {
				return err
			}
			a.summary = options.verb() + " " + at.mention
			return a.click(at, options)
		}
		for {
			// A match that was drawn anew between the aim and the guard has had no input, and can be looked for again.
			err := attempt()
			if op.Sent || time.Now().After(op.FindBy) || broker.IsRef(request.Target) || !broker.HasCode(err, broker.StaleRef) {
				return err
			}
		}
	})
}

func (o clickOptions) verb() string {
	switch {
	case o.button == "right" || o.button == "middle":
		return o.button + "-clicked"
	case o.count == 2:
		return "double-clicked"
	}
	return "clicked"
}

// click presses and releases, and fails unless the element that was aimed at got both.
func (a *action) click(at aim, options clickOptions) error {
	a.keepWindowBack()
	count := max(1, options.count)
	if !at.byPoint {
		if err := a.beginGuarding(at.element, count); err != nil {
			return err
		}
	}
	event := cdp.MouseEvent{Type: "mouseMoved", X: at.X, Y: at.Y, Modifiers: options.modifiers}
	commands := []cdp.Command{mouseCommand(event)}
	event.Button = firstOf(options.button, "left")
	held := map[string]int{"left": 1, "right": 2, "middle": 4}[event.Button]
	for event.ClickCount = 1; event.ClickCount <= count; event.ClickCount++ {
		event.Type, event.Buttons, event.Force = "mousePressed", held, 0.5
		commands = append(commands, mouseCommand(event))
		event.Type, event.Buttons, event.Force = "mouseReleased", 0, 0
		commands = append(commands, mouseCommand(event))
	}
	if err := a.send(commands...); err != nil || at.byPoint {
		return err
	}
	return a.checkPress(at)
}

func mouseCommand(event cdp.MouseEvent) cdp.Command {
	return cdp.Command{Method: "Input.dispatchMouseEvent", Params: event}
}

func (a *action) checkPress(at aim) error {
	for _, doc := range a.watched {
		if doc != at.doc {
			doc.fire("guard.disarm")
		}
	}
	var verdict struct {
		Outcome, Other string
		Picker         bool
	}
	if err := a.ask(at.doc, "guard.disarm", &verdict); err != nil {
		return err
	}
	if verdict.Picker {
		a.notes = append(a.notes, "its picker is the browser's own and cannot be clicked: set the value with browser_fill")
	}
	other := "something else"
	if verdict.Other != "" {
		other = at.doc.render(verdict.Other)
	}
	switch verdict.Outcome {
	case "missed":
		return broker.Errorf(broker.NotActionable,
			"the page changed just before the press, which would have hit %s instead of %s, so it was held back. "+
				"Nothing was clicked. Look again and retry.", other, at.mention)
	case "pressed":
		a.notes = append(a.notes, "the page removed it on the press, so it got no click event: check that this was enough")
	case "unseen":
		return broker.Errorf(broker.NotActionable,
			"%s did not get the press, which may have gone to a frame over it. Input was sent: check the page before you retry.", at.mention)
	case "torn":
		return broker.Errorf(broker.NotActionable,
			"%s got the press, but moved or was replaced before the click was complete; the rest was held back. "+
				"Input was sent: check the page before you retry.", at.mention)
	}
	return nil
}

// Hover implements browser_hover.
func (t *Tab) Hover(op *Op, request broker.Hover) (broker.Result, error) {
	return t.act(op, func(a *action) error {
		at, err := a.aimAt(request.Place, aimNeeds{})
		if err != nil {
			return err
		}
		a.summary = "hovered over " + at.mention
		return a.send(mouseCommand(cdp.MouseEvent{Type: "mouseMoved", X: at.X, Y: at.Y}))
	})
}
