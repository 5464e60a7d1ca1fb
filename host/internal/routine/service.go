package routine

import (
	"context"
	"strings"
	"sync"
	"time"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/page/extract"
	"yandex-browser-mcp/host/internal/routine/stage"
	"yandex-browser-mcp/host/internal/step"
	"yandex-browser-mcp/internal/i18n"
)

const (
	// callTime leaves a margin to the minute after which most clients give a call up, and lastMoment is for a row that hangs.
	callTime   = 45 * time.Second
	lastMoment = 54 * time.Second
	// tableKept is how long a page's rows wait for the call that goes on with them.
	tableKept = 10 * time.Minute
)

var errNeedsBrowser = broker.Errorf(broker.NotConnected, "the routine needs its browser.")

// Service does what browser_routine and the routine command ask for.
type Service struct {
	Store Store
	// Executor is nil outside a host, where only what needs no page can be done.
	Executor *step.Executor
	// Language is the browser's, in which the reports of an agent's runs are written.
	Language i18n.Language

	mu sync.Mutex
	// memories are by a routine's name in small letters.
	memories map[string]*memory
}

// memory is what one run of a routine leaves to the next. Whoever holds the routine's lock may use its trail and table.
type memory struct {
	// stopping ends when the latest run is asked to stop, and ended when it has.
	stopping context.Context
	ended    chan struct{}

	trail    stage.Trail
	trailTab int
	// table is the page's rows, as read for the request that tableOf stands for.
	table     extract.PageTable
	tableOf   string
	tableTime time.Time
}

// Call is one request, and who made it.
type Call struct {
	broker.Routine
	Origin   step.Origin
	Progress func(broker.Progress)
	// Limit, if set, is the most records that a run enters. With OnlyNamed, it enters none but those of Redo.
	Limit     int
	OnlyNamed bool
	// LeaveOut names held rows that are not to be entered.
	LeaveOut []string
	// Spellings are for a save, by column, where the example shows none.
	Spellings map[string]string
	// CheckUnused, if set, may refuse a file for the columns whose values would not be entered.
	CheckUnused func(columns []string) error
	// Outcomes, if set, is told how the rows stand after a run.
	Outcomes func(Outcomes)
}

// Answer may give a Result together with an error. A run stops when ctx ends, after the row that is under way.
func (s *Service) Answer(ctx context.Context, call Call) (result broker.Result, err error) {
	switch call.Action {
	case broker.ActionHelp:
		result.Body = help
	case broker.ActionList:
		result.Body = s.Store.list()
	case broker.ActionShow:
		result.Body, err = s.Store.show(call.Name)
	case broker.ActionDelete:
		result.Body, err = s.Store.delete(call.Name)
	case broker.ActionSave:
		if result.Body, err = s.save(ctx, call); err == nil && s.Executor != nil {
			result.TabID = call.TabID
		}
	case broker.ActionRun, broker.ActionTally:
		return s.runInTime(ctx, call)
	default:
		err = refuse("a routine has no action %.40q; the host may be older than the server. Restart the browser.", call.Action)
	}
	return result, err
}

func (s *Service) memoryOf(name string) *memory {
	s.mu.Lock()
	defer s.mu.Unlock()
	name = strings.ToLower(strings.TrimSpace(name))
	if s.memories == nil {
		s.memories = map[string]*memory{}
	}
	if s.memories[name] == nil {
		s.memories[name] = &memory{}
	}
	return s.memories[name]
}

// awaitStopping waits for a run whose caller has gone, and which is only finishing its row.
func (s *Service) awaitStopping(ctx context.Context, m *memory, giveUp <-chan time.Time) bool {
	s.mu.Lock()
	stopping, ended := m.stopping, m.ended
	s.mu.Unlock()
	if stopping == nil || stopping.Err() == nil {
		return true
	}
	select {
	case <-ended:
		return true
	case <-giveUp:
	case <-ctx.Done():
	}
	return false
}

// runInTime answers an agent before its client gives up, even if a row is still under way.
func (s *Service) runInTime(ctx context.Context, call Call) (broker.Result, error) {
	r := &run{Call: call, memory: s.memoryOf(call.Name)}
	var giveUp <-chan time.Time
	if !call.ByPerson {
		giveUp, r.deadline = time.After(lastMoment), time.Now().Add(callTime)
		if limit := time.Duration(call.TimeoutMs) * time.Millisecond; limit > 0 && limit < callTime {
			r.deadline = time.Now().Add(limit)
		}
	}
	if !s.awaitStopping(ctx, r.memory, giveUp) {
		return broker.Result{Body: "a row is still under way\n" + callAgain, Unfinished: true}, nil
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	ended := make(chan struct{})
	r.locked = func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		r.memory.stopping, r.memory.ended = ctx, ended
	}
	var result broker.Result
	var err error
	go func() {
		defer close(ended)
		defer func() {
			// The journal has the row as begun, and the host goes on serving the others.
			if fault := recover(); fault != nil {
				err = broker.Errorf(broker.Detached, "the run broke down: %v. Run again to see how its rows stand.", fault)
			}
		}()
		result, err = r.perform(ctx, s)
	}()
	select {
	case <-ended:
		return result, err
	case <-giveUp:
		tally := ""
		if latest := r.tally.Load(); latest != nil {
			tally = *latest + "\n"
		}
		return broker.Result{Body: tally + "a row is still under way\n" + callAgain, Unfinished: true}, nil
	}
}
