package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"yandex-browser-mcp/install"
	"yandex-browser-mcp/internal/home"
	"yandex-browser-mcp/internal/launch"
)

// patience bounds any one step. Reaching it fails the measure.
const patience = 2 * time.Minute

type object = map[string]any

// stage is a fresh browser with one tab, which the benchmark watches over a DevTools pipe of its own.
//
// Its first failure is kept in err and makes later steps do nothing, so that a measure reads as a list of steps.
type stage struct {
	*bench
	ctx      context.Context
	dir      string
	env      []string
	browser  *launch.Browser
	session  string
	cleanups []func()
	meter    meter
	err      error
}

// meter adds up the calls that are being measured.
type meter struct {
	calls   int
	elapsed time.Duration
	// text is all that a model would write and read.
	text string
}

func (b *bench) newStage(ctx context.Context, withExtension bool, flags ...string) *stage {
	s := &stage{bench: b, ctx: ctx}
	s.check(s.start(withExtension, flags))
	var tabs struct {
		TargetInfos []struct{ TargetID string }
	}
	var attached struct{ SessionID string }
	s.cdp("", "Target.getTargets", object{"filter": []object{{"type": "page"}}}, &tabs)
	if s.expect(len(tabs.TargetInfos) == 1, "the browser started with %d tabs", len(tabs.TargetInfos)) {
		s.cdp("", "Target.attachToTarget", object{"targetId": tabs.TargetInfos[0].TargetID, "flatten": true}, &attached)
	}
	s.session = attached.SessionID
	s.load("/blank")
	return s
}

func (s *stage) start(withExtension bool, flags []string) (err error) {
	if s.dir, err = os.MkdirTemp(s.scratch, "s"); err != nil {
		return err
	}
	s.env = slices.DeleteFunc(os.Environ(), func(entry string) bool {
		return strings.HasPrefix(entry, "XDG_") || strings.HasPrefix(entry, "DBUS_") || strings.HasPrefix(entry, "AGENT_BROWSER_")
	})
	s.env = append(s.env, "HOME="+s.dir, "TMPDIR="+s.dir, home.Variable+"="+string(s.home()))
	options := launch.Options{
		Executable: s.executable, UserDataDir: s.profile(), Env: s.env, Headless: true,
		Flags: append([]string{"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--no-proxy-server"}, flags...),
	}
	if withExtension {
		undo, err := install.Throwaway(s.home(), s.profile(), s.binary)
		if err != nil {
			return err
		}
		s.cleanups = append(s.cleanups, func() { _ = undo() })
		options.Extension = s.home().Extension()
	} else {
		options.Flags = append(options.Flags, "--remote-debugging-port=0")
	}
	ctx, cancel := context.WithTimeout(s.ctx, patience)
	defer cancel()
	if s.browser, err = launch.Start(ctx, options); err == nil {
		s.cleanups = append(s.cleanups, s.browser.Close)
	}
	return err
}

func (s *stage) home() home.Dir { return home.Dir(filepath.Join(s.dir, "product")) }

func (s *stage) profile() string { return filepath.Join(s.dir, "profile") }

// devtoolsAddress is where the peers connect: the host and port, and the browser's WebSocket path.
func (s *stage) devtoolsAddress() (host, path string) {
	s.await("the debugging port", func() bool {
		content, _ := os.ReadFile(filepath.Join(s.profile(), "DevToolsActivePort"))
		port, rest, found := strings.Cut(string(content), "\n")
		host, path = "127.0.0.1:"+port, strings.TrimSpace(rest)
		return found
	})
	return host, path
}

func (s *stage) close() {
	for _, cleanup := range slices.Backward(s.cleanups) {
		cleanup()
	}
}

func (s *stage) check(err error) bool {
	if s.err == nil {
		s.err = err
	}
	return s.err == nil
}

func (s *stage) expect(holds bool, format string, args ...any) bool {
	if holds {
		return s.err == nil
	}
	return s.check(fmt.Errorf(format, args...))
}

func (s *stage) await(what string, holds func() bool) {
	for deadline := time.Now().Add(patience); s.check(s.ctx.Err()) && !holds(); time.Sleep(20 * time.Millisecond) {
		s.expect(time.Now().Before(deadline), "%s did not come", what)
	}
}

// metered returns the cost of the product's calls within steps. The benchmark's own checks are not in it.
func (s *stage) metered(steps func()) meter {
	s.meter = meter{}
	steps()
	return s.meter
}

func (s *stage) cdp(session, method string, params, result any) {
	if s.err != nil {
		return
	}
	ctx, cancel := context.WithTimeout(s.ctx, patience)
	defer cancel()
	s.check(s.browser.Call(ctx, session, method, params, result))
}

// eval returns the JSON of an expression's value in the tab.
func (s *stage) eval(expression string) string {
	var answer struct {
		Result           struct{ Value json.RawMessage }
		ExceptionDetails json.RawMessage
	}
	s.cdp(s.session, "Runtime.evaluate", object{"expression": expression, "awaitPromise": true, "returnByValue": true}, &answer)
	if answer.ExceptionDetails != nil {
		s.check(errors.New(string(answer.ExceptionDetails)))
	}
	return string(answer.Result.Value)
}

func (s *stage) expectValue(expression, want string) {
	got := s.eval(expression)
	s.expect(got == want, "%s is %s, not %s", expression, got, want)
}

const pageLoaded = `new Promise(done => document.readyState === "complete" ? done() : addEventListener("load", () => done()))`

func (s *stage) load(path string) {
	s.cdp(s.session, "Page.navigate", object{"url": s.site.URL + path}, nil)
	s.settle()
}

// settle lets the page load and paint, so that no call pays for the one before it.
func (s *stage) settle() {
	s.eval(pageLoaded)
	s.eval(`new Promise(done => requestAnimationFrame(() => requestIdleCallback(() => done(), {timeout: 1000})))`)
}

// pageSeconds reads one of the tab's running totals, such as TaskDuration.
func (s *stage) pageSeconds(metric string) float64 {
	var answer struct {
		Metrics []struct {
			Name  string
			Value float64
		}
	}
	s.cdp(s.session, "Performance.enable", nil, nil)
	s.cdp(s.session, "Performance.getMetrics", nil, &answer)
	for _, m := range answer.Metrics {
		if m.Name == metric {
			return m.Value
		}
	}
	s.expect(false, "the browser reports no %s", metric)
	return 0
}
