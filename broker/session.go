package broker

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"
)

// noticePatience is how long a call may hold a tab for a client that has stopped reading.
const noticePatience = time.Second

// session is a host's side of one connection.
type session struct {
	handler Handler
	outbox  *outbox
	end     context.CancelFunc
	workers sync.WaitGroup

	mu      sync.Mutex
	running map[uint64]context.CancelFunc
	// overdue closes when the notice that last outlasted its call's patience is written.
	overdue <-chan struct{}
}

func serveSession(ctx context.Context, pipe io.ReadWriteCloser, handler Handler) {
	ctx, end := context.WithCancel(ctx)
	s := &session{handler: handler, outbox: newOutbox(), end: end, running: map[uint64]context.CancelFunc{}}
	defer handler.Close()
	defer s.workers.Wait()
	defer end()
	s.workers.Go(func() {
		<-ctx.Done()
		_ = pipe.Close()
	})
	s.workers.Go(func() {
		s.outbox.drain(pipe, ctx.Done())
		end()
	})

	reader := bufio.NewReader(pipe)
	for ctx.Err() == nil {
		m, err := readMessage(reader, maxCallBytes)
		switch {
		case err != nil:
			return
		case m.Type == typeCall:
			s.begin(ctx, m)
		case m.Type == typeCancel:
			s.cancel(m.ID)
		}
	}
}

func (s *session) begin(ctx context.Context, m message) {
	ctx, cancel := context.WithCancel(ctx)
	s.mu.Lock()
	s.running[m.ID] = cancel
	s.mu.Unlock()

	var announced atomic.Bool
	call := *m.Call
	call.AnnounceInput = func(waiting context.Context) error {
		if err := ctx.Err(); err != nil {
			return err
		}
		// By then the caller has reported a timeout, and has said whether input was sent.
		if m.Deadline != 0 && time.Now().UnixMilli() >= m.Deadline {
			return Errorf(Timeout, "the call's time ran out. %s", InputNote(announced.Load()))
		}
		if announced.Load() {
			return nil
		}
		err := s.announceInput(ctx, waiting, m.ID)
		if err == nil {
			announced.Store(true)
		}
		return err
	}

	call.TellProgress = func(progress Progress) {
		// The next one replaces one that is lost.
		if frame, err := encodeFrame(message{Type: typeProgress, ID: m.ID, Progress: &progress}, maxReplyBytes); err == nil {
			s.outbox.post(frame)
		}
	}

	var work func() (Result, error)
	result, err := surviving(func() (Result, error) {
		work = s.handler.Begin(ctx, call)
		return Result{}, nil
	})
	s.workers.Go(func() {
		defer s.cancel(m.ID)
		if err == nil {
			result, err = surviving(work)
		}
		s.reply(m.ID, result, err)
	})
}

func (s *session) cancel(id uint64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if cancel := s.running[id]; cancel != nil {
		cancel()
		delete(s.running, id)
	}
}

func (s *session) announceInput(call, waiting context.Context, id uint64) error {
	notReading := Errorf(Busy, "this client has not read its earlier answers yet. Call again. %s", InputNote(false))
	if s.stalled() {
		return notReading
	}
	written, ok := s.outbox.notify(typeInput, id)
	if !ok {
		return notReading
	}
	patience := time.NewTimer(noticePatience)
	defer patience.Stop()
	select {
	case <-written:
		return nil
	case <-call.Done():
		return call.Err()
	case <-waiting.Done():
		return waiting.Err()
	case <-patience.C:
		s.mu.Lock()
		defer s.mu.Unlock()
		s.overdue = written
		return notReading
	}
}

// stalled spares each of a stopped client's queued calls a wait of its own.
func (s *session) stalled() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	select {
	case <-s.overdue:
		return false
	default:
		return s.overdue != nil
	}
}

func (s *session) reply(id uint64, result Result, failure error) {
	reply := message{Type: typeReply, ID: id, Result: &result}
	if failure != nil {
		reply.Error = AsError(failure)
	}
	frame, err := encodeFrame(reply, maxReplyBytes)
	if err != nil {
		s.reply(id, Result{TabID: result.TabID}, err)
		return
	}
	if _, ok := s.outbox.post(frame); !ok {
		s.end()
	}
}

// surviving turns a panic into an error, so that one call's bug does not end every client's host.
func surviving(work func() (Result, error)) (result Result, err error) {
	defer func() {
		if fault := recover(); fault != nil {
			_, _ = os.Stderr.Write(debug.Stack())
			err = fmt.Errorf("internal error in the host: %v. Look at the page before repeating the call", fault)
		}
	}()
	return work()
}
