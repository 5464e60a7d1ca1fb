package mcpstdio

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"yandex-browser-mcp/broker"
)

const (
	// The host keeps each call's time. These backstops are for a host that has frozen.
	backstopMargin  = 900 * time.Millisecond
	defaultBackstop = broker.MaxTimeout + time.Second

	progressInterval = 2 * time.Second
)

// call takes one tool call from its arguments to its result.
func (s *server) call(ctx context.Context, t *tool, request *mcp.CallToolRequest) (answer *mcp.CallToolResult) {
	arrived := time.Now()
	defer func() {
		if fault := recover(); fault != nil {
			s.logPanic(fault)
			answer = errorResult(fmt.Errorf("internal error in the server: %v. Look at the page before repeating the call", fault))
		}
		s.logCall(t, time.Since(arrived), answer)
	}()
	if !t.is(broker.Routine{}) {
		defer reportProgress(ctx, request)()
	}

	roots := sync.OnceValues(func() ([]string, error) { return clientRoots(ctx, request) })
	checks := planner{tools: s.tools, readOnly: s.options.ReadOnly, files: &fileRules{folders: s.folders, roots: roots}}
	p, err := checks.plan(t, request.Params.Arguments)
	if errors.Is(err, errRootsNeeded) {
		return askForRoots()
	}
	if err != nil {
		return errorResult(err)
	}

	routes := router{browsers: s.browsers, options: s.options, name: p.args.text("browser")}
	routes.caller.ReadOnly = s.options.ReadOnly
	if client := request.ClientInfo(); client != nil {
		routes.caller.Name = shorten(client.Name)
	}
	if t.is(broker.Routine{}) {
		return routineCall{s, checks, routes}.answer(ctx, p.args, request)
	}

	backstop := defaultBackstop
	if p.args.has("timeoutMs") {
		backstop = time.Duration(p.args.integer("timeoutMs"))*time.Millisecond + backstopMargin
	}
	ctx, cancel := context.WithDeadline(ctx, arrived.Add(backstop))
	defer cancel()
	turn := s.arrivals.turnOf(request)
	result, err := s.send(ctx, p, routes, turn)
	// A call can be on its way before we have heard that its host has ended.
	if errors.Is(err, broker.ErrUndelivered) {
		result, err = s.send(ctx, p, routes, turn)
	}
	if err == nil {
		s.history.add(p, result)
	}
	return p.answer(result, err)
}

// send holds the client's later calls back until this one is on its way to a host.
func (s *server) send(ctx context.Context, p *plan, routes router, turn *turn) (broker.Result, error) {
	defer turn.pass()
	if !turn.await(ctx) {
		return broker.Result{}, notStarted()
	}
	address := p.address()
	if p.tool.is(broker.Tabs{}) && address.Cursor == "" {
		return routes.listTabs(ctx, p.args, turn.pass)
	}

	var err error
	current, usesCurrent := s.current.known(), address == broker.Locate{} && !p.tool.is(broker.Open{})
	if usesCurrent && s.options.RequireTab && p.changesPage() {
		return broker.Result{}, broker.Errorf(broker.NoTab, "the server runs with --require-tab, so %s needs a tabId, or a ref as its target. %s",
			p.tool.name(), broker.InputNote(false))
	}
	if usesCurrent {
		if current, err = s.current.get(ctx); err != nil {
			return broker.Result{}, err
		}
	}
	chosen, err := routes.route(ctx, p, current)
	if err != nil {
		return broker.Result{}, err
	}
	caller := routes.caller
	if current.browserID == chosen.id() {
		caller.CurrentTab = current.id
	}
	deductWaiting(ctx, p.args)
	request, err := p.request()
	if err != nil {
		return broker.Result{}, err
	}
	pending, err := chosen.conn.Start(ctx, caller, request)
	if err != nil {
		return broker.Result{}, err
	}

	expected := tab{browserID: chosen.id(), id: p.args.integer("tabId")}
	// A wait may be for the very call that follows it, so it must never hold that one back.
	if expected.id == 0 && (usesCurrent || p.tool.is(broker.Wait{})) {
		expected.id = caller.CurrentTab
	}
	end := s.current.begin(expected)
	turn.pass()
	result, err := pending.Wait(ctx)
	end(result.TabID)
	return result, err
}

func (p *plan) changesPage() bool {
	request, err := p.request()
	return err != nil || broker.Changes(request)
}

// deductWaiting takes the time that a call has spent here off its timeoutMs, so that the host's
// own answer still comes before the backstop.
func deductWaiting(ctx context.Context, args arguments) {
	deadline, _ := ctx.Deadline()
	left := (time.Until(deadline) - backstopMargin).Milliseconds()
	if int64(args.integer("timeoutMs"))-left > (backstopMargin/3).Milliseconds() && args.has("timeoutMs") {
		args["timeoutMs"] = float64(max(left, 1))
	}
}

// reportProgress tells a client that asked for it that the call is alive, until stop is called.
func reportProgress(ctx context.Context, request *mcp.CallToolRequest) (stop func()) {
	token := request.Params.GetProgressToken()
	if token == nil {
		return func() {}
	}
	ctx, cancel := context.WithCancel(ctx)
	var reporter sync.WaitGroup
	reporter.Go(func() {
		for elapsed := progressInterval; ; elapsed += progressInterval {
			select {
			case <-ctx.Done():
				return
			case <-time.After(progressInterval):
				_ = request.Session.NotifyProgress(ctx, &mcp.ProgressNotificationParams{
					ProgressToken: token, Progress: elapsed.Seconds(), Message: "Waiting for the browser",
				})
			}
		}
	})
	return func() {
		cancel()
		reporter.Wait()
	}
}
