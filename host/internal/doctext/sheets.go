package doctext

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/pagetext"
	"yandex-browser-mcp/internal/document"
	"yandex-browser-mcp/internal/document/sheet"
)

func (f File) readSheets(ctx context.Context, format string, chosen Range) (Content, error) {
	sheets, others, err := document.ShowSheets(ctx, f.Data)
	if err != nil {
		return Content{}, err
	}
	if chosen.First > len(sheets) {
		return Content{}, broker.Errorf(broker.BadArgument, "there is no sheet %d: the file's last is %d.", chosen.First, len(sheets))
	}
	var texts, names, notes []string
	var rows [][]string
	count, hidden := 0, 0
	for i, s := range sheets {
		name := fmt.Sprintf("%d %s", i+1, pagetext.Quote(s.Name, 80))
		if !chosen.Has(i+1) || len(s.Rows) == 0 {
			continue
		}
		if s.Hidden && (chosen == Range{}) {
			notes = append(notes, "sheet "+name+" is hidden, and is read only by pages")
			continue
		}
		for _, row := range s.Rows {
			if row.Hidden {
				hidden++
			}
		}
		rows = s.Texts()
		text, where := Rows(rows, format, true), ""
		if len(sheets) > 1 || f.Kind() == document.KindZIP {
			if where = fmt.Sprintf(" of sheet %d", i+1); format != "csv" {
				text = "# Sheet " + name + "\n" + text
			}
		}
		texts, names, count = append(texts, text), append(names, name), count+len(rows)
		notes = append(notes, faultNotes(s.Faults, where)...)
	}
	switch {
	case format == "csv" && len(texts) > 1:
		return Content{}, broker.Errorf(broker.Ambiguous, "the file has several sheets: %s. Pass one's number as pages.", strings.Join(names, ", "))
	case format == "csv" && len(sheets) == 0:
		return Content{}, NotATable(f.Kind())
	case format != "csv" && chosen == Range{}:
		for _, member := range others {
			texts = append(texts, memberText(member))
		}
	}
	if hidden > 0 {
		notes = append(notes, Count(hidden, "hidden row")+" included")
	}
	if len(others) > 0 {
		notes = append(notes, Count(len(others), "other file"))
	}
	return Content{strings.Join(texts, ""), rows, strings.Join(slices.Insert(notes, 0, Count(count, "line")), "; ")}, nil
}

func memberText(member document.Member) string {
	if member.Text == "" {
		return fmt.Sprintf("# File %s (%s, not read: unpack the ZIP first)\n", pagetext.Quote(member.Name, 80), member.Kind)
	}
	return fmt.Sprintf("# File %s\n%s\n", pagetext.Quote(member.Name, 80), strings.TrimRight(member.Text, "\r\n"))
}

// faultNotes names the first cell with each kind of damage. A formula's error shows by itself.
func faultNotes(faults []sheet.Fault, where string) (notes []string) {
	counts := map[sheet.Damage]int{}
	for _, fault := range faults {
		counts[fault.Damage]++
	}
	for _, fault := range faults {
		if count := counts[fault.Damage]; count > 0 && fault.Damage != sheet.FormulaError {
			note := "cell " + sheet.CellName(fault.Row, fault.Column) + where + " " + fault.Damage.Cause()
			if count > 1 {
				note += fmt.Sprintf(" (and %d more)", count-1)
			}
			notes, counts[fault.Damage] = append(notes, note), 0
		}
	}
	return notes
}
