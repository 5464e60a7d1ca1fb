package mcpstdio

import (
	"errors"
	"log/slog"
	"os"
	"runtime/debug"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/internal/logfile"
	"yandex-browser-mcp/internal/tools"
)

// outcome is an empty attribute, which is not written, for a success.
func outcome(err error) slog.Attr {
	if err == nil {
		return slog.Attr{}
	}
	return slog.Any("error", err)
}

func (s *server) logClient(request *mcp.CallToolRequest) {
	if client := request.ClientInfo(); client != nil {
		s.introduced.Do(func() {
			s.log.Info("client", "name", client.Name, "version", client.Version, "mcp", request.ProtocolVersion())
		})
	}
}

func (s *server) logCall(t *tools.Tool, took time.Duration, answer *mcp.CallToolResult) {
	if !answer.IsError {
		s.log.Info("call", "tool", t.Name(), "ms", took.Milliseconds())
		return
	}
	code, _, _ := strings.Cut(answer.Content[0].(*mcp.TextContent).Text, ":")
	s.log.Warn("call", "tool", t.Name(), "ms", took.Milliseconds(), "error", code)
}

func (s *server) logPanic(fault any) {
	_, _ = os.Stderr.Write(debug.Stack())
	s.log.Error("panic", logfile.Panic(fault))
}

// logLink leaves out the browser's label, which is the user's own text.
func (bs *browsers) logLink(host string, l *link) {
	switch {
	case l.browser != nil:
		identity := l.browser.identity.Load()
		bs.log.Info("connected", "host", host, "browser", identity.Kind, "version", identity.Version, "extension", identity.ExtensionVersion)
	case errors.Is(l.failure, broker.ErrGone):
		bs.log.Warn("a host had ended without withdrawing its pipe", "host", host)
	default:
		bs.log.Warn("cannot connect", "host", host, "error", l.failure)
	}
}
