package page

import (
	"slices"
	"strings"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/cdp"
	"yandex-browser-mcp/host/internal/keys"
)

// Type implements browser_type.
func (t *Tab) Type(op *Op, request broker.Type) (broker.Result, error) {
	use := keyUse{typing: true, caret: firstOf(request.At, "end")}
	if request.Replace {
		use.caret = "all"
	} else if request.At == "" && request.Target == "" {
		use.caret = "caret"
	}
	return t.act(op, func(a *action) error {
		target, err := a.focusTarget(request.Target, use)
		if err != nil {
			return err
		}
		verb := "typed"
		if request.Paste {
			verb = "pasted"
		}
		a.summary = verb + " into " + target.Mention + ", perhaps not all of the text: the page cut in"
		outcome, err := a.enter(target, request.Text, use.caret, request.Paste)
		if err != nil {
			return err
		}
		a.summary = verb + " into " + target.Mention
		switch {
		case outcome.Lacking && request.Submit:
			return broker.Errorf(broker.NotActionable,
				"%s holds %s after typing, which is not the text, so Enter was not pressed. Correct it, or press Enter with browser_press.",
				target.Mention, outcome.Holds)
		case outcome.Holds != "":
			a.summary += ", but it now holds " + outcome.Holds
		case outcome.MovedTo != "":
			a.summary += "; the focus is now on " + outcome.MovedTo
		case !target.Editable && !request.Paste:
			a.summary += ", which is not a text field"
		}
		if !request.Submit {
			return nil
		}
		a.summary += ", then pressed Enter"
		return a.pressNamed("Enter")
	})
}

// enter puts text into the focused element and reads it back.
func (a *action) enter(target keyTarget, text, caret string, paste bool) (keyOutcome, error) {
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
	// An inserted line break submits a single-line field's form.
	if target.SingleLine && !paste && strings.Contains(text, "\n") {
		text = asOneLine(text)
		a.notes = append(a.notes, "the field has one line, so line breaks became spaces")
	}
	if target.Password {
		a.tab.rememberSecrets(text)
	}
	err := a.placeCaret(target, caret, text == "")
	typed := &text
	switch {
	case err != nil:
	case paste:
		typed, err = a.paste(target, text)
	default:
		err = a.typeKeys(target, text)
	}
	if err != nil {
		target.doc.fire("keyboard.close", nil)
		return keyOutcome{}, err
	}
	return a.closeKeys(target, typed)
}

func asOneLine(text string) string {
	return strings.ReplaceAll(strings.TrimRight(text, "\n"), "\n", " ")
}

func (a *action) placeCaret(target keyTarget, caret string, clearing bool) error {
	if err := a.begin(); err != nil {
		return err
	}
	if target.CaretByKeys {
		shortcuts := map[string]string{"all": "Control+A", "start": "Control+Home", "end": "Control+End"}
		if onMac {
			shortcuts["start"], shortcuts["end"] = "Meta+ArrowUp", "Meta+ArrowDown"
		}
		if err := a.pressNamed(shortcuts[caret]); err != nil {
			return err
		}
		// Editors learn of the selection from an event that comes later.
		if err := target.doc.call(a.op.Ctx, "clock.nextFrame", nil); err != nil {
			return err
		}
	}
	if caret == "all" && clearing && !target.Empty {
		return a.pressNamed("Backspace")
	}
	return nil
}

func (a *action) typeKeys(target keyTarget, text string) error {
	strokes := keys.Typing(text)
	if !target.Editable && len(strokes) > 0 && strokes[0].Insert != "" {
		return broker.Errorf(broker.NotActionable,
			"the focus is on %s, which is not a text field, so this text cannot be inserted. Target a field, or pass paste=true.", target.Mention)
	}
	for _, stroke := range strokes {
		var err error
		switch {
		case stroke.Insert == "":
			err = a.pressKeys(target, stroke.Events)
		case target.Rich && strings.Trim(stroke.Insert, "\n") == "":
			err = a.breakLines(target, len(stroke.Insert))
		default:
			err = a.send(insertCommand(stroke.Insert))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (a *action) pressKeys(target keyTarget, events []keys.Event) error {
	if !target.Slow {
		return a.send(keyCommands(events)...)
	}
	const downAndUp = 2
	for key := range slices.Chunk(keyCommands(events), downAndUp) {
		err := a.send(key...)
		if err == nil {
			err = a.ask(target.doc, "clock.nextFrame", nil)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (a *action) breakLines(target keyTarget, lines int) error {
	for range lines {
		pasted := false
		err := a.ask(target.doc, "clipboard.pasteLineBreak", &pasted)
		if err == nil && !pasted {
			err = a.send(insertCommand("\n"))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func insertCommand(text string) cdp.Command {
	return cdp.Command{Method: "Input.insertText", Params: cdp.Params{"text": text}}
}

// paste returns the text that the field should now hold, or nil if the page took the paste itself.
func (a *action) paste(target keyTarget, text string) (*string, error) {
	taken := false
	if err := a.ask(target.doc, "clipboard.paste", &taken, text); err != nil || taken {
		return nil, err
	}
	if !target.Editable {
		a.notes = append(a.notes, "the page did not say that it took the paste: check the result")
		return nil, nil
	}
	if target.SingleLine {
		text = asOneLine(text)
	}
	return &text, a.send(insertCommand(text))
}
