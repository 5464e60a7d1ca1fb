package office

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/page/record"
	"yandex-browser-mcp/host/internal/routine/recipe"
	"yandex-browser-mcp/host/internal/step/template"
	"yandex-browser-mcp/internal/sentence"
	"yandex-browser-mcp/internal/table"
)

// draft is a job that has been shown, on its way to being a routine.
type draft struct {
	// parts have one field each.
	parts []*part
	// sheet is nil until the person gives a file.
	sheet    *table.Table
	fileName string
	file     []byte
	// example is the rows that the person was found to have entered, and key what tells their record from the others.
	example []table.Row
	key     string
	// unneeded are the columns that the person has said may stay out.
	unneeded []string
}

// part is one thing that the person did, or a gap.
type part struct {
	call broker.PastCall
	deed sentence.Deed
	// column is where its value comes from, and cell how the example's is written there.
	column, cell string
}

type draftView struct {
	Lines    []line   `json:"lines"`
	FileName string   `json:"fileName"`
	Columns  []string `json:"columns"`
	Key      string   `json:"key"`
	// Example has the numbers of the rows that were shown, and Checks the words that may prove a row, the likeliest first.
	Example []int      `json:"example"`
	Checks  []string   `json:"checks"`
	Unused  unusedView `json:"unused"`
}

func stepOf(past broker.PastStep) template.Step {
	step := template.Step{Tool: past.Tool}
	_ = template.Decode(past.Args, &step.Args) // the recording has encoded them
	return step
}

func newDraft(made []broker.PastCall) *draft {
	d := &draft{}
	for _, call := range made {
		if call.Gap != "" {
			d.parts = append(d.parts, &part{call: call})
			continue
		}
		step := stepOf(call.Steps[0])
		for i, deed := range deedsOf(step) {
			one := call
			if one.Steps = slices.Clone(call.Steps); step.Is(broker.Fill{}) {
				one.Steps[0].Args = template.Encode(step.WithFields(step.Inputs()[i:i+1]).Args, "")
			}
			d.parts = append(d.parts, &part{call: one, deed: deed})
		}
	}
	return d
}

func (d *draft) view(w sentence.Words) *draftView {
	v := &draftView{FileName: d.fileName, Key: d.key, Checks: d.checks(), Unused: d.unused(), Columns: []string{}, Example: []int{}, Lines: d.lines(w)}
	if d.sheet != nil {
		v.Columns = slices.DeleteFunc(slices.Clone(d.sheet.Header), func(column string) bool { return column == "" })
	}
	for _, row := range d.example {
		v.Example = append(v.Example, row.Number)
	}
	return v
}

// lines have the numbers that their steps will have once saved. Saving folds a document's lines and adds steps
// between tabs, so such a job has none yet.
func (d *draft) lines(w sentence.Words) []line {
	lines, made, number := []line{}, d.calls(), 0
	if opening, needed := openingOf(made); needed {
		number++
		lines = append(lines, line{Text: w.ToDo(deedsOf(stepOf(opening.Steps[0]))[0]), Step: number, Fixed: true})
	}
	inFill := false
	for _, p := range d.parts {
		if p.call.Gap != "" {
			lines = append(lines, line{Text: gapInWords(w, p.call.Gap), Gap: true})
			continue
		}
		fills := stepOf(p.call.Steps[0]).Is(broker.Fill{})
		if !fills || !inFill {
			number++
		}
		inFill = fills
		lines = append(lines, line{Text: w.ToDo(p.deed), Enters: p.deed.Enters(), Column: p.column, Value: w.Value(p.deed.Value), Step: number})
	}
	_, listed, _ := recipe.LinesOf(d.values()) // saving tells of a column's unfit name
	if listed != nil || slices.ContainsFunc(made, func(call broker.PastCall) bool { return call.TabID != made[0].TabID }) {
		for i := range lines {
			lines[i].Step = 0
		}
	}
	return lines
}

// openingOf has every row begin at the page where the person began, since the last one may have left the tab anywhere.
func openingOf(made []broker.PastCall) (opening broker.PastCall, needed bool) {
	if len(made) == 0 || made[0].Steps[0].Visit.Address == "" || stepOf(made[0].Steps[0]).Is(broker.Navigate{}) {
		return opening, false
	}
	visit := broker.Visit{Address: made[0].Steps[0].Visit.Address, Site: made[0].Steps[0].Visit.Site}
	step := broker.Step{Tool: broker.Navigate{}.Tool(), Args: template.Encode(broker.Navigate{URL: visit.Address}, "")}
	return broker.PastCall{TabID: made[0].TabID, Steps: []broker.PastStep{{Step: step, Visit: visit}}}, true
}

func gapInWords(w sentence.Words, gap string) string {
	switch gap {
	case record.GapSecret:
		return w.Text("You entered a password or a card's details. Those are never recorded: sign in before a run.")
	case record.GapUnnamed:
		return w.Text("You used something that has no lasting name. It is not recorded.")
	case record.GapLost:
		return w.Text("The tab was on a page that cannot be watched. What you did there is not recorded.")
	case "drag":
		return w.Text("You dragged something. That is not recorded.")
	case "menu":
		return w.Text("You opened a menu with the right button. That is not recorded.")
	}
	return w.Text("You typed outside any field. That is not recorded.")
}

