package tools

import (
	"cmp"

	"yandex-browser-mcp/broker"
)

const maxKeyRepeat = 1000

func actingTools() Set {
	return Set{
		{
			request:     broker.Click{},
			description: "Click target or x,y. Every action waits for the page and reports what changed, so a new snapshot is rarely needed.",
			params: []param{
				text("target").about(`Ref (e12), button "Name" in "Row words", text=Exact label, or CSS; the same in every tool`),
				coordinate("x"), coordinate("y"), choice("button", "left", "right", "middle"), integer("clickCount", 1, 3),
				list("modifiers", choice("", "Alt", "Control", "Meta", "Shift")), tabParam(), timeoutParam(),
			},
			check: checkPlace,
		},
		{
			request:     broker.Type{},
			description: "Type text at the end of target, or at the caret of the focused element.",
			params: []param{
				text("text").required().mayBeEmpty(), text("target"),
				flag("replace").about("Clear it first"), choice("at", "end", "start", "caret"),
				flag("submit").about("Then press Enter"), flag("paste"),
				tabParam(),
			},
		},
		{
			request:     broker.Press{},
			description: "Press a key or shortcut: Enter, Tab, Control+A. A copy returns the copied text.",
			params:      []param{text("key").required(), text("target"), integer("repeat", 1, maxKeyRepeat), tabParam()},
		},
		{
			request:     broker.Scroll{},
			description: "Scroll the page, or the area at target or x,y, by pixels. target without a delta is brought into view.",
			params:      []param{text("target"), coordinate("x"), coordinate("y"), delta("deltaX"), delta("deltaY"), tabParam()},
			check:       checkScroll,
		},
		{
			request: broker.Fill{},
			description: "Set many fields of any kind. value: text, number, option label (\"a, b\"; path \"a / b\"), ISO date, true/false. " +
				`Grids: cell "Column" in "row words", cell "B7"; tabs fill a block.`,
			params: []param{
				list("fields", object("", text("target").required(), text("value").required().mayBeEmpty())).required(),
				tabParam(),
			},
		},
		{
			request:     broker.Hover{},
			description: "Move the mouse over target or x,y.",
			params:      []param{text("target"), coordinate("x"), coordinate("y"), tabParam()},
			check:       checkPlace,
		},
		{
			request:     broker.Drag{},
			description: "Drag from target or x,y to the element to (a list item takes its place), toX,toY, or by deltas.",
			params: []param{
				text("target"), coordinate("x"), coordinate("y"), text("to"), coordinate("toX"), coordinate("toY"),
				choice("position", "before", "after", "into"), delta("deltaX"), delta("deltaY"),
				list("via", object("", coordinate("x").required(), coordinate("y").required())).atMost(maxWaypoints), tabParam(),
			},
			check: checkDrag,
		},
		{
			request:     broker.Upload{},
			description: "Give local files to a file input, upload button or drop zone.",
			params:      []param{text("target").required(), pathsParam("paths").required(), tabParam()},
		},
		{
			request:     broker.Dialog{},
			description: "Answer the open alert, confirm, prompt (with text) or leave-page dialog.",
			params:      []param{flag("accept").required(), text("text").mayBeEmpty(), tabParam()},
		},
		{
			request: broker.Batch{},
			description: "Run up to 50 tool calls in order on one tab. Stops at the first error. " +
				"Not for tabs, open, close or handover.",
			params: []param{
				list("steps", object("", text("tool").required().about("e.g. browser_click"), object("args"))).required(),
				tabParam(),
			},
			standsAlone: true,
		},
		{
			request:     broker.Handover{},
			description: "Ask the user to do a step (log in, enter a code) and wait for it. Call again to keep waiting.",
			params:      []param{text("message").required(), flag("record").about("Get their steps"), flag("point").about("They pick an element"), tabParam()},
			check:       func(args Args) error { return args.atMostOne("record", "point") },
			standsAlone: true,
		},
		{
			request:     broker.Evaluate{},
			description: "Run a JavaScript expression in the page. Returns its awaited value as JSON. target is bound as `element`.",
			params:      []param{text("expression").required(), text("target"), maxCharsParam(), text("cursor"), tabParam(), timeoutParam()},
		},
		{
			request:     broker.CDP{},
			description: "Send a Chrome DevTools Protocol method to the tab.",
			params:      []param{text("method").required(), object("params"), maxCharsParam(), text("cursor"), tabParam()},
		},
	}
}

func checkPlace(args Args) error { return args.place("target", "x", "y") }

func checkScroll(args Args) error {
	if len(args.given("deltaX", "deltaY", "target")) == 0 {
		return badArgument("nothing to scroll by. Give deltaY (positive is down) or deltaX, or a target to bring into view.")
	}
	if len(args.given("target", "x", "y")) == 0 {
		return nil
	}
	return checkPlace(args)
}

const maxWaypoints = 100

func checkDrag(args Args) error {
	byDelta := len(args.given("deltaX", "deltaY")) > 0
	switch {
	case args.Has("position") && !args.Has("to"):
		return badArgument("position needs to: the element to go before, after or into.")
	case byDelta && len(args.given("to", "toX", "toY")) > 0:
		return badArgument("give either a destination or deltaX and deltaY, not both.")
	case byDelta:
		return checkPlace(args)
	}
	return cmp.Or(checkPlace(args), args.place("to", "toX", "toY"))
}
