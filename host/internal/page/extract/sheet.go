package extract

import (
	"strings"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/doctext"
	"yandex-browser-mcp/host/internal/page/act/grid"
	"yandex-browser-mcp/host/internal/page/dom"
	"yandex-browser-mcp/host/internal/page/script"
	"yandex-browser-mcp/host/internal/page/session"
	"yandex-browser-mcp/host/internal/pagetext"
	"yandex-browser-mcp/host/internal/paging"
)

// sheetRows reads a sheet on a canvas, if the target is a cell of one, or names no table but the sheet. Otherwise ok is false.
func sheetRows(p *dom.Page, op *session.Op, target string) (read script.GridEnding, ok bool, err error) {
	sheet, err := grid.SheetOf(op.Ctx(), p, target)
	if err != nil || sheet.Doc == nil {
		return read, false, err
	}
	if target != "" {
		found, err := p.Locate(op.Ctx(), target, false)
		if isCell := grid.CellNamed(target) != nil; isCell && !broker.HasCode(err, broker.NotFound) || !isCell && found.Element != sheet {
			return read, false, nil
		}
	}
	read, err = grid.Read(p, op, sheet, target)
	return read, true, err
}

// readPage reads the page's content, or else its sheet, which has no elements to read.
func readPage(p *dom.Page, op *session.Op, request broker.Read, content dom.Sequel) (result broker.Result, err error) {
	if grid.CellNamed(request.Target) == nil {
		if result, err = content(op); !isTable(request.Format) || !broker.HasCode(err, broker.NotFound) {
			return result, err
		}
	}
	read, ok, sheetErr := sheetRows(p, op, request.Target)
	switch {
	case sheetErr != nil:
		return result, sheetErr
	case !ok && err == nil:
		return content(op)
	case !ok:
		return result, err
	}
	rows, format := padded(read.Rows), request.Format
	isOneCell := len(rows) == 1 && len(rows[0]) == 1
	if isOneCell && format == "" {
		format = "text"
	}
	result, err = origin{browser: p.Browser(), tabID: p.ID()}.deliverRows(op, rows, format)
	if result.Summary = "read " + pagetext.Harmless(read.Mention) + " of the sheet"; isOneCell {
		result.Value = pagetext.Harmless(rows[0][0])
	}
	return result, err
}

// deliverRows makes a file of rows, or a text in parts.
func (o origin) deliverRows(op *session.Op, rows [][]string, format string) (result broker.Result, err error) {
	if op.Path != "" {
		result.File, err = fileOf(rows, format)
		return result, err
	}
	text := strings.TrimSuffix(doctext.Rows(rows, format, true), "\n")
	return o.paged(op, paging.Source{Text: pagetext.DefuseLines(withoutMarks(text))})
}
