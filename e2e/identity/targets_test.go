package identity

import (
	"strings"
	"testing"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/e2e/harness"
)

const office = `<script>hits = []; addEventListener("click", (event) => { hits.push(event.target.closest("[id]").id); event.preventDefault(); })</script>
<p>Счёт 79 удалён</p> <button id=all>Удалить всё</button> <a id=inbox href=/in>Входящие (3)</a>
<table>
	<tr><td><input type=checkbox id=c810><td><mark>Счёт 81</mark>0<td>ООО "Луч"<td><button id=d810>Удалить</button>
	<tr><td><input type=checkbox id=c81><td>Счёт <b>81</b><td>Ромашка<td><button id=d81>Удалить</button> <button id=t81><i class="icon-trash">&nbsp;</i></button>
	<tr id=r82><td><td>Счёт 82<td>Ромашка<td>оплачен
	<tr><td><td><input value=Гайка><td>Счёт 81-2<td><button id=nut>Удалить</button>
</table>
<div><div class=card><div><b>Анна</b></div><div><span id=anna style="cursor:pointer">Позвонить</span></div></div>
<div class=card><div><b>Анна Петрова</b></div><div><span id=petrova style="cursor:pointer">Позвонить</span></div></div></div>
<h2>Заказ 7</h2><ul><li>Болт <button id=bolt7>Убрать</button></ul>
<h2>Заказ 8</h2><ul><li>Болт <button id=bolt8>Убрать</button></ul>
<fieldset><legend>Доставка</legend><label>Город * <input id=to></label></fieldset>
<div role=group aria-label=Оплата><label>Город <input id=from></label></div>`

func TestATargetCanBeSaidAsAPersonSaysIt(t *testing.T) {
	tab := harness.New(t).OpenHTML(office)
	for target, want := range map[string]string{
		`button "Удалить" in "Счёт 81"`:          "d81",
		`button "удалить" in "счет 810"`:         "d810",
		`"Удалить" in "ООО \"Луч\""`:             "d810",
		`checkbox in "Счёт 81 Ромашка"`:          "c81",
		`button "trash" in "Счёт 81"`:            "t81",
		`button in "Гайка"`:                      "nut",
		`in "Счёт 82"`:                           "r82",
		`link "Входящие"`:                        "inbox",
		`clickable "Позвонить" in "Анна"`:        "anna",
		`"Позвонить" in "Петрова"`:               "petrova",
		`button "Убрать" in "Заказ 7"`:           "bolt7",
		`button "Убрать" in "Болт" in "Заказ 8"`: "bolt8",
		`textbox "Город" in "Доставка"`:          "to",
		`textbox "Город" in "Оплата"`:            "from",
	} {
		if result := tab.Try("browser_click", click(target)); result.IsError {
			t.Errorf("%s: %s", target, result.Text)
		} else {
			tab.Expect("hits.splice(0)", []string{want})
		}
	}
	for target, code := range map[string]broker.Code{
		`button "Удалить"`:                  broker.Ambiguous,
		`button "Убрать" in "Болт"`:         broker.Ambiguous,
		`button "Удалить" in "Счёт 82"`:     broker.NotFound,
		`button "Удалить всё" in "Счёт 82"`: broker.NotFound,
		`button "Удалить" in "Счёт 8"`:      broker.NotFound,
		`button "Удалить" in "Счёт 79"`:     broker.NotFound,
		`button "Удалить" in "Счёт .*"`:     broker.NotFound,
		`button "Удал"`:                     broker.NotFound,
		`link "Удалить всё"`:                broker.NotFound,
		`button "Удалить" in ""`:            broker.BadArgument,
	} {
		tab.Fail(code, "browser_click", args{"target": target, "timeoutMs": 800})
	}
	harness.Contains(t, tab.Fail(broker.NotFound, "browser_click", args{"target": `link "всё"`, "timeoutMs": 800}), `button "Удалить всё" [e`)
	tab.Expect("hits", []string{})
}

func TestAnExactNameAndAnOpenPopupWin(t *testing.T) {
	w := harness.New(t)
	tab := w.OpenHTML(`<button id=part>Отправить <b>всем</b></button> <button id=exact>Отправить</button> <button id=page>Архив</button>
		<div id=menu role=menu hidden style="position:absolute;top:80px;background:white"><button id=item>Архив</button></div>
		<dialog id=modal><button id=asked>Да</button></dialog><iframe src="` + w.Site.Page(`<button>Да</button>`) + `"></iframe>
		<script>hits = []; onclick = (event) => hits.push(event.target.id)</script>`)
	tab.Call("browser_click", click("text=Отправить"))
	tab.Call("browser_click", click(`button "Архив"`))
	tab.Eval("menu.hidden = false")
	tab.Call("browser_click", click(`button "Архив"`))
	tab.Call("browser_click", click("text=Архив"))
	tab.Eval("modal.showModal()")
	tab.Call("browser_click", click(`button "Да"`))
	tab.Expect("hits", []string{"exact", "page", "item", "item", "asked"})
}

func TestWhatWasActedOnIsWrittenDownAfterItsPageIsGone(t *testing.T) {
	w := harness.New(t)
	tab := w.OpenHTML(office + `<input name=inn><button onclick="location = '` + w.Site.Page("Готово") + `'" id=send>Отправить</button>`)
	steps := [][2]string{
		{"#d810", `button "Удалить" in "ООО \"Луч\""`}, {"#nut", `button "Удалить" in "Гайка"`}, {"#inbox", `link "Входящие"`},
		{"#bolt8", `button "Убрать" in "Болт" in "Заказ 8"`}, {"#from", `textbox "Город"`}, {"[name=inn]", `input[name=inn]`}, {"#send", `button "Отправить"`},
	}
	for _, step := range steps {
		ref := refAfter(t, tab.Call("browser_hover", click(step[0])))
		tab.Call("browser_click", click(ref))
	}
	tab.Call("browser_wait", args{"text": "Готово"})
	saved := tab.Call("browser_routine", args{"action": "save", "name": "счета", "last": 2*len(steps) + 1})
	for _, step := range steps {
		if !strings.Contains(strings.ReplaceAll(saved, `\`, ""), strings.ReplaceAll(step[1], `\`, "")) {
			t.Errorf("%s is not written as %s", step[0], step[1])
		}
	}
}
