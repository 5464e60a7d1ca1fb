package sheet

import (
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"
	"time"

	"yandex-browser-mcp/internal/value"
)

// exactDigits is how many a spreadsheet keeps of a number.
const exactDigits = 15

// numberText reads a number as XML files write it.
func (b *Book) numberText(text string, f format, byFormula bool) cell {
	n, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	if err != nil {
		return b.text(text)
	}
	return b.number(n, f, byFormula)
}

// number is a numeric cell, which its format may make a date, a time or a code.
func (b *Book) number(n float64, f format, byFormula bool) cell {
	s := f.sectionFor(n)
	switch {
	case math.IsNaN(n) || math.IsInf(n, 0):
		return formulaError("#NUM!")
	case math.Abs(n) >= 1e15:
		return cell{Value: value.Text(strconv.FormatFloat(n, 'E', -1, 64)), damage: LostDigits}
	case s.dateParts != "" || s.clock:
		return b.serialTime(n, s)
	}
	exact := decimalOf(n)
	if s.percent {
		exact = trimZeros(value.Shift(exact, 2), 0)
	}
	if s.isCode && n >= 0 && !strings.Contains(exact, ".") && s.mostDecimals == 0 && !s.percent {
		return cell{Value: value.Parse(s.prefix + fillMask(s.mask, exact) + s.suffix)}
	}
	// What was typed is entered whole. What was calculated has a tail that nobody means, and is rounded
	// as it is shown, but to no less than a kopeck.
	const kopecks = 2
	shown := exact
	if s.rounded {
		shown = round(exact, max(s.mostDecimals, kopecks))
	}
	calculated := byFormula || len(strings.TrimLeft(exact, "-0.")) >= exactDigits
	finer := shown != exact && !calculated
	if calculated || b.AsShown {
		exact = shown
	}
	exact = trimZeros(exact, s.decimals)
	switch {
	case s.percent:
		return cell{Value: value.Parse(exact + "%").Readings()[0], finer: finer}
	case b.AsShown && s.prefix+s.suffix != "":
		return cell{Value: value.Decimal(exact).Written(strings.TrimSpace(strings.TrimLeft(s.prefix, " -+(") + exact + strings.TrimRight(s.suffix, " )"))), finer: finer}
	}
	return cell{Value: value.Decimal(exact), finer: finer}
}

// decimalOf drops the noise of binary fractions, as spreadsheets do: 0.30000000000000004 is 0.3.
func decimalOf(n float64) string {
	text := strconv.FormatFloat(n, 'f', -1, 64)
	if len(text) > exactDigits {
		n, _ = strconv.ParseFloat(strconv.FormatFloat(n, 'g', exactDigits, 64), 64)
		text = strconv.FormatFloat(n, 'f', -1, 64)
	}
	return trimZeros(text, 0)
}

// round takes a half away from zero.
func round(decimal string, places int) string {
	if _, fraction, _ := strings.Cut(decimal, "."); len(fraction) <= places {
		return decimal
	}
	exact, _ := new(big.Rat).SetString(decimal)
	return exact.FloatString(places)
}

// trimZeros leaves or adds as many zeros as make up so many decimals.
func trimZeros(decimal string, decimals int) string {
	whole, fraction, _ := strings.Cut(decimal, ".")
	if fraction = strings.TrimRight(fraction, "0"); whole == "-0" && fraction == "" {
		whole = "0"
	}
	if fraction += strings.Repeat("0", max(decimals-len(fraction), 0)); fraction == "" {
		return whole
	}
	return whole + "." + fraction
}

// fillMask fills from the right. Digits for which there is no place go before the first.
func fillMask(mask, digits string) (filled string) {
	for i := len(mask) - 1; i >= 0; i-- {
		switch part := mask[i : i+1]; {
		case part != forcedDigit && part != optionalDigit:
			filled = part + filled
		case digits != "":
			filled, digits = digits[len(digits)-1:]+filled, digits[:len(digits)-1]
		case part == forcedDigit:
			filled = "0" + filled
		}
	}
	return digits + filled
}

func isCurrency(sign string) bool { return value.Parse("1 "+strings.Trim(sign, " -+(")).Unit() != "" }

