package widgets

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/e2e/harness"
)

const strictAutocomplete = `<label>Город <input id=c role=combobox aria-autocomplete=list aria-expanded=false></label>
	<div id=list role=listbox hidden><div role=option>Омская область</div><div role=option>Омск</div><div role=option>Уфа</div>
	<div role=option aria-disabled=true>Тверь</div><div role=option><div>Киров</div>Кировская</div><div role=option><div>Киров</div>Калужская</div></div>
	<label>Комментарий <input id=n></label>
	<script>var chosen = ""; c.oninput = () => { list.hidden = false };
	list.onmousedown = (e) => { e.preventDefault(); c.value = chosen = e.target.closest("[role=option]").innerText.replace("\n", " "); list.hidden = true };
	c.onblur = () => { c.value = chosen; list.hidden = true }</script>`

func TestAnAutocompleteGetsItsOptionAndKeepsItAfterABadValue(t *testing.T) {
	tab := harness.New(t).OpenHTML(strictAutocomplete)
	tab.Call("browser_fill", fields("#c", "омск", "#n", "x"))
	tab.Expect("[chosen, c.value, n.value, list.hidden]", list{"Омск", "Омск", "x", true})

	harness.Contains(t, tab.Fail(broker.BadArgument, "browser_fill", fields("#c", "Омс", "#n", "y")), `The nearest: "Омск"`)
	harness.Contains(t, tab.Fail(broker.NotActionable, "browser_fill", fields("#c", "Тверь")), "disabled")
	harness.Contains(t, tab.Fail(broker.Ambiguous, "browser_fill", fields("#c", "Киров")), "Киров Калужская")
	tab.Expect("[chosen, c.value, n.value, list.hidden]", list{"Омск", "Омск", "x", true})

	tab.Call("browser_fill", fields("#c", "Киров, Калужская"))
	tab.Expect("chosen", "Киров Калужская")

	tab.Call("browser_type", args{"target": "#c", "text": "Уфа", "replace": true})
	tab.Call("browser_fill", fields("#c", "Уфа"))
	tab.Expect("chosen", "Уфа")
}

func TestASelectIsOpenedByItsBoxWhateverLiesOverItsInput(t *testing.T) {
	const options = `<div id=list role=listbox hidden><div role=option>Омск</div><div role=option>Тула</div></div>
		<script>var chosen; box.onmousedown = (e) => { e.preventDefault(); c.focus(); list.hidden = false; c.ariaExpanded = true };
		list.onclick = (e) => { shown.textContent = chosen = e.target.textContent; list.hidden = true; c.ariaExpanded = false }</script>`
	for name, page := range map[string]string{
		"transparent and read-only": `<label for=c>Город</label> <span id=box style="display:inline-block;border:1px solid;width:300px;cursor:pointer">
			<span id=shown></span><input id=c role=combobox aria-expanded=false readonly style="opacity:0;width:50%;cursor:pointer"></span>`,
		"under its value": `<label for=c>Город</label> <span id=box style="display:inline-block;position:relative;border:1px solid;width:300px;height:30px">
			<span style="position:absolute;inset:0"><input id=c role=combobox aria-expanded=false style="width:100%;height:100%;box-sizing:border-box;border:0;background:none"></span>
			<span id=shown style="position:relative;display:block;line-height:30px">Тула</span></span>`,
	} {
		t.Run(name, func(t *testing.T) {
			tab := harness.New(t).OpenHTML(page + options)
			harness.Contains(t, tab.Call("browser_fill", fields("#c", "Омск")), `= "Омск"`)
			tab.Expect("[chosen, list.hidden]", list{"Омск", true})
		})
	}
}

func TestAnOptionThatThePageIgnoresIsNotReportedAsChosen(t *testing.T) {
	tab := harness.New(t).OpenHTML(`<div id=c role=combobox tabindex=0 aria-label=Город onclick="list.hidden = false">Тулун</div>
		<div id=list role=listbox hidden onclick="this.hidden = true"><div role=option>Тулун</div><div role=option>Тула</div></div>`)
	harness.Contains(t, tab.Fail(broker.NotActionable, "browser_fill", fields("#c", "Тула")), `did not take "Тула"`)
}

func TestTagsWhoseOptionsLeaveTheListAreKeptOrRemoved(t *testing.T) {
	tab := harness.New(t).OpenHTML(`<div id=box style="border:1px solid;width:300px;cursor:text"><span id=tags></span><input id=c role=combobox aria-label=Метки style="border:0"></div>
		<div id=list role=listbox hidden style="position:absolute"></div>
		<script>var chosen = ["Опт", "Срочно"];
		const draw = () => {
			tags.innerHTML = chosen.map((tag) => "<span style='display:inline-block'>" + tag + "<button aria-label=Убрать></button></span>").join("");
			list.innerHTML = ["Опт", "Срочно", "Экспорт"].filter((tag) => !chosen.includes(tag)).map((tag) => "<div role=option>" + tag + "</div>").join("") };
		draw(); c.onclick = () => { list.hidden = false }; c.onblur = () => { list.hidden = true; c.value = "" };
		list.onmousedown = (e) => e.preventDefault(); list.onclick = (e) => { chosen.push(e.target.textContent); draw() };
		tags.onclick = (e) => { chosen = chosen.filter((tag) => !e.target.matches("button") || tag !== e.target.parentNode.textContent); draw() }</script>`)
	tab.Call("browser_fill", fields("#c", "Экспорт, Опт"))
	tab.Expect("chosen", list{"Опт", "Экспорт"})
}

