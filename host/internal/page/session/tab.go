package session

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/cdp"
	"yandex-browser-mcp/host/internal/logs"
)

// Tab is one browser tab, attached or not.
type Tab struct {
	browser  *Browser
	observer Observer
	id       atomic.Int64
	// attachTurn is held by whoever attaches or detaches, and actionTurn by the running action.
	attachTurn, actionTurn chan struct{}
	// changed is raised after each event that alters what follows.
	changed signal
	log     *logs.Log

	mu sync.Mutex
	// attached is nil while the debugger is not.
	attached *attachment
	closed   bool
	// leases holds the way to interrupt each call that is using the page.
	leases    map[*Op]context.CancelCauseFunc
	idleTimer *time.Timer
	// downloads is the tab's latest ones, oldest first.
	downloads []Download
	// lateDownloads is the addresses that earlier actions asked to download, and that have not begun.
	lateDownloads []string
	// lateAction is the last action that left one of those.
	lateAction int
	// actions counts the actions begun, and cutShort is the last one if a dialog ended it.
	actions, cutShort int
	// actionEnded is when the last one did.
	actionEnded   time.Time
	subscriptions []*Subscription
	taps          []*Tap
	pdfs          pdfs
	intercepting  *interception
	// printedAt is when the page last asked to print.
	printedAt time.Time
	keyBars   keyBars
}

// Observer is told of what ends a tab's documents. It is never called under the tab's lock, and must not block.
type Observer interface {
	// DocumentEnded says that a frame has navigated or been removed.
	DocumentEnded(frameID string)
	// Detaching comes while commands still reach the page.
	Detaching()
	// TabClosed ends every document.
	TabClosed()
}

// NewTab makes the Tab for a tab id. It touches nothing in the browser.
func (b *Browser) NewTab(id int, observer Observer) *Tab {
	tab := &Tab{
		browser:    b,
		observer:   observer,
		attachTurn: make(chan struct{}, 1),
		actionTurn: make(chan struct{}, 1),
		leases:     map[*Op]context.CancelCauseFunc{},
		log:        logs.New(),
	}
	tab.id.Store(int64(id))
	return tab
}

// Browser is the browser that the tab is in.
func (t *Tab) Browser() *Browser { return t.browser }

// Log is the tab's console messages and requests.
func (t *Tab) Log() *logs.Log { return t.log }

// Root is the tab's own debugger session.
func (t *Tab) Root() cdp.Session { return t.Session("") }

// Session is the debugger session of a frame.
func (t *Tab) Session(id string) cdp.Session {
	return cdp.Session{Extension: t.browser.Extension, TabID: t.ID(), ID: id}
}

// Drivable reports whether the tab is attached to a web page that has not crashed.
func (t *Tab) Drivable() (drivable bool) {
	t.inspect(func(a *attachment) { drivable = !a.crashed && IsWebPage(a.frames.Main().URL) })
	return drivable
}

// ID is the tab's present id in the browser.
func (t *Tab) ID() int { return int(t.id.Load()) }

// Attached reports whether the debugger is on the tab.
func (t *Tab) Attached() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.attached != nil
}

// Replaced gives the tab the new id that the browser gave it.
func (t *Tab) Replaced(id int) {
	t.lose(broker.Errorf(broker.Detached, "the browser unloaded the tab. Call again to wake it."))
	t.id.Store(int64(id))
	t.changed.raise()
}

// Closed ends the calls on a tab that is gone, and frees what it held.
func (t *Tab) Closed() {
	t.mu.Lock()
	t.closed = true
	t.mu.Unlock()
	t.observer.TabClosed()
	t.lose(cdp.NoSuchTab(t.ID()))
	t.browser.Texts.Forget(t.ID())
}

// Changed is closed at the tab's next event. Take it before looking at the tab, so that no event falls between the two.
func (t *Tab) Changed() <-chan struct{} { return t.changed.next() }

// Until waits for a condition, which is checked after each event. It fails if the debugger goes.
func (t *Tab) Until(ctx context.Context, holds func() bool) error {
	return t.changed.until(ctx, func() (bool, error) {
		held := holds()
		if !t.Attached() {
			return false, ErrDetached
		}
		return held, nil
	})
}

// until waits for a condition on the attachment, which is checked under mu after each event.
func (t *Tab) until(ctx context.Context, holds func(*attachment) bool) error {
	return t.changed.until(ctx, func() (bool, error) {
		t.mu.Lock()
		defer t.mu.Unlock()
		if t.attached == nil {
			return false, ErrDetached
		}
		return holds(t.attached), nil
	})
}

// inspect runs read under mu if the tab is attached.
func (t *Tab) inspect(read func(*attachment)) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.attached != nil {
		read(t.attached)
	}
}
