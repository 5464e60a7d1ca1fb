package identity

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/e2e/harness"
)

var (
	actionCount = flag.Int("misbehaving.actions", 90, "how many actions are made on pages that misbehave; a fifth as many are made at rest")
	firstSeed   = flag.Uint64("misbehaving.seed", 1, "the seed of the first page; each further page takes the next")
)

const actionsPerPage = 15

// A thing is what a control stands for, as "81/remove" or "Имя/field". The page alone knows it.
type held struct{ ref, thing string }

// action is a call, with the value that each thing should end with. That of a click is empty.
type action struct {
	tool   string
	args   args
	wanted map[string]string
}

// account is the page's own record of one action.
type account struct {
	Record []struct{ Type, Thing, Value string }
	Values map[string]string
	Story  string
}

// visit is an agent's work on one generated page.
type visit struct {
	t      *testing.T
	tab    *harness.Tab
	seed   uint64
	random *rand.Rand
	// meanings has every ref that was ever shown, and shown those of the last snapshot.
	meanings    map[string]string
	shown, ever []held
	counts      map[string]int
}

func TestMisbehavingPagesGetNoWrongInputAndNoUntrueAnswer(t *testing.T) {
	counts := visitPages(t, *actionCount, false)
	if counts["ok"]*3 < *actionCount {
		t.Error("most actions were refused, so the run shows little")
	}
}

func TestTheSamePagesAtRestAreNotRefused(t *testing.T) {
	actions := max(*actionCount/5, 3*actionsPerPage)
	if counts := visitPages(t, actions, true); counts["ok"]*100 < actions*99 {
		t.Errorf("only %d of %d actions succeeded", counts["ok"], actions)
	}
}

func visitPages(t *testing.T, actions int, atRest bool) map[string]int {
	counts := map[string]int{}
	for seed := *firstSeed; actions > 0; seed++ {
		steps := min(actions, actionsPerPage)
		actions -= steps
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			w := harness.New(t)
			address := w.Site.URL(fmt.Sprint("/misbehaving.html?seed=", seed))
			if atRest {
				address += "&rest"
			}
			v := &visit{t: t, tab: w.Open(address), seed: seed, random: rand.New(rand.NewPCG(seed, 0)), meanings: map[string]string{}, counts: counts}
			for range steps {
				v.step(atRest)
			}
		})
	}
	t.Logf("outcomes: %v", counts)
	return counts
}

func (v *visit) step(atRest bool) {
	if v.shown == nil || v.random.IntN(3) == 0 {
		v.look()
	}
	from := v.shown
	if !atRest && v.random.IntN(8) == 0 {
		from = v.ever
	}
	next := v.choose(from)
	mayAsk := v.tab.Eval("disturb()") == true
	result := v.tab.Try(next.tool, next.args)
	// The page cannot be asked while its dialog is open.
	for mayAsk && v.tab.Try("browser_evaluate", args{"expression": "calm()"}).Code() == broker.DialogOpen {
		v.tab.Try("browser_dialog", args{"accept": true})
	}
	var page account
	v.tab.EvalInto("calm(), account()", &page)

	outcome := "ok"
	if result.IsError {
		outcome = string(result.Code())
	}
	v.counts[outcome]++
	if fault := next.fault(result, page); fault != "" {
		v.fail(fault, fmt.Sprintf("%s %v for %v, with %s\nanswer: %s\nrecord: %v", next.tool, next.args, next.wanted, page.Story, result.Text, page.Record))
	} else if atRest && result.IsError {
		v.t.Logf("refused at rest, with %s: %s", page.Story, result.Text)
	}
	// An agent looks again after a refusal, and after it has deleted a row.
	for thing := range next.wanted {
		if result.IsError || atRest && strings.HasSuffix(thing, "/remove") {
			v.shown = nil
		}
	}
}

func (v *visit) fail(fault, details string) {
	v.counts["FAULT: "+fault]++
	v.t.Errorf("seed %d: %s: %s", v.seed, fault, details)
}

func (v *visit) look() {
	refs := refForm.FindAllStringSubmatch(v.tab.Call("browser_snapshot", nil), -1)
	var things []string
	if v.tab.EvalInto("things()", &things); len(things) != len(refs) {
		v.t.Fatalf("the snapshot has %d refs for %d controls", len(refs), len(things))
	}
	v.shown = nil
	for i, thing := range things {
		now := held{refs[i][1], thing}
		v.shown = append(v.shown, now)
		if earlier, known := v.meanings[now.ref]; !known {
			v.ever = append(v.ever, now)
		} else if earlier != thing {
			v.fail("one ref for two things", fmt.Sprintf("%s was %s and is %s, with %s", now.ref, earlier, thing, v.tab.Text("account().story")))
		}
		v.meanings[now.ref] = thing
	}
}

func (v *visit) choose(from []held) action {
	oneOf := func(kinds ...string) held {
		fitting := slices.DeleteFunc(slices.Clone(from), func(h held) bool {
			_, kind, _ := strings.Cut(h.thing, "/")
			return !slices.Contains(kinds, kind)
		})
		return fitting[v.random.IntN(len(fitting))]
	}
	number := func() string { return strconv.Itoa(1000 + v.random.IntN(99000)) }
	switch v.random.IntN(4) {
	case 0:
		field, text := oneOf("note", "field"), number()
		return action{"browser_type", args{"target": field.ref, "text": text, "replace": true, "submit": v.random.IntN(2) == 0}, map[string]string{field.thing: text}}
	case 1:
		var fields []args
		wanted := map[string]string{}
		for _, field := range []held{oneOf("field", "lateField"), oneOf("note", "field", "lateField")} {
			if wanted[field.thing] == "" {
				wanted[field.thing] = number()
				fields = append(fields, args{"target": field.ref, "value": wanted[field.thing]})
			}
		}
		return action{"browser_fill", args{"fields": fields}, wanted}
	}
	button := oneOf("mark", "remove")
	return action{"browser_click", click(button.ref), map[string]string{button.thing: ""}}
}

// fault compares an answer with what the page says happened.
func (a action) fault(result harness.Result, page account) string {
	digits := func(value string) string { return strings.ReplaceAll(value, "-", "") }
	events := map[string]int{}
	for _, event := range page.Record {
		wanted, aimedAt := a.wanted[event.Thing]
		if !aimedAt {
			return "input on another element"
		}
		if events[event.Type]++; event.Type == "submit" && digits(event.Value) != wanted {
			return "another value was submitted"
		}
	}
	if strings.Contains(result.Text, broker.InputNote(false)) && len(page.Record) > 0 ||
		strings.Contains(strings.ToLower(result.Text), "no key was sent") && a.tool == "browser_type" && events["input"] > 0 ||
		strings.Contains(result.Text, "Nothing was clicked") && events["click"] > 0 {
		return "input that the answer denies"
	}
	if result.IsError {
		return ""
	}
	contradicted := a.args["submit"] == true && events["submit"] != 1
	if a.tool == "browser_click" {
		contradicted = events["click"] != 1 && !strings.Contains(result.Text, "got no click event")
	}
	for thing, wanted := range a.wanted {
		contradicted = contradicted || digits(page.Values[thing]) != wanted
	}
	if contradicted {
		return "a success that the page contradicts"
	}
	return ""
}
