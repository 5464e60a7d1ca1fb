package act

import (
	"cmp"
	"errors"
	"time"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/cdp"
	"yandex-browser-mcp/host/internal/keys"
	"yandex-browser-mcp/host/internal/page/dom"
	"yandex-browser-mcp/host/internal/page/script"
	"yandex-browser-mcp/host/internal/page/session"
)

// ClickOptions has a left click as its zero value.
type ClickOptions struct {
	button           string
	count, modifiers int
}

// Clicks is that many left clicks.
func Clicks(count int) ClickOptions { return ClickOptions{count: count} }

// CheckClick refuses a modifier that is not one.
func CheckClick(request broker.Click) error {
	_, err := keys.Modifiers(request.Modifiers)
	return err
}

// Click implements browser_click.
func Click(p *dom.Page, op *session.Op, request broker.Click) (broker.Result, error) {
	modifiers, err := keys.Modifiers(request.Modifiers)
	if err != nil {
		return broker.Result{}, err
	}
	return Run(p, op, func(a *Action) error {
		a.askWindows()
		options := ClickOptions{request.Button, request.ClickCount, modifiers}
		attempt := func() error {
			at, err := a.AimAt(request.Place, script.AimNeeds{Enabled: true})
			if err != nil {
				return err
			}
			a.Did(options.verb() + " " + at.Mention)
			return a.Click(at, options)
		}
		for {
			// A match that was drawn anew between the aim and the guard has had no input, and can be looked for again.
			err := attempt()
			// A page that is still laying itself out may move it from under the press, which then reaches nothing.
			if _, missed := errors.AsType[missedPress](err); missed && broker.IsDescription(request.Target) && time.Now().Before(op.FindBy()) {
				continue
			}
			if op.Sent() || time.Now().After(op.FindBy()) || broker.IsRef(request.Target) || !broker.HasCode(err, broker.StaleRef) {
				return err
			}
		}
	})
}

func (o ClickOptions) verb() string {
	switch {
	case o.button == "right" || o.button == "middle":
		return o.button + "-clicked"
	case o.count == 2:
		return "double-clicked"
	}
	return "clicked"
}

// Click presses and releases, and fails unless the element that was aimed at got both.
func (a *Action) Click(at Aim, options ClickOptions) error {
	a.keepWindowBack()
	a.onCanvas = a.onCanvas || at.OnCanvas
	err := a.clickOnce(at, options)
	if errors.Is(err, errPressLost) {
		return a.clickOnce(at, options)
	}
	return err
}

// errPressLost is of a press that did nothing, and will get through if it is sent again.
var errPressLost = broker.Errorf(broker.NotActionable, "the page was not ready for the press. Nothing was clicked. Call again.")

// missedPress is the error of a press that was held back from another element.
type missedPress struct{ coded *broker.Error }

func (m missedPress) Error() string { return m.coded.Error() }
func (m missedPress) Unwrap() error { return m.coded }

func (a *Action) clickOnce(at Aim, options ClickOptions) error {
	count, witnessed := max(1, options.count), a.Effects().Witnessed
	if !at.ByPoint {
		if err := a.beginGuarding(at.Element, count); err != nil {
			return err
		}
	}
	event := cdp.MouseEvent{Type: "mouseMoved", X: at.X, Y: at.Y, Modifiers: options.modifiers}
	commands := []cdp.Command{mouseCommand(event)}
	event.Button = cmp.Or(options.button, "left")
	held := map[string]int{"left": 1, "right": 2, "middle": 4}[event.Button]
	for event.ClickCount = 1; event.ClickCount <= count; event.ClickCount++ {
		event.Type, event.Buttons, event.Force = "mousePressed", held, 0.5
		commands = append(commands, mouseCommand(event))
		event.Type, event.Buttons, event.Force = "mouseReleased", 0, 0
		commands = append(commands, mouseCommand(event))
	}
	err := a.Send(commands...)
	if at.ByPoint {
		return err
	}
	if err == nil {
		err = a.checkPress(at)
	}
	switch {
	case !broker.HasCode(err, broker.DialogOpen):
	case a.unwitnessed(at.Doc, witnessed+1):
		return heldBack{broker.Errorf(broker.DialogOpen, "%s It opened before the press, so %s got none.", broker.AsError(err).Message, at.Mention)}
	case a.unwitnessed(at.Doc, witnessed+2):
		// The dialog may be the element's own answer to the press, so this is no failure.
		a.Notes = append(a.Notes, "a dialog opened after the press, so it may have got no click event: answer, then check that this was enough")
	}
	return err
}

func mouseCommand(event cdp.MouseEvent) cdp.Command {
	return cdp.Command{Method: "Input.dispatchMouseEvent", Params: event}
}

func (a *Action) checkPress(at Aim) error {
	for _, doc := range a.watched {
		if doc != at.Doc {
			_, _ = script.DisarmPress(a.Op.Ctx(), doc.NoWait())
		}
	}
	verdict, err := script.DisarmPress(a.Op.Ctx(), a.After(at.Doc))
	if err != nil {
		return err
	}
	if verdict.Picker {
		a.Notes = append(a.Notes, "its picker is the browser's own and cannot be clicked: set the value with browser_fill")
	}
	other := "something else"
	if verdict.Other != "" {
		other = at.Doc.Render(verdict.Other)
	}
	switch verdict.Outcome {
	case "missed":
		return missedPress{broker.Errorf(broker.NotActionable,
			"the page changed just before the press, which would have hit %s instead of %s, so it was held back. "+
				"Nothing was clicked. Look again and retry.", other, at.Mention)}
	case "pressed":
		a.Notes = append(a.Notes, "the page removed it on the press, so it got no click event: check that this was enough")
	case "covered":
		a.Notes = append(a.Notes, "the page opened something over it on the press, so it got no click event: check that this was enough")
	case "once":
		a.Notes = append(a.Notes, "the first click put something else under the pointer, so the second was held back")
	case "stalled", "dropped":
		return errPressLost
	case "unseen":
		if len(a.Page.Unanswered()) > 0 {
			return broker.Errorf(broker.NotActionable, "%s did not get the press, and a request is unanswered: the browser may be asking the user to sign in "+
				"(use browser_handover), or a frame lies over it. Input was sent: check the page before you retry.", at.Mention)
		}
		return broker.Errorf(broker.NotActionable,
			"%s did not get the press, which may have gone to a frame over it. Input was sent: check the page before you retry.", at.Mention)
	case "torn":
		return broker.Errorf(broker.NotActionable,
			"%s got the press, but moved or was replaced before the click was complete; the rest was held back. "+
				"Input was sent: check the page before you retry.", at.Mention)
	}
	return nil
}

// Hover implements browser_hover.
func Hover(p *dom.Page, op *session.Op, request broker.Hover) (broker.Result, error) {
	return Run(p, op, func(a *Action) error {
		at, err := a.AimAt(request.Place, script.AimNeeds{})
		if err != nil {
			return err
		}
		a.Did("hovered over " + at.Mention)
		return a.Send(mouseCommand(cdp.MouseEvent{Type: "mouseMoved", X: at.X, Y: at.Y}))
	})
}
