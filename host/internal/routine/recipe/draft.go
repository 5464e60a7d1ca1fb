package recipe

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/step/template"
	"yandex-browser-mcp/internal/table"
	"yandex-browser-mcp/internal/value"
)

// Draft is what a routine is saved from.
type Draft struct {
	broker.Routine
	// Saved is the routine of that name, if there is one.
	Saved *Routine
	// Spellings are by column, for the numbers whose example shows no decimal mark.
	Spellings map[string]string
	// Look describes targets in the tab that the request is for. The Visit is zero if there is no such tab.
	Look func(targets []string) ([]broker.Element, broker.Visit, error)
}

// Built is a routine, and what its client is known to have entered already.
type Built struct {
	*Routine
	// Example has no lines if none was given.
	Example Example
	// ByHand has, by column, the values that went into the routine's fields before the example.
	ByHand map[string][]string
	// Amends is set if it is the saved routine with some changes.
	Amends bool
}

// builder is a Draft on its way.
type builder struct {
	Draft
	Built
	// history is all of the client's steps, and earlier those before the example.
	history, earlier []call
	// made are the last calls, and steps what becomes of those and of the written ones.
	made, steps []call
	written     []writtenStep
	// elements describes the written steps' targets, and visit is where those are to run.
	elements []broker.Element
	visit    broker.Visit
}

// Build makes the routine.
func (d Draft) Build() (Built, error) {
	b := &builder{Draft: d, history: callsOf(d.Past)}
	for _, stage := range []func() error{b.readRequest, b.describeTargets, b.takeMade, b.takeWritten, b.finish} {
		if err := stage(); err != nil {
			return Built{}, err
		}
	}
	return b.Built, nil
}

func (b *builder) readRequest() (err error) {
	if b.written, err = readSteps(b.Draft.Steps, "steps"); err != nil {
		return err
	}
	r := &Routine{Name: b.Draft.Name}
	isWhole := len(b.written) > 0 && !slices.ContainsFunc(b.written, func(s writtenStep) bool { return !s.isAppended() })
	if b.Amends = b.Last == 0 && b.Saved != nil && !isWhole; b.Amends {
		*r = *b.Saved
	}
	r.Format, b.Built.Routine = format, r
	if b.Draft.Key != nil {
		r.Key = b.Draft.Key
	}
	if b.Draft.Where != nil {
		r.Where = b.Draft.Where
	}
	r.From = cmp.Or(b.Draft.From, r.From)
	if b.Draft.Exists != nil {
		if r.Exists, err = readExists(b.Draft.Exists); err != nil {
			return err
		}
	}
	if b.Draft.Recover != nil {
		if r.Recover, err = readPlainSteps(b.Draft.Recover, "recover"); err != nil {
			return err
		}
	}
	earlier, last, err := lastCalls(b.Past, b.Last)
	if err != nil {
		return err
	}
	b.earlier = callsOf(earlier)
	b.made, err = acrossTabs(slices.DeleteFunc(callsOf(last), call.onlyLooks))
	if len(b.made) > 0 && b.TabID != 0 && !slices.ContainsFunc(b.made, func(c call) bool { return c.tabID == b.TabID }) {
		return refuse("the last %d calls were not made in tab %d; they may be another conversation's. Give steps instead of last.", b.Last, b.TabID)
	}
	return err
}

// describeTargets learns what the written targets are, and where the steps are to run: from the calls that used them, else from the tab.
func (b *builder) describeTargets() error {
	var targets, unknown []string
	for _, step := range b.written {
		targets = append(targets, step.Targets()...)
	}
	r := b.Built.Routine
	for _, step := range slices.Concat(r.Exists.AllSteps(), r.Recover) {
		targets = append(targets, step.Targets()...)
	}
	if r.From != nil {
		targets = append(targets, r.From.Target, r.From.Next)
	}
	for i, target := range targets {
		if target == "" || template.NamesIn(target) != nil {
			continue
		}
		used, found := b.latestUse(target)
		if !found {
			unknown = append(unknown, target)
			continue
		}
		if b.elements = append(b.elements, used.element(target)); i == 0 {
			b.visit = used.visit
		}
	}
	if len(unknown) == 0 && (len(b.made) > 0 || b.Amends) {
		return nil
	}
	if b.Crowded && b.TabID == 0 && len(b.made) == 0 && !b.Amends && (len(b.written) == 0 || !b.written[0].Has("url")) {
		return broker.Errorf(broker.Ambiguous, "two tabs are in play, so the routine's site cannot be guessed. Pass tabId.")
	}
	elements, visit, err := b.Look(unknown)
	// The steps may name their own site, and need no page.
	if err != nil && (b.TabID != 0 || slices.ContainsFunc(unknown, broker.IsRef)) {
		return err
	}
	if b.elements = append(b.elements, elements...); b.visit.Site == "" {
		b.visit = visit
	}
	return nil
}

