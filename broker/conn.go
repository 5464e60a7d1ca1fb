package broker

import (
	"bufio"
	"context"
	"errors"
	"io"
	"sync"
	"sync/atomic"
)

// ErrUndelivered ends a call whose host was gone before the request could be written, so that it
// is safe to send it to the next host.
var ErrUndelivered error = Errorf(Detached, "the connection to the browser was lost; it comes back by itself. %s", InputNote(false))

// keptProgress is how many reports wait for a caller that is slow to take them.
const keptProgress = 16

// Conn is a connection to one host. It is safe for concurrent use.
type Conn struct {
	pipe    io.ReadWriteCloser
	outbox  *outbox
	done    chan struct{}
	workers sync.WaitGroup
	lastID  atomic.Uint64

	mu      sync.Mutex
	pending map[uint64]*Pending
}

// Pending is a call that is on its way. Its Wait must be called, once.
type Pending struct {
	conn      *Conn
	id        uint64
	inputSent atomic.Bool
	written   <-chan struct{}
	reply     chan message
	progress  chan Progress
}

func newConn(pipe io.ReadWriteCloser) *Conn {
	c := &Conn{pipe: pipe, outbox: newOutbox(), done: make(chan struct{}), pending: map[uint64]*Pending{}}
	// Only the reader ends a connection: an input notice may still be unread when a write fails.
	c.workers.Go(c.read)
	c.workers.Go(func() { c.outbox.drain(pipe, c.done) })
	return c
}

// Call sends a request and waits for its answer. A Result may come with an error.
func (c *Conn) Call(ctx context.Context, caller Caller, request Request) (Result, error) {
	pending, err := c.Start(ctx, caller, request)
	if err != nil {
		return Result{}, err
	}
	return pending.Wait(ctx)
}

// Start sends a request without waiting. Requests reach the host in the order in which they start,
// and the host sends no input for one after ctx's deadline.
func (c *Conn) Start(ctx context.Context, caller Caller, request Request) (*Pending, error) {
	if ctx.Err() != nil {
		return nil, abandoned(ctx, false)
	}
	args, err := appendJSON(nil, request)
	if err != nil {
		return nil, Errorf(BadArgument, "the arguments are not valid JSON: %v", err)
	}
	if len(args) > MaxRequestBytes {
		return nil, Errorf(TooLarge, "the request is over the limit of %d MiB. Send it in smaller parts.", MaxRequestBytes>>20)
	}
	pending := &Pending{conn: c, id: c.lastID.Add(1), reply: make(chan message, 1), progress: make(chan Progress, keptProgress)}
	call := message{Type: typeCall, ID: pending.id, Call: &Call{Caller: caller, Tool: request.Tool(), Args: args}}
	if deadline, ok := ctx.Deadline(); ok {
		call.Deadline = deadline.UnixMilli()
	}
	frame, err := encodeFrame(call, maxCallBytes)
	if err != nil {
		return nil, err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	var ok bool
	if pending.written, ok = c.outbox.post(frame); !ok {
		return nil, Errorf(Busy, "the browser is not taking requests. Wait for the earlier calls to end.")
	}
	c.pending[pending.id] = pending
	return pending, nil
}

// Wait returns the host's answer. If ctx ends first it cancels the call; the error is then a
// Timeout for a deadline, else the context's own. A lost host is a Detached error.
func (p *Pending) Wait(ctx context.Context) (Result, error) {
	defer func() {
		p.conn.mu.Lock()
		defer p.conn.mu.Unlock()
		delete(p.conn.pending, p.id)
	}()
	select {
	case reply := <-p.reply:
		return reply.outcome()
	case <-ctx.Done():
	case <-p.conn.done:
	}
	select {
	case reply := <-p.reply:
		return reply.outcome()
	case <-p.conn.done:
		// A write that was under way may yet turn out to have succeeded.
		p.conn.workers.Wait()
		select {
		case <-p.written:
		default:
			return Result{}, ErrUndelivered
		}
		return Result{}, Errorf(Detached, "the connection to the browser was lost during the call; it comes back by itself. %s",
			InputNote(p.inputSent.Load()))
	default:
		p.conn.outbox.notify(typeCancel, p.id)
		return Result{}, abandoned(ctx, p.inputSent.Load())
	}
}

// Progress has the host's reports on a long call.
func (p *Pending) Progress() <-chan Progress { return p.progress }

// Stop asks the host to end the call. Wait still gives its answer.
func (p *Pending) Stop() { p.conn.outbox.notify(typeCancel, p.id) }

// InputSent reports whether the host has announced input for this call.
func (p *Pending) InputSent() bool { return p.inputSent.Load() }

func abandoned(ctx context.Context, inputSent bool) error {
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return Errorf(Timeout, "the browser did not answer in time. Check that it is not frozen. %s", InputNote(inputSent))
	}
	return ctx.Err()
}

func (m message) outcome() (Result, error) {
	var result Result
	if m.Result != nil {
		result = *m.Result
	}
	if m.Error != nil {
		return result, m.Error
	}
	return result, nil
}

// Lost reports whether the connection has ended.
func (c *Conn) Lost() bool {
	select {
	case <-c.done:
		return true
	default:
		return false
	}
}

// Close ends the connection, which cancels its calls in the host. It may be called again.
func (c *Conn) Close() error {
	_ = c.pipe.Close()
	c.workers.Wait()
	return nil
}

func (c *Conn) read() {
	defer close(c.done)
	defer func() { _ = c.pipe.Close() }()
	reader := bufio.NewReader(c.pipe)
	for {
		m, err := readMessage(reader, maxReplyBytes)
		if err != nil {
			return
		}
		c.deliver(m)
	}
}

func (c *Conn) deliver(m message) {
	c.mu.Lock()
	defer c.mu.Unlock()
	pending := c.pending[m.ID]
	switch {
	case pending == nil:
	case m.Type == typeInput:
		pending.inputSent.Store(true)
	case m.Type == typeProgress && m.Progress != nil:
		select {
		case pending.progress <- *m.Progress:
		default:
		}
	case m.Type == typeReply:
		delete(c.pending, m.ID)
		pending.reply <- m
	}
}
