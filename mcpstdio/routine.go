package mcpstdio

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/internal/files"
	"yandex-browser-mcp/internal/logfile"
	"yandex-browser-mcp/internal/tools"
)

const (
	// routineBackstop is for a host that has frozen. It leaves a margin to the minute after which most clients give a call up.
	routineBackstop = 58 * time.Second
	progressGap     = 250 * time.Millisecond
)

// routineCall is one use of routines, by a client or by the command.
type routineCall struct {
	server  *server
	routes  router
	request broker.Routine
	// started is called once the request is on its way, and progress with each report on a run.
	started  func()
	progress func(broker.Progress)
}

// callRoutine does a call of browser_routine.
func (s *server) callRoutine(ctx context.Context, p *tools.Plan, routes router, rules *files.Rules, call *mcp.CallToolRequest) *mcp.CallToolResult {
	turn := s.arrivals.turnOf(call)
	defer turn.pass()
	if !turn.await(ctx) {
		return errorResult(notStarted())
	}
	request, err := p.Request()
	if err != nil {
		return errorResult(err)
	}
	c := routineCall{server: s, routes: routes, request: request.(broker.Routine), started: turn.pass, progress: rowProgress(ctx, call)}
	switch c.request.Action {
	case broker.ActionSave:
		c.request.Past, c.request.Crowded = s.history.all(), s.inPlay.crowd(ctx, routes) != nil
	case broker.ActionRun:
		c.request.Folders = rules.Folders()
		if c.request.Folders.Roots, err = rules.Roots(); errors.Is(err, errRootsNeeded) {
			return askForRoots()
		}
		if c.request.TabID == 0 && !c.request.DryRun {
			err = s.refuseGuess(ctx, p.Tool.Name(), routes)
		}
	}
	var result broker.Result
	if err == nil {
		ctx, cancel := context.WithTimeout(ctx, routineBackstop)
		defer cancel()
		result, err = c.answer(ctx, ctx)
	}
	if err != nil {
		return errorResult(err, result.Body)
	}
	return &mcp.CallToolResult{Content: textBlocks(result.Body)}
}

// RunRoutine runs a routine to its end, or until ctx ends and the row under way is over. A Result may come with an error.
func RunRoutine(ctx context.Context, options Options, client string, request broker.Routine, progress func(broker.Progress)) (broker.Result, error) {
	log, logFile := logfile.Open(options.Home, "routine")
	defer logFile.Close()
	s := newServer(options, log)
	defer s.browsers.close()
	request.Folders = s.folders()
	routes := router{browsers: s.browsers, options: options, caller: broker.Caller{Name: client}}
	return routineCall{server: s, routes: routes, request: request, started: func() {}, progress: progress}.answer(ctx, context.WithoutCancel(ctx))
}

// answer goes to a host for what needs a page. The run stops when ctx ends, and its answer is awaited until patience does.
func (c routineCall) answer(ctx, patience context.Context) (broker.Result, error) {
	current, err := c.server.current.get(ctx)
	if err != nil {
		return broker.Result{}, err
	}
	desk, hasTab := c.server.options.Desk, c.request.TabID != 0 || current.id != 0
	switch action := c.request.Action; {
	case action == broker.ActionSave && hasTab:
		result, err := c.inBrowser(ctx, patience, current)
		// The steps may name their own site, and need no page.
		if !broker.HasCode(err, broker.NotConnected) || c.request.TabID != 0 {
			return result, err
		}
	case action != broker.ActionRun:
	case c.request.DryRun && c.request.From == nil:
		// A routine may be saved with the page's table for its rows.
		if result, err := desk(ctx, c.request); !broker.HasCode(err, broker.NotConnected) {
			return result, err
		}
		fallthrough
	default:
		result, err := c.inBrowser(ctx, patience, current)
		// The journal knows how far a host that is gone had come.
		if result.Body == "" && (broker.HasCode(err, broker.Detached) || broker.HasCode(err, broker.NotConnected)) {
			c.request.Action = broker.ActionTally
			result, _ = desk(patience, c.request) // the run's own error says more
		}
		return result, err
	}
	return desk(ctx, c.request)
}

func (c routineCall) inBrowser(ctx, patience context.Context, current tab) (result broker.Result, err error) {
	// A request can be on its way before we have heard that its host has ended.
	for range 2 {
		if result, err = c.send(ctx, patience, current); !errors.Is(err, broker.ErrUndelivered) {
			break
		}
	}
	return result, err
}

func (c routineCall) send(ctx, patience context.Context, current tab) (broker.Result, error) {
	// With no tab to go by, a run is routed as the opening of one.
	var like broker.Request = broker.Batch{}
	if current.id == 0 {
		like = broker.Open{}
	}
	chosen, err := c.routes.route(ctx, broker.Locate{TabID: c.request.TabID}, c.server.tools.Find(like.Tool()), current)
	if err != nil {
		return broker.Result{}, err
	}
	caller := c.routes.caller
	if current.browserID == chosen.id() {
		caller.CurrentTab = current.id
	}
	pending, err := chosen.conn.Start(patience, caller, c.request)
	if err != nil {
		return broker.Result{}, err
	}
	end := c.server.current.begin(tab{browserID: chosen.id(), id: cmp.Or(c.request.TabID, caller.CurrentTab)})
	c.started()
	defer context.AfterFunc(ctx, pending.Stop)()
	var result broker.Result
	answered := make(chan struct{})
	go func() {
		defer close(answered)
		result, err = pending.Wait(patience)
	}()
	for {
		select {
		case progress := <-pending.Progress():
			c.progress(progress)
		case <-answered:
			if c.request.Action == broker.ActionRun {
				c.server.inPlay.add(tab{browserID: chosen.id(), id: result.TabID})
			}
			end(result.TabID)
			return result, err
		}
	}
}

// rowProgress tells a client that asked for it how many rows are behind, until it cancels the call.
func rowProgress(ctx context.Context, request *mcp.CallToolRequest) func(broker.Progress) {
	token := request.Params.GetProgressToken()
	var told time.Time
	last := -1
	return func(p broker.Progress) {
		if token == nil || ctx.Err() != nil || p.Settled <= last || p.Settled < p.Total && time.Since(told) < progressGap {
			return
		}
		told, last = time.Now(), p.Settled
		_ = request.Session.NotifyProgress(ctx, &mcp.ProgressNotificationParams{
			ProgressToken: token, Progress: float64(p.Settled), Total: float64(p.Total), Message: fmt.Sprintf("%d of %d rows", p.Settled, p.Total),
		})
	}
}
