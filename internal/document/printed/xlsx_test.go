package printed

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"
)

func savedWorkbook(t *testing.T, book *excelize.File, options excelize.Options) []byte {
	t.Helper()
	var out bytes.Buffer
	if err := book.Write(&out, options); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func TestWorkbookCellsReadAsTheyAreShown(t *testing.T) {
	day := time.Date(2026, 2, 1, 9, 30, 0, 0, time.UTC)
	cells := []struct {
		value   any
		builtIn int
		custom  string
		want    string
	}{
		{value: "007", want: "007"},
		{value: "1,500", builtIn: 4, want: "1,500"},
		{value: 7, custom: "000", want: "007"},
		{value: 79001234567, want: "79001234567"},
		{value: 0.30000000000000004, want: "0.3"},
		{value: 1500.5, builtIn: 4, want: "1500.50"},
		{value: -1500.5, custom: `#,##0.00\ "₽"`, want: "-1500.50 ₽"},
		{value: 0.15, builtIn: 9, want: "15%"},
		{value: day, builtIn: 14, want: "01.02.2026"},
		{value: day, builtIn: 22, want: "01.02.2026 09:30"},
		{value: day, custom: "yyyy-mm-dd", want: "2026-02-01"},
		{value: day, custom: `dd\.mm\.yyyy;@`, want: "01.02.2026"},
	}
	book := excelize.NewFile()
	for i, cell := range cells {
		style := excelize.Style{NumFmt: cell.builtIn}
		if cell.custom != "" {
			style.CustomNumFmt = &cell.custom
		}
		id, err := book.NewStyle(&style)
		name := fmt.Sprint("A", i+1)
		if err := errors.Join(err, book.SetCellValue("Sheet1", name, cell.value), book.SetCellStyle("Sheet1", name, name, id)); err != nil {
			t.Fatal(err)
		}
	}
	sheets, err := readXLSX(savedWorkbook(t, book, excelize.Options{}))
	if err != nil {
		t.Fatal(err)
	}
	for i, cell := range cells {
		if got := sheets[0].Rows[i].Cells[0]; got != cell.want {
			t.Errorf("%v reads as %q, want %q", cell.value, got, cell.want)
		}
	}
}

func TestWorkbookRowsKeepTheirNumbersMergesAndHiding(t *testing.T) {
	book := excelize.NewFile()
	_, err := book.NewSheet("Справочник")
	if err := errors.Join(err, book.SetSheetVisible("Справочник", false),
		book.SetSheetRow("Sheet1", "A2", &[]string{"Фирма", "Имя", "Код"}),
		book.SetSheetRow("Sheet1", "A4", &[]string{"Ромашка", "Анна"}),
		book.SetSheetRow("Sheet1", "B5", &[]string{"Пётр"}),
		book.SetSheetRow("Sheet1", "B7", &[]string{"Иван"}),
		book.MergeCell("Sheet1", "A4", "A5"), book.SetRowVisible("Sheet1", 7, false)); err != nil {
		t.Fatal(err)
	}
	want := []sheet{{Name: "Sheet1", Rows: []line{
		{Number: 2, Cells: []string{"Фирма", "Имя", "Код"}},
		{Number: 4, Cells: []string{"Ромашка", "Анна", ""}},
		{Number: 5, Cells: []string{"Ромашка", "Пётр", ""}},
		{Number: 7, Cells: []string{"", "Иван", ""}, Hidden: true},
	}}, {Name: "Справочник", Hidden: true}}
	if got, err := readXLSX(savedWorkbook(t, book, excelize.Options{})); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("%v, %v", got, err)
	}
}
