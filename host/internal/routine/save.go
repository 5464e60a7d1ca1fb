package routine

import (
	"cmp"
	"context"
	"maps"
	"os"
	"slices"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/routine/journal"
	"yandex-browser-mcp/host/internal/routine/recipe"
	"yandex-browser-mcp/host/internal/routine/verdict"
	"yandex-browser-mcp/host/internal/step/template"
	"yandex-browser-mcp/internal/table"
	"yandex-browser-mcp/internal/value"
)

// save makes a routine of the client's last calls and the steps given, and shows it as it was understood.
func (s *Service) save(ctx context.Context, call Call) (string, error) {
	name, exists, err := s.Store.resolve(call.Name)
	if err != nil {
		return "", err
	}
	draft := recipe.Draft{Routine: call.Routine, Spellings: call.Spellings, Look: func(targets []string) ([]broker.Element, broker.Visit, error) { return s.look(ctx, call, targets) }}
	if draft.Name = name; exists {
		draft.Saved, _ = s.Store.Load(name) // one that cannot be read can only be replaced
	}
	built, err := draft.Build()
	if err != nil {
		return "", err
	}
	if err := os.MkdirAll(string(s.Store), 0o700); err != nil {
		return "", journal.DiskError(err)
	}
	unlock, err := s.Store.lock(name)
	if err != nil {
		return "", err
	}
	defer unlock()
	if _, err := os.Lstat(s.Store.Path(name, routineExt)); err == nil && !call.Overwrite && !built.Amends {
		return "", broker.Errorf(broker.Denied, "the routine %q exists. Choose another name, or pass overwrite: true.", name)
	}
	// The example goes first: a routine that could run without it would enter that row again.
	remark, err := s.Store.remember(built, draft.Saved)
	if err == nil {
		err = s.Store.write(built.Routine)
	}
	return joinLines("saved "+built.String(), remark), err
}

func (s *Service) look(ctx context.Context, call Call, targets []string) ([]broker.Element, broker.Visit, error) {
	tabID := cmp.Or(call.TabID, call.Origin.Caller.CurrentTab)
	if s.Executor == nil || tabID == 0 {
		return nil, broker.Visit{}, nil
	}
	request := broker.DescribeTargets{Common: broker.Common{TabID: tabID}, Targets: targets}
	event := s.Executor.Begin(ctx, call.Origin, request.Tool(), template.Encode(request, ""))()
	return event.Result.Elements, *cmp.Or(event.Result.Visit, &broker.Visit{}), event.Err()
}

// remember tells the journal what the client has entered already, and returns a line on that.
func (s Store) remember(built recipe.Built, before *recipe.Routine) (remark string, err error) {
	j, err := journal.Open(s.Path(built.Name, journalExt))
	if err != nil {
		return "", err
	}
	defer j.Close()
	if before == nil || string(template.Encode(before.Steps, "")) != string(template.Encode(built.Steps, "")) {
		j.Notes.Evidence = verdict.Unproven
	}
	if built.ByHand != nil {
		if err := j.AddByHand(built.ByHand); err != nil {
			return "", err
		}
	}
	switch lines := built.Example.Lines; {
	case len(built.Columns()) == 0 || !built.Alters():
	case len(lines) > 0:
		example := &table.Table{Header: slices.Sorted(maps.Keys(lines[0]))}
		for _, line := range lines {
			var row table.Row
			for _, column := range example.Header {
				row.Cells = append(row.Cells, value.Parse(line[column]))
			}
			example.Rows = append(example.Rows, row)
		}
		sheet := newSheet(built.Routine, example)
		sheet.records = []*record{{rows: example.Rows}}
		state, err := j.AddExample(keyingOf(built.Routine), sheet.forJournal(), built.Example.Unsure)
		if remark = "The example's row counts as done."; !state.IsDone() {
			remark = "The example's row was not seen to go in, so it counts as unknown: a run lists it, and waits for redo or done."
		}
		return remark, cmp.Or(err, j.Save())
	case !built.Amends && built.Exists == nil:
		remark = "Every row that this routine has not run yet will run. If you have entered one by hand, save again with its values and overwrite."
	}
	if before == nil {
		return remark, nil
	}
	return remark, j.Save()
}

func keyingOf(r *recipe.Routine) journal.Keying {
	keying := journal.Keying{Columns: r.Columns()}
	for _, column := range keying.Columns {
		if table.IndexOf(r.Key, column) >= 0 {
			keying.Key = append(keying.Key, column)
		}
		if r.IsSecret(column) {
			keying.Secret = append(keying.Secret, column)
		}
	}
	return keying
}
