package harness

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"

	"yandex-browser-mcp/extension"
	"yandex-browser-mcp/install"
	"yandex-browser-mcp/internal/home"
	"yandex-browser-mcp/internal/launch"
)

// ExtensionURL is the root of the extension's own pages.
const ExtensionURL = "chrome-extension://" + extension.ID + "/"

// Options describe a private browser.
type Options struct {
	// Account is shared with another browser. Nil makes a new one.
	Account *Account
	Flags   []string
	// Env is added to the environment of the browser, and so of the host.
	Env         []string
	Preferences map[string]any
	// Headed gives the browser real windows, on a display of its own under Xvfb.
	Headed bool
	// WindowManager lets a headed browser's windows be minimised.
	WindowManager bool
	// Prepare may change the profile's folder, or the extension's, before the browser starts.
	Prepare func(account *Account, userDataDir string)
	// Disconnected does not wait for a host, for a test in which Prepare has broken the link.
	Disconnected bool
}

// Browser is a running browser with the extension.
type Browser struct {
	*launch.Browser
	Account *Account
	// Display is the X display of a headed browser.
	Display string

	options    launch.Options
	unregister func() error
	profileID  string
}

// Target is a page, frame or worker of the browser.
type Target struct {
	ID    string `json:"targetId"`
	Type  string `json:"type"`
	URL   string `json:"url"`
	Title string `json:"title"`
}

// Executable returns the browser that the tests use, and skips the test if there is none.
func Executable(t testing.TB) string {
	t.Helper()
	if chosen := os.Getenv("YBMCP_TEST_BROWSER"); chosen != "" {
		return chosen
	}
	found := install.FindBrowsers()
	if len(found) == 0 {
		Skip(t, "no Chromium-family browser was found: install one, set YBMCP_TEST_BROWSER, or run scripts/test")
	}
	return found[0].Executable
}

func startSharedBrowser(t testing.TB) *Browser {
	t.Helper()
	if !run.oneRenderer {
		return startBrowser(t, Options{})
	}
	b := startBrowser(t, Options{Flags: []string{"--process-per-site"}})
	// This page keeps the process, and is in no window. Its server lasts as long as the tests.
	keeper := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte("<p>")) }))
	must(t, b.send("", "Target.createTarget", Args{"url": keeper.URL, "hidden": true, "background": true}, nil))
	return b
}

func startBrowser(t testing.TB, options Options) *Browser {
	t.Helper()
	executable := Executable(t)
	b := &Browser{Account: options.Account}
	if b.Account == nil {
		b.Account = NewAccount(t)
	}
	profile, err := os.MkdirTemp(b.Account.Dir, "profile-")
	must(t, err)
	files := b.Account.Home
	if _, err := os.Stat(files.Extension()); err == nil {
		files = home.Dir(profile + "-files") // Each profile needs a copy of its own.
	}
	b.unregister, err = install.Throwaway(files, profile, Binary(t))
	must(t, err)
	if options.Prepare != nil {
		options.Prepare(b.Account, profile)
	}
	b.options = launch.Options{
		Executable:  executable,
		UserDataDir: profile,
		Extension:   files.Extension(),
		Env:         slices.Concat(b.Account.Env, options.Env),
		Headless:    !options.Headed,
		// Every name but localhost fails to resolve, so no page reaches the network. Names under .test and
		// .рф lead to loopback, for tests that need sites with names.
		Flags: append([]string{
			"--host-resolver-rules=MAP *.test 127.0.0.1, MAP *.xn--p1ai 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1",
			"--no-proxy-server",
			// Without a graphics card, emulating one and animating the tab strip take a third of the tests' processor time.
			"--disable-gpu", "--animation-duration-scale=0",
			// The address bar's own web pages take a second of processor time at each start, and a spare process some at each tab.
			"--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,InitialWebUI,WebUIReloadButton,SpareRendererForSitePerProcess",
		}, options.Flags...),
		Preferences: map[string]any{"download": map[string]any{"default_directory": b.Account.Downloads}},
	}
	maps.Copy(b.options.Preferences, options.Preferences)
	if options.Headed {
		b.Display = startDisplay(t)
		if options.WindowManager {
			startWindowManager(t, append(slices.Clone(b.Account.Env), "DISPLAY="+b.Display))
		}
		b.options.Env = append(b.options.Env, "DISPLAY="+b.Display)
	}
	b.Start(t)
	return b
}

