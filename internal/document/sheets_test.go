package document

import (
	"archive/zip"
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding/charmap"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/internal/document/sheet"
	"yandex-browser-mcp/internal/document/sheettest"
)

func TestANumbersFormatGivesItsKindAndNeverAnotherValue(t *testing.T) {
	cases := []struct {
		value                  float64
		format, entered, shown string
	}{
		{-1500.5, `#,##0.00;[Red]#,##0.00`, "-1500.50", ""},
		{-1500.5, `#,##0.00_);(#,##0.00)`, "-1500.50", ""},
		{1500.5, `0`, "1500.5", ""},
		{1500000, `#,##0,`, "1500000", ""},
		{8.324999999999999, `0.00`, "8.325", "8.33"},
		{0.30000000000000004, `General`, "0.3", ""},
		{1234567.5, `#\ ##0.00`, "1234567.50", ""},
		{-1500.5, `#,##0.00\ "₽"`, "-1500.50", "-1500.50 ₽"},
		{770123456789, `0.00E+00`, "770123456789", ""},
		{0.155, `0%`, "15.5%", ""},
		{7, `000`, "007", ""},
		{9161234567, `[<=9999999]###\-####;\(###\)\ ###\-####`, "(916) 123-4567", ""},
		{46387, `[$-FC19]dd\ mmmm\ yyyy\ \г\.;@`, "31.12.2026", ""},
		{46085, `[$-F800]dddd\,\ mmmm\ dd\,\ yyyy`, "04.03.2026", ""},
		{46085, `dd/mm/yy;@`, "04.03.2026", ""},
		{46085.5, `yyyy-mm-dd hh:mm`, "2026-03-04 12:00", ""},
		{0.75, `h:mm AM/PM`, "18:00", ""},
		{1.5, `[h]:mm`, "36:00", ""},
	}
	var s sheettest.Sheet
	for _, c := range cases {
		s.Rows = append(s.Rows, []any{sheettest.Number{Value: c.value, Format: c.format}})
	}
	for name, data := range map[string][]byte{"XLSX": s.XLSX(), "XLS": s.XLS(), "XML": s.XML2003()} {
		entered, _, err := ReadSheets(t.Context(), data)
		shown, _, shownErr := ShowSheets(t.Context(), data)
		if err != nil || shownErr != nil {
			t.Fatal(name, err, shownErr)
		}
		for i, c := range cases {
			if c.shown == "" {
				c.shown = c.entered
			}
			if got, seen := entered[0].Rows[i].Cells[0], shown[0].Rows[i].Cells[0]; got.String() != c.entered || seen.String() != c.shown {
				t.Errorf("%s: %v in %s is entered as %s and shown as %s, want %s and %s", name, c.value, c.format, got, seen, c.entered, c.shown)
			}
		}
	}
}

func rowOf(cells string) string { return "<sheetData><row>" + cells + "</row></sheetData>" }

func TestWorkbooksOfOtherProgramsAreRead(t *testing.T) {
	var stored bytes.Buffer
	archive := zip.NewWriter(&stored)
	member, _ := archive.CreateHeader(&zip.FileHeader{Name: "\x91\xe7\xa5\xe2.xlsx", Method: zip.Store})
	_, _ = member.Write(sheettest.RawXLSX("Май", rowOf("<c><v>5</v></c>")))
	_ = archive.Close()
	page, _ := charmap.KOI8R.NewEncoder().String(`<meta charset="koi8-r"><p>Выписка<table><tr><td>ООО<br>А<td x:num="-1500.5">-1 501</table>`)
	book := excelize.NewFile()
	_ = book.SetSheetRow("Sheet1", "B2", &[]any{"007", 1.5, true})
	written, _ := book.WriteToBuffer()
	const raised = `<vertAlign val="superscript"/>`
	richCell := func(a, lookA, b, lookB string) string {
		return fmt.Sprintf("<c t='inlineStr'><is><r><rPr>%s</rPr><t>%s</t></r><r><rPr>%s</rPr><t>%s</t></r></is></c>", lookA, a, lookB, b)
	}
	const long = "Обороты по счёту 62.01 за декабрь 2026 года"
	for want, data := range map[string][]byte{
		long + " [[5]]":                  sheettest.RawXLSX(long, rowOf("<c><v>5</v></c>")),
		"a [[а\nб а\nб]]":                sheettest.RawXLSX("a", rowOf("<c t='inlineStr'><is><t>а_x000D_\nб</t></is></c><c t='str'><f>A1</f><v>а_x000D_\nб</v></c>")),
		"a [[04.03.2026 04.03.2026]]":    sheettest.RawXLSX("a", rowOf("<c t='d'><v>2026-03-04</v></c><c t='d'><v>2026-03-04T00:00:00</v></c>")),
		"a [[~~100~~90 5^1 м2]]":         sheettest.RawXLSX("a", rowOf(richCell("100", "<strike/>", "90", "")+richCell("5", "", "1", raised)+richCell("м", "", "2", raised))),
		" [[~~100~~90 5^1]]":             []byte("<table><td><s>100</s>90<td>5<sup>1</sup></table>"),
		"a [[33.33]]":                    sheettest.RawXLSX("a", rowOf("<c><f>100/3</f><v>33.333333333333336</v></c>"), "0.00"),
		"Счет.xlsx: Май [[5]]":           stored.Bytes(),
		"Sheet1 [[ 007 1.5 TRUE]]":       written.Bytes(),
		" [[Выписка ] [ООО\nА -1500.5]]": []byte(page),
	} {
		if sheets, _, err := ReadSheets(t.Context(), data); err != nil || fmt.Sprint(sheets[0].Name, " ", sheets[0].Texts()) != want {
			t.Errorf("want %q, got %v, %v", want, sheets, err)
		}
	}
}

