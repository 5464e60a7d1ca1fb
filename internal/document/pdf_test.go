package document

import (
	"bytes"
	"fmt"
	"image/png"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/internal/document/pdftest"
)

func pdfOf(t *testing.T, data []byte) PDF {
	t.Helper()
	dir, err := pdftest.EngineForTestBinary()
	if err != nil {
		t.Fatal(err)
	}
	return PDF{Data: data, CacheDir: dir}
}

func sample(t testing.TB, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestAStatementKeepsItsRowsAndColumns(t *testing.T) {
	const want = `Период: декабрь 2026 года. Клиент: ООО «Пример».
Дата | Назначение | Кол. | Дебет | Кредит
01.12.2026 | Оплата по договору поставки канцелярских товаров за ноябрь, без налога | 10 | 500,50
02.12.2026 | Возврат аванса | 1 |  | 12 000,00
03.12.2026 | Комиссия банка | 2 | 90,00
Остаток на конец периода: 11 409,50`
	for _, maker := range []string{"libreoffice", "chromium"} {
		pages, err := pdfOf(t, sample(t, "statement-"+maker+".pdf")).Text(t.Context(), 1, 0, math.MaxInt)
		if err != nil || !strings.HasSuffix(pages.Texts[0], want) || !strings.Contains(pages.Texts[0], "40702810900000012345") {
			t.Errorf("%s: %v\n%s", maker, err, strings.Join(pages.Texts, "\n"))
		}
	}
}

func TestPagesAreReadInReadingOrderHoweverTheyWereDrawn(t *testing.T) {
	text := pdftest.Text
	column := func(x float64, name string) (drawn, read string) {
		for i := range 7 {
			line := fmt.Sprintf("%s колонка и её строка %d", name, i)
			drawn, read = drawn+text(x, 80+12*float64(i), line), read+"\n"+line
		}
		return drawn, read
	}
	left, leftRead := column(40, "левая")
	right, rightRead := column(300, "правая")
	byColumns := text(40, 50, "INN") + text(40, 62, "KPP") + text(200, 50, "7707083893") + text(200, 62, "773601001")
	cases := [][2]string{
		{text(40, 800, "подвал") + text(40, 50, "шапка") + text(40, 400, "середина"), "шапка\nсередина\nподвал"},
		{byColumns, "INN | 7707083893\nKPP | 773601001"},
		{"0 1 -1 0 842 0 cm\n" + byColumns, "INN | 7707083893\nKPP | 773601001"},
		{text(40, 50, "Заголовок") + left + right, "Заголовок" + leftRead + rightRead},
		{text(40, 50, "10") + text(55, 50, "500,00"), "10 | 500,00"},
		{text(40, 50, "Покупатель обязан оплатить товар в течение") + text(40, 62, "трёх дней.") + text(40, 74, "Иное не оговорено."),
			"Покупатель обязан оплатить товар в течение трёх дней.\nИное не оговорено."},
		{"BT /F 10 Tf 40 700 Td (Total 1500) Tj /F 6 Tf 4 Ts (12) Tj /F 10 Tf 0 Ts (, paid) Tj ET", "Total 1500^12, paid"},
		{"q .8 .6 -.6 .8 0 0 cm " + text(300, 600, "2026") + "Q", "2026"},
		{"0 0 100 100 re f", ""},
	}
	var contents []string
	for _, each := range cases {
		contents = append(contents, each[0])
	}
	pages, err := pdfOf(t, pdftest.New(contents...)).Text(t.Context(), 1, 0, math.MaxInt)
	if err != nil || len(pages.Texts) != len(cases) {
		t.Fatal(pages, err)
	}
	for i, each := range cases {
		if pages.Texts[i] != each[1] {
			t.Errorf("page %d reads\n%s\nwant\n%s", i+1, pages.Texts[i], each[1])
		}
	}
}

func TestAFilledFormShowsItsValues(t *testing.T) {
	// The engine finds the objects again, though the index no longer fits them.
	data := strings.NewReplacer(
		"/Type/Catalog", "/Type/Catalog/AcroForm<</Fields[9 0 R]>>",
		"/Type/Page/", "/Annots[9 0 R]/Type/Page/",
		"xref\n0", `9 0 obj <</Type/Annot/Subtype/Widget/FT/Tx/T(sum)/V(1500)/F 4/Rect[200 789 300 803]/AP<</N 10 0 R>>>> endobj
10 0 obj <</Subtype/Form/BBox[0 0 100 14]/Resources<</Font<</F 3 0 R>>>>/Length 31>> stream
BT /F 10 Tf 2 3 Td (1500) Tj ET
endstream endobj
xref
0`).Replace(string(pdftest.New(pdftest.Lines("Сумма"))))
	pages, err := pdfOf(t, []byte(data)).Text(t.Context(), 1, 0, 1)
	if err != nil || pages.Texts[0] != "Сумма | 1500" {
		t.Error(pages, err)
	}
}

func TestTicksAndTypedOnTextAreRead(t *testing.T) {
	data := strings.NewReplacer("/Type/Page/", "/Annots[9 0 R 10 0 R 11 0 R 12 0 R 13 0 R]/Type/Page/", "xref\n0", `
9 0 obj <</Subtype/Widget/FT/Btn/AS/Yes/Rect[20 790 32 802]/AP<</N<</Yes 14 0 R>>>>>> endobj
10 0 obj <</Subtype/Widget/FT/Btn/AS/Off/Rect[20 775 32 787]/AP<</N<</Yes 14 0 R>>>>>> endobj
11 0 obj <</Subtype/FreeText/Rect[40 700 140 714]/AP<</N 14 0 R>>>> endobj
12 0 obj <</Subtype/FreeText/Rect[40 600 140 614]/Contents(Not drawn)>> endobj
13 0 obj <</Subtype/FreeText/F 2/Rect[40 500 140 514]/Contents(Hidden)>> endobj
14 0 obj <</Subtype/Form/BBox[0 0 100 14]/Resources<</Font<</F 3 0 R>>>>/Length 31>> stream
BT /F 10 Tf 2 3 Td (PAID) Tj ET
endstream endobj
xref
0`).Replace(string(pdftest.New(pdftest.Lines("Согласен", "Против"))))
	pages, err := pdfOf(t, []byte(data)).Text(t.Context(), 1, 0, 1)
	if err != nil || pages.Texts[0] != "☒ | Согласен\n☐ | Против\nPAID\nNot drawn" {
		t.Errorf("%q, %v", pages.Texts, err)
	}
}

func TestALongPDFIsReadOnlyAsFarAsIsWanted(t *testing.T) {
	pages, err := pdfOf(t, pdftest.Statement(300)).Text(t.Context(), 299, 0, 1)
	if err != nil || pages.Count != 300 || len(pages.Texts) != 1 || !strings.HasPrefix(pages.Texts[0], "25.12.2026 | Оплата по счёту 13411 за услуги связи | 13411,50\n") {
		t.Error(pages, err)
	}
}

func TestAPageIsDrawnOnWhite(t *testing.T) {
	picture, err := pdfOf(t, pdftest.New("", "1 0 0 rg 0 742 100 100 re f")).Picture(t.Context(), 2, 842)
	if err != nil {
		t.Fatal(err)
	}
	drawn, err := png.Decode(bytes.NewReader(picture.PNG))
	if err != nil {
		t.Fatal(err)
	}
	if got := fmt.Sprint(drawn.Bounds().Max, drawn.At(50, 50), drawn.At(300, 300)); got != "(595,842) {255 0 0 255} {255 255 255 255}" {
		t.Error(got)
	}
}

func TestABadPDFGetsAnErrorThatNamesTheCause(t *testing.T) {
	whole := sample(t, "statement-libreoffice.pdf")
	for _, each := range []struct {
		data  []byte
		page  int
		code  broker.Code
		words string
	}{
		{sample(t, "encrypted.pdf"), 1, broker.Denied, "password"},
		{whole[:len(whole)/2], 1, broker.BadArgument, "damaged"},
		{whole, 2, broker.BadArgument, "last page is 1"},
		{pdftest.New(make([]string, maxPages+1)...), 1, broker.TooLarge, "5001 pages"},
		{make([]byte, MaxBytes+1), 1, broker.TooLarge, "64 MiB"},
	} {
		_, err := pdfOf(t, each.data).Text(t.Context(), each.page, 0, 1)
		if !broker.HasCode(err, each.code) || !strings.Contains(err.Error(), each.words) {
			t.Errorf("got %v, want %s and %q", err, each.code, each.words)
		}
	}
}
