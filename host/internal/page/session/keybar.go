package session

import (
	"context"

	"yandex-browser-mcp/host/internal/cdp"
)

// Keys that are on their way when a page navigates go to the next one, and no guard of ours is there yet.
// So while an action types, each new document begins by holding back all keys, until those have arrived.
const (
	keyBarBinding = "ybmcpKeys"
	// If the host dies, the person must get their keyboard back.
	keyBarListener = `{
const holding = new AbortController();
const hold = (event) => { if (event.isTrusted) { event.preventDefault(); event.stopImmediatePropagation(); } };
for (const type of ["keydown", "keypress", "keyup", "beforeinput"]) addEventListener(type, hold, {capture: true, signal: holding.signal});
globalThis.liftKeyBar = () => holding.abort();
setTimeout(liftKeyBar, 10000);
` + keyBarBinding + `("");
}`
)

// keyBars is the documents that hold back keys. Tab.mu guards it.
type keyBars struct {
	// streams counts the runs of keys that have not all arrived.
	streams int
	barred  []barredWorld
}

type barredWorld struct {
	session cdp.Session
	context int
}

func hearKeyBars() cdp.Command {
	return cdp.Command{Method: "Runtime.addBinding", Params: cdp.Params{"name": keyBarBinding, "executionContextName": listenerWorld}}
}

// KeyBar is the order that bars keys from a session's next documents.
type KeyBar struct {
	given     chan struct{}
	withdrawn chan struct{}
}

// BarKeys does not wait. No key may be sent before Await, and the order must be withdrawn.
func BarKeys(session cdp.Session) KeyBar {
	bar := KeyBar{make(chan struct{}), make(chan struct{})}
	adding := session.Start("Page.addScriptToEvaluateOnNewDocument", cdp.Params{"source": keyBarListener, "worldName": listenerWorld})
	go func() {
		var added struct{ Identifier string }
		err := adding.Wait(context.Background(), &added)
		close(bar.given)
		// A session that refuses the order is gone, and takes no keys either.
		if <-bar.withdrawn; err == nil {
			session.Fire(cdp.Command{Method: "Page.removeScriptToEvaluateOnNewDocument", Params: cdp.Params{"identifier": added.Identifier}})
		}
	}()
	return bar
}

// Await returns once the page has the order.
func (b KeyBar) Await(ctx context.Context) error {
	select {
	case <-b.given:
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// Withdraw does not wait for the page, which may be blocked.
func (b KeyBar) Withdraw() { close(b.withdrawn) }

// KeysOnTheirWay keeps new documents barred until arrived is called.
func (t *Tab) KeysOnTheirWay() (arrived func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.keyBars.streams++
	return func() {
		t.mu.Lock()
		defer t.mu.Unlock()
		t.keyBars.streams--
		t.keyBars.lift()
	}
}

// keyBarEvent takes in a new document's word. The caller holds mu.
func (t *Tab) keyBarEvent(sessionID string, e *cdp.BindingCalled) {
	if e.Name == keyBarBinding {
		t.keyBars.barred = append(t.keyBars.barred, barredWorld{t.Session(sessionID), e.ExecutionContextID})
		t.keyBars.lift()
	}
}

func (k *keyBars) lift() {
	if k.streams > 0 {
		return
	}
	for _, world := range k.barred {
		world.session.Fire(cdp.Command{Method: "Runtime.evaluate", Params: cdp.Params{"expression": "globalThis.liftKeyBar?.()", "contextId": world.context}})
	}
	k.barred = nil
}
