package office

import (
	"context"
	"slices"
	"strings"

	"yandex-browser-mcp/internal/table"
)

// unusedView is the columns of a file whose values would not reach the site.
type unusedView struct {
	// Undecided keep the routine from being saved or run, until the person says that they are Unneeded.
	Undecided []string `json:"undecided"`
	Unneeded  []string `json:"unneeded"`
}

func sortUnused(unused, unneeded []string) (v unusedView) {
	for _, column := range unused {
		if table.IndexOf(unneeded, column) < 0 {
			v.Undecided = append(v.Undecided, column)
		} else {
			v.Unneeded = append(v.Unneeded, column)
		}
	}
	return v
}

func (o *Office) refuseUndecided(v unusedView) error {
	if v.Undecided == nil {
		return nil
	}
	return refuse(o.Words.Sprintf("No step uses these columns of the file: %s. Nothing is entered until you say on the page of routines whether they are needed.",
		"«"+strings.Join(v.Undecided, "», «")+"»"))
}

// checkUnused is for a run, which reads its file itself.
func (o *Office) checkUnused(name string) func([]string) error {
	return func(unused []string) error {
		d, err := o.readDesk(name)
		if err != nil {
			return err
		}
		return o.refuseUndecided(sortUnused(unused, d.Unneeded))
	}
}

func (d *draft) unused() unusedView {
	if d.sheet == nil {
		return unusedView{}
	}
	var used []string
	for _, p := range d.parts {
		used = append(used, p.column)
	}
	return sortUnused(d.sheet.Unused(used), d.unneeded)
}

// setUnneeded takes the columns that the person was shown, since the file may have changed meanwhile. Without On, it takes that word back.
func (o *Office) setUnneeded(_ context.Context, r request) error {
	changed := func(unneeded []string) []string {
		others := sortUnused(unneeded, r.Columns).Undecided
		if r.On {
			return slices.Concat(others, r.Columns)
		}
		return others
	}
	if r.Name == "" {
		return o.changeDraft(func(d *draft) error { d.unneeded = changed(d.unneeded); return nil })
	}
	name, err := o.named(r)
	if err != nil {
		return err
	}
	j := o.jobOf(name)
	j.change(func() { j.ending = "" })
	return o.changeDesk(name, func(d *desk) { d.Unneeded = changed(d.Unneeded) })
}
