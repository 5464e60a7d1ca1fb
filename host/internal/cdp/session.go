// Package cdp sends DevTools protocol commands through the extension, and has the few protocol types that we use.
package cdp

import (
	"context"

	"yandex-browser-mcp/host/internal/relay"
)

// Params are a command's parameters, where they are too few to deserve a type.
type Params map[string]any

// Command is one command of a pipeline.
type Command struct {
	Method string `json:"method"`
	Params any    `json:"params,omitempty"`
}

// Session is a tab's debugger session, or that of a cross-site frame in it.
type Session struct {
	Link  *relay.Link `json:"-"`
	TabID int         `json:"tabId"`
	// ID is empty for the tab's own session.
	ID string `json:"sessionId,omitempty"`
}

// Call sends a command and decodes its result into result, which may be nil.
func (s Session) Call(ctx context.Context, method string, params, result any) error {
	return s.Link.Call(ctx, "debugger.sendCommand", result, s, method, orEmpty(params))
}

// Start sends a command without waiting for it.
func (s Session) Start(method string, params any) *relay.Pending {
	return s.Link.Start("debugger.sendCommand", s, method, orEmpty(params))
}

// Pipeline sends commands in order without a round trip between them, and waits for all.
func (s Session) Pipeline(ctx context.Context, commands ...Command) error {
	return s.Link.Call(ctx, "debugger.sendCommands", nil, s, commands)
}

// Fire sends commands whose outcome does not matter.
func (s Session) Fire(commands ...Command) {
	s.Link.Fire("debugger.sendCommands", s, commands)
}

func orEmpty(params any) any {
	if params == nil {
		return struct{}{}
	}
	return params
}
