package reading

import (
	"fmt"
	"strings"
	"testing"

	"yandex-browser-mcp/e2e/harness"
)

func TestARowThatIsAloneInItsGroupKeepsItsColumnsAndHeadsWhatIsFound(t *testing.T) {
	const head = "| | Заказ | Клиент | Дата | (descending) Сумма | |"
	const row = `| checkbox [e] | А-17 | Ромашка | 12.03 | | button "Правка" [e] |`
	const table = `<table><thead><tr><th></th><th>Заказ</th><th>Клиент</th><th>Дата</th><th aria-sort=descending>Сумма</th><th></th></tr></thead>
		<tbody><tr><td><input type=checkbox></td><td>А-17</td><td>Ромашка</td><td>12.03</td><td></td><td><button>Правка</button></td></tr></tbody></table>`
	grid := strings.NewReplacer("<table>", "<div role=table>", "<thead>", "<div role=rowgroup>", "<tbody>", "<div role=rowgroup>",
		"<tr>", "<div role=row style=display:flex>", "<th", "<div role=columnheader", "<td", "<div role=cell",
		"</table", "</div", "</thead", "</div", "</tbody", "</div", "</tr", "</div", "</th", "</div", "</td", "</div").Replace(table)
	w := harness.New(t)
	for _, html := range []string{table, grid} {
		tab := w.OpenHTML(html)
		same(t, plain(bodyOf(tab.Call("browser_snapshot", nil))), head+"\n"+row)
		same(t, plain(bodyOf(tab.Call("browser_find", args{"query": "ромашка"}))), head+"\n"+row)
	}
	twins := strings.Repeat(strings.Replace(table, "<table>", "<table class=orders>", 1), 2)
	same(t, plain(bodyOf(w.OpenHTML(twins).Call("browser_snapshot", nil))), strings.Join([]string{head, row, head, row}, "\n"))
}

func TestEachButtonOfABarAndEachLinkOfARowHasARef(t *testing.T) {
	tab := harness.New(t).OpenHTML(`
		<div style="cursor:pointer"><span data-do=reply>Ответить</span> <span data-do=forward>Переслать</span></div>
		<div style="cursor:pointer"><span>Иван</span> <span>Петров</span></div>
		<div id=cal><a data-do=prev title=Назад>‹</a> Март <a data-do=next title=Вперёд>›</a></div>
		<table><tr><td><span data-do=open style="cursor:pointer">INV-42</span><td>ООО Ромашка
		<tr style="cursor:pointer"><td><a data-do=other>INV-43</a><td>ООО Вектор</table>
		<script>hit = []; document.addEventListener("click", (event) => hit.push(event.target.dataset.do));
		for (const arrow of cal.children) arrow.addEventListener("click", () => {})</script>`)
	text := tab.Call("browser_snapshot", nil)
	same(t, plain(bodyOf(text)), `
clickable "Ответить" [e] clickable "Переслать" [e]
clickable "Иван Петров" [e]
clickable "‹" [e] (Назад) Март clickable "›" [e] (Вперёд)
| clickable "INV-42" [e] | ООО Ромашка |
| clickable "INV-43" [e] | ООО Вектор | clickable [e]`)
	for _, name := range []string{"Переслать", "›", "INV-42", "INV-43"} {
		tab.Call("browser_click", args{"target": harness.Ref(t, text, "clickable", name)})
	}
	tab.Expect("hit", []string{"forward", "next", "open", "other"})
}

func TestAMenuTriggerHasARefWhetherItsMenuIsClosedOrOpen(t *testing.T) {
	w := harness.New(t)
	for _, menu := range []struct{ trigger, list, item string }{
		{`role=menu tabindex=0`, ``, `<a role=menuitem href=#e>Изменить</a>`},
		{`aria-haspopup=true tabindex=0`, `role=menu`, `<div style="cursor:pointer">Изменить</div>`},
	} {
		tab := w.OpenHTML(`<div aria-label=Действия aria-expanded=false style="width:30px" ` + menu.trigger + `>
			<svg width=20 height=20></svg><div id=m hidden style="position:absolute" ` + menu.list + `>` + menu.item + `</div></div>
			<script>onclick = () => { m.hidden = false; m.parentNode.ariaExpanded = true }</script>`)
		same(t, snapshotOf(tab, nil), `clickable "Действия" [e] collapsed`)
		tab.Call("browser_click", args{"target": tab.Ref("clickable", "Действия")})
		inOrder(t, snapshotOf(tab, nil), "clickable \"Действия\" [e] expanded focused\n", `"Изменить" [e]`)
	}
}

