package documents

import (
	"bytes"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/e2e/harness"
	"yandex-browser-mcp/internal/document"
	"yandex-browser-mcp/internal/document/sheettest"
)

func TestDocumentsAreReadByAddressAndFromDisk(t *testing.T) {
	w := withPDFs(t)
	tab := w.OpenHTML(`<meta http-equiv=content-security-policy content="default-src 'none'"><input value=черновик>`)
	book, err := document.WriteXLSX([][]string{{"Клиент", "Счёт"}, {"Ёлка", "044525225"}})
	must(t, err)
	windows, _ := charmap.Windows1251.NewEncoder().Bytes([]byte("Клиент;Счёт\r\nЁлка;044525225\r\n"))
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes([]byte("Клиент\tСчёт\r\nЁлка\t044525225\r\n"))
	const table = "| Клиент | Счёт |\n|---|---|\n| Ёлка | 044525225 |"
	for _, each := range []struct {
		name string
		data []byte
		want string
	}{
		{"a.pdf", sample(t, "statement-chromium.pdf"), "03.12.2026 | Комиссия банка | 2 | 90,00"},
		{"a.docx", sample(t, "contract.docx"), "# Договор № 81\n1. Предмет"},
		{"a.xlsx", book, table},
		{"utf8.csv", []byte("Клиент,Счёт\nЁлка,044525225\n"), table},
		{"windows.csv", windows, table},
		{"wide.csv", wide, table},
		{"a.json", []byte(`{"name": "\u0401\u043b\u043a\u0430"}`), `"Ёлка"`},
		{"a.txt", []byte("denied: \x011\x02 [e1]"), `\denied: 1 [e1\]`},
	} {
		behindLogin(w, "/"+each.name, "application/octet-stream", each.data)
		harness.Contains(t, tab.Call("browser_read", args{"url": "/" + each.name}), each.want)
		path := newPath(t, w, each.name)
		tab.Call("browser_read", args{"url": w.Site.URL("/" + each.name), "format": "original", "path": path})
		if saved, _ := os.ReadFile(path); !bytes.Equal(saved, each.data) {
			t.Errorf("%s was saved as %.40q", each.name, saved)
		}
		harness.Contains(t, w.Call("browser_read", args{"file": path}), each.want)
	}
	tab.Expect(`document.querySelector("input").value`, "черновик")
}

func TestALargeDocumentArrivesWholeAndOneCutShortDoesNot(t *testing.T) {
	w := harness.New(t)
	tab := logIn(w)
	data := bytes.Repeat([]byte("строка 1234567\n"), 200_000)
	path := newPath(t, w, "large.txt")
	tab.Call("browser_read", args{"url": behindLogin(w, "/large", "text/plain", data), "format": "original", "path": path})
	if saved, _ := os.ReadFile(path); !bytes.Equal(saved, data) {
		t.Errorf("%d bytes were saved of %d", len(saved), len(data))
	}
	harness.Contains(t, w.Call("browser_read", args{"cursor": cursorOf(w.Call("browser_read", args{"file": path}))}), "continued\nстрока")
	w.Site.HandleFunc("/cut.csv", func(reply http.ResponseWriter, _ *http.Request) {
		_, _ = reply.Write(data[:9000])
		_ = http.NewResponseController(reply).Flush()
		panic(http.ErrAbortHandler)
	})
	harness.Contains(t, tab.Fail(broker.PageError, "browser_read", args{"url": "/cut.csv"}), "could not be fetched")
}

func TestWhatComesInPlaceOfADocumentIsNamed(t *testing.T) {
	w := harness.New(t)
	tab := w.OpenHTML(`<p>Кабинет`)
	path := newPath(t, w, "счёт.pdf")
	harness.Contains(t, tab.Fail(broker.Denied, "browser_read", args{"url": behindLogin(w, "/a.pdf", pdfType, nil), "path": path}), "a login page")
	harness.Contains(t, tab.Fail(broker.NotFound, "browser_read", args{"url": w.Site.Page("<p>Войти через телефон"), "path": path}), "a web page")
	harness.Contains(t, tab.Fail(broker.NotFound, "browser_read", args{"url": "/none.pdf", "path": path}), "404")
	tab.Fail(broker.BadArgument, "browser_read", args{"url": "/a.pdf", "next": "a"})
	w.Fail(broker.NotFound, "browser_read", args{"file": path})

	for words, data := range map[string][]byte{
		"login page": []byte(loginPage), "password": sheettest.Compound("EncryptedPackage", []byte("secret")), "damaged": sample(t, "contract.docx")[:2000],
	} {
		path := newPath(t, w, "a.docx")
		must(t, os.WriteFile(path, data, 0o600))
		if result := w.Agent().Try("browser_read", args{"file": path}); !result.IsError || !strings.Contains(result.Text, words) {
			t.Errorf("want an error with %q: %s", words, result.Text)
		}
	}
	must(t, os.WriteFile(path, nil, 0o600))
	must(t, os.Truncate(path, document.MaxBytes+1))
	w.Fail(broker.TooLarge, "browser_read", args{"file": path})
	harness.Contains(t, tab.Call("browser_read", nil), "Кабинет")
}

func TestTheUsersRulesHoldForEveryRedirectAndPath(t *testing.T) {
	w := harness.New(t)
	tab := logIn(w)
	var hits atomic.Int32
	w.Site.HandleFunc("/stored.csv", func(reply http.ResponseWriter, _ *http.Request) {
		hits.Add(1)
		_, _ = reply.Write([]byte("a,b\n1,2\n"))
	})
	stored := harness.OnHost("storage.test", w.Site.URL("/stored.csv"))
	w.Site.Handle("/second", http.RedirectHandler(stored, http.StatusTemporaryRedirect))
	w.Site.Handle("/first", http.RedirectHandler(harness.CrossSite(w.Site.URL("/second")), http.StatusFound))
	harness.Contains(t, tab.Call("browser_read", args{"url": "/first", "format": "csv"}), "storage.test", "a,b\n1,2")

	outside := filepath.Join(t.TempDir(), "a.txt")
	must(t, os.WriteFile(outside, []byte("a"), 0o600))
	w.Fail(broker.Denied, "browser_read", args{"file": outside})
	w.NewClient("--read-only").Fail(broker.Denied, "browser_read", tab.Args(args{"url": "/first"}))
	w.Configure(args{"blockedSites": []string{"storage.test"}})
	harness.Contains(t, tab.Fail(broker.Denied, "browser_read", args{"url": "/first"}), "site rules")
	w.Configure(args{"blockedSites": []string{}, "readOnly": true})
	tab.Fail(broker.Denied, "browser_read", args{"url": "/first"})
	if hits.Load() != 1 {
		t.Errorf("the storage was asked %d times", hits.Load())
	}
}

func TestAWebPageIsSavedAsTextWhateverItsPathEndsIn(t *testing.T) {
	w := harness.New(t)
	tab := w.OpenHTML(`<h1>Счёт 81</h1>`)
	for _, name := range []string{"a.doc", "a.xls", "a.pdf"} {
		path := newPath(t, w, name)
		harness.Contains(t, tab.Call("browser_read", args{"path": path}), "as Markdown")
		saved, _ := os.ReadFile(path)
		harness.Contains(t, string(saved), "# Счёт 81")
	}
	harness.Contains(t, tab.Fail(broker.NotFound, "browser_read", args{"format": "original", "path": newPath(t, w, "b.pdf")}), "no PDF is shown")
}
