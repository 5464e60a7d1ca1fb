package table

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"yandex-browser-mcp/internal/document/sheet"
	"yandex-browser-mcp/internal/value"
)

// Why a line is held. internal/i18n has each in Russian.
const (
	heldNumbering = "it numbers the columns"
	heldTotal     = "it looks like a total"
	heldLone      = "it has one cell, like a heading or a note"
	heldUnlike    = "it is filled in unlike the other rows"
	heldShort     = "it has fewer cells than the header"
)

// class is what a cell looks like from afar.
type class uint8

const (
	blank class = iota
	// words have no digits, and mixed have both: a code, an address.
	words
	mixed
	// figure is a number, a date, a phone, or what is left of a damaged one.
	figure
	// tick is yes, no or a dash, which may stand in any column.
	tick
	classes
)

func classOf(cell value.Value) class {
	text := cell.String()
	switch {
	case cell.Kind() == value.KindBool:
		return tick
	case cell.Kind() != value.KindText:
		return figure
	case cell.IsEmpty():
		return blank
	}
	digits, letters := strings.ContainsAny(text, "0123456789"), strings.ContainsFunc(text, unicode.IsLetter)
	switch damage := sheet.DamageOf(cell); {
	case digits && !letters || damage != sheet.Sound && damage != sheet.Garbled:
		return figure
	case digits:
		return mixed
	case utf8.RuneCountInString(text) == 1 && (!letters || strings.ContainsAny(text, "xXvVхХ")):
		return tick
	}
	return words
}

// line is a row with its look.
type line struct {
	*Row
	classes []class
	count   [classes]int
	// further says that it may go on with the record above, whose own cells it then leaves empty.
	further bool
	// proved says that it is a total beyond doubt.
	proved bool
}

func (l *line) filled() int { return len(l.classes) - l.count[blank] }

// holdOddLines holds each line that has not the shape of a record, and leaves out the totals that are proved.
func (r *reading) holdOddLines(short map[int]int) {
	lines := r.looks()
	for i, l := range lines {
		if l.numbersColumns(i == 0 && len(lines) > 1 && lines[1].count[figure] < l.count[figure]) {
			l.Held = heldNumbering
		}
	}
	findTotals(lines)
	figures := figureColumns(lines, len(r.Header))
	shapes := map[bool]shape{false: {steadyColumns(lines, len(r.Header), false), figures}, true: {steadyColumns(lines, len(r.Header), true), figures}}
	lastFigure := len(lines) - 1
	for lastFigure >= 0 && lines[lastFigure].count[figure] == 0 {
		lastFigure--
	}
	var totals []int
	for i, l := range lines {
		if l.proved {
			totals = append(totals, l.Number)
		}
		if l.Held != "" {
			continue
		}
		s := shapes[l.further]
		l.Held = s.judge(l, setting{
			afterTotal: i > 0 && lines[i-1].Held == heldTotal, afterSpace: i > 0 && l.Number > lines[i-1].Number+1,
			atEdge: i == 0 || i > lastFigure, inSections: i == 0 || lines[0].Held == heldLone,
		})
		// Some programs leave out the separators after the last value, but only a column that may be empty is lost so.
		if width, isShort := short[l.Number]; isShort && l.Held == "" && (slices.Contains(s.steady[width:], true) || width == 1 && !l.further) {
			l.Held = heldShort
		}
	}
	r.Rows = slices.DeleteFunc(r.Rows, func(row Row) bool {
		_, found := slices.BinarySearch(totals, row.Number)
		return found
	})
	r.leaveOut(r.Text("totals"), totals)
}

func (r *reading) looks() []*line {
	key, width := r.Places(r.key), len(r.Header)
	lines, all := make([]*line, len(r.Rows)), make([]class, len(r.Rows)*width)
	for i := range r.Rows {
		l := &line{Row: &r.Rows[i], classes: all[i*width : (i+1)*width]}
		for column, cell := range l.Cells {
			l.classes[column] = classOf(cell)
			l.count[l.classes[column]]++
		}
		l.further = i > 0 && len(key) > 0 && !slices.ContainsFunc(key, func(place int) bool {
			return l.classes[place] != blank && l.Cells[place] != r.Rows[i-1].Cells[place]
		})
		lines[i] = l
	}
	return lines
}