func (o *Office) changeDraft(change func(*draft) error) error {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.draft == nil {
		return refuse(o.Words.Text("The steps have changed meanwhile. Look at them again."))
	}
	return change(o.draft)
}

func (o *Office) matchDraft(ctx context.Context, r request) error {
	sheet, err := table.Read(ctx, r.Data, nil, table.In(o.Words.Language))
	if err != nil {
		return err
	}
	return o.changeDraft(func(d *draft) error {
		d.sheet, d.fileName, d.file = sheet, r.FileName, r.Data
		d.match()
		return nil
	})
}

func (o *Office) editDraft(r request) error {
	return o.changeDraft(func(d *draft) error {
		if _, opens := openingOf(d.calls()); opens {
			r.Line--
		}
		switch {
		case r.Line < 0 || r.Line >= len(d.parts):
			return refuse(o.Words.Text("The steps have changed meanwhile. Look at them again."))
		case r.Remove:
			d.parts = slices.Delete(d.parts, r.Line, r.Line+1)
		default:
			p := d.parts[r.Line]
			p.column, p.cell = r.Column, cmp.Or(d.cellIn(p.deed.Value, r.Column), p.deed.Value)
		}
		return nil
	})
}

func (o *Office) dropDraft(context.Context, request) error {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.draft = nil
	return nil
}

// values are the example's, with a list for a column that gave several.
func (d *draft) values() map[string]json.RawMessage {
	texts := map[string][]string{}
	for _, p := range d.parts {
		if p.column != "" {
			texts[p.column] = append(texts[p.column], p.cell)
		}
	}
	lines := 1
	for _, list := range texts {
		if len(slices.Compact(slices.Clone(list))) > 1 {
			lines = max(lines, len(list))
		}
	}
	values := map[string]json.RawMessage{}
	for column, list := range texts {
		if values[column] = template.Encode(list, ""); len(list) != lines || lines == 1 {
			values[column] = template.Encode(list[0], "")
		}
	}
	return values
}

// calls joins neighbouring fields into one fill again, and leaves the gaps out.
func (d *draft) calls() (made []broker.PastCall) {
	for _, p := range d.parts {
		if p.call.Gap != "" {
			continue
		}
		call, last := p.call, len(made)-1
		if step := stepOf(call.Steps[0]); last >= 0 && made[last].TabID == call.TabID && step.Is(broker.Fill{}) && stepOf(made[last].Steps[0]).Is(broker.Fill{}) {
			earlier := made[last].Steps[0]
			call.Steps, made = slices.Clone(call.Steps), made[:last]
			call.Steps[0].Args = template.Encode(step.WithFields(append(stepOf(earlier).Inputs(), step.Inputs()...)).Args, "")
			call.Steps[0].Elements, call.Steps[0].Visit.Address = slices.Concat(earlier.Elements, call.Steps[0].Elements), earlier.Visit.Address
		}
		made = append(made, call)
	}
	return made
}

func (o *Office) saveDraft(ctx context.Context, r request) error {
	w, call := o.Words, o.call(broker.ActionSave, r.Name)
	var saved draft
	if err := o.changeDraft(func(d *draft) error {
		saved, call.Past, call.Values, call.Spellings = *d, d.calls(), d.values(), d.spellings(r.Key, w.IsRussian())
		return nil
	}); err != nil {
		return err
	}
	if len(call.Past) == 0 {
		return refuse(w.Text("Nothing was done in the tab."))
	}
	if err := o.refuseUndecided(saved.unused()); err != nil {
		return err
	}
	if strings.TrimSpace(r.Check) == "" {
		return refuse(w.Text("Give the words that the site shows when it has saved a row."))
	}
	if _, err := o.Routines.Store.Existing(r.Name); err == nil {
		return refuse(w.Text("A routine has that name already. Choose another."))
	} else if !broker.HasCode(err, broker.NotFound) {
		return refuse(w.Text("Give the routine a name of up to 60 letters, digits and spaces."))
	}
	if opening, needed := openingOf(call.Past); needed {
		call.Past = slices.Insert(call.Past, 0, opening)
	}
	check := template.Step{Tool: broker.Wait{}.Tool(), Args: map[string]any{"text": strings.TrimSpace(r.Check)}}
	if call.Last, call.Steps = len(call.Past), []json.RawMessage{template.Encode(check, "")}; r.Key != "" {
		call.Key = []string{r.Key}
		if call.Values[r.Key] == nil {
			return refuse(w.Sprintf("No step takes its value from «%s», so that column cannot tell records apart.", r.Key))
		}
	}
	_, err := o.Routines.Answer(ctx, call)
	if broker.HasCode(err, broker.Ambiguous) {
		return refuse(w.Text("Two columns have the same value in the row that you showed, so their places cannot be told apart. Record the job with another row."))
	}
	if err != nil {
		return refuse(w.Sprintf("These steps cannot be saved: %s", messageOf(err)))
	}
	name, err := o.named(r)
	if err != nil {
		return err
	}
	return cmp.Or(o.dropDraft(ctx, r), o.changeDesk(name, func(d *desk) { d.Unneeded = saved.unneeded }), o.keepFile(name, saved.fileName, saved.file))
}