// latestUse leaves out other tabs than the one that is named, where a field of the same name is another field.
func (b *builder) latestUse(target string) (call, bool) {
	for _, c := range slices.Backward(b.history) {
		if c.element(target).Given == target && (b.TabID == 0 || c.tabID == b.TabID || broker.IsRef(target) && len(b.made) > 0) {
			return c, true
		}
	}
	return call{}, false
}

func (b *builder) takeMade() error {
	lines, listed, err := LinesOf(b.Values)
	if b.Example.Lines = lines; err != nil || len(b.made) == 0 {
		return err
	}
	for _, line := range lines {
		if err := line.checkDistinct(); err != nil {
			return err
		}
	}
	if err := b.checkOneJob(lines); err != nil {
		return err
	}
	lines = b.withReadings(lines)
	if len(listed) == 0 {
		b.steps = generalized(b.made, lines[0], true)
	} else if b.steps, err = foldLines(b.made, lines, listed); err != nil {
		return err
	}
	return nil
}

// checkOneJob refuses a tab that has nothing to do with the example, since two conversations may share a connection.
func (b *builder) checkOneJob(lines []Line) error {
	belongs := map[int]bool{0: true, b.TabID: true}
	for _, c := range b.made {
		holdsValue := slices.ContainsFunc(lines, func(line Line) bool { return line.heldBy(c.lasting(line).Step) != nil })
		belongs[c.tabID] = belongs[c.tabID] || holdsValue || len(lines) > 0 && c.Reads()
		for _, opened := range c.visit.Opened {
			belongs[opened] = belongs[c.tabID]
		}
	}
	for _, c := range b.made {
		if !belongs[c.tabID] && b.Crowded {
			return broker.Errorf(broker.Ambiguous, "two tabs are in play, and the calls in tab %d hold none of values: they may be another conversation's. "+
				"If they are the job's, pass that tabId; if not, give steps instead of last.", c.tabID)
		}
	}
	return nil
}

// withReadings makes a variable of what was read and later entered, since it would else be the same in every row.
func (b *builder) withReadings(given []Line) (lines []Line) {
	read := Line{}
	for i, c := range b.made {
		one := Line{"x": c.reading}
		entersIt := func(later call) bool { return (later.Alters() || later.Has("url")) && one.heldBy(later.Step) != nil }
		isGiven := slices.ContainsFunc(given, func(line Line) bool { return slices.Contains(line.texts(), c.reading) })
		if c.reading != "" && !isGiven && slices.ContainsFunc(b.made[i+1:], entersIt) {
			b.made[i].As = fmt.Sprint("Reading ", len(read)+1)
			read[b.made[i].As] = c.reading
		}
	}
	for _, line := range given {
		lines = append(lines, maps.Clone(line))
		maps.Copy(lines[len(lines)-1], read)
	}
	if lines == nil {
		return []Line{read}
	}
	return lines
}

func generalized(calls []call, line Line, made bool) (steps []call) {
	for _, c := range calls {
		others := line
		if c.As != "" {
			// A field that is named by what it shows is the same field when it shows something else.
			others = maps.Clone(line)
			delete(others, c.As)
		}
		c = c.lasting(line)
		c.Step, c.elements = others.withPlaceholders(c.Step, made), slices.Clone(c.elements)
		for i, element := range c.elements {
			if made || !strings.Contains(element.Given, "{{") {
				c.elements[i].Given = others.generalize(template.TargetSlot, element.Given)
			}
		}
		steps = append(steps, c)
	}
	return steps
}

// lasting puts descriptions in place of the targets that would not do for another row or day. A ref that has none stays, to be refused.
func (c call) lasting(line Line) call {
	elements := slices.Clone(c.elements)
	c.Step, _ = c.Rewrite(func(at template.Slot, target string) (string, error) {
		element := c.element(target)
		fleeting := broker.IsRef(target) || strings.HasPrefix(target, "text=") || line.occursIn(target)
		if at != template.TargetSlot || broker.IsDescription(target) || !fleeting || element.Written == "" {
			return target, nil
		}
		element.Given = element.Written
		elements = append(elements, element)
		return element.Written, nil
	})
	c.elements = elements
	return c
}

