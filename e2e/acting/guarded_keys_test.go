package acting

import (
	"context"
	"net/http"
	"strings"
	"testing"
	"time"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/e2e/harness"
)

const comment = "Перезвонить завтра"

func TestKeysDoNotFollowAStolenFocus(t *testing.T) {
	for name, thief := range map[string]string{
		"a chat":           `chat.focus()`,
		"a narrow field":   `quantity.focus()`,
		"a frame's button": `inner.contentWindow.accept.focus()`,
		"a frame's field":  `inner.contentWindow.note.focus()`,
	} {
		t.Run(name, func(t *testing.T) {
			_, tab := open(t, `<input id=a aria-label=Комментарий oninput="if (value.length == 5) `+thief+`"><input id=quantity size=2>
				<form onsubmit="stray.push('sent'); return false"><input id=chat aria-label=Чат></form><script>stray = []</script>
				<iframe id=inner srcdoc="<button id=accept onclick=parent.stray.push('pressed')>Принять</button><input id=note>"></iframe>`)
			refused := tab.Fail(broker.NotActionable, "browser_type", args{"target": "#a", "text": comment, "submit": true})
			harness.Contains(t, refused, "5 of 18 characters went in", "Enter was not pressed")
			tab.Expect("[a.value, chat.value + quantity.value + inner.contentWindow.note.value, stray]", list{"Перез", "", list{}})
			tab.Call("browser_type", args{"target": "#note", "text": "да"})
			tab.Expect("inner.contentWindow.note.value", "да")
		})
	}
}

func TestEnterDoesNotFollowAFocusThatIsStolenAfterTheText(t *testing.T) {
	_, tab := open(t, `<input id=a oninput="if (value == 'да') chat.focus()">
		<form onsubmit="sent++; return false"><input id=chat value=черновик></form><script>sent = 0</script>`)
	harness.Contains(t, tab.Fail(broker.NotActionable, "browser_type", args{"target": "#a", "text": "да", "submit": true}), "Enter was not pressed")
	tab.Expect("sent", 0)
}

func TestARedrawnFieldGetsTheWholeTextOrSendsNothing(t *testing.T) {
	_, tab := open(t, `<form id=w onsubmit="sent.push(a.value); return false"><input id=a aria-label=Поиск></form>
		<script>sent = []; keep = false; w.oninput = () => {
			const text = a.value;
			if (text.length != 5 || window.done) return;
			done = true; w.innerHTML = '<input id=a aria-label=Поиск>'; a.focus();
			if (keep) a.value = text;
		}</script>`)
	typing := args{"target": "#a", "text": comment, "submit": true}
	harness.Contains(t, tab.Fail(broker.NotActionable, "browser_type", typing), "anew", "5 of 18 characters")
	tab.Expect("[a.value, sent]", list{"", list{}})
	tab.Eval("keep = true; done = false")
	tab.Call("browser_type", typing)
	tab.Expect("sent", list{comment})
}

func TestAFieldThatIsRedrawnAtTheLastKeyIsStillReadBack(t *testing.T) {
	for name, test := range map[string]struct{ leave, holds string }{
		"drawn anew, whole":    {leave: `draw(a.value)`},
		"drawn anew, clamped":  {leave: `draw(a.value = "500")`, holds: `"500"`},
		"drawn anew, reverted": {leave: `draw("7")`, holds: `"7"`},
		"taken":                {leave: `w.textContent = a.value`},
	} {
		t.Run(name, func(t *testing.T) {
			_, tab := open(t, `<form id=w></form><script>
				const draw = (value) => { w.innerHTML = "<label>Сумма <input id=a></label>"; a.value = value };
				draw("7");
				w.onkeyup = () => { if (a.value == "869") `+test.leave+` };
			</script>`)
			typing := args{"target": "#a", "text": "869", "replace": true}
			if test.holds == "" {
				tab.Call("browser_type", typing)
			} else {
				harness.Contains(t, tab.Fail(broker.NotActionable, "browser_type", typing), "holds "+test.holds)
			}
		})
	}
}

