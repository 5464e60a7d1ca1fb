package sheet

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"

	"yandex-browser-mcp/internal/value"
)

// HTML reads a web page as a spreadsheet opens it: all its tables on one sheet, and other text on lines of its own.
func (b *Book) HTML(data []byte) error {
	if err := b.begin(data); err != nil {
		return err
	}
	b.beginSheet("", false)
	r := htmlReader{Book: b, row: 1, coveredTo: map[int]int{}}
	for tokens := html.NewTokenizer(bytes.NewReader(b.source.Bytes)); tokens.Next() != html.ErrorToken && b.err == nil; {
		switch token := tokens.Token(); {
		case token.Type == html.TextToken && !r.unseen:
			r.text.WriteString(strings.ReplaceAll(token.Data, "\n", " "))
		case token.Type == html.EndTagToken:
			r.end(token.Data)
		case token.Type == html.StartTagToken || token.Type == html.SelfClosingTagToken:
			r.open(token)
		}
	}
	if r.tables > 0 {
		return b.damaged(errBadNesting, r.row)
	}
	r.endLine()
	return b.err
}

type htmlReader struct {
	*Book
	text strings.Builder
	// tables counts the open ones, and inner those of them that are only part of a cell's text.
	tables, inner int
	// wide says that the table has had a row of several cells.
	wide, unseen bool

	row, column   int
	inRow, hidden bool
	// start is the open cell's tag.
	start *html.Token
	// coveredTo has the last row that a cell from above covers, by column.
	coveredTo map[int]int
}

func attribute(tag *html.Token, names ...string) string {
	for _, attribute := range tag.Attr {
		if slices.Contains(names, attribute.Key) {
			return attribute.Val
		}
	}
	return ""
}

func span(tag *html.Token, name string, most int) int {
	n, _ := strconv.Atoi(attribute(tag, name))
	return min(max(n, 1), most)
}

func (r *htmlReader) open(tag html.Token) {
	switch tag.Data {
	case "script", "style", "title", "xml":
		r.unseen = tag.Type == html.StartTagToken
	case "table":
		// A table that lays out the page holds the real one. One in the middle of a record is a part of its cell.
		if r.tables++; r.inner > 0 || r.start != nil && r.wide && r.column > 0 {
			r.inner++
			return
		}
		r.endLine()
		r.wide = false
		clear(r.coveredTo)
	case "tr", "td", "th":
		r.openPart(tag)
	case "br", "p", "div", "li", "h1", "h2", "h3", "h4", "caption":
		r.breakLine()
	case "sup":
		if endsInDigit(r.text.String()) {
			r.text.WriteByte('^')
		}
	case "s", "del", "strike":
		r.text.WriteString(struckMark)
	}
}

func (r *htmlReader) openPart(tag html.Token) {
	switch {
	case r.inner > 0:
		r.text.WriteByte(' ')
	case tag.Data == "tr":
		r.endLine()
		r.inRow, r.hidden = true, strings.Contains(strings.ReplaceAll(attribute(&tag, "style"), " ", ""), "display:none")
	default:
		r.endCell()
		for r.coveredTo[r.column] >= r.row {
			r.column++
		}
		r.text.Reset()
		r.start, r.inRow = &tag, true
	}
}

func (r *htmlReader) end(name string) {
	switch name {
	case "script", "style", "title", "xml":
		r.unseen = false
	case "table":
		if r.tables = max(r.tables-1, 0); r.inner > 0 {
			r.inner--
			return
		}
		r.endLine()
	case "td", "th":
		if r.inner == 0 {
			r.endCell()
		}
	case "tr":
		if r.inner == 0 {
			r.endLine()
		}
	case "s", "del", "strike":
		r.text.WriteString(struckMark)
	case "p", "div", "h1", "h2", "h3", "h4":
		r.breakLine()
	}
}

func (r *htmlReader) breakLine() {
	if r.inRow {
		r.text.WriteByte('\n')
	} else {
		r.endLine()
	}
}

// takeText collapses white space as a browser does.
func (r *htmlReader) takeText() string {
	var lines []string
	for line := range strings.Lines(r.text.String()) {
		if line = strings.Join(strings.Fields(line), " "); line != "" {
			lines = append(lines, line)
		}
	}
	r.text.Reset()
	return strings.Join(lines, "\n")
}

func (r *htmlReader) endCell() {
	if r.start == nil {
		return
	}
	look := r.takeText()
	c := r.Book.text(unprotected(look))
	// Excel and LibreOffice keep the number beside its look, which may be rounded or lack the sign.
	if exact := attribute(r.start, "x:num", "sdval"); exact != "" && (c.Kind() == value.KindNumber || c.damage == LostDigits) {
		c = r.numberShownAs(exact, look, false, false)
	}
	r.set(r.column, c)
	bottom := r.row + span(r.start, "rowspan", 1<<16) - 1
	r.merge(r.column, r.row, bottom)
	for range span(r.start, "colspan", 1000) {
		if bottom > r.row {
			r.coveredTo[r.column] = bottom
		}
		r.column++
	}
	r.start = nil
}

// endLine ends a row, or a line of text outside the tables.
func (r *htmlReader) endLine() {
	r.endCell()
	if text := r.takeText(); !r.inRow {
		if text == "" {
			return
		}
		r.set(0, r.Book.text(text))
	}
	r.wide = r.wide || len(r.Book.row) > 1
	r.endRow(r.row, 1, r.hidden)
	r.row, r.column, r.inRow, r.hidden = r.row+1, 0, false, false
}
