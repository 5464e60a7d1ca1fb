package session

import (
	"time"

	"yandex-browser-mcp/host/internal/cdp"
)

// restShare is the part of the idle time after which a tab may sleep again: 10 s of 2 minutes.
const restShare = 12

// wake makes a background tab draw frames and take input, as if it were in front. A tab that
// was never shown drops input without the screencast, though no frame of it is ever fetched.
// The caller holds mu.
func (t *Tab) wake(a *attachment) {
	if a.awake {
		return
	}
	a.awake = true
	t.Root().Fire(
		cdp.Command{Method: "Emulation.setFocusEmulationEnabled", Params: cdp.Params{"enabled": true}},
		cdp.Command{Method: "Page.startScreencast", Params: cdp.Params{"format": "jpeg", "quality": 1, "maxWidth": 16, "maxHeight": 16}},
	)
}

// rest lets the page know again that nobody is looking. The caller holds mu.
func (t *Tab) rest(a *attachment) {
	a.awake = false
	t.Root().Fire(
		cdp.Command{Method: "Page.stopScreencast"},
		cdp.Command{Method: "Emulation.setFocusEmulationEnabled", Params: cdp.Params{"enabled": false}},
	)
}

// LetGo cuts the idle time short, for work that is known to be over. A call or a dialog still keeps the tab.
func (t *Tab) LetGo() {
	t.mu.Lock()
	defer t.mu.Unlock()
	if a := t.attached; a != nil && a.dialog == nil && len(t.leases) == 0 {
		t.rest(a)
		t.idleAfter(0)
	}
}

// idleAfter schedules the next step of going idle: resting, then detaching. The caller holds mu.
func (t *Tab) idleAfter(delay time.Duration) {
	if t.attached == nil {
		return
	}
	var timer *time.Timer
	timer = time.AfterFunc(delay, func() {
		t.attachTurn <- struct{}{}
		defer func() { <-t.attachTurn }()
		t.mu.Lock()
		a := t.attached
		idle := t.browser.config.IdleDetach
		detach := false
		switch {
		case a == nil || t.idleTimer != timer:
		case a.dialog != nil:
			// After a detach, nobody could answer it but the person.
			t.idleAfter(idle / restShare)
		case a.awake:
			t.rest(a)
			t.idleAfter(idle - idle/restShare)
		default:
			detach = true
		}
		t.mu.Unlock()
		if detach {
			t.Release()
		}
	})
	t.idleTimer = timer
}
