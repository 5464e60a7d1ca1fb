package page

import (
	"runtime"
	"time"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/cdp"
	"yandex-browser-mcp/host/internal/keys"
)

const onMac = runtime.GOOS == "darwin"

// keyTarget is the focused element, with a guard that keeps the next keys from any other.
type keyTarget struct {
	doc     *document
	Mention string
	// CaretByKeys is set where only shortcuts can move the caret, as in an editor.
	CaretByKeys                                       bool
	Editable, Rich, Empty, Password, SingleLine, Slow bool
}

// keyOutcome is what became of the keys. Its texts are ready to be shown.
type keyOutcome struct {
	Strayed, MovedTo string
	Begun            bool
	// Line is the field as a snapshot has it now.
	Line string
	// Holds is set when the field holds something else than was typed, and Lacking when that is more than formatting.
	Holds   string
	Lacking bool
}

// keyUse is what the keys are for. caret is start, end, all or caret.
type keyUse struct {
	typing bool
	caret  string
}

// focusTarget gives the focus to a target, or leaves it where it is if there is none.
func (a *action) focusTarget(target string, use keyUse) (keyTarget, error) {
	if target == "" {
		return a.keepFocus(use)
	}
	var at aim
	var way keyRoute
	err := a.tab.retry(a.op, target, func() error {
		found, err := a.tab.locate(a.op.Ctx, target, false)
		if err == nil {
			at, way, err = a.aimKeys(found.element, use)
		}
		return err
	})
	if err != nil {
		return keyTarget{}, err
	}
	return a.takeFocus(at, way, use)
}

// keyRoute is the element to focus, or else says that a click must place the caret.
type keyRoute struct {
	element
	byClick bool
}

// aimKeys checks that a person could reach the element, and finds what takes its keys, in a frame too.
func (a *action) aimKeys(found element, use keyUse) (aim, keyRoute, error) {
	at, err := a.aimOnce(found, aimNeeds{Enabled: true})
	for err == nil {
		var route struct {
			ID    int
			Frame string
			Click bool
		}
		found.doc.learnFrames(a.op.Ctx)
		if err = found.doc.call(a.op.Ctx, "keyboard.route", &route, found.id, use.typing); err != nil || route.Frame == "" {
			return at, keyRoute{element{found.doc, route.ID}, route.Click}, err
		}
		found = element{}
		found.doc, err = a.tab.documentOf(a.op.Ctx, route.Frame)
	}
	return at, keyRoute{}, err
}

func (a *action) takeFocus(at aim, way keyRoute, use keyUse) (keyTarget, error) {
	a.summary = "focused " + at.mention + ", and stopped there: no key was sent"
	if way.byClick {
		if err := a.click(at, clickOptions{}); err != nil {
			return keyTarget{}, err
		}
		return a.keepFocus(use)
	}
	if err := a.begin(); err != nil {
		return keyTarget{}, err
	}
	target, err := a.openKeys(way.element, use)
	if err != nil {
		return keyTarget{}, err
	}
	// Keys go to the frame that the browser knows to be focused, and word of that takes a moment.
	for limit := time.Now().Add(frameTimeout); ; {
		focused, err := a.tab.focusedDocument(a.op.Ctx)
		switch {
		case err == nil && focused == way.doc:
			return target, nil
		case time.Now().After(limit):
			way.doc.fire("keyboard.close", nil)
			return keyTarget{}, broker.Errorf(broker.NotActionable, "the frame of %s does not keep the focus, so no key was sent. Click it first.", at.mention)
		}
		if err := way.doc.call(a.op.Ctx, "clock.nextFrame", nil); err != nil {
			return keyTarget{}, err
		}
	}
}

func (a *action) keepFocus(use keyUse) (keyTarget, error) {
	doc, err := a.tab.focusedDocument(a.op.Ctx)
	if err != nil {
		return keyTarget{}, err
	}
	return a.openKeys(element{doc: doc}, use)
}

func (a *action) openKeys(on element, use keyUse) (keyTarget, error) {
	a.acted = on.doc.frameID
	target := keyTarget{doc: on.doc}
	err := on.doc.call(a.op.Ctx, "keyboard.open", &target, on.id, use.typing, use.caret)
	target.Mention = on.doc.render(target.Mention)
	return target, err
}

// closeKeys lifts the guard, and fails if it had to hold keys back. typed is nil for keys that are not text.
func (a *action) closeKeys(target keyTarget, typed *string) (keyOutcome, error) {
	var outcome keyOutcome
	if err := a.ask(target.doc, "keyboard.close", &outcome, typed); err != nil {
		return outcome, err
	}
	outcome.MovedTo, outcome.Holds = target.doc.render(outcome.MovedTo), target.doc.render(outcome.Holds)
	if outcome.Strayed == "" {
		a.evident = append(a.evident, target.doc.render(outcome.Line))
		return outcome, nil
	}
	held := "Nothing was typed"
	if outcome.Begun {
		held = "Part of the text was typed, and the rest was held back"
	}
	return outcome, broker.Errorf(broker.NotActionable, "the page moved the focus from %s to %s. %s: look again before you retry.",
		target.Mention, target.doc.render(outcome.Strayed), held)
}

func keyCommands(events []keys.Event) []cdp.Command {
	commands := make([]cdp.Command, len(events))
	for i, event := range events {
		commands[i] = cdp.Command{Method: "Input.dispatchKeyEvent", Params: event}
	}
	return commands
}

// pressNamed presses one of our own shortcuts.
func (a *action) pressNamed(name string) error {
	chord, err := keys.Parse(name, onMac)
	if err != nil {
		return err
	}
	return a.send(keyCommands(chord.Events())...)
}
