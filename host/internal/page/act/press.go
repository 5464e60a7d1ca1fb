package act

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/cdp"
	"yandex-browser-mcp/host/internal/keys"
	"yandex-browser-mcp/host/internal/page/dom"
	"yandex-browser-mcp/host/internal/page/script"
	"yandex-browser-mcp/host/internal/page/session"
	"yandex-browser-mcp/host/internal/pagetext"
	"yandex-browser-mcp/internal/lazy"
)

// lateWriteMs is how long a page that fired no copy event may take to write to the clipboard by script.
const lateWriteMs = 250

const browserShortcuts = "F5 Control+F5 Control+R Control+T Control+W Control+L Control+F Control+Tab Alt+ArrowLeft Alt+ArrowRight"

// movesFocus matches the keys whose repeats are meant for wherever the last one took the focus.
var movesFocus = lazy.Regexp(`(^|\+)(Tab|F6|Arrow\w+|Page\w+|Home|End)$`)

// CheckPress refuses a key that is not one.
func CheckPress(request broker.Press) error {
	_, err := keys.Parse(request.Key, onMac)
	return err
}

// Press implements browser_press.
func Press(p *dom.Page, op *session.Op, request broker.Press) (broker.Result, error) {
	chord, err := keys.Parse(request.Key, onMac)
	if err != nil {
		return broker.Result{}, err
	}
	return Run(p, op, func(a *Action) error {
		target, err := a.focusTarget(request.Target, KeyUse{Caret: "caret", Roams: movesFocus().MatchString(chord.String())})
		if err != nil {
			return err
		}
		a.Summary = "pressed " + pagetext.Harmless(chord.String())
		if request.Repeat > 1 {
			a.Summary += fmt.Sprintf(" %d times", request.Repeat)
		}
		a.Did(a.Summary + " in " + target.Mention)
		if slices.Contains(strings.Fields(browserShortcuts), strings.Replace(chord.String(), "Meta", "Control", 1)) {
			a.Notes = append(a.Notes, "only the page gets this key, not the browser: for tabs, history and search use the other tools")
		}
		press := func() error { return a.SendKey(target, request.Key, max(1, request.Repeat)) }
		if chord.Clipboard() {
			err = a.reportCopy(target.Doc, press)
		} else {
			err = press()
		}
		if err != nil {
			return err
		}
		outcome, err := a.CloseKeys(target)
		if outcome.MovedTo != "" {
			a.Summary += "; the focus is now on " + outcome.MovedTo
		}
		return err
	})
}

// reportCopy notes what the page puts on the clipboard during press. The clipboard itself, which
// may hold something of the person's, is never read.
func (a *Action) reportCopy(doc *dom.Document, press func() error) error {
	if err := script.WatchCopy(a.Op.Ctx(), doc); err != nil {
		return err
	}
	finishTap := a.tapClipboard(doc)
	text := ""
	err := press()
	if err == nil {
		text, err = script.TakeCopy(a.Op.Ctx(), a.After(doc))
	}
	wait := 0
	if text == "" {
		wait = lateWriteMs
	}
	text = cmp.Or(finishTap(wait), text)
	if err != nil {
		return err
	}
	if text == "" {
		a.Notes = append(a.Notes, "nothing was copied")
		return nil
	}
	a.Notes = append(a.Notes, "copied:")
	runes := []rune(strings.TrimRight(text, "\r\n"))
	for line := range strings.SplitSeq(pagetext.DefuseLines(string(runes[:min(len(runes), broker.DefaultMaxChars)])), "\n") {
		a.Notes = append(a.Notes, pagetext.Harmless(line))
	}
	if len(runes) > broker.DefaultMaxChars {
		a.Notes = append(a.Notes, fmt.Sprintf("… %d more characters: copy a smaller part", len(runes)-broker.DefaultMaxChars))
	}
	return nil
}

// tapClipboard returns the function that ends the tap and gives what the page wrote through navigator.clipboard.
func (a *Action) tapClipboard(doc *dom.Document) (finish func(waitMs int) string) {
	var tap cdp.Evaluation
	source, err := script.ClipboardTap(a.Op.Ctx(), doc)
	if err == nil {
		err = doc.Session.Call(a.Op.Ctx(), "Runtime.callFunctionOn", cdp.FunctionCall{FunctionDeclaration: source, UniqueContextID: doc.SiteWorld().UniqueID}, &tap)
	}
	if err != nil {
		a.Page.Browser().Dropped("the clipboard's tap", err)
		return func(int) string { return "" }
	}
	return func(waitMs int) (text string) {
		defer doc.ReleaseObjects(tap.Result.ObjectID)
		var written cdp.Evaluation
		// A tap that cannot be finished removes itself, and has seen nothing.
		_ = doc.Session.Call(a.Op.Ctx(), "Runtime.callFunctionOn", cdp.FunctionCall{
			FunctionDeclaration: `function(ms){return this.finish(ms)}`, ObjectID: tap.Result.ObjectID,
			Arguments: []cdp.Argument{{Value: waitMs}}, AwaitPromise: true,
		}, &written)
		_ = json.Unmarshal(written.Result.Value, &text)
		return text
	}
}