func TestAFileThatIsNotReadIsRefusedByName(t *testing.T) {
	s := sheettest.Sheet{Rows: [][]any{{"a", 1}, {"b", 2}}}
	var locked bytes.Buffer
	_ = excelize.NewFile().Write(&locked, excelize.Options{Password: "secret"})
	for _, c := range []struct {
		data []byte
		want string
	}{
		{locked.Bytes(), "has a password"},
		{s.XLSX()[:600], "damaged"},
		{s.XLS()[:2000], "damaged"},
		{sheettest.Compound("Workbook", s.XLSRecords()[:90]), "damaged"},
		{s.XML2003()[:500], "damaged"},
		{s.HTML()[:75], "damaged"},
		{sheettest.RawXLSX("Май", "<sheetData><row><c><v>1</v></c></row><row><c t='str'><v>А & Б</v></c></row></sheetData>"), `damaged or cut short in sheet "Май", at row 2`},
		{sheettest.Compound("WordDocument", nil), "(.doc), which is not read. Save it as DOCX"},
		{[]byte(`{\rtf1\ansi \'c2\'fb}`), "(.rtf), which is not read. Save it as DOCX"},
		{sheettest.Zip("xl/workbook.bin", "a"), "(.xlsb), which is not read. Save it as XLSX"},
		{[]byte("\x09\x04\x06\x00\x00\x00\x10\x00"), "Excel 4 or older"},
		{[]byte("MIME-Version: 1.0\r\n"), "web archive"},
		{[]byte("%PDF-1.4"), "is PDF, and no spreadsheet"},
		{sheettest.Zip("a.csv", "a", "b.xlsx", string(s.XLSX()[:600])), `"b.xlsx" in the ZIP: the workbook is damaged`},
	} {
		if _, _, err := ReadSheets(t.Context(), c.data); !broker.HasCode(err, broker.BadArgument) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("want %q, got %v", c.want, err)
		}
	}
}

func TestASmallFileCannotUnfoldWithoutEnd(t *testing.T) {
	data := sheettest.Zip("META-INF/manifest.xml", "<m/>", "content.xml", `<spreadsheet><table><table-row number-rows-repeated="1000000">`+
		`<table-cell number-columns-repeated="1000" value-type="float" value="1"/></table-row></table></spreadsheet>`)
	if _, _, err := ReadSheets(t.Context(), data); !broker.HasCode(err, broker.TooLarge) {
		t.Error(err)
	}
}

func TestAMergedCellFillsItsRowsInALargeSheet(t *testing.T) {
	const count = 70_000
	s := sheettest.Sheet{Merged: [][2]int{{count - 1, 0}}}
	for i := range count {
		s.Rows = append(s.Rows, []any{i, 1, 2})
	}
	s.Rows[count-1][0] = nil
	if sheets, err := inProcess(s.XLSX()); err != nil || sheets[0].Rows[count-1].Cells[0].String() != fmt.Sprint(count-2) {
		t.Error(err)
	}
}

func TestABanksFileNamesItsEncoding(t *testing.T) {
	const text = "1CClientBankExchange\nКодировка=DOS\nСекцияДокумент=Платежное поручение"
	data, _ := charmap.CodePage866.NewEncoder().Bytes([]byte(text))
	if got, err := DecodeText(data); string(got) != text {
		t.Errorf("%s, %v", got, err)
	}
}

// FuzzSheets puts the bytes into each container, so that they reach the readers behind it.
func FuzzSheets(f *testing.F) {
	s := sheettest.Sheet{Rows: [][]any{{"Имя", 1.5, true}, {nil, sheettest.Number{Value: 46085, Format: "d.m.y", Look: "4.3.26"}}}, Merged: [][2]int{{1, 0}}, Hidden: []int{2}}
	for _, data := range [][]byte{s.XLS(), s.XLSRecords(), s.XML2003(), s.HTML(), s.CSV(), []byte(`[<=99]#\-##;0.0%;[$-F800][h]:mm`),
		[]byte(rowOf(`<c r="B1" t="d"><f/><v>1</v></c>`) + `<mergeCell ref="A1:B2"/>`),
		[]byte(`<table-row number-rows-repeated="2"><table-cell value-type="float" value="7" number-rows-spanned="2"><p>007<s c="2"/></p></table-cell></table-row>`)} {
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, file := range [][]byte{
			data, sheettest.Compound("Workbook", data), sheettest.RawXLSX("a", string(data)),
			sheettest.RawXLSX("a", rowOf("<c><v>-1.5</v></c><c><v>46085</v></c>"), string(data)),
			sheettest.Zip("META-INF/manifest.xml", "<m/>", "content.xml", "<spreadsheet><table>"+string(data)+"</table></spreadsheet>"),
		} {
			sheets, err := inProcess(file)
			if err != nil && !broker.HasCode(err, broker.BadArgument) && !broker.HasCode(err, broker.TooLarge) {
				t.Error(err)
			}
			for _, s := range sheets {
				for _, fault := range s.Faults {
					if fault.Damage == sheet.Sound || fault.Row < 1 {
						t.Error(fault)
					}
				}
			}
		}
	})
}
