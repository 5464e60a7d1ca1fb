package identity

import (
	"fmt"
	"testing"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/e2e/harness"
)

// table shows `data`, whose cells are HTML, and notes in `gone` the index of each row that is deleted.
// Its rows are reused, as in a list keyed by index, or else drawn anew.
func table(data string, redraw bool) string {
	return `<table id=t></table><script>
	gone = []; data = ` + data + `;
	function draw() {
		while (t.rows.length > (` + harness.JSON(redraw) + ` ? 0 : data.length)) t.deleteRow(-1);
		data.forEach((record, i) => {
			let row = t.rows[i];
			if (!row) {
				row = t.insertRow();
				row.innerHTML = "<td>".repeat(record.length) + "<td><button>Удалить</button>";
				row.querySelector("button").onclick = () => { gone.push(data.splice(i, 1)[0].join()); draw(); };
			}
			record.forEach((html, j) => {
				const cell = row.cells[j];
				if (html[0] === "=") (cell.firstChild ?? cell.appendChild(document.createElement("input"))).value = html.slice(1);
				else if (cell.html !== html) cell.innerHTML = cell.html = html;
			});
		});
	}
	draw();</script>`
}

func eachWayOfDrawing(t *testing.T, test func(t *testing.T, redraw bool)) {
	t.Run("reused", func(t *testing.T) { test(t, false) })
	t.Run("redrawn", func(t *testing.T) { test(t, true) })
}

func TestARefDoesNotFollowItsRowToAnotherRecord(t *testing.T) {
	for name, c := range map[string]struct{ data, change string }{
		"the next page": {
			`[["Счёт 81", "ООО Ромашка", "Новый"], ["Счёт 82", "ИП Иванов", "Новый"]]`,
			`data = [["Счёт 91", "ООО Ромашка", "Новый"], ["Счёт 92", "ПАО Луч", "Новый"]]`,
		},
		"one digit":           {`[["Ромашка", "Счёт 81"], ["Луч", "Счёт 82"]]`, `data[0][1] = "Счёт 91"`},
		"a bare number first": {`[["81", "Ромашка"], ["82", "Луч"]]`, `data[0][0] = "91"`},
		"a bare number, on the next page": {
			`[["Ромашка", "81"], ["Луч", "82"]]`, `data = [["Ромашка", "91"], ["Вектор", "92"]]`,
		},
		"a value":              {`[["=Болт", "=10"], ["=Гайка", "=20"]]`, `data[0][0] = "=Шайба"`},
		"only an amount":       {`[["Болт", "10"], ["Болт", "20"]]`, `data.shift()`},
		"numbered lines":       {`[["Позиция 1", "=Болт"], ["Позиция 2", "=Гайка"]]`, `data[0][1] = "=Винт"`},
		"a value beside words": {`[["Ромашка", "=Болт"], ["Луч", "=Гайка"]]`, `data[0][1] = "=Винт"`},
		"a link":               {`[["<a href=/d/1>Акт</a>"], ["<a href=/d/2>Акт</a>"]]`, `data[0][0] = "<a href=/d/3>Акт</a>"`},
		"a picture":            {`[["<img src=/a.png>"], ["<img src=/b.png>"]]`, `data[0][0] = "<img src=/c.png>"`},
		"one word more":        {`[["Болт", ""], ["Болт", "срочно"]]`, `data.shift()`},
		"rows that match":      {`[["Болт"], ["Болт"], ["Гайка"]]`, `data.shift()`},
	} {
		t.Run(name, func(t *testing.T) {
			eachWayOfDrawing(t, func(t *testing.T, redraw bool) {
				tab := harness.New(t).OpenHTML(table(c.data, redraw))
				ref := tab.Ref("button", "Удалить")
				tab.Eval(c.change + "; draw()")
				tab.Fail(broker.StaleRef, "browser_click", click(ref))
				tab.Expect("gone", []string{})
			})
		})
	}
}

