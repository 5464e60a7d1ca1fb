// Package relay is the host's end of its link to the extension: calls out, replies and events in.
package relay

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"sync"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/cdp"
	"yandex-browser-mcp/host/internal/nativemsg"
)

const outboxSize = 4096

// Message is anything that the extension sends. Which fields are set depends on Type.
type Message struct {
	Type string `json:"type"`

	ID     int64           `json:"id"`
	Result json.RawMessage `json:"result"`
	Error  string          `json:"error"`

	TabID       int             `json:"tabId"`
	Tab         cdp.Tab         `json:"tab"`
	OldTabID    int             `json:"oldTabId"`
	SourceTabID int             `json:"sourceTabId"`
	SessionID   string          `json:"sessionId"`
	Method      string          `json:"method"`
	Params      json.RawMessage `json:"params"`
	Reason      string          `json:"reason"`
	URL         string          `json:"url"`
	Message     string          `json:"message"`
	Done        bool            `json:"done"`

	Protocol    int    `json:"protocol"`
	Version     string `json:"version"`
	ExtensionID string `json:"extensionId"`
	Browser     struct {
		Kind    string `json:"kind"`
		Version string `json:"version"`
	} `json:"browser"`
	Settings json.RawMessage `json:"settings"`
	Language string          `json:"language"`
	Secrets  []string        `json:"secrets"`
}

// Link is a cdp.Conn, and is safe for concurrent use.
type Link struct {
	log    *slog.Logger
	reader *nativemsg.Reader
	writer *nativemsg.Writer
	// outbox keeps a browser that has stopped reading from holding callers past their deadlines.
	outbox chan []byte
	closed chan struct{}

	mu      sync.Mutex
	lastID  int64
	waiting map[int64]chan Message
}

// New makes a Link on the browser's pipes. Nothing moves until Run.
func New(in io.Reader, out io.Writer, log *slog.Logger) *Link {
	return &Link{
		log:     log,
		reader:  nativemsg.NewReader(in),
		writer:  nativemsg.NewWriter(out),
		outbox:  make(chan []byte, outboxSize),
		closed:  make(chan struct{}),
		waiting: map[int64]chan Message{},
	}
}

// Run reads until the browser closes the pipe. handle gets every message but replies, in
// order and before any later reply is delivered. It must not block.
func (l *Link) Run(handle func(Message)) error {
	defer close(l.closed)
	go l.write()
	for {
		data, err := l.reader.Next()
		switch {
		case errors.Is(err, nativemsg.ErrTooLarge):
			l.log.Warn("skipped a message from the browser that is too large")
			continue
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		}
		var message Message
		if err := json.Unmarshal(data, &message); err != nil {
			// An extension of another version may give a known field another type.
			if _, mistyped := errors.AsType[*json.UnmarshalTypeError](err); !mistyped {
				return fmt.Errorf("the browser sent a message that is not JSON: %w", err)
			}
		}
		if message.Type != "reply" {
			handle(message)
		} else if reply := l.take(message.ID); reply != nil {
			reply <- message
		}
	}
}

func (l *Link) write() {
	for {
		select {
		case data := <-l.outbox:
			// A pipe that cannot be written is about to end the reader too.
			if l.writer.Send(data) != nil {
				l.log.Warn("cannot write to the browser")
			}
		case <-l.closed:
			return
		}
	}
}

// Send queues a message that has no reply.
func (l *Link) Send(message any) error {
	var data bytes.Buffer
	encoder := json.NewEncoder(&data)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(message); err != nil {
		return err
	}
	select {
	case l.outbox <- bytes.TrimSpace(data.Bytes()):
		return nil
	default:
		return broker.Errorf(broker.Busy, "the browser is not taking commands. Wait a moment, or restart it.")
	}
}

type call struct {
	Type string `json:"type"`
	ID   int64  `json:"id,omitempty"`
	Name string `json:"name"`
	Args []any  `json:"args"`
}

type pending struct {
	link  *Link
	id    int64
	reply chan Message
	err   error
}

// Start sends a call. Calls start in the browser in the order of Start and Fire.
func (l *Link) Start(name string, args ...any) cdp.Pending {
	pending := &pending{link: l, reply: make(chan Message, 1)}
	l.mu.Lock()
	l.lastID++
	pending.id = l.lastID
	l.waiting[pending.id] = pending.reply
	l.mu.Unlock()
	pending.err = l.Send(call{Type: "call", ID: pending.id, Name: name, Args: append([]any{}, args...)})
	return pending
}

// Fire sends a call whose outcome does not matter.
func (l *Link) Fire(name string, args ...any) {
	if err := l.Send(call{Type: "call", Name: name, Args: append([]any{}, args...)}); err != nil {
		l.log.Warn("a call was not sent", "method", name, "error", err)
	}
}

// Wait decodes the call's result into result, which may be nil.
func (p *pending) Wait(ctx context.Context, result any) error {
	defer p.link.take(p.id)
	if p.err != nil {
		return p.err
	}
	select {
	case reply := <-p.reply:
		return decode(reply, result)
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-p.link.closed:
		return broker.Errorf(broker.Detached, "the browser closed the connection.")
	}
}

func decode(reply Message, result any) error {
	switch {
	case reply.Error == string(broker.TooLarge):
		return broker.Errorf(broker.TooLarge, "the browser's answer is over 64 MiB. Ask for a smaller part.")
	case reply.Error != "":
		// chrome.debugger wraps the protocol's errors in JSON.
		var wrapped struct{ Message, Data string }
		if json.Unmarshal([]byte(reply.Error), &wrapped) != nil || wrapped.Message == "" {
			return &cdp.Refusal{Message: reply.Error}
		}
		if wrapped.Data != "" {
			wrapped.Message += ": " + wrapped.Data
		}
		return &cdp.Refusal{Message: wrapped.Message}
	case result == nil || len(reply.Result) == 0:
		return nil
	}
	return json.Unmarshal(reply.Result, result)
}

func (l *Link) take(id int64) chan Message {
	l.mu.Lock()
	defer l.mu.Unlock()
	reply := l.waiting[id]
	delete(l.waiting, id)
	return reply
}
