package widgets

import (
	"fmt"
	"testing"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/e2e/harness"
)

// withLibraries opens a page with scripts and styles from packages, given as pairs of a package and a file.
func withLibraries(t *testing.T, body string, files ...string) *harness.Tab {
	t.Helper()
	w := harness.New(t)
	head := ""
	for i := 0; i < len(files); i += 2 {
		tag := `<script src=%q></script>`
		if files[i+1][len(files[i+1])-4:] == ".css" {
			tag = `<link rel=stylesheet href=%q>`
		}
		head += fmt.Sprintf(tag, w.Site.NPM(files[i], files[i+1]))
	}
	return w.OpenHTML(head + body)
}

func withJQueryUI(t *testing.T, body string) *harness.Tab {
	t.Helper()
	return withLibraries(t, body, "jquery", "dist/jquery.min.js", "jquery-ui", "dist/jquery-ui.min.js", "jquery-ui", "dist/themes/base/jquery-ui.css")
}

func TestJQueryUIsAutocompleteMenuSpinnerAndSlider(t *testing.T) {
	tab := withJQueryUI(t, `<p><label>Город <input id=city></label><p><label for=kind>Вид</label><select id=kind><option>Опт<option>Розница</select>
		<p><label>Штук <input id=count></label><p>Скидка: <span id=shown>20 %</span><div id=discount></div><p><div id=mute></div>
		<script>var chosen;
		$(city).autocomplete({ source: ["Тулун", "Тула Северная", "Тула"], select: (_, { item }) => { chosen = item.value } });
		$(kind).selectmenu(); $(count).spinner(); $(mute).slider({ value: 7 });
		$(discount).slider({ value: 20, step: 5, slide: (_, { value }) => { shown.textContent = value + " %" } })</script>`)
	tab.Call("browser_fill", fields("#city", "Тула", "#kind-button", "Розница", "#count", "12", "#discount", "65"))
	const state = `[chosen, kind.value, $(count).spinner("value"), $(discount).slider("value"), $(mute).slider("value")]`
	tab.Expect(state, list{"Тула", "Розница", 12, 65, 7})

	harness.Contains(t, tab.Fail(broker.NotActionable, "browser_fill", fields("#discount", "12")), "does not stop at 12", "keeps its old value")
	harness.Contains(t, tab.Fail(broker.NotActionable, "browser_fill", fields("#mute", "12")), "shows no number")
	tab.Expect(state, list{"Тула", "Розница", 12, 65, 7})
}

func TestASuggestionThatWasNamedIsChosenThoughItsLabelFindsNothing(t *testing.T) {
	for name, role := range map[string]string{"a plain field": "", "a combobox": "role=combobox"} {
		t.Run(name, func(t *testing.T) {
			tab := withJQueryUI(t, `<p><label>Основание <input id=basis `+role+`></label><script>var chosen, deaf;
				const bills = [{ label: "Задача #28: Счёт 810", value: "28" }, { label: "Задача #11: Счёт 81", value: "11" }];
				$(basis).autocomplete({
					source: ({ term }, answer) => answer(bills.filter(({ label }) => label.split(": ")[1].includes(term))),
					select: (_, { item }) => { if (deaf) return false; chosen = item.value } })</script>`)
			harness.Contains(t, tab.Call("browser_fill", fields("#basis", "Счёт 81")), "none of its suggestions", "Задача #11: Счёт 81")
			tab.Call("browser_fill", fields("#basis", "Задача #11: Счёт 81"))
			tab.Expect("[chosen, basis.value]", list{"11", "11"})

			tab.Eval("deaf = true")
			tab.Fail(broker.NotActionable, "browser_fill", fields("#basis", "Задача #28: Счёт 810"))
		})
	}
}

