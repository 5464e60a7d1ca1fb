package acting

import (
	"html"
	"testing"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/e2e/harness"
)

func TestAClickThatADialogForestallsIsNotCalledDone(t *testing.T) {
	for name, after := range map[string]string{"replaced": `removeAttribute('onmousemove'); this.outerHTML = this.outerHTML`, "left": ""} {
		t.Run(name, func(t *testing.T) {
			_, tab := open(t, `<button id=a onclick="n++" onmousemove="onmousemove = null; alert('Сеанс истёк'); `+
				html.EscapeString(after)+`">Сохранить</button><script>n = 0</script>`)
			harness.Lacks(t, tab.Fail(broker.DialogOpen, "browser_click", args{"target": "#a"}), "clicked")
			tab.Call("browser_dialog", args{"accept": true})
			tab.Expect("n", 0)
			tab.Call("browser_click", args{"target": "#a"})
			tab.Expect("n", 1)
		})
	}
}

func TestAPageThatIsOnlyBusyGetsItsClickOnce(t *testing.T) {
	_, tab := open(t, `<button id=a onclick="n++" onmousemove="for (const end = performance.now() + 1100; performance.now() < end;);">Да</button><script>n = 0</script>`)
	tab.Call("browser_click", args{"target": "#a"})
	tab.Expect("[n, window.ybmcpWitness]", list{1, nil})
}

func TestAClickThatADialogCutsInTwoSaysSo(t *testing.T) {
	_, tab := open(t, `<button id=cut onmouseup="alert('Сессия истекает'); this.remove()" onclick="hits++">Удалить</button>
		<button id=whole onclick="confirm('Точно?'); hits++">Стереть</button><script>window.hits = 0</script>`)
	harness.Contains(t, tab.Call("browser_click", args{"target": "#cut"}), "dialog: alert", "may have got no click event")
	tab.Call("browser_dialog", args{"accept": true})
	tab.Expect("hits", 0)
	harness.Lacks(t, tab.Call("browser_click", args{"target": "#whole"}), "no click event")
	tab.Call("browser_dialog", args{"accept": true})
	tab.Expect("hits", 1)
}

func TestAControlThatOpensSomethingOverItselfHasBeenClicked(t *testing.T) {
	for name, control := range map[string]string{
		"a list, on focus": `<div id=s role=combobox aria-expanded=false tabindex=0 style="width:200px;height:30px" onfocus="over.hidden = false; ariaExpanded = true"></div>`,
		"a calendar":       `<input id=s onfocus="over.hidden = false">`,
		"a button":         `<button id=s onfocus="over.hidden = false">Меню</button>`,
	} {
		t.Run(name, func(t *testing.T) {
			_, tab := open(t, `<input id=n>`+control+`<div id=over hidden style="position:fixed;inset:0" onclick="hidden = true">В работе</div>`)
			tab.Call("browser_click", args{"target": "#n"})
			tab.Call("browser_click", args{"target": "#s"})
			tab.Expect("over.hidden", false)
		})
	}
}

func TestAButtonThatAnotherFieldsComplaintPushesAwayHasNotBeenClicked(t *testing.T) {
	_, tab := open(t, `<input id=n onblur="complaint.hidden = false"><p id=complaint hidden style="height:80px">Обязательное поле</p>
		<div><button id=save onclick="saved = true">Сохранить</button></div><script>saved = false</script>`)
	tab.Call("browser_click", args{"target": "#n"})
	tab.Fail(broker.NotActionable, "browser_click", args{"target": "#save"})
	tab.Expect("saved", false)
}

func TestADoubleClickStaysOnWhatItsFirstClickRedraws(t *testing.T) {
	_, tab := open(t, `<ul id=rows></ul><script>items = ['Счёт 81', 'Счёт 82', 'Счёт 83']; opened = [];
		const draw = () => rows.innerHTML = items.map((item) => '<li><span>' + item + '</span> <button>Удалить</button>').join(''); draw();
		rows.onclick = (e) => {
			const item = e.target.parentNode.firstChild.textContent;
			if (e.target.localName == 'button') items = items.filter((other) => other != item); else if (e.detail == 2) opened.push(item);
			draw();
		}</script>`)
	tab.Call("browser_click", args{"target": "text=Счёт 82", "clickCount": 2})
	tab.Call("browser_click", args{"target": "li:first-child button", "clickCount": 2})
	tab.Expect("[opened, items]", list{list{"Счёт 82"}, list{"Счёт 82", "Счёт 83"}})
}

func TestAnActionThatItsRowShowsOnlyUnderTheMouseIsClicked(t *testing.T) {
	_, tab := open(t, `<style>a {position:relative;left:-9999em} tr:hover a {position:static}</style>
		<table style="margin-top:100px"><tr><td>Счёт 81 <a id=first href=#>Удалить</a><tr><td>Счёт 82 <a id=second href=#>Удалить</a></table>`)
	tab.Call("browser_click", args{"target": "#second"})
	expectHits(tab, "second")

	_, tab = open(t, `<style>tr:hover span::before {content: "⚑"}</style>
		<table style="margin-top:200px"><tr><td>Счёт 81 <span id=first></span><tr><td>Счёт 82 <span id=flag></span></table>`)
	tab.Call("browser_click", args{"target": "#flag"})
	expectHits(tab, "flag")
}
