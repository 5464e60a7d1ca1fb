package stage

import (
	"context"
	"slices"
	"strings"
	"time"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/cdp"
	"yandex-browser-mcp/host/internal/page/dom"
	"yandex-browser-mcp/host/internal/page/row"
	"yandex-browser-mcp/host/internal/page/session"
	"yandex-browser-mcp/host/internal/pagetext"
	"yandex-browser-mcp/host/internal/routine/verdict"
	"yandex-browser-mcp/host/internal/secrets"
	"yandex-browser-mcp/host/internal/sites"
	"yandex-browser-mcp/host/internal/step"
	"yandex-browser-mcp/host/internal/step/template"
	"yandex-browser-mcp/internal/value"
)

const (
	// bodyWait is how long an answer's body may come after its status.
	bodyWait = 100 * time.Millisecond
	// longestAnswer bounds the body in which a refusal is looked for.
	longestAnswer = 64 << 10
	// ownRecord is the bit of a request that a step for the row's own record set off, whatever it carries.
	ownRecord = 1 << 63
)

// watchedTab is one of a row's tabs.
type watchedTab struct {
	*dom.Page
	tap     *session.Tap
	effects *session.Subscription
	// check is nil until the row is being sent.
	check *row.Check
	// followed counts the tabs that it has opened and the row has gone on in, and answers has bodies by exchange.
	followed int
	answers  map[int]string
}

func (t *watchedTab) close() {
	t.tap.Close()
	t.effects.Close()
	if t.check != nil {
		t.check.Close()
	}
}

func (p *play) watch(page *dom.Page) *watchedTab {
	at := slices.IndexFunc(p.tabs, func(t *watchedTab) bool { return t.Page == page })
	if at < 0 {
		at, p.tabs = len(p.tabs), append(p.tabs, &watchedTab{Page: page, tap: page.Tap(), effects: page.Subscribe(), answers: map[int]string{}})
	}
	return p.tabs[at]
}

func (p *play) tab() *watchedTab { return p.watch(p.steps.Page()) }

// followTabs leaves the tabs that have closed, and goes on in one that the page has opened.
func (p *play) followTabs() {
	for p.steps.Tabs() > 1 && p.Executor.Page(p.steps.Page().ID()) == nil {
		p.steps.Leave()
	}
	t := p.tab()
	opened := t.tap.Seen().Opened
	if len(opened) == t.followed || !p.Routine.FollowsTabs() {
		return
	}
	t.followed = len(opened)
	ctx, cancel := context.WithTimeout(p.steps.Context(), 10*time.Second)
	defer cancel()
	id := opened[len(opened)-1]
	// A tab that only brought a download is gone again.
	if _, err := p.Executor.Browser().Tab(ctx, id); err != nil || p.steps.Enter(id) != nil {
		return
	}
	_, err := p.steps.Page().AwaitLoaded(ctx, func(cdp.Tab) bool { return true })
	if err == nil {
		_, err = ask(p.steps, func(*dom.Page, *session.Op) (struct{}, error) { return struct{}{}, nil })
	}
	if broker.HasCode(err, broker.NoTab) {
		p.steps.Leave()
	}
}

// event is a verdict's, but for what the tabs have seen since it began.
type event struct {
	verdict.Event
	// from has, for each tab, how many exchanges and sightings came before it.
	from map[*watchedTab][2]int
	// isParticular is set if the step's target has the row's values in it, and hasFiles if it names files.
	isParticular, hasFiles bool
}

func (p *play) begin(e verdict.Event, s template.Step) *event {
	begun := &event{Event: e, from: map[*watchedTab][2]int{}}
	begun.isParticular = e.Role == verdict.Acts && template.NamesIn(strings.Join(s.Targets(), "")) != nil
	for p.tab(); len(begun.from) < len(p.tabs); {
		t := p.tabs[len(begun.from)]
		seen := t.tap.Seen()
		begun.from[t] = [2]int{len(seen.Exchanges), len(seen.Sightings)}
	}
	p.events = append(p.events, begun)
	return begun
}

// noteSecrecy trusts an earlier row's look at a field that a crash has kept from this one's.
func (p *play) noteSecrecy(columns []string, field broker.Element) {
	notes := &p.Journal.Notes
	for _, column := range columns {
		switch plain := slices.Contains(notes.Plain, column); {
		case field.Unseen && plain:
		case field.Secret:
			p.secretColumns, p.record.Secrets = append(p.secretColumns, column), append(p.record.Secrets, p.values(column).String())
		case !plain:
			notes.Plain = append(notes.Plain, column)
		}
	}
}

// note takes in what a step has entered, and what the page said to it.
func (p *play) note(e *event, written, s template.Step, done step.Event) {
	for _, message := range done.Result.Messages {
		if message.Kind == broker.MessageError {
			e.Errors = append(e.Errors, message.Text)
		}
	}
	for _, input := range s.Inputs() {
		p.sought.add(input.Value)
	}
	for _, input := range written.Inputs() {
		if at := slices.IndexFunc(done.Result.Elements, func(e broker.Element) bool { return e.Given == input.Target }); at >= 0 {
			p.noteSecrecy(template.NamesIn(input.Value), done.Result.Elements[at])
		}
	}
	for _, name := range written.Names() {
		if !template.IsBuiltIn(name) {
			p.sought.add(p.values(name).String())
		}
	}
	p.noteAlert(e)
}

