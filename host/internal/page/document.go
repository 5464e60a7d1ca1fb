package page

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/cdp"
	"yandex-browser-mcp/host/internal/pagetext"
	"yandex-browser-mcp/host/internal/relay"
)

const (
	callScript    = `function(...args){return globalThis[Symbol.for("ybmcp")].call(...args)}`
	installScript = `((modules) => modules.main.install(modules, %[2]q))(%[1]s({}))`
	loadScript    = `void %s(globalThis[Symbol.for("ybmcp")].modules)`
	nodeScript    = `function(id){return globalThis[Symbol.for("ybmcp")].node(id)}`
	// A content-script world outlives a reload of the extension, but its chrome.* calls then throw.
	ifWorldLives = `Boolean(globalThis.chrome?.runtime?.id) && `

	// frameTimeout keeps one frozen frame from holding up work on the others.
	frameTimeout = 1500 * time.Millisecond
)

var errDocumentGone = errors.New("the document is gone")

// document is a frame's present document, with the page script installed in it.
type document struct {
	tab       *Tab
	frameID   string
	parentID  string
	session   cdp.Session
	world     cdp.Context
	numbering *numbering

	mu sync.Mutex
	// loaded is the script's modules that have been sent.
	loaded map[string]bool
	// pageDocument is the remote object of the document, in the page's own world.
	pageDocument string
	// known holds the frames and listeners that the script has been told of.
	knownFrames    map[string]bool
	knownListeners map[int]bool
}

// element is an element by the page script's number for it.
type element struct {
	doc *document
	id  int
}

func frameRefusal(err error) error {
	if broker.HasCode(err, broker.Denied) {
		return broker.Errorf(broker.Denied, "the user's site rules do not allow the site in this frame.")
	}
	return broker.Errorf(broker.RestrictedPage, "this frame shows a page that cannot be read or driven.")
}

func goneOr(err error) error {
	if relay.Says(err, "uniqueContextId not found", "Cannot find context", "context was destroyed", "navigated or closed",
		"Session with given id not found", "No frame for given id", "Promise was collected", "Not attached to an active page") {
		return errDocumentGone
	}
	return err
}

func scriptFault(name string, evaluation cdp.Evaluation) error {
	message := "no result"
	if evaluation.ExceptionDetails != nil {
		message = firstOf(evaluation.ExceptionDetails.Exception.Description, evaluation.ExceptionDetails.Text)
	}
	return broker.Errorf(broker.PageError, "the page script failed in %s: %s", name, pagetext.Quote(message, 400))
}

// load sends a module ahead of the call that needs it.
func (d *document) load(module string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if !d.loaded[module] {
		expression := fmt.Sprintf(loadScript, d.tab.browser.script().link(d.loaded, module))
		d.session.Fire(cdp.Command{Method: "Runtime.evaluate", Params: cdp.Params{"expression": expression, "uniqueContextId": d.world.UniqueID}})
	}
}

func (d *document) request(name string, args []any, objects []string) cdp.FunctionCall {
	module, _, _ := strings.Cut(name, ".")
	d.load(module)
	encoded, err := json.Marshal(append([]any{}, args...))
	if err != nil {
		panic(fmt.Sprintf("arguments of %s: %v", name, err))
	}
	arguments := []cdp.Argument{{Value: name}, {Value: string(encoded)}}
	for _, object := range objects {
		arguments = append(arguments, cdp.Argument{ObjectID: object})
	}
	return cdp.FunctionCall{
		FunctionDeclaration: callScript, UniqueContextID: d.world.UniqueID, Arguments: arguments, AwaitPromise: true,
	}
}

// call runs "module.function" of the page script and decodes its value into result, which may be nil.
func (d *document) call(ctx context.Context, name string, result any, args ...any) error {
	return d.callWith(ctx, name, result, args, nil)
}

// callWith passes remote objects after the other arguments.
func (d *document) callWith(ctx context.Context, name string, result any, args []any, objects []string) error {
	if err := d.check(); err != nil {
		return err
	}
	var evaluation cdp.Evaluation
	if err := d.session.Call(ctx, "Runtime.callFunctionOn", d.request(name, args, objects), &evaluation); err != nil {
		return goneOr(err)
	}
	var encoded string
	if evaluation.ExceptionDetails != nil || json.Unmarshal(evaluation.Result.Value, &encoded) != nil {
		return scriptFault(name, evaluation)
	}
	reply := struct {
		Value   any           `json:"value"`
		Failure *broker.Error `json:"failure"`
	}{Value: result}
	if err := json.Unmarshal([]byte(encoded), &reply); err != nil {
		return fmt.Errorf("the page script's answer to %s: %w", name, err)
	}
	if reply.Failure != nil {
		reply.Failure.Message = d.render(reply.Failure.Message)
		return reply.Failure
	}
	return nil
}

