package sheet

import (
	"encoding/binary"
	"math"
	"unicode/utf16"
)

// record is one of those that an .xls workbook is a stream of. Reading past its end gives zeros, and sets short.
type record struct {
	id   int
	data []byte
	// continued has the parts of a long record that follow data.
	continued [][]byte
	short     bool
}

// cutRecord takes a record, with its continuations, off the front of the stream.
func cutRecord(stream []byte) (r *record, rest []byte, ok bool) {
	const header, continuation = 4, 0x3C
	for len(stream) >= header {
		id, end := int(binary.LittleEndian.Uint16(stream)), header+int(binary.LittleEndian.Uint16(stream[2:]))
		if end > len(stream) || r != nil && id != continuation {
			break
		}
		if r == nil {
			r = &record{id: id, data: stream[header:end]}
		} else {
			r.continued = append(r.continued, stream[header:end])
		}
		stream = stream[end:]
	}
	return r, stream, r != nil
}

// advance goes on to the next part if this one is used up.
func (r *record) advance() (moved bool) {
	for len(r.data) == 0 && len(r.continued) > 0 {
		r.data, r.continued, moved = r.continued[0], r.continued[1:], true
	}
	return moved
}

func (r *record) atEnd() bool {
	r.advance()
	return len(r.data) == 0
}

// unsigned reads a number of so many bytes.
func (r *record) unsigned(size int) (n uint64) {
	for i := range size {
		if r.atEnd() {
			r.short = true
			return 0
		}
		n, r.data = n|uint64(r.data[0])<<(8*i), r.data[1:]
	}
	return n
}

func (r *record) count(size int) int { return int(r.unsigned(size)) }

func (r *record) skip(size int) {
	for ; size > 0 && !r.short; size-- {
		r.unsigned(1)
	}
}

// packedNumber reads an RK: a whole number or the top of a float, perhaps times a hundred.
func (r *record) packedNumber() float64 {
	const hundredths, whole = 1, 2
	bits := r.unsigned(4)
	n := math.Float64frombits(bits &^ 3 << 32)
	if bits&whole != 0 {
		n = float64(int32(bits) >> 2)
	}
	if bits&hundredths != 0 {
		n /= 100
	}
	return n
}

// unicodeText reads a text of Excel 97 and later, of so many characters.
func (r *record) unicodeText(length int) string {
	const wide, phonetic, rich = 1, 4, 8
	flags, after := r.count(1), 0
	if flags&rich != 0 {
		after += 4 * r.count(2)
	}
	if flags&phonetic != 0 {
		after += r.count(4)
	}
	var units []uint16
	for len(units) < length && !r.short {
		// Each part says anew how wide its characters are.
		if r.advance() {
			flags = r.count(1)
			continue
		}
		units = append(units, uint16(r.unsigned(1+flags&wide)))
	}
	r.skip(after)
	return string(utf16.Decode(units))
}
