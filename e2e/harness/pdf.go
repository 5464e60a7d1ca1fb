package harness

import (
	"errors"
	"io/fs"
	"os"
	"testing"

	"yandex-browser-mcp/internal/document/pdftest"
)

// NeedPDFEngine gives the account the compiled PDF engine that all tests share. Call it before reading a PDF.
func (a *Account) NeedPDFEngine(t testing.TB) {
	t.Helper()
	if _, err := os.Stat(a.Home.PDFEngine()); !errors.Is(err, fs.ErrNotExist) {
		return
	}
	shared, err := pdftest.Engine()
	must(t, err)
	must(t, os.CopyFS(a.Home.PDFEngine(), os.DirFS(shared)))
}
