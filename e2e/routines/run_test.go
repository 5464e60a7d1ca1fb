package routines

import (
	"context"
	"net/http"
	"os"
	"sync"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/e2e/harness"
)

func TestEachRowGoesInOnceAndARefusedOneWaitsForRedo(t *testing.T) {
	c := newCRM(t)
	c.save(c.url, crmSteps)
	rows := c.rows("Анна;007", "Пётр;bad", "", `"ООО ""Ромашка"" {{Код}}";1E5`)

	harness.Contains(t, c.run(args{"rows": rows, "dryRun": true}), "0 of 3 rows done, 3 to go", `row 2: Имя="Анна" Код="007"`, "row 5:")
	c.expect()
	harness.Contains(t, c.run(args{"rows": rows}), "2 of 3 rows done", `row 3 failed: the page said "Неверный код у Пётр"`, "waiting for redo: row 3")
	c.expect("Анна;007", `ООО "Ромашка" {{Код}};1E5`)

	rows = c.file("Список на май", "код;ИМЯ ;Заметка", "2;Иван;", `1E5;"ООО ""Ромашка"" {{Код}}";`, "bad;Пётр;", "007;Анна;звонила")
	harness.Contains(t, c.run(args{"rows": rows}), "3 of 4 rows done", "waiting for redo: row 5")
	c.intercept(func(_ http.ResponseWriter, request *http.Request) bool { c.add(request); return true })
	harness.Contains(t, c.run(args{"rows": rows, "redo": 5}), "4 of 4 rows done")
	harness.Contains(t, c.run(args{"rows": rows}), "4 of 4 rows done", "nothing was sent")
	c.expect("Анна;007", `ООО "Ромашка" {{Код}};1E5`, "Иван;2", "Пётр;bad")
}

func TestARunStopsAtAFirstFailureAndAtThreeInARow(t *testing.T) {
	c := newCRM(t)
	c.save(c.url, crmSteps)
	rows := c.rows("А;bad", "Б;1", "В;bad", "Г;bad", "Д;bad", "Е;2")
	harness.Contains(t, c.stops(broker.PageError, args{"rows": rows}), "stopped at row 2: the first row is not done")
	c.expect()
	harness.Contains(t, c.stops(broker.PageError, args{"rows": rows}), "stopped at row 6: 3 rows in a row failed", "rows 2, 4-6", "1 to go")
	c.expect("Б;1")
}

func TestARunStopsAtWhatTheNextRowWouldMeetToo(t *testing.T) {
	for name, test := range map[string]struct {
		onSecondSave string
		code         broker.Code
		want, left   string
	}{
		"HTTP 429":       {`fetch("/limited", {method: "POST"})`, broker.Busy, "HTTP 429", "2 to go"},
		"a dialog":       {`confirm("Точно?")`, broker.DialogOpen, "a dialog is open that no step answers", "1 to go"},
		"a sign-in page": {`location = "/login"`, broker.PageError, "asks to sign in", "1 to go"},
		"another site":   {`location = location.href.replace("127.0.0.1", "localhost")`, broker.Denied, "not on the routine's sites", "1 to go"},
	} {
		t.Run(name, func(t *testing.T) {
			c := newCRM(t)
			c.Site.HandleFunc("/limited", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusTooManyRequests) })
			c.Site.PageAt("/login", `<label>Пароль <input type="password"></label>`)
			tab := c.save(c.url, append(crmSteps[:4:4], step("wait", args{"text": "Сохранено", "timeoutMs": 1500})))
			tab.Eval(`{ const save = form.onsubmit; let saves = 0;
				form.onsubmit = (event) => ++saves == 2 ? void (event.preventDefault(), ` + test.onSecondSave + `) : save(event) }`)
			harness.Contains(t, c.stops(test.code, args{"rows": c.rows(numbered(3)...)}), "stopped at row 3", test.want, "1 of 3 rows done, "+test.left)
			c.expect("К2;002")
		})
	}
}

func TestARowThatStoppedARunBeforeAnyInputGetsOneMoreTry(t *testing.T) {
	c := newCRM(t)
	opening := step("click", args{"target": `button "Новый {{Код}}"`, "timeoutMs": 200})
	c.save(c.url, append(list{opening}, crmSteps[1:]...))
	rows := c.rows("Анна;поставщик", "Пётр;клиент")
	for range 2 {
		harness.Contains(t, c.stops(broker.NotFound, args{"rows": rows}), "stopped at row 2")
	}
	c.expect()
	harness.Contains(t, c.run(args{"rows": rows}), "1 of 2 rows done")
	c.expect("Пётр;клиент")
}

