package dom

import (
	"context"
	"slices"

	"yandex-browser-mcp/host/internal/cdp"
	"yandex-browser-mcp/host/internal/page/script"
)

const (
	// listenersAtOnce bounds the cost of one call, since each new listener takes a command. They
	// come in document order, so later calls catch up with the reader.
	listenersAtOnce = 300
	// A node with this many listeners is a framework's root, which hears everything for the nodes in it.
	listenersOfRoot = 60
)

// listener is a node that listens for clicks, or else for drops.
type listener struct {
	node  int
	drops bool
}

// LearnListeners tells the script which elements listen for clicks and drops. No page API can say. It
// reports whether that is news for a snapshot.
func (d *Document) LearnListeners(ctx context.Context) (news bool) {
	return d.tellListeners(ctx, d, listenersUnder(ctx, d.Session, d.objectInPage(ctx)))
}

func (d *Document) tellListeners(ctx context.Context, caller script.Caller, all []listener) (news bool) {
	// A call that was cut short leaves its listeners to the next.
	defer func() {
		if ctx.Err() != nil {
			d.mu.Lock()
			defer d.mu.Unlock()
			clear(d.knownListeners)
		}
	}()
	clicks, drops := d.newListeners(ctx, all)
	mark := func(nodes []int, call func(context.Context, script.Caller, script.Objects) (bool, error)) {
		if objects := d.Resolve(ctx, nodes...); len(objects) > 0 {
			// Without the marks a snapshot is poorer, but not wrong.
			marked, err := call(ctx, caller, objects)
			d.Page.browser.Dropped("the listeners", err)
			d.ReleaseObjects(objects...)
			news = news || marked
		}
	}
	mark(clicks, script.MarkListening)
	mark(drops, script.MarkDropAreas)
	return news
}

// newListeners lists the nodes of this document that the script has not been told of, and counts them as told.
func (d *Document) newListeners(ctx context.Context, all []listener) (clicks, drops []int) {
	d.mu.Lock()
	all = slices.DeleteFunc(all, func(l listener) bool { return d.knownListeners[l] })
	d.mu.Unlock()
	if len(all) == 0 {
		return nil, nil
	}
	foreign := d.listenersInFrames(ctx)
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, l := range foreign {
		d.knownListeners[l] = true
	}
	for _, l := range all {
		if d.knownListeners[l] || len(clicks)+len(drops) == listenersAtOnce {
			continue
		}
		d.knownListeners[l] = true
		if l.drops {
			drops = append(drops, l.node)
		} else {
			clicks = append(clicks, l.node)
		}
	}
	return clicks, drops
}

// listenersInFrames is the listeners of the frames in this process, which the browser lists with ours. A node
// keeps the prototypes of the window that first resolves it, so its own frame's script would not know it for an Element.
func (d *Document) listenersInFrames(ctx context.Context) (found []listener) {
	own, _ := d.Page.Frame(d.FrameID)
	for _, id := range d.Page.ChildFrames(d.FrameID) {
		if child, _ := d.Page.Frame(id); child.SessionID == own.SessionID {
			if object := documentIn(ctx, d.Session, child.SiteWorld); object != "" {
				found = append(found, listenersUnder(ctx, d.Session, object)...)
				d.ReleaseObjects(object)
			}
		}
	}
	return found
}

func listenersUnder(ctx context.Context, session cdp.Session, object string) (found []listener) {
	var reply struct {
		Listeners []struct {
			Type          string `json:"type"`
			BackendNodeID int    `json:"backendNodeId"`
		} `json:"listeners"`
	}
	params := cdp.Params{"objectId": object, "depth": -1, "pierce": true}
	if object == "" || session.Call(ctx, "DOMDebugger.getEventListeners", params, &reply) != nil {
		return nil
	}
	counts := map[int]int{}
	for _, l := range reply.Listeners {
		counts[l.BackendNodeID]++
		switch l.Type {
		case "click", "dblclick", "mousedown", "mouseup", "pointerdown", "pointerup":
			found = append(found, listener{node: l.BackendNodeID})
		case "drop", "dragover":
			found = append(found, listener{node: l.BackendNodeID, drops: true})
		}
	}
	return slices.DeleteFunc(found, func(l listener) bool { return counts[l.node] >= listenersOfRoot })
}

// WithListeners runs a walk that must know of the listeners. After the first walk there are
// seldom new ones, so they are asked for beside it, and it is repeated if there were.
func (d *Document) WithListeners(ctx context.Context, walk func() error) error {
	d.mu.Lock()
	first := d.pageDocument == ""
	d.mu.Unlock()
	if first {
		// Commands run in order, so the walk need not wait for the marks' answer.
		d.tellListeners(ctx, d.NoWait(), listenersUnder(ctx, d.Session, d.objectInPage(ctx)))
		return walk()
	}
	news := make(chan bool, 1)
	go func() { news <- d.LearnListeners(ctx) }()
	if err := walk(); !<-news || err != nil {
		return err
	}
	return walk()
}

// objectInPage is the document as the page's own world has it: asked for listeners through
// ours, Chromium's renderer can crash.
func (d *Document) objectInPage(ctx context.Context) string {
	d.mu.Lock()
	object := d.pageDocument
	d.mu.Unlock()
	if object != "" {
		return object
	}
	state, err := d.Page.AllowedFrame(ctx, d.FrameID)
	if err != nil {
		return ""
	}
	object = documentIn(ctx, d.Session, state.SiteWorld)
	d.mu.Lock()
	defer d.mu.Unlock()
	d.pageDocument = object
	return object
}

func documentIn(ctx context.Context, session cdp.Session, world cdp.Context) string {
	var root cdp.Evaluation
	if world.UniqueID == "" ||
		session.Call(ctx, "Runtime.evaluate", cdp.Params{"expression": "document", "uniqueContextId": world.UniqueID}, &root) != nil {
		return ""
	}
	return root.Result.ObjectID
}
