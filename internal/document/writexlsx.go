package document

import (
	"errors"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/xuri/excelize/v2"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/internal/lazy"
)

// WriteXLSX writes rows as a workbook of one sheet. A column that is plainly numbers or dates
// becomes that. Everything else stays text, and nothing becomes a formula.
func WriteXLSX(rows [][]string) (data []byte, err error) {
	widths, err := columnWidths(rows)
	if err != nil {
		return nil, err
	}
	book := excelize.NewFile()
	defer func() { err = errors.Join(err, book.Close()) }()
	// The stream writer is not used, because it spills a large sheet into a temporary file.
	sheet := sheetWriter{book: book, name: book.GetSheetName(0), styles: map[string]int{}}
	notations := make([]notation, len(widths))
	for column, width := range widths {
		notations[column] = notationOf(rows, column)
		name, _ := excelize.ColumnNumberToName(column + 1)
		if err := book.SetColWidth(sheet.name, name, name, float64(min(max(width+2, 9), 60))); err != nil {
			return nil, err
		}
	}
	for i, row := range rows {
		for column, cell := range row {
			if err := sheet.set(column, i, cell, notations[column]); err != nil {
				return nil, err
			}
		}
	}
	out, err := book.WriteToBuffer()
	if err != nil {
		return nil, err
	}
	return out.Bytes(), nil
}

// columnWidths also refuses what does not fit a sheet, which excelize would cut without a word.
func columnWidths(rows [][]string) (widths []int, err error) {
	for i, row := range rows {
		if i >= excelize.TotalRows || len(row) > excelize.MaxColumns {
			return nil, broker.Errorf(broker.TooLarge, "the table has more rows or columns than a sheet holds. Save it as CSV.")
		}
		for column, cell := range row {
			if len(cell) > excelize.TotalCellChars && len(utf16.Encode([]rune(cell))) > excelize.TotalCellChars {
				return nil, broker.Errorf(broker.TooLarge, "row %d has a cell of more than %d characters, which a sheet cannot hold. Save it as CSV.",
					i+1, excelize.TotalCellChars)
			}
			if column == len(widths) {
				widths = append(widths, 0)
			}
			widths[column] = max(widths[column], utf8.RuneCountInString(cell))
		}
	}
	return widths, nil
}

// characterEscape is how XLSX writes a character by its code. Text that looks so must be escaped itself.
var characterEscape = lazy.Regexp(`_x[0-9a-fA-F]{4}`)

type sheetWriter struct {
	book *excelize.File
	name string
	// styles has the style of each number format.
	styles map[string]int
}

func (s sheetWriter) set(column, row int, cell string, read notation) error {
	if cell == "" {
		return nil
	}
	// The text format keeps a value text when the person edits its cell.
	content := typedValue{characterEscape().ReplaceAllString(cell, "_x005F$0"), "@"}
	if read != nil {
		if typed, ok := read(cell); ok {
			content = typed
		}
	}
	style, known := s.styles[content.format]
	if !known {
		var err error
		if style, err = s.book.NewStyle(&excelize.Style{CustomNumFmt: &content.format}); err != nil {
			return err
		}
		s.styles[content.format] = style
	}
	place, _ := excelize.CoordinatesToCellName(column+1, row+1)
	return errors.Join(s.book.SetCellValue(s.name, place, content.value), s.book.SetCellStyle(s.name, place, place, style))
}
