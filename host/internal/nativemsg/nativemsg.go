// Package nativemsg frames the messages between a browser and its native host.
package nativemsg

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"sync"
	"unicode/utf8"
)

const (
	headerBytes = 4
	maxIncoming = 64 << 20
	// The browser closes the port on a frame of over 1 MiB.
	maxOutgoing = 1<<20 - 1024
)

// ErrTooLarge means that one message was skipped. The next can still be read.
var ErrTooLarge = errors.New("a message from the browser is over 64 MiB")

// Reader reads the browser's messages.
type Reader struct{ from io.Reader }

// NewReader reads frames from r.
func NewReader(r io.Reader) *Reader { return &Reader{from: r} }

// Next returns the next message, io.EOF after the last, and io.ErrUnexpectedEOF inside one.
func (r *Reader) Next() ([]byte, error) {
	var header [headerBytes]byte
	if _, err := io.ReadFull(r.from, header[:]); err != nil {
		return nil, err
	}
	size := int64(binary.NativeEndian.Uint32(header[:]))
	if size > maxIncoming {
		if _, err := io.CopyN(io.Discard, r.from, size); err != nil {
			return nil, insideFrame(err)
		}
		return nil, ErrTooLarge
	}
	message := make([]byte, size)
	if _, err := io.ReadFull(r.from, message); err != nil {
		return nil, insideFrame(err)
	}
	return message, nil
}

func insideFrame(err error) error {
	if errors.Is(err, io.EOF) {
		return io.ErrUnexpectedEOF
	}
	return err
}

// Writer sends messages to the browser. It is safe for concurrent use.
type Writer struct {
	mu sync.Mutex
	to io.Writer
}

// NewWriter writes frames to w.
func NewWriter(w io.Writer) *Writer { return &Writer{to: w} }

// Send writes one JSON message, in chunks if it is too long for one frame.
func (w *Writer) Send(json []byte) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	frame := make([]byte, headerBytes, headerBytes+min(len(json), maxOutgoing))
	if len(json) <= maxOutgoing {
		return w.write(append(frame, json...))
	}
	for len(json) > 0 {
		frame, json = appendChunk(frame[:headerBytes], json, maxOutgoing)
		if err := w.write(frame); err != nil {
			return err
		}
	}
	return nil
}

func (w *Writer) write(frame []byte) error {
	binary.NativeEndian.PutUint32(frame, uint32(len(frame)-headerBytes))
	_, err := w.to.Write(frame)
	return err
}

// appendChunk wraps as much of text as fits in limit bytes once it is escaped.
func appendChunk(frame, text []byte, limit int) (filled, rest []byte) {
	const reserve = len(`\u0000","last":false}`)
	frame = append(frame, `{"type":"chunk","text":"`...)
	for len(text) > 0 && len(frame)+reserve <= limit {
		r, size := utf8.DecodeRune(text)
		text = text[size:]
		switch {
		case r == '"' || r == '\\':
			frame = append(frame, '\\', byte(r))
		case r < ' ':
			frame = fmt.Appendf(frame, `\u%04x`, r)
		default:
			frame = utf8.AppendRune(frame, r)
		}
	}
	return fmt.Appendf(frame, `","last":%t}`, len(text) == 0), text
}
