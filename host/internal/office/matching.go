package office

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/pagetext"
	"yandex-browser-mcp/host/internal/routine/verdict"
	"yandex-browser-mcp/internal/lazy"
	"yandex-browser-mcp/internal/table"
	"yandex-browser-mcp/internal/value"
)

// fits reports whether a field shows a cell.
func fits(cell value.Value, shown string) bool {
	if cell.IsEmpty() {
		return false
	}
	if yes, isTick := cell.Truth(); shown == "true" || shown == "false" {
		return isTick && yes == (shown == "true") && cell.Kind() == value.KindBool
	}
	return value.Same(cell, value.Parse(shown))
}

// match finds the rows that the person has entered, and gives each value its column.
func (d *draft) match() {
	var entered []*part
	for _, p := range d.parts {
		if p.column = ""; p.deed.Enters() && p.deed.Value != "" {
			entered = append(entered, p)
		}
	}
	d.example, d.key = d.rowsEntered(entered), ""
	// A column gives each of its lines' values once, in their order.
	given := map[int]int{}
	for _, p := range entered {
		best := -1
		for place, column := range d.sheet.Header {
			if column == "" || given[place] >= len(d.example) || !fits(d.example[given[place]].Cells[place], p.deed.Value) {
				continue
			}
			if best < 0 || verdict.Says(p.deed.Target, column) {
				best = place
			}
		}
		if best >= 0 {
			p.column, p.cell = d.sheet.Header[best], d.example[given[best]].Cells[best].String()
			given[best]++
		}
	}
	for _, p := range entered {
		for _, column := range d.sheet.Header {
			if cell := d.cellIn(p.deed.Value, column); p.column == "" && cell != "" {
				p.column, p.cell = column, cell
			}
		}
	}
	for place, column := range d.sheet.Header {
		if d.key == "" && given[place] == 1 && len(d.example) > 1 && d.tellsApart(place) {
			d.key = column
		}
	}
}

// cellIn is the example's cell in a column, if a longer text has it, as «ИНН 0201234009» does.
func (d *draft) cellIn(text, column string) string {
	// A shorter one may stand there by chance.
	const shortest = 4
	for _, row := range d.example {
		if place := table.IndexOf(d.sheet.Header, column); column != "" && place >= 0 {
			if cell := row.Cells[place].String(); utf8.RuneCountInString(cell) >= shortest && verdict.Says(text, cell) && strings.Contains(text, cell) {
				return cell
			}
		}
	}
	return ""
}

// rowsEntered gives the row that has the most of the values, and any other line of the same document, in the order of their entry.
func (d *draft) rowsEntered(entered []*part) (rows []table.Row) {
	// found has, for each cell, the first of the values that fits it, or -1.
	found := func(row table.Row) (places []int, count int) {
		for _, cell := range row.Cells {
			at := slices.IndexFunc(entered, func(p *part) bool { return fits(cell, p.deed.Value) })
			if places = append(places, at); at >= 0 {
				count++
			}
		}
		return places, count
	}
	var best []int
	most := 0
	for _, row := range d.sheet.Rows {
		if places, count := found(row); count > most {
			rows, best, most = []table.Row{row}, places, count
		}
	}
	latest := map[int]int{}
	for _, row := range d.sheet.Rows {
		places, count := found(row)
		latest[row.Number] = slices.Max(append(places, -1))
		isLine := count > 0 && row.Number != rows[0].Number
		for place, at := range places {
			// A further line may leave the document's own cells blank.
			isLine = isLine && (at >= 0 || best[place] < 0 || row.Cells[place].IsEmpty())
		}
		if isLine && !slices.ContainsFunc(rows, func(other table.Row) bool { return latest[other.Number] == latest[row.Number] }) && latest[row.Number] != slices.Max(best) {
			rows = append(rows, row)
		}
	}
	slices.SortStableFunc(rows, func(a, b table.Row) int { return latest[a.Number] - latest[b.Number] })
	return rows
}

// tellsApart is true of a column whose value in the example is in no other record.
func (d *draft) tellsApart(place int) bool {
	return !slices.ContainsFunc(d.sheet.Rows, func(row table.Row) bool {
		isOwn := slices.ContainsFunc(d.example, func(own table.Row) bool { return own.Number == row.Number })
		return !isOwn && value.Same(row.Cells[place], d.example[0].Cells[place])
	})
}

// varying is what differs from row to row in a message: a number, a name in quotes, and what stands for a value.
var varying = lazy.Regexp(`\x00|\S*\d\S*|"[^"]*"|«[^»]*»|“[^”]*”|[.!;:,]`)

// checks lists the constant words of what the page said after the last value went in.
func (d *draft) checks() (checks []string) {
	var said []broker.Message
	var values []string
	for _, p := range d.parts {
		if p.deed.Enters() && p.deed.Value != "" {
			said, values = nil, append(values, p.deed.Value, "\x00")
		}
		if p.call.Gap == "" {
			said = append(said, p.call.Steps[0].Messages...)
		}
	}
	checks = []string{}
	for _, kind := range []broker.MessageKind{broker.MessageConfirmation, broker.MessageNotice} {
		for _, message := range slices.Backward(said) {
			// Advice comes after a full stop.
			first, _, _ := strings.Cut(strings.NewReplacer(values...).Replace(message.Text), ". ")
			constant := varying().Split(first, -1)
			// «Контрагент» alone also opens the message that refuses one.
			if deeds := slices.DeleteFunc(slices.Clone(constant), func(words string) bool { return !verdict.NamesADeed(words) }); len(deeds) > 0 {
				constant = deeds
			}
			longest := strings.TrimSpace(slices.MaxFunc(constant, func(a, b string) int { return letters(a) - letters(b) }))
			if message.Kind == kind && letters(longest) > 3 && !slices.ContainsFunc(checks, func(c string) bool { return pagetext.Fold(c) == pagetext.Fold(longest) }) {
				checks = append(checks, longest)
			}
		}
	}
	return checks
}

func letters(text string) (count int) {
	for _, character := range text {
		if unicode.IsLetter(character) {
			count++
		}
	}
	return count
}
