package session

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"yandex-browser-mcp/host/internal/cdp"
	"yandex-browser-mcp/host/internal/page/frames"
	"yandex-browser-mcp/host/internal/page/script"
	"yandex-browser-mcp/internal/lazy"
)

const (
	// startWait is how long something that the page asked for may take to begin: a navigation that
	// never does, as to mailto:, and a window that is blocked, send no further word.
	startWait = 500 * time.Millisecond
	// loadWait is how long a parsed page may wait for its pictures and frames.
	loadWait = 2 * time.Second
)

// Effects is what a tab has done since a Subscription began, apart from changes to its documents.
type Effects struct {
	URLBefore string
	// Count grows with each effect, so a settled page can tell that more has happened since.
	Count int
	// Witnessed counts the presses, clicks and keys that the page script has seen reach their elements.
	Witnessed int
	// AskedForData is set once the page's script has called its server.
	AskedForData bool
	Failures     []FailedRequest
	// Exceptions are those that the page threw before it was left.
	Exceptions []Exception
	// Committed is set when the main frame has got a new document.
	Committed bool
	// Tab is the browser's latest word on the tab's status, address and title.
	Tab cdp.Tab
	// Redirects, Status and NetError are of the request for the main frame's document.
	Redirects []string
	Status    int
	NetError  string
	// AsksSignIn is set when that request was answered with a challenge for the browser's own sign-in prompt.
	AsksSignIn bool
	Opened     []OpenedTab
	Downloads  []Download
	Chooser    *Chooser

	// Outstanding is what is not over yet.
	Outstanding []Outstanding
	// Leaving is set while the main frame loads a document that it has not got yet. It answers no call meanwhile.
	Leaving bool
	// Left is set once the main frame has another document, or is bound for one.
	Left bool
}

// Navigating reports whether the main frame's navigation is outstanding.
func (e Effects) Navigating() bool {
	return slices.ContainsFunc(e.Outstanding, func(o Outstanding) bool { return o.Navigation })
}

// FailedRequest is a call of the page's to its server that failed, and How.
type FailedRequest struct {
	Method, URL, How string
	// Status is 0 for a network error.
	Status int
}

// OpenedTab is a tab that the page opened.
type OpenedTab struct {
	ID  int
	URL string
}

// Chooser is a file chooser that was kept from opening.
type Chooser struct {
	FrameID       string
	BackendNodeID int
	Multiple      bool
}

// Outstanding is something to wait for, until it is over or, if it has one, until its expiry.
type Outstanding struct {
	// Method and URL are set for a request.
	Method, URL                 string
	Frame, Download, Navigation bool
	Expires                     time.Time
}

// Subscription collects a tab's effects for one listener. Tab.mu guards it.
type Subscription struct {
	tab   *Tab
	began time.Time
	seen  Effects

	requests map[RequestKey]*request
	// loads is the frames that began to load.
	loads map[string]bool
	// askedToLeave is set from the page's wish for a new main document, which comes well before the request for it.
	askedToLeave bool
	// unexplainedStop is when the main frame stopped loading with no request, no new document and no new address.
	unexplainedStop time.Time
	movedWithin     bool
	mainRequestID   string
	windowsAsked    int
	windowsAskedAt  time.Time
	downloadsAsked  []string
}

// Subscribe begins to collect the tab's effects. The Subscription must be closed.
func (t *Tab) Subscribe() *Subscription {
	s := &Subscription{tab: t, began: time.Now(), requests: map[RequestKey]*request{}, loads: map[string]bool{}}
	s.seen.URLBefore = t.URL()
	t.mu.Lock()
	defer t.mu.Unlock()
	t.subscriptions = append(t.subscriptions, s)
	return s
}

// Close stops collecting. What was collected can still be read.
func (s *Subscription) Close() {
	t := s.tab
	t.mu.Lock()
	defer t.mu.Unlock()
	t.subscriptions = slices.DeleteFunc(t.subscriptions, func(other *Subscription) bool { return other == s })
	if awaited := s.awaitedDownloads(); len(awaited) > 0 {
		t.lateDownloads, t.lateAction = append(t.lateDownloads, awaited...), t.actions
	}
	t.lateDownloads = t.lateDownloads[max(0, len(t.lateDownloads)-keptLateDownloads):]
}

