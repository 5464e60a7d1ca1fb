package table

import (
	"fmt"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding/charmap"

	"yandex-browser-mcp/internal/document"
	"yandex-browser-mcp/internal/document/sheettest"
)

func TestMain(m *testing.M) {
	document.ServeIfChild()
	os.Exit(m.Run())
}

// told gives each row's number and values, and then the notes.
func told(table *Table, err error, columns ...string) string {
	if err != nil {
		return err.Error()
	}
	var parts []string
	for _, row := range table.Rows {
		var cells []string
		for _, place := range table.Places(columns) {
			cells = append(cells, row.Cells[place].String())
		}
		parts = append(parts, fmt.Sprintf("%d[%s]%s", row.Number, strings.Join(cells, "|"), row.Held))
	}
	return strings.Join(append(parts, table.Notes...), " ")
}

func read(t *testing.T, data []byte, columns ...string) string {
	table, err := Read(t.Context(), data, columns)
	return told(table, err, columns...)
}

func TestTheRowsAreFoundAsAPersonWouldFindThem(t *testing.T) {
	for text, want := range map[string]string{
		"Отчёт\n\nномер_счета ;ИМЯ;Прочее\n007; Анна ;x\n;;\n8;Пётр;\n":   "4[Анна|007] 6[Пётр|8]",
		"Имя;Номер счёта\nАнна;1;\nПётр;2;\n":                             "2[Анна|1] 3[Пётр|2]",
		"Имя;Номер счёта;\nАнна;1\n":                                      "2[Анна|1]",
		"Имя;Номер счёта;Прочее\nАнна;1\nПётр;2;да\n":                     "2[Анна|1] 3[Пётр|2]",
		"Имя;Номер счёта\nАнна;1\nИтого:;1\n":                             "2[Анна|1] left out, totals: row 3",
		"Имя;Номер счёта;Прочее\nАнна;;\n;;звонила\n":                     "2[Анна|] left out, empty in the routine's columns: row 3",
		"Имя;Номер счёта;Прочее\nАнна;1;#Н/Д\nПётр;2;7,7E+11\n":           "2[Анна|1] 3[Пётр|2]",
		"Имя;Номер счёта\nАнна;1\nИмя;Номер счёта\nПётр;2":                "2[Анна|1] 4[Пётр|2] left out, the header again: row 3",
		"Имя;Номер;\n;счёта;карты\nАнна;1;2\n":                            "3[Анна|1] the header is rows 1-2",
		"Имя;Номер счёта\n;шт.\nАнна;1\n":                                 `3[Анна|1] the header is rows 1-2 column "Номер счёта" is "Номер счёта шт."`,
		"Имя;Банк;\n;Номер счёта;БИК\nАнна;1;2\n":                         `3[Анна|1] the header is rows 1-2 column "Номер счёта" is "Банк Номер счёта"`,
		"Имя;Номер счёта;Город\nАнна;нет;\nПётр;1;\nИван;2;\nОлег;5;Тула": "2[Анна|нет] 3[Пётр|1] 4[Иван|2] 5[Олег|5]",
	} {
		if got := read(t, []byte(text), "Имя", "Номер счёта"); got != want {
			t.Errorf("%q reads as %s, want %s", text, got, want)
		}
	}
}

