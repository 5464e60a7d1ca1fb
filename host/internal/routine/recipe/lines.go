package recipe

import (
	"slices"
	"strings"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/step/template"
	"yandex-browser-mcp/internal/table"
)

// foldLines turns the calls that entered an example's lines into steps for each line.
// What lies between two lines may end the one, begin the other, or only part them.
func foldLines(calls []call, lines []Line, listed []string) ([]call, error) {
	calls = oneFieldEach(calls)
	cores, err := findLines(calls, lines, listed)
	if err != nil {
		return nil, err
	}
	// A whole number in one line shows no spelling, where a fraction in another does.
	var spelled []string
	for i, core := range cores {
		for _, c := range generalized(calls[core[0]:core[1]], lines[i], true) {
			for _, input := range c.Inputs() {
				if names := template.NamesIn(input.Value); len(names) == 1 && strings.Contains(input.Value, "|") {
					spelled = append(spelled, template.Placeholder(names[0], ""), input.Value)
				}
			}
		}
	}
	respell := strings.NewReplacer(spelled...)
	general := func(from, to int, line Line) []call {
		steps := generalized(calls[from:to], line, true)
		for i, c := range steps {
			steps[i].Step, _ = c.Rewrite(func(at template.Slot, text string) (string, error) {
				if at == template.TextSlot && slices.Contains(spelled, text) {
					text = respell.Replace(text)
				}
				return text, nil
			})
		}
		return steps
	}
	head := Line{}
	for column, text := range lines[0] {
		if table.IndexOf(listed, column) < 0 {
			head[column] = text
		}
	}
	first, last := cores[0], cores[len(cores)-1]
	core := inLastRow(general(first[0], first[1], lines[0]))
	for i, other := range cores[1:] {
		entered := inLastRow(general(other[0], other[1], lines[i+1]))
		both := withDetours(core, entered)
		if both == nil {
			return nil, refuse("line %d of the example was not entered as line 1 was, so no steps fit both. Line 1:\n%s\nLine %[1]d:\n%[3]s\n"+
				`Give steps instead of last, with "each": true and targets such as cell "Price" in last row, and keep values.`, i+2, listOf(core), listOf(entered))
		}
		core = both
	}
	begin, end := first[0], last[1]
	if len(cores) > 1 {
		gap := general(first[1], cores[1][0], lines[0])
		ends := 0
		for after := general(end, len(calls), lines[len(lines)-1]); ends < min(len(gap), len(after)) && alike(gap[ends], after[ends]); {
			ends++
		}
		opens, nextGap := 0, general(first[1], cores[1][0], lines[1])
		before := general(0, begin, lines[0])
		for opens < min(len(gap)-ends, begin) && alike(nextGap[len(gap)-1-opens], before[begin-1-opens]) {
			opens++
		}
		parting := slices.Clone(nextGap[ends : len(gap)-opens])
		for i, c := range parting {
			isAgain := func(later call) bool { return later.Enters() && slices.Equal(later.Targets(), c.Targets()) }
			if c.Enters() && c.Targets() != nil && slices.ContainsFunc(general(end, len(calls), head), isAgain) {
				return nil, refuse("%s got another value in each line, and that is in no column. Give it one.", c.Targets()[0])
			}
			parting[i].If = template.Conditions{"{{line}} > 1"}
		}
		core = slices.Concat(parting, before[begin-opens:], core, gap[:ends])
		begin, end = begin-opens, end+ends
	}
	for i := range core {
		core[i].Each = true
	}
	return joinFills(slices.Concat(general(0, begin, head), core, general(end, len(calls), head))), nil
}

// withDetours joins two lines that differ only by clicks that one of them needed, as on a page of choices that comes
// for some products. Those are made when the last of them is on show. It is nil for lines that differ in more.
func withDetours(one, other []call) (both []call) {
	if len(one) < len(other) {
		one, other = other, one
	}
	detour := 0
	for _, c := range one {
		switch both = append(both, c); {
		case len(other) > 0 && alike(c, other[0]):
			other, detour = other[1:], 0
		case c.Is(broker.Click{}):
			detour++
			for i := len(both) - detour; i < len(both); i++ {
				both[i].IfSeen = c.Arg("target")
			}
		default:
			return nil
		}
	}
	if len(other) > 0 {
		return nil
	}
	return both
}

