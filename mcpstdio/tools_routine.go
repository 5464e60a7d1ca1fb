package mcpstdio

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/internal/routine"
)

const (
	// routineTime leaves a margin to the minute after which most clients give a call up.
	routineTime = 45 * time.Second
	maxPauseMs  = 30_000
	progressGap = 250 * time.Millisecond
)

func routineTools() toolset {
	return toolset{{
		request: broker.Routine{},
		description: "Repeat steps for each row of a file, never twice. Do one row yourself, then save: last (your last N calls; a batch is one), " +
			"values (that row, {Column: value}), steps (as in batch, with {{Column}}) ending in a browser_wait that proves success. Then run, until none is left.",
		params: []param{
			choice("action", "save", "run", "list", "show", "delete").required(), text("name"),
			list("steps", object("")), integer("last", 1, keptCalls), object("values"),
			text("rows").about("CSV or XLSX"), flag("dryRun"), list("redo", text("")).about("Row numbers, failed, or all (done ones too)"),
			integer("pauseMs", 0, maxPauseMs), text("report").about("CSV or XLSX"), flag("overwrite"), tabParam(),
		},
		check:       checkRoutine,
		standsAlone: true,
	}}
}

// checkRoutine refuses an argument that the action would ignore: a dryRun must never be dropped.
func checkRoutine(args arguments) error {
	action := args.text("action")
	if action != "list" && !args.has("name") {
		return badArgument("name is required to %s a routine.", action)
	}
	for owner, names := range map[string][]string{"save": {"steps", "last"}, "run": {"rows", "dryRun", "redo", "report"}} {
		for _, name := range args.given(names...) {
			if items, isList := args[name].([]any); action != owner && (!isList || len(items) > 0) {
				return badArgument("%s belongs to the action %s. Leave it out.", name, owner)
			}
		}
	}
	if action == "save" && !args.has("last") && len(args.list("steps")) == 0 {
		return badArgument("give last, steps or both.")
	}
	return nil
}

// routineValues reads the values as text. A number keeps its spelling.
func routineValues(args arguments) (map[string]string, error) {
	var given map[string]json.RawMessage
	if raw, ok := args["values"].(json.RawMessage); ok {
		if err := json.Unmarshal(raw, &given); err != nil {
			return nil, err
		}
	}
	values := map[string]string{}
	for column, raw := range given {
		if values[column] = ""; string(raw) == "null" {
			continue
		}
		value, err := text("").coerce(raw, "values."+shorten(column))
		if err != nil {
			return nil, err
		}
		values[column] = value.(string)
	}
	return values, nil
}

// routineCall is one use of routines, by a client or by the command.
type routineCall struct {
	server *server
	checks planner
	routes router
}

func (s *server) routines() routine.Store { return routine.Store(s.options.Home.Routines()) }

// answer does a call of browser_routine.
func (c routineCall) answer(ctx context.Context, args arguments, request *mcp.CallToolRequest) *mcp.CallToolResult {
	deadline := time.Now().Add(routineTime)
	if args.has("timeoutMs") {
		deadline = time.Now().Add(min(routineTime, time.Duration(args.integer("timeoutMs"))*time.Millisecond))
	}
	turn := c.server.arrivals.turnOf(request)
	defer turn.pass()
	if !turn.await(ctx) {
		return errorResult(notStarted())
	}
	values, err := routineValues(args)
	if err != nil {
		return errorResult(err)
	}
	var answer string
	switch store, name := c.server.routines(), args.text("name"); args.text("action") {
	case "list":
		answer = store.List()
	case "show":
		answer, err = store.Show(name)
	case "delete":
		answer, err = store.Delete(name)
	case "save":
		answer, err = c.save(ctx, args, values)
	case "run":
		order := RoutineRun{
			Name: name, Rows: args.text("rows"), Values: values, TabID: args.integer("tabId"), DryRun: args.has("dryRun"),
			Pause: time.Duration(args.integer("pauseMs")) * time.Millisecond, Report: args.text("report"), Overwrite: args.has("overwrite"),
			Progress: rowProgress(ctx, request),
		}
		for _, row := range args.list("redo") {
			order.Redo = append(order.Redo, row.(string))
		}
		answer, err = c.runForAWhile(ctx, order, deadline, turn)
	}
	switch {
	case errors.Is(err, errRootsNeeded):
		return askForRoots()
	case err != nil:
		return errorResult(err, answer)
	}
	return &mcp.CallToolResult{Content: textBlocks(answer)}
}

func (c routineCall) runForAWhile(ctx context.Context, order RoutineRun, deadline time.Time, turn *turn) (answer string, err error) {
	rows := &rowSender{routineCall: c, tabID: order.TabID, started: turn.pass}
	if order.TabID == 0 && !order.DryRun {
		if c.server.options.RequireTab {
			return "", broker.Errorf(broker.NoTab, "the server runs with --require-tab, so a routine needs a tabId.")
		}
		if rows.current, err = c.server.current.get(ctx); err != nil {
			return "", err
		}
	}
	if order.Rows != "" {
		if order.Rows, err = c.checks.files.allowed(order.Rows); err != nil {
			return "", err
		}
	}
	if order.Report != "" {
		if order.Report, err = c.checks.files.writable(order.Report, true); err != nil {
			return "", err
		}
	}
	preview, summary, err := rows.run(ctx, order, deadline)
	if summary == nil {
		return preview, err
	}
	answer = joinLines(summary.Text(true), reportLine(order))
	if summary.Stop == nil && summary.Left() > 0 {
		answer = joinLines(answer, "call again to go on")
	}
	return answer, summary.Stop
}

func reportLine(order RoutineRun) string {
	if order.Report == "" {
		return ""
	}
	return "report: " + order.Report
}

// rowProgress tells a client that asked for it how many rows are behind.
func rowProgress(ctx context.Context, request *mcp.CallToolRequest) func(settled, total int) {
	token := request.Params.GetProgressToken()
	if token == nil {
		return nil
	}
	var told time.Time
	last := -1
	return func(settled, total int) {
		if settled <= last || settled < total && time.Since(told) < progressGap {
			return
		}
		told, last = time.Now(), settled
		_ = request.Session.NotifyProgress(ctx, &mcp.ProgressNotificationParams{
			ProgressToken: token, Progress: float64(settled), Total: float64(total), Message: fmt.Sprintf("%d of %d rows", settled, total),
		})
	}
}
