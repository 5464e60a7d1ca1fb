package sheet

import "cmp"

// XML2003 reads Excel's XML Spreadsheet 2003, which sites often hand out as .xls.
func (b *Book) XML2003(data []byte) error {
	r := xml2003Reader{Book: b, styles: map[string]format{}}
	err := cmp.Or(b.begin(data), b.walkSource(r.open, r.end))
	return b.damaged(err, r.row)
}

type xml2003Reader struct {
	*Book
	styles map[string]format
	// style is the one that is being defined, and later the open cell's.
	style, rowStyle string
	columnStyles    map[int]string

	// column and row are the last that were taken, counted from 1.
	row, rows, column, across int
	hidden, byFormula         bool
	kind                      string
}

func namedFormat(name string) format {
	return parseFormat(cmp.Or(map[string]string{
		"General Date": "d.m.y h:mm", "Long Date": "d.m.y", "Medium Date": "d.m.y", "Short Date": "d.m.y",
		"Long Time": "h:mm:ss", "Medium Time": "h:mm", "Short Time": "h:mm",
		"Currency": "0.00", "Euro Currency": "0.00", "Fixed": "0.00", "Standard": "0.00", "Percent": "0.00%",
		"General Number": "General", "Scientific": "General", "Yes/No": "General", "True/False": "General", "On/Off": "General",
	}[name], name))
}

func (r *xml2003Reader) open(w *walker, name string) {
	switch name {
	case "Style":
		r.style = w.attribute("ID")
		r.styles[r.style] = r.styles[w.attribute("Parent")]
	case "NumberFormat":
		r.styles[r.style] = namedFormat(w.attribute("Format"))
	case "Worksheet":
		r.beginSheet(w.attribute("Name"), false)
		r.row, r.rows, r.column, r.columnStyles = 0, 1, 0, map[int]string{}
	case "Column":
		first := w.count("Index", r.column+1)
		r.column = first + w.count("Span", 0)
		for column := first; column <= min(r.column, maxColumns) && r.columnStyles != nil; column++ {
			r.columnStyles[column] = w.attribute("StyleID")
		}
	case "Row":
		r.row, r.rows, r.column = w.count("Index", r.row+r.rows), 1+w.count("Span", 0), 0
		r.hidden, r.rowStyle = w.flag("Hidden"), w.attribute("StyleID")
	case "Cell":
		r.column, r.across = w.count("Index", r.column+1), w.count("MergeAcross", 0)
		r.style = cmp.Or(w.attribute("StyleID"), r.rowStyle, r.columnStyles[r.column])
		r.kind, r.byFormula, w.text = "", w.attribute("Formula") != "", w.text[:0]
		r.merge(r.column-1, r.row, r.row+w.count("MergeDown", 0))
	case "Data":
		// A comment has data too.
		if w.parent() == "Cell" {
			r.kind, w.keep = cmp.Or(w.attribute("Type"), "String"), true
		}
	case "Visible":
		w.keep, w.text = true, w.text[:0]
	}
}

func (r *xml2003Reader) end(w *walker, name string) {
	switch name {
	case "Data":
		w.keep = false
	case "Visible":
		if w.keep = false; len(r.Outlines) > 0 && w.parent() == "WorksheetOptions" {
			r.sheet().Hidden = w.take() != "SheetVisible"
		}
	case "Cell":
		r.set(r.column-1, r.cell(w.take()))
		r.column += r.across
	case "Row":
		r.endRow(r.row, 1, r.hidden)
	}
}

func (r *xml2003Reader) cell(text string) cell {
	switch {
	case r.byFormula && text == "" && r.kind != "String":
		return cell{damage: NotCalculated}
	case r.kind == "Number":
		return r.numberText(text, r.styles[r.style], r.byFormula)
	case r.kind == "DateTime":
		return r.isoTime(text, r.styles[r.style].sectionFor(1))
	case r.kind == "Boolean":
		return truth(isTrue(text))
	case r.kind == "Error":
		return formulaError(text)
	}
	return r.text(text)
}
