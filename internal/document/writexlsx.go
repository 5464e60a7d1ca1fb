package document

import (
	"archive/zip"
	"bufio"
	"bytes"
	"compress/flate"
	"encoding/xml"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/internal/document/sheet"
	"yandex-browser-mcp/internal/lazy"
)

// What a sheet holds.
const (
	sheetRows    = 1 << 20
	sheetColumns = 1 << 14
	cellUnits    = 1<<15 - 1
)

const (
	schemas        = "http://schemas.openxmlformats.org/"
	mainSchema     = schemas + "spreadsheetml/2006/main"
	relationSchema = schemas + "officeDocument/2006/relationships"
	partType       = "application/vnd.openxmlformats-officedocument.spreadsheetml."
	relations      = `<Relationships xmlns="` + schemas + `package/2006/relationships">`
)

// fixedParts has the name and the content of each part that is the same in every workbook.
var fixedParts = [...][2]string{
	{"[Content_Types].xml", `<Types xmlns="` + schemas + `package/2006/content-types">` +
		`<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>` +
		`<Default Extension="xml" ContentType="application/xml"/>` +
		`<Override PartName="/xl/workbook.xml" ContentType="` + partType + `sheet.main+xml"/>` +
		`<Override PartName="/xl/worksheets/sheet1.xml" ContentType="` + partType + `worksheet+xml"/>` +
		`<Override PartName="/xl/styles.xml" ContentType="` + partType + `styles+xml"/></Types>`},
	{"_rels/.rels", relations + `<Relationship Id="rId1" Type="` + relationSchema + `/officeDocument" Target="xl/workbook.xml"/></Relationships>`},
	{"xl/workbook.xml", `<workbook xmlns="` + mainSchema + `" xmlns:r="` + relationSchema + `">` +
		`<sheets><sheet name="Sheet1" sheetId="1" r:id="rId1"/></sheets></workbook>`},
	{"xl/_rels/workbook.xml.rels", relations + `<Relationship Id="rId1" Type="` + relationSchema + `/worksheet" Target="worksheets/sheet1.xml"/>` +
		`<Relationship Id="rId2" Type="` + relationSchema + `/styles" Target="styles.xml"/></Relationships>`},
}

// WriteXLSX writes rows as a workbook of one sheet. A column that is plainly numbers or dates
// becomes that. Everything else stays text, and nothing becomes a formula.
//
// The XML is our own because excelize either holds every cell as an object or spills the sheet into a temporary file.
func WriteXLSX(rows [][]string) ([]byte, error) {
	widths, err := columnWidths(rows)
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	archive.RegisterCompressor(zip.Deflate, func(to io.Writer) (io.WriteCloser, error) { return flate.NewWriter(to, flate.BestSpeed) })
	// The text format keeps a value text when the person edits its cell.
	w := &sheetWriter{Writer: bufio.NewWriterSize(nil, 64<<10), formats: []string{"@"}}
	part := func(name string, write func()) {
		var to io.Writer
		if err == nil {
			to, err = archive.Create(name)
		}
		if err == nil {
			w.Reset(to)
			w.put(xml.Header)
			write()
			err = w.Flush()
		}
	}
	for _, fixed := range fixedParts {
		part(fixed[0], func() { w.put(fixed[1]) })
	}
	part("xl/worksheets/sheet1.xml", func() { w.sheet(rows, widths) })
	part("xl/styles.xml", w.styles)
	if err == nil {
		err = archive.Close()
	}
	return out.Bytes(), err
}

