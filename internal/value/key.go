package value

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

func isBlank(r rune) bool { return unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) }

// plainly gives a text one kind of space, dash and apostrophe, and drops what cannot be seen.
func plainly(text string) string {
	text = strings.TrimSpace(strings.Map(func(r rune) rune {
		switch {
		case ' ' <= r && r <= '~' || 'А' <= r && r <= 'я':
			return r
		case unicode.IsSpace(r):
			return ' '
		case unicode.Is(unicode.Cf, r):
			return -1
		case r == '−' || unicode.Is(unicode.Pd, r):
			return '-'
		case r == '’':
			return '\''
		}
		return r
	}, text))
	if strings.Contains(text, "  ") {
		return strings.Join(strings.Fields(text), " ")
	}
	return text
}

// Key is the same for all ways of writing one value, wherever it came from. It passes over a number's marks,
// unit and spare zeros, a date's format and a time of 00:00, the punctuation of a phone or an account, and
// in a text letter case, ё, the shape of quotes and dashes, and spaces that do not part two digits.
//
// Journals store hashes of keys, so a value's key must never change. testdata/examples.json pins them.
func (v Value) Key() string {
	switch v = v.understood(); v.kind {
	case KindText:
		return textKey(v.String())
	case KindNumber:
		return shortest(v.Plain())
	}
	return strings.TrimSuffix(v.Plain(), "T00:00:00")
}

// understood is what a text would be if it had been parsed.
func (v Value) understood() Value {
	if v.kind == KindText {
		return Parse(v.String())
	}
	return v
}

func textKey(text string) string {
	text = plainly(text)
	if bare := bareDigits(text); bare != "" {
		return cmp.Or(strings.TrimLeft(bare, "0"), "0")
	}
	runes := []rune(strings.ToLower(norm.NFC.String(text)))
	var key strings.Builder
	for i, r := range runes {
		switch r {
		case 'ё':
			r = 'е'
		case '«', '»', '“', '”', '„':
			r = '"'
		case ' ':
			if !isDigit(runes[i-1]) || !isDigit(runes[i+1]) {
				continue
			}
		}
		key.WriteRune(r)
	}
	return key.String()
}

// bareDigits returns the digits of a code, a phone or an account, and nothing for any other text.
func bareDigits(text string) string {
	if allDigits(text) {
		return text
	}
	if strings.TrimLeft(text, digits+" ()+-") != "" {
		return ""
	}
	const shortestPhone = 10
	if bare := strings.Join(strings.FieldsFunc(text, func(r rune) bool { return !isDigit(r) }), ""); len(bare) >= shortestPhone {
		return bare
	}
	return ""
}

// Same reports whether two values have one key, and do not name different units.
// A value with two readings is the same as either.
func Same(a, b Value) bool {
	a, b = a.understood(), b.understood()
	return sameUnit(a, b) && slices.ContainsFunc(pairs(a, b), func(pair [2]Value) bool { return pair[0].Key() == pair[1].Key() })
}

func sameUnit(a, b Value) bool { return a.Unit() == b.Unit() || a.Unit() == "" || b.Unit() == "" }

// pairs are the ways to read two values. Two that are both in doubt are taken to be written alike.
func pairs(a, b Value) [][2]Value {
	first, second := a.Readings(), b.Readings()
	return [][2]Value{{first[0], second[0]}, {first[len(first)-1], second[len(second)-1]}}
}

// Compare orders two numbers, two dates or two times of day. A date is its first moment.
// ok is false for any other pair, and where the order depends on which of two readings is meant.
func Compare(a, b Value) (order int, ok bool) {
	a, b = a.understood(), b.understood()
	ways := pairs(a, b)
	order, ok = compare(ways[0][0], ways[0][1])
	if other, _ := compare(ways[1][0], ways[1][1]); !ok || other != order || !sameUnit(a, b) {
		return 0, false
	}
	return order, true
}

func compare(a, b Value) (order int, ok bool) {
	isNumber := func(v Value) bool {
		return v.kind == KindNumber || v.kind == KindText && allDigits(plainly(v.String()))
	}
	if isNumber(a) && isNumber(b) {
		return compareDecimals(a.Key(), b.Key()), true
	}
	first, firstOK := a.Time()
	second, secondOK := b.Time()
	return first.Compare(second), firstOK && secondOK && (a.kind == KindTime) == (b.kind == KindTime)
}
