package routines

import (
	"net/http"
	"testing"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/e2e/harness"
)

// hangUp breaks off an answer. With not a byte of it, the browser would send the request again by itself.
func hangUp(w http.ResponseWriter) {
	if connection, _, err := http.NewResponseController(w).Hijack(); err == nil {
		_, _ = connection.Write([]byte("broken off"))
		_ = connection.Close()
	}
}

func quickCheck(steps list) list {
	return append(steps[:len(steps)-1:len(steps)-1], step("wait", args{"text": "Сохранено", "timeoutMs": 1500}))
}

func TestARowThatTheSiteMayHaveIsUnknownAndRedoOfTheFailedLeavesIt(t *testing.T) {
	for name, afterStoring := range map[string]func(*crm, http.ResponseWriter){
		"a gateway's timeout": func(_ *crm, w http.ResponseWriter) {
			http.Error(w, "Ошибка шлюза", http.StatusGatewayTimeout)
		},
		"a dropped connection": func(_ *crm, w http.ResponseWriter) { hangUp(w) },
		"no answer":            func(c *crm, _ http.ResponseWriter) { <-c.t.Context().Done() },
	} {
		t.Run(name, func(t *testing.T) {
			c := newCRM(t)
			c.save(c.url, quickCheck(crmSteps))
			c.intercept(func(w http.ResponseWriter, request *http.Request) bool {
				if request.FormValue("name") != "Пётр" {
					return false
				}
				c.add(request)
				afterStoring(c, w)
				return true
			})
			rows := c.rows("Анна;001", "Пётр;002", "Иван;bad", "Олег;004")
			harness.Contains(t, c.finish(args{"rows": rows}), "2 of 4 rows done", "row 3 unknown", "row 4 failed")
			harness.Contains(t, c.run(args{"rows": rows, "redo": "failed"}), "row 4 failed", "before redo or done: row 3")
			harness.Contains(t, c.run(args{"rows": rows, "done": 3}), "3 of 4 rows done")
			c.expect("Анна;001", "Пётр;002", "Олег;004")
		})
	}
}

func TestALateConfirmationLeavesItsRowUnknownAndIsNotTakenForTheNexts(t *testing.T) {
	c := newCRM(t)
	c.save(c.Site.Page(`<input id="n"><button id="go">Добавить</button><p id="m" role="status"></p><script>go.onclick = async () => {
		m.textContent = "";
		if (n.value == "Плохой") return m.textContent = "Ошибка: такое название не подходит";
		await fetch("/clients", {method: "POST", body: new URLSearchParams({name: n.value})});
		setTimeout(() => m.textContent = "Сохранено", n.value == "Медленный" ? 2200 : 0);
	}</script>`), quickCheck(list{fill("#n", "{{Имя}}"), click("#go"), nil}))
	rows := c.file("Имя", "Первый", "Медленный", "Плохой")
	harness.Contains(t, c.finish(args{"rows": rows}), "row 3 unknown", "row 4 failed")
	c.run(args{"rows": rows, "redo": "failed"})
	c.expect("Первый;", "Медленный;")
}

func TestPauseLeavesTheRowThatWasBeingSentUnknown(t *testing.T) {
	c := newCRM(t)
	tab := c.save(c.url, crmSteps)
	stored, answer := make(chan struct{}), make(chan struct{})
	c.intercept(func(_ http.ResponseWriter, request *http.Request) bool {
		c.intercept(nil)
		c.add(request)
		close(stored)
		<-answer
		return true
	})
	with := c.runArgs(args{"rows": c.rows("Анна;001", "Пётр;002"), "tabId": tab.ID})
	result := c.Agent().Start(tool, with)
	<-stored
	c.Configure(args{"paused": true})
	if stopped := result(); stopped.Code() != broker.Denied {
		t.Error(stopped.Text)
	}
	close(answer)
	c.Configure(args{"paused": false})
	with["redo"] = "failed"
	harness.Contains(t, c.Call(tool, with), "1 of 2 rows done", "before redo or done: row 2")
	c.expect("Анна;001", "Пётр;002")
}

func TestTheCommandWaitsForASaveThatFollowsItsConfirmation(t *testing.T) {
	c := newCRM(t)
	c.save(c.Site.Page(`<input id="n"><button id="go">Добавить</button><p id="m"></p><script>go.onclick = () => {
		const body = new URLSearchParams({name: n.value});
		m.textContent = "Сохранено";
		setTimeout(() => fetch("/clients", {method: "POST", body}), 500);
	}</script>`), list{fill("#n", "{{Имя}}"), click("#go"), await("Сохранено")}).Close()
	c.command(0, "run", c.name, "--rows", c.file("Имя", "Анна", "Пётр"))
	c.expect("Анна;", "Пётр;")
}
