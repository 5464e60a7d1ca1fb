package sheet

import (
	"archive/zip"
	"cmp"
	"slices"
	"strings"
	"time"
)

// ODS reads a workbook of LibreOffice.
func (b *Book) ODS(archive *zip.Reader) error {
	r := odsReader{Book: b, hiddenStyles: map[string]bool{}}
	encrypted := false
	// Only a password is looked for in the manifest, so a bad one does no harm.
	_ = b.walkPart(archive, "META-INF/manifest.xml", func(_ *walker, name string) { encrypted = encrypted || name == "encryption-data" }, nil)
	if encrypted {
		return errPassword
	}
	err := cmp.Or(b.begin(nil), b.walkPart(archive, "content.xml", r.open, r.end))
	return b.damaged(err, r.row)
}

// FlatODS reads the same workbook when it is saved as one XML file.
func (b *Book) FlatODS(data []byte) error {
	r := odsReader{Book: b, hiddenStyles: map[string]bool{}}
	err := cmp.Or(b.begin(data), b.walkSource(r.open, r.end))
	return b.damaged(err, r.row)
}

var errPassword = refuse("the workbook has a password. Save a copy without one.")

type odsReader struct {
	*Book
	style        string
	hiddenStyles map[string]bool

	row, rows, column int
	hidden            bool
	// start is the open cell's tag. depth is its place in the path, and 0 outside a cell.
	start             walker
	depth, paragraphs int
}

func (r *odsReader) open(w *walker, name string) {
	if r.depth > 0 {
		r.openInCell(w, name)
		return
	}
	switch name {
	case "style":
		r.style = w.attribute("name")
	case "table-properties":
		r.hiddenStyles[r.style] = w.attribute("display") == "false"
	case "table":
		if w.parent() == "spreadsheet" {
			r.beginSheet(w.attribute("name"), r.hiddenStyles[w.attribute("style-name")])
			r.row, r.rows = 0, 1
		}
	case "table-row":
		r.row, r.column = r.row+r.rows, 0
		r.rows, r.hidden = w.count("number-rows-repeated", 1), cmp.Or(w.attribute("visibility"), "visible") != "visible"
	case "table-cell", "covered-table-cell":
		// Charts and links to other files keep tables of their own.
		if !w.inside("shapes") && !w.inside("dde-link") {
			r.start.attributes, r.depth, r.paragraphs, w.text = w.attributes, len(w.path), 0, w.text[:0]
		}
	}
}

// inText is false in a cell's comment or drawing.
func (r *odsReader) inText(w *walker) bool {
	return len(w.path) > r.depth && w.path[r.depth] == "p" && !slices.Contains(w.path[r.depth:], "annotation")
}

func (r *odsReader) openInCell(w *walker, name string) {
	if w.keep = r.inText(w); !w.keep {
		return
	}
	switch name {
	case "p":
		if r.paragraphs++; r.paragraphs > 1 {
			w.text = append(w.text, '\n')
		}
	case "line-break":
		w.text = append(w.text, '\n')
	case "tab":
		w.text = append(w.text, '\t')
	case "s":
		w.text = append(w.text, strings.Repeat(" ", min(w.count("c", 1), 100))...)
	}
}

func (r *odsReader) end(w *walker, name string) {
	switch {
	case r.depth == 0 && name == "table-row":
		r.endRow(r.row, r.rows, r.hidden)
	case r.depth == 0:
	case len(w.path) > r.depth:
		w.keep = r.inText(w) && len(w.path) > r.depth+1
	default:
		times := r.start.count("number-columns-repeated", 1)
		// What a merged cell covers is not seen.
		if c := r.cell(w.take()); name == "table-cell" && c != (cell{}) {
			for i := 0; i < times && r.err == nil; i++ {
				r.set(r.column+i, c)
			}
			r.merge(r.column, r.row, r.row+r.start.count("number-rows-spanned", 1)-1)
		}
		r.column, r.depth = r.column+times, 0
	}
}

func (r *odsReader) cell(look string) cell {
	byFormula := r.start.attribute("formula") != ""
	// LibreOffice's own attribute comes last, and is the one that tells of an error.
	switch kind := r.start.attribute("value-type"); kind {
	case "float", "currency", "percentage":
		return r.numberShownAs(r.start.attribute("value"), look, kind == "percentage", byFormula)
	case "date":
		return r.isoTime(r.start.attribute("date-value"), sectionShownAs(look))
	case "time":
		span, err := time.ParseDuration(strings.ToLower(strings.Replace(r.start.attribute("time-value"), "PT", "", 1)))
		if err != nil {
			return r.text(look)
		}
		days := span.Hours() / 24
		return r.serialTime(days, section{clock: true, seconds: strings.Count(look, ":") > 1, elapsed: days < 0 || days >= 1})
	case "boolean":
		return truth(isTrue(r.start.attribute("boolean-value")))
	case "error":
		return formulaError(look)
	case "":
		if byFormula && r.paragraphs == 0 {
			return cell{damage: NotCalculated}
		}
	}
	return r.text(cmp.Or(look, r.start.attribute("string-value")))
}

// sectionShownAs is the format of a date that looks so.
func sectionShownAs(look string) section {
	s := section{dateParts: "dmy", clock: strings.Contains(look, ":"), seconds: strings.Count(look, ":") > 1}
	switch {
	case look == "":
		return section{}
	case strings.IndexByte(look, '-') == len("2026"):
		s.dateParts = "ymd"
	}
	return s
}
