package page

import (
	"encoding/json"
	"testing"
)

// A browser cannot be stopped between two of its events, so they are played here one by one.
func TestAFillSeesANavigationAfterEachOfItsEvents(t *testing.T) {
	const requested, started = "Page.frameRequestedNavigation", "Page.frameStartedLoading"
	for name, c := range map[string]struct {
		events []string
		left   bool
	}{
		"asked for":                {[]string{requested}, true},
		"begun, with no request":   {[]string{requested, started}, true},
		"given up":                 {[]string{requested, started, "Page.frameStoppedLoading"}, false},
		"only to a fragment":       {[]string{requested, started, "Page.navigatedWithinDocument"}, false},
		"only a new history entry": {[]string{started}, false},
	} {
		t.Run(name, func(t *testing.T) {
			tab := (&Browser{}).NewTab(1)
			tab.attached = &attachment{mainID: "main", frames: map[string]*frame{"main": {id: "main"}}}
			tab.effects = &effects{loads: map[string]bool{}}
			for _, method := range c.events {
				tab.Handle("", method, json.RawMessage(`{"frameId":"main","disposition":"currentTab"}`))
			}
			if left := (&action{tab: tab, effects: tab.effects}).leftPage(); left != c.left {
				t.Errorf("leftPage() = %v", left)
			}
		})
	}
}
