package acting

import (
	"strings"
	"testing"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/e2e/harness"
)

func TestCyrillicIsTypedWithTheKeysOfTheRussianLayout(t *testing.T) {
	_, tab := open(t, `<input id=field>`)
	tab.Call("browser_type", args{"target": "#field", "text": "Жф q"})
	tab.Call("browser_press", args{"key": "ё"})
	tab.Expect("field.value", "Жф qё")
	tab.Expect(`seen("keydown", "key", "code", "shiftKey", "isTrusted").slice(-5)`, list{
		"Ж Semicolon true true", "ф KeyA false true", "  Space false true", "q KeyQ false true", "ё Backquote false true",
	})
}

func TestAnyTextArrivesWhole(t *testing.T) {
	_, tab := open(t, `<textarea id=area></textarea><div id=rich contenteditable style="white-space:pre-wrap"></div>`)
	for _, text := range []string{
		"👨‍👩‍👧 👍🏽 😀 🇷🇺 и\u0306 за\u0301мок 漢字 שלום", `"'\ ${x} </textarea> &amp;`, strings.Repeat("Длинный текст. ", 2000) + "Конец",
	} {
		for target, value := range map[string]string{"#area": "area.value", "#rich": "rich.textContent"} {
			tab.Call("browser_type", args{"target": target, "text": text, "replace": true})
			tab.Expect(value, text)
		}
	}
	tab.Call("browser_type", args{"target": "#rich", "text": "раз\nдва", "replace": true})
	tab.Expect("rich.innerText", "раз\nдва")
}

func TestTextGoesWhereItIsAsked(t *testing.T) {
	for name, c := range map[string]struct{ page, value string }{
		"input":           {`<input id=field value=бв>`, "field.value"},
		"email":           {`<input id=field type=email value=бв>`, "field.value"},
		"textarea":        {`<textarea id=field>бв</textarea>`, "field.value"},
		"contenteditable": {`<div id=field contenteditable><p><b>б</b>в</p></div>`, "field.textContent"},
		"container":       {`<div id=field style="padding:20px"><input value=бв></div>`, "field.firstChild.value"},
		"shadow root":     {`<p><template shadowrootmode=open><input id=field value=бв></template></p>`, "document.querySelector('p').shadowRoot.firstChild.value"},
		"designMode frame": {
			`<iframe id=field srcdoc="<body onload='document.designMode = &quot;on&quot;'>бв"></iframe>`, "field.contentDocument.body.textContent",
		},
	} {
		t.Run(name, func(t *testing.T) {
			_, tab := open(t, c.page)
			tab.Call("browser_type", args{"target": "#field", "text": "д"})
			tab.Call("browser_press", args{"key": "ArrowLeft"})
			tab.Call("browser_type", args{"text": "г"})
			tab.Call("browser_type", args{"target": "#field", "text": "а", "at": "start"})
			tab.Expect(c.value, "абвгд")
			tab.Call("browser_type", args{"target": "#field", "text": "я", "replace": true})
			tab.Expect(c.value, "я")
			tab.Call("browser_type", args{"target": "#field", "text": "", "replace": true})
			tab.Expect(c.value, "")
		})
	}
}

func TestTypingReachesACrossSiteFrameAndStaysThere(t *testing.T) {
	w := harness.New(t)
	inner := harness.CrossSite(w.Site.Page(`<input id=card>`))
	tab := w.OpenHTML(`<input id=outer autofocus>` + iframe(inner, ""))
	tab.Call("browser_type", args{"target": "#card", "text": "раз"})
	tab.Call("browser_type", args{"text": " два"})
	w.Find(inner).Expect("card.value", "раз два")
	tab.Call("browser_type", args{"target": "#outer", "text": "три"})
	tab.Expect("outer.value", "три")
}

func TestANewlineOrTabNeverActsAsThatKeyButSubmitDoes(t *testing.T) {
	_, tab := open(t, `<script>window.sent = []</script>
		<textarea id=chat onkeydown="if (event.key === 'Enter') { sent.push(this.value); this.value = ''; return false }"></textarea>
		<form onsubmit="sent.push(line.value); return false"><input id=line></form>`)
	tab.Call("browser_type", args{"target": "#chat", "text": "раз\r\nдва\tтри"})
	tab.Try("browser_type", args{"target": "#line", "text": "а\nб"})
	tab.Expect("sent", list{})
	tab.Call("browser_type", args{"target": "#chat", "text": "!", "submit": true})
	tab.Call("browser_type", args{"target": "#line", "text": "в", "replace": true, "submit": true})
	tab.Expect("sent", list{"раз\nдва\tтри!", "в"})
}

func TestTheResultSaysWhenAFieldHoldsSomethingElse(t *testing.T) {
	_, tab := open(t, `<input id=short maxlength=4><input id=loud oninput="this.value = this.value.toUpperCase()">
		<input id=phone oninput="this.value = this.value.replace(/\D/g, '').replace(/(\d{3})(?=\d)/g, '$1-')"><input id=secret type=password maxlength=6>`)
	harness.Contains(t, tab.Try("browser_type", args{"target": "#short", "text": "абвгде"}).Text, `"абвг"`)
	harness.Contains(t, tab.Try("browser_type", args{"target": "#loud", "text": "тихо"}).Text, `"ТИХО"`)
	harness.Contains(t, tab.Try("browser_type", args{"target": "#phone", "text": "9001234567"}).Text, `"900-123-456-7"`)
	harness.Lacks(t, tab.Try("browser_type", args{"target": "#secret", "text": "hunter22"}).Text, "hunter")
	harness.Lacks(t, tab.Try("browser_fill", fields("#secret", "hunter")).Text, "hunter")
	tab.Expect("secret.value", "hunter")
}

