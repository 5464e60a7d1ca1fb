package value

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"slices"
)

// stored is a value that its writing alone does not give back.
type stored struct {
	Text  string `json:"text"`
	Kind  string `json:"kind"`
	Means string `json:"means,omitempty"`
}

// MarshalJSON writes a string if [Parse] makes the same value of it, and else an object.
func (v Value) MarshalJSON() ([]byte, error) {
	if Parse(v.String()) == v {
		return json.Marshal(v.String())
	}
	return json.Marshal(stored{v.String(), v.kind.String(), v.data[v.cut:]})
}

// UnmarshalJSON also takes a number, true, false and null.
func (v *Value) UnmarshalJSON(data []byte) (err error) {
	switch text := string(data); {
	case text == "null":
	case text[0] == '"':
		err = json.Unmarshal(data, &text)
		*v = Parse(text)
	case text[0] == '{':
		var s stored
		err = json.Unmarshal(data, &s)
		*v = newValue(Kind(max(slices.Index(kindNames[:], s.Kind), 0)), s.Text, s.Means)
	case text[0] == '[':
		err = fmt.Errorf("a value cannot be a list: %.40s", text)
	default:
		*v = Parse(text).settled()
	}
	return err
}

// Pack appends the form in which a parser's process hands over millions of values.
func (v Value) Pack(to []byte) []byte {
	if to = binary.AppendUvarint(to, uint64(len(v.data))); v.data == "" {
		return to
	}
	traits := byte(v.kind) | byte(v.notation)<<4
	if v.doubtful {
		traits |= doubtfulBit
	}
	return append(append(binary.AppendUvarint(to, uint64(v.cut)), traits), v.data...)
}

const doubtfulBit = 1 << 3

// Unpack takes what Pack wrote off the front of packed, whose memory the value shares.
func Unpack(packed string) (v Value, rest string, ok bool) {
	length, packed, ok := CutCount(packed)
	if !ok || length == 0 {
		return v, packed, ok
	}
	cut, packed, ok := CutCount(packed)
	if !ok || cut > length || length >= len(packed) {
		return v, "", false
	}
	traits := packed[0]
	v = Value{packed[1 : 1+length], uint32(cut), Kind(traits % doubtfulBit), Notation(traits >> 4), traits&doubtfulBit != 0}
	return v, packed[1+length:], v.kind <= KindBool
}

// CutCount takes what binary.AppendUvarint wrote off the front of packed.
func CutCount(packed string) (count int, rest string, ok bool) {
	n, size := binary.Uvarint([]byte(packed[:min(len(packed), binary.MaxVarintLen32)]))
	return int(n), packed[max(size, 0):], size > 0
}
