package office

import (
	"context"
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/routine"
	"yandex-browser-mcp/host/internal/routine/recipe"
	"yandex-browser-mcp/host/internal/step/template"
	"yandex-browser-mcp/internal/files"
	"yandex-browser-mcp/internal/sentence"
	"yandex-browser-mcp/internal/table"
)

// view is all that the page shows but the rows and the history.
type view struct {
	Routines  []listed       `json:"routines"`
	Recording *recordingView `json:"recording"`
	Draft     *draftView     `json:"draft"`
	Chosen    *chosen        `json:"chosen"`
}

type listed struct {
	Name      string `json:"name"`
	Running   bool   `json:"running"`
	Scheduled bool   `json:"scheduled"`
	Troubled  bool   `json:"troubled"`
}

type chosen struct {
	Name    string   `json:"name"`
	Problem string   `json:"problem"`
	Sites   []string `json:"sites"`
	Lines   []line   `json:"lines"`
	// Columns are those that a value can be taken from. NeedsFile is false if the rows are the page's, or there are none.
	Columns   []string `json:"columns"`
	NeedsFile bool     `json:"needsFile"`
	FileName  string   `json:"fileName"`
	Running   *runView `json:"running"`
	Ending    string   `json:"ending"`
	Trouble   string   `json:"trouble"`
	// Unneeded are the columns that the person has said may stay out.
	Unneeded []string `json:"unneeded"`
	// Version changes when the rows may have.
	Version  int64     `json:"version"`
	Schedule *schedule `json:"schedule"`
	// Next is 0 if the schedule waits for the person.
	Next int64 `json:"next"`
}

// line is one sentence of a job's steps.
type line struct {
	Text string `json:"text"`
	// Enters is set if it takes a value: that of Column, or else always Value.
	Enters bool   `json:"enters"`
	Column string `json:"column"`
	Value  string `json:"value"`
	Gap    bool   `json:"gap"`
	// Fixed cannot be removed.
	Fixed bool `json:"fixed"`
	// Remark says when it runs, or that it is the check.
	Remark string `json:"remark"`

	// Step and field are its place among a saved routine's steps. Step counts from 1, as a row's outcome does.
	Step  int `json:"step"`
	field int
}

func (o *Office) view(ctx context.Context, r request) (any, error) {
	v := view{Routines: []listed{}}
	for _, name := range o.Routines.Store.Names() {
		d, _ := o.readDesk(name) // the routine's own view tells of that
		v.Routines = append(v.Routines, listed{name, o.jobOf(name).isRunning(), d.Schedule != nil, d.Trouble != ""})
		if name == r.Name {
			v.Chosen = o.viewOf(ctx, name)
		}
	}
	v.Recording, v.Draft = o.viewOfRecording()
	return v, nil
}

func (o *Office) viewOf(ctx context.Context, name string) *chosen {
	store := o.Routines.Store
	d, deskErr := o.readDesk(name)
	c := &chosen{Name: name, Problem: messageOf(deskErr), FileName: d.FileName, Trouble: d.Trouble, Schedule: d.Schedule, Version: store.ChangedAt(name).UnixMicro()}
	c.Unneeded = d.Unneeded
	c.Running, c.Ending = o.jobOf(name).view()
	saved, err := store.Load(name)
	if err != nil {
		c.Problem = messageOf(err)
		return c
	}
	c.Sites, c.Lines, c.Columns = saved.Sites, o.linesOf(saved), saved.Columns()
	c.NeedsFile = saved.From == nil && len(c.Columns) > 0
	for _, column := range o.headerOf(ctx, name) {
		if column != "" && table.IndexOf(c.Columns, column) < 0 {
			c.Columns = append(c.Columns, column)
		}
	}
	if s := d.Schedule; s != nil && s.isValid() && s.Approved == store.Mark(name) {
		c.Next = s.next(time.Now(), time.Local).UnixMilli()
	}
	return c
}

