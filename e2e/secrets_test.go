package e2e

import (
	"fmt"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"yandex-browser-mcp/e2e/harness"
)

// everythingSaid is what each reading tool says of a tab, with every request in its log.
func everythingSaid(w *harness.World, tab *harness.Tab) string {
	said := w.Call("browser_tabs", nil) + tab.Call("browser_snapshot", nil)
	for _, format := range []string{"markdown", "text", "html"} {
		said += tab.Call("browser_read", harness.Args{"format": format})
	}
	log := tab.Call("browser_logs", nil)
	for _, id := range regexp.MustCompile(`(?m)^r\d+`).FindAllString(log, -1) {
		said += tab.Call("browser_logs", harness.Args{"requestId": id})
	}
	return said + log
}

func TestAPasswordThatThePersonSendsIsInNoResult(t *testing.T) {
	const send = `onsubmit="event.preventDefault(); fetch('/in', {method: 'POST', body: %s}).then(() => document.title = 'Welcome ' + sent); sent = p.value; this.remove()"`
	for name, c := range map[string]struct{ form, password, masked string }{
		"in the address":       {`action=/in`, "Zq7 тайна&1", "u=ivan&p=***"},
		"a short one":          {`action=/in`, "zqa", "u=ivan&p=***"},
		"in a form's body":     {`action=/in method=post`, "zqb-Тайна", "u=ivan\np=***"},
		"in a multipart body":  {`action=/in method=post enctype=multipart/form-data`, "zqc", "***"},
		"in windows-1251":      {`action=/in method=post accept-charset=windows-1251`, "тайна-zqd", "u=ivan\np=***"},
		"in XML and the title": {fmt.Sprintf(send, `'<p>' + p.value.replace('&', '&amp;amp;') + '</p>'`), "zqe&<1>", "<p>***</p>"},
		"in JSON":              {fmt.Sprintf(send, `JSON.stringify([u.value, p.value])`), `zqf"1`, `["ivan","***"]`},
	} {
		t.Run(name, func(t *testing.T) {
			w := harness.New(t)
			w.Site.HandleFunc("/in", func(response http.ResponseWriter, _ *http.Request) {
				_, _ = response.Write([]byte("<title>Welcome</title>"))
			})
			tab := w.OpenHTML(`<form ` + c.form + `><input name=u value=ivan aria-label=Логин><input aria-label=Пароль name=p type=password><button>Войти</button></form>`)
			tab.Call("browser_snapshot", nil)
			tab.Eval(`document.forms[0].p.focus()`)
			tab.CDP("Input.insertText", harness.Args{"text": c.password}, nil)
			own(tab).Press("Enter")
			tab.WaitFor(`document.title.startsWith("Welcome")`)

			said := everythingSaid(w, tab)
			harness.Contains(t, said, c.masked)
			mark := regexp.MustCompile(`(?i)zq.`).FindString(c.password)
			harness.Lacks(t, said, mark)
			harness.Contains(t, w.Call("browser_tabs", harness.Args{"query": mark}), "no tabs match")
		})
	}
}

func TestSecretFieldsShowNoValue(t *testing.T) {
	w := harness.New(t)
	tab := w.OpenHTML(`<p><input aria-label=Ключ id=p type=password>
		<button onclick="const n=p.cloneNode();n.type='text';n.value=p.value;p.replaceWith(n)">Показать</button></p>
		<p><input aria-label=Слово id=word type=password value=zqg><input aria-label=Слово id=twin hidden>
		<button onclick="twin.value=word.value; twin.hidden=false; word.hidden=true">Открыть</button></p>
		<label>Password <input name="user[password]" value=Zx9-revealed></label><label>Новый пароль: <input value=zqh></label>
		<input aria-label=PIN type=tel style="-webkit-text-security:disc" value=918273>
		<input aria-label=Карта autocomplete=cc-number value="4111 1111 1111 1111"><input aria-label=CVC autocomplete=cc-csc value=7379>
		<input aria-label=Код autocomplete="section-a one-time-code" id=code>
		<input aria-label="Password hint" name=password_hint value=кошка><input aria-label=Паспорт name=passport value=4509>
		<p>Заказ 73790 на 1 500 ₽</p>`)
	said := tab.Call("browser_snapshot", nil) + tab.Call("browser_type", harness.Args{"target": "#p", "text": "zqi"})
	said += tab.Call("browser_fill", harness.Args{"fields": []harness.Args{{"target": "#code", "value": "zqj"}}})
	said += tab.Call("browser_click", harness.Args{"target": "text=Показать"}) + tab.Call("browser_click", harness.Args{"target": "text=Открыть"})
	tab.Expect(`[p.type, p.value, twin.value, code.value]`, []string{"text", "zqi", "zqg", "zqj"})
	said += everythingSaid(w, tab)
	harness.Lacks(t, said, "zqg", "zqh", "zqi", "zqj", "Zx9", "918273", "4111 ", `"7379"`, " 7379 ")
	harness.Contains(t, tab.Call("browser_snapshot", nil), `"кошка"`, `"4509"`, "Заказ 73790 на 1 500 ₽")
}

func TestASecretThatThePageRepeatsIsMaskedButEvaluateSeesIt(t *testing.T) {
	w := harness.New(t)
	tab := w.OpenHTML(`<input type=password oninput="echo.textContent = 'Ваш пароль: ' + value"><p id=echo></p>`)
	said := tab.Call("browser_batch", harness.Args{"steps": []harness.Args{
		{"tool": "browser_type", "args": harness.Args{"target": "input", "text": "zqk-12345"}}, {"tool": "browser_read"},
	}})
	harness.Contains(t, said, "Ваш пароль: ***")
	harness.Lacks(t, said+tab.Try("browser_wait", harness.Args{"gone": "zqk-12345", "timeoutMs": 200}).Text, "zqk")
	harness.Contains(t, tab.Call("browser_evaluate", harness.Args{"expression": "echo.textContent"}), "zqk-12345")
	tab.Expect(`Object.getOwnPropertyNames(window).filter((name) => name.includes("ybmcp"))`, []string{})
}

func TestABlankTabThatABlockedSiteWroteIsListedWithoutItsTitle(t *testing.T) {
	w := harness.New(t)
	bank := w.Open(harness.OnHost("bank.test", w.Site.Page("Банк")))
	bank.CDP("Runtime.evaluate", harness.Args{"expression": `void (open().document.title = "Выписка 40817")`, "userGesture": true}, nil)
	var id int
	harness.Eventually(t, func() (err error) {
		id, err = strconv.Atoi(strings.Fields(w.Call("browser_tabs", harness.Args{"query": "Выписка"}))[0])
		return err
	})
	w.Configure(harness.Args{"blockedSites": []string{"bank.test"}})
	list := w.Call("browser_tabs", nil)
	harness.Contains(t, list, strconv.Itoa(id))
	harness.Lacks(t, list, "40817 ", "Выписка")
	harness.Contains(t, w.Call("browser_tabs", harness.Args{"query": "Выписка"}), "no tabs match")
}