// Effects is the effects so far.
func (s *Subscription) Effects() Effects {
	s.tab.mu.Lock()
	defer s.tab.mu.Unlock()
	// The slices are only ever appended to, so the copy may share them.
	effects := s.seen
	effects.Left = effects.Committed
	if a := s.tab.attached; a != nil {
		main := a.frames.Main()
		// A new history entry also counts as loading, but keeps the document.
		loadsAnother := main.Loading && (s.askedToLeave || s.mainRequestID != "")
		effects.Left = effects.Left || s.loads[main.ID] && (!main.RequestedAt.IsZero() || loadsAnother)
		effects.Leaving = s.loads[main.ID] && loadsAnother && !effects.Committed
		effects.Outstanding = s.outstanding(a.frames)
	}
	return effects
}

// ExpectNavigation is for a navigation that the page did not ask for, and so does not announce.
// The function that it returns takes that back.
func (s *Subscription) ExpectNavigation() (withdraw func()) {
	requested := func(at time.Time) {
		s.tab.inspect(func(a *attachment) {
			s.loads[a.frames.MainID()] = true
			a.frames.Update(a.frames.MainID(), func(f *frames.Frame) { f.RequestedAt = at })
		})
	}
	requested(time.Now())
	return func() { requested(time.Time{}) }
}

// ExpectDownloads takes the addresses of the download links that were followed, of which the debugger hears only later.
func (s *Subscription) ExpectDownloads(urls []string) {
	s.tab.mu.Lock()
	defer s.tab.mu.Unlock()
	s.downloadsAsked = urls
}

func (s *Subscription) note(mainID, sessionID string, event cdp.Event) {
	switch e := event.(type) {
	case *cdp.NavigationRequested:
		switch e.Disposition {
		case "currentTab":
			s.loads[e.FrameID] = true
			s.askedToLeave = s.askedToLeave || e.FrameID == mainID
		case "newTab", "newWindow":
			s.windowsAsked, s.windowsAskedAt = max(s.windowsAsked, 1), time.Now()
		}
	case *cdp.LoadingStarted:
		s.loads[e.FrameID] = true
	case *cdp.LoadingStopped:
		if e.FrameID == mainID && s.loads[mainID] && s.mainRequestID == "" {
			s.unexplainedStop = time.Now()
		}
		return
	case *cdp.NavigatedWithinDocument:
		s.movedWithin = s.movedWithin || e.FrameID == mainID
		s.askedToLeave = s.askedToLeave && e.FrameID != mainID
		return
	case *cdp.FrameNavigated:
		if e.Frame.ID == mainID {
			s.seen.Committed = true
			clear(s.requests)
		}
	case *cdp.BindingCalled:
		if e.Name == script.WitnessBinding {
			s.seen.Witnessed++
		}
		return
	case *cdp.WindowOpen:
		s.windowsAsked, s.windowsAskedAt = s.windowsAsked+1, time.Now()
	case *cdp.FileChooserOpened:
		s.seen.Chooser = &Chooser{e.FrameID, e.BackendNodeID, e.Mode == "selectMultiple"}
	default:
		s.noteNetwork(mainID, sessionID, event)
		return
	}
	s.seen.Count++
}

func (s *Subscription) noteNetwork(mainID, sessionID string, event cdp.Event) {
	switch e := event.(type) {
	case *cdp.RequestSent:
		if e.Type == "Document" && e.FrameID == mainID {
			s.mainRequestID, s.seen.Status, s.seen.NetError, s.seen.AsksSignIn = e.RequestID, 0, "", false
			if e.RedirectResponse != nil {
				s.seen.Redirects = append(s.seen.Redirects, e.RedirectResponse.URL)
			}
		}
	case *cdp.ResponseReceived:
		if e.RequestID == s.mainRequestID {
			s.seen.Status, s.seen.AsksSignIn = e.Response.Status, asksSignIn(e)
		} else if e.Response.Status >= 400 {
			s.failed(s.requests[RequestKey{sessionID, e.RequestID}], e.Response.Status, fmt.Sprintf("HTTP %d", e.Response.Status))
		}
	case *cdp.RequestEnded:
		failed := e.ErrorText != "" && e.ErrorText != "net::ERR_ABORTED"
		if e.RequestID == s.mainRequestID && failed && s.seen.Status < 400 {
			s.seen.NetError = e.ErrorText
		}
		key := RequestKey{sessionID, e.RequestID}
		if r := s.requests[key]; r != nil {
			if failed && e.ErrorText != "net::ERR_BLOCKED_BY_CLIENT" {
				s.failed(r, 0, e.ErrorText)
			}
			delete(s.requests, key)
			s.seen.Count++
		}
	}
}

