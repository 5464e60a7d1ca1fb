package office

import (
	"cmp"
	"slices"
	"strings"

	"yandex-browser-mcp/internal/table"
	"yandex-browser-mcp/internal/value"
)

// spellings has one for each column of amounts whose example was a whole number, and so showed no decimal mark.
// The page's word on the field comes first, then another amount that the person typed, then their language.
func (d *draft) spellings(key string, russian bool) map[string]string {
	persons := ""
	if russian {
		persons = ","
	}
	for _, p := range d.parts {
		if at := strings.LastIndexAny(p.deed.Value, ".,"); at >= 0 && p.mark() == "" && hasFraction(value.Parse(p.deed.Value)) {
			persons = p.deed.Value[at : at+1]
		}
	}
	spellings := map[string]string{}
	for _, p := range d.parts {
		if mark := cmp.Or(p.mark(), persons); mark != "" && p.column != "" && p.column != key && d.holdsAmounts(p.column) {
			spellings[p.column] = "1234" + mark + "5"
		}
	}
	return spellings
}

func (p *part) mark() string {
	for _, step := range p.call.Steps {
		for _, element := range step.Elements {
			if element.Given == p.deed.Target {
				return element.Mark
			}
		}
	}
	return ""
}

// holdsAmounts is false of codes, and of numbers with a unit, which a spelling would drop.
func (d *draft) holdsAmounts(column string) bool {
	const shortestCode = 10
	if d.sheet == nil {
		return false
	}
	place := table.IndexOf(d.sheet.Header, column)
	return place >= 0 && !slices.ContainsFunc(d.sheet.Rows, func(row table.Row) bool {
		cell := row.Cells[place]
		isCode := len(cell.String()) >= shortestCode && strings.Trim(cell.String(), "0123456789") == ""
		return row.Held == "" && !cell.IsEmpty() && (cell.Kind() != value.KindNumber || cell.Unit() != "" || isCode)
	})
}

func hasFraction(v value.Value) bool {
	return v.Kind() == value.KindNumber && len(v.Readings()) == 1 && strings.Contains(v.Plain(), ".")
}
