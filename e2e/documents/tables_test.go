package documents

import (
	"encoding/csv"
	"fmt"
	"net/http"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/e2e/harness"
	"yandex-browser-mcp/internal/document"
)

const register = `<table id=t></table><button id=n onclick="p++;setTimeout(draw,120)">Далее</button>
<script>p=0;function draw(){t.innerHTML='<tr><th>Клиент<th>Счёт<th>ИНН<th>Сумма'+Array.from({length:Math.min(50,230-p*50)},(_,i)=>(i+=p*50,
'<tr><td>Клиент '+i+'<td>40702810900000'+(100000+i)+'<td>'+String(7919+i).padStart(10,0)+'<td>'+(i+1)+' 500,50')).join('');n.disabled=p==4}draw()</script>`

func savedRows(t *testing.T, path string) (rows [][]string) {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	if strings.HasSuffix(path, ".csv") {
		rows, err = csv.NewReader(strings.NewReader(strings.TrimPrefix(string(data), "\ufeff"))).ReadAll()
		must(t, err)
		return rows
	}
	sheets, _, err := document.ShowSheets(t.Context(), data)
	must(t, err)
	return sheets[0].Texts()
}

func wantRows(t *testing.T, rows [][]string, header string, count int, row func(i int) string) {
	t.Helper()
	if len(rows) != count+1 || strings.Join(rows[0], "|") != header {
		t.Fatalf("%d lines, starting %q", len(rows), rows[:min(3, len(rows))])
	}
	for i, cells := range rows[1:] {
		if got := strings.Join(cells, "|"); got != row(i) {
			t.Fatalf("row %d is %s, want %s", i, got, row(i))
		}
	}
}

func TestAPagedTableComesOutWhole(t *testing.T) {
	w := harness.New(t)
	for name, amount := range map[string]string{"all.csv": "%d 500,50", "all.xlsx": "%d500.50"} {
		tab, path := w.OpenHTML(register), newPath(t, w, name)
		harness.Contains(t, tab.Call("browser_read", args{"format": "csv", "path": newPath(t, w, "one.csv")}), "there is more")
		text := tab.Call("browser_read", args{"next": "text=Далее", "path": path})
		harness.Contains(t, text, "230 rows from 5 pages; ended: next is disabled")
		if warned := strings.Contains(text, "Excel would spoil"); warned != (name == "all.csv") {
			t.Error(text)
		}
		wantRows(t, savedRows(t, path), "Клиент|Счёт|ИНН|Сумма", 230, func(i int) string {
			return fmt.Sprintf("Клиент %d|40702810900000%d|%010d|"+amount, i, 100000+i, 7919+i, i+1)
		})
		harness.Lacks(t, tab.Call("browser_read", nil), "there is more")
	}
}

func TestRowsThatAreShownComeInPartsAndOnlyAsFarAsAsked(t *testing.T) {
	w := harness.New(t)
	tab := w.OpenHTML(register)
	first := tab.Call("browser_read", args{"next": tab.Ref("button", "Далее"), "maxPages": 3, "maxChars": 1000})
	tab.Expect("p", 0)
	w.NewClient("--read-only").Fail(broker.Denied, "browser_read", args{"cursor": cursorOf(first)})
	w.NewClient("--read-only").Fail(broker.Denied, "browser_read", tab.Args(args{"next": "#n"}))
	all := whole(w, "browser_read", first)
	harness.Contains(t, all, "150 rows from 3 pages; stopped at maxPages")
	if rows, headers := strings.Count(all, "| 40702"), strings.Count(all, "| ИНН |"); rows != 150 || headers != 1 {
		t.Errorf("%d rows under %d headers", rows, headers)
	}
	tab.Expect("p", 2)
}

