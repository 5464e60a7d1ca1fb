package mcpstdio

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/internal/lazy"
)

const (
	maxLineBytes = broker.MaxRequestBytes + 64<<10
	// edgeBytes is how much of each end of an over-long line is searched for its id.
	edgeBytes = 512
	// lastAnswers is how long the end of input waits for answers, for requests piped from a script.
	lastAnswers = 500 * time.Millisecond
)

// transport is MCP's stdio transport. The SDK's own ends the session, with no reply, at a
// malformed line, a byte order mark or a long line, and some clients never restart a server.
type transport struct {
	stdin    *bufio.Reader
	arrivals *arrivals
	incoming chan jsonrpc.Message
	closed   chan struct{}
	close    func()

	writing sync.Mutex
	stdout  io.Writer
	// batched holds the unanswered calls that came in a batch.
	batched map[jsonrpc.ID]*rpcBatch
}

func newTransport(stdin io.Reader, stdout io.Writer, arrivals *arrivals) *transport {
	t := &transport{
		stdin: bufio.NewReaderSize(stdin, 64<<10), stdout: stdout, arrivals: arrivals,
		incoming: make(chan jsonrpc.Message), closed: make(chan struct{}), batched: map[jsonrpc.ID]*rpcBatch{},
	}
	t.close = sync.OnceFunc(func() { close(t.closed) })
	return t
}

// Connect implements mcp.Transport. Its reader ends with stdin, which cannot be interrupted.
func (t *transport) Connect(context.Context) (mcp.Connection, error) {
	go t.readLines()
	return t, nil
}

func (t *transport) SessionID() string { return "" }

func (t *transport) Close() error {
	t.close()
	return nil
}

func (t *transport) Read(ctx context.Context) (jsonrpc.Message, error) {
	select {
	case message := <-t.incoming:
		return message, nil
	case <-t.closed:
		return nil, io.EOF
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (t *transport) Write(_ context.Context, message jsonrpc.Message) error {
	line, err := jsonrpc.EncodeMessage(message)
	if err != nil {
		return err
	}
	t.writing.Lock()
	defer t.writing.Unlock()
	response, isAnswer := message.(*jsonrpc.Response)
	if !isAnswer {
		return t.deliver(line, nil)
	}
	batch := t.batched[response.ID]
	delete(t.batched, response.ID)
	if t.arrivals.answer(response.ID) {
		err = t.deliver(line, batch)
	}
	return errors.Join(err, t.settle(batch))
}

func (t *transport) readLines() {
	defer t.close()
	for {
		line, whole, err := t.readLine()
		if line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte(byteOrderMark))); !whole {
			t.refuseLongLine(line)
		} else if len(line) > 0 {
			t.receiveLine(line)
		}
		if err != nil {
			break
		}
	}
	select {
	case <-t.arrivals.allAnswered():
	case <-time.After(lastAnswers):
	}
}

// readLine returns only the two ends of a line that is too long.
func (t *transport) readLine() (line []byte, whole bool, err error) {
	whole = true
	for {
		piece, err := t.stdin.ReadSlice('\n')
		if line = append(line, piece...); len(line) > maxLineBytes {
			line, whole = append(line[:edgeBytes], line[len(line)-edgeBytes:]...), false
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return line, whole, err
		}
	}
}

func (t *transport) receive(line []byte, batch *rpcBatch) {
	message, err := jsonrpc.DecodeMessage(line)
	if err != nil {
		code := jsonrpc.CodeParseError
		if json.Valid(line) {
			code = jsonrpc.CodeInvalidRequest
		}
		t.refuse(batch, idOf(line), code, "Each line must be one JSON-RPC 2.0 message.")
		return
	}
	if request, ok := message.(*jsonrpc.Request); ok {
		if request.IsCall() && !t.arrivals.add(request) {
			t.refuse(batch, "", jsonrpc.CodeInvalidRequest, "A request with that id is still running.")
			return
		}
		if request.IsCall() && batch != nil {
			t.expect(request.ID, batch)
		}
		if request.Method == "notifications/cancelled" {
			t.noteCancellation(request.Params)
		}
	}
	select {
	case t.incoming <- message:
	case <-t.closed:
	}
}

// noteCancellation withholds the answer, which the SDK would still send.
func (t *transport) noteCancellation(params json.RawMessage) {
	var cancelled mcp.CancelledParams
	if json.Unmarshal(params, &cancelled) != nil {
		return
	}
	if id, err := jsonrpc.MakeID(cancelled.RequestID); err == nil {
		t.arrivals.cancel(id)
	}
}

const (
	idMember     = `"id"\s*:\s*(-?(?:0|[1-9][0-9]*)|"[ !#-\[\]-~]*")`
	simpleMember = `"(?:jsonrpc|method)"\s*:\s*"[^"]*"`
)

var (
	leadingID  = lazy.Regexp(`^\{\s*(?:` + simpleMember + `\s*,\s*)*` + idMember + `\s*[,}]`)
	trailingID = lazy.Regexp(`,\s*` + idMember + `(?:\s*,\s*` + simpleMember + `)*\s*\}$`)
)

// idOf finds the id of a request that cannot be parsed, so that its sender does not wait in vain.
// Clients write it either before the parameters or after them.
func idOf(line []byte) string {
	if match := leadingID().FindSubmatch(line[:min(len(line), edgeBytes)]); match != nil {
		return string(match[1])
	}
	if match := trailingID().FindSubmatch(line[max(0, len(line)-edgeBytes):]); match != nil {
		return string(match[1])
	}
	return ""
}

func (t *transport) refuseLongLine(edges []byte) {
	text := fmt.Sprintf("%s: the request is over the limit of %d MiB. Send it in smaller parts.", broker.TooLarge, broker.MaxRequestBytes>>20)
	if id := idOf(edges); id != "" {
		t.reply(nil, `{"jsonrpc":"2.0","id":%s,"result":{"content":[{"type":"text","text":%q}],"isError":true,"resultType":"complete"}}`, id, text)
		return
	}
	t.refuse(nil, "", jsonrpc.CodeInvalidRequest, text)
}

// refuse leaves out an id that is not known, as MCP asks, where plain JSON-RPC would have null.
func (t *transport) refuse(batch *rpcBatch, id string, code int, reason string) {
	if id != "" {
		id = `"id":` + id + ","
	}
	t.reply(batch, `{"jsonrpc":"2.0",%s"error":{"code":%d,"message":%q}}`, id, code, reason)
}

func (t *transport) reply(batch *rpcBatch, format string, args ...any) {
	t.writing.Lock()
	defer t.writing.Unlock()
	_ = t.deliver(fmt.Appendf(nil, format, args...), batch) // The next answer finds a broken stdout too.
}

const byteOrderMark = "\uFEFF"
