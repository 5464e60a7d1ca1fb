package mcpstdio

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/internal/document"
	"yandex-browser-mcp/internal/logfile"
	"yandex-browser-mcp/internal/routine"
)

// maxWorkbookReportRows keeps the reading and writing of a report, which each call does, to a few seconds.
const maxWorkbookReportRows = 20_000

// RoutineRun asks for a saved routine to be run.
type RoutineRun struct {
	Name string
	// Rows is a CSV or XLSX file. Without one, Values are the only row.
	Rows   string
	Values map[string]string
	// TabID is 0 to open the routine's start in a new tab.
	TabID  int
	DryRun bool
	// Redo holds row numbers, ranges of them, "failed" or "all".
	Redo  []string
	Pause time.Duration
	// Report is a CSV or XLSX file to write. One of the same rows is continued, and any other file needs Overwrite.
	Report    string
	Overwrite bool
	// Progress, which may be nil, is told how many rows need no more running.
	Progress func(settled, total int)
}

// RunRoutine runs a routine to its end, or until ctx ends and the row under way is over, and says how it stands.
// Rows and Report are the person's own choice, so the file rules apply only to the steps. The text may come with an error.
func RunRoutine(ctx context.Context, options Options, client string, order RoutineRun) (text string, allDone bool, err error) {
	log, logFile := logfile.Open(options.Home, "routine")
	defer logFile.Close()
	s := newServer(options, log)
	defer s.browsers.close()
	for _, path := range []*string{&order.Rows, &order.Report} {
		if *path == "" {
			continue
		}
		if *path, err = filepath.Abs(expandHome(*path)); err == nil {
			*path, err = resolveLinks(*path)
		}
		if err != nil {
			return "", false, badArgument("a path cannot be used: %v.", err)
		}
	}
	rows := &rowSender{tabID: order.TabID, routineCall: routineCall{
		server: s,
		checks: planner{tools: s.tools, files: &fileRules{folders: s.folders, roots: func() ([]string, error) { return nil, nil }}},
		routes: router{browsers: s.browsers, options: options, caller: broker.Caller{Name: client}},
	}}
	preview, summary, err := rows.run(ctx, order, time.Time{})
	if summary == nil {
		return preview, err == nil, err
	}
	// After a stop the tab shows why. If it cannot be closed, it is only a tab.
	if rows.opened && summary.Stop == nil {
		_, _, _ = rows.send(context.WithoutCancel(ctx), func(on broker.Common) broker.Request { return broker.Close{Common: on} })
	}
	return joinLines(summary.Text(false), reportLine(order)), summary.AllDone(), summary.Stop
}

// run returns the preview of a dry run, or the summary of a real one. Its paths have been checked.
func (r *rowSender) run(ctx context.Context, order RoutineRun, deadline time.Time) (string, *routine.Summary, error) {
	store := r.server.routines()
	saved, err := store.Load(order.Name)
	if err == nil {
		err = r.checkSteps(saved)
	}
	if err != nil {
		return "", nil, err
	}
	table, err := readTable(ctx, order, saved.Columns())
	if err != nil {
		return "", nil, err
	}
	job, err := store.Prepare(saved, table)
	if err != nil {
		return "", nil, err
	}
	defer job.Close()
	report, err := openReport(ctx, order, job)
	if err != nil {
		return "", nil, err
	}
	if order.DryRun {
		preview, err := job.Preview(order.Redo)
		return preview, nil, err
	}
	r.start = saved.Start
	summary, err := job.Run(ctx, r, routine.Options{Redo: order.Redo, Pause: order.Pause, Deadline: deadline, Report: report, Progress: order.Progress})
	return "", summary, err
}

// checkSteps refuses what an edit may have broken, before any row is spent on it.
func (c routineCall) checkSteps(saved *routine.Routine) error {
	for i, step := range saved.Steps {
		raw, err := marshal(step.Args)
		var args arguments
		if err == nil {
			args, err = c.parseStep(step.Tool, raw)
		}
		if err != nil {
			return badArgument("%s: step %d: %s", c.server.routines().Path(saved), i+1, broker.AsError(err).Message)
		}
		// A client may have to be asked for its folders, which begins the call anew.
		if len(args.given("path", "paths", "file")) > 0 {
			if _, err := c.checks.files.roots(); err != nil {
				return err
			}
		}
	}
	return nil
}

func readTable(ctx context.Context, order RoutineRun, columns []string) (*routine.Table, error) {
	if order.Rows == "" {
		return routine.OneRow(order.Values, columns)
	}
	if len(order.Values) > 0 {
		return nil, badArgument("a file of rows and one row's values cannot be combined. Give one of them.")
	}
	sheets, err := readSheets(ctx, order.Rows)
	if err != nil {
		return nil, err
	}
	return routine.NewTable(sheets, columns)
}

func readSheets(ctx context.Context, path string) ([]document.Sheet, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, broker.Errorf(broker.NotFound, "there is no file %q. Check the path.", path)
	case err != nil:
		return nil, unusablePath(path, err)
	case !info.Mode().IsRegular():
		return nil, badArgument("%q is not a file. Name a CSV or XLSX file.", path)
	}
	if err := document.CheckSize(info.Size()); err != nil {
		return nil, err
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, unusablePath(path, err)
	}
	return document.ReadSheets(ctx, data)
}

// openReport returns nil if no report is asked for.
func openReport(ctx context.Context, order RoutineRun, job *routine.Job) (*routine.Report, error) {
	path, encode := order.Report, document.WriteXLSX
	switch extension := strings.ToLower(filepath.Ext(path)); {
	case path == "":
		return nil, nil
	case extension == ".csv":
		encode = func(rows [][]string) ([]byte, error) { return document.WriteCSV(rows, listSeparator()) }
	case extension != ".xlsx":
		return nil, badArgument("the report's name must end in .csv or .xlsx.")
	case job.Rows() > maxWorkbookReportRows:
		return nil, broker.Errorf(broker.TooLarge, "an XLSX report has up to %d rows. Ask for a CSV one.", maxWorkbookReportRows)
	}
	unsaved := func(err error) error {
		return broker.Errorf(broker.Denied, "the report %q cannot be saved: %v. Close it if it is open, or choose another path.", path, err)
	}
	report := routine.NewReport(func(rows [][]string) error {
		data, err := encode(rows)
		if err == nil {
			err = writeWhole(path, data, true)
		}
		if err != nil {
			return unsaved(err)
		}
		return nil
	})
	existing, err := os.Stat(path)
	if err == nil {
		if rows, err := os.Stat(order.Rows); err == nil && os.SameFile(rows, existing) {
			return nil, badArgument("the report would replace the file of rows. Give it another name.")
		}
		sheets, _ := readSheets(ctx, path) // what cannot be read is no report
		if !report.Continue(sheets, job) && !order.Overwrite {
			return nil, fileExists(path)
		}
	}
	// A report that cannot be written should say so while nothing is lost by it.
	if !order.DryRun {
		if err := tryWriting(path, existing != nil); err != nil {
			return nil, unsaved(err)
		}
	}
	return report, nil
}

// tryWriting leaves the file as it is. Windows refuses one that Excel has open.
func tryWriting(path string, exists bool) error {
	if !exists {
		if err := writeWhole(path, nil, false); err != nil {
			return err
		}
		return os.Remove(path)
	}
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	return file.Close()
}
