package acting

import (
	"fmt"
	"strings"
	"testing"

	"yandex-browser-mcp/e2e/harness"
)

const workbench = recorder + board + `<input id=field>
	<button id=go onclick="requestAnimationFrame(() => this.after('Нарисовано'))" style="background:red;border:0;width:30px;height:30px"></button>
	<div style="height:3000px"></div>`

func checkEveryKindOfInput(t *testing.T, tab *harness.Tab) {
	t.Helper()
	harness.Contains(t, tab.Call("browser_click", args{"target": "#go"}), "Нарисовано")
	tab.Call("browser_click", findRed(t, tab))
	expectHits(tab, "go", "go")
	tab.Call("browser_type", args{"target": "#field", "text": "фон!"})
	tab.Call("browser_press", args{"key": "Backspace"})
	tab.Call("browser_drag", args{"target": "#card", "to": "#done"})
	tab.Call("browser_scroll", args{"deltaY": 500})
	tab.Expect("[field.value, window.dropped?.[0], scrollY]", list{"фон", "счёт 81", 500})
}

func TestInputWorksOutOfSightWithoutTakingFocus(t *testing.T) {
	for name, start := range map[string]func(testing.TB) *harness.World{
		"headless": harness.New,
		"headed": func(t testing.TB) *harness.World {
			return harness.NewPrivate(t, harness.Options{Headed: true, WindowManager: true})
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := start(t)
			page := w.Site.Page(workbench)
			behind, front := w.Open(page), w.Open(page)
			for _, tab := range []*harness.Tab{behind, w.OpenBackground(page)} {
				checkEveryKindOfInput(t, tab)
				expectActive(t, w, front.ID, true)
			}
			behind.Eval(`go.onclick = () => { window.answer = confirm("Точно?") }`)
			behind.Call("browser_click", args{"target": "#go"})
			behind.Call("browser_dialog", args{"accept": true})
			behind.Expect("window.answer", true)
			expectActive(t, w, front.ID, true)
			front.Expect("events.length", 0)

			window := inWorker(t, w, `chrome.windows.create({url: %q}).then((window) => window.id)`, page+"#minimised")
			minimised := w.Find("#minimised")
			minimised.WaitFor(`window.go`)
			inWorker(t, w, `chrome.windows.update(%.0f, {state: "minimized"})`, window)
			minimised.WaitFor(`document.hidden`)
			checkEveryKindOfInput(t, minimised)
			if after := inWorker(t, w, `chrome.windows.get(%.0f).then((window) => window.state)`, window); after != "minimized" {
				t.Errorf("the window is %v", after)
			}
			expectActive(t, w, minimised.ID, true)
			if tabs := inWorker(t, w, `chrome.tabs.query({windowId: %.0f}).then((tabs) => tabs.length)`, window); tabs != 1.0 {
				t.Errorf("the window has %v tabs", tabs)
			}
		})
	}
}

func TestADiscardedTabIsWokenAndKeepsItsOldID(t *testing.T) {
	w := harness.New(t)
	page := w.Site.PageAt("/sleepy", recorder+`<button id=go>Go</button>`)
	id := harness.TabID(t, w.Call("browser_open", args{"url": page}))
	if inWorker(t, w, "chrome.tabs.discard(%d).then((tab) => tab.discarded)", id) != true {
		t.Fatal("the tab was not discarded")
	}
	woken := w.Call("browser_click", args{"tabId": id, "target": "#go"})
	if again := w.Call("browser_click", args{"tabId": id, "target": "#go"}); len(woken) <= len(again) || !strings.Contains(woken, "discarded") {
		t.Error("the waking was not reported")
	}
	expectHits(w.Find("/sleepy"), "go", "go")
}

func TestACallThatADiscardOvertakesBeforeAnyInputWakesTheTab(t *testing.T) {
	w := harness.New(t)
	page := w.Site.PageAt("/overtaken", recorder+`<button id=go hidden>Go</button><script>
		go.hidden = !sessionStorage.loaded; sessionStorage.loaded = true</script>`)
	id := harness.TabID(t, w.Call("browser_open", args{"url": page}))
	click := w.Agent().Start("browser_click", args{"tabId": id, "target": "#go", "timeoutMs": 30_000})
	w.Call("browser_tabs", nil)
	inWorker(t, w, "chrome.tabs.discard(%d)", id)
	harness.Contains(t, click().Text, "clicked", "discarded")
	expectHits(w.Find("/overtaken"), "go")
}

func TestCoordinatesHoldAtAnyZoomAndDisplayScale(t *testing.T) {
	for _, scale := range []float64{1, 1.25, 1.5, 2} {
		t.Run(fmt.Sprint("scale ", scale), func(t *testing.T) {
			w := harness.NewPrivate(t, harness.Options{Flags: []string{fmt.Sprint("--force-device-scale-factor=", scale)}})
			const dot = `position:absolute;width:8px;height:8px;`
			inner := harness.CrossSite(w.Site.Page(recorder + `<div id=framed style="` + dot + `left:200px;top:90px;background:blue"></div>`))
			tab := w.OpenHTML(recorder + `<body style="height:3000px"><div id=dot style="` + dot + `left:610px;top:1300px;background:red"></div>` +
				iframe(inner, "position:absolute;left:100px;top:1100px"))
			for _, zoom := range []float64{0.8, 1.5} {
				inWorker(t, w, "chrome.tabs.setZoom(%d, %v)", tab.ID, zoom)
				tab.WaitFor(fmt.Sprintf("Math.abs(devicePixelRatio - %v) < 0.01", scale*zoom))
				tab.Eval("hits.length = 0, scrollTo(0, 900)")
				tab.Call("browser_scroll", args{"deltaY": 120})
				tab.Expect("Math.abs(scrollY - 1020) < 2", true)
				tab.Call("browser_click", findRed(t, tab))
				tab.Call("browser_click", args{"target": "#dot"})
				tab.Call("browser_click", args{"target": "#framed"})
				expectHits(tab, "dot", "dot", "framed")
			}
		})
	}
}

func TestCoordinatesShrinkWithTheScreenshotOfAHugeViewport(t *testing.T) {
	w := harness.NewPrivate(t, harness.Options{Flags: []string{"--window-size=3000,1200"}})
	tab := w.OpenHTML(recorder + `<div id=dot style="position:absolute;left:2800px;top:700px;width:12px;height:12px;background:red"></div>`)
	tab.Call("browser_click", findRed(t, tab))
	expectHits(tab, "dot")
}
