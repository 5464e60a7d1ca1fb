package recipe

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/routine/verdict"
	"yandex-browser-mcp/host/internal/step/template"
	"yandex-browser-mcp/internal/tools"
)

// call is a step that a client has made, and what the host told of it. A step that was only written has its elements alone.
type call struct {
	template.Step
	tabID    int
	visit    broker.Visit
	elements []broker.Element
	messages []broker.Message
	reading  string
}

func callsOf(past []broker.PastCall) (calls []call) {
	for _, made := range past {
		for _, step := range made.Steps {
			c := call{Step: template.Step{Tool: step.Tool}, tabID: made.TabID, visit: step.Visit, elements: step.Elements, messages: step.Messages, reading: step.Value}
			if template.Decode(step.Args, &c.Args) != nil || !tools.CanBeStep(c.Tool) {
				continue
			}
			c.Step = c.With("tabId", nil).With("browser", nil)
			calls = append(calls, c)
		}
	}
	return calls
}

// lastCalls parts a client's history where its last successful calls begin.
func lastCalls(past []broker.PastCall, count int) (earlier, last []broker.PastCall, err error) {
	for len(last) < count && len(past) > 0 {
		if latest := past[len(past)-1]; !latest.Failed {
			last = slices.Insert(last, 0, latest)
		}
		past = past[:len(past)-1]
	}
	if len(last) < count {
		err = refuse("last is %d, but only %d calls have succeeded since the server started.", count, len(last))
	}
	return past, last, err
}

// onlyLooks is true of the calls with which an agent finds its way, which a routine has no use for.
func (c call) onlyLooks() bool {
	return c.Is(broker.Snapshot{}) && !c.Has("target") || c.Is(broker.Screenshot{}) && !c.Has("path") || c.Has("cursor")
}

func (c call) element(target string) broker.Element {
	if i := slices.IndexFunc(c.elements, func(e broker.Element) bool { return e.Given == target }); i >= 0 {
		return c.elements[i]
	}
	return broker.Element{}
}

// acrossTabs makes calls in several tabs into steps that open and close them, since a step goes to the tab that was opened last.
func acrossTabs(made []call) (steps []call, err error) {
	var stack []int
	closing := call{Step: template.Step{Tool: broker.Close{}.Tool()}}
	for _, c := range made {
		at := slices.Index(stack, c.tabID)
		switch {
		case c.Is(broker.Close{}):
			if at > 0 && at == len(stack)-1 {
				steps, stack = append(steps, closing), stack[:at]
			}
			continue
		case len(stack) == 0:
			if stack = []int{c.tabID}; c.Is(broker.Open{}) {
				c.Step = template.Step{Tool: broker.Navigate{}.Tool(), Args: map[string]any{"url": c.Arg("url")}}
			}
		case c.Is(broker.Open{}):
			c.Step, stack = c.With("active", nil), append(stack, c.tabID)
		case at >= 0 || c.tabID == 0:
			for ; at >= 0 && len(stack) > at+1; stack = stack[:len(stack)-1] {
				steps = append(steps, closing)
			}
		case c.Is(broker.Navigate{}) && c.Has("url"):
			c.Step, c.visit.Site, stack = template.Step{Tool: broker.Open{}.Tool(), Args: map[string]any{"url": c.Arg("url")}}, "", append(stack, c.tabID)
		case c.visit.Address == "":
			return nil, refuse("the calls go on in tab %d, whose address cannot be kept. Open that page with browser_open as a part of the example.", c.tabID)
		default:
			opening := call{Step: template.Step{Tool: broker.Open{}.Tool(), Args: map[string]any{"url": c.visit.Address}}}
			steps, stack = append(steps, opening), append(stack, c.tabID)
		}
		if steps = append(steps, c); len(c.visit.Opened) > 0 {
			stack = append(stack, c.visit.Opened[len(c.visit.Opened)-1])
		}
	}
	return steps, nil
}

// Example is the record that was done by hand.
type Example struct {
	Lines []Line
	// Unsure is set unless the client was seen to enter the record and the site to take it.
	Unsure bool
}

