package mcpstdio

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/internal/routine"
)

// rowSender takes a routine's rows to one tab of one browser. It implements routine.Browser.
type rowSender struct {
	routineCall
	// tabID is the tab that was named, and else current is used. With neither, the first row opens start.
	tabID   int
	current tab
	start   string
	opened  bool
	// started, if set, is called once a request is on its way.
	started func()
	browser *browser
}

// RunRow implements routine.Browser.
func (r *rowSender) RunRow(ctx context.Context, steps []routine.Step, row broker.RoutineRow) routine.Attempt {
	batch := &plan{tool: r.checks.tools.find(broker.Batch{}.Tool()), args: arguments{}}
	for i, step := range steps {
		raw, err := marshal(step.Args)
		if err == nil {
			err = r.checks.addStep(batch, arguments{"tool": step.Tool, "args": raw})
		}
		if err != nil {
			return routine.Refused(i, err)
		}
	}
	request, err := batch.request()
	if err != nil {
		return routine.Refused(0, err)
	}
	row.Steps = request.(broker.Batch).Steps
	if err := r.openIfNoTab(ctx); err != nil {
		return lostRow(err, false)
	}
	result, mayHaveSent, err := r.send(ctx, func(on broker.Common) broker.Request {
		row.TabID = on.TabID
		return row
	})
	if result.Row == nil {
		return lostRow(cmp.Or(err, errors.New("the host gave no verdict on the row")), mayHaveSent)
	}
	attempt := routine.Attempt{RowOutcome: *result.Row, Finished: len(result.Steps)}
	for i, stepResult := range result.Steps[:min(len(result.Steps), len(batch.steps))] {
		step := batch.steps[i]
		if stepResult, err = step.saveFile(stepResult); err != nil {
			attempt.Done, attempt.Failure, attempt.Finished = attempt.Done && row.Check != nil, broker.AsError(err), i
		}
		if step.tool.answersJSON || step.tool.effect() == broker.Reads && !step.tool.is(broker.Wait{}) {
			reading := stepResult.Body
			if stepResult.Cursor != "" {
				reading += "\n… cut: give the step a larger maxChars or a path"
			}
			attempt.Readings = append(attempt.Readings, reading)
		}
	}
	return attempt
}

func lostRow(err error, mayHaveSent bool) routine.Attempt {
	return routine.Attempt{Lost: true, RowOutcome: broker.RowOutcome{Failure: broker.AsError(err), Entered: mayHaveSent}}
}

func (r *rowSender) openIfNoTab(ctx context.Context) error {
	if err := r.connect(ctx); err != nil || r.tabID != 0 || r.current.id != 0 {
		return err
	}
	if r.start == "" {
		return broker.Errorf(broker.NoTab, "the routine has no address to start at. Give the tab to run it in.")
	}
	result, _, err := r.send(ctx, func(broker.Common) broker.Request { return broker.Open{URL: r.start} })
	r.tabID, r.opened = result.TabID, result.TabID != 0
	return err
}

// send also says whether input may have reached the page.
func (r *rowSender) send(ctx context.Context, build func(on broker.Common) broker.Request) (result broker.Result, mayHaveSent bool, err error) {
	ctx, cancel := context.WithTimeout(ctx, defaultBackstop)
	defer cancel()
	// A request can be on its way before we have heard that its host has ended.
	for range 2 {
		if err := r.connect(ctx); err != nil {
			return result, false, err
		}
		id := cmp.Or(r.tabID, r.current.id)
		var pending *broker.Pending
		if pending, err = r.browser.conn.Start(ctx, r.routes.caller, build(broker.Common{TabID: id})); err != nil {
			return result, false, err
		}
		end := r.server.current.begin(tab{browserID: r.browser.id(), id: id})
		if r.started != nil {
			r.started()
		}
		result, err = pending.Wait(ctx)
		end(result.TabID)
		// A host that is only slow may have its notice of input still on the way.
		if mayHaveSent = pending.InputSent() || ctx.Err() != nil; !errors.Is(err, broker.ErrUndelivered) {
			break
		}
	}
	return result, mayHaveSent, err
}

// connect keeps to the browser that the run began in.
func (r *rowSender) connect(ctx context.Context) (err error) {
	if r.browser == nil {
		p := &plan{tool: r.checks.tools.find(broker.Open{}.Tool()), args: arguments{}}
		if r.tabID != 0 {
			p.args["tabId"] = float64(r.tabID)
		} else if r.current.id != 0 {
			p.tool = r.checks.tools.find(broker.Batch{}.Tool())
		}
		r.browser, err = r.routes.route(ctx, p, r.current)
		if err == nil && r.tabID == 0 && r.browser.id() != r.current.browserID {
			r.current = tab{}
		}
		return err
	}
	if !r.browser.conn.Lost() {
		return nil
	}
	return r.routes.patiently(ctx, func(found census) error {
		i := slices.IndexFunc(found.connected, func(b *browser) bool { return b.id() == r.browser.id() })
		if i < 0 {
			return errNoBrowser
		}
		r.browser = found.connected[i]
		return nil
	})
}
