package office

import (
	"testing"

	"yandex-browser-mcp/e2e/harness"
)

// beginRecording returns the small window.
func (d desk) beginRecording(tab *harness.Tab) harness.Person {
	d.t.Helper()
	d.front()
	d.Click("#new")
	d.picture("empty")
	d.Click("#tabs span|" + tab.Text("document.title"))
	window := harness.Person{Tab: d.w.Find("pages/handover.html")}
	window.WaitFor(`document.body.className === "record"`)
	return window
}

func TestARecordingIsFinishedFromThePopupAndItsTabIsLetGo(t *testing.T) {
	// A size, which the harness gives, would overrule the other flag.
	w := harness.NewPrivate(t, harness.Options{Headed: true, WindowManager: true, Flags: []string{"--start-maximized", "--window-size="}})
	tab := w.OpenHTML(`<title>Клиент</title><label>Имя <input id="who"></label>`)
	popup := harness.Person{Tab: w.Open(harness.ExtensionURL + "pages/popup.html")}
	popup.WaitFor(`document.body.dataset.mood === "ready" && !document.querySelector("#done").checkVisibility()`)
	d := openDesk(t, w)
	window := d.beginRecording(tab)
	window.WaitFor(`chrome.windows.getCurrent().then(({state, width}) => state === "normal" && width < 500 && innerWidth > 300)`)
	window.Expect(`(({scrollHeight, clientHeight}) => scrollHeight <= clientHeight)(document.querySelector("main"))`, true)

	awaitMark(t, w, tab, "● Recording")
	harness.Person{Tab: tab}.Write("#who", "Анна")
	popup.CDP("Page.bringToFront", nil, nil)
	popup.Click("#done")
	window.WaitClosed()
	d.WaitText("#draft-steps", "Имя")
	awaitMark(t, w, tab, "")
	popup.WaitFor(`document.body.dataset.mood === "ready"`)
}
