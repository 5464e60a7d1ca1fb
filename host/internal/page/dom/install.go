package dom

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"yandex-browser-mcp/host/internal/cdp"
	"yandex-browser-mcp/host/internal/page/frames"
	"yandex-browser-mcp/host/internal/page/script"
	"yandex-browser-mcp/host/internal/page/session"
)

// A content-script world outlives a reload of the extension, but its chrome.* calls then throw.
const ifWorldLives = `Boolean(globalThis.chrome?.runtime?.id) && `

// MainDocument is the main frame's document.
func (p *Page) MainDocument(ctx context.Context) (*Document, error) {
	return p.DocumentOf(ctx, p.Main().ID)
}

// DocumentOf installs the page script in a frame if it is not there yet.
func (p *Page) DocumentOf(ctx context.Context, frameID string) (*Document, error) {
	for {
		doc, err := p.install(ctx, frameID)
		if !errors.Is(err, session.ErrDocumentGone) || !p.HasFrame(frameID) {
			return doc, err
		}
		// The frame is between two documents, and its events are a moment behind.
		if err := session.Sleep(ctx, 5*time.Millisecond); err != nil {
			return nil, err
		}
	}
}

func (p *Page) install(ctx context.Context, frameID string) (*Document, error) {
	frame, err := p.AllowedFrame(ctx, frameID)
	if err == nil && frame.World.UniqueID == "" {
		if err = p.createWorld(ctx, frame); err == nil {
			frame, err = p.AllowedFrame(ctx, frameID)
		}
	}
	if err != nil {
		return nil, err
	}
	if frame.World.UniqueID == "" {
		return nil, session.ErrDocumentGone
	}
	p.mu.Lock()
	doc := p.documents[frameID]
	p.mu.Unlock()
	if frame.Installed && doc != nil && doc.world == frame.World {
		return doc, nil
	}
	expression, loaded := script.Install(p.browser.id)
	if frame.World.Name != frames.FallbackWorld {
		expression = ifWorldLives + expression
	}
	binding := p.Session(frame.SessionID).Start("Runtime.addBinding", cdp.Params{"name": script.WitnessBinding, "executionContextName": frame.World.Name})
	var installed cdp.Evaluation
	params := cdp.Params{"expression": expression, "uniqueContextId": frame.World.UniqueID}
	err = p.Session(frame.SessionID).Call(ctx, "Runtime.evaluate", params, &installed)
	witnesses := binding.Wait(ctx, nil) == nil && frame.World.Name != ""
	if err != nil {
		return nil, session.GoneOr(err)
	}
	if string(installed.Result.Value) == "false" {
		p.ForgetWorld(frameID, frame.World)
		return nil, session.ErrDocumentGone
	}
	var token string
	if installed.ExceptionDetails != nil || json.Unmarshal(installed.Result.Value, &token) != nil {
		return nil, p.scriptFault("install", installed)
	}
	return p.adopt(frame, token, loaded, witnesses)
}

// adopt returns the one Document of a frame in which the script is now installed, perhaps by two calls at once.
func (p *Page) adopt(frame frames.Frame, token string, loaded script.Loaded, witnesses bool) (*Document, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	known, err := p.MarkInstalled(frame.ID, frame.World)
	if err != nil {
		return nil, err
	}
	if doc := p.documents[frame.ID]; known && doc != nil && doc.world == frame.World {
		return doc, nil
	}
	now, _ := p.Frame(frame.ID)
	doc := &Document{
		Page: p, FrameID: frame.ID, ParentID: now.ParentID, Session: p.Session(frame.SessionID), Witnesses: witnesses, world: frame.World,
		numbering: p.numberingOf(frame.ID, token), loaded: loaded, knownFrames: map[string]bool{}, knownListeners: map[listener]bool{},
	}
	p.documents[frame.ID] = doc
	return doc, nil
}

// numberingOf keeps a frame's refs if its document is the one that they were given in. The caller holds mu.
func (p *Page) numberingOf(frameID, token string) *numbering {
	if n := p.numberings[frameID]; n != nil && n.token == token {
		return n
	}
	for id := range p.numberings {
		if id == frameID || !p.HasFrame(id) && frameID == p.Main().ID {
			p.forgetFrame(id)
		}
	}
	n := &numbering{page: p, frameID: frameID, token: token, refs: map[int]int{}}
	p.numberings[frameID] = n
	return n
}

// createWorld prefers the extension's content-script world, which outlives an attachment and can
// open closed shadow roots. Where the extension may not inject, a debugger's world must do.
func (p *Page) createWorld(ctx context.Context, state frames.Frame) error {
	injecting, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	go func() {
		// The reply waits for every frame, a frozen one too; ours may be ready sooner.
		limited, cancel := context.WithTimeout(injecting, FrameTimeout/2)
		defer cancel()
		p.browser.Dropped("the extension's world", p.browser.Call(limited, "world.create", nil, p.ID()))
		// The world's event takes another road than the reply, so let the frame catch up.
		stop(session.GoneOr(p.Session(state.SessionID).Call(injecting, "Runtime.getIsolateId", nil, nil)))
	}()
	hasWorld := func() bool {
		f, ok := p.Frame(state.ID)
		return !ok || f.World.UniqueID != ""
	}
	if err := p.Until(injecting, hasWorld); !errors.Is(err, context.Canceled) || ctx.Err() != nil {
		return err
	}
	now, _ := p.Frame(state.ID)
	if replaced := state.SiteWorld.UniqueID != "" && now.SiteWorld != state.SiteWorld; replaced || hasWorld() {
		return nil
	}
	params := cdp.Params{"frameId": state.ID, "worldName": frames.FallbackWorld}
	return session.GoneOr(p.Session(state.SessionID).Call(ctx, "Page.createIsolatedWorld", params, nil))
}
