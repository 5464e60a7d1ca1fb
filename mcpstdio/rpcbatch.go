package mcpstdio

import (
	"bytes"
	"encoding/json"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
)

// rpcBatch collects the answers to a JSON-RPC batch, which MCP's revision 2025-03-26 obliges a
// server to accept. The transport's writing lock guards it.
type rpcBatch struct {
	answers [][]byte
	// open counts the calls that have no answer yet, and the reading of the batch itself.
	open int
}

// receiveLine takes one message, or a batch of them.
func (t *transport) receiveLine(line []byte) {
	var messages []json.RawMessage
	if line[0] != '[' || json.Unmarshal(line, &messages) != nil || len(messages) == 0 {
		t.receive(line, nil)
		return
	}
	batch := &rpcBatch{open: 1}
	for _, message := range messages {
		t.receive(message, batch)
	}
	t.writing.Lock()
	defer t.writing.Unlock()
	_ = t.settle(batch) // The next answer finds a broken stdout too.
}

// expect says that a call's answer belongs in a batch.
func (t *transport) expect(id jsonrpc.ID, batch *rpcBatch) {
	t.writing.Lock()
	defer t.writing.Unlock()
	batch.open++
	t.batched[id] = batch
}

// deliver writes a message, or adds it to its batch.
func (t *transport) deliver(message []byte, batch *rpcBatch) error {
	if batch != nil {
		batch.answers = append(batch.answers, message)
		return nil
	}
	_, err := t.stdout.Write(append(message, '\n'))
	return err
}

// settle writes a batch's answers once the last is in. Notifications alone get none.
func (t *transport) settle(batch *rpcBatch) error {
	if batch == nil {
		return nil
	}
	if batch.open--; batch.open > 0 || len(batch.answers) == 0 {
		return nil
	}
	return t.deliver(append(append([]byte("["), bytes.Join(batch.answers, []byte(","))...), ']'), nil)
}