func (p *play) noteAlert(e *event) {
	dialog := p.steps.Page().Dialog()
	if dialog == nil || dialog.Alert() == "" {
		return
	}
	switch text := pagetext.Harmless(dialog.Alert()); {
	case e.Sending && verdict.Says(text, p.checkWait().Text):
		e.Lines = append(e.Lines, text)
	case verdict.Refuses(text):
		e.Errors = append(e.Errors, text)
	}
}

// soughtValues has one bit of verdict.Request.Carries each. Those beyond the last share it.
type soughtValues struct {
	texts []string
	forms [][]secrets.Sought
}

// add leaves out what any request might hold by chance.
func (s *soughtValues) add(text string) {
	const shortest = 3
	v := value.Parse(text)
	if len([]rune(text)) < shortest || v.Kind() == value.KindBool || slices.Contains(s.texts, text) {
		return
	}
	forms := []secrets.Sought{secrets.Seek(text)}
	if plain := v.Plain(); plain != text && len(plain) >= shortest {
		forms = append(forms, secrets.Seek(plain))
	}
	s.texts, s.forms = append(s.texts, text), append(s.forms, forms)
}

func (s *soughtValues) in(data string) (bits uint64) {
	for i, forms := range s.forms {
		if slices.ContainsFunc(forms, func(form secrets.Sought) bool { return form.In(data) }) {
			bits |= 1 << min(i, 62)
		}
	}
	return bits
}

// verdict is the row's as things stand.
func (p *play) verdict() verdict.Verdict {
	events := make([]verdict.Event, len(p.events))
	for i, e := range p.events {
		events[i] = e.Event
		events[i].Errors = slices.Clone(e.Errors)
	}
	for _, t := range p.tabs {
		seen := t.tap.Seen()
		until := [2]int{len(seen.Exchanges), len(seen.Sightings)}
		for i, e := range slices.Backward(p.events) {
			from := e.from[t]
			for at := from[0]; at < until[0]; at++ {
				events[i].Requests = append(events[i].Requests, p.requestOf(e, t, at, seen.Exchanges[at]))
			}
			for _, text := range seen.Sightings[from[1]:until[1]] {
				events[i].Errors = append(events[i].Errors, pagetext.Harmless(text))
			}
			events[i].Blind, until = events[i].Blind || seen.Overflowed, from
		}
	}
	return verdict.Of(events, verdict.Known{
		HasCheck: p.check >= 0, Words: p.checkWait().Text, Values: p.sought.texts,
		Confirmation: p.Routine.Confirmation, NotErrors: p.Routine.NotErrors, Evidence: p.Journal.Notes.Evidence,
	})
}

func (p *play) requestOf(e *event, t *watchedTab, index int, x session.Exchange) verdict.Request {
	_, query, _ := strings.Cut(x.URL, "?")
	r := verdict.Request{
		Label: t.ShowRequest(x.Method, x.URL), Endpoint: x.Endpoint(), Method: x.Method,
		Document: x.Type == "Document", Beacon: x.Type == "Ping", Socket: x.Type == session.Socket, OwnSite: x.OwnSite, Background: x.Background,
		Carries: p.sought.in(query + "\n" + x.Body), Status: x.Status, Redirects: x.Hops, NetError: pagetext.Harmless(x.NetError),
	}
	if e.isParticular && x.OwnSite && x.Writes() && !x.Background {
		r.Carries |= ownRecord
	}
	matters := e.Step <= p.check+1 && (e.Sending && (x.OwnSite || r.Carries != 0) || e.Role == verdict.Acts && r.Carries != 0)
	if matters && x.Writes() && x.Status > 0 && !r.Document && !r.Beacon && !x.Background {
		r.Answer = p.answerTo(t, index, x)
	}
	return r
}

// answerTo is empty for a body that the page has not read, or has left behind with its document.
func (p *play) answerTo(t *watchedTab, index int, x session.Exchange) string {
	answer, asked := t.answers[index]
	if asked {
		return answer
	}
	waiting, cancel := context.WithTimeout(p.steps.Context(), bodyWait)
	defer cancel()
	var body cdp.Body
	if x.Ended || t.Until(waiting, func() bool { return t.tap.Seen().Exchanges[index].Ended }) == nil {
		ctx, cancel := context.WithTimeout(p.steps.Context(), dom.FrameTimeout)
		defer cancel()
		if t.AnswerTo(x).Wait(ctx, &body) == nil && !body.Base64Encoded && len(body.Body) < longestAnswer {
			answer = body.Body
		}
	}
	t.answers[index] = answer
	return answer
}

func (p *play) latestDownload() (string, error) {
	var started *session.Download
	ctx, cancel := context.WithTimeout(p.steps.Context(), checkTimeout)
	defer cancel()
	err := p.tabs[0].Until(ctx, func() bool {
		for _, t := range p.tabs {
			if downloads := t.effects.Effects().Downloads; len(downloads) > 0 {
				started = &downloads[len(downloads)-1]
			}
		}
		return started != nil
	})
	if err != nil {
		return "", broker.Errorf(broker.NotFound, "the step downloaded nothing that as could keep.")
	}
	complete, cancel := context.WithTimeout(p.steps.Context(), broker.MaxTimeout)
	defer cancel()
	return p.Executor.Browser().AwaitDownload(complete, *started)
}

// mask also hides the row's own secrets where they are too short to be masked everywhere.
func (p *play) mask(text string) string {
	for _, secret := range p.record.Secrets {
		if secret != "" {
			text = strings.ReplaceAll(text, secret, sites.Mask)
		}
	}
	return secrets.WithoutCards(p.Executor.Browser().Secrets().InText(text))
}
