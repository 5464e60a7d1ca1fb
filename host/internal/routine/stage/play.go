package stage

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/page/dom"
	"yandex-browser-mcp/host/internal/page/row"
	"yandex-browser-mcp/host/internal/page/session"
	"yandex-browser-mcp/host/internal/pagetext"
	"yandex-browser-mcp/host/internal/routine/verdict"
	"yandex-browser-mcp/host/internal/sites"
	"yandex-browser-mcp/host/internal/step"
	"yandex-browser-mcp/host/internal/step/template"
	"yandex-browser-mcp/internal/table"
	"yandex-browser-mcp/internal/value"
)

// play is one pass over a list of steps, for one record.
type play struct {
	*Stage
	steps  *step.Sequence
	list   []template.Step
	record Record
	now    time.Time
	// line is the index of the record's line that the steps are at.
	line int
	// check and sending are the indexes of those steps, or -1.
	check, sending int

	tabs   []*watchedTab
	events []*event
	// sought are the record's values, as requests would carry them.
	sought soughtValues

	kept          map[string][]string
	readings      []string
	secretColumns []string
	// typed are the targets that this pass has put text into.
	typed []string
	// fresh is set if the page has just been loaded, and stale if it holds what an earlier row may have left.
	fresh, stale bool
	// begun and sent say how far the journal has been told, and altered that a step has changed something.
	begun, sent, altered, signIn bool
	obstacle                     verdict.Obstacle
}

func (s *Stage) newPlay(steps *step.Sequence, record Record) *play {
	p := &play{Stage: s, steps: steps, record: record, now: time.Now(), check: -1, sending: -1, kept: map[string][]string{}}
	p.watch(steps.Page())
	return p
}

// close closes the tabs that the row has opened.
func (p *play) close() {
	for _, t := range p.tabs {
		t.close()
	}
	for p.steps.Tabs() > 1 {
		// A dialog there is the person's to answer.
		if p.steps.Page().Dialog() == nil {
			closeOwn(p.steps)
		}
		p.steps.Leave()
	}
}

func (p *play) values(name string) value.Value {
	if name == template.Line {
		return value.Parse(strconv.Itoa(p.line + 1))
	}
	if moment, ok := template.Moment(name, p.now); ok {
		return moment
	}
	for kept, texts := range p.kept {
		if table.IndexOf([]string{kept}, name) == 0 {
			return value.Parse(texts[len(texts)-1])
		}
	}
	return p.record.Lines[p.line](name)
}

// playAll reports whether every step went well.
func (p *play) playAll(steps []template.Step) bool {
	p.list = steps
	for from := 0; from < len(steps); {
		to, lines := from+1, 1
		if steps[from].Each {
			for lines = len(p.record.Lines); to < len(steps) && steps[to].Each; {
				to++
			}
		}
		for p.line = 0; p.line < lines; p.line++ {
			for index := from; index < to; index++ {
				if !p.playOne(index, steps[index]) {
					p.line = 0
					return false
				}
			}
		}
		from, p.line = to, 0
	}
	return true
}

func (p *play) roleOf(index int, s template.Step) verdict.Role {
	switch {
	case index == p.check:
		return verdict.Checks
	case s.OnlyEnters():
		return verdict.Enters
	case s.Alters():
		return verdict.Acts
	}
	return verdict.Looks
}

// stop is a step's end for a reason other than its tool's error.
type stop struct{ verdict.Reason }

func (s stop) Error() string { return string(s.Cause) }

func (p *play) playOne(index int, s template.Step) bool {
	p.followTabs()
	// Where lines are sent one by one, the record is sent by the last.
	isSending := p.sending >= 0 && index >= p.sending && (!s.Each || p.line == len(p.record.Lines)-1)
	e := p.begin(verdict.Event{Step: index + 1, Role: p.roleOf(index, s), Sending: isSending}, s)
	err := p.perform(e, index, s)
	p.end(e, err)
	if err != nil || index > p.check && p.check >= 0 {
		return err == nil
	}
	if index == p.check {
		v := p.verdict()
		return v.Outcome == verdict.Done && v.Reason.Cause == ""
	}
	// Nothing more is entered after an error, unless the next step only takes its dialog away.
	if e.Role == verdict.Acts && !e.Sending && p.steps.Page().Dialog() == nil && p.verdict().Reason.Cause == verdict.ErrorShown {
		e.Reason = verdict.Reason{Cause: verdict.ErrorShown, Step: e.Step}
		return false
	}
	return true
}

func (p *play) end(e *event, err error) {
	if stopped, ok := errors.AsType[stop](err); ok {
		e.Reason = stopped.Reason
	} else if err != nil {
		p.fail(e, err)
	}
	if e.Reason.Cause != "" {
		e.Reason.Step = e.Step
	}
}

