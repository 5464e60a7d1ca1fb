package printed

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"yandex-browser-mcp/internal/lazy"
)

// separatorSample is how many rows are read to choose the separator.
const separatorSample = 200

var (
	separatorHint = lazy.Regexp(`^(?i)"?sep=([,;|\t])"?\r?\n`)
	// Exports keep a spreadsheet from changing a value by writing ="007" or '+7 900.
	protectedCell = lazy.Regexp(`(?s)^(?:="([^"]*)"|'([-+=@].*))$`)
)

// decodeText turns UTF-8, UTF-16 with its mark, or Windows-1251 into UTF-8 without a mark.
func decodeText(data []byte) ([]byte, error) {
	var unmarked encoding.Encoding = charmap.Windows1251
	if utf8.Valid(data) {
		unmarked = unicode.UTF8
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(unmarked.NewDecoder()), data)
	return text, err
}

// readCSV reads a table whose cells are parted by commas, semicolons or tabs.
func readCSV(data []byte) (sheet, error) {
	text, err := decodeText(data)
	if err != nil {
		return sheet{}, err
	}
	if bytes.IndexByte(text, 0) >= 0 {
		return sheet{}, errors.New("the file holds zero bytes, so it is damaged or is not text. Save it again as CSV UTF-8 or XLSX")
	}
	if !bytes.Contains(text, []byte("\n")) {
		text = bytes.ReplaceAll(text, []byte("\r"), []byte("\n")) // Excel's "CSV (Macintosh)"
	}
	var separator rune
	if hint := separatorHint().FindSubmatch(text); hint != nil {
		separator, text = rune(hint[1][0]), text[len(hint[0]):]
	} else {
		separator = likeliestSeparator(text)
	}
	rows, err := csvRows(text, separator, len(text))
	return sheet{Rows: rows}, err
}

// likeliestSeparator is the one that gives most rows the same width. A tie goes against the comma,
// which is also written in numbers and addresses.
func likeliestSeparator(text []byte) rune {
	best, most := ',', 0
	for _, separator := range "\t;," {
		rows, _ := csvRows(text, separator, separatorSample) // a wrong separator may well break the quotes
		rowsOfWidth := map[int]int{}
		for _, row := range rows {
			width := len(row.Cells)
			if rowsOfWidth[width]++; width > 1 && rowsOfWidth[width] > most {
				best, most = separator, rowsOfWidth[width]
			}
		}
	}
	return best
}

// csvRows reads up to limit rows. With an error it returns the rows before the faulty one.
func csvRows(text []byte, separator rune, limit int) ([]line, error) {
	buffer := bufio.NewReader(nil)
	read := func(lazyQuotes bool) ([]string, int64, error) {
		buffer.Reset(bytes.NewReader(text))
		reader := csv.NewReader(buffer)
		reader.Comma, reader.LazyQuotes, reader.TrimLeadingSpace = separator, lazyQuotes, separator != '\t'
		cells, err := reader.Read()
		return cells, reader.InputOffset(), err
	}
	var rows []line
	for number := 1; len(rows) < limit; number++ {
		// The reader skips blank lines, which a spreadsheet counts.
		number += bytes.Count(text[:len(text)-len(bytes.TrimLeft(text, "\r\n"))], []byte("\n"))
		cells, length, err := read(false)
		if errors.Is(err, csv.ErrBareQuote) {
			// ООО "Ромашка" is often written unquoted. Other rows stay strict, or an open quote would swallow them.
			cells, length, err = read(true)
		}
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return rows, fmt.Errorf("row %d has a cell that starts with a quote and does not end with one. Put the whole cell in quotes and double those inside it, or save the file as XLSX", number)
		}
		text = text[length:]
		for i, cell := range cells {
			if parts := protectedCell().FindStringSubmatch(cell); parts != nil {
				cells[i] = parts[1] + parts[2]
			}
		}
		if hasText(cells) {
			rows = append(rows, line{Number: number, Cells: cells})
		}
	}
	return rows, nil
}
