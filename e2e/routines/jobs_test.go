package routines

import (
	"fmt"
	"html"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/e2e/harness"
)

// invoicePage has one empty line at first. Its server sells ink at another price than it is given.
const invoicePage = `<form id="form"><label>Номер <input name="no"></label>
	<table><thead><tr><th>Товар<th>Цена</thead><tbody id="lines"><tr><td><input name="item"><td><input name="price"></table>
	<button type="button" id="more">Ещё строка</button> <button>Провести</button></form>
	<p id="note" role="status"></p> <p>Итого: <output id="total"></output></p>
	<script>
		more.onclick = () => lines.insertAdjacentHTML("beforeend", '<tr><td><input name="item"><td><input name="price">');
		form.onsubmit = async (event) => {
			event.preventDefault();
			const data = new FormData(form), prices = data.getAll("price");
			const code = data.getAll("item").map((item, i) => item + " " + prices[i]).join(", ");
			await fetch("/clients", {method: "POST", body: new URLSearchParams({name: data.get("no"), code})});
			total.value = prices.reduce((sum, price) => sum + Number(price), code.includes("Тушь") ? 1 : 0).toFixed(2).replace(".", ",") + " ₽";
			note.textContent = "Документ Д-" + data.get("no").slice(-1) + " проведён";
			form.reset();
			lines.replaceChildren(lines.firstElementChild);
		};
	</script>`

func TestADocumentsLinesGoInAsOneRecordWithItsTotalChecked(t *testing.T) {
	c := newCRM(t)
	tab := c.OpenHTML(invoicePage)
	line := func(item, price string) args {
		return fill(`cell "Товар" in last row`, item, `cell "Цена" in last row`, price)
	}
	tab.Call("browser_batch", args{"steps": list{
		fill(`textbox "Номер"`, "СЧ-1"), line("Ручка", "10.5"), click(`button "Ещё строка"`), line("Папка", "20"), click(`button "Провести"`),
	}})
	harness.Contains(t, c.saveWith(tab, args{
		"last": 1, "key": list{"Номер"}, "values": args{"Номер": "СЧ-1", "Товар": list{"Ручка", "Папка"}, "Цена": list{"10,5", "20"}, "Итого": "30,5"},
		"steps": list{
			plus(await("проведён"), args{"as": "Документ", "match": `Д-\d+`}), plus(step("read", args{"target": "#total"}), args{"equals": "{{Итого}}"}),
		},
	}), `"each":true`, "counts as done")

	rows := c.file("Номер;Товар;Цена;Итого", "СЧ-1;Папка;20;30,5", "СЧ-1;Ручка;10,5;", "СЧ-2;Ручка;1,5;7,5", ";Клей;2;", "СЧ-3;Тушь;5;5", "СЧ-2;Скотч;4;7,5",
		"СЧ-4;Клей;2;2", "СЧ-4;Клей;2;4")
	report := c.path("отчёт.xlsx")
	harness.Contains(t, c.finish(args{"rows": rows, "report": report}), "5 of 8 rows done", "of 4 records",
		`row 6 unknown: the page said "Документ Д-3 проведён" (step 6: the page shows "6,00 ₽", not "5")`, "row 8 held: the lines of one record differ in: Итого")
	harness.Contains(t, c.run(args{"rows": rows}), "nothing was sent")
	c.expect("СЧ-1;Ручка 10.5, Папка 20", "СЧ-2;Ручка 1.5, Клей 2, Скотч 4", "СЧ-3;Тушь 5")
	harness.Contains(t, c.table(report), "|Документ|", "|done as the example|", "|done|Документ Д-2 проведён|Д-2|")
}