// findLines gives, for each line, the range of calls from its first value to its last.
func findLines(calls []call, lines []Line, listed []string) (cores [][2]int, err error) {
	next := 0
	for number, line := range lines {
		wanted := slices.DeleteFunc(slices.Clone(listed), func(column string) bool { return line[column] == "" })
		// A column that is only checked or compared is in no call.
		wanted = slices.DeleteFunc(wanted, func(column string) bool {
			return !slices.ContainsFunc(calls, func(c call) bool { return c.Alters() && table.IndexOf(line.heldBy(c.lasting(line).Step), column) >= 0 })
		})
		from := -1
		for ; next < len(calls) && len(wanted) > 0; next++ {
			held, before := line.heldBy(calls[next].lasting(line).Step), len(wanted)
			if !calls[next].Alters() {
				continue
			}
			wanted = slices.DeleteFunc(wanted, func(column string) bool { return table.IndexOf(held, column) >= 0 })
			if from < 0 && len(wanted) < before {
				from = next
			}
		}
		if from < 0 || len(wanted) > 0 {
			return nil, refuse("the last calls do not hold line %d of the example after the one before it. Enter the lines one by one, "+
				"and give their values in that order, as they were entered.", number+1)
		}
		cores = append(cores, [2]int{from, next})
	}
	return cores, nil
}

// inLastRow keeps a line in the row where it began. Named by its own words, it could be taken for an earlier line of the same product.
func inLastRow(core []call) []call {
	began := false
	for i, c := range core {
		core[i].Step, _ = c.Rewrite(func(at template.Slot, target string) (string, error) {
			described, err := broker.ParseDescription(target)
			if at != template.TargetSlot || err != nil || described.Role != "cell" && described.Cell == "" {
				return target, nil
			}
			if began && described.Row == "" && len(described.In) > 0 {
				described.Row, described.In = "last", described.In[1:]
				return described.String(), nil
			}
			began = began || described.Row == "last"
			return target, nil
		})
	}
	return core
}

func alike(a, b call) bool {
	a.IfSeen, b.IfSeen = "", ""
	return a.With("timeoutMs", nil).String() == b.With("timeoutMs", nil).String()
}

func listOf(calls []call) (text string) {
	for _, c := range joinFills(calls) {
		text += "  " + c.String()
	}
	return text
}

func oneFieldEach(calls []call) (split []call) {
	for _, c := range calls {
		if !c.Is(broker.Fill{}) {
			split = append(split, c)
			continue
		}
		for _, input := range c.Inputs() {
			one := c
			one.Step = c.WithFields([]broker.Field{input})
			split = append(split, one)
		}
	}
	return split
}

func joinFills(calls []call) (joined []call) {
	for _, c := range calls {
		last := len(joined) - 1
		if last < 0 || !c.Is(broker.Fill{}) || c.WithFields(nil).String() != joined[last].WithFields(nil).String() {
			joined = append(joined, c)
			continue
		}
		joined[last].Step = c.WithFields(append(joined[last].Inputs(), c.Inputs()...))
		joined[last].elements = slices.Concat(joined[last].elements, c.elements)
	}
	return joined
}

// checkHead refuses a step that is made once for a record, and takes a value that each line has for itself.
func checkHead(r *Routine, lines []Line) error {
	for i, step := range r.Steps {
		for _, column := range r.ColumnsAmong(step.Names()) {
			differs := func(line Line) bool { return line.valueOf(column).String() != lines[0].valueOf(column).String() }
			if !step.Each && r.HasLines() && slices.ContainsFunc(lines, differs) {
				return template.InStep(i, refuse(`{{%s}} differs from line to line, and this step is made once for the record. `+
					`Give it "each": true or, if it is the check, wait for something of the whole record.`, column))
			}
		}
	}
	return nil
}
