package host

import (
	"encoding/json"
	"time"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/page"
)

const (
	findTimeout = 5 * time.Second
	loadTimeout = 30 * time.Second
)

// traits are how a tool is scheduled and guarded. The zero value is a reading of a page that waits its turn.
type traits struct {
	// changes marks a tool that read-only refuses, and that never falls back on the user's active tab.
	changes bool
	// tabless tools work on the browser as a whole.
	tabless bool
	// jumpsQueue is for what must get through to a tab that is stuck.
	jumpsQueue bool
	// yieldsQueue is for waits: they begin in their turn, and then let the others by.
	yieldsQueue bool
	// long tools may take the longest timeout by default.
	long bool
}

// job is a request that has been decoded and checked.
type job struct {
	traits
	tool string
	// address is the arguments that say where and how long.
	address struct {
		broker.Common
		broker.Paging
		broker.Output
		Target string         `json:"target"`
		Fields []broker.Field `json:"fields"`
		Steps  []broker.Step  `json:"steps"`
	}
	run func(*call) (broker.Result, error)
}

// prepare is the table of tools. It decodes a request and checks what can be checked without a page.
func prepare(tool string, args json.RawMessage) (*job, error) {
	changing := traits{changes: true}
	for _, known := range []preparer{
		define(traits{tabless: true}, listTabs),
		define(traits{tabless: true, changes: true}, openTab),
		define(traits{changes: true, jumpsQueue: true}, activateTab),
		define(traits{changes: true, jumpsQueue: true}, closeTab),
		define(changing, onPage(page.NeedAnyPage, (*page.Tab).Navigate), page.CheckNavigate),

		define(traits{}, onPage(page.NeedPage, (*page.Tab).Snapshot)),
		define(traits{}, onPage(page.NeedPage, (*page.Tab).Find), page.CheckFind),
		define(traits{}, onPage(page.NeedPage, (*page.Tab).Read)),
		define(traits{}, onPage(page.NeedPage, (*page.Tab).Screenshot), page.CheckScreenshot),
		define(traits{}, onPage(page.NeedDebugger, (*page.Tab).Logs)),
		define(traits{yieldsQueue: true}, onPage(page.NeedPage, (*page.Tab).Wait)),

		define(changing, onPage(page.NeedPage, (*page.Tab).Click), page.CheckClick),
		define(changing, onPage(page.NeedPage, (*page.Tab).Type)),
		define(changing, onPage(page.NeedPage, (*page.Tab).Press), page.CheckPress),
		define(traits{}, onPage(page.NeedPage, (*page.Tab).Scroll)),
		define(changing, onPage(page.NeedPage, (*page.Tab).Fill)),
		define(changing, onPage(page.NeedPage, (*page.Tab).Hover)),
		define(changing, onPage(page.NeedPage, (*page.Tab).Drag)),
		define(changing, onPage(page.NeedPage, (*page.Tab).Upload), page.CheckUpload),
		define(traits{changes: true, jumpsQueue: true}, onPage(page.NeedDebugger, (*page.Tab).Dialog)),
		define(traits{changes: true, long: true}, runBatch, checkBatch),
		define(traits{changes: true, yieldsQueue: true, long: true}, handOver),
		define(changing, onPage(page.NeedPage, (*page.Tab).Evaluate)),
		define(changing, onPage(page.NeedPage, (*page.Tab).CDP)),

		define(traits{tabless: true}, keepText),
		define(traits{tabless: true}, probe),
	} {
		if known.tool == tool {
			return known.prepare(args)
		}
	}
	return nil, broker.Errorf(broker.BadArgument,
		"the host has no tool %q; it may be older than the MCP server. Run `yandex-browser-mcp install` and restart the browser.", tool)
}

type preparer struct {
	tool    string
	prepare func(json.RawMessage) (*job, error)
}

func define[R broker.Request](traits traits, run func(*call, R) (broker.Result, error), checks ...func(R) error) preparer {
	var zero R
	return preparer{zero.Tool(), func(args json.RawMessage) (*job, error) {
		var request R
		j := &job{traits: traits, tool: zero.Tool()}
		for _, into := range []any{&request, &j.address} {
			if err := json.Unmarshal(args, into); err != nil && len(args) > 0 {
				return nil, broker.Errorf(broker.BadArgument, "the arguments of %s cannot be read: %v.", j.tool, err)
			}
		}
		if j.address.Cursor != "" {
			j.run = continueText
			return j, nil
		}
		for _, check := range checks {
			if err := check(request); err != nil {
				return nil, err
			}
		}
		j.run = func(c *call) (broker.Result, error) { return run(c, request) }
		return j, nil
	}}
}

// onPage makes a tool of a method that needs the debugger on its tab.
func onPage[R any](need page.Need, method func(*page.Tab, *page.Op, R) (broker.Result, error)) func(*call, R) (broker.Result, error) {
	return func(c *call, request R) (broker.Result, error) {
		return c.tab.Use(c.op, need, func() (broker.Result, error) { return method(c.tab.Tab, c.op, request) })
	}
}

func continueText(c *call) (broker.Result, error) {
	next := func() (broker.Result, error) { return c.host.browser.Continue(c.op) }
	if c.tab == nil {
		return next()
	}
	return c.tab.Use(c.op, page.NeedDebugger, next)
}
