package mcpstdio

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/internal/files"
	"yandex-browser-mcp/internal/tools"
)

const (
	// The host keeps each call's time. These backstops are for a host that has frozen.
	backstopMargin  = 900 * time.Millisecond
	defaultBackstop = broker.MaxTimeout + time.Second

	progressInterval = 2 * time.Second
)

// call takes one tool call from its arguments to its result.
func (s *server) call(ctx context.Context, t *tools.Tool, request *mcp.CallToolRequest) (answer *mcp.CallToolResult) {
	arrived := time.Now()
	defer func() {
		if fault := recover(); fault != nil {
			s.logPanic(fault)
			answer = errorResult(fmt.Errorf("internal error in the server: %v. Look at the page before repeating the call", fault))
		}
		s.logCall(t, time.Since(arrived), answer)
	}()
	if !t.Is(broker.Routine{}) {
		defer reportProgress(ctx, request)()
	}

	rules := &files.Rules{Folders: s.folders, Roots: sync.OnceValues(func() ([]string, error) { return clientRoots(ctx, request) })}
	p, err := tools.Planner{Tools: s.tools, ReadOnly: s.options.ReadOnly, Files: rules}.Plan(t, request.Params.Arguments)
	if errors.Is(err, errRootsNeeded) {
		return askForRoots()
	}
	if err != nil {
		return errorResult(err)
	}

	routes := router{browsers: s.browsers, options: s.options, name: p.Args.Text("browser")}
	routes.caller.ReadOnly = s.options.ReadOnly
	if client := request.ClientInfo(); client != nil {
		routes.caller.Name = tools.Shorten(client.Name)
	}
	if t.Is(broker.Routine{}) {
		return s.callRoutine(ctx, p, routes, rules, request)
	}

	backstop := defaultBackstop
	if p.Args.Has("timeoutMs") {
		backstop = time.Duration(p.Args.Integer("timeoutMs"))*time.Millisecond + backstopMargin
	}
	ctx, cancel := context.WithDeadline(ctx, arrived.Add(backstop))
	defer cancel()
	turn := s.arrivals.turnOf(request)
	result, err := s.send(ctx, p, routes, turn)
	// A call can be on its way before we have heard that its host has ended.
	if errors.Is(err, broker.ErrUndelivered) {
		result, err = s.send(ctx, p, routes, turn)
	}
	s.history.add(p, result, err != nil)
	return answerTo(p, result, err)
}

// send holds the client's later calls back until this one is on its way to a host.
func (s *server) send(ctx context.Context, p *tools.Plan, routes router, turn *turn) (broker.Result, error) {
	defer turn.pass()
	if !turn.await(ctx) {
		return broker.Result{}, notStarted()
	}
	address := p.Address()
	if p.Tool.Is(broker.Tabs{}) && address.Cursor == "" {
		return routes.listTabs(ctx, p.Args, turn.pass)
	}

	var err error
	current, usesCurrent := s.current.known(), address == broker.Locate{} && !p.Tool.Is(broker.Open{})
	changes := p.ChangesPage()
	if usesCurrent && changes {
		if err := s.refuseGuess(ctx, p.Tool.Name(), routes); err != nil {
			return broker.Result{}, err
		}
	}
	if usesCurrent {
		if current, err = s.current.get(ctx); err != nil {
			return broker.Result{}, err
		}
	}
	chosen, err := routes.route(ctx, address, p.Tool, current)
	if err != nil {
		return broker.Result{}, err
	}
	caller := routes.caller
	if current.browserID == chosen.id() {
		caller.CurrentTab = current.id
	}
	deductWaiting(ctx, p.Args)
	request, err := p.Request()
	if err != nil {
		return broker.Result{}, err
	}
	pending, err := chosen.conn.Start(ctx, caller, request)
	if err != nil {
		return broker.Result{}, err
	}

	expected := tab{browserID: chosen.id(), id: p.Args.Integer("tabId")}
	// A wait may be for the very call that follows it, so it must never hold that one back.
	if expected.id == 0 && (usesCurrent || p.Tool.Is(broker.Wait{})) {
		expected.id = caller.CurrentTab
	}
	end := s.current.begin(expected)
	// Showing a tab to the person is no work in it.
	plays := changes && !p.Tool.Is(broker.Activate{})
	if plays {
		s.inPlay.add(expected)
	}
	turn.pass()
	result, err := pending.Wait(ctx)
	if plays {
		s.inPlay.add(tab{browserID: chosen.id(), id: result.TabID})
	}
	end(result.TabID)
	return result, err
}

// deductWaiting takes the time that a call has spent here off its timeoutMs, so that the host's
// own answer still comes before the backstop.
func deductWaiting(ctx context.Context, args tools.Args) {
	deadline, _ := ctx.Deadline()
	left := (time.Until(deadline) - backstopMargin).Milliseconds()
	if int64(args.Integer("timeoutMs"))-left > (backstopMargin/3).Milliseconds() && args.Has("timeoutMs") {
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
