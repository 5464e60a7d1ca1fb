package e2e

import (
	"context"
	"fmt"
	"strconv"
	"sync"
	"testing"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/e2e/harness"
)

func TestServerStartsWithoutABrowserAndWorksWhenOneAppears(t *testing.T) {
	harness.Executable(t)
	account := harness.NewAccount(t)
	client := account.Connect(t, "early")
	tools, err := client.Session.ListTools(t.Context(), nil)
	if err != nil || len(tools.Tools) < 13 {
		t.Fatalf("tools: %v, %v", tools, err)
	}
	harness.Contains(t, client.Fail(broker.NotConnected, "browser_tabs", nil), "Browser extension is not connected")

	tab := harness.NewPrivate(t, harness.Options{Account: account}).OpenHTML(counterPage)
	client.Call("browser_click", tab.Args(clickAdd))
	tab.Expect("clicks", 1)
}

func TestEachClientHasItsOwnRepliesAndCurrentTab(t *testing.T) {
	w := harness.New(t)
	var calls sync.WaitGroup
	for _, name := range []string{"first", "second"} {
		client := w.NewClient()
		client.Call("browser_snapshot", w.OpenHTML("<title>"+name+"</title>").Args(nil))
		for i := range 40 {
			calls.Go(func() {
				result, err := client.Do(t.Context(), "browser_evaluate", harness.Args{"expression": "document.title + " + strconv.Itoa(i)})
				if want := fmt.Sprintf(`"%s%d"`, name, i); err != nil || result.Text != want {
					t.Errorf("got %s, %v; want %s", result.Text, err, want)
				}
			})
		}
	}
	calls.Wait()
}

func TestCallsQueueOnATabWhileOtherTabsGoOn(t *testing.T) {
	w := harness.New(t)
	busy, free := w.OpenHTML(counterPage), w.OpenHTML(counterPage)
	held, second := newGate(t, w), w.NewClient()
	first := w.Agent().Start("browser_evaluate", busy.Args(harness.Args{"expression": held.promise() + ".then(() => clicks)"}))
	held.waitReached()

	queued := second.Start("browser_click", busy.Args(harness.Args{"target": "text=Add", "timeoutMs": 30000}))
	second.Call("browser_click", free.Args(clickAdd))
	free.Expect("clicks", 1)
	harness.Contains(t, second.Fail(broker.Timeout, "browser_click", busy.Args(harness.Args{"target": "text=Add", "timeoutMs": 300})),
		broker.InputNote(false))

	held.open()
	if seen := first().Text; seen != "0" {
		t.Errorf("a later call overtook the first, which saw %s clicks", seen)
	}
	queued()
	busy.Expect("clicks", 1)
}

func TestTwoClientsTypingInOneFieldDoNotInterleave(t *testing.T) {
	w := harness.New(t)
	tab := w.OpenHTML(`<input>`)
	const a, b = "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaa", "бббббббббббббббббббббббббббббб"
	other := w.NewClient()
	typeA := w.Agent().Start("browser_type", tab.Args(harness.Args{"target": "input", "text": a}))
	other.Call("browser_type", tab.Args(harness.Args{"target": "input", "text": b}))
	typeA()
	if value := tab.Text(`document.querySelector("input").value`); value != a+b && value != b+a {
		t.Errorf("the field has %s", value)
	}
}

func TestKilledClientFreesItsTab(t *testing.T) {
	w := harness.New(t)
	tab, held, doomed := w.OpenHTML(counterPage), newGate(t, w), w.NewClient()
	go func() {
		_, _ = doomed.Do(t.Context(), "browser_evaluate", tab.Args(harness.Args{"expression": held.promise(), "timeoutMs": 50000}))
	}()
	held.waitReached()
	if err := doomed.Server.Kill(); err != nil {
		t.Fatal(err)
	}
	tab.Call("browser_click", clickAdd)
	tab.Expect("clicks", 1)
	held.expectOneArrival()
}

func TestCancelledCallFreesItsTab(t *testing.T) {
	w := harness.New(t)
	tab, held, agent := w.OpenHTML(counterPage), newGate(t, w), w.Agent()
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		_, _ = agent.Do(ctx, "browser_evaluate", tab.Args(harness.Args{"expression": held.promise(), "timeoutMs": 50000}))
	}()
	held.waitReached()
	cancel()
	tab.Call("browser_click", clickAdd)
	tab.Expect("clicks", 1)
}

func TestTimedOutClickRanOnceAndSaysSo(t *testing.T) {
	w := harness.New(t)
	held := newGate(t, w)
	tab := w.OpenHTML(`<script>clicks = 0</script><button onclick="clicks++; ` + held.freeze() + `">Pay</button>`)
	failure := tab.Fail(broker.Timeout, "browser_click", harness.Args{"target": tab.Ref("button", "Pay"), "timeoutMs": 2000})
	harness.Contains(t, failure, broker.InputNote(true))
	held.open()
	tab.Call("browser_snapshot", nil)
	tab.Expect("clicks", 1)
	held.expectOneArrival()
}

func TestTabClosedMidCallFailsThatCall(t *testing.T) {
	w := harness.New(t)
	tab, held := w.OpenHTML(counterPage), newGate(t, w)
	call := w.Agent().Start("browser_evaluate", tab.Args(harness.Args{"expression": held.promise()}))
	held.waitReached()
	tab.Close()
	if code := call().Code(); code != broker.NoTab && code != broker.Detached {
		t.Errorf("got %q", code)
	}
	w.Fail(broker.NoTab, "browser_snapshot", tab.Args(nil))
}
