package document

import (
	"bytes"
	"context"
	"slices"
	"strings"

	"yandex-browser-mcp/broker"
)

// Sheet is a CSV file, or one sheet of a workbook, as text.
type Sheet struct {
	// Name is empty for a CSV file.
	Name   string `json:"name,omitempty"`
	Hidden bool   `json:"hidden,omitempty"`
	// Rows leaves out the empty ones. A title and the header are rows like any other.
	Rows []Row `json:"rows"`
}

// Row is one row of a [Sheet].
type Row struct {
	// Number is the one that a spreadsheet shows beside the row.
	Number int `json:"number"`
	// Cells are as many as a CSV file gave. A workbook's rows all have the width of the sheet.
	Cells []string `json:"cells"`
	// Hidden is true of a row that a filter or the person has hidden.
	Hidden bool `json:"hidden,omitempty"`
}

// ReadSheets reads a CSV or XLSX file in a child process. The content tells which it is, since names often lie.
func ReadSheets(ctx context.Context, data []byte) ([]Sheet, error) {
	return inChild[[]Sheet](ctx, "sheets", data, struct{}{})
}

func parseSheets(data []byte, _ struct{}) (sheets []Sheet, err error) {
	if bytes.HasPrefix(data, []byte("PK\x03\x04")) || bytes.HasPrefix(data, []byte(compoundFile)) {
		sheets, err = ReadXLSX(data)
	} else {
		sheets = make([]Sheet, 1)
		sheets[0], err = ReadCSV(data)
	}
	if err != nil {
		return nil, broker.Errorf(broker.BadArgument, "%v.", err)
	}
	return sheets, nil
}

func hasText(cells []string) bool {
	return slices.ContainsFunc(cells, func(cell string) bool { return strings.TrimSpace(cell) != "" })
}
