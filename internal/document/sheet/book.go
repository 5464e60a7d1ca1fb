package sheet

import (
	"encoding/binary"
	"fmt"
	"io"
	"slices"
	"strings"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/internal/document/charset"
	"yandex-browser-mcp/internal/lazy"
	"yandex-browser-mcp/internal/value"
)

// The limits hold for all sheets together. They bound the parent's memory.
const (
	MaxCells       = 6_000_000
	maxPackedBytes = 256 << 20
	maxColumns     = 1 << 14
	maxRowNumber   = 1 << 26
)

var errTooManyCells = broker.Errorf(broker.TooLarge, "the file has more than %d cells, or %d MiB of text in them. Split it, or delete the columns that are not needed.", MaxCells, maxPackedBytes>>20)

func refuse(format string, args ...any) error {
	return broker.Errorf(broker.BadArgument, format, args...)
}

// Book takes the cells that the formats' readers find.
type Book struct {
	// Out gets the packed rows.
	Out io.Writer
	// AsShown rounds numbers as their formats do, and keeps their units, for one who reads and does not enter them.
	AsShown bool
	// Member is the name in a ZIP of the file that is read next.
	Member   string
	Outlines []Outline

	// source is the file, if it is text.
	source   charset.Text
	from1904 bool
	row      []cell
	packed   []byte
	// cells and bytes have been written.
	cells, bytes int
	// err ends the reading.
	err error
}

// cell is a value with what was noticed on reading it.
type cell struct {
	value.Value
	damage Damage
	// finer says that the format hides some of the decimals.
	finer bool
}

func (b *Book) sheet() *Outline { return &b.Outlines[len(b.Outlines)-1] }

func (b *Book) beginSheet(name string, hidden bool) {
	if b.Member != "" {
		name = strings.TrimSuffix(b.Member+": "+name, ": ")
	}
	b.Outlines, b.row = append(b.Outlines, Outline{Sheet: Sheet{Name: name, Hidden: hidden, Finer: map[int]int{}}}), b.row[:0]
}

func (b *Book) fail(err error) {
	if b.err == nil {
		b.err = err
	}
}

// set puts a cell into the row under way.
func (b *Book) set(column int, c cell) {
	switch {
	case c == cell{}:
	case column < 0 || column >= maxColumns:
		b.fail(refuse("the file has a cell beyond the %d columns of a sheet, so it is damaged or is no table. Save it again as XLSX.", maxColumns))
	default:
		b.widen(column + 1)
		b.row[column] = c
	}
}

func (b *Book) widen(width int) { b.row = append(b.row, make([]cell, max(width-len(b.row), 0))...) }

// merge notes a cell that spans from one row to another.
func (b *Book) merge(column, top, bottom int) {
	if bottom > top && column >= 0 && len(b.Outlines) > 0 {
		b.sheet().Merges = append(b.sheet().Merges, [3]int{column, top, bottom})
	}
}

// endRow writes the row under way so many times, unless it is empty.
func (b *Book) endRow(number, times int, hidden bool) {
	row := b.row
	b.row = b.row[:0]
	if len(b.Outlines) == 0 || !slices.ContainsFunc(row, func(c cell) bool { return !c.IsEmpty() || c.damage != Sound }) {
		return
	}
	for last := number + times - 1; number <= last && b.err == nil; number++ {
		if number < 1 || number > maxRowNumber {
			b.fail(refuse("the file has a row numbered %d, so it is damaged. Save it again as XLSX.", number))
			return
		}
		head, sheet := uint64(number)*2, b.sheet()
		if hidden {
			head++
		}
		b.packed = binary.AppendUvarint(binary.AppendUvarint(b.packed[:0], head), uint64(len(row)))
		for column, c := range row {
			if c.damage == NotCalculated {
				c.Value = value.Text(noResult)
			}
			if b.packed = c.Pack(b.packed); c.damage != Sound {
				sheet.Faults = append(sheet.Faults, Fault{number, column, c.damage})
			}
			if c.finer && sheet.Finer[column] == 0 {
				sheet.Finer[column] = number
			}
		}
		if b.cells, b.bytes = b.cells+len(row), b.bytes+len(b.packed); b.cells > MaxCells || b.bytes > maxPackedBytes {
			b.fail(errTooManyCells)
			return
		}
		sheet.Count++
		_, b.err = b.Out.Write(b.packed)
	}
}

// The second half is what a column too narrow for its number leaves in a CSV file.
var errorText = lazy.Regexp(`^(?:#(?:N/A|Н/Д|(?:REF|VALUE|DIV/0|NUM|NULL|SPILL|CALC|FIELD|BLOCKED|BUSY|CONNECT|UNKNOWN|ERROR|` +
	`ССЫЛКА|ЗНАЧ|ДЕЛ/0|ЧИСЛО|ПУСТО|ПЕРЕНОС|ВЫЧИСЛ|ПОЛЕ|ОШИБКА)!|(?:NAME|ИМЯ)\?)|(?:Err|Ошибка):5\d\d|#{5,})$`)

// noResult stands in a cell whose formula was never worked out, which must not pass for a blank.
const noResult = "=?"

// DamageOf is what a value shows by its writing alone.
func DamageOf(v value.Value) Damage {
	switch text := strings.TrimSpace(v.String()); {
	case v.Kind() != value.KindText:
	case strings.ContainsAny(text, "#:") && errorText().MatchString(text):
		return FormulaError
	case text == noResult:
		return NotCalculated
	case v.LostDigits():
		return LostDigits
	case strings.Contains(text, "\uFFFD"):
		return Garbled
	}
	return Sound
}

// text is a cell that the file keeps as text, though it may well be a number or a date.
func (b *Book) text(text string) cell {
	if strings.Contains(text, "\r") {
		text = strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
	}
	v := value.Parse(text)
	if v.Kind() == value.KindText && b.source.Garbled(text) {
		return cell{Value: v, damage: Garbled}
	}
	return cell{Value: v, damage: DamageOf(v)}
}

func formulaError(text string) cell { return cell{Value: value.Text(text), damage: FormulaError} }

func truth(yes bool) cell { return cell{Value: value.OfBool(yes)} }

// begin starts on a file, and decodes it if it is text.
func (b *Book) begin(text []byte) (err error) {
	b.from1904 = false
	b.source, err = charset.Decode(text)
	return err
}

// damaged words a reader's error, with how far it came.
func (b *Book) damaged(err error, row int) error {
	if b.err != nil || err == nil {
		return b.err
	}
	if broker.HasCode(err, broker.TooLarge) {
		return err
	}
	place := ""
	if row > 0 && len(b.Outlines) > 0 {
		place = fmt.Sprintf(" in sheet %.60q, at row %d or just after it", b.sheet().Name, row)
	}
	return refuse("the workbook is damaged or cut short%s, so rows would be lost. Get it again, or open it in a spreadsheet and save it as XLSX.", place)
}
