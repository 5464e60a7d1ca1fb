package office

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strings"
	"time"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/routine"
	"yandex-browser-mcp/internal/files"
)

// scheduleTick is short, since a timer does not count the time for which the computer sleeps.
const scheduleTick = 15 * time.Second

// setSchedule is the only way in which one is turned on. Without a Schedule, it turns it off.
func (o *Office) setSchedule(_ context.Context, r request) error {
	name, err := o.named(r)
	if err != nil {
		return err
	}
	if s := r.Schedule; s != nil {
		if s.Path, err = o.checkSchedule(name, *s); err != nil {
			return err
		}
		s.Browser, s.Approved, s.Since = o.Profile(), o.Routines.Store.Mark(name), time.Now()
	}
	return o.changeDesk(name, func(d *desk) { d.Schedule, d.Trouble = r.Schedule, "" })
}

func (o *Office) checkSchedule(name string, s schedule) (path string, err error) {
	w := o.Words
	saved, err := o.Routines.Store.Load(name)
	// Explorer's "Copy as path" adds the quotes.
	path = strings.Trim(strings.TrimSpace(s.Path), `"`)
	switch {
	case err != nil:
		return "", err
	case !s.isValid():
		return "", refuse(w.Text("Give the time as 09:00, and from 1 to 12 hours."))
	case path == "" && o.rowsOf(name) == "" && saved.From == nil && len(saved.Columns()) > 0:
		return "", refuse(w.Text("The routine needs rows. Choose a file, or give the path of one."))
	case path == "":
		return "", nil
	}
	if filepath.IsAbs(path) || strings.HasPrefix(path, "~") {
		if path, err = files.Chosen(path); err != nil {
			return "", err
		}
	}
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || !filepath.IsAbs(path) {
		return "", refuse(w.Sprintf("There is no file %s. Give its whole path.", path))
	}
	return path, nil
}

// Serve runs the schedules until ctx ends, and then waits for the runs that are under way.
func (o *Office) Serve(ctx context.Context) {
	defer o.working.Wait()
	for _, name := range o.Routines.Store.Names() {
		if d, _ := o.readDesk(name); d.Running && d.Schedule != nil && d.Schedule.Browser == o.Profile() {
			o.endScheduled(name, o.Words.Text("The scheduled run was cut off, as when the browser closes. Run the rest of its rows."))
		}
	}
	for tick := time.Tick(scheduleTick); ; {
		o.runDue(ctx, time.Now())
		select {
		case <-tick:
		case <-ctx.Done():
			return
		}
	}
}

func (o *Office) runDue(ctx context.Context, now time.Time) {
	for _, name := range o.Routines.Store.Names() {
		d, _ := o.readDesk(name) // the page tells of one that cannot be read
		if s := d.Schedule; s == nil || s.Browser != o.Profile() || !s.isDue(now) || o.jobOf(name).isRunning() {
			continue
		}
		// The time is spent before the run begins, so that no crash can make two runs of it.
		err := o.changeDesk(name, func(d *desk) {
			if d.Running = true; d.Schedule != nil {
				d.Schedule.Since = now
			}
		})
		if err == nil {
			err = o.runScheduled(ctx, name, *d.Schedule)
		}
		if err != nil {
			o.endScheduled(name, messageOf(err))
		}
	}
}

func (o *Office) runScheduled(ctx context.Context, name string, s schedule) error {
	if s.Approved != o.Routines.Store.Mark(name) {
		return refuse(o.Words.Text("The routine was changed after its schedule was turned on, so it did not run. Read its steps, and turn the schedule on again."))
	}
	call := o.call(broker.ActionRun, name)
	call.Rows = cmp.Or(s.Path, o.rowsOf(name))
	if s.Path != "" {
		// The page shows the rows of the latest run.
		data, err := routine.ReadFile(s.Path)
		if err == nil {
			err = o.keepFile(name, filepath.Base(s.Path), data)
		}
		if call.Rows = o.rowsOf(name); err != nil {
			return err
		}
	}
	return o.start(ctx, call, func(result broker.Result, err error) {
		switch {
		case ctx.Err() != nil:
			// The next host tells of it.
		case err == nil && result.Unfinished:
			o.endScheduled(name, o.Words.Text("Some rows are not done, and wait for you."))
		default:
			o.endScheduled(name, messageOf(err))
		}
	})
}

// endScheduled keeps a trouble until the person has seen it, since a notification may be missed.
func (o *Office) endScheduled(name, trouble string) {
	browser := o.Routines.Executor.Browser()
	browser.Dropped("the end of a scheduled run", o.changeDesk(name, func(d *desk) { d.Running, d.Trouble = false, trouble }))
	if trouble != "" {
		browser.Fire("notify", name, o.Words.Sprintf("The routine «%s» did not finish", name), trouble)
	}
	o.Changed()
}

// Troubled lists the routines whose scheduled run did not finish, unless the person has seen that.
func (o *Office) Troubled() (names []string) {
	for _, name := range o.Routines.Store.Names() {
		if d, _ := o.readDesk(name); d.Trouble != "" {
			names = append(names, name)
		}
	}
	return names
}
