package acting

import (
	"testing"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/e2e/harness"
)

func TestADialogIsReportedBlocksOtherCallsAndWaitsForItsAnswer(t *testing.T) {
	_, tab := open(t, `<button id=remove onclick="out.append(confirm('Удалить клиента?') ? 'Удалён' : 'Оставлен')">Удалить</button>
		<button id=rename onclick="out.append(prompt('Имя?', 'Анна'))">Имя</button><p id=out></p>`)
	harness.Contains(t, tab.Call("browser_click", args{"target": "#remove"}), "\n"+`dialog: confirm "Удалить клиента?"`)
	tab.Fail(broker.DialogOpen, "browser_snapshot", nil)
	tab.Fail(broker.DialogOpen, "browser_click", args{"target": "#rename"})
	harness.Contains(t, tab.Call("browser_dialog", args{"accept": false}), "Оставлен")
	tab.Call("browser_click", args{"target": "#remove"})
	tab.Call("browser_dialog", args{"accept": true})
	tab.Call("browser_click", args{"target": "#rename"})
	tab.Call("browser_dialog", args{"accept": true, "text": "Вера"})
	tab.Call("browser_click", args{"target": "#rename"})
	tab.Call("browser_dialog", args{"accept": true})
	tab.Expect("out.textContent", "ОставленУдалёнВераАнна")
	if !tab.Try("browser_dialog", args{"accept": true}).IsError {
		t.Error("a dialog that is not there was answered")
	}
}

func TestNoWayOfOpeningADialogHangsACall(t *testing.T) {
	w := harness.New(t)
	serveSlowly(w, "/slow", "")
	framed := iframe(w.Site.Page(`<button id=framed onclick="alert('framed')">Go</button>`), "")
	for message, c := range map[string]struct {
		page, tool string
		arguments  args
	}{
		"down":     {`<button onmousedown="alert('down')">Go</button>`, "browser_click", args{"target": "button"}},
		"over":     {`<button style="margin:200px" onmouseover="this.onmouseover = null; alert('over')">Go</button>`, "browser_hover", args{"target": "button"}},
		"later":    {`<button onclick="fetch('/slow').then(() => alert('later'))">Go</button>`, "browser_click", args{"target": "button"}},
		"framed":   {framed, "browser_click", args{"target": "#framed"}},
		"key":      {`<input onkeydown="if (event.key === 'Enter') alert('key')">`, "browser_type", args{"target": "input", "text": "a", "submit": true}},
		"changed":  {`<select onchange="alert('changed')"><option>a<option>b</select>`, "browser_fill", fields("select", "b")},
		"on load":  {``, "browser_navigate", args{"url": w.Site.Page(`<script>alert("on load")</script>`)}},
		"evaluate": {``, "browser_evaluate", args{"expression": `alert("evaluate")`}},
	} {
		tab := w.OpenHTML(c.page)
		result := tab.Try(c.tool, c.arguments)
		harness.Contains(t, result.Text, `alert "`+message+`"`)
		if result.IsError && c.tool != "browser_evaluate" {
			t.Errorf("%s: an action that opens a dialog should succeed", message)
		}
		tab.Call("browser_dialog", args{"accept": true})
		tab.Call("browser_snapshot", nil)
	}
}

func TestOneDialogLeadsToTheNext(t *testing.T) {
	_, tab := open(t, `<button onclick="window.sure = confirm('Точно?') && confirm('Совсем точно?')">Go</button>`)
	tab.Call("browser_click", args{"target": "text=Go"})
	harness.Contains(t, tab.Call("browser_dialog", args{"accept": true}), `dialog: confirm "Совсем точно?"`)
	tab.Call("browser_dialog", args{"accept": false})
	tab.Expect("window.sure", false)
}

func TestLeavingAPageWithUnsavedWorkIsTheAgentsToDecide(t *testing.T) {
	w, tab := open(t, `<input id=draft><a href="/away">Away</a><script>onbeforeunload = (event) => event.preventDefault()</script>`)
	away := w.Site.PageAt("/away", "<title>Away</title>")
	tab.Call("browser_type", args{"target": "#draft", "text": "черновик"})
	for tool, arguments := range map[string]args{"browser_click": {"target": "text=Away"}, "browser_navigate": {"url": away}, "browser_close": nil} {
		lineOf(t, tab.Call(tool, arguments), "dialog: ")
		harness.Lacks(t, tab.Call("browser_dialog", args{"accept": false}), "navigated:", "pending:")
		tab.Expect("draft.value", "черновик")
	}
	tab.Call("browser_navigate", args{"url": away})
	harness.Contains(t, tab.Call("browser_dialog", args{"accept": true}), "navigated: "+away)
	tab.Expect("document.title", "Away")
}

func TestCloseBypassesADialogAndTheQueue(t *testing.T) {
	w, asking := open(t, `<button onclick="alert('hi')">Go</button>`)
	asking.Call("browser_click", args{"target": "text=Go"})
	asking.Call("browser_close", nil)
	asking.WaitClosed()

	busy := w.OpenHTML("")
	stuck := w.NewClient().Start("browser_evaluate", busy.Args(args{"expression": "window.begun = true, new Promise(() => {})"}))
	busy.WaitFor("window.begun")
	busy.Call("browser_close", nil)
	if code := stuck().Code(); code != broker.NoTab && code != broker.Detached {
		t.Errorf("the call in flight ended with %q", code)
	}
}
