package printed

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"
)

const (
	maxUnpackedBytes = 256 << 20
	// maxWorkbookCells bounds the cells of all its sheets, the empty ones inside a table included.
	maxWorkbookCells = 5_000_000
	// maxCellsForMerges bounds the sheets whose merged cells are looked up, which loads a whole sheet.
	maxCellsForMerges = 200_000
)

// readXLSX reads a workbook's sheets, each cell as its format shows it. What Excel takes from the
// computer's region is not in the file: its short date reads as 31.12.2026, and its numbers as 1500.50.
func readXLSX(data []byte) ([]sheet, error) {
	// With both limits equal, nothing is unpacked into a temporary file.
	book, err := excelize.OpenReader(bytes.NewReader(data), excelize.Options{
		UnzipSizeLimit: maxUnpackedBytes, UnzipXMLSizeLimit: maxUnpackedBytes, ShortDatePattern: "dd.mm.yyyy",
	})
	if err != nil {
		return nil, err
	}
	defer book.Close()
	dropDigitGrouping(book)

	var sheets []sheet
	room := maxWorkbookCells
	for _, name := range book.GetSheetList() {
		rows, width, err := sheetRows(book, name, room)
		if err != nil {
			return nil, fmt.Errorf("sheet %q cannot be read: %w", name, err)
		}
		room -= len(rows) * width
		if len(rows)*width <= maxCellsForMerges {
			fillMergedRows(book, name, rows)
		}
		visible, _ := book.GetSheetVisible(name) // fails only for a name that is not in the list
		sheets = append(sheets, sheet{Name: name, Hidden: !visible, Rows: rows})
	}
	return sheets, nil
}

func sheetRows(book *excelize.File, name string, maxCells int) (rows []line, width int, err error) {
	stream, err := book.Rows(name)
	if err != nil {
		return nil, 0, err
	}
	for number := 1; stream.Next(); number++ {
		hidden := stream.GetRowOpts().Hidden
		cells, err := stream.Columns()
		if err != nil {
			return nil, 0, err
		}
		if !hasText(cells) {
			continue
		}
		rows, width = append(rows, line{Number: number, Cells: cells, Hidden: hidden}), max(width, len(cells))
		if len(rows)*width > maxCells {
			return nil, 0, fmt.Errorf("the workbook has more than %d cells. Split it", maxWorkbookCells)
		}
	}
	for i, row := range rows {
		rows[i].Cells = slices.Concat(row.Cells, make([]string, width-len(row.Cells)))
	}
	return rows, width, stream.Close()
}

// dropDigitGrouping takes the thousands separator out of the workbook's formats. The library would
// write 1,500 where the person sees 1 500, and a Russian site would read that as one and a half.
func dropDigitGrouping(book *excelize.File) {
	if book.Styles.NumFmts != nil {
		for _, format := range book.Styles.NumFmts.NumFmt {
			format.FormatCode = strings.ReplaceAll(format.FormatCode, "#,#", "##")
		}
	}
	if book.Styles.CellXfs == nil {
		return
	}
	const whole, twoDecimals = 1, 2
	for _, style := range book.Styles.CellXfs.Xf {
		if style.NumFmtID == nil {
			continue
		}
		switch *style.NumFmtID { // the built-in formats that group digits
		case 3, 37, 38, 41, 42:
			*style.NumFmtID = whole
		case 4, 39, 40, 43, 44:
			*style.NumFmtID = twoDecimals
		}
	}
}

// fillMergedRows gives the value of a cell that spans several rows to each of them.
func fillMergedRows(book *excelize.File, name string, rows []line) {
	merges, _ := book.GetMergeCells(name, true) // a chart's sheet has no cells
	for _, merge := range merges {
		column, top, _ := excelize.CellNameToCoordinates(merge.GetStartAxis())
		_, bottom, _ := excelize.CellNameToCoordinates(merge.GetEndAxis())
		first, found := slices.BinarySearchFunc(rows, top, func(row line, number int) int { return cmp.Compare(row.Number, number) })
		if !found || column < 1 || column > len(rows[first].Cells) {
			continue
		}
		for i := first + 1; i < len(rows) && rows[i].Number <= bottom; i++ {
			rows[i].Cells[column-1] = rows[first].Cells[column-1]
		}
	}
}
