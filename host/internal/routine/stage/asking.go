package stage

import (
	"cmp"
	"context"
	"net/http"
	"time"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/page/dom"
	"yandex-browser-mcp/host/internal/page/extract"
	"yandex-browser-mcp/host/internal/page/row"
	"yandex-browser-mcp/host/internal/page/session"
	"yandex-browser-mcp/host/internal/routine/verdict"
	"yandex-browser-mcp/host/internal/step"
	"yandex-browser-mcp/host/internal/step/template"
)

// How long the answer of exists may come after its steps have come to rest.
const (
	quickLook   = 300 * time.Millisecond
	carefulLook = 3 * time.Second
)

// Exists asks the site for a record. The Attempt is not Done if there is no answer. A careful question goes to a page that
// has just been loaded, and waits longer.
func (s *Stage) Exists(ctx context.Context, record Record, careful bool) (bool, Attempt) {
	asked := s.Routine.Exists.AllSteps()
	before, last := asked[:len(asked)-1], asked[len(asked)-1]
	take := s.take
	if len(before) > 0 || careful {
		take = func(ctx context.Context) (*step.Sequence, error) {
			return s.takeAsking(ctx, len(before) == 0 || !before[0].Is(broker.Navigate{}))
		}
	}
	steps, err := take(ctx)
	if err != nil {
		return false, couldNotBegin(err)
	}
	defer steps.Release()
	// What is typed here is no row's input.
	trail := s.Trail
	s.Trail, record.Before = &Trail{polls: trail.polls}, nil
	defer func() { trail.polls, s.Trail = s.Trail.polls, trail }()
	p := s.newPlay(steps, record)
	defer p.close()
	p.fresh = true
	there := false
	if p.playAll(before) {
		p.followTabs()
		e := p.begin(verdict.Event{Step: len(asked)}, last)
		there, err = p.sees(e, last, careful)
		p.end(e, err)
	}
	return there, p.conclude(asked)
}

func (p *play) sees(e *event, wait template.Step, careful bool) (bool, error) {
	bound, err := wait.Bind(p.values)
	if err = cmp.Or(err, p.checkSite(wait)); err != nil {
		return false, err
	}
	limit := quickLook
	if careful {
		limit = carefulLook
	}
	notes, began := &p.Journal.Notes, time.Now()
	limit = max(limit, 2*time.Duration(notes.FindsInMs)*time.Millisecond)
	for until, latest := began.Add(limit), began.Add(checkTimeout); ; {
		looked := time.Now()
		if there, err := p.isVisible(bound.Arg("target")); there || err != nil {
			if there {
				notes.FindsInMs = max(notes.FindsInMs, looked.Sub(until.Add(-limit)).Milliseconds())
			}
			return there, err
		}
		failed, waiting := p.ownRequests()
		switch {
		case failed != nil:
			return false, failed
		case waiting && time.Now().After(latest):
			return false, stop{verdict.Reason{Cause: verdict.CheckNotMet, How: string(row.Loading)}}
		case waiting:
			until = time.Now().Add(limit)
		case time.Now().After(until) && p.asksPassword():
			e.SignIn = true
			return false, stop{verdict.Reason{Cause: verdict.SignInCame}}
		case time.Now().After(until):
			return false, nil
		}
		if err := session.Sleep(p.steps.Context(), dom.Recheck/2); err != nil {
			return false, err
		}
	}
}

// ownRequests says whether the site has answered all that it was asked. A search that failed has not found nothing.
func (p *play) ownRequests() (failed error, waiting bool) {
	t := p.tab()
	for _, x := range t.tap.Seen().Exchanges {
		switch {
		case !x.OwnSite || x.Background || x.Type == "Ping" || x.AnsweredWell() || x.Status == http.StatusNotFound || x.NetError == "net::ERR_ABORTED":
		case x.Status == 0 && x.NetError == "":
			waiting = waiting || p.sought.in(x.URL+"\n"+x.Body) != 0 || !x.Writes()
		default:
			r := verdict.Request{Label: t.ShowRequest(x.Method, x.URL), Status: x.Status, NetError: x.NetError}
			failed = stop{r.Reason()}
		}
	}
	return failed, waiting
}

