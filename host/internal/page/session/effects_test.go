package session

import (
	"fmt"
	"testing"
	"testing/synctest"
	"time"
)

func (f *fixture) subscribe() *Subscription {
	f.want(f.touch(), nil)
	return f.Subscribe()
}

func (f *fixture) request(id, path string) {
	f.event("Network.requestWillBeSent", fmt.Sprintf(
		`{"requestId":%q,"loaderId":"l","type":"Fetch","request":{"method":"POST","url":"https://crm.example%s"}}`, id, path))
}

func TestLeavingThePageIsSeenAfterEachOfItsEvents(t *testing.T) {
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
			onFake(t, func(f *fixture) {
				s := f.subscribe()
				for _, method := range c.events {
					f.event(method, `{"frameId":"main","disposition":"currentTab"}`)
				}
				f.want(s.Effects().Left, c.left)
			})
		})
	}
}

func TestEachSubscriptionHasItsOwnEffects(t *testing.T) {
	onFake(t, func(f *fixture) {
		first := f.subscribe()
		f.Opened(2, "a")
		second := f.Subscribe()
		f.Opened(3, "b")
		first.Close()
		f.Opened(4, "c")
		f.want(first.Effects().Opened, "[{2 a} {3 b}]")
		f.want(second.Effects().Opened, "[{3 b} {4 c}]")
	})
}

func TestARequestIsAwaitedUntilItEndsAndItsFailureIsKept(t *testing.T) {
	onFake(t, func(f *fixture) {
		s := f.subscribe()
		f.request("1", "/save")
		f.event("Network.responseReceived", `{"requestId":"1","type":"Fetch","response":{"status":500}}`)
		f.want(len(s.Effects().Outstanding), 1)
		f.event("Network.loadingFinished", `{"requestId":"1"}`)
		f.want(len(s.Effects().Outstanding), 0)
		failures := s.Effects().Failures
		f.want(len(failures) == 1 && failures[0].How == "HTTP 500" && failures[0].URL == "https://crm.example/save", true)
	})
}

func TestAPollIsNotPutDownToTheAction(t *testing.T) {
	onFake(t, func(f *fixture) {
		f.want(f.touch(), nil)
		f.request("1", "/poll")
		f.request("2", "/poll")
		s := f.Subscribe()
		f.request("3", "/poll")
		f.want(len(s.Effects().Outstanding), 0)
		time.Sleep(pollMemory + time.Second)
		f.request("4", "/poll")
		f.want(len(s.Effects().Outstanding), 1)
	})
}

func TestANavigationThatNeverBeginsIsGivenUp(t *testing.T) {
	onFake(t, func(f *fixture) {
		s := f.subscribe()
		f.event("Page.frameRequestedNavigation", `{"frameId":"main","disposition":"currentTab"}`)
		f.want(s.Effects().Navigating(), true)
		time.Sleep(startWait)
		f.want(s.Effects().Navigating(), false)
	})
}

func TestAnActionWaitsForTheOneBeforeItAndLearnsThatADialogCutItShort(t *testing.T) {
	onFake(t, func(f *fixture) {
		first, _ := f.TakeTurn(f.Context())
		turns := make(chan *Turn, 1)
		go func() {
			turn, _ := f.TakeTurn(f.Context())
			turns <- turn
		}()
		synctest.Wait()
		f.want(len(turns), 0)
		first.End(true)
		f.want((<-turns).CutShort, first.ID)
	})
}
