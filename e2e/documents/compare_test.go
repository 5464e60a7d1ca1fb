package documents

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/e2e/harness"
)

func TestAPagedTableIsComparedWithAFile(t *testing.T) {
	w := harness.New(t)
	lines := []string{"Клиент;Сумма", "Клиент 900;1,5"}
	for i := range 229 {
		lines = append(lines, fmt.Sprintf("Клиент %d;%d500,5", i, i+1))
	}
	ours := newPath(t, w, "учёт.csv")
	must(t, os.WriteFile(ours, []byte(strings.Replace(strings.Join(lines, "\n"), ";78500,5", ";78500,6", 1)), 0o600))

	text := w.OpenHTML(register).Call("browser_read", args{"next": "text=Далее", "compare": ours, "key": "Клиент", "format": "csv"})
	harness.Contains(t, text, "228 the same, 1 differ, 1 only in the page, 1 only in учёт.csv", "one side lacks them: Счёт, ИНН",
		`differs,Клиент 77,Сумма,"78 500,50","78500,6",80`, "only in the page,Клиент 229", "only in учёт.csv,Клиент 900")
	harness.Lacks(t, text, "Клиент 76")

	tab := w.OpenHTML(register)
	harness.Contains(t, tab.Call("browser_read", args{"compare": ours, "key": "Клиент"}), "may not be whole")
	harness.Contains(t, tab.Fail(broker.BadArgument, "browser_read", args{"compare": ours, "key": "Номер"}), "учёт.csv", `"Номер"`)

	whole, differences := newPath(t, w, "банк.xlsx"), newPath(t, w, "разница.xlsx")
	tab.Call("browser_read", args{"next": "text=Далее", "path": whole})
	w.Call("browser_read", args{"file": whole, "compare": ours, "key": "Клиент", "path": differences})
	if rows := savedRows(t, differences); len(rows) != 4 || rows[1][1] != "Клиент 77" {
		t.Errorf("the workbook has %q", rows)
	}
}
