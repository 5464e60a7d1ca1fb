// Package stage plays a routine's steps in the browser, one row at a time, and gathers the events that a verdict is made of.
// It leaves the page so that no row depends on the one before.
package stage

import (
	"cmp"
	"context"
	"maps"
	"net/http"
	"strings"
	"time"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/page/act"
	"yandex-browser-mcp/host/internal/page/dom"
	"yandex-browser-mcp/host/internal/page/row"
	"yandex-browser-mcp/host/internal/page/session"
	"yandex-browser-mcp/host/internal/routine/journal"
	"yandex-browser-mcp/host/internal/routine/recipe"
	"yandex-browser-mcp/host/internal/routine/verdict"
	"yandex-browser-mcp/host/internal/sites"
	"yandex-browser-mcp/host/internal/step"
	"yandex-browser-mcp/internal/tools"
)

// The obstacles that a verdict does not find.
const (
	OpenDialog verdict.Obstacle = "dialog"
	OtherSite  verdict.Obstacle = "otherSite"
	// NoBrowser stands for a pause, a closed tab, and whatever else keeps every step from the page.
	NoBrowser verdict.Obstacle = "noBrowser"
)

// longestRow bounds the time in which a row that was cut off may have loaded a page and typed into it.
const longestRow = 2 * time.Minute

// Trail is what a routine's runs remember of a tab, for as long as the host lives.
type Trail struct {
	// start is the address at which the rows began, and end where the last one left the tab.
	start, end string
	// entered has the text that each field got last, and defaults those that a page shows by itself.
	entered, defaults map[string]string
	// polls are the endpoints that the page keeps waiting on purpose.
	polls []string
}

// Stage is the tabs of one run.
type Stage struct {
	Executor *step.Executor
	Origin   step.Origin
	Routine  *recipe.Routine
	Planner  tools.Planner
	Journal  *journal.Journal
	// TabID is the tab of the rows. If it is 0, the first row opens one.
	TabID int
	// Trail is kept from one run to the next by whoever makes the Stage.
	Trail *Trail

	// own is set if the run has opened its tab, given is the tab that it stands in for, and asking is that of exists.
	own           bool
	given, asking int
	// played is set once a row has been in the tab's present page, and checked once that page is known to be clean.
	played, checked bool
	// loaded is set from the loading of a page to the first step in it.
	loaded bool
	// loadsEachRow is set once a row could begin only in a page that was loaded anew.
	loadsEachRow bool
}

// Close closes the tabs that the run has opened, and returns the one that is left for the caller.
func (s *Stage) Close(keepOwn bool) (tabID int) {
	defer func() { s.Executor.LetGo(s.Origin, tabID) }()
	if s.asking != 0 {
		s.closeTab(s.asking)
	}
	if s.own && (!keepOwn || s.given != 0) {
		s.closeTab(s.TabID)
		delete(s.Journal.Notes.Dirty, s.TabID)
		return s.given
	}
	return s.TabID
}

// ShowsWhy keeps a tab of the run's own open, since the person must do something in it.
func (s *Stage) ShowsWhy() { s.given = 0 }

// closeTab agrees to lose the tab's input, which is the run's own.
func (s *Stage) closeTab(id int) {
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	if steps, err := s.Executor.Take(ctx, s.Origin, id); err == nil {
		defer steps.Release()
		closeOwn(steps)
	}
}

func closeOwn(steps *step.Sequence) {
	if steps.Page().Dialog() != nil {
		steps.Do(broker.Dialog{})
	}
	steps.Do(broker.Close{})
	agreeToLeave(steps, step.Event{})
}

func agreeToLeave(steps *step.Sequence, asked step.Event) step.Event {
	if dialog := steps.Page().Dialog(); dialog != nil && dialog.Kind == "beforeunload" {
		return steps.Do(broker.Dialog{Accept: true})
	}
	return asked
}

// ask is a step that only looks, under the same limits as any other.
func ask[T any](steps *step.Sequence, question func(*dom.Page, *session.Op) (T, error)) (answer T, err error) {
	event := steps.DoBy(broker.Snapshot{}, session.NeedPage, func(p *dom.Page, op *session.Op) (_ broker.Result, err error) {
		answer, err = question(p, op)
		return broker.Result{}, err
	})
	return answer, event.Err()
}