// judge looks for evidence that the example went in. If it did, what looked like errors in it are none.
func (e *Example) judge(r *Routine, calls []call) {
	check := r.Check()
	if check < 0 {
		// A row that only reads is cheaper to read again than to leave out of the report.
		e.Lines = nil
		return
	}
	line, awaited := e.Lines[0], r.Steps[check]
	isCheck := func(c call) bool {
		return c.Is(broker.Wait{}) && line.withPlaceholders(c.With("timeoutMs", nil), true).String() == (template.Step{Tool: awaited.Tool, Args: awaited.With("timeoutMs", nil).Args}).String()
	}
	// The steps after the check may name the record again, and enter nothing.
	for i := len(calls) - 1; i >= max(0, len(calls)-len(r.Steps)+check); i-- {
		if isCheck(calls[i]) {
			calls = calls[:i+1]
			break
		}
	}
	first, sending, all := e.span(r, calls)
	if e.Unsure = !all || sending >= len(calls); e.Unsure {
		return
	}
	words, _ := template.TextSlot.Fill(awaited.Arg("text"), line.valueOf)
	var errors []string
	var confirmed, wrote, doubtful, refused bool
	for i := first; i < len(calls); i++ {
		c, sent := calls[i], i >= sending
		wrote, doubtful = wrote || sent && c.visit.Wrote, doubtful || sent && !confirmed && c.visit.Doubtful
		confirmed = confirmed || sent && isCheck(c)
		for _, message := range c.messages {
			says := sent && verdict.Says(message.Text, words)
			switch {
			case says && !verdict.Affirms(message.Text, words, line.texts()):
				refused = true
			case says && r.Confirmation == "" && template.NamesIn(awaited.Arg("text")) == nil:
				confirmed, r.Confirmation = true, verdict.WithoutValues(message.Text, line.texts())
			case message.Kind == broker.MessageError && !c.OnlyEnters():
				errors = append(errors, message.Text)
			case says:
				confirmed = true
			}
		}
	}
	if e.Unsure = doubtful || refused || !confirmed && (!wrote || errors != nil); !e.Unsure {
		r.NotErrors = distinct(append(r.NotErrors, slices.DeleteFunc(errors, line.occursIn)...))
	}
}

// span finds the calls that entered the example: where they begin, which of them sends it, and whether all of its values are in them.
func (e *Example) span(r *Routine, calls []call) (first, sending int, all bool) {
	line, wanted := e.Lines[0], r.ColumnsAmong(namesIn(r.Steps[:r.Check()], func(s template.Step) bool { return s.Alters() || s.Has("url") }))
	wanted = slices.DeleteFunc(wanted, func(column string) bool { return line.valueOf(column).IsEmpty() })
	last := -1
	for first = len(calls); first > 0 && len(wanted) > 0; {
		first--
		if c := calls[first]; c.Alters() || c.Has("url") {
			held := line.heldBy(c.lasting(line).Step)
			if left := slices.DeleteFunc(slices.Clone(wanted), func(column string) bool { return missingFrom(held, []string{column}) == "" }); len(left) < len(wanted) {
				wanted, last = left, max(last, first)
			}
		}
	}
	if last < 0 {
		return 0, 0, false
	}
	// Lines and constants may be entered after the last of those values.
	for i := last; i < len(calls) && !calls[i].Is(broker.Wait{}) && !confirms(calls[i]); i++ {
		if calls[i].Enters() {
			last = i
		}
	}
	if sending = last; calls[last].OnlyEnters() && !r.Steps[SendingStep(r.Steps[:r.Check()])].OnlyEnters() {
		sending++
	}
	return first, sending, len(wanted) == 0
}

func confirms(c call) bool {
	return !c.OnlyEnters() && slices.ContainsFunc(c.messages, func(m broker.Message) bool { return m.Kind == broker.MessageConfirmation })
}

func (l Line) texts() []string { return slices.Collect(maps.Values(l)) }

// enteredByHand gives, by column, what earlier calls put into the fields that the routine fills.
func enteredByHand(r *Routine, saved, earlier []call) map[string][]string {
	entered := map[string][]string{}
	for _, step := range saved {
		for _, input := range step.Inputs() {
			names := template.NamesIn(input.Value)
			if len(names) != 1 || r.ColumnsAmong(names) == nil || step.Each || r.IsSecret(names[0]) {
				continue
			}
			around := template.Constants(input.Value)
			form := regexp.MustCompile("(?s)^" + regexp.QuoteMeta(around[0]) + "(.+)" + regexp.QuoteMeta(around[1]) + "$")
			for _, c := range earlier {
				for _, past := range c.Inputs() {
					written := c.element(past.Target).Written
					same := past.Target == input.Target || written != "" && (written == input.Target || written == step.element(input.Target).Written)
					if found := form.FindStringSubmatch(past.Value); same && found != nil && slices.Contains(r.Sites, c.visit.Site) {
						entered[names[0]] = append(entered[names[0]], strings.TrimSpace(found[1]))
					}
				}
			}
		}
	}
	typed := r.ColumnsAmong(namesIn(r.Steps, func(s template.Step) bool { return s.Enters() && !s.Each }))
	if hasKey := len(r.Key) > 0 && missingFrom(slices.Collect(maps.Keys(entered)), r.Key) == ""; !hasKey && len(entered)*2 <= len(typed) {
		return nil
	}
	return entered
}
