package routines

import (
	"fmt"
	"net/http"
	"os"
	"sync/atomic"
	"testing"
	"time"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/e2e/harness"
)

// keepingForm never clears its fields, and refuses the name «Плохой» by itself.
const keepingForm = `<label>Название <input id="n"></label> <label>Телефон <input id="p"></label> <button id="go">Добавить</button> <p id="m" role="status"></p>
	<script>go.onclick = async () => {
		m.textContent = "";
		if (n.value == "Плохой") return m.textContent = "Ошибка: название не подходит";
		await fetch("/clients", {method: "POST", body: new URLSearchParams({name: n.value, code: p.value})});
		m.textContent = "Сохранено";
	}</script>`

func typing(target, text string) args { return step("type", args{"target": target, "text": text}) }

func TestARowDoesNotDependOnWhatTheLastOneLeft(t *testing.T) {
	c := newCRM(t)
	tab := c.OpenHTML(keepingForm)
	tab.Call("browser_batch", args{"steps": list{typing("#n", "Альфа"), typing("#p", "111"), click("#go"), await("Сохранено")}})
	c.saveWith(tab, args{"last": 1, "values": args{"Имя": "Альфа", "Код": "111"}})
	harness.Contains(t, c.run(args{"rows": c.rows("Альфа;111", "Бета;222", "Гамма;")}), "3 of 3 rows done")

	c.saveWith(tab, args{"steps": list{args{"step": 2, "if": "{{Код}}"}}})
	harness.Contains(t, c.run(args{"rows": c.rows("Дельта;444", "Эта;")}), "2 of 2 rows done")
	c.expect("Альфа;111", "Бета;222", "Гамма;", "Дельта;444", "Эта;")
}

func TestARunLeavesThePersonsDraftAlone(t *testing.T) {
	c := newCRM(t)
	tab := c.save(c.Site.Page(keepingForm+`<textarea id="letter"></textarea><script>onbeforeunload = (event) => event.preventDefault()</script>`),
		list{typing("#n", "{{Имя}}"), click("#go"), await("Сохранено")})
	harness.Contains(t, c.run(args{"rows": c.file("Имя", "Альфа", "Плохой")}), "row 3 failed")

	tab.Call("browser_fill", fill("#letter", "Черновик письма", "#n", "Моё")["args"].(args))
	harness.Contains(t, c.run(args{"rows": c.file("Имя", "Альфа", "Плохой", "Бета"), "tabId": tab.ID}), "2 of 3 rows done")
	tab.Expect("[letter.value, n.value]", []string{"Черновик письма", "Моё"})
	c.expect("Альфа;", "Бета;")
}

func TestThePageIsLoadedAnewWithItsFragment(t *testing.T) {
	c := newCRM(t)
	tab := c.save(c.Site.Page(keepingForm+`<script>
		document.body.hidden = location.hash != "#erp/party";
		sessionStorage.loads = Number(sessionStorage.loads ?? 0) + 1;
		onbeforeunload = (event) => event.preventDefault();
	</script>`)+"#erp/party",
		list{typing("#n", "{{Имя}}"), click("#go"), await("Сохранено")})
	harness.Contains(t, c.run(args{"rows": c.file("Имя", "Альфа", "Плохой", "Бета")}), "2 of 3 rows done")
	tab.Expect("sessionStorage.loads", "2")
	c.expect("Альфа;", "Бета;")
}

func TestRecoverTakesThePlaceOfTheReload(t *testing.T) {
	c := newCRM(t)
	tab := c.OpenHTML(keepingForm + `<button id="undo" onclick="n.value = ''; window.undone = true">Отмена</button>`)
	c.saveWith(tab, args{"steps": list{typing("#n", "{{Имя}}"), click("#go"), await("Сохранено")}, "recover": list{click("#undo")}})
	harness.Contains(t, c.run(args{"rows": c.file("Имя", "Альфа", "Плохой", "Бета")}), "2 of 3 rows done")
	tab.Expect("window.undone", true)
	c.expect("Альфа;", "Бета;")
}

const signInPage = `<h1>Вход</h1><form><label>Имя <input></label> <label>Пароль <input type="password"></label> <button>Войти</button></form>`

func TestASignInPageDoesNotReplaceYesterdaysFile(t *testing.T) {
	c := newCRM(t)
	var expired atomic.Bool
	c.Site.PageAt("/login", signInPage)
	c.Site.HandleFunc("/sales", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		if fmt.Fprint(w, "<p>Продано 12</p>"); expired.Load() {
			fmt.Fprint(w, `<script>location.replace("/login")</script>`)
		}
	})
	path := c.path("продажи.md")
	c.save(c.url, list{step("navigate", args{"url": c.Site.URL("/sales")}), step("read", args{"path": path, "overwrite": true})}).Close()
	c.command(0, "run", c.name)
	expired.Store(true)
	harness.Contains(t, c.command(1, "run", c.name), "asks to sign in")
	saved, _ := os.ReadFile(path)
	harness.Contains(t, string(saved), "Продано 12")
}

