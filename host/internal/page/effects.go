package page

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"yandex-browser-mcp/host/internal/cdp"
	"yandex-browser-mcp/host/internal/relay"
)

const (
	// startWait is how long something that the page asked for may take to begin: a navigation that
	// never does, as to mailto:, and a window that is blocked, send no further word.
	startWait = 500 * time.Millisecond
	// loadWait is how long a parsed page may wait for its pictures and frames.
	loadWait = 2 * time.Second
)

// effects is what the running action has set off, apart from changes to documents. Tab.mu guards it.
type effects struct {
	began     time.Time
	urlBefore string
	// count grows with each effect, so a settled page can tell that more has happened since.
	count int

	requests map[requestKey]*request
	// askedForData is set once the page's script has called its server.
	askedForData bool
	failures     []failedRequest
	// loads is the frames that began to load.
	loads map[string]bool
	// askedToLeave is set from the page's wish for a new main document, which comes well before the request for it.
	askedToLeave bool
	// committed is set when the main frame has got a new document.
	committed bool
	// tab is the browser's latest word on the tab's status, address and title.
	tab            relay.Tab
	mainRequestID  string
	redirects      []string
	status         int
	netError       string
	windowsAsked   int
	windowsAskedAt time.Time
	opened         []openedTab
	downloadsAsked []string
	downloads      []download
	chooser        *chooser
	drag           json.RawMessage
}

type failedRequest struct {
	*request
	how string
}

type openedTab struct {
	id  int
	url string
}

// chooser is a file chooser that was kept from opening.
type chooser struct {
	session       cdp.Session
	frameID       string
	backendNodeID int
	multiple      bool
}

// handleEffects runs under mu.
func (t *Tab) handleEffects(a *attachment, session cdp.Session, method string, e event) {
	switch method {
	case "Page.javascriptDialogOpening":
		a.dialog = &dialog{kind: e.Type, message: e.Message, defaultText: e.DefaultPrompt, session: session}
		if !t.browser.Rules().Allows(e.URL) {
			a.dialog.blocked = true
		}
		t.interrupt(a.dialog.blocks())
	case "Page.javascriptDialogClosed":
		a.dialog = nil
	case "Page.downloadWillBegin":
		started := download{url: e.URL, name: e.SuggestedFilename, began: time.Now()}
		t.download = &started
		if late := slices.Index(t.lateDownloads, e.URL); late >= 0 {
			t.lateDownloads = slices.Delete(t.lateDownloads, late, late+1)
		} else if t.effects != nil {
			t.effects.downloads = append(t.effects.downloads, started)
		}
		if f := a.frames[e.FrameID]; f != nil {
			f.requestedAt = time.Time{}
		}
	}
	if t.effects != nil {
		t.effects.note(a, session, method, e)
	}
}

func (f *effects) note(a *attachment, session cdp.Session, method string, e event) {
	switch method {
	case "Page.frameRequestedNavigation":
		switch e.Disposition {
		case "currentTab":
			f.loads[e.FrameID] = true
			f.askedToLeave = f.askedToLeave || e.FrameID == a.mainID
		case "newTab", "newWindow":
			f.windowsAsked, f.windowsAskedAt = max(f.windowsAsked, 1), time.Now()
		}
	case "Page.frameStartedLoading":
		f.loads[e.FrameID] = true
	case "Page.navigatedWithinDocument":
		f.askedToLeave = f.askedToLeave && e.FrameID != a.mainID
		return
	case "Page.frameNavigated":
		if e.Frame.ID == a.mainID {
			f.committed = true
			clear(f.requests)
		}
	case "Page.windowOpen":
		f.windowsAsked, f.windowsAskedAt = f.windowsAsked+1, time.Now()
	case "Page.fileChooserOpened":
		f.chooser = &chooser{session, e.FrameID, e.BackendNodeID, e.Mode == "selectMultiple"}
	case "Input.dragIntercepted":
		f.drag = e.Data
	default:
		return
	}
	f.count++
}

