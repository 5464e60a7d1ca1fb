package host

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"time"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/page"
	"yandex-browser-mcp/host/internal/relay"
	"yandex-browser-mcp/host/internal/sites"
)

// client is one connection from an MCP server.
type client struct {
	host *host
	id   int
}

// call is a job on its way through the host.
type call struct {
	host   *host
	caller broker.Caller
	job    *job
	op     *page.Op
	// tab is nil for a tabless tool, and until the user's active tab is known.
	tab   *tab
	place *place
}

func (h *host) accept() broker.Handler { return &client{h, h.activity.newClient()} }

// Close implements broker.Handler.
func (c *client) Close() {
	c.host.activity.leave(c.id)
	for _, t := range c.host.allTabs() {
		t.ForgetClient(c.id)
	}
}

// Begin implements broker.Handler. A call whose tab is known joins its queue here, in order of arrival.
func (c *client) Begin(ctx context.Context, received broker.Call) func() (broker.Result, error) {
	h := c.host
	if received.Caller.Name != "" {
		h.activity.name(c.id, received.Caller.Name)
	}
	switch received.Tool {
	case broker.Status{}.Tool():
		return func() (broker.Result, error) { return broker.Result{Host: h.status()}, nil }
	case broker.Locate{}.Tool():
		return func() (broker.Result, error) { return h.locate(ctx, received.Args) }
	}
	j, err := prepare(received.Tool, received.Args)
	if err == nil {
		err = h.permit(received.Caller, j.tool, j.changes)
	}
	running := &call{host: h, caller: received.Caller, job: j}
	if err == nil {
		running.op = &page.Op{Client: c.id, Announce: received.AnnounceInput}
		j.schedule(running.op, time.Now().Add(broker.MaxTimeout))
		err = running.chooseTab()
	}
	if err != nil {
		return func() (broker.Result, error) { return broker.Result{}, err }
	}
	return func() (broker.Result, error) { return running.run(ctx) }
}

// schedule sets the op's limits, counting from now.
func (j *job) schedule(op *page.Op, latest time.Time) {
	find, all := findTimeout, loadTimeout
	if j.long {
		all = broker.MaxTimeout
	}
	if j.address.TimeoutMs > 0 {
		all = time.Duration(j.address.TimeoutMs) * time.Millisecond
		find = all
	}
	all = min(all, time.Until(latest))
	now := time.Now()
	op.Tool, op.Paging, op.Path = j.tool, j.address.Paging, j.address.Path
	op.FindBy, op.Deadline = now.Add(min(find, all)), now.Add(all)
}

// ref is the first ref among a job's targets, or "".
func (j *job) ref() string {
	if broker.IsRef(j.address.Target) {
		return j.address.Target
	}
	for _, field := range j.address.Fields {
		if broker.IsRef(field.Target) {
			return field.Target
		}
	}
	for _, step := range j.address.Steps {
		if inner, err := prepare(step.Tool, step.Args); err == nil && inner.ref() != "" {
			return inner.ref()
		}
	}
	return ""
}

func (c *call) chooseTab() error {
	h, address := c.host, c.job.address
	id := address.TabID
	switch ref := c.job.ref(); {
	case address.Cursor != "":
		// A cursor that is not ours is refused when it is read.
		if id, _ = h.browser.Texts.Tab(address.Cursor); id == 0 {
			c.job.tabless = true
		}
	case id != 0 || c.job.tabless:
	case ref != "":
		owner := h.browser.TabOfRef(ref)
		if owner == nil {
			return page.StaleRef(ref)
		}
		id = owner.ID()
	case c.caller.CurrentTab != 0:
		id = c.caller.CurrentTab
	case c.job.changes:
		return broker.Errorf(broker.NoTab, "no tab is chosen yet, and a change never goes to a guessed one. Pass tabId from browser_tabs, or use browser_open.")
	}
	if id == 0 || c.job.tabless {
		return nil
	}
	return c.join(id)
}

func (c *call) join(id int) (err error) {
	c.tab = c.host.tab(id)
	if !c.job.jumpsQueue {
		c.place, err = c.tab.queue.join()
	}
	return err
}

