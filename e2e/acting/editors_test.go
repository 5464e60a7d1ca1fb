package acting

import (
	"testing"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/e2e/harness"
)

const python = "def total(rows):\n    for row in rows:\n        if row[\"сумма\"]:\n            yield (row, {'a': 1})\n\n    return None"

func TestCodeKeepsItsIndentsInAnEditorThatAddsItsOwn(t *testing.T) {
	_, tab := open(t, `<div id=ed style="position:relative;border:1px solid;height:200px" onmousedown="ta.focus(); return false">
		<div><textarea id=ta aria-label=Код style="position:absolute;width:1px;height:1px;padding:0;border:0;opacity:0;overflow:hidden"></textarea></div><pre id=view></pre></div>
		<script>var code = '', spoil = (text) => text; ta.oninput = () => {
			const t = ta.value, line = code.split('\n').at(-1); ta.value = '';
			code += t == '\n' ? t + line.match(/^ */)[0] + (line.endsWith(':') ? '    ' : '') : spoil(t); view.textContent = code }</script>`)
	tab.Call("browser_type", args{"target": "#ed", "text": python})
	tab.Expect("code", python)
	tab.Eval(`code = ''; spoil = (text) => text.replaceAll('\n', '\n  ')`)
	tab.Fail(broker.NotActionable, "browser_type", args{"target": "#ed", "text": python})
}

func TestAnEditorBuiltOnEditContextTakesText(t *testing.T) {
	_, tab := open(t, `<div id=box style="border:1px solid;height:80px;position:relative" onmousedown="ed.focus(); return false">
		<div id=ed role=textbox aria-label=Код aria-multiline=true tabindex=0 style="position:absolute;width:2px;height:18px"></div>
		<textarea readonly tabindex=-1 aria-hidden=true style="position:absolute;width:1px;height:1px;padding:0;border:0"></textarea><pre id=view>старый</pre></div>
		<script>ctx = ed.editContext = new EditContext({text: 'старый', selectionStart: 6, selectionEnd: 6}); ctx.ontextupdate = () => view.textContent = ctx.text;
		ed.onkeydown = (e) => { if (e.code == 'KeyA' && (e.ctrlKey || e.metaKey)) { e.preventDefault(); ctx.updateSelection(0, ctx.text.length) } }</script>`)
	tab.Call("browser_type", args{"target": "#box", "text": "новый", "replace": true})
	tab.Expect("ctx.text", "новый")
}

const pasteCatcher = `<div id=catcher contenteditable style="position:fixed;height:1px;opacity:0;overflow:hidden"></div>`

func TestLinesThatAPasteDidNotBringToTheEditorAreAFailure(t *testing.T) {
	for _, taker := range []string{"catcher", "chat"} {
		_, tab := open(t, `<div id=ed contenteditable onpaste="`+taker+`.focus()">Текст</div><div id=chat contenteditable>Чат</div>`+pasteCatcher)
		tab.Fail(broker.NotActionable, "browser_type", args{"target": "#ed", "text": "Строка один\nСтрока два"})
		tab.Expect("[ed.innerText, chat.innerText]", list{"Текст", "Чат"})
	}
}

func TestLinesSurviveAnEditorThatHandlesPastesItself(t *testing.T) {
	for name, handler := range map[string]string{
		"takes them":   `const t = event.clipboardData.getData('text/plain'); if (t.trim()) document.execCommand('insertText', false, t); else lastElementChild.append(document.createElement('br')); return false`,
		"forbids them": `return false`,
		"takes them in a timer": `const t = event.clipboardData.getData('text/plain'), bin = document.body.appendChild(document.createElement('textarea')), range = getSelection().getRangeAt(0);
			bin.focus(); setTimeout(() => { bin.remove(); ed.focus(); getSelection().removeAllRanges(); getSelection().addRange(range); document.execCommand('insertText', false, t) })`,
		"catches them in an unseen box": `const range = getSelection().getRangeAt(0); catcher.textContent = ''; catcher.focus();
			setTimeout(() => { ed.focus(); getSelection().removeAllRanges(); getSelection().addRange(range); document.execCommand('insertText', false, catcher.innerText) })`,
	} {
		t.Run(name, func(t *testing.T) {
			_, tab := open(t, `<div id=ed contenteditable style="min-height:80px" onpaste="`+handler+`"><p><br></p></div>`+pasteCatcher)
			for range 2 {
				tab.Call("browser_type", args{"target": "#ed", "text": "Строка один\nСтрока два", "replace": true})
				tab.Expect(`ed.innerText.trim().split(/\n+/)`, list{"Строка один", "Строка два"})
			}
		})
	}
}

func TestParagraphsArriveInTinyMCE(t *testing.T) {
	w := harness.New(t)
	tab := w.OpenHTML(`<textarea id=letter>старое</textarea><script src="` + w.Site.NPM("tinymce", "tinymce.min.js") + `"></script>
		<script>tinymce.init({selector: '#letter', license_key: 'gpl', promotion: false, menubar: false, toolbar: false}).then(([editor]) => window.editor = editor)</script>`)
	tab.WaitFor("window.editor !== undefined")
	const letter = "Здравствуйте, Анна!\n\nСчёт <81> & акт готовы.\nОплата — до пятницы.\n\nС уважением"
	tab.Call("browser_type", args{"target": "iframe", "text": letter, "replace": true})
	tab.Expect("[editor.getContent({format: 'text'}), editor.getBody().children.length]", list{letter, 3})
}

func TestIndentedPythonArrivesInMonaco(t *testing.T) {
	w := harness.New(t)
	loader := w.Site.NPM("monaco-editor", "min/vs/loader.js")
	tab := w.OpenHTML(`<div id=box style="height:300px"></div><script src="` + loader + `"></script>
		<script>require.config({paths: {vs: '/npm/monaco-editor/min/vs'}});
		require(['vs/editor/editor.main'], () => window.editor = monaco.editor.create(box, {value: 'old = 1', language: 'python', minimap: {enabled: false}}))</script>`)
	tab.WaitFor("window.editor !== undefined")
	tab.Call("browser_type", args{"target": "#box", "text": python, "replace": true})
	tab.Expect("editor.getValue()", python)
	tab.Call("browser_type", args{"target": "#box", "text": "  # (итог"})
	tab.Expect("editor.getValue()", python+"  # (итог")
}

func TestAnEditorThatMakesNewBlocksOfAPasteHasTakenTheText(t *testing.T) {
	_, tab := open(t, `<div id=blocks><p id=first contenteditable><br></p></div><script>lose = 0; blocks.onpaste = (e) => {
		const lines = e.clipboardData.getData('text/plain').split('\n').slice(lose);
		blocks.innerHTML = lines.map((line) => '<p contenteditable>' + line + '</p>').join(''); blocks.lastChild.focus(); return false }</script>`)
	tab.Call("browser_type", args{"target": "#first", "text": "Раз\nДва\nТри"})
	tab.Expect("[...blocks.children].map((block) => block.textContent)", list{"Раз", "Два", "Три"})
	tab.Eval("lose = 1")
	tab.Fail(broker.NotActionable, "browser_type", args{"target": "#blocks :last-child", "text": "Четыре\nПять"})
}
