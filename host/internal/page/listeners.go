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
	// The document must be the page's own object: asked through ours, Chromium's renderer can crash.
	state, err := d.tab.frameState(ctx, d.frameID)
	var root cdp.Evaluation
	if err != nil || state.page.UniqueID == "" ||
		d.session.Call(ctx, "Runtime.evaluate", cdp.Params{"expression": "document", "uniqueContextId": state.page.UniqueID}, &root) != nil {
		return
	}
	object := root.Result.ObjectID
	defer d.releaseObjects(object)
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
	if objects := d.resolve(ctx, fresh...); len(objects) > 0 {
		// Without the marks a snapshot is poorer, but not wrong.
		_ = d.callWith(ctx, "clickable.markListening", nil, nil, objects)
		d.releaseObjects(objects...)
	}
}
