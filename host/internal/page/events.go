package page

import (
	"context"
	"encoding/json"
	"strings"
	"time"

	"yandex-browser-mcp/host/internal/cdp"
)

// MutedEvents are frequent CDP events that nothing here reads, so the extension need not relay them.
func MutedEvents() []string {
	return []string{
		"Network.dataReceived", "Network.requestServedFromCache", "Network.resourceChangedPriority",
		"Network.requestWillBeSentExtraInfo", "Network.responseReceivedExtraInfo", "Network.policyUpdated",
		"Network.webSocketFrameReceived", "Network.webSocketFrameSent", "Network.eventSourceMessageReceived",
		"Page.screencastFrame", "Page.screencastVisibilityChanged", "Page.frameResized", "Page.downloadProgress",
	}
}

const (
	// fallbackWorld names the isolated world that we make where the extension has none.
	fallbackWorld       = "ybmcp"
	childSessionTimeout = 30 * time.Second
)

// event has the fields of all the Page, Runtime and Target events that we track.
type event struct {
	FrameID       string      `json:"frameId"`
	ParentFrameID string      `json:"parentFrameId"`
	Frame         cdp.Frame   `json:"frame"`
	Context       cdp.Context `json:"context"`
	UniqueID      string      `json:"executionContextUniqueId"`
	SessionID     string      `json:"sessionId"`
	TargetInfo    struct {
		TargetID      string `json:"targetId"`
		ParentFrameID string `json:"parentFrameId"`
	} `json:"targetInfo"`
	URL               string          `json:"url"`
	Reason            string          `json:"reason"`
	Disposition       string          `json:"disposition"`
	Type              string          `json:"type"`
	Message           string          `json:"message"`
	DefaultPrompt     string          `json:"defaultPrompt"`
	SuggestedFilename string          `json:"suggestedFilename"`
	BackendNodeID     int             `json:"backendNodeId"`
	Mode              string          `json:"mode"`
	Data              json.RawMessage `json:"data"`
}

// Handle takes in one CDP event. It does not block.
func (t *Tab) Handle(sessionID, method string, params json.RawMessage) {
	defer t.changed.raise()
	t.mu.Lock()
	defer t.mu.Unlock()
	a := t.attached
	if a == nil {
		return
	}
	session := t.root()
	session.ID = sessionID
	switch {
	case strings.HasPrefix(method, "Network."):
		t.handleNetwork(a, sessionID, method, params)
	case method == "Runtime.consoleAPICalled", method == "Runtime.exceptionThrown", method == "Log.entryAdded":
		t.log.Observe(sessionID, method, params, a.authorOf(session, params))
	default:
		var e event
		// A field of another type in an event that we do not track is no fault.
		_ = json.Unmarshal(params, &e)
		t.handleWorlds(a, session, method, e)
		t.handleFrames(a, session, method, e)
		t.handleEffects(a, session, method, e)
	}
}

// authorOf is the address of the frame that wrote a console entry.
func (a *attachment) authorOf(session cdp.Session, params json.RawMessage) string {
	var entry struct {
		ContextID int `json:"executionContextId"`
		Details   struct {
			ContextID int `json:"executionContextId"`
		} `json:"exceptionDetails"`
	}
	_ = json.Unmarshal(params, &entry)
	url := ""
	for _, f := range a.frames {
		if f.session != session {
			continue
		}
		if f.page.ID == max(entry.ContextID, entry.Details.ContextID) {
			// Old entries are replayed before the frame tree is known.
			return firstOf(a.siteOf(f), f.page.Origin)
		}
		if parent := a.frames[f.parentID]; parent == nil || parent.session != session {
			url = firstOf(a.siteOf(f), f.page.Origin)
		}
	}
	return url
}

func firstOf(preferred, fallback string) string {
	if preferred != "" {
		return preferred
	}
	return fallback
}

