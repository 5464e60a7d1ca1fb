// Package host is the browser's side of the product: the process that the extension starts, which
// serves every MCP client from that browser profile's tabs.
package host

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"runtime"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/cdp"
	"yandex-browser-mcp/host/internal/office"
	"yandex-browser-mcp/host/internal/page/dom"
	"yandex-browser-mcp/host/internal/page/session"
	"yandex-browser-mcp/host/internal/refs"
	"yandex-browser-mcp/host/internal/relay"
	"yandex-browser-mcp/host/internal/routine"
	"yandex-browser-mcp/host/internal/step"
	"yandex-browser-mcp/internal/history"
	"yandex-browser-mcp/internal/home"
	"yandex-browser-mcp/internal/logfile"
	"yandex-browser-mcp/internal/sentence"
)

const (
	extensionProtocol = 1
	defaultIdleDetach = 2 * time.Minute
	idleVariable      = "YBMCP_IDLE_MS"
)

type host struct {
	version string
	log     *slog.Logger
	// conn carries calls to the extension, and send the messages that have no reply.
	conn cdp.Conn
	send func(message any) error
	// These are set once, before any client is served.
	hello    relay.Message
	browser  *dom.Browser
	problem  string
	executor *step.Executor
	routines *routine.Service
	office   *office.Office
	history  history.Folder
	// words are in the browser's language.
	words sentence.Words

	settings atomic.Pointer[settings]
	activity *activity
	// asked has the requests of the extension's page until they are taken up.
	asked chan relay.Message
}

type welcome struct {
	Type        string   `json:"type"`
	Protocol    int      `json:"protocol"`
	Version     string   `json:"version"`
	Problem     string   `json:"problem,omitempty"`
	MutedEvents []string `json:"mutedEvents"`
}

// Run speaks native messaging on stdin and stdout, and serves the pipe until the browser closes stdin.
func Run(ctx context.Context, dir home.Dir, version string, stdin io.Reader, stdout io.Writer) error {
	log, file := logfile.Open(dir, "host")
	defer file.Close()
	log.Info("started", "version", version, "os", runtime.GOOS, "arch", runtime.GOARCH)
	err := run(ctx, dir, version, log, stdin, stdout)
	log.Info("ended", "error", err)
	return err
}

func run(ctx context.Context, dir home.Dir, version string, log *slog.Logger, stdin io.Reader, stdout io.Writer) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	link := relay.New(stdin, stdout, log)
	h := newHost(version, log, link, link.Send)
	greeted := make(chan struct{})
	linkEnded := make(chan error, 1)
	go func() {
		defer stop()
		linkEnded <- link.Run(func(message relay.Message) {
			if h.browser != nil {
				h.handle(message)
			} else if message.Type == "hello" {
				h.greet(dir, message)
				close(greeted)
			}
		})
	}()

	var err error
	select {
	case <-greeted:
		err = h.serve(ctx, dir)
	case <-ctx.Done():
	}
	select {
	case linkErr := <-linkEnded:
		return errors.Join(err, linkErr)
	default:
		return err
	}
}

func newHost(version string, log *slog.Logger, conn cdp.Conn, send func(any) error) *host {
	return &host{version: version, log: log, conn: conn, send: send, activity: newActivity(), asked: make(chan relay.Message, maxPageRequests)}
}

func (h *host) greet(dir home.Dir, hello relay.Message) {
	idle := defaultIdleDetach
	if ms, err := strconv.Atoi(os.Getenv(idleVariable)); err == nil && ms > 0 {
		idle = time.Duration(ms) * time.Millisecond
	}
	h.hello = hello
	h.log.Info("extension connected", "extension", hello.Version, "protocol", hello.Protocol, "browser", hello.Browser.Kind, "browserVersion", hello.Browser.Version)
	config := session.Config{ExtensionID: hello.ExtensionID, IdleDetach: idle, OnAttachment: h.activity.touch, Secrets: hello.Secrets}
	h.browser = dom.NewBrowser(session.NewBrowser(&cdp.Extension{Conn: h.conn, Log: h.log}, config), refs.NewCounter(dir))
	h.executor = step.NewExecutor(h.browser, h, hello.ExtensionID)
	h.openOffice(dir)
	switch {
	case hello.Protocol < extensionProtocol:
		h.problem = fmt.Sprintf("the extension (%s) is older than the host (%s). Reload the extension on the browser's extensions page.", hello.Version, h.version)
	case hello.Protocol > extensionProtocol:
		h.problem = fmt.Sprintf("the host (%s) is older than the extension (%s). Run `yandex-browser-mcp install` from the newer release.", h.version, hello.Version)
	}
	h.applySettings(hello.Settings)
}

