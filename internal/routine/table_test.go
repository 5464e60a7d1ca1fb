package routine

import (
	"fmt"
	"strings"
	"testing"

	"yandex-browser-mcp/internal/document"
)

func tableOf(t *testing.T, text string, columns ...string) (*Table, error) {
	t.Helper()
	sheet, err := document.ReadCSV([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return NewTable([]document.Sheet{sheet}, columns)
}

func TestTheRowsAreFoundAsAPersonWouldFindThem(t *testing.T) {
	columns := []string{"Имя", "Номер счёта"}
	for text, want := range map[string]string{
		"Отчёт\n\nномер_счета ;ИМЯ;Прочее\n007; Анна ;x\n;;\n8;Пётр;\n": "4[Анна 007] 6[Пётр 8]",
		"Имя;Номер счёта\nАнна;1;\nПётр;2;\n":                           "2[Анна 1] 3[Пётр 2]",
		"Имя;Номер счёта;\nАнна;1\n":                                    "2[Анна 1]",
		"Имя;Номер счёта\nАнна;1\nИтого:;1\n":                           "2[Анна 1] left out, totals: row 3",
		"Имя;Номер счёта\n;шт.\nАнна;1\nИмя;Номер счёта\n":              "3[Анна 1] left out, the header again: row 4 left out, units: row 2",
		"Имя;Номер счёта;Прочее\nАнна;;\n;;звонила\n":                   "2[Анна ] left out, empty in the routine's columns: row 3",
	} {
		table, err := tableOf(t, text, columns...)
		if err != nil {
			t.Errorf("%q: %v", text, err)
			continue
		}
		var got []string
		for _, row := range table.rows {
			got = append(got, fmt.Sprintf("%d%v", row.Number, pick(row, table.places(columns))))
		}
		if got := strings.Join(append(got, table.notes...), " "); got != want {
			t.Errorf("%q reads as %s, want %s", text, got, want)
		}
	}
}

func TestATableThatCouldBeMisreadIsRefused(t *testing.T) {
	for text, want := range map[string]string{
		"Список\nИмя;Телефон\nАнна;1\n":                  `no column "Код". Its header seems to be: "Имя", "Телефон"`,
		"Имя;Код;код\nАнна;1;2\n":                        `two columns are called "Код"`,
		"Имя,Код,Прочее\nА,1,\nЛуч, ООО,2,\n":            "row 3 has 4 cells, and the header has 3",
		"Имя;Код\nАнна;1\nПётр\n":                        "row 3 has 1 cells",
		"Имя;Код\nАнна;#Н/Д\n":                           `row 2 has the error #Н/Д in column "Код"`,
		"Имя;Код\n":                                      "no rows under its header",
		"":                                               "empty",
		"Имя;Код\n" + strings.Repeat("a;1\n", MaxRows+1): "over the limit of 200000",
	} {
		_, err := tableOf(t, text, "Имя", "Код")
		wantError(t, err, want)
	}
}

func TestAWorkbookGivesTheOneSheetAndTheRowsThatAreShown(t *testing.T) {
	sheet := func(name string, hidden bool) document.Sheet {
		return document.Sheet{Name: name, Hidden: hidden, Rows: []document.Row{
			{Number: 1, Cells: []string{"Имя"}}, {Number: 2, Cells: []string{"Анна"}, Hidden: true}, {Number: 3, Cells: []string{name}},
		}}
	}
	notes := document.Sheet{Name: "Заметки", Rows: []document.Row{{Number: 1, Cells: []string{"Выгрузка"}}}}
	table, err := NewTable([]document.Sheet{notes, sheet("Апрель", true), sheet("Май", false)}, []string{"Имя"})
	if err != nil || len(table.rows) != 1 || table.rows[0].Cells[0] != "Май" || table.notes[0] != "left out, hidden in the sheet: row 2" {
		t.Errorf("%+v, %v", table, err)
	}
	_, err = NewTable([]document.Sheet{sheet("Апрель", false), sheet("Май", false)}, []string{"Имя"})
	wantError(t, err, `the sheets "Апрель", "Май" all have`)
}
