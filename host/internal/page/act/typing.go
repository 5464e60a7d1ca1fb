package act

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"unicode/utf8"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/cdp"
	"yandex-browser-mcp/host/internal/keys"
	"yandex-browser-mcp/host/internal/page/dom"
	"yandex-browser-mcp/host/internal/page/script"
	"yandex-browser-mcp/host/internal/page/session"
)

// Type implements browser_type.
func Type(p *dom.Page, op *session.Op, request broker.Type) (broker.Result, error) {
	use := KeyUse{Typing: true, Caret: cmp.Or(request.At, "end")}
	if request.Replace {
		use.Caret = "all"
	} else if request.At == "" && request.Target == "" {
		use.Caret = "caret"
	}
	return Run(p, op, func(a *Action) error {
		target, err := a.focusTarget(request.Target, use)
		if err != nil {
			return err
		}
		verb := "typed"
		if request.Paste {
			verb = "pasted"
		}
		a.Did(verb + " into " + target.Mention)
		outcome, err := a.Enter(target, request.Text, use.Caret, request.Paste)
		// The boxes of a code may send it by themselves at its last key.
		if errors.Is(err, session.ErrDocumentGone) {
			a.Summary += ", and the page navigated at the last key"
		}
		if err != nil {
			return withoutEnter(err, request.Submit)
		}
		switch {
		case outcome.Holds != "":
			a.Summary += ", which shows it as " + outcome.Holds
		case outcome.MovedTo != "":
			a.Summary += "; the focus is now on " + outcome.MovedTo
		case !target.Editable && !request.Paste:
			a.Summary += ", which is not a text field"
		}
		if request.Submit {
			return a.submit(target, outcome)
		}
		a.Verify = func() error { return a.readBackAgain(target) }
		return nil
	})
}

// submit presses Enter in the field that took the text, once the page has had its say on that.
func (a *Action) submit(target KeyTarget, outcome script.KeyOutcome) error {
	err := a.AwaitQuiet(target.Doc)
	if err == nil {
		err = a.readBackAgain(target)
	}
	if err == nil {
		target, err = a.KeepFocus(KeyUse{Caret: "caret"})
	}
	if err == nil && outcome.ID != 0 && target.ID != outcome.ID {
		err = broker.Errorf(broker.NotActionable, "the text went in, but the page then moved the focus to %s.", target.Mention)
	}
	if errors.Is(err, session.ErrDocumentGone) || broker.HasCode(err, broker.DialogOpen) {
		err = heldBack{broker.Errorf(broker.NotActionable, "the text went in, but the page then %s.", a.howItCutIn())}
	}
	if err != nil {
		return withoutEnter(err, true)
	}
	const entered = ", then pressed Enter"
	a.Summary, a.asked = a.Summary+entered, a.asked+entered
	if err := a.SendKey(target, "Enter", 1); err != nil {
		return err
	}
	_, err = a.CloseKeys(target)
	return withoutEnter(err, broker.HasCode(err, broker.NotActionable))
}

func (a *Action) howItCutIn() string {
	if dialog := a.Page.Dialog(); dialog != nil {
		return "opened " + dialog.String() + ", which waits for browser_dialog"
	}
	return "navigated"
}

func withoutEnter(err error, asked bool) error {
	coded, ok := errors.AsType[*broker.Error](err)
	if !ok || !asked {
		return err
	}
	return heldBack{broker.Errorf(coded.Code, "%s Enter was not pressed.", coded.Message)}
}

// readBackAgain is for a page that takes its time to clamp or revert a value.
func (a *Action) readBackAgain(target KeyTarget) error {
	if a.keptText {
		return nil
	}
	read, err := script.ReadBackAgain(a.Op.Ctx(), a.After(target.Doc))
	if err == nil && read.Wrong {
		return errHolds(target, target.Doc.Render(read.Holds))
	}
	return err
}

func errHolds(target KeyTarget, holds string) error {
	return broker.Errorf(broker.NotActionable, "%s holds %s after typing, which is not the text. See whether the page says why, and correct it.", target.Mention, holds)
}

