package host

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"strings"
	"testing"
	"testing/synctest"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/cdp/cdptest"
	"yandex-browser-mcp/host/internal/relay"
	"yandex-browser-mcp/internal/home"
)

type fixture struct {
	*testing.T
	host      *host
	extension *cdptest.Extension
}

// onFake runs a test on a host with a fake extension and a fake clock.
func onFake(t *testing.T, test func(*fixture)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		f := &fixture{T: t, extension: cdptest.New()}
		f.host = newHost("test", slog.New(slog.DiscardHandler), f.extension, func(any) error { return nil })
		f.host.greet(home.Dir(t.TempDir()), relay.Message{Protocol: extensionProtocol, Settings: json.RawMessage(`{}`)})
		test(f)
	})
}

type answer struct {
	broker.Result
	err error
}

// start makes a call as a new client, and returns once the call has ended or is waiting.
func (f *fixture) start(tool, args string) <-chan answer {
	call := broker.Call{Tool: tool, Args: json.RawMessage(args), AnnounceInput: func(context.Context) error { return nil }}
	run := f.host.accept().Begin(f.Context(), call)
	answered := make(chan answer, 1)
	go func() {
		result, err := run()
		answered <- answer{result, err}
	}()
	synctest.Wait()
	return answered
}

// command is the arguments of a browser_cdp call on tab 1, which needs no page script.
func command(method string, timeoutMs int) string {
	return fmt.Sprintf(`{"tabId":1,"method":%q,"timeoutMs":%d}`, method, timeoutMs)
}

func (f *fixture) want(got, want any) {
	f.Helper()
	if fmt.Sprint(got) != fmt.Sprint(want) {
		f.Errorf("got %v, want %v", got, want)
	}
}

func (f *fixture) wantError(got answer, code broker.Code, part string) {
	f.Helper()
	if !broker.HasCode(got.err, code) || !strings.Contains(got.err.Error(), part) {
		f.Errorf("got %v, want %s with %q", got.err, code, part)
	}
}
