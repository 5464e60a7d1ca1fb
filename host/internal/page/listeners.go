package page

import (
	"context"
	"slices"

	"yandex-browser-mcp/host/internal/cdp"
)

// listenersPerLook bounds the cost of one look, since each new listener takes a command. They
// come in document order, so later looks catch up with the reader.
const listenersPerLook = 300

// learnListeners tells the script which elements listen for clicks. No page API can say.
func (d *document) learnListeners(ctx context.Context) {
	object := d.objectInPage(ctx)
	if object == "" {
		return
	}
	var reply struct {
		Listeners []struct {
			Type          string `json:"type"`
			BackendNodeID int    `json:"backendNodeId"`
		} `json:"listeners"`
	}
	params := cdp.Params{"objectId": object, "depth": -1, "pierce": true}
	if d.session.Call(ctx, "DOMDebugger.getEventListeners", params, &reply) != nil {
		return
	}
	clicks := []string{"click", "dblclick", "mousedown", "mouseup", "pointerdown", "pointerup"}
	var fresh []int
	d.mu.Lock()
	for _, listener := range reply.Listeners {
		if len(fresh) < listenersPerLook && slices.Contains(clicks, listener.Type) && !d.knownListeners[listener.BackendNodeID] {
			d.knownListeners[listener.BackendNodeID] = true
			fresh = append(fresh, listener.BackendNodeID)
		}
	}
	d.mu.Unlock()
	// A look that was cut short leaves its listeners to the next.
	defer func() {
		if ctx.Err() != nil {
			d.mu.Lock()
			defer d.mu.Unlock()
			clear(d.knownListeners)
		}
	}()
	if objects := d.resolve(ctx, fresh...); len(objects) > 0 {
		// Without the marks a snapshot is poorer, but not wrong.
		_ = d.callWith(ctx, "clickable.markListening", nil, nil, objects)
		d.releaseObjects(objects...)
	}
}

// objectInPage is the document as the page's own world has it: asked for listeners through
// ours, Chromium's renderer can crash.
func (d *document) objectInPage(ctx context.Context) string {
	d.mu.Lock()
	object := d.pageDocument
	d.mu.Unlock()
	if object != "" {
		return object
	}
	state, err := d.tab.frameState(ctx, d.frameID)
	var root cdp.Evaluation
	if err != nil || state.page.UniqueID == "" ||
		d.session.Call(ctx, "Runtime.evaluate", cdp.Params{"expression": "document", "uniqueContextId": state.page.UniqueID}, &root) != nil {
		return ""
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	d.pageDocument = root.Result.ObjectID
	return d.pageDocument
}
