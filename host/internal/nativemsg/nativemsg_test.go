package nativemsg

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/iotest"
	"unicode/utf8"
)

func framed(message string) []byte {
	return append(binary.NativeEndian.AppendUint32(nil, uint32(len(message))), message...)
}

type chunk struct {
	Type, Text string
	Last       bool
}

// browser keeps each Write apart.
type browser struct{ writes [][]byte }

func (b *browser) Write(frame []byte) (int, error) {
	b.writes = append(b.writes, slices.Clone(frame))
	return len(frame), nil
}

// messages joins chunks as the extension does.
func (b *browser) messages(t *testing.T) []string {
	t.Helper()
	var messages []string
	pending := ""
	for _, frame := range b.writes {
		body, err := NewReader(bytes.NewReader(frame)).Next()
		if err != nil || len(body) != len(frame)-4 || len(frame) >= 1<<20 || !utf8.Valid(body) {
			t.Fatalf("a write of %d bytes is not one well-formed frame under 1 MiB: %v", len(frame), err)
		}
		var piece chunk
		if err := json.Unmarshal(body, &piece); err != nil {
			t.Fatal(err)
		}
		switch {
		case piece.Type != "chunk" && pending != "":
			t.Fatal("a message came between two chunks")
		case piece.Type != "chunk":
			messages = append(messages, string(body))
		case piece.Last:
			messages, pending = append(messages, pending+piece.Text), ""
		default:
			pending += piece.Text
		}
	}
	return messages
}

func TestMessagesOfAnySizeArriveWholeFromConcurrentSenders(t *testing.T) {
	wrap := func(text string) string { return `{"text":"` + text + `"}` }
	sent := []string{
		wrap("short"),
		wrap(strings.Repeat("a", maxOutgoing-11)),
		wrap(strings.Repeat("a", maxOutgoing-10)),
		wrap(strings.Repeat("ж😀", 500_000)),
		wrap(strings.Repeat(`\"\\`, 700_000)),
		wrap("spaced") + strings.Repeat("\n", 1<<20),
	}
	var to browser
	writer := NewWriter(&to)
	var senders sync.WaitGroup
	for _, message := range sent {
		senders.Go(func() {
			if err := writer.Send([]byte(message)); err != nil {
				t.Error(err)
			}
		})
	}
	senders.Wait()
	if !slices.Equal(slices.Sorted(slices.Values(to.messages(t))), slices.Sorted(slices.Values(sent))) {
		t.Error("what arrived is not what was sent")
	}
}

func TestAnOversizedMessageIsSkippedAndTheNextIsRead(t *testing.T) {
	reader := NewReader(io.MultiReader(
		bytes.NewReader(binary.NativeEndian.AppendUint32(nil, maxIncoming+1)),
		bytes.NewReader(make([]byte, maxIncoming+1)),
		iotest.OneByteReader(bytes.NewReader(framed(`"next"`))),
	))
	if _, err := reader.Next(); !errors.Is(err, ErrTooLarge) {
		t.Fatalf("got %v, want ErrTooLarge", err)
	}
	if message, err := reader.Next(); string(message) != `"next"` || err != nil {
		t.Fatalf("got %q, %v", message, err)
	}
	if _, err := reader.Next(); !errors.Is(err, io.EOF) {
		t.Fatalf("got %v, want EOF", err)
	}
}

func TestAStreamCutInsideAFrameIsNotACleanEnd(t *testing.T) {
	whole := framed("{}")
	for length := 1; length < len(whole); length++ {
		if _, err := NewReader(bytes.NewReader(whole[:length])).Next(); !errors.Is(err, io.ErrUnexpectedEOF) {
			t.Errorf("cut at %d: got %v", length, err)
		}
	}
}

func FuzzFraming(f *testing.F) {
	f.Add(append(framed("{}"), framed("")...))
	f.Add([]byte{0xff, 0xff, 0xff, 0xff, 1})
	f.Fuzz(func(t *testing.T, stream []byte) {
		reader := NewReader(bytes.NewReader(stream))
		var again []byte
		for message, err := reader.Next(); err == nil; message, err = reader.Next() {
			again = append(again, framed(string(message))...)
		}
		if !bytes.HasPrefix(stream, again) {
			t.Fatalf("read %q from %q", again, stream)
		}
	})
}

func FuzzChunks(f *testing.F) {
	f.Add(`{"a":"ж😀\"\\"}`+"\n\x00\xff", uint8(0))
	f.Fuzz(func(t *testing.T, text string, room uint8) {
		limit := 48 + int(room)
		joined := ""
		for rest := []byte(text); len(rest) > 0; {
			var frame []byte
			frame, rest = appendChunk(nil, rest, limit)
			var piece chunk
			if err := json.Unmarshal(frame, &piece); err != nil || len(frame) > limit || piece.Last != (len(rest) == 0) {
				t.Fatalf("bad chunk %q: %v", frame, err)
			}
			joined += piece.Text
		}
		if joined != string([]rune(text)) {
			t.Fatalf("joined to %q", joined)
		}
	})
}
