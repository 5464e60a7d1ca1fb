package paging

import (
	"bytes"
	"context"
	"errors"
	"unicode/utf8"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/pagetext"
)

// text is a source with all that it has given so far.
type text struct {
	// turn is a lock that a caller can stop waiting for.
	turn  chan struct{}
	known []byte
	// more is nil once the text is complete.
	more func(context.Context, int) (string, bool, error)
	// ends holds the offsets given out, so that a mistyped cursor cannot skip or repeat text.
	ends map[int]bool
}

// cut is a part and where it lies. It ends before the line break that follows it, if any.
type cut struct {
	text       string
	midLine    bool
	end        int
	last       bool
	knownBytes int
}

func newText(source Source) *text {
	return &text{turn: make(chan struct{}, 1), known: []byte(source.Text), more: source.More, ends: map[int]bool{}}
}

func (t *text) read(ctx context.Context, offset, maxChars int) (cut, error) {
	select {
	case t.turn <- struct{}{}:
	default:
		select {
		case t.turn <- struct{}{}:
		case <-ctx.Done():
			return cut{}, ctx.Err()
		}
	}
	defer func() { <-t.turn }()
	if len(t.ends) > 0 && !t.ends[offset] {
		return cut{}, errBadCursor()
	}
	// Beside the part: the line breaks before and after it, and proof that something follows.
	if err := t.fill(ctx, offset, maxChars+3); err != nil {
		return cut{}, err
	}

	start, midLine := offset, false
	if offset > 0 && offset < len(t.known) {
		if midLine = t.known[offset] != '\n'; !midLine {
			start++
		}
	}
	rest := t.known[start:]
	length := partLength(rest, maxChars)
	if length == len(rest) {
		length = len(bytes.TrimSuffix(rest, []byte("\n")))
	}
	end := start + length
	if length == 0 {
		end = offset
	}
	t.ends[end] = true
	following := rest[length:]
	last := t.more == nil && (len(following) == 0 || len(following) == 1 && following[0] == '\n')
	return cut{string(rest[:length]), midLine, end, last, len(t.known)}, nil
}

// fill asks the source until want characters follow offset, or it has no more, or no more time.
func (t *text) fill(ctx context.Context, offset, want int) error {
	_, have := advance(t.known[offset:], want)
	for t.more != nil && have < want {
		added, done, err := t.more(ctx, want-have)
		t.known = append(t.known, added...)
		have += utf8.RuneCountInString(added)
		switch {
		case errors.Is(err, ErrOutOfTime):
			return nil
		case err != nil:
			return err
		case done:
			t.more = nil
		case have < want && ctx.Err() != nil:
			return ctx.Err()
		}
	}
	return nil
}

// advance measures up to limit characters.
func advance(text []byte, limit int) (length, characters int) {
	for ; length < len(text) && characters < limit; characters++ {
		_, size := utf8.DecodeRune(text[length:])
		length += size
	}
	return length, characters
}

func partLength(rest []byte, maxChars int) int {
	length, _ := advance(rest, maxChars)
	if length == len(rest) {
		return length
	}
	// A line this long may not fit any part, so holding it over would only waste this one.
	const longLine = 10_000
	if lineEnd := bytes.LastIndexByte(rest[:length+1], '\n'); lineEnd > 0 && length-lineEnd < longLine {
		return lineEnd
	}
	// The next part starts a line of its result, where the rest of this line must not read as ours.
	const longestOpening = 64
	for length > utf8.UTFMax && pagetext.ImitatesResult(string(rest[length:min(len(rest), length+longestOpening)])) {
		_, size := utf8.DecodeLastRune(rest[:length])
		length -= size
	}
	const longestRef = 24
	if open := bytes.LastIndexByte(rest[:length], '['); open > 0 {
		inside, _, _ := bytes.Cut(rest[open+1:min(len(rest), open+longestRef)], []byte("]"))
		mayBeRef := broker.IsRef(string(inside)) || open+1+len(inside) == len(rest) && len(inside) < 2
		if mayBeRef && open+1+len(inside) >= length {
			return open
		}
	}
	return length
}