func (p *play) fail(e *event, err error) {
	failure := broker.AsError(err)
	e.Reason = verdict.Reason{Cause: verdict.StepFailed, Code: failure.Code, Detail: failure.Message}
	if met, ok := errors.AsType[snagged](err); ok {
		e.Reason.Snag, e.Reason.Target, e.Reason.Value = met.snag, met.at.Target, met.at.Value
	}
	page := p.steps.Page()
	switch {
	case p.obstacle != "":
	case slices.Contains([]broker.Code{broker.Detached, broker.NoTab, broker.NotConnected, broker.RestrictedPage, broker.Busy}, failure.Code),
		p.steps.Context().Err() != nil, !page.Drivable():
		e.Blind, p.obstacle = true, NoBrowser
	case failure.Code == broker.Denied && !e.hasFiles:
		p.obstacle = NoBrowser
	case page.Dialog() == nil:
		e.SignIn = p.asksPassword()
	}
}

func (p *play) asksPassword() bool {
	if len(p.record.Secrets) > 0 || len(p.secretColumns) > 0 {
		return false
	}
	asks, _ := ask(p.steps, func(page *dom.Page, op *session.Op) (bool, error) { return row.AsksPassword(op.Ctx(), page), nil })
	return asks
}

func (p *play) perform(e *event, index int, written template.Step) error {
	holds, err := written.If.Hold(p.values)
	if err != nil || !holds {
		return cmp.Or(err, p.skip(index, written))
	}
	s, err := written.Bind(p.values)
	if err == nil && !s.Is(broker.Wait{}) && !s.Is(broker.Dialog{}) && !s.Is(broker.Navigate{}) {
		p.awaitStart(s)
		p.awaitAnswers()
	}
	if err == nil {
		err = p.checkSite(s)
	}
	if err == nil {
		holds, err = p.seenAsAsked(s)
	}
	if err != nil || !holds {
		return err
	}
	if index == p.check {
		return p.await(e, s)
	}
	if err := p.seekRecord(written, s); err != nil {
		return err
	}
	if s, holds, err = p.fitEntry(index, written, s); err != nil || !holds {
		return err
	}
	return p.run(e, written, s)
}

// checkSite refuses a step on another site, and one that would go there.
func (p *play) checkSite(s template.Step) error {
	if address, err := sites.Normalize(s.Arg("url")); err == nil && !s.Is(broker.Wait{}) {
		if err := p.refuseOtherSite(address); err != nil || s.Is(broker.Open{}) || p.steps.Page().URL() == session.BlankPage {
			return err
		}
	}
	return p.refuseOtherSite(p.steps.Page().URL())
}

func (p *play) refuseOtherSite(url string) error {
	if url == "" || p.isOnSites(url) {
		return nil
	}
	if err := p.Executor.Browser().CheckURL(url); err != nil {
		return err
	}
	p.obstacle = OtherSite
	return broker.Errorf(broker.Denied, "%q is not among the routine's sites.", pagetext.Harmless(cmp.Or(sites.Site(url), "a blank page")))
}

func (p *play) isVisible(target string) (bool, error) {
	return ask(p.steps, func(page *dom.Page, op *session.Op) (bool, error) { return row.IsVisible(op.Ctx(), page, target) })
}

func (p *play) seenAsAsked(s template.Step) (bool, error) {
	for wanted, target := range map[bool]string{true: s.IfSeen, false: s.UnlessSeen} {
		if target == "" {
			continue
		}
		if seen, err := p.isVisible(target); err != nil || seen != wanted {
			return false, err
		}
	}
	return true, nil
}

// announce tells the journal before a step that changes something.
func (p *play) announce(e *event) error {
	if p.record.Before == nil || p.begun && (p.sent || !e.Sending) {
		return nil
	}
	p.begun, p.sent = true, e.Sending
	p.markDirty(time.Now().Add(longestRow))
	return p.record.Before(e.Sending && !p.verdict().InParts)
}

func (p *play) run(e *event, written, s template.Step) error {
	if s.Is(broker.Close{}) {
		p.closeLatest()
		return nil
	}
	e.hasFiles = s.Has("path", "paths", "file", "compare")
	plan, err := p.Planner.Plan(p.Planner.Tools.Find(s.Tool), template.Encode(s.With("tabId", nil).Args, ""))
	if err != nil {
		return err
	}
	request, err := plan.Request()
	if err == nil && s.Alters() {
		err = cmp.Or(p.mark(e), p.announce(e))
	}
	if err != nil {
		return err
	}
	page := p.steps.Page()
	effects := page.Subscribe()
	defer effects.Close()
	done := p.steps.Do(request)
	if s.Is(broker.Navigate{}) && (p.played || p.own || p.fresh) && !p.altered && !p.answersDialog(e) {
		// What the page would lose is an earlier row's, which has been saved.
		done = agreeToLeave(p.steps, done)
	}
	p.loaded = p.loaded || s.Is(broker.Navigate{}) || s.Is(broker.Open{})
	e.Input, p.altered = done.Input, p.altered || done.Input && s.Alters()
	p.note(e, written, s, done)
	if err := cmp.Or(withSnag(s, done.Err()), p.afterLoad(e, s, effects.Effects())); err != nil {
		return err
	}
	result, err := plan.SaveFile(done.Result)
	if err != nil {
		return err
	}
	return p.keep(s, func() (string, error) { return p.readingOf(s, result) }, result)
}