func (c *call) run(ctx context.Context) (result broker.Result, err error) {
	h, op := c.host, c.op
	ctx, cancel := context.WithDeadline(ctx, op.Deadline.Add(page.Grace))
	defer cancel()
	ctx, interrupt := context.WithCancelCause(ctx)
	defer interrupt(nil)
	defer context.AfterFunc(h.settings.Load().unpaused, func() { interrupt(errPaused) })()
	op.Ctx = ctx

	h.activity.start()
	defer func() {
		if c.place != nil {
			c.place.leave()
		}
		site := ""
		if c.tab != nil {
			site = sites.Site(c.tab.URL())
		}
		h.activity.finish(c.job.tool, site)
	}()
	if err = c.awaitTurn(); err == nil {
		result, err = c.perform()
	}
	if c.tab != nil {
		if broker.HasCode(err, broker.NoTab) {
			h.removeTab(c.tab.ID())
		} else {
			result.TabID = c.tab.ID()
		}
	}
	return result, c.explain(err)
}

// perform runs the job. A tool words its result as a success, so a failure keeps only the steps that a batch finished.
func (c *call) perform() (broker.Result, error) {
	result, err := c.job.run(c)
	if err != nil {
		result = broker.Result{Steps: result.Steps}
	}
	if c.op.Woken {
		result.Summary = strings.TrimSpace(result.Summary + " (the tab was discarded or had crashed, and has been woken and reloaded)")
	}
	return result, err
}

func (c *call) awaitTurn() error {
	if c.tab == nil && !c.job.tabless {
		active, err := c.host.link.Tabs(c.op.Ctx, relay.TabQuery{Active: true, LastFocusedWindow: true})
		if err == nil && len(active) == 0 {
			active, err = c.host.link.Tabs(c.op.Ctx, relay.TabQuery{Active: true})
		}
		if err == nil && len(active) == 0 {
			err = broker.Errorf(broker.NoTab, "the browser has no window open. Use browser_open.")
		}
		if err == nil {
			err = c.join(active[0].ID)
		}
		if err != nil {
			return err
		}
	}
	if c.place == nil {
		return nil
	}
	ctx, cancel := context.WithDeadline(c.op.Ctx, c.op.Deadline)
	defer cancel()
	if err := c.place.wait(ctx); errors.Is(err, context.DeadlineExceeded) {
		return broker.Errorf(broker.Timeout, "the call's time ran out behind other calls on this tab. Call again.")
	} else if err != nil {
		return err
	}
	if c.job.yieldsQueue {
		c.place.leave()
	}
	// The user may have changed their mind while the call was queued.
	return c.host.permit(c.caller, c.job.tool, c.job.changes)
}

// explain gives every failure a code, and says after a timeout or a lost connection whether input was sent.
func (c *call) explain(err error) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, context.DeadlineExceeded):
		err = broker.Errorf(broker.Timeout, "the page did not answer in time; it may be busy or frozen. Allow more timeoutMs, or reload or close the tab.")
	case errors.Is(err, context.Canceled):
		err = broker.Errorf(broker.Detached, "the call was cancelled.")
	}
	coded := broker.AsError(err)
	interrupted := coded.Code == broker.Timeout || coded.Code == broker.Detached
	if note := broker.InputNote(c.op.Sent); (interrupted || c.op.Sent && coded == errPaused) && !strings.Contains(coded.Message, note) {
		return &broker.Error{Code: coded.Code, Message: coded.Message + " " + note}
	}
	return coded
}

// locate says whether this browser has the tab, ref or cursor.
func (h *host) locate(ctx context.Context, args json.RawMessage) (broker.Result, error) {
	var request broker.Locate
	if err := json.Unmarshal(args, &request); err != nil {
		return broker.Result{}, broker.Errorf(broker.BadArgument, "the request cannot be read: %v.", err)
	}
	switch {
	case request.Cursor != "":
		_, owned := h.browser.Texts.Tab(request.Cursor)
		return broker.Result{Owned: owned}, nil
	case request.TabID == 0:
		return broker.Result{Owned: broker.IsRef(request.Ref) && h.browser.TabOfRef(request.Ref) != nil}, nil
	}
	id := request.TabID
	if known := h.knownTab(id); known != nil {
		id = known.ID()
	}
	_, err := h.link.Tab(ctx, id)
	if broker.HasCode(err, broker.NoTab) {
		return broker.Result{}, nil
	}
	return broker.Result{Owned: err == nil}, err
}
