package sheet

import (
	"archive/zip"
	"errors"
	"io/fs"
	"path"
	"strconv"
	"strings"
	"unicode/utf16"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/internal/lazy"
)

// maxPartBytes bounds the XML of one part, which is never held whole.
const maxPartBytes = 1 << 30

// walkPart finds a part as Excel does, in any case and with either slash: 1C and others rely on that.
func (b *Book) walkPart(archive *zip.Reader, name string, open, end func(*walker, string)) error {
	for _, file := range archive.File {
		if !strings.EqualFold(strings.TrimPrefix(strings.ReplaceAll(file.Name, `\`, "/"), "/"), name) {
			continue
		}
		if file.UncompressedSize64 > maxPartBytes {
			return broker.Errorf(broker.TooLarge, "a sheet unpacks to more than the limit of %d MiB. Split the workbook.", maxPartBytes>>20)
		}
		content, err := file.Open()
		if err != nil {
			return err
		}
		defer content.Close()
		return b.walk(content, open, end)
	}
	return fs.ErrNotExist
}

// xlsxReader is our own because excelize ends a sheet at bad XML without a word, cannot tell a formula
// that has no result, and finds merged cells only by loading a whole sheet.
type xlsxReader struct {
	*Book
	archive *zip.Reader
	formats *formats
	shared  []cell
	runs    richText
	// uncalculated says that a program wrote the formulas, and left them for Excel to work out.
	uncalculated bool
	row          int
}

// XLSX reads a workbook of Excel 2007 and later.
func (b *Book) XLSX(archive *zip.Reader) error {
	r := xlsxReader{Book: b, archive: archive, formats: newFormats()}
	err := r.read()
	return b.damaged(err, r.row)
}

func (r *xlsxReader) read() error {
	if err := r.begin(nil); err != nil {
		return err
	}
	// parts has each one's name by its id, and by its type.
	parts := map[string]string{"styles": "xl/styles.xml", "sharedStrings": "xl/sharedStrings.xml"}
	err := r.walkPart(r.archive, "xl/_rels/workbook.xml.rels", func(w *walker, _ string) {
		target, absolute := strings.CutPrefix(w.attribute("Target"), "/")
		if !absolute {
			target = path.Join("xl", target)
		}
		parts["#"+w.attribute("Id")], parts[path.Base(w.attribute("Type"))] = target, target
	}, nil)
	if err != nil {
		return err
	}
	type entry struct{ name, part, state string }
	var sheets []entry
	err = r.walkPart(r.archive, "xl/workbook.xml", func(w *walker, name string) {
		switch {
		case name == "sheet":
			sheets = append(sheets, entry{unescape(w.attribute("name")), parts["#"+w.attribute("id")], w.attribute("state")})
		case name == "workbookPr" && w.parent() == "workbook":
			r.from1904 = w.flag("date1904")
		case name == "calcPr":
			r.uncalculated = w.flag("fullCalcOnLoad")
		}
	}, nil)
	for _, err := range []error{err, optional(r.readStyles(parts["styles"])), optional(r.readShared(parts["sharedStrings"]))} {
		if err != nil {
			return err
		}
	}
	for _, sheet := range sheets {
		r.beginSheet(sheet.name, strings.HasSuffix(strings.ToLower(sheet.state), "hidden"))
		// The sheet of a macro module has no part.
		if r.row = 0; sheet.part != "" {
			if err := r.readSheet(sheet.part); err != nil {
				return err
			}
		}
	}
	return nil
}

func optional(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

func (r *xlsxReader) readStyles(part string) error {
	return r.walkPart(r.archive, part, func(w *walker, name string) {
		switch id := w.count("numFmtId", 0); {
		case name == "numFmt" && w.parent() == "numFmts":
			r.formats.codes[id] = w.attribute("formatCode")
		case name == "xf" && w.parent() == "cellXfs":
			r.formats.ofStyle = append(r.formats.ofStyle, id)
		}
	}, nil)
}

// isCellText leaves out the phonetic reading that may follow a text.
func isCellText(w *walker, name string) bool { return name == "t" && w.parent() != "rPh" }

func (r *xlsxReader) readShared(part string) error {
	return r.walkPart(r.archive, part, func(w *walker, name string) {
		w.keep = isCellText(w, name)
		r.runs.open(w, name)
	}, func(w *walker, name string) {
		r.runs.end(w, name)
		if w.keep = false; name == "si" {
			r.shared = append(r.shared, r.text(unescape(w.take())))
		}
	})
}

func (r *xlsxReader) readSheet(part string) error {
	var column, style int
	var kind string
	var hidden, hasFormula, hasValue bool
	return r.walkPart(r.archive, part, func(w *walker, name string) {
		switch r.runs.open(w, name); name {
		case "row":
			if w.parent() == "sheetData" {
				r.row, column, hidden = w.count("r", r.row+1), -1, w.flag("hidden") || w.attribute("ht") == "0"
			}
		case "c":
			if column++; w.attribute("r") != "" {
				_, column = placeOf(w.attribute("r"))
			}
			kind, style, hasFormula, hasValue, w.text = w.attribute("t"), w.count("s", 0), false, false, w.text[:0]
		case "f":
			hasFormula = true
		case "v", "t":
			w.keep, hasValue = name == "v" && kind != "inlineStr" || isCellText(w, name), true
		case "mergeCell":
			from, to, _ := strings.Cut(w.attribute("ref"), ":")
			top, left := placeOf(from)
			bottom, _ := placeOf(to)
			r.merge(left, top, bottom)
		}
	}, func(w *walker, name string) {
		r.runs.end(w, name)
		switch w.keep = false; {
		case name == "row" && w.parent() == "sheetData":
			r.endRow(r.row, 1, hidden)
		case name != "c":
		case hasFormula && (!hasValue || len(w.text) == 0 && kind != "str" || r.uncalculated && string(w.text) == "0"):
			r.set(column, cell{damage: NotCalculated})
		case len(w.text) > 0:
			r.set(column, r.cell(kind, w.take(), style, hasFormula))
		}
	})
}

func (r *xlsxReader) cell(kind, text string, style int, byFormula bool) cell {
	switch kind {
	case "s":
		i, err := strconv.Atoi(strings.TrimSpace(text))
		if err != nil || i < 0 || i >= len(r.shared) {
			r.fail(r.damaged(fs.ErrNotExist, r.row))
			return cell{}
		}
		return r.shared[i]
	case "str", "inlineStr":
		return r.text(unescape(text))
	case "b":
		return truth(isTrue(text))
	case "e":
		return formulaError(text)
	case "d":
		return r.isoTime(text, r.formats.of(style).sectionFor(1))
	}
	return r.numberText(text, r.formats.of(style), byFormula)
}

// placeOf reads a name such as B7. The column is -1 for what is none.
func placeOf(name string) (row, column int) {
	const mostLetters = 3
	i := 0
	for ; i < min(len(name), mostLetters) && name[i] >= 'A'; i++ {
		column = column*26 + int(name[i]&^' '-'A') + 1
	}
	row, _ = strconv.Atoi(name[i:])
	return row, column - 1
}

var escapedCharacters = lazy.Regexp(`(?:_x[0-9a-fA-F]{4}_)+`)

// unescape reads characters that are written by their codes, as in _x000D_.
func unescape(text string) string {
	if !strings.Contains(text, "_x") {
		return text
	}
	return escapedCharacters().ReplaceAllStringFunc(text, func(run string) string {
		var units []uint16
		for ; run != ""; run = run[len("_x0000_"):] {
			unit, _ := strconv.ParseUint(run[2:6], 16, 16)
			units = append(units, uint16(unit))
		}
		return string(utf16.Decode(units))
	})
}
