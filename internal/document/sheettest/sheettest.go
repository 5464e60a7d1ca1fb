// Package sheettest writes one sheet in each format that is read, for tests and the benchmark.
package sheettest

import (
	"archive/zip"
	"bytes"
	"encoding/csv"
	"fmt"
	"html"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/encoding/charmap"
)

// Sheet has cells that are nil, a string, an int, a float64, a bool, a time.Time or a [Number].
type Sheet struct {
	Rows [][]any
	// Hidden has rows' numbers, and Merged the cells that reach one row down, as a row's number and a column from 0.
	Hidden []int
	Merged [][2]int
}

// Number has a format for the files that keep one, and a look for the others.
type Number struct {
	Value        float64
	Format, Look string
	isDate       bool
}

// Workbooks are the formats that keep kinds, merged cells and hidden rows.
func Workbooks() map[string]func(Sheet) []byte {
	return map[string]func(Sheet) []byte{"XLSX": Sheet.XLSX, "XLS": Sheet.XLS, "ODS": Sheet.ODS, "XML": Sheet.XML2003}
}

// Formats are all that are read.
func Formats() map[string]func(Sheet) []byte {
	formats := Workbooks()
	formats["HTML"], formats["CSV"] = Sheet.HTML, Sheet.CSV
	formats["ZIP"] = func(s Sheet) []byte { return Zip("выгрузка.xls", string(s.XLS())) }
	return formats
}

// Zip takes each member's name followed by its content.
func Zip(members ...string) []byte {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for pair := range slices.Chunk(members, 2) {
		member, _ := archive.Create(pair[0])
		_, _ = member.Write([]byte(pair[1]))
	}
	_ = archive.Close()
	return out.Bytes()
}

var firstDay = time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC)

func plain(n float64) string { return strconv.FormatFloat(n, 'f', -1, 64) }

// normal leaves nil, strings, bools and Numbers.
func normal(cell any) any {
	switch cell := cell.(type) {
	case int:
		return normal(float64(cell))
	case float64:
		return Number{Value: cell, Format: "General", Look: strings.Replace(plain(cell), ".", ",", 1)}
	case time.Time:
		n := Number{float64(cell.Unix()-firstDay.Unix()) / 86400, `dd\.mm\.yyyy`, cell.Format("02.01.2006"), true}
		if cell.Hour()+cell.Minute()+cell.Second() > 0 {
			n.Format, n.Look = n.Format+" hh:mm:ss", cell.Format("02.01.2006 15:04:05")
		}
		return n
	}
	return cell
}

func (n Number) iso() string {
	return time.Unix(firstDay.Unix()+int64(n.Value*86400+0.5), 0).UTC().Format("2006-01-02T15:04:05")
}

func look(cell any) string {
	switch cell := normal(cell).(type) {
	case string:
		return cell
	case Number:
		return cell.Look
	case bool:
		return map[bool]string{true: "ИСТИНА", false: "ЛОЖЬ"}[cell]
	}
	return ""
}

// formats has General first.
func (s Sheet) formats() []string {
	formats := []string{"General"}
	for _, row := range s.Rows {
		for _, cell := range row {
			if n, ok := normal(cell).(Number); ok && !slices.Contains(formats, n.Format) {
				formats = append(formats, n.Format)
			}
		}
	}
	return formats
}

func (s Sheet) spans(row, column int) bool { return slices.Contains(s.Merged, [2]int{row, column}) }

func when(holds bool, text string) string {
	if holds {
		return text
	}
	return ""
}

// CSV is as Russian Excel saves it: in Windows-1251, with semicolons, and all rows of one width.
func (s Sheet) CSV() []byte {
	var out bytes.Buffer
	writer, width := csv.NewWriter(charmap.Windows1251.NewEncoder().Writer(&out)), 0
	writer.Comma, writer.UseCRLF = ';', true
	for _, row := range s.Rows {
		width = max(width, len(row))
	}
	for _, row := range s.Rows {
		cells := make([]string, width)
		for i, cell := range row {
			cells[i] = look(cell)
		}
		_ = writer.Write(cells)
	}
	writer.Flush()
	return out.Bytes()
}

// HTML is as sites hand it out under the name .xls.
func (s Sheet) HTML() []byte {
	out := bytes.NewBufferString(`<html><head><meta charset="utf-8"></head><body><table>`)
	for i, row := range s.Rows {
		out.WriteString("<tr" + when(slices.Contains(s.Hidden, i+1), ` style="display: none"`) + ">")
		for column, cell := range row {
			if !s.spans(i, column) {
				fmt.Fprintf(out, "<td%s>%s", when(s.spans(i+1, column), " rowspan=2"), strings.ReplaceAll(html.EscapeString(look(cell)), "\n", "<br>"))
			}
		}
	}
	return append(out.Bytes(), "</table></body></html>"...)
}
