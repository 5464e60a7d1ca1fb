package document

import (
	"archive/zip"
	"bytes"
	"context"
	"strings"
	"testing"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/internal/document/pdftest"
	"yandex-browser-mcp/internal/document/sheettest"
)

func TestWhatIsRaisedStruckOrTickedKeepsItsMeaning(t *testing.T) {
	run := func(look, text string) string { return "<r><rPr>" + look + "</rPr><t>" + text + "</t></r>" }
	const raised, struck = `<vertAlign val="superscript"/>`, "<strike/>"
	field := func(data string) string { return "<r><fldChar><ffData>" + data + "</ffData></fldChar></r>" }
	for want, paragraph := range map[string]string{
		"статья 5^12 закона": run("", "статья 5") + run(raised, "1") + run(`<rStyle val="up"/>`, "2") + run("", " закона"),
		"цена ~~100~~90":     run("", "цена ") + run(struck, "10") + run(struck, "0") + run(`<strike val="0"/>`, "90"),
		"90 ~~100~~":         run("", "90 ") + run("<dstrike/>", "100"),
		"2 1/300 5":          run("", "2") + "<oMath><f><num>" + run("", "1") + "</num><den>" + run("", "300") + "</den></f></oMath>" + run("", "5"),
		"(1+r)^2":            "<oMath><sSup><e><d><e>" + run("", "1+r") + "</e></d></e><sup>" + run("", "2") + "</sup></sSup></oMath>",
		"☒ Да ☐":             field(`<checkBox><default val="0"/><checked/></checkBox>`) + run("", " Да ") + field(`<checkBox><default val="1"/><checked val="0"/></checkBox>`),
		"НДС: 20%":           run("", "НДС: ") + field(`<ddList><result val="1"/><listEntry val="0%"/><listEntry val="20%"/></ddList>`),
		"☒☐":                 `<r><sym font="Wingdings" char="F0FE"/><sym font="Wingdings" char="F0A8"/></r>`,
		"1.1. Поставщик":     `<pPr><numPr><ilvl val="1"/><numId val="1"/></numPr></pPr>` + run("", "Поставщик"),
	} {
		got, err := readDOCX(sheettest.Zip("word/document.xml", "<d><p>"+paragraph+"</p></d>",
			"word/styles.xml", `<s><style styleId="up"><rPr>`+raised+"</rPr></style></s>",
			"word/numbering.xml", `<n><abstractNum abstractNumId="0"><lvl ilvl="0"><start val="1"/><numFmt val="upperRoman"/></lvl>
			<lvl ilvl="1"><start val="1"/><isLgl/><lvlText val="%1.%2."/></lvl></abstractNum><num numId="1"><abstractNumId val="0"/></num></n>`), struct{}{})
		if got != want {
			t.Errorf("got %q, %v, want %q", got, err, want)
		}
	}
}

func TestAnEmbeddedPartIsReadOrNamed(t *testing.T) {
	for part, want := range map[string]string{
		"<html><p>Договор № 5<table><tr><td>А<td>5</table>":                                                                                          "Договор № 5\nА | 5",
		"MIME-Version: 1.0\nContent-Type: multipart/related; boundary=b\n\n--b\nContent-Transfer-Encoding: quoted-printable\n\n<p>=D0=AF</p>\n--b--": "Я",
		string(sheettest.Zip("word/document.xml", "<d><p><t>Приложение</t></p></d>")):                                                                "Приложение",
		string(sheettest.Sheet{Rows: [][]any{{"Бумага", 1.5}}}.XLSX()):                                                                               "Бумага | 1.5",
		`{\rtf1 a}`: "[an embedded RTF is not read: save the document again in Word, or as PDF]",
	} {
		for _, body := range []string{`<altChunk id="a"/>`, `<p><r><object><OLEObject id="a"/></object></r></p>`} {
			got, err := readDOCX(sheettest.Zip("word/document.xml", "<d>"+body+"</d>", "word/part", part,
				"word/_rels/document.xml.rels", `<r><Relationship Id="a" Target="part"/></r>`), struct{}{})
			if got != want {
				t.Errorf("got %q, %v, want %q", got, err, want)
			}
		}
	}
}

func TestAContractKeepsItsNumbersAndColumns(t *testing.T) {
	const want = `# Договор № 81
1. Предмет
a. Поставка бумаги
b. Доставка
2. Цена
- Без налога
IV. Приложение
Товар | Скидка | Сумма
Бумага |  | 1 500,50
Итого |  | 1 500,50`
	if got, err := WordText(t.Context(), sample(t, "contract.docx")); got != want {
		t.Errorf("%v\n%s", err, got)
	}
}

const revisedBody = `<document><body><p><r><t xml:space="preserve">Цена </t></r><del><r><t>100</t></r></del><ins><r><t>200</t></r></ins>
<r><rPr><vanish/></rPr><t>скрыто</t></r><r><instrText>PAGE</instrText><footnoteReference id="2"/></r>
<AlternateContent><Choice><txbxContent><p><r><t>Печать</t></r></p></txbxContent></Choice><Fallback><t>Печать</t></Fallback></AlternateContent></p></body></document>`

