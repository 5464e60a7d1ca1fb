package session

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/cdp"
	"yandex-browser-mcp/host/internal/cdp/cdptest"
)

const idleDetach = 2 * time.Minute

type fixture struct {
	*testing.T
	*Tab
	extension *cdptest.Extension
	logged    strings.Builder
}

func (*fixture) DocumentEnded(string) {}
func (*fixture) Detaching()           {}
func (*fixture) TabClosed()           {}

// onFake runs a test on a fake extension and a fake clock.
func onFake(t *testing.T, test func(*fixture)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		f := &fixture{T: t, extension: cdptest.New()}
		extension := &cdp.Extension{Conn: f.extension, Log: slog.New(slog.NewTextHandler(&f.logged, nil))}
		f.Tab = NewBrowser(extension, Config{IdleDetach: idleDetach, OnAttachment: func() {}}).NewTab(1, f)
		test(f)
	})
}

func (f *fixture) op() *Op {
	ctx, cancel := context.WithTimeout(f.Context(), 30*time.Second)
	f.Cleanup(cancel)
	return NewOp(ctx, Call{Permit: func() error { return nil }, Announce: func(context.Context) error { return nil }}, time.Now())
}

func (f *fixture) use(run func(*Op) error) error {
	_, err := f.Use(f.op(), NeedPage, func(op *Op) (broker.Result, error) { return broker.Result{}, run(op) })
	return err
}

func (f *fixture) touch() error { return f.use(func(*Op) error { return nil }) }

func (f *fixture) event(method, params string) { f.Handle("", method, json.RawMessage(params)) }

func (f *fixture) want(got, want any) {
	f.Helper()
	if fmt.Sprint(got) != fmt.Sprint(want) {
		f.Errorf("got %v, want %v", got, want)
	}
}

func (f *fixture) wantCode(err error, code broker.Code) {
	f.Helper()
	if !broker.HasCode(err, code) {
		f.Errorf("got %v, want %s", err, code)
	}
}
