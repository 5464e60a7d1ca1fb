package mcpstdio

import (
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/internal/tools"
)

// definitionOf is a tool as MCP lists it.
func definitionOf(t *tools.Tool, readOnly bool) *mcp.Tool {
	hints := &mcp.ToolAnnotations{ReadOnlyHint: t.Effect() == broker.Reads}
	if t.Effect() != broker.Reads {
		hints.DestructiveHint = new(t.Effect() == broker.Alters)
	}
	// These only change what the person sees. All others may reach a site, which is what no hint means.
	if t.Effect() == broker.Scrolls || t.Is(broker.Activate{}) || t.Is(broker.Handover{}) {
		hints.OpenWorldHint = new(false)
	}
	return &mcp.Tool{Name: t.Name(), Description: t.Description(), InputSchema: t.Schema(readOnly), Annotations: hints}
}
