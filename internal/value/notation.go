package value

// Notation is a set of the habits by which one text can mean two things.
type Notation uint8

// The habits, in opposite pairs.
const (
	DecimalComma Notation = 1 << iota
	DecimalPoint
	DayFirst
	MonthFirst
)

func (n Notation) opposite() Notation {
	return n&(DecimalComma|DayFirst)<<1 | n&(DecimalPoint|MonthFirst)>>1
}

// Conflicts is true of a set that has a habit and its opposite.
func (n Notation) Conflicts() bool { return n&n.opposite() != 0 }

// Proves is the notation that the writing leaves no doubt of: 1,5 proves a decimal comma, and 1,500 nothing.
func (v Value) Proves() Notation {
	if v.doubtful {
		return 0
	}
	return v.notation
}

// Readings is the value, and for 1,500 or 01/02/2026 also what it means to an American.
// A lone 1.500 is one and a half, as programs write it.
func (v Value) Readings() []Value {
	if !v.isOpen() {
		return []Value{v.settled()}
	}
	return []Value{v.settled(), v.Other()}
}

func (v Value) isOpen() bool { return v.doubtful && v.notation != DecimalPoint }

func (v Value) settled() Value {
	v.notation, v.doubtful = 0, false
	return v
}

// Other is the second reading of a writing that has two, and else the value itself.
func (v Value) Other() Value {
	if !v.doubtful {
		return v
	}
	return parseIn(v.String(), v.notation.opposite()).settled()
}

// In settles a writing that has two readings by what the other cells of its column prove. If they prove
// nothing, the rest of the file may confirm the first reading, or the order of a date. Otherwise ok is false.
func (v Value) In(column, file Notation) (settled Value, ok bool) {
	if !v.doubtful {
		return v, true
	}
	first, second := v.notation, v.notation.opposite()
	proved := column & (first | second)
	if proved == 0 && (v.kind != KindNumber || file&second == 0) {
		proved = file & (first | second)
	}
	switch proved {
	case first:
		return v.settled(), true
	case second:
		return v.Other(), true
	}
	return v, false
}