func TestARefStaysStaleAfterTheShiftWasReported(t *testing.T) {
	tab := harness.New(t).OpenHTML(table(`[["=Болт", "=10"], ["=Гайка", "=20"], ["=Шайба", "=30"], ["=Винт", "=40"]]`, false))
	seen := tab.Call("browser_snapshot", nil)
	bolt, nut := refAfter(t, seen, "Болт", "Удалить"), refAfter(t, seen, "Гайка", "Удалить")
	tab.Call("browser_click", click(bolt))
	tab.Call("browser_snapshot", nil)
	tab.Fail(broker.StaleRef, "browser_click", click(bolt))
	refusal := tab.Fail(broker.StaleRef, "browser_click", click(nut))
	harness.Contains(t, refusal, `beside "Шайба 30"`)
	tab.Call("browser_click", click(refAfter(t, refusal, "It is now")))
	tab.Expect("gone", []string{"=Болт,=10", "=Шайба,=30"})

	tab.Eval(`data = [["=Болт", "=10"], ["=Гайка", "=20"]]; draw()`)
	tab.Fail(broker.StaleRef, "browser_click", click(nut))
}

func TestAButtonThatNowMeansSomethingElseIsStale(t *testing.T) {
	const button = `<button id=b onclick="hits++">Удалить</button>`
	for name, c := range map[string]struct{ page, change, now string }{
		"another route":   {`<h1 id=h>Клиент Анна</h1>` + button, `history.pushState(0, "", "/clients/8"); h.textContent = "Клиент Борис"`, `under "Клиент Борис"`},
		"only the path":   {`<h1>Клиент</h1>` + button, `history.pushState(0, "", "/clients/8")`, `"Удалить"`},
		"only an id":      {`<h1>Клиент</h1>` + button, `history.pushState(0, "", "?client_id=8")`, `"Удалить"`},
		"only a heading":  {`<header><h1 id=h>Счёт 81</h1></header><main><p>` + button, `h.textContent = "Счёт 82"`, `under "Счёт 82"`},
		"its label":       {button, `b.textContent = "Удалить счёт"`, `button "Удалить счёт"`},
		"a lone card":     {`<div><b id=h>Анна</b><div>` + button, `h.textContent = "Борис"`, `under "Борис"`},
		"a question":      {`<dialog open><h2>Вопрос</h2><p id=h>Удалить счёт 81?</p>` + button, `h.textContent = "Удалить счёт 82?"`, `"Удалить"`},
		"the outer group": {`<ul><li><b id=h>Анна</b><ul><li>Телефон ` + button, `h.textContent = "Борис"`, `"Удалить"`},
		"a row's menu":    {`<table><tr><td id=h>Анна<td><ul><li>` + button, `h.textContent = "Борис"`, `beside "Борис"`},
	} {
		t.Run(name, func(t *testing.T) {
			tab := harness.New(t).OpenHTML(`<script>hits = 0</script>` + c.page)
			ref := tab.Ref("button", "Удалить")
			tab.Eval(c.change)
			refusal := tab.Fail(broker.StaleRef, "browser_click", click(ref))
			harness.Contains(t, refusal, c.now)
			tab.Expect("hits", 0)
			tab.Call("browser_click", click(refAfter(t, refusal, "It is now")))
			tab.Expect("hits", 1)
		})
	}
}

func TestARefOutlastsClocksCountersAndNewNeighbours(t *testing.T) {
	eachWayOfDrawing(t, func(t *testing.T, redraw bool) {
		tab := harness.New(t).OpenHTML(`<h1 id=h>Входящие (3)</h1>` +
			table(`[["Счёт 81", "12:00:59", "только что", "Просмотров: 9", "3", "1 ответ", ""], ["Счёт 82", "12:00:59", "вчера", "Просмотров: 2", "3", "", ""]]`, redraw))
		ref := tab.Ref("button", "Удалить")
		tab.Eval(`data[0] = ["Счёт 81", "12:01:00", "1 минуту назад", "Просмотров: 10", "4", "2 ответа", "срочно"];
			data.push(["Счёт 83", "", "", "", "", "", ""]); h.textContent = "Входящие (4)"; history.replaceState(0, "", "?q=1#top"); draw()`)
		tab.Call("browser_click", click(ref))
		tab.Expect("gone.map((row) => row.slice(0, 7))", []string{"Счёт 81"})
	})
}

