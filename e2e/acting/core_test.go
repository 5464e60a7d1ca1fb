package acting

import (
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"testing"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/e2e/harness"
)

const clientCard = `<!doctype html><title>Клиент 7</title>` + recorder + `
	<h1>Анна Пример</h1>
	<label>Комментарий <textarea id=note>Ждёт счёт</textarea></label>
	<label>Пароль <input type=password value=hunter2></label>
	<button id=save onclick="fetch('/save', {method: 'POST', body: note.value}).then((r) => r.text()).then((text) => { said.textContent = text })">Сохранить</button>
	<p id=said role=status></p>
	<div style="height:3000px"><div id=mark style="width:20px;height:20px;background:red"></div></div>`

// loggedIn opens a CRM that answers only to the session which its user began before any client ran.
func loggedIn(t *testing.T) (w *harness.World, tab *harness.Tab, saved chan string) {
	t.Helper()
	w, saved = harness.New(t), make(chan string, 8)
	private := func(path string, answer func(*http.Request) string) {
		w.Site.HandleFunc(path, func(response http.ResponseWriter, request *http.Request) {
			if cookie, err := request.Cookie("crm"); err != nil || cookie.Value != t.Name() {
				http.Error(response, "log in", http.StatusUnauthorized)
				return
			}
			response.Header().Set("Content-Type", "text/html; charset=utf-8")
			_, _ = io.WriteString(response, answer(request))
		})
	}
	private("/clients/", func(*http.Request) string { return clientCard })
	private("/save", func(request *http.Request) string {
		body, _ := io.ReadAll(request.Body)
		saved <- string(body)
		return "Комментарий сохранён"
	})
	w.Site.HandleFunc("/login", func(response http.ResponseWriter, request *http.Request) {
		http.SetCookie(response, &http.Cookie{Name: "crm", Value: t.Name(), HttpOnly: true})
		http.Redirect(response, request, "/clients/7", http.StatusFound)
	})
	return w, w.Open(w.Site.URL("/login")), saved
}

func TestTheCRMJobTakesThreeCalls(t *testing.T) {
	w, _, saved := loggedIn(t)
	id, err := strconv.Atoi(strings.Fields(w.Call("browser_tabs", args{"query": "клиент 7"}))[0])
	if err != nil {
		t.Fatal(err)
	}
	card := w.Call("browser_snapshot", args{"tabId": id})
	result := w.Call("browser_batch", args{"steps": list{
		step("browser_type", args{"target": harness.Ref(t, card, "textbox", "Комментарий"), "text": "Перезвонить завтра", "replace": true}),
		step("browser_click", args{"target": harness.Ref(t, card, "button", "Сохранить")}),
	}})
	harness.Contains(t, result, "ran 2 of 2 steps\nstep 2:\n+ status \"Комментарий сохранён\"")
	if len(saved) != 1 || <-saved != "Перезвонить завтра" {
		t.Error("the server did not get the comment exactly once")
	}
}

func TestCoreToolsWorkOnATabThatWasAlreadyLoggedIn(t *testing.T) {
	w, tab, _ := loggedIn(t)
	card := tab.Call("browser_snapshot", nil)
	harness.Contains(t, card, fmt.Sprintf("tab %d ", tab.ID), "Анна Пример")
	harness.Lacks(t, card, "hunter2")

	w.Call("browser_type", args{"target": "#note", "text": " №81!"})
	w.Call("browser_press", args{"key": "Backspace"})
	tab.Expect("note.value", "Ждёт счёт №81")
	w.Call("browser_click", findRed(t, tab))
	tab.Expect("hits.at(-1)", "mark")
	w.Call("browser_scroll", args{"deltaY": 300})
	tab.Expect("scrollY", 300)
	tab.Expect(`["click", "keydown", "input"].map((type) => [...new Set(seen(type, "isTrusted"))].join())`, list{"true", "true", "true"})

	if got := w.Call("browser_evaluate", args{"expression": `fetch("/clients/8").then((r) => r.status)`}); got != "200" {
		t.Errorf("the page's own request got %s", got)
	}
	harness.Contains(t, w.Call("browser_cdp", args{"method": "Runtime.evaluate", "params": args{"expression": "document.title"}}), `"Клиент 7"`)
	w.Call("browser_navigate", args{"url": w.Site.URL("/clients/8")})
	tab.Expect("[location.pathname, document.title]", list{"/clients/8", "Клиент 7"})
}

func TestOpenLoadsABackgroundTabThatActivateShowsAndCloseCloses(t *testing.T) {
	w, front, _ := loggedIn(t)
	opened := w.Tab(harness.TabID(t, w.Call("browser_open", args{"url": strings.TrimPrefix(w.Site.URL("/clients/9"), "http://")})))
	opened.Expect("[document.title, document.readyState]", list{"Клиент 7", "complete"})
	w.Call("browser_click", args{"target": "#mark"})
	expectHits(opened, "mark")
	expectActive(t, w, front.ID, true)

	w.Call("browser_activate", nil)
	expectActive(t, w, opened.ID, true)
	opened.Call("browser_close", nil)
	opened.WaitClosed()
	w.Fail(broker.NoTab, "browser_click", args{"target": "#mark"})
	opened.Fail(broker.NoTab, "browser_snapshot", nil)
	expectHits(front)

	shown := harness.TabID(t, w.Call("browser_open", args{"url": w.Site.URL("/clients/9"), "active": true}))
	expectActive(t, w, shown, true)
}

