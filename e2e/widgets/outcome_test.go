package widgets

import (
	"io"
	"net/http"
	"strings"
	"testing"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/e2e/harness"
)

func TestFieldsThatALaterOneResetsAreNamed(t *testing.T) {
	tab := harness.New(t).OpenHTML(`<select id=s aria-label=Город onchange="street.value = ''; c.checked = false"><option>Омск<option>Тула</select>
		<input id=street aria-label=Улица><input type=checkbox id=c aria-label=Срочно>`)
	refusal := tab.Fail(broker.NotActionable, "browser_fill", fields("#street", "Ленина", "#c", "true", "#s", "Тула"))
	first, _, _ := strings.Cut(refusal, "\n")
	harness.Contains(t, first, "2 of 3", "Улица", `= ""`, "Срочно", "unchecked")
	tab.Expect("s.value", "Тула")
}

func TestAValueThatThePageChangesAfterBlurIsAnError(t *testing.T) {
	for name, handler := range map[string]string{
		"clamped":    `this.value = 100`,
		"by request": `fetch('/limit').then((answer) => answer.text()).then((limit) => { this.value = limit })`,
		"redrawn":    `setTimeout(() => { this.outerHTML = '<input id=n aria-label=Скидка value=100>' })`,
	} {
		t.Run(name, func(t *testing.T) {
			w := harness.New(t)
			w.Site.HandleFunc("/limit", func(response http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(response, "100") })
			tab := w.OpenHTML(`<input id=n aria-label=Скидка onchange="` + handler + `">`)
			harness.Contains(t, tab.Fail(broker.NotActionable, "browser_fill", fields("#n", "150")), `= "100"`)
		})
	}
}

func TestASelectThatGoesBlankHasWorkedOnlyIfItListsTheChoice(t *testing.T) {
	tab := harness.New(t).OpenHTML(`<form><select id=s aria-label="Добавить фильтр"><option><option>Автор<option>Срок</select><ul id=filters></ul></form>
		<script>s.onchange = () => { filters.innerHTML += s.value == "Автор" ? "<li>Автор" : "<li>Срок недоступен"; s.value = "" }</script>`)
	harness.Contains(t, tab.Call("browser_fill", fields("#s", "Автор")), `added "Автор"`)
	tab.Fail(broker.NotActionable, "browser_fill", fields("#s", "Срок"))
	tab.Expect("filters.innerText", "Автор\nСрок недоступен")
}

func TestFormattingTagsAndInvisibleMarksAreNoFailure(t *testing.T) {
	tab := harness.New(t).OpenHTML(`<p><label>Срок <input id=d></label><p><input id=sum onchange="this.value = '1 500,50 ₽'">
		<p><span id=tag></span><input id=to onchange="tag.textContent = this.value; this.value = ''"><p><input id=note>
		<script>d.oninput = () => { if (/^\d\d\.\d\d\.\d{4}$/.test(d.value)) d.value = "\u2066" + d.value.split(".").map((s) => "\u2068" + s + "\u2069").join(".") + "\u2069" }</script>`)
	answer := tab.Call("browser_fill", fields("#d", "07.08.2027", "#sum", "1500.5", "#to", "anna@office.test", "#note", "2027-04-03"))
	harness.Contains(t, answer, "filled 4 fields", `= "1 500,50 ₽"`)
	tab.Expect(`[d.value.replace(/[^\d.]/g, ""), tag.textContent, note.value]`, list{"07.08.2027", "anna@office.test", "2027-04-03"})
}

func TestADateGoesInTheFormatThatTheFieldShows(t *testing.T) {
	tab := harness.New(t).OpenHTML(`<input id=a placeholder=ДД.ММ.ГГГГ><input id=b placeholder=mm/dd/yyyy><input id=c value=25/12/2026>
		<label>Срок (дд.мм.гг) <input id=d></label><input id=e placeholder=YYYY-MM-DD>
		<div id=parts><input id=day placeholder=ДД size=2><input id=month placeholder=ММ size=2><input id=year placeholder=ГГГГ size=4></div>`)
	tab.Call("browser_fill", fields("#a", "2027-04-03", "#b", "3 апреля 2027", "#c", "Apr 3, 2027", "#d", "2027-04-03", "#e", "3.4.2027", "#parts", "2027-04-03"))
	tab.Expect("[a, b, c, d, e, day, month, year].map(({ value }) => value)",
		list{"03.04.2027", "04/03/2027", "03/04/2027", "03.04.27", "2027-04-03", "03", "04", "2027"})
	tab.Fail(broker.BadArgument, "browser_fill", fields("#a", "2027-02-30"))
}
