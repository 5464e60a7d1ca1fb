package reading

import (
	"io"
	"net/http"
	"testing"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/e2e/harness"
)

func TestObjectsAndEmbedsAreFrames(t *testing.T) {
	w := harness.New(t)
	tab := w.OpenHTML(`<object data="data:text/html;charset=utf-8,<p>Договор 81"></object>
		<embed type="text/html" src="` + harness.CrossSite(w.Site.Page(`<button onclick="top.postMessage('signed', '*')">Подписать</button>`)) + `">
		<script>onmessage = (event) => window.heard = event.data</script>`)
	inOrder(t, snapshotOf(tab, nil), "frame [e]\nДоговор 81\n(end of frame)", "frame [e]\nbutton \"Подписать\" [e]")
	harness.Contains(t, tab.Call("browser_find", args{"query": "договор"}), "Договор 81")
	harness.Contains(t, tab.Call("browser_read", nil), "Договор 81")
	tab.Call("browser_click", args{"target": "text=Подписать"})
	tab.WaitFor(`window.heard === "signed"`)
}

func TestAFrameThatIsStillLoadingHidesNoOther(t *testing.T) {
	for name, start := range map[string]string{"no answer": "", "only headers": " ", "half a page": "<p>Начало"} {
		t.Run(name, func(t *testing.T) {
			w := harness.New(t)
			w.Site.HandleFunc("/never", func(rw http.ResponseWriter, r *http.Request) {
				if start != "" {
					rw.Header().Set("Content-Type", "text/html; charset=utf-8")
					_, _ = io.WriteString(rw, start)
					_ = http.NewResponseController(rw).Flush()
				}
				<-r.Context().Done()
			})
			tab := w.OpenHTML("<p>blank</p>")
			tab.Call("browser_snapshot", nil)
			tab.CDP("Page.navigate", args{"url": w.Site.Page(`<iframe srcdoc="<button onclick=parent.hit=1>Заказы</button>"></iframe>
				<iframe src=/never></iframe><object data="data:text/html;charset=utf-8,<p>Договор 81"></object>`)}, nil)
			tab.WaitFor(`frames[0]?.document.querySelector("button")`)
			// The snapshot looks up the button's listener.
			harness.Contains(t, snapshotOf(tab, nil), `button "Заказы"`)
			tab.Call("browser_click", args{"target": "text=Заказы"})
			tab.Expect("window.hit", 1)
			harness.Contains(t, tab.Call("browser_find", args{"query": "договор"}), "Договор 81")
			tab.Close()
		})
	}
}

func TestADocumentThatWasOpenedAnewReadsAsEmptyAndThenAsWritten(t *testing.T) {
	tab := harness.New(t).OpenHTML(`<p>Старое</p>`)
	tab.Call("browser_snapshot", nil)
	tab.Eval(`void document.open()`)
	for _, with := range []args{nil, {"format": "text"}, {"format": "html"}, {"scroll": true}} {
		same(t, bodyOf(tab.Call("browser_read", with)), "")
	}
	tab.Fail(broker.NotFound, "browser_read", args{"format": "csv"})
	same(t, snapshotOf(tab, nil), "")
	same(t, snapshotOf(tab, args{"mode": "viewport"}), "")
	tab.Eval(`document.write("<p>Новое</p>"); document.close()`)
	same(t, bodyOf(tab.Call("browser_read", nil)), "Новое")
}

func TestScrollingToWhatStaysClippedOrJustOutsideFails(t *testing.T) {
	tab := harness.New(t).OpenHTML(`<p id=edge style="position:absolute;margin:0;top:-20px;height:20px">above</p>
		<div style="display:flow-root;overflow:clip;height:30px"><p id=clipped style="margin-top:90px">clipped</p>
		<p id=escaped style="position:absolute;top:200px">escaped</p></div>`)
	tab.Fail(broker.NotActionable, "browser_scroll", args{"target": "#edge", "timeoutMs": 500})
	tab.Fail(broker.NotActionable, "browser_scroll", args{"target": "#clipped", "timeoutMs": 500})
	tab.Call("browser_scroll", args{"target": "#escaped"})
}