func TestAnExpiredSessionStopsTheRunAndSpendsNoRow(t *testing.T) {
	c := newCRM(t)
	var expired atomic.Bool
	c.Site.PageAt("/login", signInPage)
	c.Site.HandleFunc("/form", func(w http.ResponseWriter, r *http.Request) {
		if expired.Load() {
			http.Redirect(w, r, "/login", http.StatusFound)
			return
		}
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		if fmt.Fprint(w, `<form method="post"><input id="n" name="name"><button id="go">Записать</button></form>`); r.Method == http.MethodPost {
			c.add(r)
			expired.Store(len(c.record()) == 1)
			fmt.Fprint(w, "Сохранено")
		}
	})
	tab := c.save(c.Site.URL("/form"), list{fill("#n", "{{Имя}}"), click("#go"), await("Сохранено")})
	rows := c.file("Имя", "Анна", "Пётр", "Иван")
	harness.Contains(t, c.stops(broker.PageError, args{"rows": rows}), "stopped at row 3: the site asks to sign in", "1 of 3 rows done, 2 to go")
	expired.Store(false)
	tab.Call("browser_navigate", args{"url": c.Site.URL("/form")})
	harness.Contains(t, c.run(args{"rows": rows}), "3 of 3 rows done")
	c.expect("Анна;", "Пётр;", "Иван;")
}

func TestARoutineIsSavedForTheSiteOfItsTab(t *testing.T) {
	c := newCRM(t)
	url := c.Site.Page(keepingForm)
	c.Open(url).Call("browser_fill", fill("#n", "Альфа")["args"].(args))
	other := c.Open(harness.CrossSite(url))
	saved := c.saveWith(other, args{"steps": list{fill("#n", "{{Имя}}"), click("#go"), await("Сохранено")}})
	harness.Contains(t, saved, "on localhost:")
	harness.Lacks(t, saved, "127.0.0.1")
}

func TestTwoConversationsDoNotWorkInEachOthersTab(t *testing.T) {
	c := newCRM(t)
	url := c.Site.Page(keepingForm)
	mine, theirs := c.Open(url), c.Open(url)
	mine.Call("browser_type", args{"target": "#n", "text": "Моё"})
	theirs.Call("browser_type", args{"target": "#n", "text": "Чужое"})
	harness.Contains(t, c.Fail(broker.Ambiguous, "browser_type", args{"target": "#p", "text": "1"}), fmt.Sprint(mine.ID), fmt.Sprint(theirs.ID))
	save := args{"action": "save", "name": c.name, "last": 1, "steps": list{click("#go"), await("Сохранено")}}
	harness.Contains(t, mine.Fail(broker.BadArgument, tool, save), "another conversation's")
	delete(save, "tabId")
	c.Fail(broker.Ambiguous, tool, save)
	theirs.Close()
	mine.Call("browser_snapshot", nil)
	c.Call("browser_type", args{"target": "#p", "text": "1"})
	mine.Expect("p.value", "1")
}

func TestSecretsReachNoAnswerReportOrDryRun(t *testing.T) {
	c := crmIn(t, harness.NewPrivate(t, harness.Options{}))
	const password, card = "Tr0ub4dor&3x", "4276 3800 1234 5679"
	tab := c.save(c.Site.Page(`<input id="n"><input id="w" type="password"><input id="k"><button id="go">Создать</button><p id="m"></p>
		<script>go.onclick = async () => {
			await fetch("/clients", {method: "POST", body: new URLSearchParams({name: n.value, code: w.value})});
			m.textContent = "Создан вход " + w.value + " с картой " + k.value;
			w.value = "";
		}</script>`), list{fill("#n", "{{Имя}}", "#w", "{{Слово}}", "#k", "{{Номер}}"), click("#go"), await("Создан"), step("read", args{"target": "#m"})})
	rows, report := c.file("Имя;Слово;Номер", "Анна;"+password+";"+card), c.path("отчёт.csv")
	shown := c.run(args{"rows": rows, "dryRun": true}) + c.run(args{"rows": rows, "report": report}) + c.table(report)
	for _, extension := range []string{".json", ".journal", ".results"} {
		stored, _ := os.ReadFile(c.Home.Routines() + "/" + c.name + extension)
		shown += string(stored)
	}
	harness.Contains(t, shown, "1 of 1 rows done", "Создан вход")
	harness.Lacks(t, shown, password, card)
	c.expect("Анна;" + password)

	c.NextHost(c.KillHost())
	harness.Lacks(t, tab.Call("browser_snapshot", nil), password)
}

func TestAKilledRunKeepsItsReadings(t *testing.T) {
	c := crmIn(t, harness.NewPrivate(t, harness.Options{}))
	reached := make(chan struct{})
	var stalled atomic.Bool
	c.Site.HandleFunc("/firms/{code}", func(w http.ResponseWriter, r *http.Request) {
		if r.PathValue("code") == "2" && stalled.CompareAndSwap(false, true) {
			close(reached)
			<-r.Context().Done()
		}
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		fmt.Fprint(w, "<p>Фирма "+r.PathValue("code"))
	})
	c.save(c.url, list{step("navigate", args{"url": c.Site.URL("/firms/") + "{{Код}}"}), plus(step("read", args{"target": "p"}), args{"as": "Название"})}).Close()
	rows, report := c.rows("А;1", "Б;2"), c.path("отчёт.csv")
	_, wait := c.start("run", c.name, "--rows", rows, "--report", report)
	<-reached
	c.NextHost(c.KillHost())
	wait()
	c.command(0, "run", c.name, "--rows", rows, "--report", report)
	harness.Contains(t, c.table(report), "|Название|", "2|А|1|done||Фирма 1|", "3|Б|2|done||Фирма 2|")
}