// serveList serves 25 records, ten to a document, with a pager above and below.
func serveList(w *harness.World, list func(from, to int) string, before func(page int) (status int)) string {
	w.Site.HandleFunc("/list", func(reply http.ResponseWriter, request *http.Request) {
		page, _ := strconv.Atoi(request.FormValue("page"))
		reply.Header().Set("Content-Type", "text/html; charset=utf-8")
		if status := before(page); status != http.StatusOK {
			http.Error(reply, "сбой", status)
			return
		}
		pager := fmt.Sprintf(`<div><a href="?page=0">Первая</a> <a href="?page=%d">Вперёд</a></div>`, page+1)
		if page == 2 {
			pager = `<div><a href="?page=0">Первая</a> <a class="disabled item">Вперёд</a></div>`
		}
		_, _ = fmt.Fprint(reply, "<!doctype html><h1>Задачи</h1>", pager, list(page*10, min(page*10+10, 25)), pager)
	})
	return w.Site.URL("/list")
}

func numbered(from, to int) string {
	html := "<table><tr><th>Номер<th>Тема"
	for i := from; i < to; i++ {
		html += fmt.Sprintf("<tr><td>%d<td>Задача", i)
	}
	return html + "</table>"
}

func nextRef(t *testing.T, tab *harness.Tab) string { return tab.Ref("link", "Вперёд") }

func TestARunThatOutlastsACallGoesOnIntoTheSameFile(t *testing.T) {
	w := harness.New(t)
	held := make(chan struct{})
	tab := w.Open(serveList(w, numbered, func(page int) int {
		if page == 1 {
			<-held
		}
		return http.StatusOK
	}))
	path := newPath(t, w, "all.xlsx")
	first := tab.Try("browser_read", args{"next": nextRef(t, tab), "path": path, "timeoutMs": 3000}).Text
	close(held)
	harness.Contains(t, first, "10 rows from 1 page so far", "saved: ")
	harness.Contains(t, w.Call("browser_read", args{"cursor": cursorOf(first)}), "25 rows from 3 pages; ended")
	wantRows(t, savedRows(t, path), "Номер|Тема", 25, func(i int) string { return fmt.Sprint(i, "|Задача") })
}

func TestAFailedPageEndsTheRunWithWhatItHas(t *testing.T) {
	w := harness.New(t)
	tab := w.Open(serveList(w, numbered, func(page int) int { return []int{200, 200, 500}[page] }))
	harness.Contains(t, tab.Call("browser_read", args{"next": nextRef(t, tab), "format": "csv"}),
		"20 rows from 2 pages; stopped before the end", "HTTP 500", "\n19,Задача")
}

func TestAListOfCardsComesOutAsRows(t *testing.T) {
	w := harness.New(t)
	tab := w.Open(serveList(w, func(from, to int) (html string) {
		for i := from; i < to; i++ {
			label := []string{"", `<div class=label>срочно</div>`}[min(i%4, 1)]
			html += fmt.Sprintf(`<div class=card><div class=title><a href=/%d>Задача %[1]d</a></div>%s<div class=by>открыла <b>Анна</b></div></div>`, i, label)
		}
		return "<div>" + html + "</div>"
	}, func(int) int { return http.StatusOK }))
	path := newPath(t, w, "all.csv")
	harness.Contains(t, tab.Call("browser_read", args{"next": nextRef(t, tab), "path": path}), "25 rows from 3 pages; ended: next is disabled")
	rows := savedRows(t, path)
	if !slices.Equal(rows[0], []string{"Задача 0", "открыла Анна", ""}) || !slices.Equal(rows[23], []string{"Задача 23", "открыла Анна", "срочно"}) {
		t.Errorf("%q", rows)
	}
}

