package dom

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/cdp"
	"yandex-browser-mcp/host/internal/page/script"
	"yandex-browser-mcp/host/internal/page/session"
)

// FrameTimeout keeps one frozen frame from holding up work on the others.
const FrameTimeout = 1500 * time.Millisecond

// Document is a frame's present document, with the page script installed in it.
type Document struct {
	Page              *Page
	FrameID, ParentID string
	Session           cdp.Session
	// Witnesses is set if the script can tell of input at once, through script.WitnessBinding.
	Witnesses bool
	// QuickAtKeys is set while the document has kept up with the last text that was typed.
	QuickAtKeys atomic.Bool
	// KnowsGrids is set once it has the code that writes grids in a snapshot.
	KnowsGrids atomic.Bool
	world      cdp.Context
	numbering  *numbering

	mu sync.Mutex
	// loaded is the script's modules that have been sent.
	loaded script.Loaded
	// pageDocument is the remote object of the document, in the page's own world.
	pageDocument string
	// known holds the frames and listeners that the script has been told of.
	knownFrames    map[string]bool
	knownListeners map[listener]bool
}

// Element is an element by the page script's number for it. ID 0 stands for the document as a whole.
type Element struct {
	Doc *Document
	ID  int
}

// SiteWorld is the site's own JavaScript world in this document, or the zero Context once the document is gone.
func (d *Document) SiteWorld() cdp.Context {
	if f, _ := d.Page.Frame(d.FrameID); f.World == d.world {
		return f.SiteWorld
	}
	return cdp.Context{}
}

// Renew returns the same document through the present attachment.
func (d *Document) Renew(ctx context.Context) (*Document, error) {
	doc, err := d.Page.DocumentOf(ctx, d.FrameID)
	if err == nil && doc.numbering != d.numbering {
		return nil, session.ErrDocumentGone
	}
	return doc, err
}

// Object returns a remote object for an element, and the function that frees it.
func (d *Document) Object(ctx context.Context, id int) (string, func(), error) {
	var node cdp.Evaluation
	call := cdp.FunctionCall{FunctionDeclaration: script.NodeFunction, UniqueContextID: d.world.UniqueID, Arguments: []cdp.Argument{{Value: id}}}
	if err := d.Session.Call(ctx, "Runtime.callFunctionOn", call, &node); err != nil {
		return "", nil, session.GoneOr(err)
	}
	if node.ExceptionDetails != nil {
		return "", nil, broker.Errorf(broker.StaleRef, "the element is no longer in the page. Take a new browser_snapshot.")
	}
	return node.Result.ObjectID, func() { d.ReleaseObjects(node.Result.ObjectID) }, nil
}

// Resolve gives nodes that the DevTools protocol named a remote object in our world. One that is gone is left out.
func (d *Document) Resolve(ctx context.Context, backendNodeIDs ...int) script.Objects {
	var pending []cdp.Pending
	for _, id := range backendNodeIDs {
		pending = append(pending, d.Session.Start("DOM.resolveNode", cdp.Params{"backendNodeId": id, "executionContextId": d.world.ID}))
	}
	var objects []string
	for _, call := range pending {
		var resolved struct{ Object cdp.Object }
		if call.Wait(ctx, &resolved) == nil && resolved.Object.ObjectID != "" {
			objects = append(objects, resolved.Object.ObjectID)
		}
	}
	return objects
}

// ReleaseObjects frees remote objects.
func (d *Document) ReleaseObjects(objects ...string) {
	var commands []cdp.Command
	for _, object := range objects {
		commands = append(commands, cdp.Command{Method: "Runtime.releaseObject", Params: cdp.Params{"objectId": object}})
	}
	if len(commands) > 0 {
		d.Session.Fire(commands...)
	}
}
