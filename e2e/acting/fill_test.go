package acting

import (
	"testing"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/e2e/harness"
)

const orderForm = `<form id=order>
	<label>Имя <input name=who value=старое></label>
	<label>Заметка <textarea name=note></textarea></label>
	<label>Город <select name=city><option value=msk>Москва<option value=orl>Орёл<option value=spb>Петербург<option disabled>Тверь</select></label>
	<label><input type=checkbox name=vip> VIP</label>
	<label><input type=checkbox name=news checked> Рассылка</label>
	<label><input type=checkbox name=terms checked hidden> Условия</label>
	<label><input type=radio name=pay value=card checked> Карта</label>
	<label><input type=radio name=pay value=cash> Наличные</label>
	<label>Дата <input type=date name=day></label>
	<label>Время <input type=time name=hour></label>
	<label>Встреча <input type=datetime-local name=meeting></label>
	<label>Скидка <input type=range name=discount max=50 value=0></label>
	<label>Цвет <input type=color name=colour></label>
	<label>Сумма <input type=number name=sum step=any></label>
	</form>
	<div id=toggle role=switch aria-checked=false onclick="this.ariaChecked = this.ariaChecked !== 'true'">Звук</div>
	<script>window.values = () => Object.fromEntries(new FormData(order))</script>`

func TestFillSetsEveryKindOfFieldAndReportsEach(t *testing.T) {
	_, tab := open(t, orderForm)
	form := fields(
		"text=Имя", "Анна", "text=Заметка", "раз\nдва", "text=Город", "орел", "text=VIP", "true", "text=Рассылка", "true",
		"text=Условия", "false", "text=Наличные", "true", "text=Дата", "03.04.2027", "text=Время", "9:30",
		"text=Встреча", "2027-04-03 18:00", "text=Скидка", "15", "text=Цвет", "#FF8800", "text=Сумма", "12.5", "#toggle", "true",
	)
	for range 2 {
		harness.Contains(t, tab.Call("browser_fill", form), "Имя", "Город", "VIP", "Дата", "Скидка", "Звук")
		tab.Expect("[values(), toggle.ariaChecked]", list{args{
			"who": "Анна", "note": "раз\nдва", "city": "orl", "vip": "on", "news": "on", "pay": "cash", "day": "2027-04-03",
			"hour": "09:30", "meeting": "2027-04-03T18:00", "discount": "15", "colour": "#ff8800", "sum": "12.5",
		}, "true"})
	}
	tab.Expect(`["who", "city", "vip", "day", "discount", "colour", "sum"].filter((name) =>
		!["input", "change"].every((type) => events.some((event) => event.type === type && event.target.name === name)))`, list{})

	tab.Call("browser_fill", fields("text=Город", "spb", "text=Дата", "2028-02-29", "text=Имя", ""))
	tab.Expect("[values().city, values().day, values().who]", list{"spb", "2028-02-29", ""})
}

func TestABadValueFailsBeforeAnyFieldIsTouched(t *testing.T) {
	_, tab := open(t, orderForm)
	for _, bad := range [][2]string{
		{"Дата", "03/04/2027"}, {"Дата", "31.02.2027"}, {"Дата", "2027-02-29"}, {"Время", "25:00"}, {"VIP", "maybe"},
		{"Скидка", "80"}, {"Цвет", "reddish"}, {"Сумма", "много"}, {"Город", "Тверь"}, {"Город", "Казань"},
	} {
		form := fields("text=Имя", "Анна", "text="+bad[0], bad[1])
		form["timeoutMs"] = 2 * brief
		result := tab.Try("browser_fill", form)
		if !result.IsError {
			t.Errorf("%s took %q", bad[0], bad[1])
		}
		if bad[1] == "Казань" {
			harness.Contains(t, result.Text, "Москва", "Орёл", "Петербург")
		}
		tab.Expect("[values().who, events.splice(0).length]", list{"старое", 0})
	}
}

func TestFillWaitsForFieldsAndOptionsThatEarlierOnesBring(t *testing.T) {
	_, tab := open(t, `<select id=country onchange="setTimeout(() => { city.add(new Option('Минск')); city.disabled = street.hidden = false }, 200)">
		<option>—<option>Беларусь</select><select id=city disabled><option>—</select><input id=street hidden>`)
	tab.Call("browser_fill", fields("#country", "Беларусь", "#city", "Минск", "#street", "Немига"))
	tab.Expect("[city.value, street.value]", list{"Минск", "Немига"})
}

func TestAFillThatStopsPartWaySaysWhatWasDone(t *testing.T) {
	_, tab := open(t, `<input id=a aria-label=Первое oninput="b.disabled = true"><input id=b aria-label=Второе><input id=c aria-label=Третье>`)
	form := fields("#a", "1", "#b", "2", "#c", "3")
	form["timeoutMs"] = 3 * brief
	harness.Contains(t, tab.Fail(broker.NotActionable, "browser_fill", form), "Первое", "Второе")
	tab.Expect("[a.value, b.value, c.value]", list{"1", "", ""})
}

func TestACheckboxThatRefusesIsNotReportedAsSet(t *testing.T) {
	_, tab := open(t, `<input id=box type=checkbox onclick="return false">`)
	form := fields("#box", "true")
	form["timeoutMs"] = 3 * brief
	tab.Fail(broker.NotActionable, "browser_fill", form)
	expectHits(tab, "box")
}

func TestADialogEndsAFillAndTheResultSaysHowFarItGot(t *testing.T) {
	_, tab := open(t, `<input id=a aria-label=Первое><input id=b type=checkbox aria-label=Второе onclick="return confirm('Точно?')"><input id=c>`)
	harness.Contains(t, tab.Fail(broker.DialogOpen, "browser_fill", fields("#a", "1", "#b", "true", "#c", "3")), "1 of 3", "Первое", "Второе", `confirm "Точно?"`)
	tab.Call("browser_dialog", args{"accept": true})
	tab.Expect("[a.value, b.checked, c.value]", list{"1", true, ""})

	harness.Contains(t, tab.Call("browser_fill", fields("#c", "3", "#b", "false")), "dialog: confirm")
	tab.Call("browser_dialog", args{"accept": true})
	tab.Expect("[b.checked, c.value]", list{false, "3"})
}

func TestAFieldThatNavigatesEndsTheFillInsteadOfGoingOnInAnotherPage(t *testing.T) {
	w, tab := open(t, `<select id=kind onchange="location.assign('/other')"><option>a<option>b</select><input id=who>`)
	serveSlowly(w, "/other", `<select id=kind onchange="location.assign('/other?last')"><option>a<option>b</select><input id=who>`)
	harness.Contains(t, tab.Fail(broker.NotActionable, "browser_fill", fields("#kind", "b", "#who", "Анна")), "navigated: ")
	tab.Expect("[location.pathname, who.value]", list{"/other", ""})
	harness.Contains(t, tab.Call("browser_fill", fields("#who", "Анна", "#kind", "b")), "/other?last")
}
