package widgets

import (
	"strings"
	"testing"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/e2e/harness"
)

func TestAToggleThatIsDrawnOverOrAroundItsInputIsOneControl(t *testing.T) {
	radio := func(name string) string {
		return `<label role=radio aria-checked=false><input type=radio role=presentation>` + name + ` (<a href=/view>пример</a>)</label>`
	}
	tab := harness.New(t).OpenHTML(`<style>.box { position: relative } .box * { width: 20px; height: 20px; margin: 0; cursor: pointer }
		.box input { opacity: 0 } .box span { position: absolute; left: 0; border: 1px solid }</style>
		<div class=box><input id=urgent type=checkbox aria-label=Срочно><span></span></div>
		<div role=radiogroup id=theme>` + radio("Светлая") + radio("Тёмная") + `</div>
		<script>theme.onclick = ({ target }) => { for (const one of theme.children) one.ariaChecked = one.contains(target) }</script>`)
	page := tab.Call("browser_snapshot", nil)
	if strings.Count(page, `radio "`) != 2 || strings.Contains(page, "clickable") {
		t.Errorf("want one checkbox and two radio buttons:\n%s", page)
	}
	const chosen = "[...theme.children].map((one) => one.ariaChecked)"
	tab.Call("browser_fill", fields(`radio "Тёмная (пример)"`, "true"))
	tab.Expect(chosen, list{"false", "true"})
	tab.Call("browser_fill", fields("#theme", "Светлая (пример)"))
	tab.Expect(chosen, list{"true", "false"})
}

func TestALabelThatIsTiedToNothingNamesTheFieldAfterIt(t *testing.T) {
	tab := harness.New(t).OpenHTML(`<p><label>Отделы</label><select id=s multiple><option>Склад<option>Юристы</select>
		<p><label for=gone>Сумма</label><input id=sum><p><label for=sum2>Итого</label><input id=other><input id=sum2>`)
	if page := tab.Call("browser_snapshot", nil); strings.Count(page, "Отделы") != 1 {
		t.Errorf("want the label once:\n%s", page)
	}
	tab.Call("browser_fill", fields(`listbox "Отделы"`, "Юристы", `textbox "Сумма"`, "5", `textbox "Итого"`, "7"))
	tab.Expect("[s.value, sum.value, other.value, sum2.value]", list{"Юристы", "5", "", "7"})
}

func TestAChoiceInADrawnSelectLeavesTheRefsBesideItAlone(t *testing.T) {
	tab := harness.New(t).OpenHTML(`<fieldset><legend>Письма</legend><input type=checkbox aria-label=Копия></fieldset>
		<fieldset><legend>Вид</legend><select id=kept hidden><option>Никогда<option>Всегда</select>
			<div><span id=shown role=combobox aria-label=Подчёркивать tabindex=0 onclick="options.hidden = false">Никогда</span></div>
			<div id=options role=listbox hidden style="position:absolute;background:white"><div role=option>Никогда</div><div role=option>Всегда</div></div>
			<input type=hidden id=code value=never><input type=checkbox id=c><label for=c>Скрытые</label></fieldset>
		<script>options.onclick = ({ target }) => { kept.value = shown.textContent = target.textContent; code.value = "always"; options.hidden = true }</script>`)
	page := tab.Call("browser_snapshot", nil)
	tab.Call("browser_fill", fields("#shown", "Всегда", harness.Ref(t, page, "checkbox", "Скрытые"), "true"))
	tab.Expect("[kept.value, c.checked]", list{"Всегда", true})
}

func TestADateGoesIntoTheInputThatItsCaptionGivesWayTo(t *testing.T) {
	tab := harness.New(t).OpenHTML(`<div style="width:150px"><div id=handle style="cursor:pointer">Дата не выбрана</div><input id=day placeholder=ДД.ММ.ГГГГ hidden></div>
		<div><span id=trash style="cursor:pointer" onclick="remove()">Удалить</span><input hidden></div>
		<script>handle.onmousedown = () => { handle.hidden = true; day.hidden = false; day.focus(); return false };
		day.onblur = () => { handle.textContent = day.value; handle.hidden = false; day.hidden = true }</script>`)
	tab.Call("browser_fill", fields("#handle", "2027-04-03"))
	tab.Fail(broker.BadArgument, "browser_fill", fields("#trash", "2027-04-03"))
	tab.Expect("[handle.innerText, trash.isConnected]", list{"03.04.2027", true})
}

func TestAControlThatGivesWayToItsInputOnThePressWasClicked(t *testing.T) {
	tab := harness.New(t).OpenHTML(`<div id=handle style="width:150px">Дата не выбрана</div><input id=day hidden>
		<script>handle.onmousedown = () => { handle.hidden = true; day.hidden = false; day.focus(); return false }</script>`)
	tab.Call("browser_click", args{"target": "#handle"})
	tab.Expect("document.activeElement.id", "day")
}
