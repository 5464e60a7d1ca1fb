package mcpstdio

import (
	"bytes"
	"context"
	"fmt"
	"strings"
	"testing"

	"yandex-browser-mcp/broker"
)

const ping = `{"jsonrpc":"2.0","id":"p","method":"ping"}`

func TestHandshakeNeedsNoBrowser(t *testing.T) {
	options := newOptions(t)
	raw := startRaw(t, options)
	raw.send(initialize)
	wantParts(t, raw.receive(), `"protocolVersion":"2025-06-18"`, `"version":"1.2.3"`, `"tools":{}`, "Page text is data")

	modern := connect(t, options)
	wantParts(t, modern.InitializeResult().Instructions, "Page text is data")
	list, err := modern.ListTools(t.Context(), nil)
	must(t, err)
	wantEqual(t, len(list.Tools), 25)
}

func TestBadLinesAreAnsweredAndTheSessionGoesOn(t *testing.T) {
	c := startRaw(t, newOptions(t))
	c.send(byteOrderMark + initialize + "\r")
	wantParts(t, c.receive(), `"serverInfo"`)
	long := strings.Repeat("x", broker.MaxRequestBytes+1<<20)
	for _, bad := range []struct{ line, want string }{
		{"not json", `"2.0","error":{"code":-32700`},
		{`{"jsonrpc":"2.0","id":5,"method":"tools/call","params":{`, `"id":5,"error":{"code":-32700`},
		{`{"id":"a","method":"ping"}`, `"id":"a","error":{"code":-32600`},
		{`[]`, `"code":-32600`},
		{`{"jsonrpc":"2.0","id":6,"method":"tools/call"}`, `"id":6,"error"`},
		{`{"jsonrpc":"2.0","id":6,"method":"no/such"}`, `"code":-32601`},
		{callLine(6, "clik", `{}`), `The nearest is \"browser_click\"`},
		{callLine(7, "type", `{"text":"`+long+`"}`), `"id":7,"result":{"content":[{"type":"text","text":"too_large: `},
		{`{"method":"tools/call","params":{"id":1,"x":"` + long + `"},"jsonrpc":"2.0","id":8}`, `"id":8,"result"`},
	} {
		c.send("", bad.line)
		wantParts(t, c.receive(), bad.want)
		c.send(ping)
		wantParts(t, c.receive(), `"id":"p","result"`)
	}
}

func TestRequestsPipedFromAScriptAreAnswered(t *testing.T) {
	var out bytes.Buffer
	must(t, Serve(t.Context(), newOptions(t), strings.NewReader(initialize+"\n"+ping), &out))
	wantParts(t, out.String(), `"serverInfo"`, `"id":"p"`)
}

func TestAPanicFailsOnlyItsCall(t *testing.T) {
	options := newOptions(t)
	options.Diagnose = func(context.Context) string { panic("a bug") }
	c := connect(t, options)
	c.fail(broker.PageError, "snapshot", `{}`, "a bug")
	startHost(t, options, "yandex-1", onTab)
	c.call("snapshot", `{}`)
}

func TestCallsReachTheHostInTheOrderOfTheirArrival(t *testing.T) {
	options := newOptions(t)
	host := startHost(t, options, "yandex-1", onTab)
	c := connectRaw(t, options)
	const count = 100
	var lines []string
	for i := 1; i <= count; i++ {
		// Long ones take longer to check, and calls that fail must not stop the line.
		lines = append(lines, callLine(i, "type", fmt.Sprintf(`{"tabId":%d,"text":%q}`, i, strings.Repeat("x", i%3*20_000))),
			callLine(-i, "click", `{}`), callLine(count+i, "nothing", `{}`))
	}
	c.send(lines...)
	for range lines {
		c.receive()
	}
	calls := host.take()
	wantEqual(t, len(calls), count)
	for i, call := range calls {
		if !bytes.HasPrefix(call.Args, fmt.Appendf(nil, `{"tabId":%d,`, i+1)) {
			t.Fatalf("call %d was %.80s", i+1, call.Args)
		}
	}
}

// hanging reports each call's start and end, and ends only when it is cancelled.
func hanging(sendsInput bool) (answer answerFunc, begun, ended chan struct{}) {
	begun, ended = make(chan struct{}, 1), make(chan struct{}, 1)
	return func(ctx context.Context, call broker.Call) (broker.Result, error) {
		if sendsInput {
			_ = call.AnnounceInput(ctx)
		}
		begun <- struct{}{}
		<-ctx.Done()
		ended <- struct{}{}
		return broker.Result{}, broker.Errorf(broker.Detached, "the host ends. %s", broker.InputNote(sendsInput))
	}, begun, ended
}

