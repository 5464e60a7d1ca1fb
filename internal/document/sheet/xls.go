package sheet

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/richardlehane/mscfb"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/htmlindex"
)

// The records that bear on cells, as [MS-XLS] names them.
const (
	recordFormula    = 0x0006
	recordEOF        = 0x000A
	recordDate1904   = 0x0022
	recordFilePass   = 0x002F
	recordCodePage   = 0x0042
	recordBoundSheet = 0x0085
	recordMulRK      = 0x00BD
	recordRString    = 0x00D6
	recordXF         = 0x00E0
	recordMergeCells = 0x00E5
	recordSST        = 0x00FC
	recordLabelSST   = 0x00FD
	recordNumber     = 0x0203
	recordLabel      = 0x0204
	recordBoolErr    = 0x0205
	recordString     = 0x0207
	recordRow        = 0x0208
	recordRK         = 0x027E
	recordFormat     = 0x041E
	recordBOF        = 0x0809
)

var errBadRecord = errors.New("a record is cut short or out of place")

// XLS reads a workbook of Excel 5 to 2003.
func (b *Book) XLS(data []byte) error {
	container, err := mscfb.New(bytes.NewReader(data))
	if err != nil {
		return b.damaged(err, 0)
	}
	// A file that is saved for two versions has both streams, and the later is the fuller.
	for _, name := range []string{"Workbook", "Book"} {
		for _, file := range container.File {
			if len(file.Path) > 0 || !strings.EqualFold(file.Name, name) {
				continue
			}
			stream, err := io.ReadAll(io.LimitReader(file, int64(len(data))))
			if err != nil {
				return b.damaged(err, 0)
			}
			return b.xlsStream(stream)
		}
	}
	for _, file := range container.File {
		switch file.Name {
		case "EncryptedPackage":
			return refuse("the file has a password. Save a copy without one.")
		case "WordDocument":
			return refuse("the file is an old Word document (.doc), which is not read. Save it as DOCX, or its table as XLSX.")
		}
	}
	return refuse("the file is an old Office file with no workbook in it, which is not read. Save it as XLSX, DOCX or PDF.")
}

type xlsReader struct {
	*Book
	formats *formats
	shared  []cell
	sheets  []xlsSheet
	// codePage is that of a file of Excel 5 or 95, and nil for a later one.
	codePage encoding.Encoding

	// A sheet's cells may come in any order.
	found  []xlsCell
	hidden map[int]bool
}

type xlsSheet struct {
	name   string
	offset int
	hidden bool
}

type xlsCell struct {
	row, column int
	cell
}

func (b *Book) xlsStream(stream []byte) error {
	r := xlsReader{Book: b, formats: newFormats()}
	if err := cmp.Or(b.begin(nil), r.eachRecord(stream, r.readGlobal)); err != nil {
		return b.damaged(err, 0)
	}
	for _, sheet := range r.sheets {
		b.beginSheet(sheet.name, sheet.hidden)
		r.found, r.hidden = r.found[:0], map[int]bool{}
		if err := r.eachRecord(stream[min(sheet.offset, len(stream)):], r.readCells); err != nil {
			return b.damaged(err, 0)
		}
		slices.SortStableFunc(r.found, func(a, b xlsCell) int { return cmp.Compare(a.row, b.row) })
		for i, c := range r.found {
			if b.set(c.column, c.cell); i+1 == len(r.found) || r.found[i+1].row != c.row {
				b.endRow(c.row+1, 1, r.hidden[c.row])
			}
		}
	}
	return b.err
}

// eachRecord reads from a BOF to its EOF, passing over the charts that nest between them.
func (r *xlsReader) eachRecord(stream []byte, read func(*record)) error {
	for depth := 0; r.err == nil; {
		next, rest, ok := cutRecord(stream)
		if stream = rest; !ok || depth == 0 && next.id != recordBOF {
			return errBadRecord
		}
		if next.id == recordBOF {
			depth++
		}
		if depth == 1 {
			read(next)
		}
		if next.short {
			return errBadRecord
		}
		if next.id == recordEOF {
			if depth--; depth == 0 {
				break
			}
		}
	}
	return r.err
}

// readText reads a text whose length takes so many bytes, or in a file of Excel 5 or 95, oldSize.
func (r *xlsReader) readText(from *record, size, oldSize int) string {
	if r.codePage == nil {
		if length := from.count(size); length > 0 || !from.atEnd() {
			return from.unicodeText(length)
		}
		return ""
	}
	var encoded []byte
	for length := from.count(oldSize); len(encoded) < length && !from.short; {
		encoded = append(encoded, byte(from.unsigned(1)))
	}
	text, _ := r.codePage.NewDecoder().Bytes(encoded) // what it cannot read becomes U+FFFD
	return string(text)
}

