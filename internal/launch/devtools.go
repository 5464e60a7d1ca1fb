package launch

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"sync"
	"sync/atomic"
)

var errExited = errors.New("the browser has exited")

// devtools speaks the DevTools protocol over the browser's pipe: JSON messages, each ended by a zero byte.
type devtools struct {
	commands, replies *os.File
	lastID            atomic.Int64
	waiting           sync.Map // of id to chan reply
	expected          sync.Map // of event to chan struct{}
	ended             chan struct{}
}

type command struct {
	ID      int64  `json:"id"`
	Session string `json:"sessionId,omitempty"`
	Method  string `json:"method"`
	Params  any    `json:"params,omitempty"`
}

type event struct {
	Session string `json:"sessionId"`
	Method  string `json:"method"`
}

// reply is an event if it has no ID.
type reply struct {
	event
	ID     int64           `json:"id"`
	Result json.RawMessage `json:"result"`
	Error  *struct {
		Message string `json:"message"`
	} `json:"error"`
}

func newDevtools(commands, replies *os.File) *devtools {
	d := &devtools{commands: commands, replies: replies, ended: make(chan struct{})}
	go d.read()
	return d
}

// Call sends a command to a session, or to the browser if that is empty. params and result may be nil.
func (d *devtools) Call(ctx context.Context, session, method string, params, result any) error {
	id := d.lastID.Add(1)
	text, err := json.Marshal(command{ID: id, Session: session, Method: method, Params: params})
	if err != nil {
		return err
	}
	answered := make(chan reply, 1)
	d.waiting.Store(id, answered)
	defer d.waiting.Delete(id)
	if _, err := d.commands.Write(append(text, 0)); err != nil {
		return errExited
	}
	select {
	case answer := <-answered:
		if answer.Error != nil {
			return fmt.Errorf("%s: %s", method, answer.Error.Message)
		}
		if result == nil {
			return nil
		}
		return json.Unmarshal(answer.Result, result)
	case <-d.ended:
		return errExited
	case <-ctx.Done():
		return fmt.Errorf("%s: %w", method, ctx.Err())
	}
}

// Expect returns a channel that is closed when the session next sends that event.
func (d *devtools) Expect(session, method string) <-chan struct{} {
	arrived, _ := d.expected.LoadOrStore(event{session, method}, make(chan struct{}))
	return arrived.(chan struct{})
}

func (d *devtools) read() {
	defer close(d.ended)
	reader := bufio.NewReader(d.replies)
	for {
		text, err := reader.ReadBytes(0)
		if err != nil {
			return
		}
		var answer reply
		if json.Unmarshal(text[:len(text)-1], &answer) != nil {
			continue
		}
		if answered, ok := d.waiting.LoadAndDelete(answer.ID); ok {
			answered.(chan reply) <- answer
		} else if arrived, ok := d.expected.LoadAndDelete(answer.event); ok {
			close(arrived.(chan struct{}))
		}
	}
}

func (d *devtools) closePipe() {
	_ = d.commands.Close()
	_ = d.replies.Close()
}