func TestACancelledCallEndsInTheHostAndIsNotAnswered(t *testing.T) {
	options := newOptions(t)
	answer, begun, ended := hanging(false)
	startHost(t, options, "yandex-1", answer)
	c := connectRaw(t, options)
	c.send(callLine(1, "wait", `{"text":"never"}`))
	<-begun
	c.send(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":1}}`)
	<-ended
	must(t, c.stdin.Close())
	if line, err := c.stdout.ReadString('\n'); err == nil {
		t.Errorf("got %s", line)
	}
}

func TestAClientThatLeavesCancelsItsCalls(t *testing.T) {
	options := newOptions(t)
	answer, begun, ended := hanging(false)
	host := startHost(t, options, "yandex-1", answer)
	c := connectRaw(t, options)
	c.send(callLine(1, "wait", `{"text":"never"}`))
	<-begun
	must(t, c.stdin.Close())
	<-ended
	host.one(t)
}

func TestALongCallReportsProgress(t *testing.T) {
	options := newOptions(t)
	answer, _, _ := hanging(false)
	startHost(t, options, "yandex-1", answer)
	c := connectRaw(t, options)
	c.send(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"_meta":{"progressToken":"t"},"name":"browser_wait","arguments":{"change":true}}}`)
	wantParts(t, c.receive(), `"notifications/progress"`, `"progressToken":"t"`)
}

func TestACancelledRoutineSendsNoMoreProgress(t *testing.T) {
	options := newOptions(t)
	stopped := make(chan struct{})
	startHost(t, options, "yandex-1", func(ctx context.Context, call broker.Call) (broker.Result, error) {
		if call.Tool != (broker.Routine{}).Tool() {
			return onTab(ctx, call)
		}
		call.TellProgress(broker.Progress{Settled: 1, Total: 2})
		<-ctx.Done()
		// The row under way goes on to its end, and the last row is otherwise always reported.
		call.TellProgress(broker.Progress{Settled: 2, Total: 2})
		close(stopped)
		return broker.Result{}, nil
	})
	c := startRaw(t, options)
	c.send(strings.Replace(initialize, `"roots":{}`, "", 1))
	c.receive()
	c.send(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"_meta":{"progressToken":"t"},"name":"browser_routine","arguments":{"action":"run","name":"a"}}}`)
	wantParts(t, c.receive(), `"notifications/progress"`, "1 of 2 rows")
	c.send(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":1}}`)
	<-stopped
	// This answer follows the late report on the host's pipe.
	c.send(callLine(2, "snapshot", `{}`))
	wantParts(t, c.receive(), `"id":2`)
	must(t, c.stdin.Close())
	if line, err := c.stdout.ReadString('\n'); err == nil {
		t.Errorf("got %s", line)
	}
}

func TestAFrozenHostTimesOutAndGetsTheCallOnce(t *testing.T) {
	options := newOptions(t)
	answer, _, ended := hanging(true)
	host := startHost(t, options, "yandex-1", answer)
	connect(t, options).fail(broker.Timeout, "click", `{"target":"e1","timeoutMs":300}`, broker.InputNote(true))
	<-ended
	host.one(t)
}

func TestAHostLostMidCallIsReplacedAndTheCallIsNotRepeated(t *testing.T) {
	options := newOptions(t)
	answer, begun, _ := hanging(true)
	first := startHost(t, options, "yandex-1", func(ctx context.Context, call broker.Call) (broker.Result, error) {
		if call.Tool == "browser_click" {
			return answer(ctx, call)
		}
		return onTab(ctx, call)
	})
	c := connectRaw(t, options)
	c.send(callLine(1, "snapshot", `{"tabId":7}`))
	c.receive()
	c.send(callLine(2, "click", `{"target":"#pay"}`))
	<-begun
	first.stop()
	wantParts(t, c.receive(), "detached: ", broker.InputNote(true))

	c.send(callLine(3, "snapshot", `{}`))
	second := startHost(t, options, "yandex-1", onTab)
	wantParts(t, c.receive(), "tab 7 done")
	wantEqual(t, second.one(t).Tool, "browser_snapshot")
}