func TestATableThatCouldBeMisreadIsRefused(t *testing.T) {
	encoded := func(page *charmap.Charmap, text string) string {
		text, _ = page.NewEncoder().String(text)
		return text
	}
	cell := func(xml string) string {
		return string(sheettest.RawXLSX("a", `<sheetData><row><c t="str"><v>Name</v></c><c t="str"><v>Code</v></c></row><row><c/>`+xml+"</row></sheetData>"))
	}
	for text, want := range map[string]string{
		"List\nName;Phone\nАнна;1\n":                                                  `no column "Code". Its header seems to be: "Name", "Phone"`,
		"Name;Code;code\nАнна;1;2\n":                                                  `two columns are called "Code"`,
		"Name;In;;Out;\n;Code;N;Code;N\nА;1;2;3;4\n":                                  `two columns are called "Code"`,
		"Name,Code,Other\nА,1,\nЛуч, ООО,2,\n":                                        "row 3 has 4 cells, and the header has 3",
		"Name,Code\nА,1500,50\nБ,200,00\n":                                            "row 2 has 3 cells, and the header has 2",
		"Name;Code\nА;1\nCode;Name\n2;Б\n":                                            "row 3 is another header",
		"Name;Code\n":                                                                 "no rows under its header",
		"":                                                                            "empty",
		"Name;Code\n" + strings.Repeat("a;1\n", MaxRows+1):                            "over the limit of 200000",
		"Name;Code\nАнна;#Н/Д\n":                                                      `cell B2 (row 2, column "Code") has the error #Н/Д`,
		"Name;Code\nА;7,70123E+11\nБ;7,70124E+11":                                     `B2 (row 2, column "Code") has a long number that lost its last digits in a spreadsheet; the same in row 3. Format the column as text`,
		"Name,Code\nA,\"1,500\"\nB,20\n":                                              `B2 (row 2, column "Code") has "1,500", which may be 1.5 or 1500`,
		"Name;Code\nА;01/02/2026\n":                                                   "may be 2026-02-01 or 2026-01-02",
		encoded(charmap.Windows1252, "Name;Code\nMüller;1"):                           `A2 (row 2, column "Name") has garbled letters`,
		"Name;Code\nАнна;1\n" + encoded(charmap.Windows1251, "Пётр;2"):                `A3 (row 3, column "Name") has garbled letters`,
		encoded(charmap.Windows1251, "Name;Code\nАнна;1\n") + "Иван;2":                `A3 (row 3, column "Name") has garbled letters`,
		"Name;Code\nРомашка;1\nЛюти\xd0;2":                                            `A3 (row 3, column "Name") has garbled letters`,
		encoded(charmap.CodePage866, "Название;Код\nАнна;1"):                          "header has garbled letters",
		cell("<c><v>4.07028109E+19</v></c>"):                                          "lost its last digits",
		cell("<c><f>100*2</f></c>"):                                                   "never stored. Open the file in a spreadsheet",
		cell(`<c t="e"><v>#SPILL!</v></c>`):                                           "has the error #SPILL!",
		string(sheettest.Zip("a.csv", "Name;Code\nА;1", "b.csv", "Name;Code\nБ;2")):   `the sheets "a.csv", "b.csv" all have`,
		string(sheettest.Zip("a.xlsb", string(sheettest.Zip("xl/workbook.bin", "")))): `no spreadsheet that is read, only "a.xlsb"`,
	} {
		if _, err := Read(t.Context(), []byte(text), []string{"Name", "Code"}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60q: got %v, want %s", text, err, want)
		}
	}
}

