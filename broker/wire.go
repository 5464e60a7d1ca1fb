package broker

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io"
)

// protocol changes whenever a server and a host of different releases could misread each other.
const protocol = 1

// Limits on the JSON of one frame.
const (
	maxHelloBytes = 4 << 10
	maxCallBytes  = MaxRequestBytes + 64<<10
	// A file of 128 MiB grows by a third in base64.
	maxReplyBytes = 176 << 20
)

const headerBytes = 4

type messageType string

const (
	typeHello    messageType = "hello"
	typeCall     messageType = "call"
	typeCancel   messageType = "cancel"
	typeInput    messageType = "input"
	typeReply    messageType = "reply"
	typeProgress messageType = "progress"
)

// message is one frame, in either direction.
type message struct {
	Type messageType `json:"type"`
	ID   uint64      `json:"id,omitempty"`

	Protocol int    `json:"protocol,omitempty"`
	Version  string `json:"version,omitempty"`

	Call *Call `json:"call,omitempty"`
	// Deadline is when the caller stops waiting, in Unix milliseconds.
	Deadline int64 `json:"deadline,omitempty"`

	Progress *Progress `json:"progress,omitempty"`

	Result *Result `json:"result,omitempty"`
	Error  *Error  `json:"error,omitempty"`
}

// appendJSON leaves <, > and & alone: escaped, a page's HTML would be several times as long.
func appendJSON(prefix []byte, value any) ([]byte, error) {
	buffer := bytes.NewBuffer(prefix)
	encoder := json.NewEncoder(buffer)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return nil, err
	}
	return bytes.TrimSuffix(buffer.Bytes(), []byte("\n")), nil
}

func encodeFrame(m message, limit int) ([]byte, error) {
	frame, err := appendJSON(make([]byte, headerBytes, 256), m)
	if err != nil {
		return nil, err
	}
	size := len(frame) - headerBytes
	if size > limit {
		return nil, Errorf(TooLarge, "the %s is %d MiB, over the limit of %d MiB. Split it into smaller parts.",
			m.Type, size>>20, limit>>20)
	}
	binary.BigEndian.PutUint32(frame, uint32(size))
	return frame, nil
}

func readMessage(r io.Reader, limit int) (message, error) {
	var header [headerBytes]byte
	if _, err := io.ReadFull(r, header[:]); err != nil {
		return message{}, err
	}
	size := binary.BigEndian.Uint32(header[:])
	if int64(size) > int64(limit) {
		return message{}, fmt.Errorf("a frame of %d bytes is over the limit of %d", size, limit)
	}
	body := make([]byte, size)
	if _, err := io.ReadFull(r, body); err != nil {
		return message{}, err
	}
	var m message
	if err := json.Unmarshal(body, &m); err != nil {
		return message{}, fmt.Errorf("malformed frame: %w", err)
	}
	if m.Type == typeCall && m.Call == nil {
		return message{}, fmt.Errorf("call %d has no content", m.ID)
	}
	return m, nil
}