func TestKeysBehindADialogAreHeldBack(t *testing.T) {
	_, tab := open(t, `<ul id=l tabindex=0><li>1<li>2<li>3<li>4<li>5</ul><input id=a oninput="if (value.length == 5) alert('Сеанс истёк')">
		<script>asked = 0; l.onkeydown = (e) => { if (e.key == 'Delete' && (asked++ || confirm('Удалять?'))) l.firstChild.remove() }</script>`)
	harness.Contains(t, tab.Fail(broker.DialogOpen, "browser_press", args{"target": "#l", "key": "Delete", "repeat": 4}), "Удалять?", "1 of 4 keys")
	tab.Call("browser_dialog", args{"accept": false})
	tab.Expect("l.children.length", 5)

	harness.Contains(t, tab.Fail(broker.DialogOpen, "browser_type", args{"target": "#a", "text": comment}), "5 of 18 characters")
	tab.Call("browser_dialog", args{"accept": true})
	tab.Expect("a.value", "Перез")
}

func TestKeysDoNotReachTheNextPage(t *testing.T) {
	w := harness.New(t)
	next := w.Site.Page(`<input id=search autofocus>`)
	tab := w.OpenHTML(`<input id=a oninput="if (value.length == 5) location = '` + next + `'">`)
	harness.Contains(t, tab.Fail(broker.NotActionable, "browser_type", args{"target": "#a", "text": strings.Repeat(comment, 10)}), "held back")
	tab.WaitFor("window.search")
	tab.Expect("search.value", "")
	tab.Call("browser_type", args{"text": "Дальше"})
	tab.Expect("search.value", "Дальше")
}

const slowKeys = `<input id=a><script>n = 0; onkeydown = () => { n++; for (const end = performance.now() + 60; performance.now() < end;); }</script>`

func TestKeysStopWhenTheCallEnds(t *testing.T) {
	w, tab := open(t, slowKeys)
	tab.Call("browser_snapshot", nil)
	refused := tab.Fail(broker.Timeout, "browser_type", args{"target": "#a", "text": strings.Repeat("я", 200), "timeoutMs": 4000})
	harness.Contains(t, refused, "of 200 characters went in")
	typed := tab.Eval("n")
	tab.Call("browser_snapshot", nil)
	tab.Expect("n", typed)

	tab.Eval("n = 0")
	agent := w.Agent()
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		_, _ = agent.Do(ctx, "browser_press", args{"tabId": tab.ID, "target": "#a", "key": "Delete", "repeat": 100})
	}()
	tab.WaitFor("n >= 2")
	cancel()
	tab.Call("browser_snapshot", nil)
	tab.Expect("n < 50", true)
}

func TestAPageThatIsOnlyBusyGetsEveryKeyOnce(t *testing.T) {
	_, tab := open(t, `<input id=a oninput="if (value.length == 2) for (const end = performance.now() + 1200; performance.now() < end;);">`)
	tab.Call("browser_type", args{"target": "#a", "text": comment})
	tab.Expect("a.value", comment)
}

func TestAPageThatWasQuickAndHasTurnedSlowGetsEveryKeyOnce(t *testing.T) {
	_, tab := open(t, `<input id=a><input id=b onkeydown="for (const end = performance.now() + 100; performance.now() < end;);">`)
	tab.Call("browser_type", args{"target": "#a", "text": comment})
	tab.Call("browser_type", args{"target": "#b", "text": comment + comment})
	tab.Expect("[a.value, b.value]", list{comment, comment + comment})
}

func TestTextThatThePageTakesBackOnItsServersAnswerIsAFailure(t *testing.T) {
	w := harness.New(t)
	// The answer has to come after the field has first been read back, which nothing on the page tells.
	w.Site.HandleFunc("/limit", func(http.ResponseWriter, *http.Request) { time.Sleep(400 * time.Millisecond) })
	tab := w.OpenHTML(`<input id=a aria-label=Сумма oninput="if (value == '250') fetch('/limit').then(() => value = 100)">`)
	tab.Call("browser_type", args{"target": "#a", "text": "25"})
	harness.Contains(t, tab.Fail(broker.NotActionable, "browser_type", args{"target": "#a", "text": "0"}), `holds "100"`)
	tab.Expect("a.value", "100")
}

func TestARepeatedKeyStaysOnItsElementUnlessItIsOneThatMovesTheFocus(t *testing.T) {
	_, tab := open(t, `<button id=ask onclick="confirmIt.focus()">Удалить</button><button id=confirmIt>Да</button><input id=last>
		<div id=box style="padding:20px"><button id=only>Один</button></div>`)
	tab.Fail(broker.NotActionable, "browser_press", args{"target": "#ask", "key": "Enter", "repeat": 2})
	tab.Call("browser_press", args{"target": "#ask", "key": "Tab", "repeat": 2})
	tab.Expect("document.activeElement.id", "last")
	tab.Call("browser_press", args{"target": "#box", "key": "Enter"})
	expectHits(tab, "ask", "only")
}