// noteDocument follows the request for the main frame's document.
func (f *effects) noteDocument(a *attachment, method string, e networkEvent) {
	switch {
	case method == "Network.requestWillBeSent" && e.FrameID == a.mainID:
		f.mainRequestID, f.status, f.netError = e.RequestID, 0, ""
		if e.RedirectResponse != nil {
			f.redirects = append(f.redirects, e.RedirectResponse.URL)
		}
	case e.RequestID != f.mainRequestID:
	case method == "Network.responseReceived":
		f.status = e.Response.Status
	case method == "Network.loadingFailed" && e.ErrorText != "net::ERR_ABORTED" && f.status < 400:
		f.netError = e.ErrorText
	}
}

func (f *effects) caused(key requestKey) bool { return f != nil && f.requests[key] != nil }

func (f *effects) noteStatus(key requestKey, status int) {
	if f.caused(key) && f.requests[key].byScript && status >= 400 {
		f.failures = append(f.failures, failedRequest{f.requests[key], fmt.Sprintf("HTTP %d", status)})
	}
}

func (f *effects) requestEnded(key requestKey, errorText string) {
	if !f.caused(key) {
		return
	}
	if f.requests[key].byScript && errorText != "" && errorText != "net::ERR_ABORTED" && errorText != "net::ERR_BLOCKED_BY_CLIENT" {
		f.failures = append(f.failures, failedRequest{f.requests[key], errorText})
	}
	delete(f.requests, key)
	f.count++
}

// Opened records a tab that this one's page opened.
func (t *Tab) Opened(id int, url string) {
	t.mu.Lock()
	if t.effects != nil {
		t.effects.opened = append(t.effects.opened, openedTab{id, url})
	}
	t.mu.Unlock()
	t.changed.raise()
}

// outstanding is something to wait for, until it is over or, if it has one, until its expiry.
type outstanding struct {
	request    *request
	frame      *frame
	download   bool
	navigation bool
	expires    time.Time
}

func (f *effects) outstanding(a *attachment) []outstanding {
	var all []outstanding
	for id := range f.loads {
		frame := a.frames[id]
		switch {
		case frame == nil:
		case frame.loading && (id != a.mainID || frame.parsedAt.IsZero()):
			all = append(all, outstanding{frame: frame, navigation: id == a.mainID})
		case !frame.requestedAt.IsZero():
			all = append(all, outstanding{navigation: id == a.mainID, expires: frame.requestedAt.Add(startWait)})
		case frame.loading:
			all = append(all, outstanding{navigation: true, expires: frame.parsedAt.Add(loadWait)})
		}
	}
	for _, r := range f.requests {
		all = append(all, outstanding{request: r, expires: r.overAt})
	}
	if len(f.opened) < f.windowsAsked {
		all = append(all, outstanding{expires: f.windowsAskedAt.Add(2 * startWait)})
	}
	if len(f.awaitedDownloads()) > 0 {
		all = append(all, outstanding{download: true})
	}
	now := time.Now()
	return slices.DeleteFunc(all, func(o outstanding) bool { return !o.expires.IsZero() && !o.expires.After(now) })
}

// awaitedDownloads is those that the page asked for, less as many as have begun or become a navigation instead.
func (f *effects) awaitedDownloads() []string {
	if f.committed {
		return nil
	}
	return f.downloadsAsked[min(len(f.downloads), len(f.downloadsAsked)):]
}

// requestName leaves out the site where it is the page's own.
func (t *Tab) requestName(a *attachment, r *request) string {
	method, url := harmless(r.method), r.url
	if origin := a.main().page.Origin; origin != "" && strings.HasPrefix(url, origin+"/") {
		shown := t.browser.showURL(url)
		if _, rest, found := strings.Cut(shown, "://"); found {
			return method + " " + rest[max(0, strings.IndexByte(rest, '/')):]
		}
	}
	return method + " " + t.browser.showURL(url)
}