// takeAsking gives a second tab, so that the question leaves the rows' own as it is.
func (s *Stage) takeAsking(ctx context.Context, atStart bool) (steps *step.Sequence, err error) {
	if s.Trail.start == "" && s.TabID != 0 {
		if steps, err = s.take(ctx); err != nil {
			return nil, err
		}
		steps.Release()
	}
	start := s.Routine.Start
	if s.isOnSites(s.Trail.start) {
		start = s.Trail.start
	}
	if s.asking == 0 {
		steps, s.asking, err = s.openTab(ctx, start)
		return steps, err
	}
	if steps, err = s.Executor.Take(ctx, s.Origin, s.asking); err != nil || !atStart {
		return steps, err
	}
	if err = s.load(steps, start); err != nil {
		steps.Release()
	}
	return steps, err
}

func readOf(from *broker.From) broker.Read {
	return broker.Read{Target: from.Target, Next: from.Next, Scroll: from.Scroll, Format: "csv"}
}

// ReadTable reads the whole table that gives the rows. The Attempt is not Done if it could not.
func (s *Stage) ReadTable(ctx context.Context) (found extract.PageTable, _ Attempt) {
	steps, err := s.take(ctx)
	if err != nil {
		return found, couldNotBegin(err)
	}
	defer steps.Release()
	p := s.newPlay(steps, Record{Lines: []template.Values{nil}})
	defer p.close()
	e, request := p.begin(verdict.Event{}, template.Step{}), readOf(s.Routine.From)
	// A routine that begins by loading its list finds the rows there, wherever the tab is.
	if first := s.Routine.Steps[0]; first.Is(broker.Navigate{}) && first.Has("url") && first.Names() == nil {
		s.Trail.start, err = first.Arg("url"), steps.Do(broker.Navigate{URL: first.Arg("url")}).Err()
	} else if s.Trail.end == steps.Page().URL() && s.Trail.end != s.Trail.start {
		err = steps.Do(broker.Navigate{URL: s.Trail.start}).Err()
	}
	if err = cmp.Or(err, p.checkSite(template.Step{})); err == nil && p.asksPassword() {
		e.SignIn, err = true, stop{verdict.Reason{Cause: verdict.SignInCame}}
	}
	if err == nil {
		read := steps.DoBy(request, session.NeedPage, func(page *dom.Page, op *session.Op) (_ broker.Result, err error) {
			found, err = extract.Table(page, op, request)
			return broker.Result{}, err
		})
		if err = read.Err(); err == nil && read.Input {
			err = s.load(steps, s.Trail.start)
		}
	}
	s.Trail.end = steps.Page().URL()
	p.end(e, err)
	return found, p.conclude(nil)
}

// seekRecord turns to the page of the list that has the row's record, before the first step that goes to it.
func (p *play) seekRecord(written, s template.Step) error {
	from, target := p.Routine.From, s.Arg("target")
	if from == nil || p.altered || p.record.Before == nil || template.NamesIn(written.Arg("target")) == nil {
		return nil
	}
	there, err := p.isVisible(target)
	if there || err != nil {
		return err
	}
	if p.played || p.steps.Page().URL() != p.Trail.start {
		err = p.load(p.steps, p.Trail.start)
	}
	if err != nil || from.Next == "" {
		return err
	}
	request := readOf(from)
	return p.steps.DoBy(request, session.NeedPage, func(page *dom.Page, op *session.Op) (broker.Result, error) {
		return broker.Result{}, extract.Seek(page, op, request, func() bool {
			there, _ := row.IsVisible(op.Ctx(), page, target)
			return there
		})
	}).Err()
}
