package step

import (
	"encoding/json"
	"slices"
	"time"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/page/act/grid"
	"yandex-browser-mcp/host/internal/page/extract"
	"yandex-browser-mcp/host/internal/page/session"
)

const (
	findTimeout = 5 * time.Second
	loadTimeout = 30 * time.Second
)

// job is a request that has been decoded and checked.
type job struct {
	broker.Descriptor
	request broker.Request
	// address is the arguments that say where and how long.
	address struct {
		broker.Common
		broker.Paging
		broker.Output
	}
	run func(*call, broker.Request) (broker.Result, error)
}

// prepare decodes a request and checks what can be checked without a page.
func prepare(tool string, args json.RawMessage) (*job, error) {
	descriptor, described := broker.Describe(tool)
	behaviour, known := behaviourOf(tool)
	if !described || !known {
		return nil, broker.Errorf(broker.BadArgument,
			"the host has no tool %q; it may be older than the MCP server. Run `yandex-browser-mcp install` and restart the browser.", tool)
	}
	request, err := broker.Decode(tool, args)
	if err != nil {
		return nil, err
	}
	j := &job{Descriptor: descriptor, request: request, run: behaviour.run}
	if err := json.Unmarshal(args, &j.address); err != nil && len(args) > 0 {
		return nil, broker.Errorf(broker.BadArgument, "the arguments of %s cannot be read: %v.", tool, err)
	}
	if read, ok := request.(broker.Read); ok {
		j.Tabless, j.Long = read.File != "", read.Next != "" || read.Cursor != "" || read.Compare != ""
	}
	// A block of a grid may have to go in cell by cell.
	if fill, ok := request.(broker.Fill); ok {
		j.Long = slices.ContainsFunc(fill.Fields, func(field broker.Field) bool { return grid.CellNamed(field.Target) != nil })
	}
	if j.address.Cursor != "" {
		j.run = continueText
		return j, nil
	}
	return j, behaviour.check(request)
}

func (j *job) tool() string { return j.request.Tool() }

// ref is the first ref among a job's targets, or "".
func (j *job) ref() string {
	targets := broker.Targets(j.request)
	if i := slices.IndexFunc(targets, broker.IsRef); i >= 0 {
		return targets[i]
	}
	return ""
}

// limits says how long the job may look for an element, and how long it may take in all.
func (j *job) limits() (find, all time.Duration) {
	if j.address.TimeoutMs > 0 {
		all = min(time.Duration(j.address.TimeoutMs)*time.Millisecond, broker.MaxTimeout)
		return all, all
	}
	if j.Long {
		return findTimeout, broker.MaxTimeout
	}
	return findTimeout, loadTimeout
}

func continueText(c *call, _ broker.Request) (broker.Result, error) {
	if c.tab == nil {
		return c.executor.browser.Continue(c.op)
	}
	// This cursor goes on pressing, so read-only mode judges it as it did the first call.
	if run, ok := c.executor.browser.Texts.Held(c.op.Tool, c.op.Paging.Cursor).(extract.Continuation); ok {
		c.job.request = run.Request()
		if err := c.permit(); err != nil {
			return broker.Result{}, err
		}
		return c.tab.Use(c.op, session.NeedPage, run.Resume)
	}
	return c.tab.Use(c.op, session.NeedDebugger, c.executor.browser.Continue)
}
