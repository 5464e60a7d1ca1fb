package mcpstdio

import (
	"fmt"

	"yandex-browser-mcp/internal/document"
)

const byteOrderMark = "\uFEFF"

// spreadsheetCSV rewrites a host's CSV for a spreadsheet, and warns of what one would still spoil.
func spreadsheetCSV(plain []byte, separator rune) (data []byte, warning string, err error) {
	rows, err := document.ParsePlainCSV(plain)
	if err != nil {
		return nil, "", err
	}
	if value := document.SpoiledByExcel(rows); value != "" {
		warning = fmt.Sprintf("Excel would spoil values such as %.40s on opening this CSV; format xlsx keeps them whole.", value)
	}
	data, err = document.WriteCSV(rows, separator)
	return data, warning, err
}