func TestARegistersControlsAreNoPartOfItsData(t *testing.T) {
	w := harness.New(t)
	tab := w.Open(serveList(w, func(from, to int) (html string) {
		const head = `<tr><td><input type=checkbox><td><th>Тема<th>Метки<td colspan=2>`
		for i := from; i < to; i++ {
			html += fmt.Sprintf(`<tr><td><input type=checkbox><td><a href=/%d>Изменить</a><td>Задача %[1]d`+
				`<div style="position:relative;left:-9999em"><a href=#>Свойства</a> | <a href=#>Удалить</a></div><td>`, i)
		}
		return "<table><thead>" + head + "<tbody>" + html + "<tfoot>" + head + "</table>"
	}, func(int) int { return http.StatusOK }))
	path := newPath(t, w, "all.csv")
	harness.Contains(t, tab.Call("browser_read", args{"next": "text=Вперёд", "path": path}),
		"25 rows from 3 pages; ended", "stays on the last page", `columns: "Тема | Метки"`)
	wantRows(t, savedRows(t, path), "Тема|Метки", 25, func(i int) string { return fmt.Sprint("Задача ", i, "|") })

	paged := "<section>" + numbered(0, 2) + "<button>Вперёд</button></section>"
	w.OpenHTML(paged+paged).Fail(broker.Ambiguous, "browser_read", args{"next": "text=Вперёд"})
}

func TestLoadMoreKeepsRowsThatAreAlike(t *testing.T) {
	w := harness.New(t)
	tab := w.OpenHTML(`<table><thead><tr><th>Что<th>Сумма<tbody id=b><tfoot><tr><td>Итого<td id=sum></table>
<button id=more onclick="add()">Показать ещё</button><script>n = 0; function add() {
b.insertAdjacentHTML("beforeend", "<tr><td>Комиссия<td>90".repeat(2)); sum.textContent = 180 * ++n; if (n == 3) more.remove() } add()</script>`)
	harness.Contains(t, tab.Call("browser_read", args{"next": "text=Показать ещё", "format": "csv"}),
		"6 rows from 3 pages, and a footer; ended: next is gone", "\nЧто,Сумма\n"+strings.Repeat("Комиссия,90\n", 6)+"Итого,540")
}

func TestAHeadAndABodyInSeparateTablesAreOneTable(t *testing.T) {
	w := harness.New(t)
	tab := w.OpenHTML(`<div><div style="overflow:hidden"><table id=head><thead><tr><th>Имя<th>Сумма</thead></table></div>
<div style="overflow-y:scroll;max-height:100px"><table id=body><tr><td>Клиент 1<td>1000<tr><td>Клиент 2<td>2000</table></div></div>`)
	for _, given := range []args{{}, {"target": "#head"}, {"target": "#body"}, {"scroll": true}} {
		given["format"] = "csv"
		harness.Contains(t, tab.Call("browser_read", given), "\nИмя,Сумма\nКлиент 1,1000\nКлиент 2,2000")
	}
	path := newPath(t, w, "a.xlsx")
	tab.Call("browser_read", args{"path": path})
	wantRows(t, savedRows(t, path), "Имя|Сумма", 2, func(i int) string { return fmt.Sprintf("Клиент %d|%[1]d000", i+1) })
}

func TestAPagedAntDesignTableComesOutWhole(t *testing.T) {
	w := harness.New(t)
	tab := w.OpenApp(`import {Table} from "antd"; import {createRoot} from "react-dom/client";
const rows = Array.from({length: 230}, (_, i) => ({key: i, name: "Клиент " + i, account: "40702810900000" + (100000 + i)}));
createRoot(root).render(<Table dataSource={rows} scroll={{y: 300}} pagination={{pageSize: 50}}
	columns={[{title: "Клиент", dataIndex: "name"}, {title: "Счёт", dataIndex: "account"}]}/>)`)
	harness.Contains(t, tab.Call("browser_read", args{"format": "csv"}), "there is more", "\nКлиент,Счёт\nКлиент 0,")
	path := newPath(t, w, "all.xlsx")
	harness.Contains(t, tab.Call("browser_read", args{"next": ".ant-pagination-next", "path": path}), "230 rows from 5 pages; ended: next is disabled")
	wantRows(t, savedRows(t, path), "Клиент|Счёт", 230, func(i int) string { return fmt.Sprintf("Клиент %d|40702810900000%d", i, 100000+i) })
}
