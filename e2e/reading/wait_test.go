package reading

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"regexp"
	"strings"
	"testing"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/e2e/harness"
)

func TestAWaitEndsWhenItsConditionHolds(t *testing.T) {
	w := harness.New(t)
	frame := harness.CrossSite(w.Site.Page(`<body><script>onmessage = (event) => document.body.append(event.data)</script>`))
	next := w.Site.PageAt("/next", "Arrived")
	tab := w.OpenHTML(`<p id="busy">Загрузка</p><p id="late" hidden>Всё <b>готово</b></p><div id="box">.</div><p>Elsewhere</p>
		<div id="host"></div><iframe src="` + frame + `"></iframe><script>const root = host.attachShadow({mode: "closed"})</script>`)
	for _, step := range []struct {
		wait  args
		cause string
	}{
		{args{"text": "все готово"}, `late.hidden = false`},
		{args{"gone": "Загрузка"}, `busy.style.display = "none"`},
		{args{"text": "in shadow"}, `root.append("in shadow")`},
		{args{"text": "in frame"}, `frames[0].postMessage("in frame", "*")`},
		{args{"text": "Elsewhere", "target": "#box"}, `box.append("Elsewhere")`},
		{args{"target": "#fresh"}, `box.innerHTML = "<button id=fresh>Go</button>"`},
		{args{"gone": "Go", "target": "#box"}, `box.remove()`},
		{args{"url": "step=2"}, `history.pushState(0, "", "?step=2")`},
		{args{"text": "Arrived"}, `location = ` + harness.JSON(next)},
	} {
		early := tab.Args(step.wait)
		early["timeoutMs"] = 150
		w.Fail(broker.Timeout, "browser_wait", early)
		finish := w.Agent().Start("browser_wait", tab.Args(step.wait))
		// This also shows that a wait does not hold the tab's queue.
		tab.Call("browser_snapshot", nil)
		tab.Leave(step.cause)
		if result := finish(); result.IsError {
			t.Fatalf("%v failed after %s", step.wait, step.cause)
		}
	}
	tab.Fail(broker.BadArgument, "browser_wait", nil)
	tab.Fail(broker.BadArgument, "browser_wait", args{"text": "a", "url": "b"})
}

func TestAnInterruptedWaitDoesNotSayThatItsConditionHolds(t *testing.T) {
	w := harness.New(t)
	for claim, wait := range map[string]args{"is gone": {"gone": "Loading"}, "shows": {"text": "Ready"}, "is at": {"url": "ready"}} {
		tab := w.OpenHTML(`<p>Loading</p>`)
		finish := w.Agent().Start("browser_wait", tab.Args(wait))
		tab.Call("browser_snapshot", nil)
		tab.Close()
		if result := finish(); !result.IsError || strings.Contains(result.Text, claim) {
			t.Errorf("%v got %s", wait, result.Text)
		}
	}
}

func TestWatchingAChatMissesNothingAndRepeatsNothing(t *testing.T) {
	w := harness.New(t)
	tab := w.OpenHTML(`<p id="clock">0</p><div id="chat"><p>old message</p></div><script>
		window.say = (text) => { chat.appendChild(document.createElement("p")).textContent = text }</script>`)
	tab.Call("browser_snapshot", nil)
	harness.Contains(t, tab.Call("browser_wait", args{"change": true, "timeoutMs": 300}), "no change")

	finish := w.Agent().Start("browser_wait", tab.Args(args{"change": true, "target": "#chat"}))
	tab.Eval(`clock.textContent = "tick"; say("да")`)
	same(t, bodyOf(finish().Text), "+ да")
	tab.Eval(`say("да")`)
	same(t, bodyOf(tab.Call("browser_wait", args{"change": true, "target": "#chat"})), "+ да")

	tab.Eval(`for (let n = 1; n <= 60; n++) say("message " + n)`)
	var heard []string
	for range 20 {
		text := tab.Call("browser_wait", args{"change": true, "maxChars": 200, "timeoutMs": 500})
		if strings.Contains(text, "no change") {
			break
		}
		heard = append(heard, regexp.MustCompile(`message \d+|old message`).FindAllString(text, -1)...)
	}
	same(t, strings.Join(heard, "\n"), numbered(60, func(n int) string { return fmt.Sprint("message ", n) }))
}

func TestAChangeAtTheEndOfALongPageIsSeenAlone(t *testing.T) {
	tab := harness.New(t).OpenHTML(`<div id="chat">` + numbered(4000, func(n int) string { return fmt.Sprintf("<p>message %d</p>", n) }) + "</div>")
	tab.Call("browser_snapshot", nil)
	tab.Eval(`chat.insertAdjacentHTML("beforeend", "<p>the newest</p>")`)
	same(t, bodyOf(tab.Call("browser_wait", args{"change": true})), "+ the newest")
}

func TestWaitingForADownloadGivesItsPathOnceComplete(t *testing.T) {
	w := harness.New(t)
	release := make(chan struct{})
	w.Site.HandleFunc("/report", func(rw http.ResponseWriter, r *http.Request) {
		rw.Header().Set("Content-Disposition", `attachment; filename*=UTF-8''%D0%BE%D1%82%D1%87%D1%91%D1%82.txt`)
		_, _ = io.WriteString(rw, strings.Repeat("x", 4096))
		_ = http.NewResponseController(rw).Flush()
		select {
		case <-release:
			_, _ = io.WriteString(rw, "end")
		case <-r.Context().Done():
		}
	})
	tab := w.OpenHTML(`<a href="/report">Report</a>`)
	tab.Call("browser_click", args{"target": "text=Report"})
	tab.Fail(broker.Timeout, "browser_wait", args{"download": true, "timeoutMs": 300})
	finish := w.Agent().Start("browser_wait", tab.Args(args{"download": true}))
	close(release)
	_, path, _ := strings.Cut(finish().Text, "download: ")
	if content, err := os.ReadFile(path); err != nil || !strings.HasSuffix(string(content), "end") {
		t.Errorf("%q is not the whole file: %v", path, err)
	}
}
