package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"yandex-browser-mcp/internal/home"
	"yandex-browser-mcp/mcpstdio"
)

// agent is the MCP client behind call, demo and selftest. It runs this program as its server,
// so those commands take the road that a real agent takes.
type agent struct {
	session *mcp.ClientSession
}

type arguments map[string]any

// answer is a tool's result.
type answer struct {
	text  string
	image *mcp.ImageContent
}

// startAgent shows in the popup under the command's name. Of options, only Home and those that serve has flags for count.
func startAgent(ctx context.Context, command, version string, options mcpstdio.Options) (*agent, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	server := exec.Command(self, "serve", "--browser="+options.Browser, fmt.Sprintf("--read-only=%t", options.ReadOnly))
	server.Args = append(server.Args, fmt.Sprintf("--require-tab=%t", options.RequireTab), fmt.Sprintf("--max-bytes=%d", max(options.MaxBytes, 0)))
	for _, dir := range options.AllowDirs {
		server.Args = append(server.Args, "--allow-dir="+dir)
	}
	if options.Home != "" {
		server.Env = environmentWithHome(options.Home)
	}
	server.Stderr = os.Stderr
	client := mcp.NewClient(&mcp.Implementation{Name: program + " " + command, Version: version}, nil)
	session, err := client.Connect(ctx, &mcp.CommandTransport{Command: server}, nil)
	if err != nil {
		return nil, fmt.Errorf("the MCP server did not start: %w", err)
	}
	return &agent{session}, nil
}

func environmentWithHome(dir home.Dir) []string {
	return append(os.Environ(), home.Variable+"="+string(dir))
}

// call returns a tool's error as an error with the tool's own text.
func (a *agent) call(ctx context.Context, tool string, args any) (answer, error) {
	result, err := a.session.CallTool(ctx, &mcp.CallToolParams{Name: tool, Arguments: args})
	if err != nil {
		return answer{}, err
	}
	var got answer
	var texts []string
	for _, block := range result.Content {
		switch block := block.(type) {
		case *mcp.TextContent:
			texts = append(texts, block.Text)
		case *mcp.ImageContent:
			got.image = block
		}
	}
	got.text = strings.Join(texts, "\n")
	if result.IsError {
		return answer{}, errors.New(got.text)
	}
	return got, nil
}

func (a *agent) close() {
	_ = a.session.Close() // Every answer is in by now.
}

// capture returns what the pattern's group matches in the answer.
func (a answer) capture(pattern string) (string, error) {
	match := regexp.MustCompile(pattern).FindStringSubmatch(a.text)
	if match == nil {
		return "", fmt.Errorf("nothing matches %s in:\n%s", pattern, a.text)
	}
	return match[1], nil
}

func (a answer) ref(role, name string) (string, error) {
	return a.capture(role + ` "` + regexp.QuoteMeta(name) + `" \[(e\w+)\]`)
}