func TestACodeIsTypedAcrossBoxesThatPassTheFocusOn(t *testing.T) {
	_, tab := open(t, `<p id=code oninput="event.target.nextSibling?.focus()">`+strings.Repeat(`<input maxlength=1 size=1>`, 4)+`</p>`)
	tab.Call("browser_type", args{"target": "#code :first-child", "text": "4071"})
	tab.Expect(`[...code.children].map((box) => box.value)`, list{"4", "0", "7", "1"})
}

func TestTypingIsRefusedWhereItCannotLand(t *testing.T) {
	_, tab := open(t, `<input id=other autofocus><input id=locked readonly value=a><input id=off disabled>
		<input id=slippery onfocus="other.focus()"><button id=send>Send</button><div id=sheet tabindex=0>cells</div>`)
	for _, target := range []string{"#locked", "#off", "#send"} {
		tab.Fail(broker.NotActionable, "browser_type", args{"target": target, "text": "a b", "timeoutMs": brief})
	}
	tab.Expect("events.length", 0)
	tab.Fail(broker.NotActionable, "browser_type", args{"target": "#slippery", "text": "a b", "timeoutMs": brief})
	tab.Eval("sheet.focus()")
	tab.Fail(broker.NotActionable, "browser_type", args{"text": "a", "replace": true, "timeoutMs": brief})
	tab.Expect(`[seen("keydown", "key"), other.value]`, list{list{}, ""})
}

func TestKeysAndShortcutsDoWhatTheyDoForAPerson(t *testing.T) {
	_, tab := open(t, `<input id=first value="один два"><input id=second><button id=go>Go</button>`)
	tab.Call("browser_press", args{"target": "#first", "key": "End"})
	tab.Call("browser_press", args{"key": "Backspace", "repeat": 4})
	tab.Expect("first.value", "один")
	for _, key := range []string{"ctrl+a", "Cmd+A", "ctrl+ф"} {
		tab.Eval("first.setSelectionRange(0, 0)")
		tab.Call("browser_press", args{"key": key})
		tab.Expect("first.selectionEnd", 4)
	}
	tab.Call("browser_press", args{"key": "Tab"})
	tab.Expect("document.activeElement.id", "second")
	tab.Call("browser_press", args{"target": "#go", "key": "Enter"})
	expectHits(tab, "go")

	tab.Eval("events.length = 0")
	tab.Fail(broker.BadArgument, "browser_press", args{"target": "#first", "key": "Control+Entre"})
	tab.Expect("[events.length, document.activeElement.id]", list{0, "go"})
}

func TestCopyAndCutReturnTheText(t *testing.T) {
	_, tab := open(t, `<input id=field value="счёт 81"><input id=secret type=password value=hunter2>
		<canvas id=sheet tabindex=0></canvas><canvas id=modern tabindex=0 onkeydown="if (event.code === 'KeyC') { navigator.clipboard.writeText('из буфера'); return false }"></canvas>
		<script>addEventListener("copy", (event) => {
			if (document.activeElement === sheet) { event.clipboardData.setData("text/plain", "ячейка"); event.preventDefault(); }
		})</script>`)
	tab.Call("browser_press", args{"target": "#field", "key": "Control+A"})
	harness.Contains(t, tab.Call("browser_press", args{"key": "Control+X"}), "счёт 81")
	tab.Expect("field.value", "")
	harness.Contains(t, tab.Call("browser_press", args{"target": "#sheet", "key": "Control+C"}), "ячейка")
	harness.Contains(t, tab.Call("browser_press", args{"target": "#modern", "key": "Control+C"}), "из буфера")

	tab.Call("browser_press", args{"target": "#secret", "key": "Control+A"})
	harness.Lacks(t, tab.Call("browser_press", args{"key": "Control+C"}), "hunter2", "из буфера")
	tab.Expect(`navigator.clipboard.writeText.toString().includes("[native code]")`, true)
}

func TestPasteDeliversTextAndLeavesThePersonsClipboardAlone(t *testing.T) {
	_, tab := open(t, `<input id=mine value=моё><textarea id=plain></textarea>
		<div id=grid tabindex=0 onpaste="window.pasted = event.clipboardData.getData('text/plain'); return false">grid</div>`)
	tab.Call("browser_press", args{"target": "#mine", "key": "Control+A"})
	tab.Call("browser_press", args{"key": "Control+X"})
	tab.Call("browser_type", args{"target": "#grid", "text": "а\tб\nв\tг", "paste": true})
	tab.Call("browser_type", args{"target": "#plain", "text": "а\tб", "paste": true})
	tab.Call("browser_press", args{"target": "#mine", "key": "Control+V"})
	tab.Expect("[pasted, plain.value, mine.value]", list{"а\tб\nв\tг", "а\tб", "моё"})
}

func TestTypingReachesAFieldUnderItsPlaceholderOrLockedUntilFocus(t *testing.T) {
	_, tab := open(t, `<div style="position:relative"><input id=who><span style="position:absolute;inset:0">Имя</span></div>
		<input id=login readonly onfocus="this.readOnly = false">`)
	tab.Call("browser_fill", fields("#who", "Анна", "#login", "anna"))
	tab.Expect("[who.value, login.value]", list{"Анна", "anna"})
}

func TestTextThatLosesItsFieldIsHeldBackFromThePagesShortcuts(t *testing.T) {
	_, tab := open(t, `<p oninput="this.innerHTML = '<input>'"><input></p>
		<script>window.shortcuts = []; document.onkeydown = (event) => { if (event.target === document.body) shortcuts.push(event.key) }</script>`)
	tab.Fail(broker.NotActionable, "browser_type", args{"target": "input", "text": "abc", "submit": true})
	tab.Expect("shortcuts", list{})
}
