package host

import (
	"context"
	"encoding/json"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/sites"
	"yandex-browser-mcp/host/internal/step"
)

// settings is what the user chose in the popup. The extension stores it, and no tool can change it.
type settings struct {
	ProfileID    string   `json:"profileId"`
	Label        string   `json:"label"`
	Paused       bool     `json:"paused"`
	ReadOnly     bool     `json:"readOnly"`
	SiteMode     string   `json:"siteMode"`
	BlockedSites []string `json:"blockedSites"`
	AllowedSites []string `json:"allowedSites"`
	// NeedsConsent comes with Paused. The extension starts a new host when it changes.
	NeedsConsent bool `json:"needsConsent"`

	badSites []string
	// unpaused ends when the user pauses the agent, and with it the calls in flight.
	unpaused context.Context
	pause    context.CancelFunc
}

func (h *host) applySettings(encoded json.RawMessage) {
	next := &settings{}
	if json.Unmarshal(encoded, next) != nil {
		// Limits that cannot be read must not pass for none.
		h.log.Error("the settings cannot be read, so the agent is paused")
		next.Paused = true
	}
	patterns := next.BlockedSites
	if next.SiteMode == "allow" {
		patterns = next.AllowedSites
	}
	var rules sites.Rules
	rules, next.badSites = sites.Compile(next.SiteMode == "allow", patterns)
	h.browser.SetRules(rules)

	if previous := h.settings.Load(); previous != nil && !previous.Paused {
		next.unpaused, next.pause = previous.unpaused, previous.pause
	} else {
		next.unpaused, next.pause = context.WithCancel(context.Background())
	}
	h.settings.Store(next)
	if next.Paused {
		next.pause()
	}
	for _, t := range h.attachedTabs() {
		if next.Paused {
			t.Detach(step.ErrPaused)
		} else if !rules.Allows(t.URL()) {
			t.Detach(broker.Errorf(broker.Denied, "the user has just blocked the site that this tab is on."))
		}
	}
	h.activity.touch()
}

// ReadOnly implements step.User.
func (h *host) ReadOnly() bool { return h.settings.Load().ReadOnly }

// Unpaused implements step.User.
func (h *host) Unpaused() context.Context { return h.settings.Load().unpaused }

// Permit implements step.User. The MCP server's flags rule things out too.
func (h *host) Permit(caller broker.Caller, request broker.Request) error {
	current, tool, changes := h.settings.Load(), request.Tool(), broker.Changes(request)
	switch {
	case h.problem != "":
		return broker.Errorf(broker.NotConnected, "Browser extension is not connected: %s", h.problem)
	case current.NeedsConsent:
		return broker.Errorf(broker.Denied, `the user has not agreed to the extension's use of page data, so nothing is read or changed. `+
			`Ask them to click the extension's icon, then "Read and decide". Only they can agree.`)
	case current.Paused:
		return step.ErrPaused
	case changes && current.ReadOnly:
		return broker.Errorf(broker.Denied, "the user has made this browser read-only, so %s is refused. Only they can change that, in the extension's popup.", tool)
	case changes && caller.ReadOnly:
		return broker.Errorf(broker.Denied, "the server runs with --read-only, so %s is refused.", tool)
	}
	return nil
}