func (t *Tab) handleWorlds(a *attachment, session cdp.Session, method string, e event) {
	switch method {
	case "Runtime.executionContextCreated":
		ours := e.Context.Origin == "chrome-extension://"+t.browser.config.ExtensionID
		if e.Context.AuxData.FrameID == "" || !e.Context.AuxData.IsDefault && !ours && e.Context.Name != fallbackWorld {
			return
		}
		f := a.frame(e.Context.AuxData.FrameID)
		f.moveTo(session)
		if e.Context.AuxData.IsDefault {
			f.page = e.Context
		} else if f.world.UniqueID == "" || ours && f.document == nil && e.Context.ID > f.world.ID {
			// Of two worlds, the older is from before the extension was reloaded.
			f.world = e.Context
		}
	case "Runtime.executionContextDestroyed", "Runtime.executionContextsCleared":
		for _, f := range a.frames {
			all := e.UniqueID == "" && f.session == session
			if all || f.page.UniqueID == e.UniqueID {
				f.page = cdp.Context{}
			}
			if all || f.world.UniqueID == e.UniqueID {
				f.world, f.document = cdp.Context{}, nil
			}
		}
	case "Target.attachedToTarget":
		child := session
		child.ID = e.SessionID
		f := a.frame(e.TargetInfo.TargetID)
		f.parentID = firstOf(f.parentID, e.TargetInfo.ParentFrameID)
		f.moveTo(child)
		f.url = ""
		go func() {
			ctx, cancel := context.WithTimeout(context.Background(), childSessionTimeout)
			defer cancel()
			// A frame that does not answer is reported by whoever reads it.
			_ = t.enable(ctx, child)
		}()
	case "Target.detachedFromTarget":
		for _, f := range a.frames {
			if f.session.ID == e.SessionID {
				f.moveTo(session)
				f.loading = false
			}
		}
	}
}

func (t *Tab) handleFrames(a *attachment, session cdp.Session, method string, e event) {
	switch method {
	case "Page.frameAttached":
		f := a.frame(e.FrameID)
		f.parentID = e.ParentFrameID
		if f.session.Link == nil {
			f.session = session
		}
	case "Page.frameDetached":
		if e.Reason != "swap" {
			t.removeFrame(a, e.FrameID)
		}
	case "Page.frameNavigated":
		t.navigated(a, session, e)
	case "Page.navigatedWithinDocument":
		f := a.frame(e.FrameID)
		f.url, f.requestedAt = e.URL, time.Time{}
	case "Page.frameRequestedNavigation":
		if e.Disposition == "currentTab" {
			a.frame(e.FrameID).requestedAt = time.Now()
		}
	case "Page.frameStartedLoading":
		f := a.frame(e.FrameID)
		f.loading, f.requestedAt, f.parsedAt = true, time.Time{}, time.Time{}
	case "Page.domContentEventFired":
		if session.ID == "" && a.main() != nil {
			a.main().parsedAt = time.Now()
		}
	case "Page.frameStoppedLoading":
		if f := a.frames[e.FrameID]; f != nil {
			f.loading = false
		}
	case "Inspector.targetCrashed":
		if session.ID == "" {
			a.crashed, a.awake = true, false
			t.interrupt(errCrashed)
		}
	}
}

func (t *Tab) navigated(a *attachment, session cdp.Session, e event) {
	// A page that comes back from the back-forward cache announces its worlds and frames first.
	if e.Type != "BackForwardCacheRestore" {
		for _, child := range a.childrenOf(e.Frame.ID) {
			t.removeFrame(a, child.id)
		}
	}
	t.dropNumbering(e.Frame.ID)
	f := a.describe(session, e.Frame)
	f.document, f.requestedAt = nil, time.Time{}
	if f.id == a.mainID {
		a.crashed = false
		a.requests.forgetInFlight()
	}
	if e.Type == "BackForwardCacheRestore" {
		go t.relearnFrames(session)
	}
}

func (t *Tab) relearnFrames(session cdp.Session) {
	ctx, cancel := context.WithTimeout(context.Background(), childSessionTimeout)
	defer cancel()
	_ = t.enable(ctx, session)
}
