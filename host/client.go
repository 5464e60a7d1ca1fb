package host

import (
	"context"
	"encoding/json"
	"time"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/routine"
	"yandex-browser-mcp/host/internal/step"
	"yandex-browser-mcp/internal/logfile"
)

// client is one connection from an MCP server.
type client struct {
	host *host
	id   int
}

func (h *host) accept() broker.Handler {
	c := &client{h, h.activity.newClient()}
	h.log.Info("client connected", "client", c.id)
	return c
}

// Close implements broker.Handler.
func (c *client) Close() {
	c.host.log.Info("client left", "client", c.id)
	c.host.activity.leave(c.id)
	for _, t := range c.host.executor.Pages() {
		t.ForgetClient(c.id)
	}
}

// Begin implements broker.Handler. A call whose tab is known joins its queue here, in order of arrival.
func (c *client) Begin(ctx context.Context, received broker.Call) func() (broker.Result, error) {
	h := c.host
	if received.Caller.Name != "" {
		h.activity.name(c.id, received.Caller.Name)
	}
	switch received.Tool {
	case broker.Status{}.Tool():
		return func() (broker.Result, error) { return broker.Result{Host: h.status()}, nil }
	case broker.Locate{}.Tool():
		return func() (broker.Result, error) { return h.locate(ctx, received.Args) }
	}
	arrived, origin := time.Now(), step.Origin{Caller: received.Caller, Client: c.id, Announce: received.AnnounceInput}
	var run func() (broker.Result, error)
	if received.Tool == (broker.Routine{}).Tool() {
		run = func() (broker.Result, error) { return h.answerRoutine(ctx, origin, received) }
	} else {
		perform := h.executor.Begin(ctx, origin, received.Tool, received.Args)
		run = func() (broker.Result, error) {
			event := perform()
			return event.Result, event.Err()
		}
	}
	return func() (broker.Result, error) {
		defer h.logPanic()
		result, err := run()
		h.logCall(received.Tool, c.id, arrived, err)
		return result, err
	}
}

func (h *host) answerRoutine(ctx context.Context, origin step.Origin, received broker.Call) (broker.Result, error) {
	call := routine.Call{Origin: origin, Progress: func(progress broker.Progress) {
		h.activity.showRoutine(progress)
		received.TellProgress(progress)
	}}
	if err := json.Unmarshal(received.Args, &call.Routine); err != nil {
		return broker.Result{}, broker.Errorf(broker.BadArgument, "the request cannot be read: %v.", err)
	}
	return h.routines.Answer(ctx, call)
}

// logPanic lets the panic go on to the pipe's session, which makes it the call's error.
func (h *host) logPanic() {
	if fault := recover(); fault != nil {
		h.log.Error("panic", logfile.Panic(fault))
		panic(fault)
	}
}

func (h *host) logCall(tool string, client int, arrived time.Time, err error) {
	if _, known := broker.Describe(tool); !known {
		tool = "unknown"
	}
	attributes := []any{"tool", tool, "client", client, "ms", time.Since(arrived).Milliseconds()}
	if err != nil {
		attributes = append(attributes, "code", string(broker.AsError(err).Code))
	}
	h.log.Info("call", attributes...)
}

// locate says whether this browser has the tab, ref or cursor.
func (h *host) locate(ctx context.Context, args json.RawMessage) (broker.Result, error) {
	var request broker.Locate
	if err := json.Unmarshal(args, &request); err != nil {
		return broker.Result{}, broker.Errorf(broker.BadArgument, "the request cannot be read: %v.", err)
	}
	switch {
	case request.Cursor != "":
		_, owned := h.browser.Texts.Tab(request.Cursor)
		return broker.Result{Owned: owned}, nil
	case request.TabID == 0:
		return broker.Result{Owned: broker.IsRef(request.Ref) && h.browser.PageOfRef(request.Ref) != nil}, nil
	}
	id := request.TabID
	if known := h.executor.Page(id); known != nil {
		id = known.ID()
	}
	info, err := h.browser.Tab(ctx, id)
	if broker.HasCode(err, broker.NoTab) {
		return broker.Result{}, nil
	}
	return broker.Result{Owned: err == nil, TabID: id, Summary: h.browser.Describe(info)}, err
}
