package acting

import (
	"testing"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/e2e/harness"
)

func TestAFunctionIsCalledOnceHoweverItsTextEnds(t *testing.T) {
	_, tab := open(t, `<title>Счета</title><p id=p> Итог </p>`)
	for _, expression := range []string{
		"() => document.title.trim()", "async () => document.title.trim();", "function () { return document.title }()", "(() => document.title)()",
	} {
		harness.Contains(t, tab.Call("browser_evaluate", args{"expression": expression}), `"Счета"`)
	}
	harness.Contains(t, tab.Call("browser_evaluate", args{"target": "#p", "expression": "(el) => el.textContent.trim()"}), `"Итог"`)
}

func TestAnEndlessLoopOnATargetIsStoppedAndLeavesNothingBehind(t *testing.T) {
	_, tab := open(t, `<p id=p>Итог</p>`)
	tab.Call("browser_snapshot", nil)
	globals := tab.Eval("Object.getOwnPropertyNames(window).length")
	tab.Fail(broker.Timeout, "browser_evaluate", args{"target": "#p", "expression": "while (element);", "timeoutMs": 2000})
	tab.Expect("Object.getOwnPropertyNames(window).length", globals)
}

func TestAnActionThatWaitsBehindADialogsAnswerKeepsItsOwnReport(t *testing.T) {
	w, tab := open(t, `<button id=ask onclick="confirm('Да?'); fetch('/slow')">Спросить</button><a id=out target=_blank href="/out">Открыть</a>`)
	arrived, release := hold(t, w, "/slow")
	tab.Call("browser_click", args{"target": "#ask"})
	answering := w.Agent().Start("browser_dialog", tab.Args(args{"accept": true}))
	<-arrived
	clicking := w.Agent().Start("browser_click", tab.Args(args{"target": "#out"}))
	release()
	harness.Lacks(t, answering().Text, "opened:")
	harness.Contains(t, clicking().Text, "opened: tab")
}
