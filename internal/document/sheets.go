package document

import (
	"archive/zip"
	"bytes"
	"context"
	"io"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/internal/document/charset"
	"yandex-browser-mcp/internal/document/sheet"
)

// ReadSheets reads the values of a CSV file, a workbook or a ZIP of them. The content tells which it is, since names often lie.
// others are the members of a ZIP that are no tables.
func ReadSheets(ctx context.Context, data []byte) (sheets []sheet.Sheet, others []Member, err error) {
	return sheetsOf(ctx, data, false)
}

// ShowSheets is ReadSheets for a reader: numbers are rounded as they are shown, and keep their units.
func ShowSheets(ctx context.Context, data []byte) (sheets []sheet.Sheet, others []Member, err error) {
	return sheetsOf(ctx, data, true)
}

// AsPrinted gives the texts that version 0.2 made of a file's cells in those columns, by the row's number.
func AsPrinted(ctx context.Context, data []byte, columns []string) (map[int][]string, error) {
	return inChild[map[int][]string](ctx, "printed", data, columns)
}

// DecodeText gives a text file in UTF-8, without a mark.
func DecodeText(data []byte) ([]byte, error) {
	text, err := charset.Decode(data)
	return text.Bytes, err
}

// outline is the child's answer. The rows come before it.
type outline struct {
	Sheets []sheet.Outline
	Others []Member
}

func sheetsOf(ctx context.Context, data []byte, asShown bool) ([]sheet.Sheet, []Member, error) {
	found, packed, err := inChildWithBulk[outline](ctx, "cells", data, asShown)
	if err != nil {
		return nil, nil, err
	}
	sheets, err := sheet.Assemble(found.Sheets, packed)
	return sheets, found.Others, err
}

func readCells(data []byte, asShown bool, out io.Writer) (found outline, err error) {
	book := &sheet.Book{Out: out, AsShown: asShown}
	if kind := KindOf(data, "", ""); kind == KindZIP {
		found.Others, err = readMembers(book, data)
	} else {
		err = readTable(book, data, kind)
	}
	found.Sheets = book.Outlines
	return found, err
}

func readTable(book *sheet.Book, data []byte, kind Kind) error {
	switch kind {
	case KindXLSX, KindODS:
		archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
		if err != nil {
			return damaged("workbook")
		}
		if kind == KindODS {
			return book.ODS(archive)
		}
		return book.XLSX(archive)
	case KindXLS:
		return book.XLS(data)
	case KindXML2003:
		return book.XML2003(data)
	case KindFlatODS:
		return book.FlatODS(data)
	case KindHTML:
		return book.HTML(data)
	case KindCSV, KindText:
		return book.CSV(data)
	case KindOther:
		return broker.Errorf(broker.BadArgument, "the file holds zero bytes and is no workbook, so it is damaged or is no table. Save it again as CSV UTF-8 or XLSX.")
	}
	if err := kind.Refusal(); err != nil {
		return err
	}
	return broker.Errorf(broker.BadArgument, "the file is %s, and no spreadsheet. Save its rows as XLSX or CSV.", kind)
}