// headerOf reads a file that the routine's own columns do not fit, so that the person can make them.
func (o *Office) headerOf(ctx context.Context, name string) (header []string) {
	j := o.jobOf(name)
	var known bool
	j.change(func() { header, known = j.header, j.header != nil })
	if path := o.rowsOf(name); !known && path != "" {
		header = []string{}
		if data, err := routine.ReadFile(path); err == nil {
			if rows, err := table.Read(ctx, data, nil); err == nil {
				header = rows.Header
			}
		}
		j.change(func() { j.header = header })
	}
	return header
}

func deedsOf(step template.Step) []sentence.Deed {
	request, err := broker.Decode(step.Tool, template.Encode(step.Args, ""))
	if err != nil {
		return []sentence.Deed{{Tool: step.Tool}}
	}
	return sentence.DeedsOf(request)
}

func (o *Office) linesOf(saved *recipe.Routine) (lines []line) {
	w, check := o.Words, saved.Check()
	for i, step := range saved.Steps {
		var remarks []string
		if step.Each {
			remarks = append(remarks, w.Text("for each line"))
		}
		if step.If != nil || step.IfSeen+step.UnlessSeen != "" {
			remarks = append(remarks, w.Text("on a condition"))
		}
		if i == check {
			remarks = append(remarks, w.Text("this proves that the row is done"))
		}
		for field, deed := range deedsOf(step) {
			l := line{Text: w.ToDo(deed), Enters: deed.Enters(), Value: w.Value(deed.Value), Remark: strings.Join(remarks, ", "), Step: i + 1, field: field}
			if names := saved.ColumnsAmong(template.NamesIn(deed.Value)); len(names) == 1 && strings.Join(template.Constants(deed.Value), "") == "" {
				l.Column, l.Value = names[0], ""
			}
			lines = append(lines, l)
		}
	}
	return lines
}

// edit removes a line, or gives it another column. A schedule that the person had approved stays so.
func (o *Office) edit(ctx context.Context, r request) error {
	if r.Name == "" {
		return o.editDraft(r)
	}
	saved, err := o.Routines.Store.Load(r.Name)
	if err != nil {
		return err
	}
	lines := o.linesOf(saved)
	if r.Line < 0 || r.Line >= len(lines) || !r.Remove && (!lines[r.Line].Enters || r.Column == "") {
		return refuse(o.Words.Text("The steps have changed meanwhile. Look at them again."))
	}
	at := lines[r.Line]
	if r.Remove && at.Step-1 == saved.Check() {
		return refuse(o.Words.Text("Without this step, a refused row would pass for done."))
	}
	change := map[string]any{"step": at.Step, "remove": true}
	if step, kept := edited(saved.Steps[at.Step-1], at.field, r); kept {
		change = map[string]any{"step": at.Step, "args": step.Args}
	}
	call, before := o.call(broker.ActionSave, saved.Name), o.Routines.Store.Mark(saved.Name)
	call.Steps = []json.RawMessage{template.Encode(change, "")}
	if _, err := o.Routines.Answer(ctx, call); err != nil {
		return err
	}
	return o.changeDesk(saved.Name, func(d *desk) {
		if d.Schedule != nil && d.Schedule.Approved == before {
			d.Schedule.Approved = o.Routines.Store.Mark(saved.Name)
		}
	})
}

// edited keeps the spelling in which the field takes its value.
func edited(step template.Step, field int, r request) (_ template.Step, kept bool) {
	placeholder := func(old string) string { return template.Placeholder(r.Column, template.SpellingIn(old)) }
	switch inputs := step.Inputs(); {
	case step.Is(broker.Fill{}) && r.Remove:
		return step.WithFields(slices.Delete(inputs, field, field+1)), len(inputs) > 1
	case step.Is(broker.Fill{}):
		inputs[field].Value = placeholder(inputs[field].Value)
		return step.WithFields(inputs), true
	case step.Is(broker.Upload{}):
		return step.With("paths", []any{filepath.Join(files.Downloads(), placeholder(""))}), !r.Remove
	}
	return step.With("text", placeholder(step.Arg("text"))), !r.Remove
}
