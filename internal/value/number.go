package value

import (
	"cmp"
	"strconv"
	"strings"

	"yandex-browser-mcp/internal/lazy"
)

const digits = "0123456789"

func isDigit(r rune) bool { return '0' <= r && r <= '9' }

func allDigits(s string) bool { return s != "" && strings.TrimLeft(s, digits) == "" }

// unitOf gives one sign for the ways of writing a unit.
func unitOf(word string) (unit string, ok bool) {
	switch word = strings.ToLower(strings.TrimSpace(word)); word {
	case "₽", "р", "р.", "руб", "руб.", "рубль", "рубля", "рублей", "rub", "rur":
		return "₽", true
	case "$", "usd", "us$":
		return "$", true
	case "€", "eur":
		return "€", true
	case "", "%", "£", "¥", "₸", "₴", "₹", "₺":
		return word, true
	}
	return "", false
}

// parseNumber reads an amount with its sign and unit.
func parseNumber(s string, notation Notation) (Value, bool) {
	first, last := strings.IndexAny(s, digits), strings.LastIndexAny(s, digits)
	before, amount, after := s[:first], s[first:last+1], s[last+1:]
	if before == "." || before == "-." {
		before, amount = before[:len(before)-1], "0."+amount
	}
	plain, read, doubtful := parseAmount(amount, notation)
	if plain == "" {
		return Value{}, false
	}
	negative := true
	switch {
	case strings.HasPrefix(before, "(") && strings.Contains(after, ")"):
		before, after = before[1:], strings.Replace(after, ")", "", 1)
	case strings.Contains(before, "-"):
		before = strings.Replace(before, "-", "", 1)
	case after == "-" && strings.Contains(plain, "."):
		after = ""
	default:
		// A long number with a plus is a phone's.
		const longestSigned = 9
		if negative = false; len(plain) <= longestSigned || strings.Contains(plain, ".") || after != "" {
			before = strings.TrimPrefix(before, "+")
		}
	}
	before, after = strings.TrimSpace(before), strings.TrimSpace(after)
	unit, ok := unitOf(before + after)
	if !ok || before != "" && (after != "" || unit == "%" || strings.EqualFold(before, "р")) {
		return Value{}, false
	}
	if negative {
		plain = "-" + plain
	}
	if unit != "" {
		plain += " " + unit
	}
	v := newValue(KindNumber, s, plain)
	v.notation, v.doubtful = read, doubtful
	return v, true
}

// parseAmount reads digits with their marks, and returns no plain form if they are no number.
func parseAmount(s string, notation Notation) (plain string, read Notation, doubtful bool) {
	if strings.TrimLeft(s, digits+"., '") != "" {
		if decimal, lost := scientific(s); !lost {
			return decimal, 0, false
		}
		return "", 0, false
	}
	withPoint, withComma := amountIn(s, ".", ","), amountIn(s, ",", ".")
	switch {
	case withPoint == withComma:
		return withPoint, 0, false
	case withComma == "":
		return withPoint, DecimalPoint, false
	case withPoint == "":
		return withComma, DecimalComma, false
	case notation == DecimalComma || notation != DecimalPoint && strings.Contains(s, ","):
		return withComma, DecimalComma, true
	}
	return withPoint, DecimalPoint, true
}

// amountIn reads s with that decimal mark. Thousands are parted by the other mark, spaces or apostrophes.
func amountIn(s, decimalMark, otherMark string) string {
	whole, fraction, hasFraction := strings.Cut(s, decimalMark)
	if hasFraction && !allDigits(fraction) || len(whole) > 1 && whole[0] == '0' {
		return ""
	}
	if rest := strings.TrimLeft(whole, digits); rest != "" {
		const group = len(",000")
		mark := rest[:1]
		if len(whole)-len(rest) >= group || len(rest)%group != 0 || mark != otherMark && mark != " " && mark != "'" {
			return ""
		}
		for ; rest != ""; rest = rest[group:] {
			if rest[:1] != mark || !allDigits(rest[1:group]) {
				return ""
			}
		}
		whole = strings.ReplaceAll(whole, mark, "")
	}
	if hasFraction {
		return whole + "." + fraction
	}
	return whole
}

// The exponent needs its sign, since 1E5 is more often a code.
var powerOfTen = lazy.Regexp(`^(\d)(?:[.,](\d+))?[eE]([-+]\d{1,3})$`)

// scientific writes 1.5E-03 out. lost says that zeros would stand for digits that a spreadsheet dropped.
func scientific(s string) (decimal string, lost bool) {
	if !strings.ContainsAny(s, "eE") {
		return "", false
	}
	parts := powerOfTen().FindStringSubmatch(s)
	if parts == nil {
		return "", false
	}
	exponent, _ := strconv.Atoi(parts[3])
	const shortestDropped = 7
	return Shift(parts[1]+"."+parts[2], exponent), exponent >= shortestDropped && exponent > len(parts[2])
}

// LostDigits is true of a text such as 7,70123E+11, which is what a spreadsheet leaves of a long number.
func (v Value) LostDigits() bool {
	_, lost := scientific(strings.TrimPrefix(strings.TrimSpace(v.String()), "-"))
	return lost && v.kind == KindText
}

// Shift multiplies a plain decimal by a power of ten.
func Shift(decimal string, exponent int) string {
	unsigned := strings.TrimPrefix(decimal, "-")
	whole, fraction, _ := strings.Cut(unsigned, ".")
	all, point := whole+fraction, len(whole)+exponent
	all = strings.Repeat("0", max(-point, 0)) + all + strings.Repeat("0", max(point-len(all), 0))
	point = max(point, 0)
	return decimal[:len(decimal)-len(unsigned)] + cmp.Or(strings.TrimLeft(all[:point], "0"), "0") + strings.TrimSuffix("."+all[point:], ".")
}

// shortest drops the zeros that say nothing from a plain decimal.
func shortest(decimal string) string {
	if strings.Contains(decimal, ".") {
		decimal = strings.TrimSuffix(strings.TrimRight(decimal, "0"), ".")
	}
	if decimal == "-0" {
		return "0"
	}
	return decimal
}

// compareDecimals takes decimals at their shortest.
func compareDecimals(a, b string) int {
	a, negativeA := strings.CutPrefix(a, "-")
	b, negativeB := strings.CutPrefix(b, "-")
	order := 1
	if negativeA == negativeB {
		order = cmp.Or(cmp.Compare(strings.Index(a+".", "."), strings.Index(b+".", ".")), strings.Compare(a, b))
	}
	if negativeA {
		return -order
	}
	return order
}
