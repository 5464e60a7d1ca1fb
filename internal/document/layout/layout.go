// Package layout puts the words of a printed page in reading order. A PDF has no lines or cells,
// only words at places, in whatever order its maker drew them.
package layout

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Box is a place on the page. Top is less than Bottom.
type Box struct{ Left, Top, Right, Bottom float64 }

// Word is text with no space in it.
type Word struct {
	Box
	Text string
	// AfterSpace says that a space was written before it, where otherwise there is only a gap.
	AfterSpace bool
}

func (b Box) height() float64 { return b.Bottom - b.Top }
func (b Box) middle() float64 { return (b.Top + b.Bottom) / 2 }

// Union is the least box around both.
func (b Box) Union(o Box) Box {
	return Box{min(b.Left, o.Left), min(b.Top, o.Top), max(b.Right, o.Right), max(b.Bottom, o.Bottom)}
}

func (b Box) sharesColumn(o Box) bool { return b.Left < o.Right && o.Left < b.Right }

func (b Box) sharesLine(o Box) bool {
	return max(b.middle()-o.middle(), o.middle()-b.middle()) <= min(b.height(), o.height())/2
}

// phrase is words that follow each other on a line: a line of a paragraph or of a cell.
type phrase struct {
	Box
	text string
}

// Text returns the lines of a page whose words are given as they were drawn. Cells are parted by " | ".
func Text(words []Word) string {
	var lines []string
	for _, section := range sections(phrases(words)) {
		lines = append(lines, tabulate(rows(section))...)
	}
	return strings.Join(lines, "\n")
}

func phrases(words []Word) (found []phrase) {
	for start, end := 0, 1; start < len(words); start, end = end, end+1 {
		box, texts := words[start].Box, []string{words[start].Text}
		for ; end < len(words) && follows(words[end-1], words[end]); end++ {
			box, texts = box.Union(words[end].Box), append(texts, words[end].Text)
		}
		found = append(found, phrase{box, strings.Join(texts, " ")})
	}
	return found
}

func follows(a, b Word) bool {
	last, _ := utf8.DecodeLastRuneInString(a.Text)
	first, _ := utf8.DecodeRuneInString(b.Text)
	widestGap := 0.6
	switch {
	case b.AfterSpace:
		widestGap = 1
	case unicode.IsDigit(last) && unicode.IsDigit(first):
		// A quantity of 10 beside a price of 500 must not read as 10 500.
		widestGap = 0.35
	}
	gap := max(b.Left-a.Right, a.Left-b.Right)
	return a.sharesLine(b.Box) && gap <= widestGap*min(a.height(), b.height())
}

// sections cuts a page where one column of prose ends and the next begins, so that they are not read across.
func sections(all []phrase) (found [][]phrase) {
	start, previous := 0, []phrase(nil)
	for from, to := 0, 1; from < len(all); from, to = to, to+1 {
		for to < len(all) && all[to].middle() > all[to-1].Bottom {
			to++
		}
		run := all[from:to]
		if !isProse(run) {
			continue
		}
		if previous != nil {
			if end := previous[len(previous)-1]; run[0].Top < end.Top && run[0].Left > previous[len(previous)/2].Right {
				found, start = append(found, all[start:from]), from
			}
		}
		previous = run
	}
	return append(found, all[start:])
}

func isProse(lines []phrase) bool {
	const fewestLines, wordsPerLine = 6, 3
	words := 0
	for _, line := range lines {
		for word := range strings.FieldsSeq(line.text) {
			if strings.ContainsFunc(word, unicode.IsLetter) {
				words++
			}
		}
	}
	return len(lines) >= fewestLines && words >= wordsPerLine*len(lines)
}

// block is lines that were drawn one under another: a paragraph, or a cell whose text wraps.
type block struct {
	Box
	lines []phrase
}

func blocks(all []phrase) (found []block) {
	for i, line := range all {
		if i > 0 {
			above := all[i-1]
			if line.sharesColumn(above.Box) && line.middle() > above.Bottom && line.Top-above.Bottom < line.height()/2 {
				last := &found[len(found)-1]
				last.Box, last.lines = last.Union(line.Box), append(last.lines, line)
				continue
			}
		}
		found = append(found, block{line.Box, []phrase{line}})
	}
	return found
}

// rows returns each row's cells from left to right.
func rows(section []phrase) (found [][]phrase) {
	all := blocks(section)
	slices.SortStableFunc(all, func(a, b block) int { return cmp.Compare(a.Top, b.Top) })
	for from, to := 0, 1; from < len(all); from, to = to, to+1 {
		for bottom := all[from].Bottom; to < len(all) && all[to].lines[0].middle() < bottom; to++ {
			bottom = max(bottom, all[to].Bottom)
		}
		band := all[from:to]
		slices.SortStableFunc(band, func(a, b block) int { return cmp.Compare(a.Left, b.Left) })
		switch {
		case len(band) == 1:
			found = append(found, paragraphs(band[0])...)
		case isOneRow(band):
			found = append(found, unwrapped(band))
		default:
			found = append(found, lineByLine(band)...)
		}
	}
	return found
}

// paragraphs joins the lines of a sentence that the margin has broken, so that a search finds it.
func paragraphs(text block) (found [][]phrase) {
	const fewestWords, raggedShare = 5, 0.2
	wraps := false
	for _, line := range text.lines {
		if first, _ := utf8.DecodeRuneInString(line.text); wraps && unicode.IsLetter(first) {
			last := &found[len(found)-1][0]
			last.Box, last.text = last.Union(line.Box), last.text+" "+line.text
		} else {
			found = append(found, []phrase{line})
		}
		end, _ := utf8.DecodeLastRuneInString(line.text)
		wraps = (unicode.IsLetter(end) || end == ',') && strings.Count(line.text, " ") >= fewestWords-1 &&
			text.Right-line.Right < raggedShare*(text.Right-text.Left)
	}
	return found
}

// isOneRow tells a row with wrapped cells from a table or a form that was drawn column by column.
func isOneRow(band []block) bool {
	wrapped := 0
	for i, cell := range band {
		if i > 0 && cell.sharesColumn(band[i-1].Box) {
			return false
		}
		if len(cell.lines) > 1 {
			wrapped++
		}
	}
	return 2*wrapped <= len(band)
}

func unwrapped(band []block) (row []phrase) {
	for _, cell := range band {
		texts := make([]string, len(cell.lines))
		for i, line := range cell.lines {
			texts[i] = line.text
		}
		row = append(row, phrase{cell.Box, strings.Join(texts, " ")})
	}
	return row
}

func lineByLine(band []block) (found [][]phrase) {
	var all []phrase
	for _, each := range band {
		all = append(all, each.lines...)
	}
	slices.SortStableFunc(all, func(a, b phrase) int { return cmp.Compare(a.middle(), b.middle()) })
	for from, to := 0, 1; from < len(all); from, to = to, to+1 {
		for to < len(all) && all[to].sharesLine(all[from].Box) {
			to++
		}
		row := all[from:to]
		slices.SortStableFunc(row, func(a, b phrase) int { return cmp.Compare(a.Left, b.Left) })
		found = append(found, row)
	}
	return found
}