func TestADOCXReadsAsItsAuthorSeesIt(t *testing.T) {
	got, err := readDOCX(sheettest.Zip(
		"word/footnotes.xml", `<footnotes><footnote id="0"><p/></footnote><footnote id="2"><p><r><t>Без налога</t></r></p></footnote></footnotes>`,
		"word/document.xml", revisedBody), struct{}{})
	if got != "Цена 200[^2]\nПечать\n--- footnotes ---\n[^2] Без налога" {
		t.Errorf("%v\n%s", err, got)
	}
}

func TestABadDOCXGetsAnErrorThatNamesTheCause(t *testing.T) {
	var huge bytes.Buffer
	archive := zip.NewWriter(&huge)
	_, _ = archive.CreateRaw(&zip.FileHeader{Name: "word/document.xml", UncompressedSize64: maxUnpackedBytes + 1})
	_ = archive.Close()
	for words, data := range map[string][]byte{
		"256 MiB":   huge.Bytes(),
		"cut short": sample(t, "contract.docx")[:3000],
		"damaged":   sheettest.Zip("word/document.xml", "<document><body>"),
		"is damage": sheettest.Zip("readme.txt", "no body"),
	} {
		if _, err := WordText(t.Context(), data); err == nil || !strings.Contains(err.Error(), words) {
			t.Errorf("got %v, want %q", err, words)
		}
	}
}

func TestAChildThatHasNoTimeLeftIsATimeout(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 0)
	defer cancel()
	if _, err := WordText(ctx, sample(t, "contract.docx")); !broker.HasCode(err, broker.Timeout) {
		t.Error(err)
	}
}

func TestAKindGoesByTheBytesFirst(t *testing.T) {
	book, _ := WriteXLSX([][]string{{"a"}})
	for _, each := range []struct {
		data              []byte
		contentType, name string
		want              Kind
	}{
		{pdftest.New(""), "text/html", "get.php", KindPDF},
		{append([]byte("\xef\xbb\xbf\n"), pdftest.New("")...), "application/pdf", "", KindPDF},
		{book, "application/octet-stream", "export.xls", KindXLSX},
		{sample(t, "contract.docx"), "", "", KindDOCX},
		{[]byte("\n<!DOCTYPE html><form>"), "application/pdf", "счёт.pdf", KindHTML},
		{[]byte("<meta charset=utf-8><form>"), "text/html", "счёт.pdf", KindHTML},
		{[]byte("\xff\xfea\x00;\x00b\x00"), "application/vnd.ms-excel", "a.CSV", KindCSV},
		{[]byte("BMW;ID3\n"), "text/csv; charset=utf-8", "", KindCSV},
		{[]byte(`{"a":1}`), "application/problem+json", "", KindJSON},
		{[]byte("BMW \xf1\xf7\xb8\xf2"), "", "", KindText},
		{[]byte("\xD0\xCF\x11\xE0\x00"), "", "a.xlsx", KindXLS},
		{[]byte("\x89PNG\r\n\x1a\n\x00\x00"), "image/png", "", KindOther},
		{sheettest.Zip("a.txt", "a"), "", "a.zip", KindZIP},
		{sheettest.Zip("xl/workbook.bin", ""), "", "a.xlsx", KindXLSB},
		{[]byte("\xff\xfe<\x00t\x00a\x00b\x00l\x00e\x00>\x00"), "", "a.xls", KindHTML},
		{[]byte("a\tb\n"), "", "a.xls", KindCSV},
		{[]byte(`<?xml version="1.0"?><Файл><table/></Файл>`), "", "", KindXML},
	} {
		if got := KindOf(each.data, each.contentType, each.name); got != each.want {
			t.Errorf("%.20q is %s, want %s", each.data, got, each.want)
		}
	}
}

func FuzzDOCX(f *testing.F) {
	f.Add(revisedBody, "<numbering/>", "<styles/>")
	f.Add(`<d><p><pPr><pStyle val="a"/></pPr><t>x</t></p><tr><tc><tcPr><gridSpan val="2"/></tcPr></tc></tr></d>`,
		`<n><abstractNum abstractNumId="1"><lvl ilvl="0"><start val="4"/><numFmt val="upperRoman"/><lvlText val="%1."/></lvl></abstractNum><num numId="1"><abstractNumId val="1"/></num></n>`,
		`<s><style styleId="a"><name val="heading 1"/><basedOn val="a"/><pPr><numPr><numId val="1"/></numPr></pPr></style></s>`)
	f.Fuzz(func(t *testing.T, body, numbering, styles string) {
		_, err := readDOCX(sheettest.Zip("word/document.xml", body, "word/numbering.xml", numbering, "word/styles.xml", styles), struct{}{})
		if err != nil && !broker.HasCode(err, broker.BadArgument) {
			t.Error(err)
		}
	})
}
