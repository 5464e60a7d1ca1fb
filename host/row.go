package host

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/page/dom"
	"yandex-browser-mcp/host/internal/page/row"
	"yandex-browser-mcp/host/internal/page/session"
	"yandex-browser-mcp/host/internal/pagetext"
	"yandex-browser-mcp/host/internal/sites"
)

// checkTimeout is how long a row's check waits unless its step says otherwise.
const checkTimeout = 10 * time.Second

// rowTrail is where a routine's rows found a tab, and how the last of them left it.
type rowTrail struct {
	routine, start, end string
	// unfinished is set if that row sent input and then failed.
	unfinished bool
}

// rowRun is one row of a routine on its way through a tab.
type rowRun struct {
	*call
	request broker.RoutineRow
	jobs    []*job
	// check is nil for a row that only reads.
	check   *row.Check
	effects *session.Subscription
	steps   []broker.Result
	outcome broker.RowOutcome
}

func checkRow(request broker.RoutineRow) error {
	jobs, err := prepareSteps(broker.Batch{Steps: request.Steps})
	if check := request.Check; err == nil && check != nil {
		if check.Since < 0 || check.Step <= check.Since || check.Step >= len(jobs) || jobs[check.Step].tool() != (broker.Wait{}).Tool() {
			return broker.Errorf(broker.BadArgument, "the row's check is not a wait after its changes.")
		}
	}
	return err
}

// runRow answers with the row's outcome, also when a step fails.
func runRow(c *call, request broker.RoutineRow) (broker.Result, error) {
	jobs, err := prepareSteps(broker.Batch{Steps: request.Steps})
	if err != nil {
		return broker.Result{}, err
	}
	r := &rowRun{call: c, request: request, jobs: jobs}
	c.host.activity.showRoutine(request.Progress)
	if err := r.runSteps(); err != nil {
		r.outcome.Failure = broker.AsError(c.explain(err))
		r.findObstacle()
	}
	if r.check != nil {
		r.outcome.Said = r.check.Said()
	}
	if r.outcome.Done {
		request.Progress.Done++
		c.host.activity.showRoutine(request.Progress)
	}
	return broker.Result{Steps: r.steps, Row: &r.outcome}, nil
}

func (r *rowRun) runSteps() (err error) {
	start, err := r.startClean()
	if err != nil {
		return err
	}
	r.effects = r.tab.Subscribe()
	defer func() {
		r.effects.Close()
		r.tab.rows.Store(&rowTrail{r.request.Progress.Name, start, r.tab.URL(), err != nil && r.outcome.Entered})
	}()
	if plan := r.request.Check; plan != nil {
		r.useCheck(r.jobs[plan.Step], plan.NotErrors)
		defer r.check.Close()
	}
	for i, j := range r.jobs {
		if err := r.step(i, j); err != nil {
			return err
		}
		// Only another wait can take back what the check has found.
		waits := slices.ContainsFunc(r.jobs[i+1:], func(later *job) bool { return later.tool() == broker.Wait{}.Tool() })
		r.outcome.Done = i == len(r.jobs)-1 || r.check != nil && i >= r.request.Check.Step && !waits
	}
	if dialog := r.tab.Dialog(); dialog != nil {
		return dialog.Blocks()
	}
	if row.ObstacleIn(r.effects.Effects()) == broker.RateLimit {
		r.outcome.Obstacle = broker.RateLimit
	}
	return nil
}

// useCheck puts the row's check in the place of the ordinary wait.
func (r *rowRun) useCheck(wait *job, notErrors []string) {
	r.check = row.NewCheck(r.tab.Page, wait.request.(broker.Wait), notErrors)
	wait.run = func(c *call, _ broker.Request) (broker.Result, error) {
		return c.tab.Use(c.op, session.NeedPage, r.check.Await)
	}
	if wait.address.TimeoutMs == 0 {
		wait.address.TimeoutMs = int(checkTimeout.Milliseconds())
	}
}

func (r *rowRun) step(index int, j *job) error {
	if err := r.checkSite(j, r.request.Steps[index]); err != nil {
		return err
	}
	alters := j.Effect == broker.Alters || j.Effect < broker.Moves && broker.Changes(j.request)
	if plan := r.request.Check; plan != nil && (index == plan.Since || alters && index > plan.Since) {
		// The steps of a batch also learn of the messages that come between them.
		r.batch = cmp.Or(r.batch, &session.Batch{})
		if err := r.check.Mark(r.op); err != nil {
			return err
		}
	}
	// The step's own record of input is wanted, and a load before it would hide that in the row's.
	announce := r.announce
	r.announce = func(ctx context.Context) error {
		r.outcome.Entered = r.outcome.Entered || alters
		return announce(ctx)
	}
	result, err := r.runStep(j)
	if r.announce = announce; err != nil {
		return err
	}
	if r.check != nil {
		r.check.Note(result.Messages)
	}
	if _, loads := j.request.(broker.Navigate); loads {
		if failure := row.FailedLoad(r.effects.Effects()); failure != "" {
			return broker.Errorf(broker.PageError, "%s.", failure)
		}
	}
	// A sign-in elsewhere would otherwise be read as the answer, or meet a check for what is gone.
	if err := r.onOwnSite(r.tab.URL()); err != nil && r.tab.Attached() {
		return err
	}
	r.steps = append(r.steps, result)
	return nil
}

