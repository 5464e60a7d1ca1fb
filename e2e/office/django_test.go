package office

import (
	"bufio"
	"crypto/rand"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"yandex-browser-mcp/e2e/harness"
	"yandex-browser-mcp/internal/document"
)

func startDjango(t *testing.T, password string) (address string) {
	t.Helper()
	for _, python := range []string{"python3", "/usr/bin/python3"} {
		if exec.Command(python, "-c", "import django").Run() != nil {
			continue
		}
		server := exec.CommandContext(t.Context(), python, "-B", filepath.Join(harness.Root(), "e2e", "testdata", "django", "serve.py"), filepath.Join(t.TempDir(), "db"), password)
		output, err := server.StdoutPipe()
		must(t, err)
		must(t, server.Start())
		t.Cleanup(func() { _ = server.Wait() })
		port, err := bufio.NewReader(output).ReadString('\n')
		must(t, err)
		return "http://127.0.0.1:" + strings.TrimSpace(port)
	}
	harness.Skip(t, "Django was not found: run scripts/test")
	return ""
}

const invoices = `Номер;Дата;Покупатель;Товар;Цена
С-101;01.12.2026;ООО Ромашка;Болт М8;12,5
С-101;01.12.2026;ООО Ромашка;Гайка;4,2
С-102;02.12.2026;ООО Ромашка-Юг;Болт М8х40;15
С-504;03.12.2026;АО Вектор;Краска;1 500,50
С-105;04.12.2026;АО Вектор;Гайка;4
С-105;04.12.2026;АО Вектор;Краска;1400
С-105;04.12.2026;АО Вектор;Болт М8;13
`

func TestAPersonShowsAnInvoiceAndRunsTheRestWithNoAgent(t *testing.T) {
	password := rand.Text()
	address, w := startDjango(t, password), harness.NewPrivate(t, harness.Options{})
	site := harness.Person{Tab: w.Open(address + "/admin/books/invoice/add/")}
	site.Write("#id_username", "admin")
	site.Write("#id_password", password)
	site.Press("Enter")
	site.WaitFor(`document.querySelector("#id_number") && document.readyState === "complete"`)

	d := openDesk(t, w)
	d.record(site.Tab, func(p harness.Person) {
		choose := func(field, query, option string) {
			p.Click("#" + field + " + span")
			p.Write(".select2-search__field", query)
			p.WaitFor(`!document.querySelector(".loading-results")`)
			p.Click("[role=option]|" + option)
		}
		p.Write("#id_number", "С-101")
		p.Write("#id_day", "01.12.2026")
		choose("id_buyer", "Ром", "ООО Ромашка")
		choose("id_line_set-0-item", "Болт", "Болт М8")
		p.Write("#id_line_set-0-price", "12.5")
		p.Click(".add-row a")
		choose("id_line_set-1-item", "Гай", "Гайка")
		p.Write("#id_line_set-1-price", "4.2")
		p.Click("[name=_save]")
		p.WaitText(".success", "С-101")
	})
	d.save(d.file("счета.csv", invoices))
	t.Log(d.steps("#steps"))
	d.await("Done: 2, To enter: 5")

	d.Click("#try")
	d.await("Done: 3, To enter: 4")
	d.Click("#run")
	d.await("Unknown: 1, Done: 6")
	d.WaitText("#rows-body tr", "С-504")
	d.picture("unknown")
	d.Click("#rows-body .mark")
	d.await("Done: 7")

	books, err := http.Get(address + "/books")
	must(t, err)
	defer books.Body.Close()
	if kept, _ := io.ReadAll(books.Body); string(kept) != `С-101 2026-12-01 ООО Ромашка: Болт М8 12.50, Гайка 4.20
С-102 2026-12-02 ООО Ромашка-Юг: Болт М8х40 15.00
С-504 2026-12-03 АО Вектор: Краска 1500.50
С-105 2026-12-04 АО Вектор: Гайка 4.00, Краска 1400.00, Болт М8 13.00
` {
		t.Errorf("the database has:\n%s", kept)
	}

	d.Click("#report")
	var report []byte
	harness.Eventually(t, func() (err error) {
		report, err = os.ReadFile(filepath.Join(w.Downloads, "счета - report.xlsx"))
		return err
	})
	sheets, _, err := document.ShowSheets(t.Context(), report)
	must(t, err)
	if rows := sheets[0].Texts(); len(rows) != 8 || rows[4][1] != "С-504" || rows[4][6] != "marked as done" {
		t.Errorf("the report has %q", rows)
	}
	if clients := w.Host().Clients; clients > 1 {
		t.Errorf("%d clients were connected, besides the one that asks", clients-1)
	}
}
