package harness

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"yandex-browser-mcp/broker"
)

// Args are the arguments of a tool or a CDP command.
type Args map[string]any

func (a Args) orEmpty() Args {
	if a == nil {
		return Args{}
	}
	return a
}

// Client is an MCP client, with a server process of its own on stdio.
type Client struct {
	Session *mcp.ClientSession
	Server  *os.Process

	t testing.TB
}

// Result is a tool's answer.
type Result struct {
	// Text is the text blocks, joined by line breaks.
	Text    string
	Blocks  []string
	Image   *mcp.ImageContent
	IsError bool
}

// Code is the error's code, or empty for a success.
func (r Result) Code() broker.Code {
	if !r.IsError {
		return ""
	}
	code, _, _ := strings.Cut(r.Text, ":")
	return broker.Code(code)
}

// Connect starts an MCP server in the account, and connects to it under that client name.
func (a *Account) Connect(t testing.TB, name string, flags ...string) *Client {
	t.Helper()
	return ConnectTo(t, name, a.Command(t, append([]string{"serve"}, flags...)...))
}

// ConnectTo starts any command as the MCP server.
func ConnectTo(t testing.TB, name string, cmd *exec.Cmd) *Client {
	t.Helper()
	cmd.Stderr = os.Stderr
	ctx, cancel := context.WithTimeout(context.Background(), Patience)
	defer cancel()
	session, err := mcp.NewClient(&mcp.Implementation{Name: name, Version: "1"}, nil).Connect(ctx, &mcp.CommandTransport{Command: cmd}, nil)
	must(t, err)
	t.Cleanup(func() { _ = session.Close() }) // The test may have killed the server.
	return &Client{Session: session, Server: cmd.Process, t: t}
}

// Do calls a tool and never fails the test, so any goroutine may use it. The error is the transport's.
func (c *Client) Do(ctx context.Context, tool string, args Args) (Result, error) {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	// No call may take this long. The signal makes the server print where it is stuck.
	defer time.AfterFunc(broker.MaxTimeout+5*time.Second, func() { _ = c.Server.Signal(syscall.SIGQUIT) }).Stop()
	answer, err := c.Session.CallTool(ctx, &mcp.CallToolParams{Name: tool, Arguments: args.orEmpty()})
	if err != nil {
		return Result{}, fmt.Errorf("%s: %w", tool, err)
	}
	result := Result{IsError: answer.IsError}
	for _, block := range answer.Content {
		switch block := block.(type) {
		case *mcp.TextContent:
			result.Blocks = append(result.Blocks, block.Text)
		case *mcp.ImageContent:
			result.Image = block
		}
	}
	result.Text = strings.Join(result.Blocks, "\n")
	return result, nil
}

// Start begins a call, and returns the function that waits for its result.
func (c *Client) Start(tool string, args Args) func() Result {
	var result Result
	done := make(chan error, 1)
	go func() {
		var err error
		result, err = c.Do(c.t.Context(), tool, args)
		done <- err
	}()
	return func() Result {
		c.t.Helper()
		must(c.t, <-done)
		c.t.Logf("%s %.300s\n%.1500s", tool, JSON(args), result.Text)
		return result
	}
}

// Try calls a tool and returns whatever it answers. The exchange goes to the test's log.
func (c *Client) Try(tool string, args Args) Result {
	c.t.Helper()
	return c.Start(tool, args)()
}

// Call calls a tool that must succeed, and returns its text.
func (c *Client) Call(tool string, args Args) string {
	c.t.Helper()
	result := c.Try(tool, args)
	if result.IsError {
		c.t.Fatalf("%s failed", tool)
	}
	return result.Text
}

// Fail calls a tool that must fail with that code, and returns the error's text.
func (c *Client) Fail(code broker.Code, tool string, args Args) string {
	c.t.Helper()
	result := c.Try(tool, args)
	if result.Code() != code {
		c.t.Fatalf("%s should have failed with %s", tool, code)
	}
	return result.Text
}

// Ref returns the ref of the first control with that role and name in a result's text.
func Ref(t testing.TB, text, role, name string) string {
	t.Helper()
	match := regexp.MustCompile(`\b` + regexp.QuoteMeta(role+` "`+name+`"`) + ` \[(e\d\w*)\]`).FindStringSubmatch(text)
	if match == nil {
		t.Fatalf("no %s %q in:\n%s", role, name, text)
	}
	return match[1]
}

// TabID returns the first tab that a result's text names.
func TabID(t testing.TB, text string) int {
	t.Helper()
	match := regexp.MustCompile(`\btab (\d+)`).FindStringSubmatch(text)
	if match == nil {
		t.Fatalf("no tab in:\n%s", text)
	}
	id, err := strconv.Atoi(match[1])
	must(t, err)
	return id
}

// Contains checks that text has each of the parts.
func Contains(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%.3000s", part, text)
		}
	}
}

// Lacks checks that text has none of the parts.
func Lacks(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Errorf("%q should not be in:\n%.3000s", part, text)
		}
	}
}
