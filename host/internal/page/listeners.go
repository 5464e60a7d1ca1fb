package page

import (
	"context"
	"slices"

	"yandex-browser-mcp/host/internal/cdp"
)

// listenersPerLook bounds the cost of one look, since each new listener takes a command. They
// come in document order, so later looks catch up with the reader.
const listenersPerLook = 300

// learnListeners tells the script which elements listen for clicks. No page API can say. It
// reports whether that is news for a snapshot.
func (d *document) learnListeners(ctx context.Context) (news bool) {
	object := d.objectInPage(ctx)
	if object == "" {
		return false
	}
	var reply struct {
		Listeners []struct {
			Type          string `json:"type"`
			BackendNodeID int    `json:"backendNodeId"`
		} `json:"listeners"`
	}
	params := cdp.Params{"objectId": object, "depth": -1, "pierce": true}
	if d.session.Call(ctx, "DOMDebugger.getEventListeners", params, &reply) != nil {
		return false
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
		_ = d.callWith(ctx, "clickable.markListening", &news, nil, objects)
		d.releaseObjects(objects...)
	}
	return news
}

// withListeners runs a look that must know of the listeners. After the first look there are
// seldom new ones, so they are asked for beside it, and it is repeated if there were.
func (d *document) withListeners(ctx context.Context, look func() error) error {
	d.mu.Lock()
	first := d.pageDocument == ""
	d.mu.Unlock()
	if first {
		d.learnListeners(ctx)
		return look()
	}
	news := make(chan bool, 1)
	go func() { news <- d.learnListeners(ctx) }()
	if err := look(); !<-news || err != nil {
		return err
	}
	return look()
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
