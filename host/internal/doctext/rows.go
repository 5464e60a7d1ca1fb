package doctext

import (
	"strings"

	"yandex-browser-mcp/internal/document"
)

// Rows writes rows as browser_read writes a page's table, each with its line end. With first, they begin the table.
func Rows(rows [][]string, format string, first bool) string {
	if format == "csv" {
		return string(document.PlainCSV(rows))
	}
	var out strings.Builder
	markdown := strings.NewReplacer("|", `\|`, "\r\n", "<br>", "\n", "<br>")
	for i, row := range rows {
		for column, cell := range row {
			switch {
			case format != "text":
				out.WriteString("| " + markdown.Replace(cell) + " ")
			case column > 0:
				out.WriteByte('\t')
				fallthrough
			default:
				out.WriteString(strings.Join(strings.Fields(cell), " "))
			}
		}
		if format != "text" {
			out.WriteByte('|')
			if first && i == 0 {
				out.WriteString("\n|" + strings.Repeat("---|", len(row)))
			}
		}
		out.WriteByte('\n')
	}
	return out.String()
}