func (r *xlsReader) readGlobal(next *record) {
	switch next.id {
	case recordBOF:
		// 1C leaves the code page out.
		if excel97 := 0x0600; next.count(2) != excel97 {
			r.codePage = charmap.Windows1251
		}
	case recordCodePage:
		number := strconv.Itoa(next.count(2))
		label := cmp.Or(map[string]string{"866": "ibm866", "932": "sjis", "936": "gbk", "950": "big5", "10000": "mac", "10007": "x-mac-cyrillic"}[number], "windows-"+number)
		if named, err := htmlindex.Get(label); err == nil && r.codePage != nil {
			r.codePage = named
		}
	case recordFilePass:
		r.fail(refuse("the workbook has a password, or its structure is protected. Save a copy as XLSX without one."))
	case recordDate1904:
		r.from1904 = next.count(2) == 1
	case recordFormat:
		id := next.count(2)
		r.formats.codes[id] = r.readText(next, 2, 1)
	case recordXF:
		next.skip(2)
		r.formats.ofStyle = append(r.formats.ofStyle, next.count(2))
	case recordBoundSheet:
		offset, state, kind := next.count(4), next.count(1), next.count(1)
		if name, worksheet := r.readText(next, 1, 1), 0; kind == worksheet {
			r.sheets = append(r.sheets, xlsSheet{name, offset, state&3 != 0})
		}
	case recordSST:
		// The count is often wrong. A text that is missing shows when a cell names it.
		for next.skip(8); !next.atEnd(); {
			if text := next.unicodeText(next.count(2)); !next.short {
				r.shared = append(r.shared, r.text(text))
			}
		}
		next.short = false
	}
}

func (r *xlsReader) readCells(next *record) {
	switch next.id {
	case recordRow:
		const zeroHeight = 0x20
		row := next.count(2)
		next.skip(10)
		r.hidden[row] = next.count(1)&zeroHeight != 0
	case recordMergeCells:
		for count := next.count(2); count > 0 && !next.short; count-- {
			top, bottom, left, _ := next.count(2), next.count(2), next.count(2), next.count(2)
			r.merge(left, top+1, bottom+1)
		}
	case recordMulRK:
		const each = 6
		for row, column := next.count(2), next.count(2); len(next.data) >= each; column++ {
			f := r.formats.of(next.count(2))
			r.found = append(r.found, xlsCell{row, column, r.number(next.packedNumber(), f, false)})
		}
	case recordString:
		// This is the result of the formula before it.
		if last := len(r.found) - 1; last >= 0 && r.found[last].damage == NotCalculated {
			r.found[last].cell = r.text(r.readText(next, 2, 2))
		}
	case recordLabelSST, recordLabel, recordRString, recordNumber, recordRK, recordBoolErr, recordFormula:
		row, column, f := next.count(2), next.count(2), r.formats.of(next.count(2))
		r.found = append(r.found, xlsCell{row, column, r.cell(next, f)})
	}
}

func (r *xlsReader) cell(from *record, f format) cell {
	switch from.id {
	case recordLabelSST:
		if i := from.count(4); i < len(r.shared) {
			return r.shared[i]
		}
		from.short = true
		return cell{}
	case recordNumber:
		return r.number(math.Float64frombits(from.unsigned(8)), f, false)
	case recordRK:
		return r.number(from.packedNumber(), f, false)
	case recordBoolErr:
		return truthOrError(from.count(1), from.count(1) != 0)
	case recordFormula:
		return r.result(from.unsigned(8), f)
	}
	return r.text(r.readText(from, 2, 2))
}

// result reads what a formula last gave. Whatever is no number is packed into a NaN.
func (r *xlsReader) result(bits uint64, f format) cell {
	const textFollows, isError, isEmpty = 0, 2, 3
	switch kind := bits & 0xFF; {
	case bits>>48 != 0xFFFF:
		return r.number(math.Float64frombits(bits), f, true)
	case kind == textFollows:
		return cell{damage: NotCalculated}
	case kind == isEmpty:
		return cell{}
	default:
		return truthOrError(int(bits>>16&0xFF), kind == isError)
	}
}

func truthOrError(code int, isError bool) cell {
	if !isError {
		return truth(code != 0)
	}
	return formulaError(cmp.Or(map[int]string{0x00: "#NULL!", 0x07: "#DIV/0!", 0x0F: "#VALUE!", 0x17: "#REF!", 0x1D: "#NAME?", 0x24: "#NUM!"}[code], "#N/A"))
}
