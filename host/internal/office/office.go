// Package office does the work of the extension's page of routines, on which a person records, runs and schedules jobs with no agent.
package office

import (
	"context"
	"encoding/json"
	"sync"
	"time"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/routine"
	"yandex-browser-mcp/host/internal/step"
	"yandex-browser-mcp/internal/history"
	"yandex-browser-mcp/internal/sentence"
)

// Office serves the page. Its runs go on when the page is closed.
type Office struct {
	Routines *routine.Service
	History  history.Folder
	Words    sentence.Words
	// Folders are where a routine's steps may read and write files.
	Folders broker.Folders
	// Profile is the id of this browser, in which the schedules that were turned on in it run.
	Profile func() string
	// Progress is told of every run, and Changed that the page has something new to show.
	Progress func(broker.Progress)
	Changed  func()

	mu sync.Mutex
	// jobs are by a routine's name.
	jobs      map[string]*job
	recording *recording
	draft     *draft
	working   sync.WaitGroup
}

// request has the parameters of every method.
type request struct {
	Name, FileName, Query, Column, Check, Key string
	Data                                      []byte
	Columns                                   []string
	TabID, Offset, Row, Line                  int
	On, Remove                                bool
	// Mode is one, rest or failed for a run, and enter, mark or leave for its Row.
	Mode     string
	Schedule *schedule
}

// Answer does what the page asks for. Work that takes long goes on until ctx ends.
func (o *Office) Answer(ctx context.Context, method string, params json.RawMessage) (any, error) {
	var r request
	if err := json.Unmarshal(params, &r); err != nil {
		return nil, broker.Errorf(broker.BadArgument, "the page's request cannot be read: %v.", err)
	}
	questions := map[string]func(context.Context, request) (any, error){
		"view": o.view, "rows": o.rows, "report": o.report, "history": o.findHistory,
	}
	if ask := questions[method]; ask != nil {
		return ask(ctx, r)
	}
	orders := map[string]func(context.Context, request) error{
		"file": o.takeFile, "run": o.startRun, "stop": o.stopRun, "schedule": o.setSchedule, "seen": o.dismiss, "edit": o.edit, "delete": o.delete,
		"record": o.record, "endRecording": o.endRecording, "saveDraft": o.saveDraft, "dropDraft": o.dropDraft, "unneeded": o.setUnneeded,
		"turnHistory":  func(context.Context, request) error { return o.History.Turn(r.On) },
		"clearHistory": func(context.Context, request) error { return o.History.Forget(time.Now().Add(history.Kept)) },
	}
	if orders[method] == nil {
		return nil, broker.Errorf(broker.BadArgument, "the host has no %.40q for the page. Reload the extension.", method)
	}
	defer o.Changed()
	return nil, orders[method](ctx, r)
}

func (o *Office) origin() step.Origin {
	return step.Origin{Announce: func(context.Context) error { return nil }}
}

// call is a request that the person makes.
func (o *Office) call(action, name string) routine.Call {
	return routine.Call{Origin: o.origin(), Routine: broker.Routine{Action: action, Name: name, ByPerson: true, Russian: o.Words.IsRussian(), Folders: o.Folders}}
}

// refuse takes words that have been translated.
func refuse(message string) error { return &broker.Error{Code: broker.BadArgument, Message: message} }

func messageOf(err error) string {
	if err == nil {
		return ""
	}
	return broker.AsError(err).Message
}

const historyPage = 200

type historyLine struct {
	At   int64  `json:"at"`
	Who  string `json:"who"`
	Site string `json:"site"`
	What string `json:"what"`
}

func (o *Office) findHistory(_ context.Context, r request) (any, error) {
	entries, err := o.History.Find(o.Words, time.Time{}, r.Query, r.Offset+historyPage+1)
	found := struct {
		On    bool          `json:"on"`
		More  bool          `json:"more"`
		Lines []historyLine `json:"lines"`
	}{On: o.History.IsOn(), More: len(entries) > r.Offset+historyPage, Lines: []historyLine{}}
	for _, entry := range entries[:min(len(entries), r.Offset+historyPage)] {
		found.Lines = append(found.Lines, historyLine{entry.At.UnixMilli(), entry.Who(o.Words), entry.Site, entry.What(o.Words)})
	}
	return found, err
}