func TestWhatCanBeDraggedAndWhereToHaveRefs(t *testing.T) {
	tab := harness.New(t).OpenHTML(`<style>.column {min-height:40px}</style>
		<h2>Новые</h2><div class=column><div draggable=true>Счёт 1</div><div draggable=true><a href=#2>Счёт 2</a></div></div>
		<h2>Готово</h2><div class=column></div>
		<ul id=sorted><li style="touch-action:none">Один<li style="touch-action:none">Два</ul>
		<div id=zone style="height:40px">Файлы</div><div style="cursor:grab;width:20px">⠿</div>
		<script>sorted.addEventListener("mousedown", () => {}); zone.addEventListener("drop", () => {})</script>`)
	same(t, snapshotOf(tab, nil), `
## Новые
droparea [e]
clickable "Счёт 1" [e] draggable
clickable [e] draggable link "Счёт 2" [e]
## Готово
droparea [e]
droparea [e]
clickable "Один" [e] draggable
clickable "Два" [e] draggable
droparea [e]
Файлы
clickable "⠿" [e] draggable`)
}

func TestAnIconKeepsItsNameWhenItsStateChanges(t *testing.T) {
	tab := harness.New(t).OpenHTML(`<i id=s1 class=star style="display:inline-block;width:20px;height:20px" onclick="this.className = 'star starred with-animation'"></i>`)
	same(t, snapshotOf(tab, nil), `clickable [e] (star)`)
	tab.Call("browser_click", args{"target": "#s1"})
	same(t, snapshotOf(tab, nil), `clickable [e] (star starred)`)
}

func TestADrawingIsAnnouncedAndAnIconIsNot(t *testing.T) {
	tab := harness.New(t).OpenHTML(`<div><svg width=300 height=150><rect width=9 height=90 /><text y=140>Март</text></svg></div>
		<div><svg width=16 height=16><rect width=9 height=9 /></svg></div>`)
	inOrder(t, snapshotOf(tab, nil), "drawing [e]", "Март")
	if count := strings.Count(snapshotOf(tab, nil), "drawing"); count != 1 {
		t.Errorf("%d drawings, want 1", count)
	}
}

const inbox = `<style>.letter {display:flex;gap:9px;position:relative;cursor:pointer} .unread .subject {font-weight:700} .selected {background:#def}</style>
	<div class="letter unread"><input type=checkbox><div>Иван</div><div class=subject>Счёт 81</div><button>Ещё</button></div>
	<div class="letter selected"><input type=checkbox><div>Анна</div><div class=subject>Акт|7</div><button onclick="menu.hidden = false">Ещё</button>
		<div id=menu role=menu hidden style="position:absolute;top:40px"><div role=menuitem>Удалить</div></div></div>`

func TestARowOfDivsIsOneLineWithItsLook(t *testing.T) {
	const (
		unread = `| checkbox [e] | Иван | Счёт 81 | button "Ещё" [e] | bold clickable [e]`
		chosen = `| checkbox [e] | Анна | Акт\|7 | button "Ещё" [e] | selected clickable [e]`
	)
	tab := harness.New(t).OpenHTML(inbox)
	same(t, snapshotOf(tab, nil), unread+"\n"+chosen)
	same(t, plain(bodyOf(tab.Call("browser_find", args{"query": "иван"}))), unread)
	tab.Eval(`menu.hidden = false`)
	same(t, snapshotOf(tab, nil), unread+"\nmenuitem \"Удалить\" [e]\n"+chosen)
	tab.Eval(`menu.role = "status"; menu.textContent = "Готово"`)
	harness.Contains(t, snapshotOf(tab, nil), "status \"Готово\"\n| checkbox [e] | Анна |")
}

func TestFormsAndLayoutsAreNotRows(t *testing.T) {
	tab := harness.New(t).OpenHTML(`<style>.row {display:flex}</style>
		<div class=row><label for=a>Имя</label><input id=a></div><div class=row><label for=b>Город</label><input id=b></div>
		<div class=row><div style="height:300px">Меню</div><div>Письмо</div></div>`)
	same(t, snapshotOf(tab, nil), "textbox \"Имя\" [e]\ntextbox \"Город\" [e]\nМеню\nПисьмо")
}

func TestFindGivesATallCardWholeWithItsRef(t *testing.T) {
	tab := harness.New(t).OpenHTML(numbered(2, func(n int) string {
		return fmt.Sprintf(`<div class=card style="cursor:pointer;height:200px"><h4>Клиент %d</h4><p>%s</p><p>ИНН 770%d</p></div>`, n, strings.Repeat("слово ", 40), n)
	}))
	text := plain(bodyOf(tab.Call("browser_find", args{"query": "7702"})))
	inOrder(t, text, "clickable [e]", "Клиент 2", "ИНН 7702")
	harness.Lacks(t, text, "Клиент 1")
}