func TestConditionsChooseStepsAndRowsAndTakeValuesAsText(t *testing.T) {
	c := newCRM(t)
	tab := c.OpenHTML(keepingForm + `<button id="banner" onclick="this.remove()">Закрыть</button>`)
	c.saveWith(tab, args{"where": list{"{{Сумма}} >= 100"}, "steps": list{
		plus(click("#banner"), args{"ifSeen": "#banner"}),
		fill("#n", "{{Имя}}", "#p", "{{today|2026-12-31}}"),
		plus(fill("#p", "крупный"), args{"if": list{"{{Сумма}} > 1000", "{{Имя}} != Бета"}, "unlessSeen": "#banner"}),
		click("#go"), await("Сохранено"),
	}})
	rows := c.file("Имя;Сумма;Город", "Альфа;1 500,50;Омск", "Бета;2000;Омск", "Гамма;99,9;Омск", "x != Бета;1000;Омск", "Дельта;5000;Тула")
	before := time.Now().Format(time.DateOnly)
	harness.Contains(t, c.finish(args{"rows": rows, "where": "{{Город}} = омск"}), "3 of 3 rows done", "do not meet where: 2")
	got := strings.NewReplacer(before, "сегодня", time.Now().Format(time.DateOnly), "сегодня").Replace(strings.Join(c.record(), "|"))
	harness.Contains(t, got, "Альфа;крупный|Бета;сегодня|x != Бета;сегодня")
}

func TestAValueIsCarriedFromOneSiteToAnotherAndARowsTabsClose(t *testing.T) {
	c := newCRM(t)
	c.Site.HandleFunc("/register", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		fmt.Fprintf(w, `<a href="/card?q=%s" target="_blank">Карточка</a>`, html.EscapeString(r.FormValue("q")))
	})
	c.Site.HandleFunc("/card", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		fmt.Fprintf(w, `<label>Код <input id="code" readonly value="00%d_{{Имя}}"></label>`, len([]rune(r.FormValue("q"))))
	})
	tab := c.OpenHTML(keepingForm)
	register := c.Tab(harness.TabID(t, c.Call("browser_open", args{"url": harness.CrossSite(c.Site.URL("/register?q=Anna"))})))
	register.Call("browser_click", args{"target": `link "Карточка"`})
	card := c.Find("/card")
	card.Call("browser_read", args{"target": `textbox "Код"`})
	tab.Call("browser_batch", args{"steps": list{fill("#n", "Anna", "#p", "004_{{Имя}}"), click("#go"), await("Сохранено")}})
	card.Close()
	register.Close()
	harness.Contains(t, c.saveWith(tab, args{"last": 4, "values": args{"Имя": "Anna"}}), `"as":"Reading 1"`, "localhost:", "127.0.0.1:")

	harness.Contains(t, c.finish(args{"rows": c.file("Имя", "Anna", "Boris", "Eve"), "tabId": tab.ID}), "3 of 3 rows done")
	c.expect("Anna;004_{{Имя}}", "Boris;005_{{Имя}}", "Eve;003_{{Имя}}")
	harness.Lacks(t, c.Call("browser_tabs", nil), "/card")
}

func TestEachRowsDownloadReachesTheReport(t *testing.T) {
	c := newCRM(t)
	c.Site.HandleFunc("/act", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Disposition", "attachment; filename=act.txt")
		fmt.Fprint(w, "акт "+r.FormValue("no"))
	})
	c.save(c.Site.Page(`<form action="/act"><input id="no" name="no"><button id="go">Скачать</button></form>`),
		list{fill("#no", "{{Код}}"), click("#go"), plus(step("wait", args{"download": true}), args{"as": "Файл"})})
	report := c.path("отчёт.csv")
	c.finish(args{"rows": c.rows("А;101", "Б;102"), "report": report})
	found := regexp.MustCompile(`\|(10\d)\|done\|\|([^|]+)\|`).FindAllStringSubmatch(c.table(report), -1)
	for _, row := range found {
		content, _ := os.ReadFile(row[2])
		t.Cleanup(func() { _ = os.Remove(row[2]) })
		harness.Contains(t, string(content), "акт "+row[1])
	}
	if len(found) != 2 {
		t.Error(c.table(report))
	}
}

