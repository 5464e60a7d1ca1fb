package act

import (
	"encoding/json"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/cdp"
	"yandex-browser-mcp/host/internal/page/dom"
	"yandex-browser-mcp/host/internal/page/script"
	"yandex-browser-mcp/host/internal/page/session"
)

var errNotLent = broker.Errorf(broker.NotActionable, "the page cannot be kept from the user's own clipboard, so nothing was pasted or copied.")

// LendClipboard gives a document, until the action ends, a clipboard that holds the text in place of the person's.
func (a *Action) LendClipboard(doc *dom.Document, text string) error {
	if err := a.Begin(); err != nil {
		return err
	}
	if a.lent[doc] == "" {
		source, err := script.ClipboardLender(a.Op.Ctx(), doc)
		if err != nil {
			return err
		}
		made, err := a.inSiteWorld(doc, cdp.FunctionCall{FunctionDeclaration: source, UniqueContextID: doc.SiteWorld().UniqueID})
		if err != nil {
			return err
		}
		a.lent[doc] = made.Result.ObjectID
	}
	_, err := a.inSiteWorld(doc, cdp.FunctionCall{
		FunctionDeclaration: `function(text){this.hold(text)}`, ObjectID: a.lent[doc], Arguments: []cdp.Argument{{Value: text}},
	})
	return err
}

// Copied waits that long for the page to write to the lent clipboard, and returns what it wrote, as JSON.
func (a *Action) Copied(doc *dom.Document, waitMs int) (json.RawMessage, error) {
	written, err := a.inSiteWorld(doc, cdp.FunctionCall{
		FunctionDeclaration: `function(ms){return this.taken(ms)}`, ObjectID: a.lent[doc],
		Arguments: []cdp.Argument{{Value: waitMs}}, AwaitPromise: true, ReturnByValue: true,
	})
	return written.Result.Value, err
}

func (a *Action) inSiteWorld(doc *dom.Document, call cdp.FunctionCall) (answer cdp.Evaluation, err error) {
	if err := doc.Session.Call(a.Op.Ctx(), "Runtime.callFunctionOn", call, &answer); err != nil {
		return answer, session.GoneOr(err)
	}
	if answer.ExceptionDetails != nil {
		return answer, errNotLent
	}
	return answer, nil
}

func (a *Action) returnClipboards() {
	for doc, object := range a.lent {
		doc.Session.Fire(cdp.Command{Method: "Runtime.callFunctionOn", Params: cdp.FunctionCall{FunctionDeclaration: `function(){this.end()}`, ObjectID: object}})
		doc.ReleaseObjects(object)
	}
}