func (h *host) serve(ctx context.Context, dir home.Dir) error {
	greeting := welcome{Type: "welcome", Protocol: extensionProtocol, Version: h.version, Problem: h.problem, MutedEvents: cdp.MutedEvents()}
	listener, err := broker.Listen(dir, h.version)
	if err != nil {
		h.log.Error("cannot open the pipe", "error", err)
		greeting.Problem = "the host cannot open its pipe: " + err.Error()
	}
	if sendErr := h.send(greeting); err != nil || sendErr != nil {
		// Staying keeps the reason in the popup; leaving would only have the extension start us again.
		<-ctx.Done()
		return errors.Join(err, sendErr)
	}
	var reporting sync.WaitGroup
	defer reporting.Wait()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	reporting.Go(func() { h.reportActivity(ctx) })
	reporting.Go(func() { h.browser.LearnFronts(ctx) })
	reporting.Go(func() { h.forgetOldHistory(ctx) })
	reporting.Go(func() { h.servePage(ctx) })
	reporting.Go(func() { h.office.Serve(ctx) })
	return listener.Serve(ctx, h.accept)
}

// handle runs on the link's reader, so it must not block.
func (h *host) handle(message relay.Message) {
	switch message.Type {
	case "settings":
		h.applySettings(message.Settings)
	case "page":
		h.takePageRequest(message)
	case "downloadChanged":
		h.browser.DownloadChanged()
	case "handoverEnded":
		h.executor.HandoverEnded(message.TabID, message.Message, message.Done)
	case "tabReplaced":
		h.executor.TabReplaced(message.OldTabID, message.TabID)
	case "tabRemoved":
		h.executor.TabRemoved(message.TabID)
		h.browser.TabRemoved(message.TabID)
	case "tabActivated":
		h.browser.TabActivated(message.TabID, message.Tab.WindowID)
	case "tabOpened":
		if source := h.executor.Page(message.SourceTabID); source != nil {
			source.KeepFront(message.TabID)
			source.Opened(message.TabID, message.URL)
		}
	default:
		h.handleOnTab(message)
	}
}

func (h *host) handleOnTab(message relay.Message) {
	t := h.executor.Page(message.TabID)
	switch {
	case t == nil || t.ID() != message.TabID:
		// A late word on a discarded tab's old id is not about its new page.
	case message.Type == "cdp":
		t.Handle(message.SessionID, message.Method, message.Params)
	case message.Type == "detached":
		t.DebuggerDetached(message.Reason)
	case message.Type == "tabUpdated":
		t.Updated(message.Tab)
	}
}

func (h *host) status() *broker.HostStatus {
	current := h.settings.Load()
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	return &broker.HostStatus{
		Browser: broker.Browser{
			ID: current.ProfileID, Label: current.Label, Kind: h.hello.Browser.Kind, Version: h.hello.Browser.Version,
			ExtensionID: h.hello.ExtensionID, ExtensionVersion: h.hello.Version,
		},
		Version: h.version, PID: os.Getpid(), Problem: h.problem, Paused: current.Paused, ReadOnly: current.ReadOnly,
		Clients: h.activity.clientCount(), AttachedTabs: len(h.attachedTabs()),
		Goroutines: runtime.NumGoroutine(), HeapBytes: memory.HeapAlloc, NeedsConsent: current.NeedsConsent,
	}
}

func (h *host) attachedTabs() []*dom.Page {
	return slices.DeleteFunc(h.executor.Pages(), func(p *dom.Page) bool { return !p.Attached() })
}

// Desk returns what answers those requests on routines that need no browser. The others get broker.NotConnected.
func Desk(dir home.Dir) func(context.Context, broker.Routine) (broker.Result, error) {
	routines := &routine.Service{Store: routine.Store(dir.Routines())}
	return func(ctx context.Context, request broker.Routine) (broker.Result, error) {
		return routines.Answer(ctx, routine.Call{Routine: request})
	}
}
