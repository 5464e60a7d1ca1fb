package acting

import (
	"io"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"golang.org/x/net/websocket"

	"yandex-browser-mcp/e2e/harness"
)

func serveSlowly(w *harness.World, path, body string) {
	w.Site.HandleFunc(path, func(response http.ResponseWriter, _ *http.Request) {
		time.Sleep(400 * time.Millisecond) // The slow server is what is being tested.
		response.Header().Set("Content-Type", "text/html; charset=utf-8")
		_, _ = io.WriteString(response, body)
	})
}

func TestAClickThatStartsNothingSaysSo(t *testing.T) {
	_, tab := open(t, `<button>Сохранить</button>`)
	ref := tab.Ref("button", "Сохранить")
	if got, want := tab.Call("browser_click", args{"target": ref}), "tab "+harness.JSON(tab.ID)+` clicked button "Сохранить" [`+ref+"]\nnothing changed"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAClickReturnsWithWhatItSetOff(t *testing.T) {
	for name, handler := range map[string]string{
		"at once":            `show("Готово")`,
		"next frame":         `requestAnimationFrame(() => show("Готово"))`,
		"zero timer":         `setTimeout(show, 0, "Готово")`,
		"request":            `load().then(show)`,
		"two requests":       `load().then(load).then(show)`,
		"request by a timer": `setTimeout(() => load().then(show))`,
		"XMLHttpRequest":     `const r = new XMLHttpRequest(); r.onload = () => show(r.response); r.open("POST", "/slow"); r.send()`,
		"fading in":          `show("Готово"); out.animate({visibility: ["hidden", "hidden"], opacity: [0, 1]}, 200)`,
	} {
		t.Run(name, func(t *testing.T) {
			w, tab := open(t, `<button id=go>Go</button><div id=out></div><script>
				const load = () => fetch("/slow").then((r) => r.text());
				const show = (text) => { out.innerHTML = text + " <button id=undo>Отменить</button>" };
				go.onclick = () => {`+handler+`}</script>`)
			serveSlowly(w, "/slow", "Готово")
			result := tab.Call("browser_click", args{"target": "#go"})
			harness.Contains(t, result, "\nchanged:\n", "Готово")
			harness.Lacks(t, result, "pending:")
			harness.Lacks(t, tab.Call("browser_click", args{"target": harness.Ref(t, result, "button", "Отменить")}), "Готово")
			expectHits(tab, "go", "undo")
		})
	}
}

func TestChangesInOtherFramesAreReported(t *testing.T) {
	w := harness.New(t)
	serveSlowly(w, "/slow", "Оплачено")
	inner := w.Site.Page(`<button id=pay onclick="fetch('/slow').then((r) => r.text()).then((text) => out.append(text))">Pay</button><p id=out></p>
		<script>onmessage = (event) => out.append(event.data)</script>`)
	tab := w.OpenHTML(`<button id=tell onclick="frames[0].postMessage('Привет', '*')">Tell</button>` + iframe(harness.CrossSite(inner), ""))
	harness.Contains(t, tab.Call("browser_click", args{"target": "#tell"}), "changed:", "Привет")
	harness.Contains(t, tab.Call("browser_click", args{"target": "#pay"}), "changed:", "Оплачено")
}

func TestWhatWasAlreadyRunningNeitherHoldsAClickNorFillsItsReport(t *testing.T) {
	w := harness.New(t)
	arrived, _ := hold(t, w, "/poll")
	tab := w.OpenHTML(`<p id=clock></p><p id=spinner>◐</p><button id=go onclick="out.append('Готово')">Go</button><p id=out></p><script>
		window.ticks = 0;
		setInterval(() => { clock.textContent = "Тик " + ++ticks }, 15);
		spinner.animate({rotate: ["0deg", "360deg"]}, {duration: 500, iterations: Infinity});
	</script>`)
	tab.Call("browser_snapshot", nil)
	tab.Eval(`void fetch("/poll"), ticks = 0`)
	<-arrived
	tab.WaitFor("ticks > 10")
	result := tab.Call("browser_click", args{"target": "#go"})
	harness.Contains(t, result, "Готово")
	harness.Lacks(t, result, "Тик", "pending:")
}

func TestAnErrorIsReportedFromWhereThePageKeepsWritingByItself(t *testing.T) {
	_, tab := open(t, `<p id=late style="color: red"></p><button id=go>Go</button><div id=feed></div><script>
		window.ticks = 0;
		const post = (text, color) => feed.replaceChildren(Object.assign(document.createElement("p"), {textContent: text, style: "color:" + color}));
		const chatter = setInterval(() => post("В сети " + "а".repeat(ticks % 9), "black"), 15);
		setInterval(() => { late.textContent = "Просрочено на " + ++ticks + " с" }, 15);
		go.onclick = async () => { await fetch("/"); clearInterval(chatter); post("Такой клиент уже есть", "red") };
	</script>`)
	tab.Call("browser_snapshot", nil)
	tab.Eval(`ticks = 0`)
	tab.WaitFor("ticks > 10")
	result := tab.Call("browser_click", args{"target": "#go"})
	harness.Contains(t, result, "Такой клиент уже есть")
	harness.Lacks(t, result, "Просрочено", "В сети")
}

func TestARequestThatOutlastsTheCapIsPending(t *testing.T) {
	w, tab := open(t, `<button onclick="fetch('/api/audit', {method: 'POST'})">Go</button>`)
	hold(t, w, "/api/audit")
	harness.Contains(t, lineOf(t, tab.Call("browser_click", args{"target": "text=Go"}), "pending: "), "POST", "/api/audit")
}

func TestALargeChangeIsCappedAndTheRestStaysOwed(t *testing.T) {
	_, tab := open(t, `<button onclick="for (let n = 1; n <= 300; n++) out.innerHTML += '<p>Строка ' + n + '.'">Go</button><div id=out></div>`)
	tab.Call("browser_snapshot", nil)
	_, changed, _ := strings.Cut(tab.Call("browser_click", args{"target": "text=Go"}), "changed:\n")
	if length := utf8.RuneCountInString(changed); length == 0 || length > 1000 {
		t.Errorf("changed: has %d characters", length)
	}
	all := changed + tab.Call("browser_snapshot", args{"mode": "changes"})
	if strings.Count(all, "Строка ") != 300 {
		t.Errorf("%d of 300 new lines were delivered", strings.Count(all, "Строка "))
	}
}

func TestANavigationIsAwaitedAndReported(t *testing.T) {
	for name, control := range map[string]string{
		"link":     `<a id=go href="/next">Go</a>`,
		"form":     `<form action="/next" method=post><button id=go>Go</button></form>`,
		"script":   `<button id=go onclick="setTimeout(() => location.assign('/next'))">Go</button>`,
		"request":  `<button id=go onclick="fetch('/next').then(() => location.assign('/next'))">Go</button>`,
		"far site": `<a id=go onclick="this.hostname = 'localhost'" href="/next">Go</a>`,
		"in-page":  `<button id=go onclick="history.pushState(0, '', '/next'); document.title = 'Дальше'">Go</button>`,
	} {
		t.Run(name, func(t *testing.T) {
			w, tab := open(t, control)
			serveSlowly(w, "/next", "<title>Дальше</title>")
			result := tab.Call("browser_click", args{"target": "#go"})
			tab.Expect("[document.title, document.readyState]", list{"Дальше", "complete"})
			harness.Contains(t, lineOf(t, result, "navigated: "), tab.Text("location.href"))
		})
	}
}

func TestALinkThatLeadsNowhereIsNotANavigation(t *testing.T) {
	_, tab := open(t, `<a href="/favicon.ico">Go</a>`)
	harness.Lacks(t, tab.Call("browser_click", args{"target": "text=Go"}), "navigated:", "pending:")
}

func TestANewTabIsReportedAndDoesNotBecomeCurrent(t *testing.T) {
	w, tab := open(t, `<a id=link href="/print" target=_blank>Print</a><button id=script onclick="window.open('/print')">Open</button>`)
	address := w.Site.PageAt("/print", "<title>Печать</title>")
	tab.Call("browser_snapshot", nil)
	for _, target := range []string{"#link", "#script"} {
		opened := lineOf(t, w.Call("browser_click", args{"target": target}), "opened: ")
		harness.Contains(t, opened, address)
		w.Tab(harness.TabID(t, opened)).WaitFor(`document.title === "Печать"`)
		expectActive(t, w, tab.ID, true)
	}
}

func TestAClickThatClosesItsOwnTabSucceeds(t *testing.T) {
	w, tab := open(t, `<button onclick="window.open('/consent')">Log in</button>`)
	w.Site.PageAt("/consent", `<button onclick="opener.allowed = true; window.close()">Allow</button>`)
	popup := w.Tab(harness.TabID(t, lineOf(t, tab.Call("browser_click", args{"target": "text=Log in"}), "opened: ")))
	popup.Call("browser_click", args{"target": "text=Allow"})
	popup.WaitClosed()
	tab.Expect("window.allowed", true)
}

func TestADownloadIsReportedWithItsPath(t *testing.T) {
	w, tab := open(t, `<a id=served href="/report">Report</a>
		<button id=made onclick="Object.assign(document.createElement('a'), {download: 'выгрузка.csv', href: window.URL.createObjectURL(new Blob(['итого']))}).click()">Export</button>`)
	w.Site.HandleFunc("/report", func(response http.ResponseWriter, _ *http.Request) {
		response.Header().Set("Content-Disposition", `attachment; filename="report.csv"`)
		_, _ = io.WriteString(response, "итого")
	})
	for _, target := range []string{"#served", "#made"} {
		result := tab.Call("browser_click", args{"target": target})
		harness.Lacks(t, result, "navigated:")
		if content, err := os.ReadFile(lineOf(t, result, "download: ")); string(content) != "итого" {
			t.Errorf("the file holds %q: %v", content, err)
		}
	}
}

func TestAnAnswerThatThePageNeverReadsIsNotPending(t *testing.T) {
	w, tab := open(t, `<button onclick="fetch(this.value, {method: 'POST'}).then(() => this.after('Готово'))">Go</button>`)
	w.Site.HandleFunc("/save", func(response http.ResponseWriter, request *http.Request) {
		response.Header().Set("Cache-Control", request.FormValue("cache"))
		_, _ = io.WriteString(response, "ok")
		if request.FormValue("chunked") != "" {
			_ = http.NewResponseController(response).Flush()
		}
	})
	for _, query := range []string{"", "cache=no-store", "chunked=1", "chunked=1&cache=no-store", "chunked=1&cache=no-cache"} {
		tab.Eval(`document.querySelector("button").value = "/save?` + query + `"`)
		result := tab.Call("browser_click", args{"target": "button"})
		harness.Contains(t, result, "Готово")
		harness.Lacks(t, result, "pending:")
	}
}

func TestAReportDoesNotRepeatWhatTheActionImplies(t *testing.T) {
	_, tab := open(t, `<button id=edit onclick="card.showModal()">Изменить</button>
		<dialog id=card aria-label=Клиент><p><input id=who aria-label=Имя required><p><button id=done onclick="card.close()">Готово</button></dialog>`)
	harness.Lacks(t, tab.Call("browser_click", args{"target": "#edit"}), "end of the dialog")
	harness.Lacks(t, tab.Call("browser_type", args{"target": "#who", "text": "Анна"}), "changed:")
	harness.Lacks(t, tab.Call("browser_fill", fields("#who", "Вера")), "changed:")
	if _, changed, _ := strings.Cut(tab.Call("browser_click", args{"target": "#done"}), "changed:\n"); changed != `- dialog "Клиент"` {
		t.Errorf("changed: has %q", changed)
	}
}

func TestALateDownloadIsPendingAndIsNotCreditedToTheNextAction(t *testing.T) {
	w, tab := open(t, `<a href="/export" download>Export</a><button onclick="fetch('/release')">Go</button>`)
	_, release := hold(t, w, "/export")
	serveSlowly(w, "/slow", "")
	w.Site.HandleFunc("/release", func(response http.ResponseWriter, request *http.Request) {
		release()
		http.Redirect(response, request, "/slow", http.StatusFound)
	})
	harness.Contains(t, lineOf(t, tab.Call("browser_click", args{"target": "text=Export"}), "pending: "), "download")
	harness.Lacks(t, tab.Call("browser_click", args{"target": "text=Go"}), "download")
	lineOf(t, tab.Call("browser_wait", args{"download": true}), "download: ")
}

func TestAFeedFromASocketOrAPollDoesNotHoldAClick(t *testing.T) {
	w := harness.New(t)
	w.Site.Handle("/socket", websocket.Handler(func(conn *websocket.Conn) {
		for err := error(nil); err == nil; time.Sleep(10 * time.Millisecond) {
			_, err = io.WriteString(conn, "Курс")
		}
	}))
	serveSlowly(w, "/poll", "")
	tab := w.OpenHTML(`<p id=rate></p><button onclick="this.after('Готово')">Go</button><script>
		window.quotes = window.polls = 0;
		new WebSocket("ws://" + location.host + "/socket").onmessage = (event) => { rate.textContent = event.data + ++quotes };
		(async () => { for (;; polls++) await (await fetch("/poll")).text() })();
	</script>`)
	tab.Call("browser_snapshot", nil)
	tab.Eval("quotes = polls = 0")
	tab.WaitFor("quotes > 10 && polls > 1")
	result := tab.Call("browser_click", args{"target": "text=Go"})
	harness.Contains(t, result, "Готово")
	harness.Lacks(t, result, "Курс", "pending:")
}
