package page

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/cdp"
	"yandex-browser-mcp/host/internal/keys"
	"yandex-browser-mcp/host/internal/pagetext"
)

// lateWriteMs is how long a page that fired no copy event may take to write to the clipboard by script.
const lateWriteMs = 250

const browserShortcuts = "F5 Control+F5 Control+R Control+T Control+W Control+L Control+F Control+Tab Alt+ArrowLeft Alt+ArrowRight"

// CheckPress refuses a key that is not one.
func CheckPress(request broker.Press) error {
	_, err := keys.Parse(request.Key, onMac)
	return err
}

// Press implements browser_press.
func (t *Tab) Press(op *Op, request broker.Press) (broker.Result, error) {
	chord, err := keys.Parse(request.Key, onMac)
	if err != nil {
		return broker.Result{}, err
	}
	return t.act(op, func(a *action) error {
		target, err := a.focusTarget(request.Target, keyUse{caret: "caret"})
		if err != nil {
			return err
		}
		defer target.doc.fire("keyboard.close", nil)
		a.summary = "pressed " + harmless(chord.String())
		if request.Repeat > 1 {
			a.summary += fmt.Sprintf(" %d times", request.Repeat)
		}
		a.summary += " in " + target.Mention
		if slices.Contains(strings.Fields(browserShortcuts), strings.Replace(chord.String(), "Meta", "Control", 1)) {
			a.notes = append(a.notes, "only the page gets this key, not the browser: for tabs, history and search use the other tools")
		}
		press := func() error { return a.send(slices.Repeat(keyCommands(chord.Events()), max(1, request.Repeat))...) }
		if chord.Clipboard() {
			err = a.reportCopy(target.doc, press)
		} else {
			err = press()
		}
		if err != nil {
			return err
		}
		outcome, err := a.closeKeys(target, nil)
		if outcome.MovedTo != "" {
			a.summary += "; the focus is now on " + outcome.MovedTo
		}
		return err
	})
}

// reportCopy notes what the page puts on the clipboard during press. The clipboard itself, which
// may hold something of the person's, is never read.
func (a *action) reportCopy(doc *document, press func() error) error {
	if err := doc.call(a.op.Ctx, "clipboard.watchCopy", nil); err != nil {
		return err
	}
	finishTap := a.tapClipboard(doc)
	text := ""
	err := press()
	if err == nil {
		err = a.ask(doc, "clipboard.takeCopy", &text)
	}
	wait := 0
	if text == "" {
		wait = lateWriteMs
	}
	text = firstOf(finishTap(wait), text)
	if err != nil {
		return err
	}
	if text == "" {
		a.notes = append(a.notes, "nothing was copied")
		return nil
	}
	a.notes = append(a.notes, "copied:")
	runes := []rune(strings.TrimRight(text, "\r\n"))
	for line := range strings.SplitSeq(pagetext.DefuseLines(string(runes[:min(len(runes), broker.DefaultMaxChars)])), "\n") {
		a.notes = append(a.notes, harmless(line))
	}
	if len(runes) > broker.DefaultMaxChars {
		a.notes = append(a.notes, fmt.Sprintf("… %d more characters: copy a smaller part", len(runes)-broker.DefaultMaxChars))
	}
	return nil
}

// tapClipboard returns the function that ends the tap and gives what the page wrote through navigator.clipboard.
func (a *action) tapClipboard(doc *document) (finish func(waitMs int) string) {
	call := cdp.FunctionCall{}
	a.tab.inspect(func(attached *attachment) {
		if f := attached.frames[doc.frameID]; f != nil && f.world == doc.world {
			call.UniqueContextID = f.page.UniqueID
		}
	})
	var tap cdp.Evaluation
	if doc.call(a.op.Ctx, "clipboard.tapSource", &call.FunctionDeclaration) != nil ||
		doc.session.Call(a.op.Ctx, "Runtime.callFunctionOn", call, &tap) != nil {
		return func(int) string { return "" }
	}
	return func(waitMs int) (text string) {
		defer doc.releaseObjects(tap.Result.ObjectID)
		var written cdp.Evaluation
		// A tap that cannot be finished removes itself, and has seen nothing.
		_ = doc.session.Call(a.op.Ctx, "Runtime.callFunctionOn", cdp.FunctionCall{
			FunctionDeclaration: `function(ms){return this.finish(ms)}`, ObjectID: tap.Result.ObjectID,
			Arguments: []cdp.Argument{{Value: waitMs}}, AwaitPromise: true,
		}, &written)
		_ = json.Unmarshal(written.Result.Value, &text)
		return text
	}
}