func TestAPickerThatListsItsChoicesBesideItIsSavedOnce(t *testing.T) {
	tab := harness.New(t).OpenHTML(`<div><div id=c role=combobox tabindex=0 aria-expanded=false style="width:200px">Метки
		<div id=list role=listbox hidden style="position:absolute;background:white"></div></div><p id=shown></p></div>
		<script>var chosen = ["ошибка", "срочно"], saved = [];
		const show = () => { shown.innerHTML = chosen.map((tag) => "<b>" + tag + "</b>").join(" ") };
		const tick = () => { for (const option of list.children) option.firstChild.style.visibility = chosen.includes(option.lastChild.data) ? "" : "hidden" };
		list.innerHTML = ["вопрос", "ошибка", "срочно"].map((tag) => "<div role=option><svg width=12 height=12></svg>" + tag + "</div>").join(""); show(); tick();
		c.onclick = ({ target }) => { list.hidden = false; c.ariaExpanded = true; const tag = target.role === "option" && target.textContent;
			if (tag) chosen = chosen.includes(tag) ? chosen.filter((other) => other !== tag) : [...chosen, tag]; tick() };
		c.onblur = () => { list.hidden = true; c.ariaExpanded = false; saved.push(chosen.join()); show() }</script>`)
	tab.Call("browser_fill", fields("#c", "вопрос, срочно"))
	tab.Expect("saved", list{"срочно,вопрос"})
}

func TestFillClicksNoButtonToSeeWhetherItHasAList(t *testing.T) {
	tab := harness.New(t).OpenHTML(`<button id=b onclick="window.clicked = true">Удалить</button>`)
	tab.Fail(broker.BadArgument, "browser_fill", fields("#b", "Тула"))
	tab.Expect("window.clicked ?? false", false)
}

// The page has no roles, and marks the typed letters in each suggestion.
const addressSuggestions = `<div style="position:relative"><input id=a aria-label=Адрес size=50><div id=hints hidden style="position:absolute;background:white"></div></div>
	<p><input id=flat aria-label=Квартира>
	<script>var code = "", timer;
	a.oninput = () => { code = ""; clearTimeout(timer); timer = setTimeout(async () => {
		const found = await (await fetch("/addresses?q=" + encodeURIComponent(a.value))).json();
		hints.innerHTML = found.map((text) => "<div>" + text.replace(a.value, "<b>$&</b>") + "</div>").join("");
		hints.hidden = document.activeElement !== a || !found.length;
	}, 300) };
	hints.onmousedown = (e) => { a.value = code = e.target.closest("#hints > div").textContent; hints.hidden = true };
	a.onblur = () => { hints.hidden = true }</script>`

func TestADebouncedAddressIsChosenAndOtherTextStaysText(t *testing.T) {
	w := harness.New(t)
	w.Site.HandleFunc("/addresses", func(response http.ResponseWriter, request *http.Request) {
		found := []string{}
		for _, address := range []string{"г Тула, ул Ленина, д 12", "г Тула, ул Ленина, д 1", "г Тулун, ул Ленина, д 1"} {
			if strings.Contains(address, request.FormValue("q")) {
				found = append(found, address)
			}
		}
		_ = json.NewEncoder(response).Encode(found)
	})
	tab := w.OpenHTML(addressSuggestions)
	tab.Call("browser_fill", fields("#a", "г Тула, ул Ленина, д 1", "#flat", "5"))
	tab.Expect("[code, flat.value, hints.hidden]", list{"г Тула, ул Ленина, д 1", "5", true})

	harness.Contains(t, tab.Call("browser_fill", fields("#a", "ул Ленина")), "none of its suggestions", "г Тулун")
	tab.Expect("[code, a.value, hints.hidden]", list{"", "ул Ленина", true})
}

func TestAButtonBesideAHiddenInputAndItsListIsASelect(t *testing.T) {
	tab := harness.New(t).OpenHTML(`<label for=face>Тема</label><div style="position:relative"><button type=button id=face>Светлая</button>
		<input type=hidden id=theme><ul id=options hidden style="position:absolute;background:white"><li>Светлая<li>Тёмная</ul></div>
		<form><button type=button>Удалить</button><input type=hidden><ul hidden><li>Удалить</ul></form>
		<script>face.onclick = () => options.hidden = !options.hidden;
		options.onmousedown = ({target}) => { theme.value = face.textContent = target.textContent; options.hidden = true }</script>`)
	harness.Contains(t, tab.Call("browser_snapshot", nil), `combobox "Тема" [`, `] = "Светлая"`, `button "Удалить"`)
	tab.Call("browser_fill", fields(`combobox "Тема"`, "Тёмная"))
	tab.Expect("[theme.value, options.hidden]", list{"Тёмная", true})
}