// serialTime reads a count of days.
func (b *Book) serialTime(days float64, s section) cell {
	const secondsInDay, lastDay, falseLeapDay = 24 * 60 * 60, 2958465, 60
	seconds := int(math.Round(math.Abs(days) * secondsInDay))
	switch {
	case days > lastDay || days < 0 && !s.elapsed || seconds < secondsInDay && !s.clock && !b.from1904:
		return cell{Value: value.Decimal(decimalOf(days)), damage: NoSuchDate}
	case s.elapsed:
		text := fmt.Sprintf("%d:%02d", seconds/3600, seconds/60%60)
		if s.seconds || seconds%60 != 0 {
			text += fmt.Sprintf(":%02d", seconds%60)
		}
		if days < 0 {
			text = "-" + text
		}
		return cell{Value: value.Parse(text)}
	}
	// Excel counts a 29 February 1900, which never was.
	first := time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC)
	switch {
	case b.from1904:
		first = time.Date(1904, 1, 1, 0, 0, 0, 0, time.UTC)
	case seconds < secondsInDay:
		s.dateParts = ""
	case days < falseLeapDay:
		first = first.AddDate(0, 0, 1)
	}
	return moment(first.AddDate(0, 0, seconds/secondsInDay).Add(time.Duration(seconds%secondsInDay)*time.Second), s)
}

// moment writes a date in full and in digits, in the order that its format has.
func moment(t time.Time, s section) cell {
	clock := "15:04"
	if s.seconds {
		clock = time.TimeOnly
	}
	if s.dateParts == "" {
		return cell{Value: value.OfClock(t).Written(t.Format(clock))}
	}
	layout := "02.01.2006"
	switch s.dateParts {
	case "ymd":
		layout = time.DateOnly
	case "mdy":
		layout = "01/02/2006"
	case "my":
		layout = "01.2006"
	}
	if s.clock {
		layout += " " + clock
	}
	return cell{Value: value.OfTime(t, s.clock).Written(t.Format(layout))}
}

// isoTime reads a date as XML files write it. Without a format for dates, it shows its time if it has one.
func (b *Book) isoTime(text string, s section) cell {
	v := value.Parse(text)
	t, ok := v.Time()
	if !ok {
		return b.text(text)
	}
	if s.dateParts == "" && !s.clock {
		s = section{dateParts: "dmy", clock: !t.Equal(t.Truncate(24 * time.Hour)), seconds: t.Second() != 0}
	}
	// A time of day alone is kept as one on the eve of 1900.
	if v.Kind() == value.KindTime || t.Year() == 1899 && t.Month() == time.December && t.Day() >= 30 && s.clock {
		s.dateParts = ""
	}
	return moment(t, s)
}

// numberShownAs is for files that give a number with its look, where others give its format.
func (b *Book) numberShownAs(text, look string, percent, byFormula bool) cell {
	n, err := strconv.ParseFloat(text, 64)
	if err != nil {
		return b.text(look)
	}
	s, seen := section{percent: percent}, value.Parse(look)
	switch unit := seen.Unit(); {
	case seen.Kind() == value.KindNumber && !strings.Contains(look, "E"):
		size := math.Abs(n)
		if s.percent = percent || unit == "%"; s.percent {
			size *= 100
		} else if unit != "" {
			s.suffix = " " + unit
		}
		if shown, _ := strconv.ParseFloat(seen.Plain(), 64); math.Abs(math.Abs(shown)-size) > 1 {
			seen = seen.Other()
		}
		_, fraction, _ := strings.Cut(seen.Plain(), ".")
		s.decimals, s.mostDecimals, s.rounded = len(fraction), len(fraction), true
	case seen.Kind() == value.KindText && n >= 0 && n < 1e15 && isCodeOf(look, decimalOf(n)):
		return cell{Value: seen}
	}
	return b.number(n, format{s}, byFormula)
}

// isCodeOf is true of 007 for 7 and of (916) 123-4567 for 9161234567, and not of 7 шт.
func isCodeOf(look, decimal string) bool {
	digits := strings.Join(strings.FieldsFunc(look, func(r rune) bool { return r < '0' || r > '9' }), "")
	return strings.HasSuffix(digits, decimal) && strings.HasSuffix(look, decimal[len(decimal)-1:]) && !strings.ContainsAny(look, ",.")
}
