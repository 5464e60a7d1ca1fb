package step

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/cdp"
	"yandex-browser-mcp/host/internal/page/dom"
	"yandex-browser-mcp/host/internal/page/session"
	"yandex-browser-mcp/internal/files"
)

// call is a job on its way through the executor.
type call struct {
	Origin
	executor *Executor
	job      *job
	// op is nil until the call starts.
	op *session.Op
	// tab is nil for a tabless tool, and until the user's active tab is known.
	tab   *tab
	place *place
	// batch is set for the steps of a sequence, and afterInput once an earlier one of them has sent input.
	batch      *session.Batch
	afterInput bool
}

func (c *call) permit() error { return c.executor.user.Permit(c.Caller, c.job.request) }

// start gives the call its Op, whose limits count from when it arrived. The Op ends no later than ctx.
func (c *call) start(ctx context.Context, arrived time.Time) context.CancelFunc {
	find, all := c.job.limits()
	ctx, cancel := context.WithDeadline(ctx, arrived.Add(all+session.Grace))
	c.op = session.NewOp(ctx, session.Call{
		Tool: c.job.tool(), Client: c.Client, Paging: c.job.address.Paging, Path: c.job.address.Path, Permit: c.permit, Announce: c.Announce,
		ReadOnly:  c.Caller.ReadOnly || c.executor.user.ReadOnly(),
		Batch:     c.batch,
		Impatient: c.job.address.TimeoutMs == 0 && c.Routine == "" && c.job.tool() != broker.Wait{}.Tool(),
	}, arrived.Add(find))
	return cancel
}

func (c *call) chooseTab() error {
	browser, address := c.executor.browser, c.job.address
	id := address.TabID
	switch ref := c.job.ref(); {
	case address.Cursor != "":
		// A cursor that is not ours is refused when it is read.
		if id, _ = browser.Texts.Tab(address.Cursor); id == 0 {
			c.job.Tabless = true
		}
	case id != 0 || c.job.Tabless:
	case ref != "":
		owner := browser.PageOfRef(ref)
		if owner == nil {
			return dom.StaleRef(ref)
		}
		id = owner.ID()
	case c.Caller.CurrentTab != 0:
		id = c.Caller.CurrentTab
	case broker.Changes(c.job.request):
		return broker.Errorf(broker.NoTab, "no tab is chosen yet, and a change never goes to a guessed one. Pass tabId from browser_tabs, or use browser_open.")
	}
	if id == 0 || c.job.Tabless {
		return nil
	}
	return c.join(id)
}

func (c *call) join(id int) (err error) {
	c.tab = c.executor.tab(id)
	if !c.job.JumpsQueue {
		c.place, err = c.tab.queue.join()
	}
	return err
}

// run is for a call of its own, which waits for its turn in the tab's queue.
func (c *call) run(ctx context.Context, arrived time.Time) Event {
	ctx, stop := c.executor.untilPaused(ctx)
	defer stop()
	defer c.start(ctx, arrived)()

	finished := c.executor.user.Working()
	defer func() {
		if c.place != nil {
			c.place.leave()
		}
		finished()
	}()
	if err := c.awaitTurn(); err != nil {
		return c.event(broker.Result{}, err)
	}
	return c.perform()
}

// perform is the path of every step once its turn has come. The user may have changed their mind by then.
func (c *call) perform() Event {
	if err := c.permit(); err != nil {
		return c.event(broker.Result{}, err)
	}
	site, private := c.tab.site(), c.tab.isPrivate(c.op.Ctx())
	result, err := c.job.run(c, c.job.request)
	if file := result.File; err == nil && file != nil && file.MIMEType == "text/csv" {
		result.File, err = files.CSV(file.Rows)
		result.File.Replaces = file.Replaces
	}
	// A tool words its result as a success. A batch that stops still tells what it has done.
	if _, isBatch := c.job.request.(broker.Batch); err != nil && !isBatch {
		result = broker.Result{Elements: result.Elements, Visit: result.Visit}
	}
	if c.op.Woken() {
		result.Summary = strings.TrimSpace(result.Summary + " (the tab was discarded or had crashed, and has been woken and reloaded)")
	}
	event := c.event(result, err)
	if _, isBatch := c.job.request.(broker.Batch); !isBatch {
		c.executor.user.Did(Deed{Event: event, Origin: c.Origin, Site: cmp.Or(site, c.tab.site()), Private: private()})
	}
	return event
}

func (c *call) event(result broker.Result, err error) Event {
	switch {
	case c.tab == nil:
	case broker.HasCode(err, broker.NoTab):
		c.executor.TabRemoved(c.tab.ID())
	default:
		result.TabID = c.tab.ID()
	}
	return Event{Request: c.job.request, Result: result, Failure: c.explain(err), Input: c.op.Sent()}.masked(c.executor.browser.Secrets())
}

func (c *call) awaitTurn() error {
	if c.tab == nil && !c.job.Tabless {
		active, err := c.executor.browser.Tabs(c.op.Ctx(), cdp.TabQuery{Active: true, LastFocusedWindow: true})
		if err == nil && len(active) == 0 {
			active, err = c.executor.browser.Tabs(c.op.Ctx(), cdp.TabQuery{Active: true})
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
	return nil
}

// explain gives every failure a code, and says after a timeout or a lost connection whether input was sent.
func (c *call) explain(err error) *broker.Error {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, context.DeadlineExceeded):
		err = broker.Errorf(broker.Timeout, "the page did not answer in time; it may be busy or frozen. Allow more timeoutMs, or reload or close the tab.")
	case errors.Is(err, context.Canceled):
		err = broker.Errorf(broker.Detached, "the call was cancelled.")
	}
	coded, sent := broker.AsError(err), c.op.Sent() || c.afterInput
	interrupted := coded.Code == broker.Timeout || coded.Code == broker.Detached
	note := broker.InputNote(sent)
	if !interrupted && (!sent || coded != ErrPaused) || strings.Contains(coded.Message, note) {
		return coded
	}
	// "No input was sent" would invite the agent to run the whole batch again.
	if interrupted && sent && !c.op.Sent() {
		note += " That input was the earlier steps'; this one sent none."
	}
	return &broker.Error{Code: coded.Code, Message: coded.Message + " " + note}
}
