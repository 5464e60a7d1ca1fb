package harness

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"testing"

	"yandex-browser-mcp/broker"
)

// World is what one test works with: a browser, a site and an agent.
type World struct {
	Browser *Browser
	*Account
	Site *Site

	t               testing.TB
	agent           *Client
	changedSettings bool
}

// New gives the test the shared browser. The tabs and settings that the test leaves are cleared after it.
func New(t testing.TB) *World {
	t.Helper()
	if run.shared == nil {
		run.shared = startSharedBrowser(t)
	}
	w := newWorld(t, run.shared)
	w.Host()
	before, err := w.Browser.Targets()
	must(t, err)
	t.Cleanup(func() { w.restore(before) })
	return w
}

// NewPrivate starts a browser for this test alone.
func NewPrivate(t testing.TB, options Options) *World {
	t.Helper()
	browser := startBrowser(t, options)
	w := newWorld(t, browser)
	t.Cleanup(browser.Stop)
	if !options.Disconnected {
		w.Host()
	}
	return w
}

func newWorld(t testing.TB, browser *Browser) *World {
	t.Cleanup(func() {
		if reports := takeRaceReports(); reports != "" {
			t.Errorf("the host or the server has a data race:\n%s", reports)
		}
		if t.Failed() {
			browser.logCrashes(t)
		}
	})
	return &World{Browser: browser, Account: browser.Account, Site: NewSite(t), t: t}
}

func (w *World) restore(before []Target) {
	if w.changedSettings {
		w.Configure(Args{"label": "", "paused": false, "readOnly": false, "siteMode": "block", "blockedSites": nil, "allowedSites": nil})
	}
	Eventually(w.t, func() error {
		targets, err := w.Browser.Targets()
		for _, target := range targets {
			if target.Type == "page" && !slices.ContainsFunc(before, func(old Target) bool { return old.ID == target.ID }) {
				_ = w.Browser.send("", "Target.closeTarget", Args{"targetId": target.ID}, nil) // It may be closing already.
				err = fmt.Errorf("%s is still open", target.URL)
			}
		}
		return err
	})
}

// Agent is the test's first MCP client, started on first use.
func (w *World) Agent() *Client {
	w.t.Helper()
	if w.agent == nil {
		w.agent = w.NewClient()
	}
	return w.agent
}

// NewClient starts one more MCP server with these flags, and connects to it.
func (w *World) NewClient(flags ...string) *Client {
	w.t.Helper()
	return w.Connect(w.t, "e2e", flags...)
}

// Call is Agent().Call.
func (w *World) Call(tool string, args Args) string {
	w.t.Helper()
	return w.Agent().Call(tool, args)
}

// Fail is Agent().Fail.
func (w *World) Fail(code broker.Code, tool string, args Args) string {
	w.t.Helper()
	return w.Agent().Fail(code, tool, args)
}

// CDP sends a command to the browser itself. result may be nil.
func (w *World) CDP(method string, params Args, result any) {
	w.t.Helper()
	must(w.t, w.Browser.send("", method, params.orEmpty(), result))
}

// RestoreSettingsAfterTest is for a test that changes the shared browser's settings other than by Configure.
func (w *World) RestoreSettingsAfterTest() { w.changedSettings = true }

// Configure changes the extension's settings as the popup does, and returns once the host has them.
func (w *World) Configure(changes Args) {
	w.t.Helper()
	w.changedSettings = true
	page := w.OpenBackground(ExtensionURL + "host.json")
	defer page.Close()
	page.Eval(`new Promise((resolve) => {
		const port = chrome.runtime.connect({name: "popup"});
		port.onMessage.addListener(function first() {
			port.onMessage.removeListener(first);
			port.onMessage.addListener(resolve);
			port.postMessage({type: "change", changes: ` + JSON(changes) + `});
		});
	})`)
	Eventually(w.t, func() error {
		return w.withHost(func(ctx context.Context, conn *broker.Conn, status *broker.HostStatus) error {
			if paused, ok := changes["paused"]; ok && paused != status.Paused {
				return errors.New("the host has not heard of the pause")
			}
			// The extension's reply follows the settings on the same port. A paused host refuses, which is as good.
			_, _ = conn.Call(ctx, broker.Caller{}, broker.Tabs{})
			return nil
		})
	})
}

// Host waits until this browser's host is up, and returns its status.
func (w *World) Host() (status broker.HostStatus) {
	w.t.Helper()
	Eventually(w.t, func() error {
		return w.withHost(func(_ context.Context, _ *broker.Conn, found *broker.HostStatus) error {
			status = *found
			return nil
		})
	})
	return status
}

func (w *World) withHost(use func(context.Context, *broker.Conn, *broker.HostStatus) error) error {
	if w.Browser.profileID == "" {
		err := w.Browser.InWorker(`chrome.storage.local.get("settings").then((stored) => stored.settings.profileId)`, &w.Browser.profileID)
		if err != nil {
			return err
		}
	}
	ctx, cancel := context.WithTimeout(context.Background(), Patience)
	defer cancel()
	conns, dialErr := broker.DialAll(ctx, w.Home, "e2e")
	for _, conn := range conns {
		defer conn.Close()
	}
	for _, conn := range conns {
		result, err := conn.Call(ctx, broker.Caller{}, broker.Status{})
		if err == nil && result.Host.Browser.ID == w.Browser.profileID {
			return use(ctx, conn, result.Host)
		}
	}
	return errors.Join(errors.New("the browser's host is not up"), dialErr)
}

// JSON writes a value as a JavaScript literal.
func JSON(value any) string {
	text, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(text)
}
