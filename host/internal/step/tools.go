package step

import (
	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/page/act"
	"yandex-browser-mcp/host/internal/page/act/form"
	"yandex-browser-mcp/host/internal/page/dom"
	"yandex-browser-mcp/host/internal/page/extract"
	"yandex-browser-mcp/host/internal/page/raw"
	"yandex-browser-mcp/host/internal/page/read"
	"yandex-browser-mcp/host/internal/page/row"
	"yandex-browser-mcp/host/internal/page/session"
)

// behaviourOf is the table of tools. broker.Describe says how each is scheduled and guarded.
func behaviourOf(tool string) (behaviour, bool) {
	for _, known := range []behaviour{
		define(listTabs),
		define(openTab),
		define(activateTab),
		define(closeTab),
		define(onPage(session.NeedAnyPage, act.Navigate), act.CheckNavigate),

		define(onPage(session.NeedPage, read.Snapshot)),
		define(onPage(session.NeedPage, read.Find), read.CheckFind),
		define(readAnything, extract.CheckRead),
		define(onPage(session.NeedPage, extract.Screenshot), read.CheckScreenshot),
		define(onPage(session.NeedDebugger, read.Logs)),
		define(onPage(session.NeedPage, read.Wait)),

		define(onPage(session.NeedPage, act.Click), act.CheckClick),
		define(onPage(session.NeedPage, act.Type)),
		define(onPage(session.NeedPage, act.Press), act.CheckPress),
		define(onPage(session.NeedPage, act.Scroll)),
		define(onPage(session.NeedPage, form.Fill)),
		define(onPage(session.NeedPage, act.Hover)),
		define(onPage(session.NeedPage, act.Drag)),
		define(onPage(session.NeedPage, act.Upload), act.CheckUpload),
		define(onPage(session.NeedDebugger, act.Dialog)),
		define(runBatch, checkBatch),
		define(handOver),
		define(onPage(session.NeedPage, raw.Evaluate)),
		define(onPage(session.NeedPage, raw.CDP)),

		define(onPage(session.NeedPage, dom.DescribeTargets)),
		define(keepText),
		define(probe),
	} {
		if known.tool == tool {
			return known, true
		}
	}
	return behaviour{}, false
}

// behaviour is what the host does for a tool.
type behaviour struct {
	tool string
	// check refuses what can be refused without a page.
	check func(broker.Request) error
	run   func(*call, broker.Request) (broker.Result, error)
}

func define[R broker.Request](run func(*call, R) (broker.Result, error), checks ...func(R) error) behaviour {
	var zero R
	return behaviour{
		tool: zero.Tool(),
		run:  func(c *call, request broker.Request) (broker.Result, error) { return run(c, request.(R)) },
		check: func(request broker.Request) error {
			for _, check := range checks {
				if err := check(request.(R)); err != nil {
					return err
				}
			}
			return nil
		},
	}
}

func readAnything(c *call, request broker.Read) (broker.Result, error) {
	if request.File != "" {
		return extract.File(c.executor.browser.Browser, c.op, request)
	}
	return onPage(session.NeedPage, readWithValue)(c, request)
}

// readWithValue adds what a small target shows, which a routine may keep or compare.
func readWithValue(p *dom.Page, op *session.Op, request broker.Read) (broker.Result, error) {
	result, err := extract.Read(p, op, request)
	if err == nil && request.Target != "" && request.Next == "" && result.File == nil && result.Value == "" && len(result.Body) <= row.LongestValue {
		result.Value = row.TextOf(op.Ctx(), p, request.Target)
	}
	return result, err
}

// onPage makes a tool of a function that needs the debugger on its tab.
func onPage[R any](need session.Need, tool func(*dom.Page, *session.Op, R) (broker.Result, error)) func(*call, R) (broker.Result, error) {
	return func(c *call, request R) (broker.Result, error) {
		return c.tab.Use(c.op, need, func(op *session.Op) (broker.Result, error) {
			before, traffic := c.tab.URL(), c.tab.Tap()
			defer traffic.Close()
			result, err := tool(c.tab.Page, op, request)
			result.Visit = visitOf(c.tab, before, traffic.Seen())
			return result, err
		})
	}
}