// check applies the site rules as they are now. A world belongs to one document, so a call
// that passes cannot end up in another site's.
func (d *document) check() (err error) {
	d.tab.inspect(func(a *attachment) {
		if f := a.frames[d.frameID]; f == nil || f.world != d.world {
			err = errDocumentGone
		} else if a.dialog != nil {
			err = a.dialog.blocks()
		} else {
			err = d.tab.checkFrame(a, f)
		}
	})
	return err
}

// fire runs a function of the page script without waiting for it.
func (d *document) fire(name string, args ...any) {
	d.session.Fire(cdp.Command{Method: "Runtime.callFunctionOn", Params: d.request(name, args, nil)})
}

// renew returns the same document through the present attachment.
func (d *document) renew(ctx context.Context) (*document, error) {
	doc, err := d.tab.documentOf(ctx, d.frameID)
	if err == nil && doc.numbering != d.numbering {
		return nil, errDocumentGone
	}
	return doc, err
}

// object returns a remote object for an element, and the function that frees it.
func (d *document) object(ctx context.Context, id int) (string, func(), error) {
	var node cdp.Evaluation
	call := cdp.FunctionCall{FunctionDeclaration: nodeScript, UniqueContextID: d.world.UniqueID, Arguments: []cdp.Argument{{Value: id}}}
	if err := d.session.Call(ctx, "Runtime.callFunctionOn", call, &node); err != nil {
		return "", nil, goneOr(err)
	}
	if node.ExceptionDetails != nil {
		return "", nil, broker.Errorf(broker.StaleRef, "the element is no longer in the page. Take a new browser_snapshot.")
	}
	return node.Result.ObjectID, func() { d.releaseObjects(node.Result.ObjectID) }, nil
}

// resolve gives nodes that the DevTools protocol named a remote object in our world. One that is gone is left out.
func (d *document) resolve(ctx context.Context, backendNodeIDs ...int) []string {
	var pending []*relay.Pending
	for _, id := range backendNodeIDs {
		pending = append(pending, d.session.Start("DOM.resolveNode", cdp.Params{"backendNodeId": id, "executionContextId": d.world.ID}))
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

func (d *document) releaseObjects(objects ...string) {
	var commands []cdp.Command
	for _, object := range objects {
		commands = append(commands, cdp.Command{Method: "Runtime.releaseObject", Params: cdp.Params{"objectId": object}})
	}
	if len(commands) > 0 {
		d.session.Fire(commands...)
	}
}

// learnFrames tells the script which element holds each child frame.
func (d *document) learnFrames(ctx context.Context) {
	var unknown []string
	d.tab.inspect(func(a *attachment) {
		d.mu.Lock()
		defer d.mu.Unlock()
		for _, child := range a.childrenOf(d.frameID) {
			if !d.knownFrames[child.id] {
				unknown = append(unknown, child.id)
			}
		}
	})
	var group sync.WaitGroup
	for _, id := range unknown {
		group.Go(func() {
			var owner struct {
				BackendNodeID int `json:"backendNodeId"`
			}
			if d.session.Call(ctx, "DOM.getFrameOwner", cdp.Params{"frameId": id}, &owner) != nil {
				return
			}
			objects := d.resolve(ctx, owner.BackendNodeID)
			defer d.releaseObjects(objects...)
			if len(objects) == 1 && d.callWith(ctx, "frames.register", nil, []any{id}, objects) == nil {
				d.mu.Lock()
				d.knownFrames[id] = true
				d.mu.Unlock()
			}
		})
	}
	group.Wait()
}

// inEachDocument runs visit in all frames at once and returns its results in frame order. The
// main frame's failure is the call's; any other frame that fails or stalls is left out.
func inEachDocument[T any](ctx context.Context, t *Tab, visit func(context.Context, *document) (T, error)) ([]T, error) {
	ids := t.frameIDs()
	if len(ids) == 0 {
		return nil, errDetached
	}
	values, failures := make([]T, len(ids)), make([]error, len(ids))
	one := func(ctx context.Context, i int) {
		doc, err := t.documentOf(ctx, ids[i])
		if err == nil {
			values[i], err = visit(ctx, doc)
		}
		failures[i] = err
	}
	frames, cancel := context.WithCancel(ctx)
	defer cancel()
	var group sync.WaitGroup
	for i := 1; i < len(ids); i++ {
		group.Go(func() { one(frames, i) })
	}
	one(ctx, 0)
	patience := time.AfterFunc(frameTimeout, cancel)
	group.Wait()
	patience.Stop()
	var results []T
	for i, err := range failures {
		if err == nil {
			results = append(results, values[i])
		}
	}
	return results, failures[0]
}

// harmless makes one line of text from the page or the browser unable to pass for ours.
func harmless(text string) string {
	return pagetext.Defuse(strings.NewReplacer(string(refOpen), "", string(refClose), "").Replace(text))
}
