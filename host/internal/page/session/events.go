package session

import (
	"context"
	"encoding/json"
	"time"

	"yandex-browser-mcp/host/internal/cdp"
)

const childSessionTimeout = 30 * time.Second

// Handle takes in one CDP event. It does not block.
func (t *Tab) Handle(sessionID, method string, params json.RawMessage) {
	t.hearSecret(method, params)
	event, err := cdp.ParseEvent(method, params)
	t.browser.Dropped("a field of "+method, err)
	if event == nil {
		return
	}
	for _, frameID := range t.apply(sessionID, method, params, event) {
		t.observer.DocumentEnded(frameID)
	}
	t.changed.raise()
}

func (t *Tab) apply(sessionID, method string, params json.RawMessage, event cdp.Event) (ended []string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	a := t.attached
	if a == nil {
		return nil
	}
	ended = a.frames.Apply(sessionID, event, time.Now())
	t.pdfs.note(event)
	for _, tap := range t.taps {
		tap.note(a, sessionID, event)
	}
	switch e := event.(type) {
	case *cdp.ConsoleEntry:
		site := a.frames.AuthorOf(sessionID, e)
		t.log.Observe(sessionID, method, params, site)
		a.exceptions.thrown(e, site, t.subscriptions)
	case *cdp.RequestSent:
		t.log.Observe(sessionID, method, params, a.frames.SiteOf(e.FrameID))
		a.requests.sent(RequestKey{sessionID, e.RequestID}, e, t.subscriptions)
		if e.Type == "Document" && e.FrameID == a.frames.MainID() {
			a.asksSignIn = false
		}
	case *cdp.ResponseReceived:
		if e.Type == "Document" && e.FrameID == a.frames.MainID() {
			a.asksSignIn = asksSignIn(e)
		}
		t.log.Observe(sessionID, method, params, a.frames.SiteOf(e.FrameID))
		a.requests.answered(RequestKey{sessionID, e.RequestID}, e)
	case *cdp.RequestEnded:
		t.log.Observe(sessionID, method, params, "")
		a.requests.ended(RequestKey{sessionID, e.RequestID}, t.subscriptions)
	case *cdp.TargetAttached:
		go t.enableLater(e.SessionID)
	case *cdp.FrameNavigated:
		if e.Frame.ID == a.frames.MainID() {
			a.crashed, a.requests = false, newRequestHistory()
			a.endPrinting()
		}
		if e.FromCache() {
			go t.enableLater(sessionID)
		}
	case *cdp.TargetCrashed:
		if sessionID == "" {
			a.crashed, a.awake = true, false
			t.interrupt(errCrashed)
		}
	case *cdp.DialogOpening:
		a.dialog = &Dialog{
			Kind: e.Type, message: e.Message, DefaultText: e.DefaultPrompt, Session: t.Session(sessionID), Blocked: !t.browser.Rules().Allows(e.URL),
		}
		t.interrupt(a.dialog.Blocks())
	case *cdp.DialogClosed:
		a.dialog = nil
	case *cdp.BindingCalled:
		t.printEvent(a, e)
		t.keyBarEvent(sessionID, e)
	case *cdp.RequestPaused:
		t.requestPaused(sessionID, e)
	case *cdp.DownloadBegun:
		t.downloadBegun(e)
	}
	for _, s := range t.subscriptions {
		s.note(a.frames.MainID(), sessionID, event)
	}
	return ended
}

// enableLater sets up a session that an event announced. A frame that does not answer is reported by whoever reads it.
func (t *Tab) enableLater(sessionID string) {
	ctx, cancel := context.WithTimeout(context.Background(), childSessionTimeout)
	defer cancel()
	t.browser.Dropped("setting up a frame", t.enable(ctx, t.Session(sessionID)))
}