func TestThePagesOwnTableGivesTheRows(t *testing.T) {
	c := newCRM(t)
	c.Site.HandleFunc("/invoices", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		if r.Method == http.MethodPost {
			c.add(r)
			fmt.Fprint(w, `<p role="status">Оплата записана</p>`)
		}
		page, _ := strconv.Atoi(r.FormValue("page"))
		fmt.Fprint(w, `<table><tr><th>Номер<th>Сумма<th>Статус<th></tr>`)
		for number := page*3 + 1; number <= page*3+3; number++ {
			name, status := fmt.Sprint("СЧ-", number), "новый"
			if number == 4 || slices.Contains(c.record(), name+";") {
				status = "оплачен"
			}
			fmt.Fprintf(w, `<tr><td>%s<td>%d 000,00<td>%s<td><form method="post" action="/invoices"><button name="name" value="%[1]s">Оплатить</button></form>`, name, (number-1)%5+1, status)
		}
		if fmt.Fprint(w, "</table>"); page < 2 {
			fmt.Fprintf(w, `<a href="?page=%d">Дальше</a>`, page+1)
		}
	})
	c.saveWith(c.Open(c.Site.URL("/invoices")), args{
		"from": args{"next": `link "Дальше"`}, "where": list{"{{Статус}} = новый", "{{Сумма}} > 2500"},
		"steps": list{click(`button "Оплатить" in "{{Номер}}"`), await("Оплата записана")},
	})
	harness.Contains(t, c.run(args{"dryRun": true}), "0 of 4 rows done", `Номер="СЧ-8"`)
	harness.Contains(t, c.run(args{"timeoutMs": 1}), "1 of 4 rows done", "call again")
	harness.Contains(t, c.finish(args{}), "4 of 4 rows done")
	c.expect("СЧ-3;", "СЧ-5;", "СЧ-8;", "СЧ-9;")
}

// withSearch gives the site a search for its clients by code, and returns the exists that uses it.
func (c *crm) withSearch() args {
	c.Site.HandleFunc("/search", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		fmt.Fprintf(w, "<h1>Поиск</h1><p>%s</p>", html.EscapeString(r.FormValue("q")))
		for _, client := range c.record() {
			if _, code, _ := strings.Cut(client, ";"); code == r.FormValue("q") {
				fmt.Fprintf(w, `<a href="/">%s</a>`, code)
			}
		}
	})
	return args{"steps": list{step("navigate", args{"url": c.Site.URL("/search?q=") + "{{Код}}"})}, "target": `link "{{Код}}"`}
}

func TestExistsPassesOverWhatIsThereAndSettlesWhatIsUnknown(t *testing.T) {
	c := newCRM(t)
	tab := c.Open(c.url)
	enterByHand(tab, "Давний", "009")
	c.saveWith(tab, args{"steps": quickCheck(crmSteps), "key": list{"Код"}, "exists": c.withSearch()})
	lost := false
	c.intercept(func(w http.ResponseWriter, request *http.Request) bool {
		switch name := request.FormValue("name"); {
		case name == "Дошёл":
			c.add(request)
		case name == "Потерян" && !lost:
			lost = true
		default:
			return false
		}
		w.WriteHeader(http.StatusGatewayTimeout)
		return true
	})
	harness.Contains(t, c.finish(args{"rows": c.rows("Давний;009", "Дошёл;001", "Потерян;002", "Анна;003")}), "4 of 4 rows done")
	c.expect("Давний;009", "Дошёл;001", "Анна;003", "Потерян;002")
	harness.Lacks(t, c.Call("browser_tabs", nil), "/search")
}

func TestAnExistsThatAlwaysOrNeverFindsStopsTheRun(t *testing.T) {
	for target, want := range map[string]string{"text={{Код}}": "a record that cannot be there", `button "{{Код}}"`: "exists does not find it"} {
		t.Run(want, func(t *testing.T) {
			c := newCRM(t)
			exists := c.withSearch()
			exists["target"] = target
			c.saveWith(c.Open(c.url), args{"steps": crmSteps, "exists": exists})
			harness.Contains(t, c.stops(broker.PageError, args{"rows": c.rows("Анна;001", "Пётр;002")}), "stopped at row 2", want)
		})
	}
}