// columnWidths also refuses what does not fit a sheet.
func columnWidths(rows [][]string) (widths []int, err error) {
	for i, row := range rows {
		if i >= sheetRows || len(row) > sheetColumns {
			return nil, broker.Errorf(broker.TooLarge, "the table has more rows or columns than a sheet holds. Save it as CSV.")
		}
		for column, cell := range row {
			if len(cell) > cellUnits && len(utf16.Encode([]rune(cell))) > cellUnits {
				return nil, broker.Errorf(broker.TooLarge, "row %d has a cell of more than %d characters, which a sheet cannot hold. Save it as CSV.", i+1, cellUnits)
			}
			if column == len(widths) {
				widths = append(widths, 0)
			}
			widths[column] = max(widths[column], utf8.RuneCountInString(cell))
		}
	}
	return widths, nil
}

// sheetWriter leaves its errors to Flush.
type sheetWriter struct {
	*bufio.Writer
	// formats are those of the styles after the default one.
	formats []string
}

func (w *sheetWriter) put(texts ...string) {
	for _, text := range texts {
		_, _ = w.WriteString(text)
	}
}

func (w *sheetWriter) sheet(rows [][]string, widths []int) {
	w.put(`<worksheet xmlns="`, mainSchema, `">`)
	types := make([]columnType, len(widths))
	if len(widths) > 0 {
		w.put(`<dimension ref="A1:`, sheet.CellName(len(rows), len(widths)-1), `"/><cols>`)
		for column, width := range widths {
			types[column] = typeOf(rows, column)
			fmt.Fprintf(w, `<col min="%d" max="%[1]d" width="%d" customWidth="1"/>`, column+1, min(max(width+2, 9), 60))
		}
		w.put("</cols>")
	}
	w.put("<sheetData>")
	for i, row := range rows {
		w.put(`<row r="`, strconv.Itoa(i+1), `">`)
		for column, cell := range row {
			if cell != "" {
				w.cell(sheet.CellName(i+1, column), cell, types[column])
			}
		}
		w.put("</row>")
	}
	w.put("</sheetData></worksheet>")
}

func (w *sheetWriter) cell(name, text string, column columnType) {
	number, format := column.read(text)
	if format == "" {
		w.put(`<c r="`, name, `" s="1" t="inlineStr"><is><t xml:space="preserve">`)
		_ = xml.EscapeText(w, []byte(escapeCharacters(text)))
		w.put("</t></is></c>")
		return
	}
	style := slices.Index(w.formats, format)
	if style < 0 {
		style, w.formats = len(w.formats), append(w.formats, format)
	}
	w.put(`<c r="`, name, `" s="`, strconv.Itoa(style+1), `"><v>`, number, "</v></c>")
}

// characterEscape is how XLSX writes a character by its code. Text that looks so must be escaped itself.
var characterEscape = lazy.Regexp(`_x[0-9a-fA-F]{4}|[\x00-\x08\x0B\x0C\x0E-\x1F]`)

// escapeCharacters is for those that XML cannot hold.
func escapeCharacters(text string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r == '_' }) {
		return text
	}
	return characterEscape().ReplaceAllStringFunc(text, func(found string) string { return fmt.Sprintf("_x%04X_%s", found[0], found[1:]) })
}

func (w *sheetWriter) styles() {
	const firstCustom = 164
	fmt.Fprintf(w, `<styleSheet xmlns="%s"><numFmts count="%d">`, mainSchema, len(w.formats))
	for i, format := range w.formats {
		fmt.Fprintf(w, `<numFmt numFmtId="%d" formatCode="%s"/>`, firstCustom+i, strings.ReplaceAll(format, `"`, "&quot;"))
	}
	const style = `<xf numFmtId="%d" fontId="0" fillId="0" borderId="0" xfId="0" applyNumberFormat="1"/>`
	w.put(`</numFmts><fonts count="1"><font><sz val="11"/><name val="Calibri"/></font></fonts>`,
		`<fills count="2"><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>`,
		`<borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>`,
		`<cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>`)
	fmt.Fprintf(w, `<cellXfs count="%d">`+style, len(w.formats)+1, 0)
	for i := range w.formats {
		fmt.Fprintf(w, style, firstCustom+i)
	}
	w.put(`</cellXfs><cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>`)
}