// Enter puts text into the focused element, and fails unless that then holds it.
func (a *Action) Enter(target KeyTarget, text, caret string, paste bool) (outcome script.KeyOutcome, err error) {
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
	// An inserted line break submits a single-line field's form.
	if target.SingleLine && !paste && strings.Contains(text, "\n") {
		text = asOneLine(text)
		a.Notes = append(a.Notes, "the field has one line, so line breaks became spaces")
	}
	if target.Password {
		a.Page.RememberSecrets(text)
	}
	if target.Number {
		if text, err = script.SpellNumber(a.Op.Ctx(), target.Doc, text); err != nil {
			return outcome, err
		}
	}
	typed := &text
	target.stream.total, target.stream.unit = utf8.RuneCountInString(text), "character"
	err = a.placeCaret(target, caret, text == "")
	switch {
	case err != nil:
	case paste:
		typed, err = a.paste(target, text)
	default:
		err = a.sendText(target, text)
	}
	if err != nil {
		return outcome, err
	}
	outcome, err = a.finishKeys(target, typed)
	if unseen := errors.Is(err, session.ErrDocumentGone) && !target.Slow || broker.HasCode(err, broker.DialogOpen); unseen && !isHeldBack(err) {
		return outcome, a.cutShort(err, "At most "+target.stream.progress(target.stream.sent))
	}
	for _, spelling := range outcome.Spellings {
		if err != nil || !outcome.Wrong {
			break
		}
		retried, retryErr := a.insertInstead(target, spelling, text)
		// A field that the page has given a value of its own is no mask's, and gets nothing more.
		if broker.HasCode(retryErr, broker.StaleRef) {
			break
		}
		outcome, err = retried, retryErr
	}
	if err == nil && outcome.Wrong {
		err = errHolds(target, outcome.Holds)
	}
	return outcome, err
}

// insertInstead is for a mask, which may garble keys and yet understand the value in one piece.
func (a *Action) insertInstead(field KeyTarget, spelling, meant string) (script.KeyOutcome, error) {
	target, err := a.openKeys(dom.Element{Doc: field.Doc, ID: field.ID}, KeyUse{Typing: true, Caret: "all"})
	target.stream.total, target.stream.unit = utf8.RuneCountInString(spelling), "character"
	if err == nil {
		err = a.placeCaret(target, "all", spelling == "")
	}
	if err == nil {
		err = a.sendStrokes(target, insertStroke(spelling))
	}
	if err != nil {
		return script.KeyOutcome{}, err
	}
	return a.finishKeys(target, &meant)
}

func asOneLine(text string) string {
	return strings.ReplaceAll(strings.TrimRight(text, "\n"), "\n", " ")
}

func (a *Action) placeCaret(target KeyTarget, caret string, clearing bool) error {
	if err := a.Begin(); err != nil {
		return err
	}
	if target.CaretByKeys {
		shortcuts := map[string]string{"all": "Control+A", "start": "Control+Home", "end": "Control+End"}
		if onMac {
			shortcuts["start"], shortcuts["end"] = "Meta+ArrowUp", "Meta+ArrowDown"
		}
		if err := a.SendKey(target, shortcuts[caret], 1); err != nil {
			return err
		}
		// Editors learn of the selection from an event that comes later.
		if err := script.NextFrame(a.Op.Ctx(), target.Doc); err != nil {
			return err
		}
	}
	if caret == "all" && clearing && !target.Empty {
		return a.SendKey(target, "Backspace", 1)
	}
	return nil
}

// SendText types at the caret and reads nothing back. CloseKeys says whether all went in.
func (a *Action) SendText(target KeyTarget, text string) error {
	target.stream.total, target.stream.unit = target.stream.total+utf8.RuneCountInString(text), "character"
	return a.sendText(target, text)
}

func (a *Action) sendText(target KeyTarget, text string) error {
	if text != "" && (target.Code || target.Rich && strings.Contains(text, "\n")) {
		if err := a.LendClipboard(target.Doc, text); err != nil {
			return err
		}
		if pasted, err := script.PasteIntoEditor(a.Op.Ctx(), a.After(target.Doc), text); err != nil || pasted {
			return err
		}
		return a.sendStrokes(target, insertStroke(text))
	}
	var strokes []stroke
	for i, run := range keys.Typing(text) {
		if run.Insert == "" {
			const downAndUp = 2
			for key := range slices.Chunk(run.Events, downAndUp) {
				strokes = append(strokes, keyStroke(key, utf8.RuneCountInString(key[0].Text)))
			}
			continue
		}
		if i == 0 && !target.Editable {
			return broker.Errorf(broker.NotActionable,
				"the focus is on %s, which is not a text field, so this text cannot be inserted. Target a field, or pass paste=true.", target.Mention)
		}
		strokes = append(strokes, insertStroke(run.Insert))
	}
	return a.sendStrokes(target, strokes...)
}

func insertStroke(text string) stroke {
	return stroke{[]cdp.Command{{Method: "Input.insertText", Params: cdp.Params{"text": text}}}, utf8.RuneCountInString(text)}
}

// paste returns the text that the field should now hold, or nil if the page took the paste itself.
func (a *Action) paste(target KeyTarget, text string) (*string, error) {
	if err := a.LendClipboard(target.Doc, text); err != nil {
		return nil, err
	}
	if taken, err := script.Paste(a.Op.Ctx(), a.After(target.Doc), text); err != nil || taken {
		return nil, err
	}
	if !target.Editable {
		a.Notes = append(a.Notes, "the page did not say that it took the paste: check the result")
		return nil, nil
	}
	if target.SingleLine {
		text = asOneLine(text)
	}
	return &text, a.sendStrokes(target, insertStroke(text))
}
