package document

import (
	"bytes"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"yandex-browser-mcp/broker"
)

// storedColumn writes cells under a header, and returns what the sheet stores: text is in quotes.
func storedColumn(t *testing.T, cells ...string) string {
	t.Helper()
	rows := [][]string{{"Заголовок"}}
	for _, cell := range cells {
		rows = append(rows, []string{cell})
	}
	data, err := WriteXLSX(rows)
	if err != nil {
		t.Fatal(err)
	}
	book, err := excelize.OpenReader(bytes.NewReader(data))
	if err != nil {
		t.Fatal(err)
	}
	var stored []string
	for i := range cells {
		place, _ := excelize.CoordinatesToCellName(1, i+2)
		value, _ := book.GetCellValue("Sheet1", place, excelize.Options{RawCellValue: true})
		if kind, _ := book.GetCellType("Sheet1", place); kind == excelize.CellTypeInlineString {
			value = `"` + value + `"`
		}
		if formula, _ := book.GetCellFormula("Sheet1", place); formula != "" {
			t.Errorf("%q became a formula", cells[i])
		}
		stored = append(stored, value)
	}
	return strings.Join(stored, "|")
}

func TestXLSXTypesOnlyColumnsThatArePlainlyNumbersOrDates(t *testing.T) {
	for given, want := range map[string]string{
		"1 500,50|−2\u00a0000|0,5||7":     "1500.5|-2000|0.5||7",
		"1,500.50|12":                     "1500.5|12",
		"1.500,50|1.500":                  "1500.5|1500",
		"1 500,50 ₽|3 ₽":                  "1500.5|3",
		"1,500|0,25":                      "1.5|0.25",
		"31.12.2026|2026-01-02 12:00":     "46387|46024.5",
		"1 октября 2026 г.|2 Oct 2026":    "46296|46297",
		"15%|7,5 %":                       "0.15|0.075",
		"123 456 789|1 234 567 890,12345": "123456789|1234567890.12345",
	} {
		if got := storedColumn(t, strings.Split(given, "|")...); got != want {
			t.Errorf("%s is stored as %s, want %s", given, got, want)
		}
	}
	for _, given := range []string{
		"40702810900000012345", "044525225|144525225", "1E5", "7707083893", "1,500|2,250", "1.234", "1 500,50|нет",
		"1,5|2.5", "01/02/2026", "31.02.2026", "01.01.1900", "+79000000000", "1 234 567 890 123 456", "12 34", "1_000", "5,",
		"=1+1|@SUM(A1)|-1+2", "_x000D_|a_x0041_", " отступ ", "две\nстроки", "TRUE", "10.11.12", "(495)", "a\x01b",
	} {
		want := `"` + strings.ReplaceAll(given, "|", `"|"`) + `"`
		if got := storedColumn(t, strings.Split(given, "|")...); got != want {
			t.Errorf("%s is stored as %s, want text", given, got)
		}
	}
}

func TestXLSXRefusesACellThatItWouldCut(t *testing.T) {
	_, err := WriteXLSX([][]string{{"a"}, {strings.Repeat("я", 40_000)}})
	if !broker.HasCode(err, broker.TooLarge) || !strings.Contains(err.Error(), "row 2") {
		t.Errorf("got %v", err)
	}
}

func TestValuesThatExcelWouldSpoilAreFound(t *testing.T) {
	for cell, spoiled := range map[string]bool{
		"40702810900000012345": true, "044525225": true, "1E5": true, "0": false, "0,5": false, "7707083893": false, "Счёт 081": false,
	} {
		if got := SpoiledByExcel([][]string{{"a"}, {"b", cell}}); (got == cell) != spoiled {
			t.Errorf("%s: got %q", cell, got)
		}
	}
}
