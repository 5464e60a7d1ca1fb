package extract

import (
	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/page/dom"
	"yandex-browser-mcp/host/internal/page/read"
	"yandex-browser-mcp/host/internal/page/session"
)

// PageTable is a table of a page, as text.
type PageTable struct {
	// Rows has the header first, if the table has one, and its footer last.
	Rows [][]string
	// Doubt says why these may not be all of its rows. It is empty when they are known to be.
	Doubt string
}

// Table reads the whole table that a request's Target, Next, MaxPages and Scroll name, within the op's time.
// A virtual grid is scrolled through even without Scroll. With Next, the tab stays on the last page.
func Table(p *dom.Page, op *session.Op, request broker.Read) (PageTable, error) {
	if request.Next == "" {
		rows, doubt, err := read.Rows(p, op, request)
		if broker.HasCode(err, broker.NotFound) {
			if sheet, ok, err := sheetRows(p, op, request.Target); ok {
				return PageTable{Rows: padded(sheet.Rows)}, err
			}
		}
		return PageTable{padded(rows), doubt}, err
	}
	t := &turning{page: p, request: request, collected: newCollection()}
	if err := t.begin(op); err != nil {
		return PageTable{}, err
	}
	err := t.advance(op, func() bool { return false })
	return PageTable{t.collected.narrowed(t.ending != ""), t.doubt()}, err
}

// Seek turns the pages of a request's table until found says so, or they end.
func Seek(p *dom.Page, op *session.Op, request broker.Read, found func() bool) error {
	t := &turning{page: p, request: request, collected: newCollection()}
	if err := t.begin(op); err != nil {
		return err
	}
	return t.advance(op, found)
}