func TestACodeIsReadBackFromAllItsBoxes(t *testing.T) {
	for name, box := range map[string]string{"limited": `<input maxlength=1>`, "narrow": `<span><input style="width:30px"></span>`} {
		t.Run(name, func(t *testing.T) {
			_, tab := open(t, `<p id=code style="white-space:nowrap">`+strings.Repeat(box, 6)+`</p><script>boxes = [...code.querySelectorAll('input')];
				code.oninput = (e) => { e.target.value = e.target.value.replace('9', '8'); setTimeout(() => boxes[boxes.indexOf(e.target) + 1]?.focus()) };
				boxes[0].id = 'first'</script>`)
			tab.Call("browser_type", args{"target": "#first", "text": "407123"})
			tab.Expect(`boxes.map((box) => box.value).join()`, "4,0,7,1,2,3")
			tab.Eval(`boxes.forEach((box) => box.value = '')`)
			tab.Fail(broker.NotActionable, "browser_type", args{"target": "#first", "text": "407193"})
		})
	}
}

func TestAnAmountIsSentAsItWasMeantOrNotAtAll(t *testing.T) {
	_, tab := open(t, `<script>sent = []</script><form onsubmit="sent.push(n.value); return false"><input id=n type=number step=any></form>
		<form onsubmit="sent.push(m.value); return false"><input id=m oninput="value = value.replace(/[^0-9,]/g, '')"></form>
		<form onsubmit="sent.push(late.value); return false"><input id=late oninput="fetch('/limit').then(() => value = Math.min(value, 100))"></form>`)
	tab.Call("browser_type", args{"target": "#n", "text": "1500,50", "submit": true})
	tab.Fail(broker.NotActionable, "browser_type", args{"target": "#m", "text": "-1500.50", "submit": true})
	tab.Call("browser_type", args{"target": "#m", "text": "20.5", "replace": true, "submit": true})
	harness.Contains(t, tab.Fail(broker.NotActionable, "browser_type", args{"target": "#late", "text": "250", "submit": true}), `"100"`)
	harness.Contains(t, tab.Fail(broker.NotActionable, "browser_type", args{"target": "#late", "text": "250", "replace": true}), `"100"`)
	tab.Expect("sent", list{"1500.50", "20,5"})
}

func TestAMaskGetsItsValueWhole(t *testing.T) {
	_, tab := open(t, `<label>Телефон <input id=p></label>
		<script>let d = ''; const show = () => { let i = 0; p.value = '+7 (___) ___-__-__'.replace(/_/g, () => d[i++] ?? '_') }; show();
		p.onbeforeinput = (e) => { e.preventDefault(); if (p.selectionEnd - p.selectionStart == p.value.length) d = '';
			d = (d + (e.data ?? '').replace(/^\+7(?=.)/, '').replace(/\D/g, '')).slice(0, 10); show() }</script>`)
	for _, phone := range []string{"+7 (912) 345-67-89", "9123456789", "8 912 345 67 89"} {
		tab.Call("browser_fill", fields("#p", phone))
		tab.Expect("p.value", "+7 (912) 345-67-89")
	}
	tab.Fail(broker.NotActionable, "browser_fill", fields("#p", "+7 912 345-67-890"))
}

func TestKeysStopWhenTheirRowComesToStandForAnotherRecord(t *testing.T) {
	_, tab := open(t, `<table id=rows><tr><td>Болт<td><input id=a><tr><td>Гайка<td><input></table>
		<script>a.onkeyup = () => { if (a.value.length == 5) { rows.rows[0].cells[0].textContent = 'Гайка'; rows.rows[1].cells[0].textContent = 'Болт' } }</script>`)
	harness.Contains(t, tab.Fail(broker.NotActionable, "browser_type", args{"target": "#a", "text": comment}), "5 of 18 characters")
	tab.Expect("a.value", "Перез")
}

func TestADialogOnFocusFailsTheKeysThatWereToFollow(t *testing.T) {
	_, tab := open(t, `<input id=a onfocus="onfocus = null; alert('Сеанс истёк')">`)
	harness.Contains(t, tab.Fail(broker.DialogOpen, "browser_type", args{"target": "#a", "text": comment}), "No key was sent")
	tab.Call("browser_dialog", args{"accept": true})
	tab.Expect("a.value", "")
}
