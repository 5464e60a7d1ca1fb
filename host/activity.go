package host

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"yandex-browser-mcp/broker"
)

const (
	keptActions = 20
	// reportGap gathers a burst of calls into one message, and keeps it out of a short call's way.
	reportGap = 250 * time.Millisecond
	// routineShown outlasts a row, and the pause or the call between two.
	routineShown = time.Minute
)

// activity is what the popup shows. It lives in memory.
type activity struct {
	touched chan struct{}

	mu         sync.Mutex
	lastClient int
	names      map[int]string
	running    int
	actions    []loggedAction
	// routine is nil unless one has run a row lately, and routineEnd takes it away.
	routine    *broker.Progress
	routineEnd *time.Timer
	// officeChanged is set until the next report has asked the office for its troubles.
	officeChanged bool
	troubled      []string
}

type loggedAction struct {
	Text string `json:"text"`
	Site string `json:"site"`
	At   int64  `json:"at"`
}

type activityReport struct {
	Type     string           `json:"type"`
	Working  bool             `json:"working"`
	Clients  []string         `json:"clients"`
	Tabs     []int            `json:"tabs"`
	Actions  []loggedAction   `json:"actions"`
	BadSites []string         `json:"badSites"`
	Routine  *broker.Progress `json:"routine"`
	// Troubled are the routines whose scheduled run did not finish.
	Troubled []string `json:"troubled"`
}

func newActivity() *activity {
	return &activity{touched: make(chan struct{}, 1), names: map[int]string{}, officeChanged: true}
}

func (a *activity) touch() {
	select {
	case a.touched <- struct{}{}:
	default:
	}
}

func (a *activity) update(change func()) {
	a.mu.Lock()
	change()
	a.mu.Unlock()
	a.touch()
}

func (a *activity) newClient() int {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.lastClient++
	return a.lastClient
}

func (a *activity) name(client int, name string) { a.update(func() { a.names[client] = name }) }
func (a *activity) leave(client int)             { a.update(func() { delete(a.names, client) }) }

// Working implements step.User.
func (h *host) Working() func() {
	h.activity.update(func() { h.activity.running++ })
	return func() { h.activity.update(func() { h.activity.running-- }) }
}

func (a *activity) note(text, site string) {
	a.update(func() {
		a.actions = slices.Insert(a.actions[:min(len(a.actions), keptActions-1)], 0, loggedAction{text, site, time.Now().UnixMilli()})
	})
}

func (a *activity) showRoutine(progress broker.Progress) {
	a.update(func() {
		a.routine = &progress
		if a.routineEnd == nil {
			a.routineEnd = time.AfterFunc(routineShown, func() { a.update(func() { a.routine = nil }) })
		}
		a.routineEnd.Reset(routineShown)
	})
}

func (a *activity) clientCount() int {
	a.mu.Lock()
	defer a.mu.Unlock()
	return len(a.names)
}

func (h *host) reportActivity(ctx context.Context) {
	a := h.activity
	for {
		select {
		case <-a.touched:
		case <-ctx.Done():
			return
		}
		select {
		case <-time.After(reportGap):
		case <-ctx.Done():
			return
		}
		report := activityReport{Type: "activity", Clients: []string{}, Tabs: []int{}}
		report.BadSites = append([]string{}, h.settings.Load().badSites...)
		for _, t := range h.attachedTabs() {
			report.Tabs = append(report.Tabs, t.ID())
		}
		slices.Sort(report.Tabs)
		a.mu.Lock()
		if a.officeChanged {
			a.officeChanged, a.troubled = false, h.office.Troubled()
		}
		report.Routine, report.Troubled = a.routine, a.troubled
		report.Working, report.Actions = a.running > 0, append([]loggedAction{}, a.actions...)
		for _, client := range slices.Sorted(maps.Keys(a.names)) {
			report.Clients = append(report.Clients, a.names[client])
		}
		a.mu.Unlock()
		// The next report replaces one that is lost.
		h.browser.Dropped("a report to the popup", h.send(report))
	}
}
