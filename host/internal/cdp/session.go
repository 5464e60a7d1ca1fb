package cdp

import "context"

// Params are a command's parameters, where they are too few to deserve a type.
type Params map[string]any

// Command is one command of a pipeline.
type Command struct {
	Method string `json:"method"`
	Params any    `json:"params,omitempty"`
}

// Session is a tab's debugger session, or that of a cross-site frame in it.
type Session struct {
	Extension *Extension `json:"-"`
	TabID     int        `json:"tabId"`
	// ID is empty for the tab's own session.
	ID string `json:"sessionId,omitempty"`
}

// Call sends a command and decodes its result into result, which may be nil.
func (s Session) Call(ctx context.Context, method string, params, result any) error {
	return s.Extension.call(ctx, method, "debugger.sendCommand", result, s, method, orEmpty(params))
}

// CallForAgent is Call for a method that the agent wrote, which the log must not have.
func (s Session) CallForAgent(ctx context.Context, method string, params, result any) error {
	return s.Extension.Call(ctx, "debugger.sendCommand", result, s, method, orEmpty(params))
}

// Start sends a command without waiting for it.
func (s Session) Start(method string, params any) Pending {
	return s.Extension.Start("debugger.sendCommand", s, method, orEmpty(params))
}

// Pipeline sends commands in order without a round trip between them, and waits for all.
func (s Session) Pipeline(ctx context.Context, commands ...Command) error {
	if len(commands) == 0 {
		return nil
	}
	return s.Extension.call(ctx, commands[0].Method, "debugger.sendCommands", nil, s, commands)
}

// StartAll is Pipeline without the waiting.
func (s Session) StartAll(commands ...Command) Pending {
	return s.Extension.Start("debugger.sendCommands", s, commands)
}

// Fire sends commands whose outcome does not matter.
func (s Session) Fire(commands ...Command) {
	s.Extension.Fire("debugger.sendCommands", s, commands)
}

func orEmpty(params any) any {
	if params == nil {
		return struct{}{}
	}
	return params
}