func (b *builder) takeWritten() error {
	r := b.Built.Routine
	for _, step := range r.Steps {
		b.steps = append(b.steps, call{Step: step})
	}
	// Steps that have their placeholders already need no example to find them by.
	var finder Line
	written := slices.ContainsFunc(b.written, func(s writtenStep) bool { return s.Names() != nil })
	if len(b.Example.Lines) > 0 && (len(b.made) > 0 || !written && !b.Amends) {
		finder = b.Example.Lines[0]
	}
	if err := finder.checkDistinct(); err != nil {
		return err
	}
	lasting := func(step template.Step, finder Line) call {
		return generalized([]call{{Step: step, elements: b.elements}}, finder, false)[0]
	}
	var err error
	if b.steps, err = amended(b.steps, b.written, func(step template.Step) call { return lasting(step, finder) }); err != nil {
		return err
	}
	for i, step := range r.Recover {
		r.Recover[i] = lasting(step, nil).Step
	}
	if r.Exists != nil {
		steps := r.Exists.AllSteps()
		if len(b.Example.Lines) > 0 && namesIn(steps, nil) == nil {
			finder = b.Example.Lines[0]
		} else {
			finder = nil
		}
		for i, step := range steps {
			steps[i] = lasting(step, finder).Step
		}
		r.Exists = &Exists{Steps: steps[:len(steps)-1], Target: steps[len(steps)-1].Arg("target")}
	}
	if r.From != nil {
		table := lasting(template.Step{Args: map[string]any{"target": r.From.Target, "next": r.From.Next}}, nil)
		r.From = &broker.From{Target: table.Arg("target"), Next: table.Arg("next"), Scroll: r.From.Scroll}
	}
	return nil
}

func (b *builder) finish() error {
	r := b.Built.Routine
	r.Steps = nil
	for i := range b.steps {
		b.steps[i].Step, _ = b.steps[i].Rewrite(b.spelled)
		r.Steps = append(r.Steps, b.steps[i].Step)
	}
	for i, c := range b.steps {
		if err := r.noteSecrets(c); err != nil {
			return template.InStep(i, err)
		}
		// What the example found in the field says whether a row's text is the field's whole text.
		if element := c.element(c.Arg("target")); c.visit.Site != "" && element.Written != "" && c.Is(broker.Type{}) && !c.Has("at", "replace") && element.Was != "" {
			r.Steps[i] = c.With("at", "end")
		}
	}
	b.place()
	if err := r.validate(); err != nil {
		return err
	}
	if len(b.Example.Lines) > 0 {
		if err := cmp.Or(b.Example.Lines[0].checkUsed(r), checkHead(r, b.Example.Lines)); err != nil {
			return err
		}
		b.Example.judge(r, b.history)
	}
	b.ByHand = enteredByHand(r, b.steps, b.earlier)
	return nil
}

func (b *builder) spelled(at template.Slot, text string) (string, error) {
	for column, spelling := range b.Spellings {
		if at == template.TextSlot && (text == template.Placeholder(column, "") || text == template.Placeholder(column, "1234")) {
			return template.Placeholder(column, spelling), nil
		}
	}
	return text, nil
}

// noteSecrets refuses a step that enters a password of its own. One that comes from a column is not stored.
func (r *Routine) noteSecrets(c call) error {
	for _, input := range c.Inputs() {
		element := c.element(input.Target)
		// A checkbox may well be called "Send the password".
		isTick := input.Value == "true" || input.Value == "false"
		if isTick || !element.Secret && (element != broker.Element{} || !secretName().MatchString(input.Target)) {
			continue
		}
		if strings.Join(template.Constants(input.Value), "") != "" {
			return broker.Errorf(broker.Denied, "the routine would store a password. Leave signing in to the user, and save the steps after it.")
		}
		r.Secret = distinct(append(r.Secret, template.NamesIn(input.Value)...))
	}
	return nil
}

// place lists the sites that the steps touch, and says where they begin.
func (b *builder) place() {
	r := b.Built.Routine
	add := func(site string) {
		if site != "" && !slices.Contains(r.Sites, site) {
			r.Sites = append(r.Sites, site)
		}
	}
	var visits []broker.Visit
	for _, c := range b.made {
		visits = append(visits, c.visit)
	}
	if visits == nil && !b.Amends {
		visits = []broker.Visit{b.visit}
	}
	if visits != nil {
		r.Start = visits[0].Address
	}
	// The page that gives the rows is where they begin.
	if len(r.Steps) > 0 && r.Steps[0].Is(broker.Navigate{}) && r.Steps[0].Has("url") && (r.From == nil || r.Steps[0].Names() == nil) {
		// Where the tab was before is none of the routine's business.
		if r.Start = r.Steps[0].Arg("url"); len(b.made) == 0 {
			visits = nil
		} else {
			visits[0].Site = ""
		}
		if _, start := template.SiteOf(r.Start); template.NamesIn(r.Start) != nil {
			r.Start = start + "/"
		}
	}
	for _, step := range r.allSteps() {
		step.Visit(func(at template.Slot, address string) {
			if site, _ := template.SiteOf(address); at == template.AddressSlot {
				add(site)
			}
		})
	}
	for _, visit := range visits {
		add(visit.Site)
		add(visit.SiteAfter)
	}
}

func (l Line) valueOf(name string) value.Value {
	columns := slices.Collect(maps.Keys(l))
	if i := table.IndexOf(columns, name); i >= 0 {
		return value.Parse(l[columns[i]])
	}
	return value.Value{}
}