func TestANumberThatKeepsChangingIsACounterOnlyWhereWordsTellTheRowsApart(t *testing.T) {
	w := harness.New(t)
	for last, wanted := range map[string]string{"Склад 3": "clicked", "Склад 2": "stale_ref"} {
		tab := w.OpenHTML(table(`[["Склад 1", "Заявка 1"], ["Склад 2", "Заявка 20"], ["`+last+`", "Заявка 30"]]`, false))
		next := func() { tab.Eval(`data[0][1] = "Заявка " + (+data[0][1].slice(7) + 1), draw()`) }
		tab.Call("browser_snapshot", nil)
		for range 4 {
			next()
		}
		ref := tab.Ref("button", "Удалить")
		next()
		harness.Contains(t, tab.Try("browser_click", click(ref)).Text, wanted)
		tab.Expect("gone.length > 0", wanted == "clicked")
	}
}

func TestARefOutlastsTheClientsOwnEditInARowKnownByItsPicture(t *testing.T) {
	eachWayOfDrawing(t, func(t *testing.T, redraw bool) {
		tab := harness.New(t).OpenHTML(table(`["a", "b", "c"].map((name) => ["<img src=" + name + ".png>", "Фото", "<i role=button>Отметить</i>"])`, redraw) +
			`<script>t.onclick = ({target}) => { if (target.role) { data[0][2] = "<i role=button>Снять</i>"; draw(); } }</script>`)
		seen := tab.Call("browser_snapshot", nil)
		tab.Call("browser_click", click(refAfter(t, seen, "Отметить")))
		tab.Call("browser_click", click(refAfter(t, seen, "Удалить")))
		tab.Expect(`gone.map((row) => row.includes("a.png"))`, []bool{true})
	})
}

func TestARefOutlastsTheClientsOwnEdits(t *testing.T) {
	eachWayOfDrawing(t, func(t *testing.T, redraw bool) {
		tab := harness.New(t).OpenHTML(table(`[["=Болт", "=10", "100", "Новый", "<i role=button>Оплатить</i>"], ["=Гайка", "=20", "200", "Новый", "<i role=button>Оплатить</i>"]]`, redraw) + `<script>
			t.onchange = ({target}) => { const row = data[target.closest("tr").rowIndex]; row[target.parentNode.cellIndex] = "=" + target.value; row[2] = row[1].slice(1) + "0"; setTimeout(draw); };
			t.onclick = ({target}) => { if (target.role) { data[0][3] = "Оплачен"; data[0][4] = "<i role=button>Вернуть</i>"; draw(); } };
		</script>`)
		seen := tab.Call("browser_snapshot", nil)
		name, amount := refAfter(t, seen, "textbox"), refAfter(t, seen, "Болт")
		tab.Call("browser_fill", args{"fields": []args{{"target": name, "value": "Винт"}}})
		tab.Call("browser_fill", args{"fields": []args{{"target": amount, "value": "7"}}})
		tab.Call("browser_click", click(refAfter(t, seen, "Оплатить")))
		tab.Call("browser_click", click(refAfter(t, seen, "Удалить")))
		tab.Expect("gone", []string{"=Винт,=7,70,Оплачен,<i role=button>Вернуть</i>"})
	})
}

func TestAFormsRefsOutlastItsValuesAndMessages(t *testing.T) {
	tab := harness.New(t).OpenHTML(`<nav><button onclick="hits++">Меню</button></nav><h1>Новый клиент</h1><form id=f onsubmit="sent.push(a.value + b.value); reset(); return false">
		<div class=field><label for=a>Имя</label><input id=a><small id=e>Обязательно</small></div>
		<div class=field><label for=b>Город</label><input id=b></div>
		<button onclick="textContent = 'Сохранить ещё'">Сохранить</button></form><script>sent = []; hits = 0</script>`)
	seen := tab.Call("browser_snapshot", nil)
	for _, name := range []string{"Анна", "Борис"} {
		tab.Call("browser_fill", args{"fields": []args{{"target": refAfter(t, seen, `"Имя"`), "value": name}, {"target": refAfter(t, seen, `"Город"`), "value": "Уфа"}}})
		tab.Call("browser_click", click(refAfter(t, seen, `"Сохранить"`)))
		tab.Eval(`e.textContent = "Слишком коротко"; b.value = "Тула"`)
	}
	tab.Expect("sent", []string{"АннаУфа", "БорисУфа"})
	tab.Eval(`history.pushState(0, "", "/clients/8")`)
	tab.Fail(broker.StaleRef, "browser_type", args{"target": refAfter(t, seen, `"Имя"`), "text": "Вера"})
	tab.Call("browser_click", click(refAfter(t, seen, `"Меню"`)))
	tab.Expect("hits", 1)
}