// answersDialog reports whether the step after the event's does.
func (p *play) answersDialog(e *event) bool {
	return e.Step < len(p.list) && p.list[e.Step].Is(broker.Dialog{})
}

func (p *play) closeLatest() {
	// A tab that has closed itself has been left already.
	if p.steps.Tabs() > 1 {
		closeOwn(p.steps)
		p.steps.Leave()
	}
}

// afterLoad stops a row whose page is not the one that it asked for, before that is read as its answer.
func (p *play) afterLoad(e *event, s template.Step, effects session.Effects) error {
	page := p.steps.Page()
	if s.Is(broker.Navigate{}) && (effects.Status >= http.StatusBadRequest || effects.NetError != "") {
		e.SignIn = p.asksPassword()
		return stop{verdict.Reason{Cause: verdict.LoadFailed, How: cmp.Or(pagetext.Harmless(effects.NetError), fmt.Sprint("HTTP ", effects.Status))}}
	}
	if !page.Attached() {
		return nil
	}
	if err := p.refuseOtherSite(page.URL()); err != nil {
		return err
	}
	if (s.Reads() || s.Has("url") && !s.Is(broker.Wait{})) && !p.entersSecrets() && page.Dialog() == nil && p.asksPassword() {
		e.SignIn = true
		return stop{verdict.Reason{Cause: verdict.SignInCame}}
	}
	return nil
}

func (p *play) entersSecrets() bool {
	return slices.ContainsFunc(p.Routine.Columns(), p.Routine.IsSecret)
}

// keep stores and compares what a step has read.
func (p *play) keep(s template.Step, read func() (string, error), result broker.Result) error {
	if s.As+s.Equals == "" {
		if s.Reads() && result.Cursor != "" {
			result.Body += "\n… cut: give the step a larger maxChars or a path"
		}
		if s.Reads() {
			p.readings = append(p.readings, result.Body)
		}
		return nil
	}
	reading, err := read()
	if err != nil {
		return err
	}
	kept, found := s.Kept(reading)
	if !found {
		// The agent wrote its match for the answer that it saw, in which a row's cells are parted by bars.
		kept, found = s.Kept(result.Body)
	}
	if s.As != "" && found {
		p.kept[s.As] = append(p.kept[s.As], kept)
	}
	switch {
	case s.Equals != "" && (!found || !value.Same(value.Parse(kept), value.Parse(s.Equals))):
		return stop{verdict.Reason{Cause: verdict.Differs, Detail: pagetext.Quote(cmp.Or(kept, reading), 80), How: pagetext.Quote(s.Equals, 80)}}
	case !found:
		return broker.Errorf(broker.NotFound, "match finds nothing in %s.", pagetext.Quote(reading, 80))
	}
	return nil
}

// readingOf is the plain text of what a step read or waited for, or the path that it downloaded.
func (p *play) readingOf(s template.Step, result broker.Result) (string, error) {
	var text string
	switch {
	case s.Has("path"):
		return s.Arg("path"), nil
	case s.Is(broker.Evaluate{}) && json.Unmarshal([]byte(result.Body), &text) == nil:
		return text, nil
	case s.Is(broker.Read{}) && s.Has("target") && len(result.Body) <= row.LongestValue:
		return result.Value, nil
	case s.Reads():
		return result.Body, nil
	case s.Is(broker.Wait{}) && s.Has("url") || s.Is(broker.Navigate{}):
		return p.Executor.Browser().ShowURL(p.steps.Page().URL()), nil
	case s.Is(broker.Wait{}) && s.Has("text", "target"):
		return ask(p.steps, func(page *dom.Page, op *session.Op) (string, error) {
			if s.Has("text") {
				return row.LineWith(op.Ctx(), page, broker.Wait{Text: s.Arg("text"), Target: s.Arg("target")}), nil
			}
			return row.TextOf(op.Ctx(), page, s.Arg("target")), nil
		})
	}
	return p.latestDownload()
}

func joinTexts(texts []string) string { return strings.Join(texts, "; ") }