// AsksSignIn reports whether the main frame's document was answered with a challenge for the browser's own sign-in prompt.
func (t *Tab) AsksSignIn() (asks bool) {
	t.inspect(func(a *attachment) { asks = a.asksSignIn })
	return asks
}

func asksSignIn(e *cdp.ResponseReceived) bool {
	if e.Response.Status != http.StatusUnauthorized && e.Response.Status != http.StatusProxyAuthRequired {
		return false
	}
	for name, value := range e.Response.Headers {
		if strings.HasSuffix(strings.ToLower(name), "-authenticate") && promptedScheme().MatchString(value) {
			return true
		}
	}
	return false
}

var promptedScheme = lazy.Regexp(`(?im)(^|,)\s*(basic|digest|ntlm|negotiate)\b`)

func (s *Subscription) failed(r *request, status int, how string) {
	if r != nil && r.byScript {
		s.seen.Failures = append(s.seen.Failures, FailedRequest{r.method, r.url, how, status})
	}
}

func (s *Subscription) outstanding(tree *frames.Tree) []Outstanding {
	var all []Outstanding
	for id := range s.loads {
		frame, ok := tree.Get(id)
		isMain := id == tree.MainID()
		switch {
		case !ok:
		case frame.Loading && (!isMain || frame.ParsedAt.IsZero()):
			all = append(all, Outstanding{Frame: true, Navigation: isMain})
		case !frame.RequestedAt.IsZero():
			all = append(all, Outstanding{Navigation: isMain, Expires: frame.RequestedAt.Add(startWait)})
		case frame.Loading:
			all = append(all, Outstanding{Navigation: true, Expires: frame.ParsedAt.Add(loadWait)})
		}
	}
	// A page from the back-forward cache is announced only after its loading has stopped.
	if !s.unexplainedStop.IsZero() && !s.seen.Committed && !s.movedWithin {
		all = append(all, Outstanding{Navigation: true, Expires: s.unexplainedStop.Add(loadWait)})
	}
	for _, r := range s.requests {
		all = append(all, Outstanding{Method: r.method, URL: r.url, Expires: r.overAt})
	}
	if len(s.seen.Opened) < s.windowsAsked {
		all = append(all, Outstanding{Expires: s.windowsAskedAt.Add(2 * startWait)})
	}
	if len(s.awaitedDownloads()) > 0 {
		all = append(all, Outstanding{Download: true})
	}
	now := time.Now()
	return slices.DeleteFunc(all, func(o Outstanding) bool { return !o.Expires.IsZero() && !o.Expires.After(now) })
}

// awaitedDownloads is those that the page asked for, less as many as have begun or become a navigation instead.
func (s *Subscription) awaitedDownloads() []string {
	if s.seen.Committed {
		return nil
	}
	return s.downloadsAsked[min(len(s.seen.Downloads), len(s.downloadsAsked)):]
}

// Opened records a tab that this one's page opened.
func (t *Tab) Opened(id int, url string) {
	t.mu.Lock()
	for _, tap := range t.taps {
		tap.seen.Opened = append(tap.seen.Opened, id)
	}
	t.mu.Unlock()
	t.publish(func(seen *Effects) { seen.Opened = append(seen.Opened, OpenedTab{id, url}) })
}

// Updated wakes whoever waits for the tab's status or address.
func (t *Tab) Updated(info cdp.Tab) {
	t.publish(func(seen *Effects) { seen.Tab = info })
}

func (t *Tab) publish(add func(*Effects)) {
	t.mu.Lock()
	for _, s := range t.subscriptions {
		add(&s.seen)
	}
	t.mu.Unlock()
	t.changed.raise()
}
