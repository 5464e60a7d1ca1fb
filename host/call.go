package host

import (
	"context"
	"errors"
	"strings"
	"time"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/cdp"
	"yandex-browser-mcp/host/internal/page/dom"
	"yandex-browser-mcp/host/internal/page/session"
	"yandex-browser-mcp/host/internal/sites"
)

// call is a job on its way through the host.
type call struct {
	host   *host
	caller broker.Caller
	job    *job
	// client numbers the connection, and announce tells it that input is about to be sent.
	client   int
	announce func(context.Context) error
	// op is nil until the call starts.
	op *session.Op
	// tab is nil for a tabless tool, and until the user's active tab is known.
	tab   *tab
	place *place
	// batch is set for a batch and its steps.
	batch *session.Batch
}

func (c *call) permit() error { return c.host.permit(c.caller, c.job.request) }

// start gives the call its Op, whose limits count from when it arrived. The Op ends no later than ctx.
func (c *call) start(ctx context.Context, arrived time.Time) context.CancelFunc {
	find, all := c.job.limits()
	ctx, cancel := context.WithDeadline(ctx, arrived.Add(all+session.Grace))
	c.op = session.NewOp(ctx, session.Call{
		Tool: c.job.tool(), Client: c.client, Paging: c.job.address.Paging, Path: c.job.address.Path, Permit: c.permit, Announce: c.announce,
		ReadOnly: c.caller.ReadOnly || c.host.settings.Load().ReadOnly,
		Batch:    c.batch,
	}, arrived.Add(find))
	return cancel
}

func (c *call) chooseTab() error {
	h, address := c.host, c.job.address
	id := address.TabID
	switch ref := c.job.ref(); {
	case address.Cursor != "":
		// A cursor that is not ours is refused when it is read.
		if id, _ = h.browser.Texts.Tab(address.Cursor); id == 0 {
			c.job.Tabless = true
		}
	case id != 0 || c.job.Tabless:
	case ref != "":
		owner := h.browser.PageOfRef(ref)
		if owner == nil {
			return dom.StaleRef(ref)
		}
		id = owner.ID()
	case c.caller.CurrentTab != 0:
		id = c.caller.CurrentTab
	case broker.Changes(c.job.request):
		return broker.Errorf(broker.NoTab, "no tab is chosen yet, and a change never goes to a guessed one. Pass tabId from browser_tabs, or use browser_open.")
	}
	if id == 0 || c.job.Tabless {
		return nil
	}
	return c.join(id)
}

func (c *call) join(id int) (err error) {
	c.tab = c.host.tab(id)
	if !c.job.JumpsQueue {
		c.place, err = c.tab.queue.join()
	}
	return err
}

func (c *call) run(ctx context.Context, arrived time.Time) (result broker.Result, err error) {
	h := c.host
	ctx, interrupt := context.WithCancelCause(ctx)
	defer interrupt(nil)
	defer context.AfterFunc(h.settings.Load().unpaused, func() { interrupt(errPaused) })()
	defer c.start(ctx, arrived)()

	h.activity.start()
	defer func() {
		if c.place != nil {
			c.place.leave()
		}
		site := ""
		if c.tab != nil {
			site = sites.Site(c.tab.URL())
		}
		h.activity.finish(c.job.tool(), site)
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
	result, err := c.job.run(c, c.job.request)
	// A batch that stops still tells what it has done.
	if _, isBatch := c.job.request.(broker.Batch); err != nil && !isBatch {
		result = broker.Result{}
	}
	if c.op.Woken() {
		result.Summary = strings.TrimSpace(result.Summary + " (the tab was discarded or had crashed, and has been woken and reloaded)")
	}
	return result, err
}

func (c *call) awaitTurn() error {
	if c.tab == nil && !c.job.Tabless {
		active, err := c.host.browser.Tabs(c.op.Ctx(), cdp.TabQuery{Active: true, LastFocusedWindow: true})
		if err == nil && len(active) == 0 {
			active, err = c.host.browser.Tabs(c.op.Ctx(), cdp.TabQuery{Active: true})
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
	ctx, cancel := context.WithDeadline(c.op.Ctx(), c.op.Deadline())
	defer cancel()
	if err := c.place.wait(ctx); errors.Is(err, context.DeadlineExceeded) {
		return broker.Errorf(broker.Timeout, "the call's time ran out behind other calls on this tab. Call again.")
	} else if err != nil {
		return err
	}
	if c.job.YieldsQueue {
		c.place.leave()
	}
	// The user may have changed their mind while the call was queued.
	return c.permit()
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
	if note := broker.InputNote(c.op.Sent()); (interrupted || c.op.Sent() && coded == errPaused) && !strings.Contains(coded.Message, note) {
		return &broker.Error{Code: coded.Code, Message: coded.Message + " " + note}
	}
	return coded
}
