package acting

import (
	"testing"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/e2e/harness"
)

const threeButtons = `<button id=a>Первая</button><button id=b>Вторая</button><button id=c>Третья</button>`

func click(target string) args { return step("browser_click", args{"target": target}) }

func TestABatchFindsEachTargetAtItsOwnStepAcrossPagesAndDialogs(t *testing.T) {
	w, tab := open(t, `<a href="/form">Новый</a>`)
	w.Site.PageAt("/form", `<input id=who><button onclick="if (confirm('Создать?')) out.append('Создан ' + who.value)">Создать</button><p id=out></p>`)
	result := tab.Call("browser_batch", args{"steps": list{
		click("text=Новый"), step("browser_fill", fields("#who", "Анна")), click("text=Создать"),
		step("browser_dialog", args{"accept": true}), step("browser_wait", args{"text": "Создан"}), step("browser_evaluate", args{"expression": "6 * 707"}),
	}})
	harness.Contains(t, result, "navigated: ", "dialog: confirm", "4242")
	tab.Expect("out.textContent", "Создан Анна")
}

func TestABatchThatTimesOutOwnsTheInputOfItsEarlierSteps(t *testing.T) {
	_, tab := open(t, threeButtons)
	result := tab.Fail(broker.Timeout, "browser_batch", args{"steps": list{
		click("#a"), step("browser_wait", args{"text": "never", "timeoutMs": brief}),
	}})
	harness.Contains(t, result, broker.InputNote(true), "this one sent none")
	harness.Lacks(t, result, broker.InputNote(false))
	expectHits(tab, "a")
}

func TestABatchStopsAtTheFirstErrorAndSaysWhatRan(t *testing.T) {
	_, tab := open(t, threeButtons)
	result := tab.Fail(broker.NotFound, "browser_batch", args{"steps": list{
		click("#a"), step("browser_click", args{"target": "#missing", "timeoutMs": brief}), click("#c"),
	}})
	harness.Contains(t, result, `clicked button "Первая"`, "#missing")
	expectHits(tab, "a")
}

func TestABadStepFailsBeforeTheFirstRuns(t *testing.T) {
	w, tab := open(t, threeButtons)
	for _, bad := range []args{
		step("click", args{"target": "#b"}),
		step("browser_click", args{"targt": "#b"}),
		step("browser_click", args{}),
		step("browser_click", args{"target": "#b", "modifiers": list{"Hyper"}}),
		step("browser_press", args{"key": "Entre"}),
		step("browser_navigate", args{"url": "chrome://version"}),
		step("browser_upload", args{"target": "#b", "paths": list{w.WorkDir + "/missing.txt"}}),
		step("browser_batch", args{"steps": list{click("#b")}}),
	} {
		if !tab.Try("browser_batch", args{"steps": list{click("#a"), bad}}).IsError {
			t.Errorf("%v was accepted", bad)
		}
		tab.Expect("hits.splice(0)", list{})
	}
}

func TestNoOtherClientGetsBetweenTheStepsOfABatch(t *testing.T) {
	w, tab := open(t, threeButtons)
	other := w.NewClient()
	other.Call("browser_snapshot", tab.Args(nil))
	batch := w.Agent().Start("browser_batch", tab.Args(args{"steps": list{
		click("#a"), step("browser_evaluate", args{"expression": "new Promise((resolve) => setTimeout(resolve, 300))"}), click("#b"),
	}}))
	tab.WaitFor("hits.length")
	other.Call("browser_click", tab.Args(args{"target": "#c"}))
	batch()
	expectHits(tab, "a", "b", "c")
}

func TestADialogThatNoStepAnswersStopsTheBatchAndStaysOpen(t *testing.T) {
	_, tab := open(t, threeButtons+`<script>a.onclick = () => { window.sure = confirm("Точно?") }</script>`)
	tab.Fail(broker.DialogOpen, "browser_batch", args{"steps": list{click("#a"), click("#b")}})
	tab.Call("browser_dialog", args{"accept": true})
	tab.Expect("[hits, sure]", list{list{"a"}, true})
}
