package recipe

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/step/template"
	"yandex-browser-mcp/internal/table"
	"yandex-browser-mcp/internal/tools"
	"yandex-browser-mcp/internal/value"
)

func lastIndex(steps []template.Step, test func(template.Step) bool) int {
	for i, step := range slices.Backward(steps) {
		if test(step) {
			return i
		}
	}
	return -1
}

// canCheck leaves out the waits that succeed whatever the page does, and those that a row may pass over.
func canCheck(s template.Step) bool {
	always := !s.Each && s.If == nil && s.IfSeen+s.UnlessSeen == ""
	return always && s.Is(broker.Wait{}) && !s.Has("change", "ms") && s.Has("text", "gone", "url", "download", "target")
}

func isMarked(s template.Step) bool { return s.Check }

// Check finds the wait that judges a row: the one marked so, else the first for a text after the last change, else
// the first of any kind. It is -1 if no step alters anything, or no wait follows.
func (r *Routine) Check() int {
	change := lastIndex(r.Steps, template.Step.Alters)
	if marked := slices.IndexFunc(r.Steps, isMarked); marked >= 0 || change < 0 {
		return marked
	}
	after := r.Steps[change+1:]
	wait := slices.IndexFunc(after, func(s template.Step) bool { return canCheck(s) && s.Has("text") })
	if wait < 0 {
		wait = slices.IndexFunc(after, canCheck)
	}
	if wait < 0 {
		return -1
	}
	return change + 1 + wait
}

// SendingStep is the first change after the values are in, among the steps before a check. What the page showed before it proves nothing.
func SendingStep(steps []template.Step) int {
	entry := lastIndex(steps, template.Step.Enters)
	if entry >= 0 && !steps[entry].OnlyEnters() {
		return entry
	}
	for i := entry + 1; i < len(steps); i++ {
		if steps[i].Alters() && !steps[i].Is(broker.Dialog{}) {
			return i
		}
	}
	return max(entry, 0)
}

// validate holds a saved routine and an edited one to the same rules.
func (r *Routine) validate() error {
	if len(r.Steps) == 0 || len(r.Steps) > broker.MaxBatchSteps {
		return refuse("a routine has from 1 to %d steps, not %d.", broker.MaxBatchSteps, len(r.Steps))
	}
	if err := cmp.Or(r.validateSteps(r.Steps), r.validateCheck(), r.validateAsides(), r.validateRows()); err != nil {
		return err
	}
	if len(r.Sites) == 0 {
		return refuse("the routine names no site. Save it with the site's tab as tabId.")
	}
	return nil
}

func (r *Routine) validateSteps(steps []template.Step) error {
	var kept []string
	for i, step := range steps {
		err := cmp.Or(validateCall(step, i), validateMembers(step))
		for _, name := range step.Names() {
			if table.IndexOf(r.Variables(), name) >= 0 && table.IndexOf(kept, name) < 0 {
				err = cmp.Or(err, refuse("{{%s}} is used before a step has read it. Move the step, or give as another name than the column's.", name))
			}
			if name == template.Line && !step.Each {
				err = cmp.Or(err, refuse(`{{line}} counts the lines of a step with "each": true. For a column of that name, write {{Line}}.`))
			}
		}
		if err != nil {
			return template.InStep(i, err)
		}
		kept = append(kept, step.As)
	}
	return nil
}

func validateCall(s template.Step, index int) error {
	instead := func(what string) error {
		return refuse(`%s Save again, and add to steps {"step":%d,"tool":%q,"args":…} with a target such as button "Save" in "New client".`, what, index+1, s.Tool)
	}
	switch {
	case s.Has("x", "toX"):
		return instead("a point of the screen may be something else tomorrow.")
	case s.Has("cursor", "tabId", "browser"):
		return refuse("a cursor, tabId or browser does not last. Leave it out.")
	}
	if i := slices.IndexFunc(s.Targets(), broker.IsRef); i >= 0 {
		return instead("nothing lasting is known of " + s.Targets()[i] + ".")
	}
	if _, err := s.Bind(func(string) value.Value { return value.Text("value") }); err != nil {
		return err
	}
	for _, target := range s.Targets() {
		if _, err := broker.ParseDescription(target); err != nil && broker.IsDescription(target) {
			return err
		}
	}
	_, err := tools.ParseStep(s.Tool, template.Encode(s.Args, ""))
	return err
}

