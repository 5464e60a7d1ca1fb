package doctext

import (
	"os"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/internal/document"
)

func TestMain(m *testing.M) {
	document.ServeIfChild()
	os.Exit(m.Run())
}

func TestAWorkbooksSheetsAreNamedAndChosen(t *testing.T) {
	book := excelize.NewFile()
	for _, name := range []string{"Sheet1", "Второй", "Скрытый"} {
		_, _ = book.NewSheet(name)
		_ = book.SetSheetRow(name, "A1", &[]string{name, "a|b"})
	}
	_ = book.SetSheetVisible("Скрытый", false)
	data, _ := book.WriteToBuffer()
	file := File{Data: data.Bytes()}

	all, err := file.Read(t.Context(), "text", Range{})
	if all.Text != "# Sheet 1 \"Sheet1\"\nSheet1\ta|b\n# Sheet 2 \"Второй\"\nВторой\ta|b\n" || !strings.Contains(all.About, `3 "Скрытый" is hidden`) {
		t.Error(all, err)
	}
	if _, err := file.Read(t.Context(), "csv", Range{}); !broker.HasCode(err, broker.Ambiguous) {
		t.Error(err)
	}
	if third, err := file.Read(t.Context(), "csv", Range{3, 3}); third.Text != "Скрытый,a|b\n" {
		t.Error(third, err)
	}
}

func FuzzParseRange(f *testing.F) {
	for written, want := range map[string]Range{"": {}, "3": {3, 3}, "3 – 5": {3, 5}, "3-": {3, 0}} {
		if got, err := ParseRange(written); got != want || err != nil {
			f.Errorf("%q is %v, %v", written, got, err)
		}
	}
	for _, written := range []string{"0", "-3", "5-3", "3-0", "1,2", "3--5"} {
		f.Add(written)
	}
	f.Fuzz(func(t *testing.T, written string) {
		if got, err := ParseRange(written); err == nil && written != "" && (got.First < 1 || !got.Has(got.First)) {
			t.Errorf("%q is %v", written, got)
		}
	})
}
