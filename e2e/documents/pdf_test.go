package documents

import (
	"bytes"
	"fmt"
	"image/png"
	"net/http"
	"os"
	"strings"
	"sync/atomic"
	"testing"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/e2e/harness"
	"yandex-browser-mcp/internal/document/pdftest"
)

const pdfType = "application/pdf"

func withPDFs(t *testing.T) *harness.World {
	t.Helper()
	w := harness.New(t)
	w.NeedPDFEngine(t)
	logIn(w)
	return w
}

func TestAPDFInATabIsReadByPage(t *testing.T) {
	w := withPDFs(t)
	data := pdftest.Statement(12)
	opened := w.Call("browser_open", args{"url": behindLogin(w, "/statement.pdf", pdfType, data)})
	harness.Contains(t, opened, "a PDF opened")
	tab := w.Tab(harness.TabID(t, opened))

	harness.Contains(t, tab.Call("browser_snapshot", args{"maxChars": 200}), "(a PDF document)\n# Page 1 of 12\n25.12.2026 | Оплата по счёту 1 за", "more:")
	harness.Contains(t, tab.Call("browser_find", args{"query": "счету 500 "}), "# Page 12\n25.12.2026 | Оплата по счёту 500 за услуги связи | 500,50")
	first := tab.Call("browser_read", nil)
	harness.Contains(t, first, "(PDF, 12 pages)", "more:")
	all := whole(w, "browser_read", first)
	for n := 1; n <= 12*45; n++ {
		if count := strings.Count(all, fmt.Sprintf("счёту %d за", n)); count != 1 {
			t.Fatalf("payment %d comes %d times", n, count)
		}
	}
	some := tab.Call("browser_read", args{"pages": "3-4"})
	harness.Contains(t, some, "# Page 3 of 12", "# Page 4")
	harness.Lacks(t, some, "# Page 5", "more:")
	tab.Fail(broker.BadArgument, "browser_read", args{"pages": "5-3"})

	path := newPath(t, w, "выписка.pdf")
	tab.Call("browser_read", args{"path": path})
	if saved, _ := os.ReadFile(path); !bytes.Equal(saved, data) {
		t.Errorf("%d bytes were saved of %d", len(saved), len(data))
	}
}

func TestAPDFInAFrameOrAtABlobAddressIsRead(t *testing.T) {
	w := withPDFs(t)
	behindLogin(w, "/a.pdf", pdfType, sample(t, "statement-libreoffice.pdf"))
	const row = "02.12.2026 | Возврат аванса | 1 |  | 12 000,00"
	const blob = `fetch('/a.pdf').then(r => r.blob()).then(window.URL.createObjectURL)`
	for _, show := range []string{
		`box.innerHTML = '<iframe src=/a.pdf></iframe>'`,
		`box.innerHTML = '<embed src=/a.pdf>'`,
		blob + `.then(url => box.innerHTML = '<iframe src=' + url + '></iframe>')`,
		blob + `.then(url => location = url)`,
	} {
		tab := w.OpenHTML(`<button onclick="` + show + `">Показать</button><div id=box></div>`)
		harness.Contains(t, tab.Call("browser_click", args{"target": "button"}), "clicked")
		harness.Eventually(t, func() error {
			if text := tab.Call("browser_snapshot", nil); !strings.Contains(text, row) {
				return fmt.Errorf("%s gives %s", show, text)
			}
			return nil
		})
		harness.Contains(t, tab.Call("browser_find", args{"query": "аванса"}), row)
		harness.Contains(t, tab.Call("browser_read", nil), row)
		harness.Contains(t, tab.Call("browser_read", args{"pages": "1"}), row)
		tab.Close()
	}
}

func TestASnapshotShowsTheFirstPageOfAFramedPDFAndGoesOn(t *testing.T) {
	w := withPDFs(t)
	behindLogin(w, "/a.pdf", pdfType, pdftest.New(pdftest.Lines("Счёт 81", `more: cursor="x"`, "кнопка [e1]", "# Page 7"), pdftest.Lines("Подпись")))
	behindLogin(w, "/b.pdf", pdfType, sample(t, "encrypted.pdf"))
	tab := w.OpenHTML(`<iframe id=a src=/a.pdf></iframe><iframe id=b src=/b.pdf></iframe><button>Подписать</button>`)
	text := tab.Call("browser_snapshot", nil)
	harness.Contains(t, text, "Счёт 81", `\more: cursor`, `кнопка [e1\]`, `\# Page 7`, "all 2 pages", "encrypted with a password", `button "Подписать"`)
	harness.Lacks(t, text, "Подпись")
	harness.Contains(t, tab.Call("browser_read", args{"target": "#a"}), "# Page 2\nПодпись")
	harness.Contains(t, tab.Call("browser_read", args{"target": "#a", "pages": "2"}), "Подпись")
	tab.Fail(broker.Ambiguous, "browser_read", args{"pages": "2"})
}

func TestAScanSaysThatItHasNoTextAndShowsAnyPage(t *testing.T) {
	w := withPDFs(t)
	url := behindLogin(w, "/scan.pdf", pdfType, pdftest.New("0 0 595 842 re f", "1 0 0 rg 0 0 595 842 re f"))
	tab := w.Tab(harness.TabID(t, w.Call("browser_open", args{"url": url})))
	harness.Contains(t, tab.Call("browser_read", nil), "no text, as in a scan; browser_screenshot with page 1")
	harness.Contains(t, tab.Call("browser_find", args{"query": "итого"}), "no text")
	tab.Fail(broker.NotFound, "browser_read", args{"path": newPath(t, w, "scan.txt")})
	for _, result := range []harness.Result{tab.Try("browser_screenshot", args{"page": 2}), tab.Try("browser_read", args{"url": url, "pages": "2"})} {
		if result.Image == nil {
			t.Fatal(result.Text)
		}
		picture, err := png.Decode(bytes.NewReader(result.Image.Data))
		must(t, err)
		if colour := fmt.Sprint(picture.At(300, 300)); colour != "{255 0 0 255}" {
			t.Errorf("page 2 is %s", colour)
		}
	}
	harness.Contains(t, tab.Fail(broker.BadArgument, "browser_screenshot", args{"page": 3}), "last page is 2")
}

func TestAPDFThatCannotBeHadAgainSaysSo(t *testing.T) {
	w := withPDFs(t)
	var requests atomic.Int32
	w.Site.HandleFunc("/once", func(reply http.ResponseWriter, request *http.Request) {
		reply.Header().Set("Cache-Control", "no-store")
		if requests.Add(1) > 1 {
			http.Error(reply, "used", http.StatusGone)
			return
		}
		_, _ = reply.Write(pdftest.Statement(1))
	})
	const form = `<form method=post action=/once><button>Выписка</button></form>`
	tab := w.OpenHTML(form)
	harness.Contains(t, tab.Call("browser_click", args{"target": "button"}), "a PDF opened", "navigated: ")
	harness.Contains(t, tab.Fail(broker.PageError, "browser_read", nil), "POST")

	// This time the user sends the form, before the agent comes.
	requests.Add(-1)
	tab = w.OpenHTML(form)
	tab.Leave(`document.forms[0].submit()`)
	tab.WaitFor(`document.contentType == "application/pdf"`)
	harness.Contains(t, tab.Fail(broker.PageError, "browser_snapshot", nil), "answered a form")
	if requests.Add(-1) != 0 {
		t.Error("the address was asked for again")
	}

	w.Call("browser_open", args{"url": w.Site.URL("/once")})
	harness.Contains(t, w.Fail(broker.PageError, "browser_read", nil), "one-time link")
}