func TestRefsSurviveARedrawOfTheWholePage(t *testing.T) {
	tab := harness.New(t).OpenHTML(`<div id=app></div><script>
		starred = new Set();
		const many = (length, html) => Array.from({length}, (_, i) => html(i)).join("");
		function draw() {
			app.innerHTML = "<nav>" + many(40, (i) => "<div><button>Папка номер " + i + "</button></div>") + "</nav>" + many(20, (i) =>
				"<div class=row style='display:flex;gap:9px'><input type=checkbox><button data-i=" + i + ">" + (starred.has(i) ? "★" : "☆") +
				"</button><div>Автор " + i + "</div><div>Письмо " + i + "</div><div>24 фев.</div></div>");
		}
		app.onclick = ({target: {dataset: {i}}}) => { if (i) { starred.delete(+i) || starred.add(+i); draw(); } };
		draw();</script>`)
	seen := tab.Call("browser_snapshot", nil)
	seventh, ninth := refAfter(t, seen, "Письмо 6", "☆"), refAfter(t, seen, "Письмо 8", "☆")
	harness.Lacks(t, tab.Call("browser_click", click(seventh)), "Папка", "Письмо 8")
	tab.Call("browser_click", click(ninth))
	tab.Expect("[...starred]", []int{7, 9})
	tab.Call("browser_click", click(seventh))
	tab.Call("browser_click", click(ninth))
	tab.Expect("[...starred]", []int{})
	if again := tab.Call("browser_snapshot", nil); again != seen {
		t.Errorf("the same page has other refs now:\n%s", again)
	}
}

func TestARefDoesNotPassInDoubt(t *testing.T) {
	const save = `<p><button onclick="hits++">Сохранить</button></p>`
	for name, c := range map[string]struct{ page, change string }{
		"two are drawn":            {save, `app.innerHTML += app.innerHTML`},
		"one of two is left":       {save + save, `app.innerHTML = app.lastChild.outerHTML`},
		"the other one was there":  {save + `<section hidden>` + save, `app.firstChild.remove(); app.firstChild.hidden = false`},
		"under another heading":    {`<h2>Анна</h2>` + save, `app.innerHTML = app.innerHTML.replace("Анна", "Борис")`},
		"in another part of it":    {save, `app.innerHTML = "<aside>" + app.innerHTML`},
		"with a label that is new": {save, `app.innerHTML = app.innerHTML.replace("Сохранить", "Сохранить всё")`},
	} {
		t.Run(name, func(t *testing.T) {
			tab := harness.New(t).OpenHTML(`<script>hits = 0</script><div id=app>` + c.page)
			ref := tab.Ref("button", "Сохранить")
			tab.Eval(c.change)
			tab.Fail(broker.StaleRef, "browser_click", click(ref))
			tab.Expect("hits", 0)
		})
	}
}

func TestTheRefOfOneRowsQuestionDoesNotAnswerAnothers(t *testing.T) {
	tab := harness.New(t).OpenHTML(`<ul><li>Анна <button>Удалить</button><li>Борис <button>Удалить</button></ul><div id=layer></div><script>
		hits = 0;
		document.querySelector("ul").onclick = () => layer.innerHTML = "<div role=dialog>Точно? <button onclick=hits++>Да</button></div>";
	</script>`)
	seen := tab.Call("browser_snapshot", nil)
	yes := refAfter(t, tab.Call("browser_click", click(refAfter(t, seen, "Анна"))), `"Да"`)
	tab.Call("browser_click", click(refAfter(t, seen, "Борис")))
	tab.Fail(broker.StaleRef, "browser_click", click(yes))
	tab.Expect("hits", 0)
}