// numbersColumns is true of 1 2 3 4, also after letters, as in А Б 1 2 3. Two numbers are enough only with more evidence.
func (l *line) numbersColumns(suspect bool) bool {
	next := 1
	for column, cell := range l.Cells {
		switch {
		case l.classes[column] == blank || next == 1 && l.classes[column] == words && utf8.RuneCountInString(cell.String()) == 1 && suspect:
		case cell.String() == strconv.Itoa(next):
			next++
		default:
			return false
		}
	}
	return next > 3 || next == 3 && suspect && l.count[words] == 0
}

// shape is what the records have in common.
type shape struct {
	// steady columns are nearly always filled, and those of figures nearly never have words.
	steady, figures []bool
}

// few is how many odd lines a table may have. They weigh much in a small one.
func few(lines int) int { return max(lines/10, 2) }

func figureColumns(lines []*line, width int) []bool {
	seen, figures := make([][classes]int, width), make([]bool, width)
	for _, l := range lines {
		for column := 0; column < width && l.Held == "" && l.filled() >= min(width, 2); column++ {
			seen[column][l.classes[column]]++
		}
	}
	for column, seen := range seen {
		figures[column] = seen[figure] >= max(seen[words]+seen[mixed], 2) && seen[words] <= few(len(lines))
	}
	return figures
}

// steadyColumns goes by the records' first lines, or by their further ones.
func steadyColumns(lines []*line, width int, further bool) []bool {
	peers := slices.DeleteFunc(slices.Clone(lines), func(l *line) bool { return l.Held != "" || l.further != further })
	fuller, widest := slices.DeleteFunc(slices.Clone(peers), func(l *line) bool { return l.filled() < 2 }), 0
	for _, l := range fuller {
		widest = max(widest, l.filled())
	}
	// Lines of one cell do not count, unless they are so many that they are the records.
	if lone := len(peers) - len(fuller); lone*3 <= len(peers) || widest > 2 && lone*2 <= len(peers) {
		peers = fuller
	}
	steady := make([]bool, width)
	for column := range steady {
		empty, marks := 0, 0
		for _, l := range peers {
			switch {
			case l.classes[column] == blank:
				empty++
			case l.classes[column] == tick || l.Cells[column].String() == "1":
				marks++
			}
		}
		// A checkbox's column is empty for no.
		filled := len(peers) - empty
		steady[column] = filled >= max(empty, 2) && empty <= few(len(peers)) && marks < filled
	}
	return steady
}

// setting is where a line stands.
type setting struct {
	afterTotal, afterSpace bool
	// atEdge says that it is the first, or below all figures, and inSections that the table may begin with a heading.
	atEdge, inSections bool
}

// judge says why a line is unlike the records, if it is.
func (s shape) judge(l *line, at setting) string {
	var gaps, misfits, fits, figuresMissed, figuresMet, namesMissed int
	for column, class := range l.classes {
		switch {
		case class == blank && !s.steady[column]:
			continue
		case class == blank:
			gaps++
		case class == words && s.figures[column]:
			misfits++
		default:
			if fits++; s.figures[column] {
				figuresMet++
			}
			continue
		}
		if s.figures[column] {
			figuresMissed++
		} else {
			namesMissed++
		}
	}
	odd := gaps + misfits
	switch {
	case odd == 0:
	case l.count[figure] == l.filled() && namesMissed > 0 && gaps >= fits,
		l.count[figure] > 0 && gaps > 0 && l.filled()-l.count[figure] == 1 && (at.afterTotal || strings.HasSuffix(l.label(), ":")):
		return heldTotal
	// A name without its number may be a record or a heading, and only its setting tells.
	case odd > fits, odd == fits && figuresMissed > 0 && figuresMet == 0 &&
		(at.afterTotal || at.afterSpace || misfits > 0 && at.atEdge || l.filled() == 1 && at.inSections):
		if l.filled() == 1 {
			return heldLone
		}
		return heldUnlike
	}
	return ""
}
