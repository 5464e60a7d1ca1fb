package tools

import (
	"encoding/json"

	"yandex-browser-mcp/broker"
)

const maxPauseMs = 30_000

func routineTools() Set {
	return Set{{
		request: broker.Routine{},
		description: "Repeat steps for each row of a file, never twice. Do one row yourself, then save: last (your last N calls; a batch is one), " +
			"values (that row, {Column: value}), steps (as in batch, with {{Column}}) ending in a browser_wait that proves success. Then run, until none is left. " +
			"help: lines, conditions, the rest.",
		params: []param{
			choice("action", broker.ActionSave, broker.ActionRun, broker.ActionList, broker.ActionShow, broker.ActionDelete, broker.ActionHelp).required(),
			text("name"), list("steps", object("")), integer("last", 1, broker.MaxBatchSteps), object("values"),
			list("key", text("")), object("exists"), list("recover", object("")),
			text("rows").about("File"), object("from"), list("where", text("")),
			flag("dryRun"), list("redo", text("")).about("Row numbers, failed, unknown, held, all"), list("done", text("")),
			integer("pauseMs", 0, maxPauseMs), text("report").about("CSV or XLSX"), flag("overwrite"), tabParam(),
		},
		check:       checkRoutine,
		standsAlone: true,
	}}
}

// checkRoutine refuses an argument that the action would ignore: a dryRun must never be dropped.
func checkRoutine(args Args) error {
	action := args.Text("action")
	if action != broker.ActionList && action != broker.ActionHelp && !args.Has("name") {
		return badArgument("name is required to %s a routine.", action)
	}
	for owner, names := range map[string][]string{
		broker.ActionSave: {"steps", "last", "key", "exists", "recover"}, broker.ActionRun: {"rows", "dryRun", "redo", "done", "report"},
	} {
		for _, name := range args.given(names...) {
			if items, isList := args[name].([]any); action != owner && (!isList || len(items) > 0) {
				return badArgument("%s belongs to the action %s. Leave it out.", name, owner)
			}
		}
	}
	if raw, given := args["from"].(json.RawMessage); given {
		from, err := parseObject(raw, []param{text("target"), text("next"), flag("scroll")}, "from.")
		if args["from"] = from; err != nil {
			return err
		}
	}
	return args.atMostOne("rows", "from")
}
