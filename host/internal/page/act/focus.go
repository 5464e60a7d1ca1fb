package act

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"time"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/cdp"
	"yandex-browser-mcp/host/internal/keys"
	"yandex-browser-mcp/host/internal/page/dom"
	"yandex-browser-mcp/host/internal/page/script"
	"yandex-browser-mcp/host/internal/page/session"
)

const onMac = runtime.GOOS == "darwin"

// KeyTarget is the focused element, with a guard that keeps the next keys from any other.
type KeyTarget struct {
	Doc *dom.Document
	script.KeyTarget
	typing, roams bool
	stream        *keyStream
}

// KeyUse is what the keys are for.
type KeyUse = script.KeyUse

// focusTarget gives the focus to a target, or leaves it where it is if there is none.
func (a *Action) focusTarget(target string, use KeyUse) (KeyTarget, error) {
	if target == "" {
		focused, err := a.KeepFocus(use)
		dom.NoteNamed(a.Op.Ctx(), "", dom.Element{Doc: focused.Doc, ID: focused.ID})
		return focused, err
	}
	var at Aim
	var way KeyRoute
	err := a.Page.Retry(a.Op, target, func() error {
		found, err := a.Page.Locate(a.Op.Ctx(), target, false)
		if err == nil {
			at, way, err = a.AimKeys(found.Element, use)
		}
		return err
	})
	if err != nil {
		return KeyTarget{}, err
	}
	focused, err := a.TakeFocus(at, way, use)
	return focused, a.forestalled(err, "No key was sent")
}

// KeyRoute is the element to focus, or else says that a click must place the caret.
type KeyRoute struct {
	dom.Element
	byClick bool
}

// AimKeys checks that a person could reach the element, and finds what takes its keys, in a frame too.
func (a *Action) AimKeys(found dom.Element, use KeyUse) (Aim, KeyRoute, error) {
	ctx, doc := a.Op.Ctx(), found.Doc
	doc.LearnFrames(ctx)
	at, err := a.AimOnce(found, script.AimNeeds{Enabled: true, Keys: true, Typing: use.Typing})
	route := at.route
	for err == nil && route.Frame != "" {
		if doc, err = a.Page.DocumentOf(ctx, route.Frame); err == nil {
			doc.LearnFrames(ctx)
			route, err = script.RouteKeys(ctx, doc, 0, use.Typing)
		}
	}
	return at, KeyRoute{dom.Element{Doc: doc, ID: route.ID}, route.Click}, err
}

// TakeFocus gives the focus to what AimKeys found, and guards the keys that follow.
func (a *Action) TakeFocus(at Aim, way KeyRoute, use KeyUse) (KeyTarget, error) {
	a.Summary = "focused " + at.Mention + ", and stopped there: no key was sent"
	if way.byClick {
		if err := a.Click(at, ClickOptions{}); err != nil {
			return KeyTarget{}, err
		}
		return a.KeepFocus(use)
	}
	if err := a.Begin(); err != nil {
		return KeyTarget{}, err
	}
	target, err := a.openKeys(way.Element, use)
	if err != nil {
		return KeyTarget{}, err
	}
	// Keys go to the frame that the browser knows to be focused, and word of that takes a moment.
	for limit := time.Now().Add(dom.FrameTimeout); ; {
		focused, err := a.Page.FocusedDocument(a.Op.Ctx())
		switch {
		case err == nil && focused == way.Doc:
			return target, nil
		case time.Now().After(limit):
			return KeyTarget{}, broker.Errorf(broker.NotActionable, "the frame of %s does not keep the focus, so no key was sent. Click it first.", at.Mention)
		}
		if err := script.NextFrame(a.Op.Ctx(), way.Doc); err != nil {
			return KeyTarget{}, err
		}
	}
}

// KeepFocus guards the keys that follow for whatever has the focus.
func (a *Action) KeepFocus(use KeyUse) (KeyTarget, error) {
	doc, err := a.Page.FocusedDocument(a.Op.Ctx())
	if err != nil {
		return KeyTarget{}, err
	}
	return a.openKeys(dom.Element{Doc: doc}, use)
}

