package routine

import (
	"maps"
	"slices"
	"strings"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/internal/lazy"
)

// secretName is for a field that no page is open to show.
var secretName = lazy.Regexp(`(?i)passw(?:or)?d|passphrase|passcode|парол|\b(?:pwd|cvv|cvc|otp)\b`)

// Call is a step that a client has made, and what the host told of it.
type Call struct {
	Step
	Visit    broker.Visit
	Elements []broker.Element
	Messages []broker.Message
}

// Draft is what a routine is saved from.
type Draft struct {
	Name string
	// Made are the client's last calls. Steps follow them, and may hold placeholders.
	Made  []Call
	Steps []Step
	// Earlier are all the steps that the client is known to have made.
	Earlier []Step
	// Elements describes the targets of Steps, and Visit is where they are to run.
	Elements []broker.Element
	Visit    broker.Visit
	// Values are the example's.
	Values map[string]string
}

// Targets lists the step's targets that have no placeholder.
func (s Step) Targets() (targets []string) {
	s.each(func(at slot, text string) {
		if at == targetSlot && !placeholder().MatchString(text) {
			targets = append(targets, text)
		}
	})
	return targets
}

// Build makes the routine. Its example is nil if the draft has no values.
func (d Draft) Build() (*Routine, *Example, error) {
	var e *Example
	if len(d.Values) > 0 {
		e = &Example{values: map[string]string{}}
		for column, value := range d.Values {
			e.values[strings.TrimSpace(column)] = tidy(value)
		}
	}
	calls := slices.DeleteFunc(slices.Clone(d.Made), Call.onlyLooks)
	made := len(calls)
	for _, step := range d.Steps {
		calls = append(calls, Call{Step: step, Elements: d.Elements})
	}
	r := &Routine{Name: d.Name, Format: format}
	// Steps that have their placeholders already need no example to find them by.
	finder := e
	if made == 0 && len((&Routine{Steps: d.Steps}).Columns()) > 0 {
		finder = nil
	} else if e != nil {
		if err := e.checkDistinct(); err != nil {
			return nil, nil, err
		}
	}
	for i, call := range calls {
		step, err := call.lasting(finder)
		if err == nil {
			step, err = finder.withPlaceholders(step, i < made)
		}
		if err == nil {
			err = call.checkNoSecret(step)
		}
		if err != nil {
			return nil, nil, inStep(i, err)
		}
		r.Steps = append(r.Steps, step)
	}
	r.Sites, r.Start = d.place(r.Steps)
	if err := r.validate(); err != nil || e == nil {
		return r, nil, err
	}
	// Values that are only a sample must not pass for a row that is done.
	e.Unsure = made == 0 && !e.occursAllIn(d.Earlier)
	e.judge(r, calls[:made])
	return r, e, e.checkUsed(r.Columns())
}

// onlyLooks is true of the calls with which an agent finds its way, which a routine has no use for.
func (c Call) onlyLooks() bool {
	return c.is(broker.Snapshot{}) && !c.has("target") || c.is(broker.Screenshot{}) && !c.has("path") || c.is(broker.Activate{}) || c.has("cursor")
}

func (c Call) element(target string) broker.Element {
	if i := slices.IndexFunc(c.Elements, func(e broker.Element) bool { return e.Given == target }); i >= 0 {
		return c.Elements[i]
	}
	return broker.Element{}
}

// lasting puts descriptions in place of the targets that would not do for another row or day.
func (c Call) lasting(e *Example) (Step, error) {
	step := Step{Tool: c.Tool, Args: maps.Clone(c.Args)}
	delete(step.Args, "tabId")
	delete(step.Args, "browser")
	return step.rewrite(func(at slot, target string) (string, error) {
		if at != targetSlot || broker.IsDescription(target) {
			return target, nil
		}
		written, byText := c.element(target).Written, strings.HasPrefix(target, "text=")
		switch {
		case !broker.IsRef(target) && !byText && !e.occursIn(target):
			return target, nil
		case written != "":
			return written, nil
		case byText:
			return target, nil
		}
		return "", refuse(`nothing lasting is known of %.80s. Give this step in steps, with a target such as button "Save" in "New client".`, target)
	})
}

// checkNoSecret refuses a step that enters a password of its own. One that comes from a column is not stored.
func (c Call) checkNoSecret(saved Step) error {
	type input struct{ given, target, text string }
	var inputs []input
	if c.is(broker.Type{}) {
		inputs = append(inputs, input{c.text("target"), saved.text("target"), saved.text("text")})
	}
	givenFields, _ := c.Args["fields"].([]any)
	savedFields, _ := saved.Args["fields"].([]any)
	for i := range givenFields {
		var given, field Step
		given.Args, _ = givenFields[i].(map[string]any)
		field.Args, _ = savedFields[i].(map[string]any)
		// A checkbox may well be called "Send the password".
		if value := field.text("value"); value != "true" && value != "false" {
			inputs = append(inputs, input{given.text("target"), field.text("target"), value})
		}
	}
	for _, in := range inputs {
		element := c.element(in.given)
		secret := element.Secret || element == broker.Element{} && secretName().MatchString(in.target)
		if secret && placeholder().ReplaceAllString(in.text, "") != "" {
			return broker.Errorf(broker.Denied, "the routine would store a password. Leave signing in to the user, and save the steps after it.")
		}
	}
	return nil
}

// place lists the sites that the steps touch, and says where they begin.
func (d Draft) place(steps []Step) (sites []string, start string) {
	add := func(site string) {
		if site != "" && !slices.Contains(sites, site) {
			sites = append(sites, site)
		}
	}
	visits := []broker.Visit{d.Visit}
	if made := slices.DeleteFunc(slices.Clone(d.Made), Call.onlyLooks); len(made) > 0 {
		visits = nil
		for _, call := range made {
			visits = append(visits, call.Visit)
		}
	}
	start = visits[0].Address
	if len(steps) > 0 && steps[0].is(broker.Navigate{}) && steps[0].has("url") {
		// Where the tab was before is none of the routine's business.
		visits[0].Site, start = "", steps[0].text("url")
		if len(d.Made) == 0 {
			visits = nil
		}
		if placeholder().MatchString(start) {
			start = addressStart().FindString(start) + "/"
		}
	}
	for _, step := range steps {
		step.each(func(at slot, address string) {
			if at == addressSlot {
				site := addressStart().FindStringSubmatch(address)[1]
				add(strings.ToLower(site[strings.LastIndexByte(site, '@')+1:]))
			}
		})
	}
	for _, visit := range visits {
		add(visit.Site)
		add(visit.SiteAfter)
	}
	return sites, start
}

// judge decides whether the example went in. If it did, what looked like errors in it are none.
func (e *Example) judge(r *Routine, made []Call) {
	check := r.check()
	if check == nil || len(made) == 0 {
		return
	}
	confirmed, words := check.Step < len(made), strings.ToLower(r.Steps[check.Step].text("text"))
	var errors []string
	for _, call := range made[min(check.Since, len(made)):min(check.Step, len(made))] {
		for _, message := range call.Messages {
			switch message.Kind {
			case broker.MessageFailedRequest:
				e.Unsure = true
			case broker.MessageError:
				errors = append(errors, message.Text)
			default:
				confirmed = confirmed || words != "" && strings.Contains(strings.ToLower(message.Text), words)
			}
		}
	}
	e.Unsure = e.Unsure || lastIndex(r.Steps, Step.alters) >= len(made) || len(errors) > 0 && !confirmed
	if !e.Unsure {
		r.NotErrors = slices.DeleteFunc(errors, e.occursIn)
	}
}
