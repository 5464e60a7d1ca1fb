package sheet

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/csv"
	"errors"
	"io"
	"strings"

	"yandex-browser-mcp/internal/lazy"
	"yandex-browser-mcp/internal/value"
)

// separatorSample is how many rows are read to choose the separator.
const separatorSample = 200

var (
	separatorHint = lazy.Regexp(`^(?i)"?sep=([,;|\t])"?\r?\n`)
	// Exports keep a spreadsheet from changing a value by writing ="007" or '+7 900.
	protectedCell = lazy.Regexp(`(?s)^(?:="([^"]*)"|'([\s\p{Z}]*[-+=@＝＋－＠].*|\d+))$`)
)

func unprotected(text string) string {
	if strings.HasPrefix(text, "=") || strings.HasPrefix(text, "'") {
		if parts := protectedCell().FindStringSubmatch(text); parts != nil {
			return parts[1] + parts[2]
		}
	}
	return text
}

// CSV reads a table whose cells are parted by commas, semicolons, tabs or bars.
func (b *Book) CSV(data []byte) error {
	if err := b.begin(data); err != nil {
		return err
	}
	// DOS programs end a file with Ctrl+Z.
	text := bytes.TrimSuffix(b.source.Bytes, []byte("\x1a"))
	if bytes.IndexByte(text, 0) >= 0 {
		return refuse("the file holds zero bytes, so it is damaged or is not text. Save it again as CSV UTF-8 or XLSX.")
	}
	if !bytes.Contains(text, []byte("\n")) {
		text = bytes.ReplaceAll(text, []byte("\r"), []byte("\n")) // Excel's "CSV (Macintosh)"
	}
	b.beginSheet("", false)
	if hint := separatorHint().FindSubmatch(text); hint != nil {
		b.sheet().Separator, text = rune(hint[1][0]), text[len(hint[0]):]
	} else {
		b.sheet().Separator = likeliestSeparator(text)
	}
	err := eachCSVRow(text, b.sheet().Separator, func(number int, cells []string) bool {
		b.widen(len(cells))
		for column, text := range cells {
			b.set(column, b.text(unprotected(text)))
		}
		b.endRow(number, 1, false)
		return b.err == nil
	})
	return cmp.Or(b.err, err)
}

// likeliestSeparator is the one that gives most rows the same width. A tie goes against the comma,
// which is also written in numbers and addresses. A file of one column gets the tab.
func likeliestSeparator(text []byte) rune {
	best, most := '\t', 0
	for _, separator := range "\t;,|" {
		var rows [][]string
		// A wrong separator may well break the quotes.
		_ = eachCSVRow(text, separator, func(_ int, cells []string) bool {
			rows = append(rows, cells)
			return len(rows) < separatorSample
		})
		if separator == ',' && len(rows) > 0 && len(rows[0]) == 1 && commasArePunctuation(text) {
			continue
		}
		rowsOfWidth := map[int]int{}
		for _, row := range rows {
			if rowsOfWidth[len(row)]++; len(row) > 1 && rowsOfWidth[len(row)] > most {
				best, most = separator, rowsOfWidth[len(row)]
			}
		}
	}
	return best
}

// commasArePunctuation is true of a column of amounts or addresses, which Russian Excel saves with no quotes.
func commasArePunctuation(text []byte) bool {
	for line := range bytes.Lines(text) {
		if bytes.Count(line, []byte(",")) > bytes.Count(line, []byte(", ")) && value.Parse(string(line)).Kind() != value.KindNumber {
			return false
		}
	}
	return true
}

// eachCSVRow gives the rows with the numbers that a spreadsheet shows, for as long as more are wanted.
func eachCSVRow(text []byte, separator rune, more func(number int, cells []string) bool) error {
	buffer := bufio.NewReader(nil)
	read := func(lazyQuotes bool) ([]string, int, error) {
		buffer.Reset(bytes.NewReader(text))
		reader := csv.NewReader(buffer)
		reader.Comma, reader.LazyQuotes, reader.TrimLeadingSpace = separator, lazyQuotes, separator != '\t'
		cells, err := reader.Read()
		return cells, int(reader.InputOffset()), err
	}
	for number := 1; ; number++ {
		// The reader skips blank lines, which a spreadsheet counts.
		rest := bytes.TrimLeft(text, "\r\n")
		number, text = number+bytes.Count(text[:len(text)-len(rest)], []byte("\n")), rest
		cells, length, err := read(false)
		// Quotes around a name are often left unescaped. Other rows stay strict, or an open quote would swallow them.
		if err != nil && !errors.Is(err, io.EOF) {
			line, _, _ := bytes.Cut(text, []byte("\n"))
			if loose := cellsWithNames(string(line), separator); loose != nil {
				cells, length, err = loose, min(len(line)+1, len(text)), nil
			} else if errors.Is(err, csv.ErrBareQuote) {
				cells, length, err = read(true)
			}
		}
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return refuse("row %d has a cell that starts with a quote and does not end with one. Put the whole cell in quotes and double those inside it, or save the file as XLSX.", number)
		case !more(number, cells):
			return nil
		}
		text = text[length:]
	}
}

// cellsWithNames reads a line with cells such as "Ромашка" ООО or "ООО "Ромашка"". It returns nil unless each cell's quotes pair up.
func cellsWithNames(line string, separator rune) []string {
	cells := strings.Split(line, string(separator))
	for i, text := range cells {
		if text = strings.TrimSpace(text); strings.Count(text, `"`)%2 == 1 {
			return nil
		}
		cells[i] = text
		if !strings.HasPrefix(text, `"`) || !strings.HasSuffix(text, `"`) {
			continue
		}
		switch inside := text[1 : len(text)-1]; {
		case !strings.Contains(strings.ReplaceAll(inside, `""`, ""), `"`):
			cells[i] = strings.ReplaceAll(inside, `""`, `"`)
		// In "А" и "Б", the outer quotes belong to the names.
		case strings.HasPrefix(inside, `"`) || strings.Index(inside, ` "`) == strings.Index(inside, `"`)-1:
			cells[i] = inside
		}
	}
	return cells
}