func TestOldViewsCanBeCollected(t *testing.T) {
	tab := harness.New(t).OpenHTML(`<div id=v></div><script>
		views = [];
		function draw() {
			v.innerHTML = "<section><button onclick=draw()>Далее</button><table>" +
				Array.from({length: 500}, (_, i) => "<tr><td>Счёт " + views.length + "-" + i + "<td>1<td>2<td><a href=#>3</a>").join("");
			views.push(new WeakRef(v.firstChild));
		}
		draw();</script>`)
	tab.Call("browser_snapshot", nil)
	for range 12 {
		tab.Call("browser_click", click("text=Далее"))
	}
	// A click's guard holds its element for a second more, against input that is still in the queue.
	harness.Eventually(t, func() error {
		tab.CDP("HeapProfiler.collectGarbage", nil, nil)
		if kept := tab.Eval(`[...views.keys()].filter((n) => views[n].deref())`).([]any); len(kept) > 3 {
			return fmt.Errorf("of 13 views, these are still in memory: %v", kept)
		}
		return nil
	})
}

func TestAnEditorsRefsOutlastItsAutosave(t *testing.T) {
	w := harness.New(t)
	tab := w.Open(w.Site.PageAt("/posts/new", `<div><button>Отменить</button> <span id=s>Черновик</span> <button onclick="hits++">Опубликовать</button></div><script>hits = 0</script>`))
	ref := tab.Ref("button", "Опубликовать")
	tab.Eval(`s.textContent = "Сохранено"; history.replaceState(0, "", "/posts/7")`)
	tab.Call("browser_click", click(ref))
	tab.Eval(`history.replaceState(0, "", "/posts/8")`)
	tab.Fail(broker.StaleRef, "browser_click", click(ref))
	tab.Expect("hits", 1)
}

func TestAFoldersRefOutlastsItsCountAndItsPane(t *testing.T) {
	const pane = `<div style="height:100vh;float:left"><p class=news>Онлайн</p><ul><li role=treeitem onclick="hits++">Входящие <span class=count>9</span><li role=treeitem>Спам</ul></div>`
	tab := harness.New(t).OpenHTML(pane + pane + `<script>hits = 0</script>`)
	ref := tab.Ref("treeitem", "Входящие 9")
	tab.Eval(`document.querySelector(".count").textContent = 10; document.querySelector(".news").textContent = "Нет связи"`)
	tab.Call("browser_click", click(ref))
	tab.Expect("hits", 1)
}

func TestAFieldThatIsReusedOnItsFocusOrKeyGetsNoText(t *testing.T) {
	for event, code := range map[string]broker.Code{"focusin": broker.StaleRef, "keydown": broker.NotActionable} {
		tab := harness.New(t).OpenHTML(table(`[["=Болт", "="], ["=Гайка", "="]]`, false) + `<script>
			typed = 0; t.oninput = () => typed++;
			t.addEventListener("` + event + `", () => { data.reverse(); draw(); }, {once: true});</script>`)
		tab.Fail(code, "browser_type", args{"target": refAfter(t, tab.Call("browser_snapshot", nil), "Болт"), "text": "15"})
		tab.Expect("typed", 0)
	}
}

func TestAFieldThatChangesItsLookOnFocusStaysItself(t *testing.T) {
	tab := harness.New(t).OpenHTML(`<p><input id=a placeholder=Имя onfocus="placeholder = ''"><p><input id=b onfocus="value ||= '+7 '"><p><input>`)
	seen := tab.Call("browser_snapshot", nil)
	tab.Call("browser_type", args{"target": refAfter(t, seen, "Имя"), "text": "Анна"})
	tab.Call("browser_type", args{"target": refAfter(t, seen, "Имя", "textbox"), "text": "917"})
	tab.Expect("[a.value, b.value]", []string{"Анна", "+7 917"})
}

func TestACellThatHoldsOnlyAFieldIsNotTakenForItsRow(t *testing.T) {
	const rest = `></span><span><input aria-label=Вес value=10></span>`
	tab := harness.New(t).OpenHTML("<ul><li><span><input value=Болт" + rest + "<li><span><input value=Гайка" + rest)
	ref := tab.Ref("textbox", "Вес")
	tab.Eval(`document.querySelector("input").value = "Винт"`)
	tab.Fail(broker.StaleRef, "browser_type", args{"target": ref, "text": "5"})
}
