package mcpstdio

import (
	"context"
	"encoding/json"
	"testing"

	"yandex-browser-mcp/broker"
)

func TestTheServerWorksOnceABrowserAppears(t *testing.T) {
	options := newOptions(t)
	options.Diagnose = func(context.Context) string { return "The host is not registered." }
	c := connect(t, options)
	c.fail(broker.NotConnected, "tabs", `{}`, "Browser extension is not connected. The host is not registered.")
	startHost(t, options, "yandex-1", always(broker.Result{Body: "1 one\n2 two"}, nil))
	wantEqual(t, c.call("tabs", `{}`), "1 one\n2 two\nbrowser=\"yandex-1\"")
}

func TestEachClientHasItsOwnCurrentTab(t *testing.T) {
	options := newOptions(t)
	startHost(t, options, "yandex-1", func(ctx context.Context, call broker.Call) (broker.Result, error) {
		result, _ := onTab(ctx, call)
		switch result.TabID {
		case 404:
			return broker.Result{}, broker.Errorf(broker.NoTab, "no such tab")
		case 500:
			return broker.Result{TabID: 500}, broker.Errorf(broker.NotFound, "no such element")
		}
		return result, nil
	})
	first, second := connect(t, options), connect(t, options)
	first.call("snapshot", `{"tabId":7}`)
	second.call("snapshot", `{"tabId":8}`)
	first.fail(broker.NoTab, "snapshot", `{"tabId":404}`)
	wantEqual(t, first.call("snapshot", `{}`), "tab 7 done")
	wantEqual(t, second.call("snapshot", `{}`), "tab 8 done")

	first.fail(broker.NotFound, "snapshot", `{"tabId":500}`)
	first.fail(broker.NotFound, "snapshot", `{}`)
	second.call("close", `{"tabId":9}`)
	wantEqual(t, second.call("snapshot", `{}`), "tab 9 done")
}

func TestCallsSentTogetherUseTheTabsThatTheyWouldOneByOne(t *testing.T) {
	options := newOptions(t)
	release := make(chan struct{})
	startHost(t, options, "yandex-1", func(ctx context.Context, call broker.Call) (broker.Result, error) {
		switch call.Tool {
		case "browser_open":
			return broker.Result{TabID: 9}, nil
		case "browser_wait":
			<-release
		}
		return onTab(ctx, call)
	})
	c := connectRaw(t, options)
	c.send(callLine(1, "wait", `{"tabId":5,"change":true}`), callLine(2, "press", `{"key":"a"}`))
	wantParts(t, c.receive(), `"id":2`, "tab 5 done")
	c.send(callLine(3, "open", `{"url":"a.test"}`), callLine(4, "press", `{"key":"a"}`))
	wantParts(t, c.receive()+c.receive(), "tab 9 done")
	close(release)
	wantParts(t, c.receive(), `"id":1`)
	c.send(callLine(5, "press", `{"key":"a"}`))
	wantParts(t, c.receive(), "tab 9 done")
}

