// Package grid fills the cells of grids and sheets, and reads a sheet on a canvas. The page script decides each input.
package grid

import (
	"encoding/json"
	"errors"
	"time"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/page/act"
	"yandex-browser-mcp/host/internal/page/dom"
	"yandex-browser-mcp/host/internal/page/script"
	"yandex-browser-mcp/host/internal/page/session"
)

const (
	// aimPatience is how long a cell may take to come to rest under the mouse.
	aimPatience = 1500 * time.Millisecond
	// lastWord is the time that is kept for saying how far the work has come.
	lastWord = 1500 * time.Millisecond
)

// Setter gives a field of any kind its value.
type Setter func(a *act.Action, field dom.Element, value string) error

type work struct {
	*act.Action
	doc *dom.Document
	set Setter
}

// run delivers the inputs that the script asks for, from its first answer to its ending.
func (w work) run(step script.GridStep, err error) (script.GridEnding, error) {
	// What a single click has to remark is moot once the cell has been read back.
	notes := w.Notes
	defer func() { w.Notes = notes }()
	progress := ""
	var refusal error
	for err == nil && step.Ending == nil {
		progress = step.Progress
		// A block stops between two cells, with no editor open.
		if progress != "" && step.Input == "click" && time.Until(w.Op.Deadline()) < lastWord {
			err = broker.Errorf(broker.Timeout, "the time ran out. Call again: cells that have their values are passed over.")
			break
		}
		var answer json.RawMessage
		answer, err = w.deliver(step)
		switch {
		case err == nil:
			step, err = script.NextGridStep(w.Op.Ctx(), w.After(w.doc), answer, nil)
		case broker.HasCode(err, broker.NotActionable), broker.HasCode(err, broker.StaleRef), broker.HasCode(err, broker.BadArgument), broker.HasCode(err, broker.NotFound):
			// Its refs are ready, and would be defused if they came back as the page's text.
			refusal = err
			step, err = script.NextGridStep(w.Op.Ctx(), w.After(w.doc), nil, &broker.Error{Code: broker.AsError(err).Code, Message: undelivered})
		}
	}
	if err != nil && refusal != nil && broker.AsError(err).Message == undelivered {
		err = refusal
	}
	if err == nil {
		return *step.Ending, nil
	}
	if errors.Is(err, session.ErrDocumentGone) {
		err = broker.Errorf(broker.NotActionable, "the page navigated before the cell could be read back. Look at what it shows now.")
	}
	if coded, ok := errors.AsType[*broker.Error](err); ok && progress != "" {
		err = broker.Errorf(coded.Code, "%s: %s", w.doc.Render(progress), coded.Message)
	}
	return script.GridEnding{}, err
}

const undelivered = "undelivered"

func (w work) deliver(step script.GridStep) (json.RawMessage, error) {
	element := dom.Element{Doc: w.doc, ID: step.ID}
	switch step.Input {
	case "click":
		return nil, w.click(element, step)
	case "set":
		return nil, w.set(w.Action, element, step.Text)
	case "lend":
		return nil, w.LendClipboard(w.doc, step.Text)
	case "taken":
		return w.Copied(w.doc, step.Times)
	case "quiet":
		if err := w.Begin(); err != nil {
			return nil, err
		}
		return nil, w.AwaitQuiet(w.doc)
	}
	return nil, w.keys(element, step)
}

func (w work) keys(focused dom.Element, step script.GridStep) error {
	use := act.KeyUse{Typing: step.Input != "press", Caret: "caret"}
	if use.Roams = !use.Typing; step.Input == "replace" {
		use.Caret = "all"
	}
	target, err := w.TakeFocus(act.Aim{Mention: "the grid"}, act.KeyRoute{Element: focused}, use)
	switch {
	case err != nil:
	case use.Typing:
		err = w.SendText(target, step.Text)
	default:
		err = w.SendKey(target, step.Text, step.Times)
	}
	if err == nil {
		_, err = w.CloseKeys(target)
	}
	return err
}

func (w work) click(cell dom.Element, step script.GridStep) error {
	for limit := time.Now().Add(aimPatience); ; {
		at, err := w.AimOnce(cell, script.AimNeeds{Enabled: true})
		if err == nil {
			at.X += step.Shift
			return w.Click(at, act.Clicks(step.Times))
		}
		if !broker.HasCode(err, broker.NotActionable) || time.Now().After(limit) {
			return err
		}
		if err := script.AwaitChange(w.Op.Ctx(), w.doc, dom.Recheck); err != nil {
			return err
		}
	}
}
