package acting

import (
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/e2e/harness"
)

// below is a result without its first line and its refs' numbers.
func below(result string) string {
	_, body, _ := strings.Cut(result, "\n")
	return refForm.ReplaceAllString(body, "[e]")
}

func expectBelow(t *testing.T, result string, lines ...string) {
	t.Helper()
	if got, want := below(result), strings.Join(lines, "\n"); got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

func expectShort(t *testing.T, result string, characters int) {
	t.Helper()
	if length := utf8.RuneCountInString(result); length > characters {
		t.Errorf("%d characters, and not at most %d:\n%s", length, characters, result)
	}
}

func clickOn(tab *harness.Tab, target string) string {
	return tab.Call("browser_click", args{"target": target})
}

func TestOfARedrawnPageOnlyTheRowThatChangedIsReported(t *testing.T) {
	w := harness.New(t)
	tab := w.Open(w.Site.URL("/results/redrawn-page.html"))
	stars := regexp.MustCompile(`"☆" \[(e\d+)\]`).FindAllStringSubmatch(tab.Call("browser_snapshot", nil), -1)
	for _, n := range []int{7, 9} {
		expectBelow(t, clickOn(tab, stars[n][1]), "changed:", fmt.Sprintf(`+ | checkbox [e] | button "★" [e] | Автор %d | Письмо %[1]d | 24 фев. |`, n))
	}
	tab.Expect("[...starred]", list{7, 9})
	harness.Contains(t, tab.Call("browser_snapshot", args{"mode": "changes"}), "no change")
}

func TestAStateThatOnlyAClassConveysIsAChange(t *testing.T) {
	w := harness.New(t)
	tab := w.Open(w.Site.URL("/results/state-in-class.html"))
	tab.Call("browser_snapshot", nil)
	expectBelow(t, clickOn(tab, "text=Закрытые"), "changed:", `+ button "Открытые" [e] button "Закрытые" [e] current`)
	expectBelow(t, clickOn(tab, "text=Ничего"), "nothing changed")
}

func TestARefreshedInboxGivesItsOneNewLetter(t *testing.T) {
	w := harness.New(t)
	for _, letters := range []int{19, 1000} {
		tab := w.Open(w.Site.URL("/results/refreshed-inbox.html"))
		tab.Eval(fmt.Sprintf("n = %d, draw()", letters))
		tab.Call("browser_snapshot", nil)
		for n := letters + 1; n <= letters+2; n++ {
			tab.Eval("refresh()")
			expectBelow(t, tab.Call("browser_wait", args{"change": true}), fmt.Sprintf(`+ | checkbox [e] | link "Письмо %d" [e] | Автор %[1]d |`, n))
		}
		tab.Eval("draw()")
		harness.Contains(t, tab.Call("browser_wait", args{"change": true, "timeoutMs": 300}), "no change")
	}
}

func TestAClickDeepInALongRedrawnTableReportsItsRow(t *testing.T) {
	_, tab := open(t, `<table id=list></table><script>
		const paid = new Set();
		const draw = () => list.innerHTML = Array.from({length: 2000}, (_, n) =>
			"<tr><td>Счёт " + n + "<td>" + (paid.has(n) ? "оплачен" : "ждёт") + "<td><button id=b" + n + ">Оплатить</button>").join("");
		list.onclick = (event) => { paid.add(+event.target.id.slice(1)); draw() };
		draw()</script>`)
	result := clickOn(tab, "#b1500")
	harness.Contains(t, result, "changed:\n+ | Счёт 1500 | оплачен |")
	expectShort(t, result, 200)
}

func TestTheOutcomeComesFirstAndWhatWentAwayIsOneLine(t *testing.T) {
	_, tab := open(t, `<div id=old></div><div id=feed></div><ul><li>Первый<li id=row>Второй <button id=go>Ещё</button></ul><div id=end></div><script>
		old.innerHTML = Array.from({length: 30}, (_, n) => "<p>Старое " + n).join("");
		go.onclick = () => {
			old.remove();
			feed.innerHTML = Array.from({length: 200}, (_, n) => "<p>Новость номер " + n).join("");
			row.append(" важный");
			end.innerHTML = '<div role=menu><div role=menuitem>В архив</div></div><p style="color: green">Метка поставлена<p style="color: #c00">Нет связи с сервером';
		}</script>`)
	result := clickOn(tab, "#go")
	harness.Contains(t, below(result), "changed:\n+ Нет связи с сервером\n+ Метка поставлена\n"+`+ menuitem "В архив" [e]`+"\n"+
		`+ Второй button "Ещё" [e] важный`+"\n+ Новость номер 0\n", "\n- Старое 0 (and 29 more lines)\n… more")
	rest := tab.Call("browser_snapshot", args{"mode": "changes"})
	harness.Lacks(t, rest, "Первый", "Старое", "Метка", "В архив")
	if delivered := strings.Count(result+rest, "Новость"); delivered != 200 {
		t.Errorf("%d of 200 new lines were delivered", delivered)
	}
}

func TestAnOpenedEditorsButtonsComeBeforeItsToolbarAndClosedMenus(t *testing.T) {
	_, tab := open(t, `<button id=edit>Изменить</button><div id=out></div><script>
		const many = (html) => Array.from({length: 40}, (_, n) => html.replace("#", n)).join("");
		edit.onclick = () => out.innerHTML = "<div role=toolbar>" + many("<div><button>Начертание #</button></div>") + "</div>" +
			"<p><textarea aria-label=Текст></textarea><p><button>Сохранить</button></p>" +
			many("<div role=menu aria-expanded=false tabindex=0 style=cursor:pointer>Действия #</div>")</script>`)
	harness.Contains(t, below(clickOn(tab, "#edit")), "changed:\n"+`+ textbox "Текст" [e] multiline`+"\n"+`+ button "Сохранить" [e]`)
}

func TestTheHintAfterACutReturnsTheRestOfThatReportAlone(t *testing.T) {
	_, tab := open(t, `<button id=a>Первые</button><button id=b>Вторые</button><div id=out></div><script>
		onclick = ({target}) => out.innerHTML += Array.from({length: 150}, (_, n) => "<p>" + target.textContent + " строки " + n).join("")</script>`)
	tab.Call("browser_snapshot", nil)
	clickOn(tab, "#a")
	result := clickOn(tab, "#b")
	rest := tab.Call("browser_snapshot", args{"mode": "changes"})
	harness.Lacks(t, rest, "Первые", "\n-")
	if delivered := strings.Count(result+rest, "Вторые строки"); delivered != 150 {
		t.Errorf("%d of 150 new lines were delivered", delivered)
	}
}

func TestNewContentComesWithItsLabels(t *testing.T) {
	_, tab := open(t, `<button id=next>Дальше</button><div id=card></div><script>
		const show = (name, phone) => card.innerHTML = "<dl><dt>Имя<dd>" + name + "<dt>Город<dd>Омск<dt>Телефон<dd>" + phone + "</dl>";
		show("Анна", "+7 111");
		next.onclick = () => show("Вера", "+7 222")</script>`)
	harness.Contains(t, clickOn(tab, "#next"), "+ Имя\n+ Вера\n+ Телефон\n+ +7 222")

	_, tab = open(t, `<div id=view><p>Название<p><button id=add>Сохранить</button></div><script>
		add.onclick = () => view.innerHTML = "<div role=dialog aria-label=Папка><p>Название<p><button>Сохранить</button></div>"</script>`)
	expectBelow(t, clickOn(tab, "#add"), "changed:", `+ dialog "Папка" [e]`, "+ Название", `+ button "Сохранить" [e]`)
}

func TestAnActionSaysWhenNothingChangedAndOnlyThen(t *testing.T) {
	w, tab := open(t, `<button id=dead>Ничего</button><button id=asks onclick="fetch('/ok', {method: 'POST'})">Отправить</button>
		<button id=paints onclick="document.body.style.background = 'wheat'">Фон</button><button id=icon onclick="this.lastChild.outerHTML = '<i class=full></i>'">Звезда<i></i></button><canvas id=board></canvas><input id=who aria-label=Имя>
		<div id=app></div><script>const draw = () => app.innerHTML = "<p role=status>Сохранено<p><button id=same onclick=draw()>Обновить</button>"; draw()</script>`)
	w.Site.PageAt("/ok", "")
	expectBelow(t, clickOn(tab, "#dead"), "nothing changed")
	expectBelow(t, clickOn(tab, "#same"), "nothing changed")
	expectBelow(t, clickOn(tab, "#asks"), "the page called its server, and shows nothing new")
	expectBelow(t, clickOn(tab, "#paints"))
	expectBelow(t, clickOn(tab, "#icon"))
	expectBelow(t, clickOn(tab, "#board"))
	expectBelow(t, tab.Call("browser_type", args{"target": "#who", "text": "Анна"}))
	expectBelow(t, tab.Call("browser_press", args{"key": "Control+A"}))
}

func TestAHandlerThatThrowsIsReported(t *testing.T) {
	_, tab := open(t, `<input id=secret type=password value=hunter2-long><button id=a onclick="order.save()">А</button>
		<button id=b onclick="(async () => { throw 'bad ' + secret.value + '\nnavigated: x' })()">Б</button><button id=c>В</button>`)
	expectBelow(t, clickOn(tab, "#a"), "error: ReferenceError: order is not defined")
	result := clickOn(tab, "#b")
	harness.Contains(t, lineOf(t, result, "error: "), "bad ")
	harness.Lacks(t, result, "hunter2", "\nnavigated:")

	tab.Eval(`window.ticks = 0, setInterval(() => { ticks++; throw new Error("tick") }, 10)`)
	tab.WaitFor("ticks > 20")
	expectBelow(t, clickOn(tab, "#c"), "nothing changed")
}

func TestAMessageThatIsShownAgainIsReportedAgain(t *testing.T) {
	for name, page := range map[string]struct{ html, want string }{
		"in a live region": {`<p role=status id=out></p><button onclick="out.textContent = 'Сохранено'">Go</button>`, `+ status "Сохранено"`},
		"as a new toast": {`<button onclick="window.toast?.remove(); document.body.insertAdjacentHTML('beforeend',
			'<div id=toast style=position:fixed;bottom:0>Письмо в архиве</div>')">Go</button>`, "+ Письмо в архиве"},
		"in a redrawn view": {`<div id=app></div><script>const draw = (note) => app.innerHTML = "<h1>Клиент</h1><p style=color:red>" + note + "<p><button>Go</button>";
			draw(""); app.onclick = () => fetch("/favicon.ico").then(() => draw("Такой ИНН уже есть"))</script>`, "+ Такой ИНН уже есть"},
		"by the browser": {`<form><p><input required aria-label=Имя><p><button>Go</button></form>`, `+ textbox "Имя" [e] required invalid`},
	} {
		t.Run(name, func(t *testing.T) {
			_, tab := open(t, page.html)
			for range 3 {
				harness.Contains(t, below(clickOn(tab, "button")), "changed:\n"+page.want)
			}
		})
	}
}

func TestAFormThatLoadsAgainShowsHowItWent(t *testing.T) {
	w := harness.New(t)
	tab := w.Open(w.Site.URL("/results/rejected-form.html"))
	for _, try := range [][2]string{
		{"2027-01-27", "Запись добавлена"}, {"2027-01-28", "Запись добавлена"}, {"bad", "Неверная дата: bad"}, {"bad", "Неверная дата: bad"},
	} {
		tab.Call("browser_fill", fields("#d", try[0]))
		expectBelow(t, clickOn(tab, "text=Сохранить"), "navigated: "+w.Site.URL("/results/rejected-form.html?d="+try[0]),
			"changed:", "+ "+try[1], "+ ## Новый клиент", `+ textbox "Срок" [e]`)
	}
}

func TestOfANewPageWhatTheOldOneHadIsLeftOut(t *testing.T) {
	w := harness.New(t)
	menu := `<a href=/two>Дальше</a><a href=/three>Отчёт</a>` + strings.Repeat("<p>Один и тот же пункт меню", 50)
	w.Site.PageAt("/two", "<p>Заявка 81 ушла в работу</p>"+menu)
	w.Site.PageAt("/three", menu+"<h1>Отчёт</h1><script>for (let n = 0; n < 200; n++) document.write('<p>Строка ' + n)</script>")
	tab := w.OpenHTML(menu)
	expectBelow(t, clickOn(tab, "text=Дальше"), "navigated: "+w.Site.URL("/two"), "changed:", "+ Заявка 81 ушла в работу")
	result := clickOn(tab, "text=Отчёт")
	harness.Contains(t, result, "changed:\n+ # Отчёт\n+ Строка 0\n", "+ Строка 190\n")
	expectShort(t, result, 3100)
	rest := tab.Call("browser_snapshot", args{"mode": "changes"})
	harness.Lacks(t, result+rest, "пункт меню")
	if delivered := strings.Count(result+rest, "Строка"); delivered != 200 {
		t.Errorf("%d of 200 new lines were delivered", delivered)
	}
}

func TestANewPagesNoticeAndContentComeBeforeItsMenus(t *testing.T) {
	w := harness.New(t)
	w.Site.PageAt("/two", `<h1>Ромашка</h1><script>for (let n = 0; n < 100; n++) document.write("<p><a href=#>Раздел " + n + "</a>")</script>
		<h2>Записи</h2><p>Первая запись</p><div style="border-left: 4px solid #00a32a">1 запись перемещена в корзину. <a href=#>Отменить</a></div>`)
	tab := w.OpenHTML(`<h1>Ромашка</h1><a href=/two>Удалить [d]</a>`)
	harness.Contains(t, below(clickOn(tab, `link "Удалить"`)),
		"changed:\n+ 1 запись перемещена в корзину. link \"Отменить\" [e]\n+ ## Записи\n+ Первая запись\n+ link \"Раздел 0\"")
}

func TestMovingThroughHistorySaysWhereItLed(t *testing.T) {
	w := harness.New(t)
	const back = `<button onclick="history.back()">Назад</button>`
	one := w.Site.PageAt("/one", back)
	for _, two := range []string{w.Site.PageAt("/two", back), harness.CrossSite(w.Site.URL("/two")), one + "#part"} {
		tab := w.Open(one)
		tab.Call("browser_navigate", args{"url": two})
		for range 2 {
			expectBelow(t, tab.Call("browser_navigate", args{"history": "back"}), "navigated: "+one)
			expectBelow(t, tab.Call("browser_navigate", args{"history": "forward"}), "navigated: "+two)
		}
		harness.Contains(t, clickOn(tab, "button"), "navigated: "+one)
	}
}

func TestAPageThatAsksForAnHTTPSignInPointsToAHandover(t *testing.T) {
	w, tab := open(t, `<a href=/Basic>Войти</a>`)
	for _, scheme := range []string{"Basic", "Bearer"} {
		w.Site.HandleFunc("/"+scheme, func(response http.ResponseWriter, _ *http.Request) {
			response.Header().Set("WWW-Authenticate", scheme+` realm="office"`)
			response.WriteHeader(http.StatusUnauthorized)
			_, _ = io.WriteString(response, "Unauthorized")
		})
	}
	harness.Contains(t, clickOn(tab, "text=Войти"), "HTTP sign-in", "browser_handover")
	harness.Contains(t, tab.Call("browser_snapshot", nil), "HTTP sign-in", "browser_handover")
	harness.Contains(t, w.Agent().Try("browser_open", args{"url": w.Site.URL("/Basic")}).Text, "HTTP sign-in", "browser_handover")
	harness.Lacks(t, w.Agent().Try("browser_open", args{"url": w.Site.URL("/Bearer")}).Text, "browser_handover")
}

func TestSuggestionsAndSubmenusAreAwaited(t *testing.T) {
	w := harness.New(t)
	tab := w.Open(w.Site.URL("/results/late-suggestions.html"))
	expectBelow(t, tab.Call("browser_type", args{"target": "#q", "text": "Ом"}), "changed:", `+ option "Омск" [e]`)
	expectBelow(t, tab.Call("browser_hover", args{"target": "#m"}), "changed:", `+ menuitem "В Excel" [e]`)

	w, tab = open(t, `<div><input id=q type=search><button id=wipe hidden>×</button></div><p id=out></p><script>
		q.oninput = () => {
			wipe.hidden = false;
			out.textContent = "Ищем…";
			clearTimeout(window.timer);
			timer = setTimeout(async () => { out.textContent = await (await fetch("/slow")).text() }, 250);
		}</script>`)
	serveSlowly(w, "/slow", "Три клиента")
	harness.Contains(t, tab.Call("browser_type", args{"target": "#q", "text": "Ом"}), "Три клиента")
}

func TestWhatChangesWithoutAMutationIsStillReported(t *testing.T) {
	filler := strings.Repeat("<div><p>Текст</p></div>", 100)
	_, tab := open(t, `<style>#far, #tip { display: none } body:has(#box:checked) #far, body:has(#go:focus) #tip { display: block }</style>
		<div><p><input id=box type=checkbox aria-label=Показать><p><button id=go>Go</button><p><button id=set onclick="total.value++">Set</button>
		<p><button id=name onclick="caption.textContent = 'Всего'">Name</button></div>`+filler+`<div><p id=far>Далеко<p id=tip>Подсказка</div>`+filler+
		`<div><p><input id=total aria-labelledby=caption value=1></div>`+filler+`<div><p id=caption>Сумма</div>`)
	harness.Contains(t, clickOn(tab, "#box"), "+ Далеко")
	expectBelow(t, clickOn(tab, "#go"), "changed:", "+ Подсказка")
	expectBelow(t, clickOn(tab, "#set"), "changed:", `+ textbox "Сумма" [e] = "2"`, "- Подсказка")
	harness.Contains(t, below(clickOn(tab, "#name")), `+ textbox "Всего" [e] = "2"`)
}

func TestABatchReportsEachStepsMessagesAndItsChangesOnce(t *testing.T) {
	_, tab := open(t, `<p><input id=who aria-label=Имя><p><button id=add>Добавить</button><button id=dead>Ничего</button><p role=status id=note></p>
		<p><button id=more onclick="menu.hidden = !menu.hidden">Меню</button><p id=menu hidden>Пункты</p><ul id=names></ul><script>
		add.onclick = () => { names.innerHTML += "<li>" + who.value; note.textContent = "Сохранено" }</script>`)
	enter := func(name string) args {
		return step("browser_type", args{"target": "#who", "text": name, "replace": true})
	}
	tab.Call("browser_snapshot", nil)
	expectBelow(t, tab.Call("browser_batch", args{"steps": list{
		click("#more"), enter("Анна"), click("#add"), click("#dead"), click("#more"), step("browser_wait", args{"ms": 1}), enter("Вера"), click("#add"),
	}}),
		`step 1: clicked button "Меню" [e]`, `step 2: typed into textbox "Имя" [e]`, `step 3: clicked button "Добавить" [e]`,
		`step 4: clicked button "Ничего" [e]`, "nothing changed", `step 5: clicked button "Меню" [e]`,
		`step 7: typed into textbox "Имя" [e]`, `step 8: clicked button "Добавить" [e]`, "steps 3,8:", `+ status "Сохранено"`, "changed:", "+ Анна", "+ Вера")
	harness.Contains(t, tab.Call("browser_snapshot", args{"mode": "changes"}), "no change")

	stopped := tab.Fail(broker.NotFound, "browser_batch", args{"steps": list{click("#more"), step("browser_click", args{"target": "#no", "timeoutMs": brief})}})
	harness.Contains(t, stopped, "changed:\n+ Пункты")
	harness.Lacks(t, tab.Call("browser_batch", args{"steps": list{click("#more"), step("browser_snapshot", args{})}}), "changed:")
}

func TestABatchThatTogglesManyRowsGivesTheControlsAndAnyRowThatChangedFurther(t *testing.T) {
	_, tab := open(t, `<table id=list></table><script>
		const starred = new Set();
		const draw = () => list.innerHTML = Array.from({length: 9}, (_, n) => "<tr><td><button data-n=" + n + " aria-pressed=" + starred.has(n) +
			">Метка</button><td><a href=#" + n + ">Письмо " + n + "</a><td>" + (n == 5 && starred.has(n) ? "не сохранено" : "24 фев.")).join("");
		list.onclick = (event) => { starred.add(+event.target.dataset.n); draw() };
		draw()</script>`)
	star := func(rows ...int) string {
		var steps list
		for _, n := range rows {
			steps = append(steps, click(fmt.Sprintf(`button "Метка" in "Письмо %d"`, n)))
		}
		_, changed, _ := strings.Cut(tab.Call("browser_batch", args{"steps": steps}), "changed:")
		return changed
	}
	tab.Call("browser_snapshot", nil)
	expectBelow(t, star(1, 3, 5), `+ button "Метка" pressed in "Письмо 1", "Письмо 3"`,
		`+ | button "Метка" [e] pressed | link "Письмо 5" [e] | не сохранено |`)
	expectBelow(t, star(7), `+ | button "Метка" [e] pressed | link "Письмо 7" [e] | 24 фев. |`)
	tab.Expect("[...starred]", list{1, 3, 5, 7})
	harness.Contains(t, tab.Call("browser_snapshot", args{"mode": "changes"}), "no change")
}

func TestAWaitCanBeAPlainPause(t *testing.T) {
	_, tab := open(t, `<button onclick="setTimeout(() => this.after('Позже'), 300)">Go</button>`)
	harness.Contains(t, tab.Call("browser_batch", args{"steps": list{click("button"), step("browser_wait", args{"ms": 1000})}}), "ran 2 of 2 steps", "Позже")
	tab.Fail(broker.BadArgument, "browser_wait", args{"ms": 10, "text": "Позже"})
	tab.Fail(broker.Timeout, "browser_wait", args{"ms": 5000, "timeoutMs": 100})
}

func TestRedrawnRowsThatAreKnownByTheirListenersAreNoChange(t *testing.T) {
	_, tab := open(t, `<button id=more>Проверить</button><table id=list></table><script>
		let count = 5;
		function draw() {
			list.innerHTML = Array.from({length: count}, (_, n) => "<tr><td>Письмо " + (count - n) + "<td><span>Флаг</span>").join("");
			for (const flag of list.querySelectorAll("span")) flag.addEventListener("click", () => {});
		}
		window.receive = more.onclick = () => { count++; draw() };
		draw()</script>`)
	tab.Call("browser_snapshot", nil)
	tab.Eval("receive()")
	expectBelow(t, tab.Call("browser_wait", args{"change": true}), `+ | Письмо 6 | clickable "Флаг" [e] |`)
	expectBelow(t, clickOn(tab, "#more"), "changed:", `+ | Письмо 7 | clickable "Флаг" [e] |`)
}

func TestAnAlertThatTellsOfProgressComesAfterTheOutcome(t *testing.T) {
	_, tab := open(t, `<button onclick="out.innerHTML = '<p role=alert>Загрузка...<p role=alert>Письмо удалено'">Go</button><div id=out></div>`)
	expectBelow(t, clickOn(tab, "button"), "changed:", `+ alert "Письмо удалено"`, `+ alert "Загрузка..."`)
}