func TestCallsFindTheirBrowser(t *testing.T) {
	options := newOptions(t)
	yandex := startHost(t, options, "yandex-1", onTab, broker.Locate{TabID: 1}, broker.Locate{TabID: 3})
	c := connect(t, options)
	c.call("tabs", `{"timeoutMs":20000}`)
	yandex.one(t)
	chrome := startHost(t, options, "chrome-1", onTab,
		broker.Locate{TabID: 2}, broker.Locate{TabID: 3}, broker.Locate{Ref: "e5"}, broker.Locate{Cursor: "c1"})

	c.fail(broker.Ambiguous, "open", `{"url":"a.test"}`, `"chrome-1", "yandex-1"`)
	c.fail(broker.Ambiguous, "snapshot", `{}`)
	c.fail(broker.NoTab, "press", `{"key":"a"}`)
	c.fail(broker.Ambiguous, "snapshot", `{"tabId":3}`, "Pass browser")
	c.fail(broker.NoTab, "snapshot", `{"tabId":4}`)
	c.fail(broker.StaleRef, "click", `{"target":"e6"}`)
	c.fail(broker.BadArgument, "snapshot", `{"cursor":"c2"}`)
	c.fail(broker.NotConnected, "open", `{"url":"a.test","browser":"edge"}`, `"chrome-1", "yandex-1"`)
	yandex.none(t)
	chrome.none(t)

	for _, row := range []struct {
		tool, args string
		host       *fakeHost
		currentTab int
	}{
		{"snapshot", `{"tabId":2}`, chrome, 0},
		{"open", `{"url":"a.test"}`, chrome, 2},
		{"snapshot", `{"tabId":3,"browser":"YANDEX-1"}`, yandex, 0},
		{"press", `{"key":"a"}`, yandex, 3},
		{"batch", `{"steps":[{"tool":"browser_fill","args":{"fields":[{"target":"e5","value":"a"}]}}]}`, chrome, 0},
		{"snapshot", `{"tabId":1}`, yandex, 0},
		{"tabs", `{"cursor":"c1"}`, chrome, 0},
	} {
		c.call(row.tool, row.args)
		wantEqual(t, row.host.one(t).Caller.CurrentTab, row.currentTab)
	}

	chrome.stop()
	c.fail(broker.NotConnected, "press", `{"key":"a"}`, "browser of tab 1")
	yandex.none(t)
	c.call("open", `{"url":"a.test"}`)
	wantEqual(t, yandex.one(t).Caller.CurrentTab, 0)
}

func TestAPinnedServerSeesOneBrowser(t *testing.T) {
	options := newOptions(t)
	work := startHost(t, options, "yandex-work", onTab)
	private := startHost(t, options, "yandex-private", onTab, broker.Locate{TabID: 2})
	options.Browser = "yandex"
	connect(t, options).fail(broker.Ambiguous, "tabs", `{}`, `"yandex-private", "yandex-work"`)

	options.Browser = "yandex-work"
	c := connect(t, options)
	c.call("snapshot", `{"tabId":2}`)
	work.one(t)
	c.fail(broker.NotConnected, "snapshot", `{"browser":"yandex-private"}`)

	work.mu.Lock()
	work.identity.Label = "работа"
	work.mu.Unlock()
	c.fail(broker.NotConnected, "snapshot", `{}`, `"работа"`)
	work.none(t)
	private.none(t)
}

func TestTabListsAreJoinedAndPaged(t *testing.T) {
	options := newOptions(t)
	listing := func(list string) answerFunc {
		return func(_ context.Context, call broker.Call) (broker.Result, error) {
			var keep broker.Keep
			if call.Tool != keep.Tool() {
				return broker.Result{Body: list}, nil
			}
			err := json.Unmarshal(call.Args, &keep)
			return broker.Result{Body: keep.Text[:keep.MaxChars], Cursor: "c1"}, err
		}
	}
	startHost(t, options, "chrome-1", listing("1 one\n2 two"))
	startHost(t, options, "edge-1", always(broker.Result{}, broker.Errorf(broker.Denied, "paused.")))
	startHost(t, options, "yandex-1", listing("3 three"))
	c := connect(t, options)
	wantEqual(t, c.call("tabs", `{}`), `1 one browser="chrome-1"
2 two browser="chrome-1"
3 three browser="yandex-1"
browser "edge-1" is not listed: denied: paused.`)
	wantEqual(t, c.call("tabs", `{"maxChars":5}`), "1 one\nmore: cursor=\"c1\"")
	c.fail(broker.Denied, "tabs", `{"browser":"edge"}`, "paused")
}

func TestAHostThatNeverGreetsHoldsUpNoOther(t *testing.T) {
	options := newOptions(t)
	frozen, err := broker.Listen(options.Home, options.Version)
	must(t, err)
	startHost(t, options, "yandex-1", always(broker.Result{Body: "1 one"}, nil))
	c := connect(t, options)
	wantParts(t, c.call("tabs", `{}`), "1 one", "a browser is not listed")
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	must(t, frozen.Serve(ended, nil))
}
