package document

import (
	"archive/zip"
	"bytes"
	"context"
	"strings"
	"testing"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/internal/document/pdftest"
)

// zipOf takes each part's name followed by its content.
func zipOf(parts ...string) []byte {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for i := 0; i < len(parts); i += 2 {
		part, _ := archive.Create(parts[i])
		_, _ = part.Write([]byte(parts[i+1]))
	}
	_ = archive.Close()
	return out.Bytes()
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
	got, err := readDOCX(zipOf(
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
		"damaged":   zipOf("word/document.xml", "<document><body>"),
		"is damage": zipOf("readme.txt", "no body"),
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
		{[]byte("\xD0\xCF\x11\xE0\x00"), "", "a.xlsx", KindOldOffice},
		{[]byte("\x89PNG\r\n\x1a\n\x00\x00"), "image/png", "", KindOther},
		{zipOf("a.txt", "a"), "", "a.zip", KindOther},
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
		_, err := readDOCX(zipOf("word/document.xml", body, "word/numbering.xml", numbering, "word/styles.xml", styles), struct{}{})
		if err != nil && !broker.HasCode(err, broker.BadArgument) {
			t.Error(err)
		}
	})
}
