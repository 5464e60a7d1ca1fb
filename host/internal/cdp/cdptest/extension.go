// Package cdptest is a fake extension, for the faults and orders of events that a browser will not produce on demand.
package cdptest

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"sync"

	"yandex-browser-mcp/host/internal/cdp"
)

// The fake's tabs all show one page, in one frame.
const (
	PageURL   = "https://crm.example/"
	MainFrame = "main"
)

// Handler answers a call. Its argument is a CDP command's parameters, or else the array of the call's arguments.
type Handler func(args json.RawMessage) (result any, err error)

// ErrNoAnswer makes a call hang.
var ErrNoAnswer = errors.New("no answer")

// Extension is a cdp.Conn. It knows a CDP command by its method, and any other call by its name.
// What has no Handler succeeds with no result.
type Extension struct {
	mu       sync.Mutex
	handlers map[string]Handler
	calls    []string
}

// New makes an extension whose tabs are loaded and can be attached to.
func New() *Extension {
	e := &Extension{handlers: map[string]Handler{}}
	e.Handle("tabs.get", func(args json.RawMessage) (any, error) {
		var ids [1]int
		err := json.Unmarshal(args, &ids)
		return cdp.Tab{ID: ids[0], WindowID: 1, URL: PageURL, Title: "CRM", Status: "complete", Width: 800, Height: 600}, err
	})
	e.Answer("Page.getFrameTree", map[string]cdp.FrameTree{"frameTree": {Frame: cdp.Frame{ID: MainFrame, URL: PageURL}}})
	return e
}

// Handle replaces the answer to a call.
func (e *Extension) Handle(call string, handler Handler) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.handlers[call] = handler
}

// Answer gives a call a fixed result.
func (e *Extension) Answer(call string, result any) {
	e.Handle(call, func(json.RawMessage) (any, error) { return result, nil })
}

// Refuse makes the browser refuse a call with that message.
func (e *Extension) Refuse(call, message string) {
	e.Handle(call, func(json.RawMessage) (any, error) { return nil, &cdp.Refusal{Message: message} })
}

// Hang leaves a call unanswered.
func (e *Extension) Hang(call string) {
	e.Handle(call, func(json.RawMessage) (any, error) { return nil, ErrNoAnswer })
}

// Calls lists the calls so far that are among those named, in order.
func (e *Extension) Calls(among ...string) []string {
	e.mu.Lock()
	defer e.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(e.calls), func(call string) bool { return !slices.Contains(among, call) })
}

// Fire implements cdp.Conn.
func (e *Extension) Fire(name string, args ...any) { e.Start(name, args...) }

// Start implements cdp.Conn. The Handler runs at once, so calls are answered in order.
func (e *Extension) Start(name string, args ...any) cdp.Pending {
	switch name {
	case "debugger.sendCommand":
		return e.run(args[1].(string), args[2])
	case "debugger.sendCommands":
		var all reply
		for _, command := range args[1].([]cdp.Command) {
			all.err = cmp.Or(all.err, e.run(command.Method, command.Params).err)
		}
		return all
	}
	return e.run(name, args)
}

func (e *Extension) run(call string, args any) reply {
	e.mu.Lock()
	e.calls = append(e.calls, call)
	handler := e.handlers[call]
	e.mu.Unlock()
	encoded, err := json.Marshal(args)
	if handler == nil || err != nil {
		return reply{err: err}
	}
	result, err := handler(encoded)
	return reply{result, err}
}

type reply struct {
	result any
	err    error
}

func (r reply) Wait(ctx context.Context, result any) error {
	if errors.Is(r.err, ErrNoAnswer) {
		<-ctx.Done()
		return context.Cause(ctx)
	}
	if r.err != nil || result == nil {
		return r.err
	}
	encoded, err := json.Marshal(r.result)
	return errors.Join(err, json.Unmarshal(encoded, result))
}
