package routines

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"yandex-browser-mcp/e2e/harness"
)

// The files are as 0.2.0 left them. Its site had taken five rows, and answered Олег's with a 504.
func TestARunOfTheLastReleaseGoesOnWhereItStopped(t *testing.T) {
	c := newCRM(t)
	rows, report, site := c.path("клиенты.csv"), c.path("отчёт.csv"), strings.TrimPrefix(c.Site.URL(""), "http://")
	if err := os.MkdirAll(c.Home.Routines(), 0o700); err != nil {
		t.Fatal(err)
	}
	for _, path := range []string{rows, report, filepath.Join(c.Home.Routines(), "Клиенты.json"), filepath.Join(c.Home.Routines(), "Клиенты.journal")} {
		data, err := os.ReadFile(filepath.Join("testdata", "0.2.0", filepath.Base(path)))
		if err == nil {
			err = os.WriteFile(path, regexp.MustCompile(`127\.0\.0\.1:\d+`).ReplaceAll(data, []byte(site)), 0o600)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	harness.Contains(t, c.command(1, "run", c.name, "--rows", rows, "--report", report, "--redo", "failed"),
		"6 of 7 rows done", "done before this run: rows 2-4, 6", "row 5 unknown: step 4: POST /clients failed: HTTP 504")
	harness.Contains(t, c.table(report), `3|Пётр|1 500,50|done|"Сохранено"|Сохранено|`, "5|Олег|3|unknown|step 4", "8|Глеб|6|done|Сохранено|Сохранено|")

	// From now on its rows are known by their meaning.
	harness.Contains(t, c.command(0, "run", c.name, "--rows", c.rows("пётр;1500.5", "Иван;2026-12-31")), "2 of 2 rows done")
	c.expect("Вера;5", "Глеб;6")
}