func TestWithNoCurrentTabReadingTakesTheActiveOneAndActingRefuses(t *testing.T) {
	w, tab := open(t, `<button id=go>Go</button>`)
	w.Fail(broker.NoTab, "browser_click", args{"target": "#go"})
	expectHits(tab)
	ref := harness.Ref(t, w.Call("browser_snapshot", nil), "button", "Go")
	w.OpenHTML("another").Call("browser_snapshot", nil)
	w.Call("browser_click", args{"target": ref})
	expectHits(tab, "go")
}

func TestTabsListsEachTabByIDWithoutAttaching(t *testing.T) {
	w := harness.New(t)
	first, second := w.OpenHTML("<title>Счёт [e1]</title>"), w.OpenHTML("<title>Почта</title>")
	attached := w.Host().AttachedTabs
	all := w.Call("browser_tabs", nil)
	harness.Contains(t, lineOf(t, all, strconv.Itoa(first.ID)), "Счёт", first.Text("location.href"))
	harness.Contains(t, lineOf(t, all, strconv.Itoa(second.ID)), "Почта")
	harness.Lacks(t, all, "[e1]")
	harness.Lacks(t, w.Call("browser_tabs", args{"query": "почта"}), "Счёт")
	if w.Host().AttachedTabs > attached {
		t.Error("listing attached the debugger")
	}
}

func TestEvaluateAnswersWithJSON(t *testing.T) {
	w := harness.New(t)
	inner := w.Site.Page(`<script>window.where = "frame"</script><b id=inner>жирный</b>`)
	tab := w.OpenHTML(`<script>window.where = "top"</script>` + iframe(harness.CrossSite(inner), ""))
	for expression, want := range map[string]string{
		`where`:         `"top"`,
		`undefined`:     `null`,
		`NaN`:           `"NaN"`,
		`10n`:           `"10n"`,
		`document.body`: `"<body>"`,
		`window`:        `"[window]"`,
		`new Promise((resolve) => setTimeout(resolve, 10, {я: [1, null, "<&>"]}))`: `{"я":[1,null,"<&>"]}`,
		`"\ud83d"`: "\"\uFFFD\"",
		`"` + strings.Repeat("я", 1_500_000) + `".length`: "1500000",
	} {
		if got := tab.Try("browser_evaluate", args{"expression": expression}); got.Blocks[0] != want {
			t.Errorf("%.80s: got %s, want %s", expression, got.Text, want)
		}
	}
	if got := tab.Try("browser_evaluate", args{"expression": "[where, element.textContent]", "target": "#inner"}); got.Blocks[0] != `["frame","жирный"]` {
		t.Errorf("got %s", got.Text)
	}
	harness.Contains(t, tab.Fail(broker.PageError, "browser_evaluate", args{"expression": `throw new Error("сломано")`}), "сломано")
	harness.Contains(t, tab.Fail(broker.PageError, "browser_evaluate", args{"expression": `Promise.reject(new Error("отказ"))`}), "отказ")
	harness.Contains(t, tab.Call("browser_evaluate", args{"expression": `"a".repeat(500)`, "maxChars": 100}), `more: cursor="`)
}

func TestAnExpressionThatTimesOutRanExactlyOnce(t *testing.T) {
	_, tab := open(t, `<script>window.runs = 0</script>`)
	tab.Call("browser_snapshot", nil)
	tab.Fail(broker.Timeout, "browser_evaluate", args{"expression": "runs++, new Promise(() => {})", "timeoutMs": 700})
	tab.Call("browser_snapshot", nil)
	tab.Expect("runs", 1)
}

func TestCDPPassesCommandsThroughAndCannotBreakTheOtherTools(t *testing.T) {
	_, tab := open(t, `<button onclick="alert('hi')">Go</button>`)
	tab.Call("browser_cdp", args{"method": "Emulation.setEmulatedMedia", "params": args{"media": "print"}})
	tab.Expect(`matchMedia("print").matches`, true)
	harness.Contains(t, tab.Fail(broker.BadArgument, "browser_cdp", args{"method": "Page.noSuchCommand"}), "Page.noSuchCommand")
	tab.Fail(broker.Denied, "browser_cdp", args{"method": "Page.navigate", "params": args{"url": "chrome://version"}})
	for _, method := range []string{"Page.disable", "Runtime.disable"} {
		tab.Call("browser_cdp", args{"method": method})
	}
	lineOf(t, tab.Call("browser_click", args{"target": "text=Go"}), "dialog: alert")
	tab.Call("browser_dialog", args{"accept": true})
}
