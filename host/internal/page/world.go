package page

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"yandex-browser-mcp/host/internal/cdp"
)

func (t *Tab) mainDocument(ctx context.Context) (*document, error) {
	return t.documentOf(ctx, t.mainID())
}

func (t *Tab) mainID() (id string) {
	t.inspect(func(a *attachment) { id = a.mainID })
	return id
}

// documentOf installs the page script in a frame if it is not there yet.
func (t *Tab) documentOf(ctx context.Context, frameID string) (*document, error) {
	for {
		doc, err := t.install(ctx, frameID)
		if !errors.Is(err, errDocumentGone) || !t.hasFrame(frameID) {
			return doc, err
		}
		// The frame is between two documents, and its events are a moment behind.
		if err := pause(ctx, 5*time.Millisecond); err != nil {
			return nil, err
		}
	}
}

func (t *Tab) hasFrame(id string) (has bool) {
	t.inspect(func(a *attachment) { has = a.frames[id] != nil })
	return has
}

// frameState copies a frame that may be touched, once it is known where the frame is.
func (t *Tab) frameState(ctx context.Context, id string) (state frame, err error) {
	waitErr := t.until(ctx, func(a *attachment) bool {
		f := a.frames[id]
		if f == nil {
			err = errDocumentGone
			return true
		}
		state, err = *f, t.checkFrame(a, f)
		parent := a.frames[f.parentID]
		return f.url != "" || parent == nil || parent.session == f.session
	})
	return state, errors.Join(waitErr, err)
}

func (t *Tab) install(ctx context.Context, frameID string) (*document, error) {
	state, err := t.frameState(ctx, frameID)
	if err == nil && state.world.UniqueID == "" {
		if err = t.createWorld(ctx, state); err == nil {
			state, err = t.frameState(ctx, frameID)
		}
	}
	if err != nil || state.document != nil {
		return state.document, err
	}
	if state.world.UniqueID == "" {
		return nil, errDocumentGone
	}
	var installed cdp.Evaluation
	// Nearly every call needs the snapshot's modules, so they come at once.
	loaded := map[string]bool{}
	script := fmt.Sprintf(installScript, t.browser.script().link(loaded, "main", "snapshot"), t.browser.id)
	if state.world.Name != fallbackWorld {
		script = ifWorldLives + script
	}
	params := cdp.Params{"expression": script, "uniqueContextId": state.world.UniqueID}
	if err := state.session.Call(ctx, "Runtime.evaluate", params, &installed); err != nil {
		return nil, goneOr(err)
	}
	if string(installed.Result.Value) == "false" {
		t.inspect(func(a *attachment) {
			if f := a.frames[frameID]; f != nil && f.world == state.world {
				f.world = cdp.Context{}
			}
		})
		return nil, errDocumentGone
	}
	var token string
	if installed.ExceptionDetails != nil || json.Unmarshal(installed.Result.Value, &token) != nil {
		return nil, scriptFault("install", installed)
	}

	t.mu.Lock()
	defer t.mu.Unlock()
	if t.attached == nil {
		return nil, errDetached
	}
	f := t.attached.frames[frameID]
	if f == nil || f.world != state.world {
		return nil, errDocumentGone
	}
	if f.document == nil {
		f.document = &document{
			tab: t, frameID: frameID, parentID: f.parentID, session: f.session, world: f.world,
			numbering: t.numberingOf(frameID, token), loaded: loaded, knownFrames: map[string]bool{}, knownListeners: map[int]bool{},
		}
	}
	return f.document, nil
}

// numberingOf keeps a frame's refs if its document is the one that they were given in. The caller holds mu.
func (t *Tab) numberingOf(frameID, token string) *numbering {
	if n := t.numberings[frameID]; n != nil && n.token == token {
		return n
	}
	for id := range t.numberings {
		if id == frameID || t.attached.frames[id] == nil && frameID == t.attached.mainID {
			t.dropNumbering(id)
		}
	}
	n := &numbering{tab: t, frameID: frameID, token: token, refs: map[int]int{}}
	t.numberings[frameID] = n
	return n
}

// createWorld prefers the extension's content-script world, which outlives an attachment and can
// open closed shadow roots. Where the extension may not inject, a debugger's world must do.
func (t *Tab) createWorld(ctx context.Context, state frame) error {
	injecting, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	go func() {
		// The reply waits for every frame, a frozen one too; ours may be ready sooner.
		limited, cancel := context.WithTimeout(injecting, frameTimeout/2)
		defer cancel()
		_ = t.browser.Link.Call(limited, "world.create", nil, t.ID())
		// The world's event takes another road than the reply, so let the frame catch up.
		stop(goneOr(state.session.Call(injecting, "Runtime.getIsolateId", nil, nil)))
	}()
	hasWorld := func(a *attachment) bool { return a.frames[state.id] == nil || a.frames[state.id].world.UniqueID != "" }
	if err := t.until(injecting, hasWorld); !errors.Is(err, context.Canceled) || ctx.Err() != nil {
		return err
	}
	created, replaced := false, false
	t.inspect(func(a *attachment) {
		created = hasWorld(a)
		replaced = !created && state.page.UniqueID != "" && a.frames[state.id].page != state.page
	})
	if created || replaced {
		return nil
	}
	params := cdp.Params{"frameId": state.id, "worldName": fallbackWorld}
	return goneOr(state.session.Call(ctx, "Page.createIsolatedWorld", params, nil))
}