// tagsWithoutRoles takes the style of the input, which decides whether it is seen as a select before any input.
const tagsWithoutRoles = `<style>.x {cursor:pointer} .x::after {content:"×"}</style><div style="border:1px solid;width:400px">
	<div aria-live=polite id=news style="position:absolute;z-index:-1"></div><div><ul id=tags style="margin:0"></ul></div>
	<input id=groups autocomplete=off aria-label=Группы style="%s"></div><ul id=found hidden style="position:absolute;margin:0;background:white"></ul>
	<script>const all = ["Склад", "Филиал Казань", "Филиал Тула"];
	groups.oninput = () => {
		found.innerHTML = all.filter((name) => groups.value && name.includes(groups.value)).map((name) => "<li>" + name).join("");
		found.hidden = !found.innerHTML;
		news.textContent = "Найдено вариантов: " + found.childElementCount;
	};
	found.onclick = ({target}) => {
		tags.insertAdjacentHTML("beforeend", "<li><span>" + target.textContent + "</span><span class=x onclick=parentNode.remove()></span>");
		groups.value = ""; found.hidden = true;
	};
	held = () => [...tags.children].map((tag) => tag.firstChild.textContent).concat(groups.value || [])</script>`

func TestSuggestionsThatBecomeTagsAreValues(t *testing.T) {
	w := harness.New(t)
	tab := w.OpenHTML(fmt.Sprintf(tagsWithoutRoles, "border:0"))
	tab.Call("browser_fill", fields("#groups", "Филиал Казань, Склад"))
	tab.Expect("held()", list{"Филиал Казань", "Склад"})
	harness.Contains(t, tab.Call("browser_snapshot", nil), `combobox "Группы" [`, `] = "Филиал Казань, Склад"`)
	tab.Call("browser_fill", fields("#groups", "Филиал Тула"))
	tab.Expect("held()", list{"Филиал Тула"})

	tab = w.OpenHTML(fmt.Sprintf(tagsWithoutRoles, "border:1px solid"))
	tab.Call("browser_fill", fields("#groups", "Склад"))
	tab.Expect("held()", list{"Склад"})
}

func TestASearchBoxStaysFreeText(t *testing.T) {
	tab := harness.New(t).OpenHTML(`<form role=search><input id=q role=combobox aria-label=Поиск oninput="list.hidden = false"></form>
		<div id=list role=listbox hidden onclick="window.searched = true"><div role=option>счёт</div></div>
		<input id=city role=combobox aria-label=Город oninput="cities.hidden = false" onblur="cities.hidden = true">
		<div id=cities role=listbox hidden><div role=option>Тулун</div></div>`)
	tab.Call("browser_fill", fields("#q", "счёт", "#city", "Тула"))
	tab.Expect("[q.value, city.value, window.searched ?? false]", list{"счёт", "Тула", false})
}

func TestASelectInADialogIsClosedWithoutClosingTheDialog(t *testing.T) {
	tab := harness.New(t).OpenApp(`import Modal from "antd/es/modal"; import Select from "antd/es/select";
		import DatePicker from "antd/es/date-picker"; import { createRoot } from "react-dom/client";
		window.state = {};
		const options = ["Опт", "Срочно", "Экспорт"].map((label, value) => ({ label, value }));
		createRoot(root).render(<div>Заказы<Modal open onCancel={() => { state.cancelled = true }}>
			<Select id="tags" mode="multiple" style={{ width: 300 }} options={options} onChange={(tags) => { state.tags = tags }} />
			<DatePicker id="at" showTime onChange={(at) => { state.at = at.format("YYYY-MM-DD HH:mm") }} />
			<DatePicker id="day" inputReadOnly format="MM/DD/YYYY" onChange={(day) => { state.day = day.format("YYYY-MM-DD") }} />
			<DatePicker.RangePicker id={{ start: "from", end: "to" }} onChange={(days) => { state.range = days.map((day) => day.format("YYYY-MM-DD")) }} />
		</Modal></div>)`)
	tab.Call("browser_fill", fields("#tags", "Экспорт, Опт", "#at", "2027-04-03 18:30", "#day", "2021-02-03"))
	tab.Fail(broker.BadArgument, "browser_fill", fields("#tags", "Опт, Импорт"))
	harness.Contains(t, tab.Fail(broker.NotActionable, "browser_fill", fields("#from", "2027-01-20")), "needs its end")
	tab.Call("browser_fill", fields("#from", "2027-02-03", "#to", "2027-03-10"))
	tab.Expect("state.range", list{"2027-02-03", "2027-03-10"})
	tab.Call("browser_fill", fields("#from", "2027-05-03", "#to", "2027-06-10"))
	tab.Expect("state", args{"tags": list{2, 0}, "at": "2027-04-03 18:30", "day": "2021-02-03", "range": list{"2027-05-03", "2027-06-10"}})
}
