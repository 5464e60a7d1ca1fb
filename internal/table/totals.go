package table

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"yandex-browser-mcp/internal/document/sheet"
	"yandex-browser-mcp/internal/lazy"
	"yandex-browser-mcp/internal/value"
)

// These words add suspicion. A total is also found without them.
const totalWords = `(?:итого?|всего|общий итог|в том числе|в т\. ?ч\.|(?:grand |sub)?totals?|sum)`

var (
	bareTotal = lazy.Regexp(`(?i)^` + totalWords + `:?$`)
	namesSum  = lazy.Regexp(`(?i)^` + totalWords + `(?:$|\PL)| (?:итог|total)$`)
)

// label is the line's first text.
func (l *line) label() string {
	if i := slices.IndexFunc(l.classes, func(c class) bool { return c == words || c == mixed }); i >= 0 {
		return l.Cells[i].String()
	}
	return ""
}

// tally adds up a run of lines, column by column.
type tally struct {
	lines   int
	columns []columnTally
}

type columnTally struct {
	sum, last     float64
	terms, filled int
}

func amountOf(cell value.Value) float64 {
	if cell.Kind() != value.KindNumber {
		return 0
	}
	amount, _ := strconv.ParseFloat(cell.Plain(), 64)
	return amount
}

func (t *tally) add(l *line, amounts []float64) {
	t.lines++
	for i, amount := range amounts {
		c := &t.columns[i]
		if c.sum, c.last = c.sum+amount, amount; amount != 0 {
			c.terms++
		}
		if l.classes[i] != blank {
			c.filled++
		}
	}
}

// match is how a line compares with a tally.
type match struct {
	// sums are the line's figures that equal their columns' sums, and others those that do not.
	sums, others int
	// terms is the most numbers that went into one sum, and digits the most that one has, without its zeros.
	terms, digits int
	// large says that a sum is more than a small count.
	large bool
	// gap says that the line is empty where all the tallied ones are filled.
	gap bool
}

func (t *tally) match(l *line, amounts []float64) (m match) {
	const rounding = 0.011
	for i, amount := range amounts {
		switch c := t.columns[i]; {
		case l.classes[i] == blank:
			m.gap = m.gap || t.lines > 0 && c.filled == t.lines
		case l.classes[i] != figure || amount == 0 && l.Cells[i].Kind() == value.KindNumber:
		// In a column that counts the rows, 3 is 1 and 2 by chance.
		case math.Abs(amount) > 10*rounding && math.Abs(amount-c.sum) < rounding+math.Abs(amount)*1e-12 && (amount != 3 || c.last != 2):
			m.sums, m.terms, m.large = m.sums+1, max(m.terms, c.terms), m.large || math.Abs(amount) >= 10
			m.digits = max(m.digits, len(strings.Trim(strings.Replace(l.Cells[i].Plain(), ".", "", 1), "-0")))
		default:
			m.others++
		}
	}
	return m
}

// findTotals holds the lines whose numbers add up those above them or, as in a grouped report, those below.
func findTotals(lines []*line) {
	findSums(lines, true)
	upwards := slices.Clone(lines)
	slices.Reverse(upwards)
	findSums(upwards, false)
}

func findSums(lines []*line, downwards bool) {
	if len(lines) == 0 {
		return
	}
	width := len(lines[0].classes)
	fresh := func() tally { return tally{columns: make([]columnTally, width)} }
	section, whole, amounts := fresh(), fresh(), make([]float64, width)
	for i, l := range lines {
		for column, cell := range l.Cells {
			amounts[column] = amountOf(cell)
		}
		// A total has one label at most, and a heading ends a section.
		if l.Held == "" && l.count[figure] > 0 && l.count[words]+l.count[mixed] <= 1 {
			for _, t := range []*tally{&section, &whole} {
				l.weigh(t.match(l, amounts), i == len(lines)-1, downwards)
			}
		}
		if l.Held == "" && l.count[figure] > 0 {
			section.add(l, amounts)
			whole.add(l, amounts)
		} else if section.lines > 0 && (l.Held != "" || l.filled() == 1) {
			section = fresh()
		}
	}
}

func (l *line) weigh(m match, isLast, downwards bool) {
	label, addsUp := l.label(), m.sums > 0 && m.others == 0
	// A document's further line has gaps anyway.
	gap := m.gap && (!l.further || label == "")
	switch {
	case !downwards && (m.terms < 2 || !addsUp):
	case bareTotal().MatchString(label):
		// A total that was never worked out can be nothing else, and must not stop the run as a damaged value.
		damaged := slices.ContainsFunc(l.Cells, func(cell value.Value) bool { return sheet.DamageOf(cell) != sheet.Sound })
		l.Held, l.proved = heldTotal, l.proved || addsUp || damaged
	case addsUp && gap && (m.terms > 1 || label == ""),
		// Without a gap, the sum must be one that chance would hardly give.
		addsUp && m.terms > 1 && (m.digits > 2 && (isLast || label != "") || m.terms > 2 && m.large && isLast && downwards),
		(addsUp || m.gap || isLast && m.others == 1) && namesSum().MatchString(label):
		l.Held = heldTotal
	}
}
