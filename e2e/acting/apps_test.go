package acting

import (
	"regexp"
	"strings"
	"testing"

	"yandex-browser-mcp/e2e/harness"
)

// The apps are driven by the tools and their snapshots alone. The page is asked only for the outcome.

func script(w *harness.World, name, file string) string {
	return `<script src="` + w.Site.NPM(name, file) + `"></script>`
}

func stylesheet(w *harness.World, name, file string) string {
	return `<link rel=stylesheet href="` + w.Site.NPM(name, file) + `">`
}

// lastRef returns the ref of the last control with that role before a text.
func lastRef(t *testing.T, snapshot, role, before string) string {
	t.Helper()
	match := regexp.MustCompile(`(?s).*\b` + role + `\b[^\n\[]*\[(e\w+)\].*?` + regexp.QuoteMeta(before)).FindStringSubmatch(snapshot)
	if match == nil {
		t.Fatalf("no %s before %q in:\n%s", role, before, snapshot)
	}
	return match[1]
}

func TestTodoMVCInReact(t *testing.T) {
	w := harness.New(t)
	tab := w.Open(w.Site.NPM("todomvc", "examples/react/"))
	tab.Call("browser_wait", args{"target": "input"})
	entry := tab.Ref("textbox", "What needs to be done?")
	for _, title := range []string{"Купить хлеб", "Позвонить", "Лишнее"} {
		harness.Contains(t, tab.Call("browser_type", args{"target": entry, "text": title, "submit": true}), "changed:")
	}
	tab.Call("browser_click", args{"target": "text=Позвонить", "clickCount": 2})
	tab.Call("browser_type", args{"text": "Позвонить Анне", "replace": true, "submit": true})
	tab.Call("browser_click", args{"target": lastRef(t, tab.Call("browser_snapshot", nil), "checkbox", "Купить хлеб")})
	tab.Call("browser_click", args{"target": refAt(t, tab.Call("browser_hover", args{"target": "text=Лишнее"}), "button")})
	tab.Expect(`JSON.parse(localStorage["react-todos"]).map((todo) => [todo.title, todo.completed])`,
		list{list{"Купить хлеб", true}, list{"Позвонить Анне", false}})
}

func TestAnInputMask(t *testing.T) {
	w := harness.New(t)
	tab := w.OpenHTML(script(w, "inputmask", "dist/inputmask.min.js") +
		`<input id=phone aria-label=Телефон><script>Inputmask("+7 (999) 999-99-99").mask(phone)</script>`)
	phone := tab.Ref("textbox", "Телефон")
	harness.Contains(t, tab.Call("browser_type", args{"target": phone, "text": "9001234567"}), "+7 (900) 123-45-67")
	tab.Expect("phone.value", "+7 (900) 123-45-67")
	tab.Call("browser_fill", fields(phone, "9119876543"))
	tab.Expect("phone.value", "+7 (911) 987-65-43")
}

func checkEditor(t *testing.T, tab *harness.Tab, text string) {
	t.Helper()
	for _, target := range []string{refAt(t, tab.Call("browser_snapshot", nil), "textbox"), "#container"} {
		tab.Call("browser_type", args{"target": target, "text": "Первая\nВторая", "replace": true})
		tab.Expect(text, "Первая\nВторая")
		tab.Call("browser_type", args{"target": target, "text": "Заголовок\n", "at": "start"})
		tab.Call("browser_type", args{"target": target, "text": " строка\n\nТретья"})
		tab.Expect(text, "Заголовок\nПервая\nВторая строка\n\nТретья")
	}
	long := strings.Repeat("Длинная строка\n\n", 30) + "Конец"
	tab.Call("browser_type", args{"target": "#container", "text": long, "replace": true})
	tab.Call("browser_type", args{"text": "!"})
	tab.Expect(text, long+"!")
}

func TestQuill(t *testing.T) {
	w := harness.New(t)
	checkEditor(t, w.OpenHTML(stylesheet(w, "quill", "dist/quill.snow.css")+script(w, "quill", "dist/quill.js")+
		`<div id=container><p>Старый <b>текст</b></p><p>в две строки</p></div><script>window.editor = new Quill("#container", {theme: "snow"})</script>`),
		"editor.getText().slice(0, -1)")
}