func TestStateThatOnlyTheLookConveysIsShown(t *testing.T) {
	tab := harness.New(t).OpenHTML(`<style>.active, .x9 {font-weight:bold} .c {display:inline-block;width:20px;height:20px;cursor:pointer}</style>
		<div onclick="for (const b of this.children) b.classList.toggle('active', b == event.target)"><button class="tab active">Открытые</button><button class=tab>Закрытые</button></div>
		<ul><li class=is-current><a href=#1>Почта</a><li><a href=#2>Диск</a></ul>
		<ul><li><a class=link href=#1>День</a><li><a class="link active" href=#2>Год</a></ul>
		<p><a class=x1 href=#1>А</a> <a class=x9 href=#2>Б</a> <a class=x1 href=#3>В</a>
		<p><span class=c style="background:red"></span><span class=c style="background:blue;outline:2px solid"></span><span class=c style="background:green"></span>
		<p><button class=not-active>Да</button><button class=btn>Нет</button>`)
	same(t, snapshotOf(tab, nil), `
button "Открытые" [e] current button "Закрытые" [e]
link "Почта" [e] current
link "Диск" [e]
link "День" [e]
link "Год" [e] current
link "А" [e] link "Б" [e] highlighted link "В" [e]
clickable [e] (red #ff0000) clickable [e] (blue #0000ff) highlighted clickable [e] (green #008000)
button "Да" [e] button "Нет" [e]`)
	tab.Call("browser_click", args{"target": "text=Закрытые"})
	harness.Contains(t, snapshotOf(tab, nil), `button "Открытые" [e] button "Закрытые" [e] current`)
}

func TestTextOfNoSizeIsHidden(t *testing.T) {
	tab := harness.New(t).OpenHTML(`<p>shown<p style="font-size:.1px">unseen<p style="scale:0">unseen<p style="transform:scale(.001)">unseen</p>
		<svg viewBox="0 0 4 1" width=80 height=20><text y=1 font-size=1>scaled</text></svg>`)
	same(t, snapshotOf(tab, nil), "shown\nscaled")
	harness.Lacks(t, tab.Call("browser_read", nil), "unseen")
}

func TestTheViewportLeavesOutWhatAnAreaClips(t *testing.T) {
	rows := numbered(100, func(n int) string { return fmt.Sprintf(`<div style="font:12px/20px serif">row %d</div>`, n) })
	tab := harness.New(t).OpenHTML(`<div id=list style="height:40px;overflow:auto">` + rows + `</div>
		<div style="display:flex;width:200px;height:200px;overflow:hidden"><p style="flex:0 0 200px">first slide<p style="flex:0 0 200px">second slide</p>
		<p style="position:fixed;top:300px">pinned</p></div><script>list.scrollTop = 200</script>`)
	same(t, snapshotOf(tab, args{"mode": "viewport"}), "scrollable [e]\nrow 11\nrow 12\nfirst slide\npinned")
}

func TestSelectedTextIsShownButNoPassword(t *testing.T) {
	tab := harness.New(t).OpenHTML(`<p>Счёт <b id=number>81</b></p><input id=city value="Нижний Тагил"><input id=secret name=password value=hunter2>`)
	harness.Lacks(t, snapshotOf(tab, nil), "selected")
	tab.Eval(`getSelection().selectAllChildren(number)`)
	harness.Contains(t, snapshotOf(tab, nil), `(selected text: "81")`)
	tab.Eval(`city.focus(); city.setSelectionRange(7, 12)`)
	harness.Contains(t, snapshotOf(tab, nil), `(selected text: "Тагил")`)
	tab.Eval(`secret.focus(); secret.select()`)
	harness.Lacks(t, snapshotOf(tab, nil), "hunter2", "selected")
}

func TestAListenerIsKnownInTheFirstSnapshotAfterANavigation(t *testing.T) {
	w := harness.New(t)
	tab := w.OpenHTML(`<p>blank</p>`)
	tab.Call("browser_navigate", args{"url": w.Site.Page(`<div id=d>Открыть</div><script>d.addEventListener("click", () => {})</script>`)})
	same(t, snapshotOf(tab, nil), `clickable "Открыть" [e]`)
}

func TestARowSaysItsTitleOnceAndHasNoResizeHandles(t *testing.T) {
	tab := harness.New(t).OpenHTML(`<table><tr><td><a href=#1 aria-label="«Итоги месяца» (открыть)">Итоги месяца</a>
		<a href=#edit aria-label="Редактировать «Итоги месяца»">Изменить</a> <a href=#x><img alt=Экспорт width=9 height=9> Экспорт</a>
		<div onclick="" style="cursor:col-resize;width:4px;height:9px"></div></table>`)
	same(t, snapshotOf(tab, nil), `| link "Итоги месяца" [e] link "Изменить" [e] link "Экспорт" [e] |`)
	tab.Call("browser_click", args{"target": `link "Итоги месяца"`})
	tab.Expect("location.hash", "#1")
	tab.Call("browser_click", args{"target": `link "Изменить" in "Итоги месяца"`})
	tab.Expect("location.hash", "#edit")
}

func TestARowWithAClosedHintIsOneLineAndAParkedPanelIsNone(t *testing.T) {
	tab := harness.New(t).OpenHTML(`<table><tr><td>Роутер<td>Да<div hidden><table><tr><td>Подсказка</table></div></table>
		<div aria-hidden=true style="position:absolute;left:-9999px"><button>À</button></div>`)
	same(t, snapshotOf(tab, nil), `| Роутер | Да |`)
}
