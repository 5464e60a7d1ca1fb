package host

import (
	"encoding/json"
	"errors"
	"testing"

	"yandex-browser-mcp/broker"
)

const (
	stuck  = "DOM.getDocument"
	first  = "Page.getLayoutMetrics"
	second = "Page.getNavigationHistory"
)

func TestATabsCallsRunInTheOrderOfTheirArrival(t *testing.T) {
	onFake(t, func(f *fixture) {
		f.extension.Hang(stuck)
		blocker := f.start("browser_cdp", command(stuck, 1000))
		a, b := f.start("browser_cdp", command(first, 0)), f.start("browser_cdp", command(second, 0))
		f.want(f.extension.Calls(first, second), "[]")
		f.wantError(<-blocker, broker.Timeout, broker.InputNote(true))
		f.want(errors.Join((<-a).err, (<-b).err), nil)
		f.want(f.extension.Calls(first, second), []string{first, second})
	})
}

func TestACallThatRunsOutOfTimeInTheQueueSendsNothing(t *testing.T) {
	onFake(t, func(f *fixture) {
		f.extension.Hang(stuck)
		blocker := f.start("browser_cdp", command(stuck, 5000))
		f.wantError(<-f.start("browser_cdp", command(first, 1000)), broker.Timeout, broker.InputNote(false))
		<-blocker
		f.want(f.extension.Calls(first), "[]")
	})
}

func TestAStuckTabHoldsUpNeitherAnotherTabNorItsOwnActivation(t *testing.T) {
	onFake(t, func(f *fixture) {
		f.extension.Hang(stuck)
		blocker := f.start("browser_cdp", command(stuck, 0))
		f.want((<-f.start("browser_cdp", `{"tabId":2,"method":"`+first+`"}`)).err, nil)
		f.want((<-f.start("browser_activate", `{"tabId":1}`)).err, nil)
		f.want(len(blocker), 0)
		<-blocker
	})
}

func TestAQueuedCallObeysSettingsThatChangedWhileItWaited(t *testing.T) {
	onFake(t, func(f *fixture) {
		f.extension.Hang(stuck)
		f.start("browser_cdp", command(stuck, 1000))
		queued := f.start("browser_cdp", command(first, 0))
		f.host.applySettings(json.RawMessage(`{"readOnly":true}`))
		f.wantError(<-queued, broker.Denied, "read-only")
		f.want(f.extension.Calls(first), "[]")
	})
}