func TestJQueryUIsDatePickerGetsTheDayWhateverItsFormat(t *testing.T) {
	tab := withJQueryUI(t, `<p><input id=us><p><input id=uk><p><input id=locked readonly style="cursor:pointer"><p><input id=born><p><input id=work readonly>
		<script>$(us).datepicker({ defaultDate: "01/15/2027" }); $(uk).datepicker({ dateFormat: "dd/mm/yy", defaultDate: "15/06/2027", numberOfMonths: 2, showWeek: true });
		$(locked).datepicker({ dateFormat: "d MM yy", changeYear: true, changeMonth: true, yearRange: "1950:2050" }); $(born).datepicker();
		$(work).datepicker({ defaultDate: "04/01/2027", beforeShowDay: $.datepicker.noWeekends });
		var day = (input) => $.datepicker.formatDate("yy-mm-dd", $(input).datepicker("getDate"))</script>`)
	tab.Call("browser_fill", fields("#us", "2027-04-03", "#uk", "03.04.2027", "#locked", "1999-12-31", "#born", "March 7, 1985"))
	tab.Expect("[us, uk, locked, born].map(day)", list{"2027-04-03", "2027-04-03", "1999-12-31", "1985-03-07"})
	harness.Contains(t, tab.Fail(broker.NotActionable, "browser_fill", fields("#work", "2027-04-03")), "does not allow that day")
	harness.Contains(t, tab.Fail(broker.BadArgument, "browser_fill", fields("#locked", "03/04/2027")), "day or the month first")
	tab.Expect("[work.value, day(locked)]", list{"", "1999-12-31"})
}

func TestACalendarThatFadesSlowlyIsLeftClosed(t *testing.T) {
	tab := withJQueryUI(t, `<input id=born><script>$(born).datepicker({ duration: 450 })</script>`)
	tab.Call("browser_fill", fields("#born", "March 7, 1985"))
	tab.Expect("[born.value, $.datepicker._datepickerShowing]", list{"03/07/1985", false})
}

func TestMasksGetTheirValuesWhole(t *testing.T) {
	tab := withLibraries(t, `<p><label>Телефон <input id=a></label><p><label>Факс <input id=b></label><p><label>Сумма <input id=c></label>
		<p><label>Выдан <input id=d></label><p><label>Мобильный <input id=e></label><p><label>Срок <input id=f></label><p><label>Отгрузка <input id=g></label>
		<script>var masks = [
			IMask(a, { mask: "+{7} (000) 000-00-00", lazy: false }), IMask(b, { mask: "+{7} (000) 000-00-00" }),
			IMask(c, { mask: Number, scale: 2, thousandsSeparator: " ", padFractionalZeros: true }), IMask(d, { mask: Date })];
		Inputmask("+7 (999) 999-99-99").mask(e); Inputmask("99.99.9999").mask(f); Inputmask("99/99/9999").mask(g)</script>`,
		"imask", "dist/imask.min.js", "inputmask", "dist/inputmask.min.js")
	tab.Call("browser_fill", fields("#a", "+7 (912) 345-67-89", "#b", "89123456789", "#c", "1500.5", "#d", "2027-04-03", "#e", "+79123456789", "#f", "2027-04-03"))
	tab.Expect("[...masks.map((mask) => mask.value), e.value, f.value]",
		list{"+7 (912) 345-67-89", "+7 (912) 345-67-89", "1 500,50", "03.04.2027", "+7 (912) 345-67-89", "03.04.2027"})
	harness.Contains(t, tab.Fail(broker.BadArgument, "browser_fill", fields("#g", "2027-04-03")), "whether its day or its month comes first")
	tab.Expect("g.inputmask.unmaskedvalue()", "")
}

func TestSelect2ByItsOwnListAndFromAServer(t *testing.T) {
	tab := withLibraries(t, `<p><select id=city style="width:300px"><option>Уфа<option>Тулун<option>Тула</select>
		<p><select id=tags multiple style="width:300px"><option selected>Опт<option>Срочно<option>Экспорт</select>
		<p><select id=who style="width:300px"></select>
		<script>$("#city,#tags").select2();
		const results = [{ id: 7, text: "Иванова Анна-Мария" }, { id: 8, text: "Иванова Анна" }];
		$(who).select2({ minimumInputLength: 2, ajax: { delay: 250, transport: (_, done) => { setTimeout(done, 100, { results }) } } })</script>`,
		"jquery", "dist/jquery.min.js", "select2", "dist/js/select2.min.js", "select2", "dist/css/select2.min.css")
	tab.Call("browser_fill", fields("#city + * [role=combobox]", "Тула", "#tags + * [role=combobox]", "Срочно, Экспорт", "#who + * [role=combobox]", "Иванова Анна"))
	tab.Expect(`[city.value, $(tags).val(), who.value, $("[aria-expanded=true]").length]`, list{"Тула", list{"Срочно", "Экспорт"}, "8", 0})
}
