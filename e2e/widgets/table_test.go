package widgets

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"yandex-browser-mcp/e2e/harness"
)

var tableFile = flag.String("kits.table", "", "write the table of kits into this document")

// A kind is a column of the table: a field's caption, what it is given, and what the application must then hold.
type kind struct{ heading, caption, given, held, want string }

var kinds = []kind{
	{"Text", "Имя", "ООО «Ромашка»", "state.name", "ООО «Ромашка»"},
	{"Amount", "Сумма", "1500,5", "Number(state.amount)", "1500.5"},
	{"Date", "Срок", "2027-04-03", "state.due", "2027-04-03"},
	{"Range", "Период", "01.02.2027 - 15.03.2027", "state.period ?? [state.from, state.to]", "2027-02-01,2027-03-15"},
	{"Select", "Город", "Тула", "state.city", "Тула"},
	{"Search select", "Контрагент", "Контрагент 125", "state.partner", "Контрагент 125"},
	{"Several choices", "Метки", "Опт, Срочно", "state.tags", "Опт,Срочно"},
	{"Tick", "Уведомлять", "да", "state.notify", "true"},
}

// plainly writes any kit's value as the table's kinds want it.
const plainly = `(function plain(value) {
	if (Array.isArray(value)) return value.map(plain).sort().join();
	if (value?.format) return value.format("YYYY-MM-DD");
	if (value instanceof Date) return value.toLocaleDateString("sv");
	return String(value?.label ?? value).replace("id:", "").replace(/^(\d\d)\.(\d\d)\.(\d{4})$/, "$3-$2-$1");
})`

var invoiceCaptions = map[string]string{"Имя": "Название", "Срок": "Дата", "Уведомлять": "Отправить по ЭДО"}

var kits = []struct {
	name, file string
	captions   map[string]string
}{
	{"Ant Design", "antd", nil},
	{"Element Plus", "element", nil},
	{"Gravity UI", "gravity", nil},
	{"jQuery UI", "jquery-ui", nil},
	{"Kontur", "kontur", invoiceCaptions},
	{"Mantine", "mantine", nil},
	{"MUI", "mui", nil},
	{"React Suite", "rsuite", nil},
	{"Select2, IMask, Inputmask", "select2", nil},
	{"VKUI", "vkui", invoiceCaptions},
}

// outcomeOf makes one call, by the field's caption alone.
func outcomeOf(t *testing.T, tab *harness.Tab, k kind, caption string) string {
	t.Helper()
	held := func() string { return tab.Text(plainly + "(" + k.held + ")") }
	before := held()
	answer := tab.Try("browser_fill", fields(`"`+caption+`"`, k.given))
	switch after, failed := held(), answer.Code() != ""; {
	case !failed && after == k.want:
		return "set"
	case failed && (after == before || after != k.want && !strings.Contains(answer.Text, "keeps its old value")):
		return "refused"
	default:
		t.Errorf("%s: the application held %q and now holds %q, but the answer was: %s", k.heading, before, after, answer.Text)
		return "**wrong**"
	}
}

func TestTheTableOfKits(t *testing.T) {
	table := "| Kit |"
	for _, k := range kinds {
		table += " " + k.heading + " |"
	}
	table += "\n" + strings.Repeat("|---", len(kinds)+1) + "|\n"
	for _, kit := range kits {
		t.Run(kit.file, func(t *testing.T) {
			tab := harness.New(t).OpenKit(kit.file)
			row := "| " + kit.name + " |"
			for _, k := range kinds {
				row += " " + outcomeOf(t, tab, k, cmp.Or(kit.captions[k.caption], k.caption)) + " |"
			}
			t.Log(row)
			table += row + "\n"
		})
	}
	set, all := strings.Count(table, " set "), (strings.Count(table, "\n")-2)*len(kinds)
	if set*100 < all*95 {
		t.Fatalf("only %d of %d fields were set", set, all)
	}
	if *tableFile == "" {
		return
	}
	document, err := os.ReadFile(*tableFile)
	if err != nil {
		t.Fatal(err)
	}
	table += fmt.Sprintf("\n%d of %d are set.\n", set, all)
	document = regexp.MustCompile(`(?s)\| Kit \|.*? are set\.\n`).ReplaceAllLiteral(document, []byte(table))
	if err := os.WriteFile(*tableFile, document, 0o600); err != nil {
		t.Fatal(err)
	}
}