func TestARowThatCouldNotBeginIsNotSpent(t *testing.T) {
	c := newCRM(t)
	tab := c.save(c.url, crmSteps)
	rows := c.rows("Анна;1")
	elsewhere := c.Open(harness.CrossSite(c.url))
	harness.Contains(t, c.stops(broker.Denied, args{"rows": rows, "tabId": elsewhere.ID}), "not among the routine's sites", "1 to go")
	elsewhere.Expect("editor.open", false)
	for _, setting := range []string{"paused", "readOnly"} {
		c.Configure(args{setting: true})
		harness.Contains(t, c.stops(broker.Denied, args{"rows": rows, "tabId": tab.ID}), "1 to go")
		c.Configure(args{setting: false})
	}
	c.NewClient("--read-only").Fail(broker.Denied, tool, c.runArgs(args{"rows": rows, "tabId": tab.ID}))
	c.stops(broker.Denied, args{"rows": os.Args[0]})
	harness.Contains(t, c.stops(broker.BadArgument, args{"rows": c.rows("Анна;1", "Пётр;2;3"), "tabId": tab.ID}), "row 3 has 3 cells")
	c.expect()
	c.run(args{"rows": c.rows("Анна;1"), "tabId": tab.ID})
	c.expect("Анна;1")
}

func TestACallEndsBetweenRowsSendsProgressAndKeepsOtherRunsOut(t *testing.T) {
	c := newCRM(t)
	tab := c.save(c.url, crmSteps)
	rows := c.rows(numbered(3)...)
	harness.Contains(t, c.run(args{"rows": rows, "timeoutMs": 1}), "1 of 3 rows done, 2 to go", "call again")

	arrived, release := make(chan struct{}, 2), make(chan struct{})
	c.intercept(func(http.ResponseWriter, *http.Request) bool { arrived <- struct{}{}; <-release; return false })
	progress := make(chan *mcp.ProgressNotificationParams, 10)
	client := mcp.NewClient(&mcp.Implementation{Name: "watching"}, &mcp.ClientOptions{
		ProgressNotificationHandler: func(_ context.Context, note *mcp.ProgressNotificationClientRequest) { progress <- note.Params },
	})
	session, err := client.Connect(t.Context(), &mcp.CommandTransport{Command: c.Command(t, "serve")}, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer session.Close()
	var running sync.WaitGroup
	running.Go(func() {
		call := &mcp.CallToolParams{Meta: mcp.Meta{"progressToken": "rows"}, Name: tool, Arguments: c.runArgs(args{"rows": rows, "tabId": tab.ID})}
		if result, err := session.CallTool(t.Context(), call); err != nil || result.IsError {
			t.Errorf("%s, %v", harness.JSON(result), err)
		}
	})
	<-arrived
	c.stops(broker.Busy, args{"rows": rows})
	close(release)
	running.Wait()
	c.expect(numbered(3)...)
	if first := <-progress; first.Progress != 1 || first.Total != 3 {
		t.Errorf("the first progress is %+v", first)
	}

	popup := c.Open(harness.ExtensionURL + "pages/popup.html")
	popup.WaitFor(`/Клиенты\s+3 of 3 rows done/.test(document.querySelector("#routine-section").innerText)`)
}

func TestAReportGathersWhatWasReadOverSeveralCalls(t *testing.T) {
	for _, name := range []string{"отчёт.csv", "отчёт.xlsx"} {
		t.Run(name, func(t *testing.T) {
			c := newCRM(t)
			c.Site.HandleFunc("/firms/{code}", func(w http.ResponseWriter, r *http.Request) {
				if r.PathValue("code") == "нет" || r.URL.RawQuery != "" {
					http.NotFound(w, r)
					return
				}
				w.Header().Set("Content-Type", "text/html; charset=utf-8")
				_, _ = w.Write([]byte("<p>=Фирма " + r.PathValue("code")))
			})
			c.save(c.url, list{step("navigate", args{"url": c.Site.URL("/firms/") + "{{Код}}"}), step("read", args{"target": "p", "format": "text"})})
			rows, report := c.rows("Анна;007", "Пётр;нет", "Иван;../a?b#c"), c.path(name)
			if err := os.WriteFile(report, []byte("чужой файл"), 0o600); err != nil {
				t.Fatal(err)
			}
			c.stops(broker.Denied, args{"rows": rows, "report": report})
			c.stops(broker.BadArgument, args{"rows": rows, "report": rows, "overwrite": true})
			c.run(args{"rows": rows, "report": report, "overwrite": true, "timeoutMs": 1})
			c.run(args{"rows": rows, "report": report})

			harness.Contains(t, c.table(report), "Row|Имя|Код|Outcome|The page's words|Reading 1|", "2|Анна|007|done||=Фирма 007|",
				"3|Пётр|нет|failed|step 1: the site answered HTTP 404.||", "4|Иван|../a?b#c|done||=Фирма ../a?b#c|")
		})
	}
}