func TestARowLeavesAPageThatAlwaysAsksOnceTheRoutineHasWorkedInIt(t *testing.T) {
	c := newCRM(t)
	url := c.Site.Page(keepingForm + `<script>onbeforeunload = (event) => event.preventDefault()</script>`)
	c.save(c.url, list{step("navigate", args{"url": url}), fill("#n", "{{Имя}}"), click("#go"), await("Сохранено")}).Close()
	c.command(0, "run", c.name, "--rows", c.file("Имя", "Альфа", "Бета"))
	c.expect("Альфа;", "Бета;")
	harness.Lacks(t, c.Call("browser_tabs", nil), url)
}

func TestAStepWaitsForTheRecordThatTheStepBeforeAskedFor(t *testing.T) {
	c := newCRM(t)
	// The site is slower than an action waits for.
	c.Site.HandleFunc("/blank", func(http.ResponseWriter, *http.Request) { time.Sleep(3 * time.Second) })
	c.save(c.Site.Page(keepingForm+`<button id="new" onclick="fetch('/blank').then(() => n.value = '')">Новый</button>`),
		list{click("#new"), fill("#n", "{{Имя}}"), step("wait", args{"ms": 1500}), click("#go"), await("Сохранено")})
	c.run(args{"values": args{"Имя": "Альфа"}})
	c.expect("Альфа;")
}

func TestAStepWaitsForAnApplicationThatDrawsItsFormBeforeItAsksForItsData(t *testing.T) {
	c := newCRM(t)
	c.Site.HandleFunc("/blank", func(http.ResponseWriter, *http.Request) { time.Sleep(3 * time.Second) })
	url := c.Site.Page(keepingForm + `<script>n.hidden = true
		setTimeout(() => { fetch('/blank').then(() => n.value = ''); n.hidden = false }, 1500)</script>`)
	c.save(url, list{step("navigate", args{"url": url}), fill("#n", "{{Имя}}"), step("wait", args{"ms": 1500}), click("#go"), await("Сохранено")})
	c.run(args{"values": args{"Имя": "Альфа"}})
	c.expect("Альфа;")
}

func TestAnErrorsHeadingIsQuotedWithItsCause(t *testing.T) {
	c := newCRM(t)
	c.Site.PageAt("/refused", `<h2 style="color: #c00">Ошибка!</h2><p>Такого товара нет`)
	c.save(c.Site.Page(`<form method="post" action="/refused"><input id="n" name="n"><button id="go">Записать</button></form>`),
		list{fill("#n", "{{Имя}}"), click("#go"), await("Сохранено")})
	harness.Contains(t, c.stops(broker.PageError, args{"rows": c.file("Имя", "Альфа", "Бета")}), `the page said "Ошибка! Такого товара нет"`)
}

func TestARowThatTheLastOnesMessageBlocksBeginsInAFreshPage(t *testing.T) {
	c := newCRM(t)
	c.save(c.Site.Page(keepingForm+`<button id="new">Новый</button><script>go.addEventListener("click", () => document.querySelector("#new").remove())</script>`),
		list{step("click", args{"target": "#new", "timeoutMs": 500}), fill("#n", "{{Имя}}"), click("#go"), await("Сохранено")})
	c.run(args{"rows": c.file("Имя", "Альфа", "Бета", "Гамма")})
	c.expect("Альфа;", "Бета;", "Гамма;")
}

func TestARowsOwnWordsAreNoError(t *testing.T) {
	c := newCRM(t)
	c.save(c.Site.Page(keepingForm+`<h1 id="heading" style="color: #c00"></h1><script>go.addEventListener("click", () => heading.textContent = n.value + " #6")</script>`),
		list{fill("#n", "{{Имя}}"), click("#go"), await("Сохранено")})
	harness.Contains(t, c.run(args{"rows": c.file("Имя", "Альфа", "Неверная сумма")}), "2 of 2 rows done")
}

func TestSeveralNoticesTogetherAreARefusal(t *testing.T) {
	c := newCRM(t)
	c.Site.PageAt("/refused", `<style>.note{background:#fcc}</style><div class="note">Такой логин уже есть</div><div class="note">Не удалось добавить</div>`)
	c.save(c.Site.Page(`<form method="post" action="/refused"><input id="n" name="n"><button id="go">Записать</button></form>`),
		list{fill("#n", "{{Имя}}"), click("#go"), await("Сохранено")})
	harness.Contains(t, c.stops(broker.PageError, args{"rows": c.file("Имя", "Альфа", "Бета")}), "row 2 failed", "Такой логин уже есть")
}
