package mcpstdio

import (
	"bytes"
	"encoding/csv"
	"errors"
	"io"
	"regexp"
)

const byteOrderMark = "\uFEFF"

var (
	formulaStart = regexp.MustCompile(`^(?:[\t\r]|[\s\p{Z}]*[-+=@＝＋－＠])`)
	// A long number with a plus is a phone's, and would lose the plus.
	signedNumber = regexp.MustCompile(`^(?:-(?:\d[\d.,\p{Zs}]*(?:[eE][-+]?\d+)?)?|\+\d{1,3}(?:[,\p{Zs}]?\d{3})?(?:[.,]\d+)?)\p{Zs}?[%\p{Sc}]?$`)
)

// spreadsheetCSV rewrites a host's CSV so that a double click opens it whole: Excel needs the mark
// to read UTF-8, and would run a cell that looks like a formula.
func spreadsheetCSV(data []byte, separator rune) ([]byte, error) {
	data = bytes.TrimPrefix(data, []byte(byteOrderMark))
	reader := csv.NewReader(bytes.NewReader(data))
	reader.FieldsPerRecord = -1
	out := bytes.NewBufferString(byteOrderMark)
	writer := csv.NewWriter(out)
	writer.Comma, writer.UseCRLF = separator, true
	for {
		// The reader skips blank lines, which are the empty rows of a table of one column.
		rest := data[reader.InputOffset():]
		blank := rest[:len(rest)-len(bytes.TrimLeft(rest, "\r\n"))]
		rows := make([][]string, bytes.Count(blank, []byte("\n")))
		row, err := reader.Read()
		if errors.Is(err, io.EOF) {
			err = writer.WriteAll(rows)
			return out.Bytes(), err
		}
		if err != nil {
			return nil, err
		}
		for i, cell := range row {
			if formulaStart.MatchString(cell) && !signedNumber.MatchString(cell) {
				row[i] = "'" + cell
			}
		}
		if err := writer.WriteAll(append(rows, row)); err != nil {
			return nil, err
		}
	}
}
