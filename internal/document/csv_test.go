package document

import (
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"yandex-browser-mcp/internal/document/sheet"
)

// inProcess does a child's work and its parent's.
func inProcess(data []byte) ([]sheet.Sheet, error) {
	var packed strings.Builder
	found, err := readCells(data, false, &packed)
	if err != nil {
		return nil, err
	}
	return sheet.Assemble(found.Sheets, packed.String())
}

type textRow struct {
	Number int
	Cells  []string
}

func textRows(data []byte) (rows []textRow, err error) {
	sheets, err := inProcess(data)
	if err != nil {
		return nil, err
	}
	for i, cells := range sheets[0].Texts() {
		rows = append(rows, textRow{sheets[0].Rows[i].Number, cells})
	}
	return rows, nil
}

func TestCSVReadsTheSameInEveryEncodingAndSeparator(t *testing.T) {
	const table = "Клиенты за май\n\nИмя|Код|Сумма\nАнна|007|\"1 500,50\"\n||\n\"Пётр\nИванов\"|1E5|0\nООО \"Ромашка\"|=\"044\"|'+7 900\n"
	want := []textRow{
		{Number: 1, Cells: []string{"Клиенты за май"}},
		{Number: 3, Cells: []string{"Имя", "Код", "Сумма"}},
		{Number: 4, Cells: []string{"Анна", "007", "1 500,50"}},
		{Number: 6, Cells: []string{"Пётр\nИванов", "1E5", "0"}},
		{Number: 7, Cells: []string{`ООО "Ромашка"`, "044", "+7 900"}},
	}
	for name, saved := range map[string]encoding.Encoding{
		"UTF-8": unicode.UTF8, "UTF-8 with a mark": unicode.UTF8BOM, "Windows-1251": charmap.Windows1251,
		"UTF-16LE": unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), "UTF-16BE": unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
	} {
		for _, separator := range []string{",", ";", "\t"} {
			for _, lineEnd := range []string{"\n", "\r\n", "\r"} {
				data, err := saved.NewEncoder().String(strings.NewReplacer("|", separator, "\n", lineEnd).Replace(table))
				if err != nil {
					t.Fatal(err)
				}
				if rows, err := textRows([]byte(data)); err != nil || !reflect.DeepEqual(rows, want) {
					t.Errorf("%s with %q and %q: %v, %v", name, separator, lineEnd, rows, err)
				}
			}
		}
	}
}

func TestCSVSeparatorIsNotMistakenForPunctuation(t *testing.T) {
	for text, want := range map[string]textRow{
		"Имя;Сумма, руб\nАнна;12,5\n":       {Number: 2, Cells: []string{"Анна", "12,5"}},
		"Имя,Метки\nАнна,а;б;в\n":           {Number: 2, Cells: []string{"Анна", "а;б;в"}},
		"Имя, Город\nАнна, \"Тверь, РФ\"\n": {Number: 2, Cells: []string{"Анна", "Тверь, РФ"}},
		"sep=;\r\nАдрес\r\nТверь, 5\r\n":    {Number: 2, Cells: []string{"Тверь, 5"}},
		"Сумма\n1500,50\n":                  {Number: 2, Cells: []string{"1500,50"}},
		"Имя;Код\n\"Ромашка\" ООО;5\n":      {Number: 2, Cells: []string{`"Ромашка" ООО`, "5"}},
		"Имя\tКод\n\t7":                     {Number: 2, Cells: []string{"", "7"}},
	} {
		if rows, err := textRows([]byte(text)); err != nil || len(rows) != 2 || !reflect.DeepEqual(rows[1], want) {
			t.Errorf("%q: %v, %v", text, rows, err)
		}
	}
}

func TestCSVThatWouldLoseRowsIsRefused(t *testing.T) {
	for text, want := range map[string]string{
		"Имя;Код\nАнна;1\n\n\"Пётр;2\nИван;3\n": "row 4 has a cell that starts with a quote",
		"N\x00a\x00m\x00e\x00": "zero bytes",
	} {
		if _, err := textRows([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v", text, err)
		}
	}
}