func TestCodeMirror(t *testing.T) {
	w := harness.New(t)
	checkEditor(t, w.OpenHTML(stylesheet(w, "codemirror", "lib/codemirror.css")+script(w, "codemirror", "lib/codemirror.js")+
		`<div id=container></div><script>window.editor = CodeMirror(container, {value: "old line\n".repeat(200), lineNumbers: true})</script>`),
		"editor.getValue()")
}

func TestSelect2(t *testing.T) {
	w := harness.New(t)
	tab := w.OpenHTML(stylesheet(w, "select2", "dist/css/select2.css") + script(w, "jquery", "dist/jquery.js") + script(w, "select2", "dist/js/select2.js") +
		`<select id=city style="width:200px"><option>Москва<option>Казань<option>Калуга</select><script>$(city).select2()</script>`)
	opened := tab.Call("browser_click", args{"target": refAt(t, tab.Call("browser_snapshot", nil), "combobox")})
	tab.Call("browser_type", args{"target": refAt(t, opened, "searchbox"), "text": "калу"})
	tab.Call("browser_click", args{"target": tab.Ref("option", "Калуга")})
	tab.Expect("city.value", "Калуга")
}

func TestSortableJS(t *testing.T) {
	for name, options := range map[string]string{"HTML5": "{animation: 150}", "pointer": "{forceFallback: true}"} {
		t.Run(name, func(t *testing.T) {
			w := harness.New(t)
			tab := w.OpenHTML(script(w, "sortablejs", "Sortable.js") + `<style>li {padding:12px}</style>
				<ul id=tasks><li>А<li>Б<li>В<li>Г</ul><script>Sortable.create(tasks, ` + options + `)</script>`)
			tab.Call("browser_drag", args{"target": "text=А", "to": "text=В"})
			tab.Expect("tasks.textContent", "БВАГ")
			tab.Call("browser_drag", args{"target": "text=Г", "to": "text=Б"})
			tab.Expect("tasks.textContent", "ГБВА")
		})
	}
}

func TestAgGrid(t *testing.T) {
	w := harness.New(t)
	tab := w.OpenHTML(script(w, "ag-grid-community", "dist/ag-grid-community.min.js") + `<div id=grid style="height:500px"></div><script>
		window.rows = Array.from({length: 5000}, (_, n) => ({client: "Клиент " + n, note: "Заметка " + n}));
		agGrid.createGrid(grid, {rowData: rows, rowHeight: 40, columnDefs: [{field: "client"}, {field: "note", editable: true}]});
	</script>`)
	tab.Call("browser_scroll", args{"target": "text=Клиент 3", "deltaY": 4318 * 40})
	tab.Call("browser_click", args{"target": "text=Заметка 4321", "clickCount": 2})
	tab.Call("browser_type", args{"text": "Перезвонить", "replace": true, "submit": true})
	tab.Expect(`rows.filter((row) => !row.note.startsWith("Заметка"))`, list{args{"client": "Клиент 4321", "note": "Перезвонить"}})
}

func TestACanvasSpreadsheet(t *testing.T) {
	w := harness.New(t)
	tab := w.OpenHTML(stylesheet(w, "x-data-spreadsheet", "dist/xspreadsheet.css") + script(w, "x-data-spreadsheet", "dist/xspreadsheet.js") +
		`<body style="margin:0"><div id=book></div><script>
		window.sheet = x_spreadsheet("#book").loadData({styles: [{bgcolor: "#ff0000"}], rows: {2: {cells: {1: {text: "", style: 0}}}}});
	</script>`)
	cell := findRed(t, tab)
	cell["clickCount"] = 2
	tab.Call("browser_click", cell)
	tab.Call("browser_type", args{"text": "Итого 81", "submit": true})
	tab.Expect("sheet.cell(2, 1).text", "Итого 81")

	tab.Call("browser_type", args{"text": "а\tб\r\nв\tг\r\n", "paste": true})
	tab.Expect("[3, 4].map((row) => [1, 2].map((column) => sheet.cell(row, column)?.text))", list{list{"а", "б"}, list{"в", "г"}})
	tab.Call("browser_press", args{"key": "Shift+ArrowRight"})
	tab.Call("browser_press", args{"key": "Shift+ArrowDown"})
	harness.Contains(t, tab.Call("browser_press", args{"key": "Control+C"}), "а\tб", "в\tг")
}
