package mcpstdio

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/internal/files"
	"yandex-browser-mcp/internal/home"
	"yandex-browser-mcp/internal/testdir"
	"yandex-browser-mcp/internal/tools"
)

// newOptions gives a test a home, a user folder and a working directory of its own.
func newOptions(t *testing.T) Options {
	t.Helper()
	root, err := files.Chosen(testdir.New(t))
	must(t, err)
	for _, dir := range []string{"user", "work"} {
		must(t, os.Mkdir(filepath.Join(root, dir), 0o755))
	}
	t.Setenv("HOME", filepath.Join(root, "user"))
	t.Setenv("USERPROFILE", filepath.Join(root, "user"))
	t.Chdir(filepath.Join(root, "work"))
	return Options{Home: home.Dir(filepath.Join(root, "home")), Version: "1.2.3"}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

type answerFunc func(ctx context.Context, call broker.Call) (broker.Result, error)

// fakeHost listens on a real pipe, and records the tool calls that reach it.
type fakeHost struct {
	stop   func()
	answer answerFunc

	mu       sync.Mutex
	identity broker.Browser
	owns     []broker.Locate
	calls    []broker.Call
}

// onTab answers as a host does: on the tab named, else the current one, else tab 1.
func onTab(_ context.Context, call broker.Call) (broker.Result, error) {
	var common broker.Common
	_ = json.Unmarshal(call.Args, &common)
	for _, id := range []int{common.TabID, call.Caller.CurrentTab} {
		if id != 0 {
			return broker.Result{TabID: id, Summary: "done"}, nil
		}
	}
	return broker.Result{TabID: 1, Summary: "done"}, nil
}

func always(result broker.Result, err error) answerFunc {
	return func(context.Context, broker.Call) (broker.Result, error) { return result, err }
}

// startHost takes the browser's kind from its label, which is like "yandex-1".
func startHost(t *testing.T, options Options, label string, answer answerFunc, owns ...broker.Locate) *fakeHost {
	t.Helper()
	kind, _, _ := strings.Cut(label, "-")
	h := &fakeHost{answer: answer, identity: broker.Browser{ID: "id of " + label, Label: label, Kind: kind}, owns: owns}
	listener, err := broker.Listen(options.Home, options.Version)
	must(t, err)
	ctx, cancel := context.WithCancel(context.Background())
	var serving sync.WaitGroup
	serving.Go(func() { _ = listener.Serve(ctx, func() broker.Handler { return h }) })
	h.stop = func() {
		cancel()
		serving.Wait()
	}
	t.Cleanup(h.stop)
	return h
}

func (h *fakeHost) Begin(ctx context.Context, call broker.Call) func() (broker.Result, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	var result broker.Result
	switch call.Tool {
	case broker.Status{}.Tool():
		result.Host = &broker.HostStatus{Browser: h.identity}
	case broker.Locate{}.Tool():
		var address broker.Locate
		_ = json.Unmarshal(call.Args, &address)
		for _, owned := range h.owns {
			result.Owned = result.Owned || owned == address
		}
	default:
		h.calls = append(h.calls, call)
		return func() (broker.Result, error) { return h.answer(ctx, call) }
	}
	return func() (broker.Result, error) { return result, nil }
}

func (h *fakeHost) Close() {}

// take returns the calls since the last take.
func (h *fakeHost) take() []broker.Call {
	h.mu.Lock()
	defer h.mu.Unlock()
	calls := h.calls
	h.calls = nil
	return calls
}

func (h *fakeHost) one(t *testing.T) broker.Call {
	t.Helper()
	calls := h.take()
	if len(calls) != 1 {
		t.Fatalf("%s got %d calls, want one", h.identity.ID, len(calls))
	}
	return calls[0]
}

func (h *fakeHost) none(t *testing.T) {
	t.Helper()
	for _, call := range h.take() {
		t.Errorf("%s got %s %s", h.identity.ID, call.Tool, call.Args)
	}
}

// startServer returns the server's stdin and stdout. Closing stdin must end it.
func startServer(t *testing.T, options Options) (io.WriteCloser, io.ReadCloser) {
	serverIn, stdin := io.Pipe()
	stdout, serverOut := io.Pipe()
	served := make(chan error, 1)
	go func() {
		served <- Serve(context.Background(), options, serverIn, serverOut)
		_ = serverOut.Close()
	}()
	t.Cleanup(func() {
		_ = stdin.Close()
		if err := <-served; err != nil {
			t.Errorf("Serve: %v", err)
		}
	})
	return stdin, stdout
}

// client is the SDK's own, which speaks the newest MCP.
type client struct {
	t *testing.T
	*mcp.ClientSession
}

func connect(t *testing.T, options Options, roots ...*mcp.Root) client { //nolint:staticcheck // Clients still use roots.
	t.Helper()
	stdin, stdout := startServer(t, options)
	sdk := mcp.NewClient(&mcp.Implementation{Name: "tester"}, nil)
	sdk.AddRoots(roots...) //nolint:staticcheck // As above.
	session, err := sdk.Connect(t.Context(), &mcp.IOTransport{Reader: stdout, Writer: stdin}, nil)
	must(t, err)
	return client{t, session}
}

func (c client) result(tool, args string) *mcp.CallToolResult {
	c.t.Helper()
	result, err := c.CallTool(c.t.Context(), &mcp.CallToolParams{Name: "browser_" + tool, Arguments: json.RawMessage(args)})
	must(c.t, err)
	return result
}

func (c client) call(tool, args string) string {
	c.t.Helper()
	result := c.result(tool, args)
	if result.IsError {
		c.t.Errorf("%s %s failed: %s", tool, args, textOf(result))
	}
	return textOf(result)
}

func (c client) fail(code broker.Code, tool, args string, parts ...string) string {
	c.t.Helper()
	result := c.result(tool, args)
	if !result.IsError || !strings.HasPrefix(textOf(result), string(code)+": ") {
		c.t.Errorf("%s %s: got %q, want %s", tool, tools.Shorten(args), textOf(result), code)
	}
	wantParts(c.t, textOf(result), parts...)
	return textOf(result)
}

func textOf(result *mcp.CallToolResult) string { return result.Content[0].(*mcp.TextContent).Text }

func wantParts(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q lacks %q", text, part)
		}
	}
}

func wantEqual[T comparable](t *testing.T, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("\n got %v\nwant %v", got, want)
	}
}

// rawClient writes lines itself, in an older MCP.
type rawClient struct {
	t      *testing.T
	stdin  io.WriteCloser
	stdout *bufio.Reader
}

const initialize = `{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-06-18",` +
	`"capabilities":{"roots":{}},"clientInfo":{"name":"raw","version":"1"}}}`

func startRaw(t *testing.T, options Options) rawClient {
	stdin, stdout := startServer(t, options)
	return rawClient{t, stdin, bufio.NewReader(stdout)}
}

func connectRaw(t *testing.T, options Options) rawClient {
	c := startRaw(t, options)
	c.send(initialize)
	c.receive()
	c.send(`{"jsonrpc":"2.0","method":"notifications/initialized"}`)
	return c
}

func (c rawClient) send(lines ...string) {
	c.t.Helper()
	_, err := io.WriteString(c.stdin, strings.Join(lines, "\n")+"\n")
	must(c.t, err)
}

func (c rawClient) receive() string {
	c.t.Helper()
	line, err := c.stdout.ReadString('\n')
	must(c.t, err)
	if !json.Valid([]byte(line)) {
		c.t.Fatalf("not JSON: %s", line)
	}
	return line
}

func callLine(id int, tool, args string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":"browser_%s","arguments":%s}}`, id, tool, args)
}