func TestAColumnsNotationComesFromAllOfIt(t *testing.T) {
	for text, want := range map[string][2]string{
		"N,V\na,\"1,500\"\nb,\"2,000.50\"": {"1500", "1500"},
		"N,V\na,\"1,500\"\nb,\"0,25\"":     {"1,500", "1.500"},
		"N;V\na;1,500\nb;2":                {"1,500", "1.500"},
		"N,V\na,1.500\nb,2":                {"1.500", "1.500"},
		"N;V\na;1.500\nb;1.200,50":         {"1500", "1500"},
		"N;V\na;01/02/2026\nb;12/31/2026":  {"01/02/2026", "2026-01-02"},
		"N;V\na;01/02/2026\nb;31/12/2026":  {"01/02/2026", "2026-02-01"},
	} {
		table, err := Read(t.Context(), []byte(text), []string{"V"})
		if err != nil {
			t.Fatal(text, err)
		}
		v, spelling := table.Rows[0].Cells[1], "1234.5"
		if _, isDate := v.Time(); isDate {
			spelling = "2026-12-31"
		}
		if got := [2]string{v.String(), v.Spell(spelling)}; got != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}

func workbook(t *testing.T, hidden string, sheets map[string][][]any) []byte {
	book := excelize.NewFile()
	for name, rows := range sheets {
		_, _ = book.NewSheet(name)
		for i, row := range rows {
			_ = book.SetSheetRow(name, fmt.Sprint("A", i+1), &row)
		}
	}
	_ = book.SetSheetVisible(hidden, false)
	data, err := book.WriteToBuffer()
	if err != nil {
		t.Fatal(err)
	}
	return data.Bytes()
}

func TestAWorkbookGivesTheOneSheetThatIsShown(t *testing.T) {
	sheets := map[string][][]any{"Заметки": {{"Выгрузка"}}, "Апрель": {{"Имя"}, {"Анна"}}, "Май": {{"Имя"}, {"Пётр"}}}
	if got := read(t, workbook(t, "Апрель", sheets), "Имя"); got != "2[Пётр]" {
		t.Error(got)
	}
	if got := read(t, workbook(t, "Заметки", sheets), "Имя"); !strings.Contains(got, "all have the routine's columns") {
		t.Error(got)
	}
	if got := read(t, workbook(t, "Заметки", sheets), "Выгрузка"); !strings.Contains(got, "only a hidden sheet") {
		t.Error(got)
	}
}

func TestOldJournalsStillGetTheTextsThatTheyHashed(t *testing.T) {
	data := workbook(t, "", map[string][][]any{"Май": {{"Отчёт"}, {"СУММА", "Имя"}, {"руб."}, {1500.5, " Анна "}, {4.07028109e19, "Пётр"}}})
	got, err := AsPrinted(t.Context(), data, []string{"Имя", "Сумма"})
	if !reflect.DeepEqual(got, map[int][]string{4: {"Анна", "1500.5"}, 5: {"Пётр", "40702810900000000000"}}) {
		t.Error(got, err)
	}
	got, err = AsPrinted(t.Context(), []byte("Name,Sum\nM\xfcller,\"1,500\"\nTotal,5"), []string{"Name", "Sum"})
	if !reflect.DeepEqual(got, map[int][]string{2: {"Mьller", "1,500"}}) {
		t.Error(got, err)
	}
}

func TestAPagesTableIsJudgedByTheColumnsInUse(t *testing.T) {
	rows := [][]string{{"Имя", "Вес", "Код"}, {"Анна", "1,500", "#N/A"}, {"Пётр", "2", "7", "ещё"}}
	for column, want := range map[string]string{"Имя": "2[Анна] 3[Пётр]", "Вес": "may be 1.5 or 1500", "Код": `row 2 of the page's table, in column "Код", has the error`} {
		if table, err := FromText(rows, []string{column}); !strings.Contains(told(table, err, column), want) {
			t.Error(told(table, err, column))
		}
	}
}

func TestEachColumnIsDescribedFromAllItsRows(t *testing.T) {
	price := sheettest.Number{Value: 8.325, Format: "0.00"}
	data := sheettest.Sheet{Rows: [][]any{
		{"Имя", "ИНН", "Срок", "Цена"}, {"А", 7701000001, "01.02.2026", 5}, {"Б", 274000002, "02.02.2026", price},
		{"В", 7701000003, "31.02.2026", 7}, {"Г", 7701000004, nil, 9}, {"Раздел"},
	}}.XLSX()
	columns := []string{"Имя", "ИНН", "Срок", "Цена"}
	table, err := Read(t.Context(), data, columns)
	const want = `column "Имя": text
column "ИНН": number; 10 digits, but one fewer in row 3, as if a leading zero were lost
column "Срок": date; but text in row 4; empty in row 5
column "Цена": number; has more decimals than the sheet shows, as in row 3, and they are entered`
	if err != nil || strings.Join(table.Describe(columns), "\n") != want {
		t.Error(err, table.Describe(columns))
	}
}