// Start starts the browser again on the same profile, after Close or Kill.
func (b *Browser) Start(t testing.TB) {
	t.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), 2*Patience)
	defer cancel()
	started, err := launch.Start(ctx, b.options)
	must(t, err)
	b.Browser = started
}

// Stop closes the browser for good.
func (b *Browser) Stop() {
	b.Close()
	_ = b.unregister() // The account's folder is about to go anyway.
}

// logCrashes shows what the browser, or a host that it started, wrote as it died.
func (b *Browser) logCrashes(t testing.TB) {
	log, _ := os.ReadFile(filepath.Join(b.options.UserDataDir, launch.LogName))
	for _, crash := range regexp.MustCompile(`(?m)^(panic: |fatal error: |Received signal|.*FATAL).*(\n.*){0,20}`).FindAll(log, 3) {
		t.Logf("the browser's log has:\n%s", crash)
	}
}

// Targets lists the browser's pages, cross-site frames and workers.
func (b *Browser) Targets() ([]Target, error) {
	var list struct{ TargetInfos []Target }
	err := b.send("", "Target.getTargets", nil, &list)
	return list.TargetInfos, err
}

func (b *Browser) send(session, method string, params, result any) error {
	ctx, cancel := context.WithTimeout(context.Background(), Patience)
	defer cancel()
	return b.Call(ctx, session, method, params, result)
}

func (b *Browser) attach(targetID string) (string, error) {
	var attached struct{ SessionID string }
	err := b.send("", "Target.attachToTarget", Args{"targetId": targetID, "flatten": true}, &attached)
	return attached.SessionID, err
}

func (b *Browser) evaluate(session, expression string, into any) error {
	var answer struct {
		Result           struct{ Value json.RawMessage }
		ExceptionDetails *struct {
			Text      string
			Exception struct{ Description string }
		}
	}
	params := Args{"expression": expression, "awaitPromise": true, "returnByValue": true}
	if err := b.send(session, "Runtime.evaluate", params, &answer); err != nil {
		return err
	}
	if thrown := answer.ExceptionDetails; thrown != nil {
		return fmt.Errorf("%s: %s %s", expression, thrown.Text, thrown.Exception.Description)
	}
	if into == nil || answer.Result.Value == nil {
		return nil
	}
	return json.Unmarshal(answer.Result.Value, into)
}

// Worker finds the extension's service worker.
func (b *Browser) Worker() (Target, error) {
	targets, err := b.Targets()
	for _, target := range targets {
		if target.Type == "service_worker" && strings.HasPrefix(target.URL, ExtensionURL) {
			return target, nil
		}
	}
	return Target{}, errors.Join(errors.New("the extension's worker is not running"), err)
}

// InWorker evaluates an expression in the extension's worker. into may be nil.
func (b *Browser) InWorker(expression string, into any) error {
	worker, err := b.Worker()
	if err != nil {
		return err
	}
	session, err := b.attach(worker.ID)
	if err != nil {
		return err
	}
	// A worker with a debugger on it is never stopped, which would hide faults.
	defer func() { _ = b.send("", "Target.detachFromTarget", Args{"sessionId": session}, nil) }()
	return b.evaluate(session, expression, into)
}

func startDisplay(t testing.TB) string {
	t.Helper()
	return ":" + startUntilFirstLine(t, nil, "Xvfb", "-displayfd", "1", "-screen", "0", "1400x1000x24", "-nolisten", "tcp")
}

func startWindowManager(t testing.TB, env []string) {
	t.Helper()
	startUntilFirstLine(t, env, "openbox", "--sm-disable", "--startup", "echo ready")
}

// startUntilFirstLine starts a program that lasts as long as the test, and returns its first line of output.
func startUntilFirstLine(t testing.TB, env []string, program string, args ...string) string {
	t.Helper()
	if _, err := exec.LookPath(program); err != nil {
		Skip(t, program+" is not installed")
	}
	cmd := exec.Command(program, args...)
	cmd.Env = env
	output, err := cmd.StdoutPipe()
	must(t, err)
	must(t, cmd.Start())
	t.Cleanup(func() {
		_ = cmd.Process.Signal(syscall.SIGTERM)
		_ = cmd.Wait()
	})
	line, err := bufio.NewReader(output).ReadString('\n')
	must(t, err)
	return strings.TrimSpace(line)
}