func validateMembers(s template.Step) error {
	_, badPattern := regexp.Compile(s.Match)
	switch {
	case s.Check && !canCheck(s):
		return refuse("only a browser_wait for a text, gone, url, target or download can be the check, with no condition and no each.")
	case s.Equals != "" && !s.Reads() && !s.Is(broker.Wait{}):
		return refuse("equals belongs to a step that reads, such as browser_read with a target.")
	case s.As != "" && (s.OnlyEnters() || s.Is(broker.Close{})):
		return refuse("as belongs to a step that reads or downloads something.")
	case s.As != strings.TrimSpace(s.As) || strings.ContainsAny(s.As, `{}"\|`) || template.IsBuiltIn(s.As):
		return refuse(`%q cannot name a value. Write a plain name, such as "as": "Number".`, s.As)
	case s.Match != "" && s.As+s.Equals == "":
		return refuse("match needs as or equals, to say what becomes of the part that it finds.")
	case badPattern != nil:
		return refuse("match is no regular expression: %v.", badPattern)
	}
	return s.If.Validate()
}

func (r *Routine) validateCheck() error {
	check, change := r.Check(), lastIndex(r.Steps, template.Step.Alters)
	if last := lastIndex(r.Steps, isMarked); last > check {
		return refuse("steps %d and %d are both marked as the check. Mark only the one that proves the whole row.", check+1, last+1)
	}
	if entry := lastIndex(r.Steps, func(s template.Step) bool { return s.Enters() && s.Names() != nil }); check >= 0 && entry > check {
		return refuse("step %d enters the row's values after the check, so nothing would prove that they were saved. Mark a later wait as the check.", entry+1)
	}
	if change >= 0 && check < 0 {
		return refuse("nothing checks that step %d (%s) worked, so a refused row would pass for done. "+
			`Add a step after it, such as {"tool":"browser_wait","args":{"text":"Saved"}}; gone, url, target and download also do. `+
			`If an earlier wait is the proof, add {"step":N,"check":true}.`, change+1, r.Steps[change].Tool)
	}
	return nil
}

func (r *Routine) validateAsides() error {
	if r.Exists != nil && len(r.ColumnsAmong(namesIn(r.Exists.AllSteps(), nil))) == 0 {
		return refuse(`exists must ask for the row's own record, as in {"steps":[…],"target":"link \"{{Number}}\""}.`)
	}
	for name, steps := range map[string][]template.Step{"exists": r.Exists.AllSteps(), "recover": r.Recover} {
		err := r.validateSteps(steps)
		if slices.ContainsFunc(steps, func(s template.Step) bool { return s.Each || s.Check || s.As+s.Equals != "" }) {
			err = refuse("its steps take if, ifSeen and unlessSeen, and no other member.")
		}
		if err != nil {
			return refuse("%s: %s", name, broker.AsError(err).Message)
		}
	}
	return nil
}

func (r *Routine) validateRows() error {
	if r.HasLines() && len(r.Key) == 0 {
		return refuse(`each needs a key, to tell which rows are the lines of one record. Give one, such as key: ["Number"].`)
	}
	for _, name := range slices.Concat(r.Key, r.Where.Names()) {
		if table.IndexOf(r.Variables(), name) >= 0 || strings.TrimSpace(name) == "" || strings.Contains(name, "{{") {
			return refuse("key and where go by the file's columns, and %q is none.", name)
		}
	}
	if r.From != nil && (broker.IsRef(r.From.Target) || broker.IsRef(r.From.Next)) {
		return refuse(`from: a ref does not last. Write a description, such as link "Next".`)
	}
	if err := r.Where.Validate(); err != nil {
		return refuse("where: %s", broker.AsError(err).Message)
	}
	return nil
}