func (r *rowRun) onOwnSite(url string) error {
	if err := r.host.browser.CheckURL(url); err != nil {
		return err
	}
	if row.OnSites(url, r.request.Sites) {
		return nil
	}
	r.outcome.Obstacle = broker.OtherSite
	return broker.Errorf(broker.Denied, "%q is not among the routine's sites.", pagetext.Harmless(cmp.Or(sites.Site(url), "a blank page")))
}

// checkSite refuses a step on another site, and one that would go there.
func (r *rowRun) checkSite(j *job, step broker.Step) error {
	var to struct{ URL string }
	if _, waits := j.request.(broker.Wait); !waits {
		_ = json.Unmarshal(step.Args, &to) // the step has been decoded already
	}
	if address, err := sites.Normalize(to.URL); err == nil {
		if err := r.onOwnSite(address); err != nil || r.tab.URL() == session.BlankPage {
			return err
		}
	}
	return r.onOwnSite(r.tab.URL())
}

// startClean attaches, and returns the address at which the rows began. It loads that anew if an unfinished
// row may have left a form half filled or a dialog over it. A later row's own start may be a form's answer, which cannot be loaded.
func (r *rowRun) startClean() (start string, err error) {
	if _, err := r.tab.Use(r.op, session.NeedDebugger, func(*session.Op) (broker.Result, error) { return broker.Result{}, nil }); err != nil {
		return "", err
	}
	if dialog := r.tab.Dialog(); dialog != nil {
		return "", dialog.Blocks()
	}
	start, reload := r.tab.URL(), r.request.Reload
	if trail := r.tab.rows.Load(); trail != nil && trail.routine == r.request.Progress.Name && trail.end == start {
		start, reload = trail.start, reload || trail.unfinished
	}
	if _, loads := r.jobs[0].request.(broker.Navigate); loads || !reload || !row.OnSites(start, r.request.Sites) {
		return start, nil
	}
	// A reload could send a form again, and a move to a fragment loads nothing.
	if bare, _, found := strings.Cut(start, "#"); found {
		if err := r.leaveFor(bare); err != nil {
			return "", err
		}
	}
	return start, r.leaveFor(start)
}

// leaveFor agrees to lose the unfinished row's input, if the page asks.
func (r *rowRun) leaveFor(address string) error {
	err := r.ownStep(broker.Navigate{URL: address})
	if dialog := r.tab.Dialog(); dialog != nil && dialog.Kind == "beforeunload" {
		return r.ownStep(broker.Dialog{Accept: true})
	}
	return err
}

func (r *rowRun) ownStep(request broker.Request) error {
	args, err := json.Marshal(request)
	if err != nil {
		return err
	}
	j, err := prepare(request.Tool(), args)
	if err == nil {
		_, err = r.runStep(j)
	}
	return err
}

func (r *rowRun) findObstacle() {
	if r.effects != nil {
		r.outcome.Obstacle = cmp.Or(row.ObstacleIn(r.effects.Effects()), r.outcome.Obstacle)
	}
	entersSecret := slices.ContainsFunc(r.steps, func(step broker.Result) bool {
		return slices.ContainsFunc(step.Elements, func(element broker.Element) bool { return element.Secret })
	})
	switch {
	case r.outcome.Obstacle != "":
	case r.tab.Dialog() != nil:
		r.outcome.Obstacle = broker.UnansweredDialog
	case !entersSecret && r.tab.Attached():
		ctx, cancel := context.WithTimeout(r.op.Ctx(), dom.FrameTimeout)
		defer cancel()
		if row.AsksPassword(ctx, r.tab.Page) {
			r.outcome.Obstacle = broker.SignInPage
		}
	}
}

// visitOf says where a call ran, given the tab's address before it.
func visitOf(t *tab, before string) *broker.Visit {
	visit := &broker.Visit{Site: sites.Site(before)}
	if after := t.URL(); t.Browser().Rules().Allows(after) {
		visit.SiteAfter = sites.Site(after)
	}
	// Only an address that would be shown whole may be stored.
	if shown := t.Browser().ShowURL(before); visit.Site != "" && !strings.Contains(shown, sites.Mask) && !strings.Contains(shown, "…") {
		visit.Address = before
	}
	return visit
}
