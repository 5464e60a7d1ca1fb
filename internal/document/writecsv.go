package document

import (
	"bytes"
	"encoding/csv"
	"slices"

	"yandex-browser-mcp/internal/lazy"
)

const byteOrderMark = "\uFEFF"

var (
	formulaStart = lazy.Regexp(`^(?:[\t\r]|[\s\p{Z}]*[-+=@＝＋－＠])`)
	// A long number with a plus is a phone's, and would lose the plus.
	signedNumber = lazy.Regexp(`^(?:-(?:\d[\d.,\p{Zs}]*(?:[eE][-+]?\d+)?)?|\+\d{1,3}(?:[,\p{Zs}]?\d{3})?(?:[.,]\d+)?)\p{Zs}?[%\p{Sc}]?$`)
	// Excel drops leading zeros, shows twelve digits and more as a power of ten, and takes 1E5 for one.
	spoiledByExcel = lazy.Regexp(`^(?:0\d+|\d{12,}|\d+[eE]\d+)$`)
)

// WriteCSV writes rows so that a double click opens them whole: Excel needs the mark to read UTF-8,
// and would run a cell that looks like a formula.
func WriteCSV(rows [][]string, separator rune) ([]byte, error) {
	out := bytes.NewBufferString(byteOrderMark)
	writer := csv.NewWriter(out)
	writer.Comma, writer.UseCRLF = separator, true
	for _, row := range rows {
		row = slices.Clone(row)
		for i, cell := range row {
			if formulaStart().MatchString(cell) && !signedNumber().MatchString(cell) {
				row[i] = "'" + cell
			}
		}
		if err := writer.Write(row); err != nil {
			return nil, err
		}
	}
	writer.Flush()
	return out.Bytes(), writer.Error()
}

// SpoiledByExcel returns the first value that Excel would change on opening a CSV of the rows, or "".
func SpoiledByExcel(rows [][]string) string {
	for _, row := range rows {
		if i := slices.IndexFunc(row, spoiledByExcel().MatchString); i >= 0 {
			return row[i]
		}
	}
	return ""
}

// PlainCSV writes rows for an answer: UTF-8, commas, and cells as they are.
func PlainCSV(rows [][]string) []byte {
	var out bytes.Buffer
	// With the default separator and a buffer, nothing can fail.
	_ = csv.NewWriter(&out).WriteAll(rows)
	return out.Bytes()
}