// take gives the rows' tab, with a page in it that holds nothing of a row that was cut off.
func (s *Stage) take(ctx context.Context) (*step.Sequence, error) {
	if s.TabID == 0 {
		return s.open(ctx, s.Routine.Start)
	}
	steps, err := s.Executor.Take(ctx, s.Origin, s.TabID)
	if err != nil {
		return nil, err
	}
	attach := func(*dom.Page, *session.Op) (broker.Result, error) { return broker.Result{}, nil }
	if err = steps.DoBy(broker.Snapshot{}, session.NeedDebugger, attach).Err(); err == nil && steps.Page().Dialog() != nil {
		err = steps.Page().Dialog().Blocks()
	}
	if err != nil {
		steps.Release()
		return nil, err
	}
	s.noteStart(steps.Page())
	if dirt, dirty := s.Journal.Notes.Dirty[s.TabID]; dirty && !s.checked && s.isOnSites(s.Trail.start) {
		loaded, err := ask(steps, func(p *dom.Page, op *session.Op) (int64, error) { return row.LoadedAt(op.Ctx(), p) })
		if err != nil || loaded < dirt.Until {
			// The person may have a draft of their own there by now.
			steps.Release()
			return s.open(ctx, cmp.Or(dirt.Start, s.Trail.start))
		}
		delete(s.Journal.Notes.Dirty, s.TabID)
	}
	s.checked = true
	return steps, nil
}

// noteStart keeps the first row's address for the later ones, whose own may be a form's answer, which cannot be loaded.
func (s *Stage) noteStart(p *dom.Page) {
	url := p.URL()
	if s.Trail.end == url || s.played {
		return
	}
	*s.Trail = Trail{start: url, polls: s.Trail.polls}
	if s.Routine.Start != "" && p.MethodOf(url) == http.MethodPost {
		s.Trail.start = s.Routine.Start
	}
}

// open goes on in a tab of the run's own.
func (s *Stage) open(ctx context.Context, address string) (*step.Sequence, error) {
	steps, tabID, err := s.openTab(ctx, address)
	if tabID != 0 {
		s.given, s.TabID, s.own, s.played, s.checked = cmp.Or(s.given, s.TabID), tabID, true, false, true
		s.Trail.start = address
	}
	return steps, err
}

func (s *Stage) openTab(ctx context.Context, address string) (steps *step.Sequence, tabID int, err error) {
	if address == "" {
		return nil, 0, broker.Errorf(broker.NoTab, "the routine has no address to start at. Give the tab to run it in.")
	}
	if steps, err = s.Executor.Take(ctx, s.Origin, 0); err != nil {
		return nil, 0, err
	}
	s.loaded = true
	opened := steps.Do(broker.Open{URL: address})
	if opened.Failure != nil {
		steps.Release()
		return nil, opened.Result.TabID, opened.Failure
	}
	return steps, opened.Result.TabID, nil
}

func (s *Stage) isOnSites(url string) bool { return sites.Among(url, s.Routine.Sites) }

// markDirty is stored with the row's own state. A page that is loaded after that time holds nothing of the row.
func (s *Stage) markDirty(until time.Time) {
	if s.Journal.Notes.Dirty == nil {
		s.Journal.Notes.Dirty = map[int]journal.Dirt{}
	}
	// No tab outlasts its browser, whose next start gives other numbers.
	const keptFor = 30 * 24 * time.Hour
	maps.DeleteFunc(s.Journal.Notes.Dirty, func(_ int, dirt journal.Dirt) bool { return time.Since(time.UnixMilli(dirt.Until)) > keptFor })
	dirt := journal.Dirt{Until: until.UnixMilli()}
	if start := s.Trail.start; !sites.HoldsSecret(start) && s.Executor.Browser().Secrets().InAddress(start) == start {
		dirt.Start = start
	}
	s.Journal.Notes.Dirty[s.TabID] = dirt
}

// clean follows at once on a row that did not end well, while the tab holds nothing but that row's input.
func (s *Stage) clean(p *play) bool {
	steps := p.steps
	if dialog := steps.Page().Dialog(); dialog != nil && (dialog.Alert() == "" || steps.Do(broker.Dialog{Accept: true}).Failure != nil) {
		return false
	}
	// A page that waits for a sign-in would send the row by itself afterwards.
	if s.Routine.Recover != nil && !p.signIn {
		again := s.newPlay(steps, Record{Lines: p.record.Lines, Secrets: p.record.Secrets})
		defer again.close()
		if again.playAll(s.Routine.Recover) {
			return true
		}
	}
	return s.load(steps, s.Trail.start) == nil
}

// load shows an address anew. A reload could send a form again, and a move to a fragment loads nothing.
func (s *Stage) load(steps *step.Sequence, address string) error {
	if !s.isOnSites(address) {
		return broker.Errorf(broker.Denied, "the page to start from is not on the routine's sites.")
	}
	s.loaded = true
	if strings.Contains(address, "#") {
		if err := agreeToLeave(steps, steps.DoBy(broker.Navigate{URL: address}, session.NeedDebugger, act.Unload)).Err(); err != nil {
			return err
		}
	}
	return agreeToLeave(steps, steps.Do(broker.Navigate{URL: address})).Err()
}