func (a *Action) openKeys(on dom.Element, use KeyUse) (KeyTarget, error) {
	a.releaseKeys()
	a.acted = on.Doc.FrameID
	for _, id := range []string{"", on.Doc.Session.ID} {
		if _, barred := a.keyBars[id]; !barred {
			a.keyBars[id] = session.BarKeys(a.Page.Session(id))
		}
	}
	opened, err := script.OpenKeys(a.Op.Ctx(), on.Doc, on.ID, use)
	for _, bar := range a.keyBars {
		err = cmp.Or(err, bar.Await(a.Op.Ctx()))
	}
	target := KeyTarget{Doc: on.Doc, KeyTarget: opened, typing: use.Typing, roams: use.Roams, stream: &keyStream{window: 1, frames: 1, witnessed: a.Effects().Witnessed}}
	target.Mention = on.Doc.Render(target.Mention)
	if use.Typing && !use.Roams && !target.Slow {
		target.stream.window = firstKeys
		if on.Doc.QuickAtKeys.Load() {
			target.stream.window = keysInFlight
		}
	}
	a.guarded = &target
	return target, err
}

// releaseKeys ends the guards of a KeyTarget that was not closed.
func (a *Action) releaseKeys() {
	if target := a.guarded; target != nil {
		for _, doc := range append(target.stream.barred, target.Doc) {
			_, _ = script.FinishKeys(a.Op.Ctx(), doc.NoWait(), nil, false)
		}
	}
	a.guarded = nil
}

// CloseKeys lifts the guards, and fails if they had to hold keys back.
func (a *Action) CloseKeys(target KeyTarget) (script.KeyOutcome, error) {
	return a.finishKeys(target, nil)
}

// finishKeys also reads typed back, unless it is nil.
func (a *Action) finishKeys(target KeyTarget, typed *string) (script.KeyOutcome, error) {
	s := target.stream
	outcome, err := script.FinishKeys(a.Op.Ctx(), a.After(target.Doc), typed, true)
	if err == nil && outcome.Stop == "stalled" {
		// No dialog has opened, or the call would have ended: the page was only busy.
		s.sent, s.acked, s.window = outcome.Entered, outcome.Entered, 1
		if err := a.sendStrokes(target); err != nil {
			return outcome, err
		}
		return a.finishKeys(target, typed)
	}
	if broker.HasCode(err, broker.DialogOpen) && !target.typing && a.unwitnessed(target.Doc, s.witnessed+s.sent) {
		return outcome, a.cutShort(err, s.progress(a.Effects().Witnessed-s.witnessed))
	}
	if err != nil {
		return outcome, err
	}
	outcome.MovedTo, outcome.Holds = target.Doc.Render(outcome.MovedTo), target.Doc.Render(outcome.Holds)
	outcome.Strayed = target.Doc.Render(outcome.Strayed)
	for _, doc := range s.barred {
		ctx, cancel := context.WithTimeout(a.Op.Ctx(), dom.FrameTimeout)
		if barred, err := script.FinishKeys(ctx, a.After(doc), nil, false); err == nil && barred.Stop != "" && outcome.Stop == "" {
			outcome.Stop, outcome.Strayed = "focus", doc.Render(barred.Strayed)+" in another frame"
		}
		cancel()
	}
	a.guarded = nil
	if outcome.Stop == "" {
		return outcome, nil
	}
	why := map[string]string{
		"focus":      "the page moved the focus from " + target.Mention + " to " + outcome.Strayed,
		"redrawn":    "the page drew " + target.Mention + " anew",
		"reused":     target.Mention + " came to stand for another record",
		"navigation": "the page began to navigate",
	}[outcome.Stop]
	return outcome, broker.Errorf(broker.NotActionable, "%s. %s, and the rest was held back: look again before you retry.",
		cmp.Or(why, "the page stood still for too long"), s.progress(outcome.Entered))
}

func keyStroke(events []keys.Event, size int) stroke {
	commands := make([]cdp.Command, len(events))
	for i, event := range events {
		commands[i] = cdp.Command{Method: "Input.dispatchKeyEvent", Params: event}
	}
	return stroke{commands, size}
}

// SendKey presses a key or a shortcut, by its name in browser_press, that many times. CloseKeys says whether all went in.
func (a *Action) SendKey(target KeyTarget, name string, times int) error {
	chord, err := keys.Parse(name, onMac)
	if err != nil {
		return err
	}
	size := 0
	if s := target.stream; !target.typing {
		size, s.total, s.unit = 1, s.total+times, "key"
	}
	return a.sendStrokes(target, slices.Repeat([]stroke{keyStroke(chord.Events(), size)}, times)...)
}
