package routines

import (
	"net/http"
	"strings"
	"testing"

	"yandex-browser-mcp/e2e/harness"
)

func TestARowIsDoneOnlyByWhatHappenedInIt(t *testing.T) {
	const anew = `note.textContent = "Сохранено"`
	saved := args{"text": "Сохранено"}
	for name, test := range map[string]struct {
		// page is what an earlier row left, and onSave what this one brings.
		page, onSave string
		check        args
		// failure is empty for a row that is done.
		failure string
	}{
		"left over":                {check: saved, failure: "was there before this row"},
		"left over and fading":     {onSave: `note.style.opacity = 0.9`, check: saved, failure: "was there before this row"},
		"redrawn by typing":        {page: `<script>oninput = () => ` + anew + `</script>`, check: saved, failure: "was there before this row"},
		"written again":            {onSave: anew, check: saved},
		"hidden and shown":         {onSave: `note.hidden = true; setTimeout(() => note.hidden = false, 150)`, check: saved},
		"a second toast":           {onSave: `note.after(note.cloneNode(true))`, check: saved},
		"in a shadow root":         {onSave: `problem.attachShadow({mode: "closed"}).innerHTML = "<b>Готово</b>"`, check: args{"text": "готово"}},
		"on a new page":            {onSave: `location.search = "again"`, check: saved},
		"in an alert role":         {onSave: `document.body.insertAdjacentHTML("beforeend", "<p role=alert>Принято</p>")`, check: args{"text": "Принято"}},
		"denied":                   {onSave: `note.innerHTML = "Не <b>сохранено</b>"`, check: saved, failure: "step 3"},
		"a longer number":          {onSave: `note.textContent = "Счёт 810"`, check: args{"text": "Счёт 81"}, failure: "did not appear"},
		"only what was typed":      {check: args{"text": "{{Имя}}"}, failure: "did not appear"},
		"only a preview":           {page: `<script>oninput = () => note.textContent = field.value</script>`, check: args{"text": "{{Имя}}"}, failure: "was there before"},
		"anew, request failed":     {onSave: anew + `; fetch("/refuse", {method: "POST"})`, check: saved, failure: "POST /refuse failed: HTTP 500"},
		"anew, request unanswered": {onSave: anew + `; fetch("/hang", {method: "POST"})`, check: saved, failure: "POST /hang was not answered"},
		"anew, with an error":      {onSave: anew + `; problem.textContent = "Ошибка: такой уже есть"`, check: saved, failure: `the page said "Ошибка: такой уже есть"`},
		"a long error":             {onSave: `problem.textContent = "Ошибка: " + "запрос ".repeat(50) + "повтор ИНН"`, check: saved, failure: `повтор ИНН"`},
		"a late error that fades":  {onSave: `setTimeout(() => { problem.textContent = "Ошибка связи"; setTimeout(() => problem.remove(), 3000) }, 400)`, check: saved, failure: `the page said "Ошибка связи"`},
		"a late error":             {onSave: `setTimeout(() => problem.textContent = "Ошибка связи", 400)`, check: saved, failure: `the page said "Ошибка связи"`},
		"the value in an error":    {onSave: `problem.textContent = "Ошибка: Анна уже есть"`, check: args{"text": "{{Имя}}"}, failure: "Анна уже есть"},
		"gone":                     {onSave: `note.remove()`, check: args{"gone": "Сохранено"}},
		"never there":              {check: args{"gone": "Черновик"}, failure: "was not there to begin with"},
		"gone with the session":    {onSave: `document.body.innerHTML = "<input type=password>"`, check: args{"gone": "Сохранено"}, failure: "asks to sign in"},
		"a new address":            {onSave: `history.pushState(0, "", "/page/7")`, check: args{"url": "/page"}},
		"the old address":          {check: args{"url": "127.0.0.1"}, failure: "did not lead to an address"},
		"a new element":            {onSave: `note.outerHTML = note.outerHTML`, check: args{"target": "#note"}},
		"the old element":          {check: args{"target": "#note"}, failure: "was there before this row"},
	} {
		t.Run(name, func(t *testing.T) {
			c := newCRM(t)
			c.Site.HandleFunc("/refuse", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusInternalServerError) })
			c.Site.HandleFunc("/hang", func(http.ResponseWriter, *http.Request) { <-t.Context().Done() })
			check := args{}
			if test.failure != "" {
				check["timeoutMs"] = 300
			}
			if strings.HasPrefix(name, "a late error") {
				delete(check, "timeoutMs")
			}
			for key, value := range test.check {
				check[key] = value
			}
			c.save(c.Site.Page(`<input id="field"><button id="save">Записать</button><p id="note">Сохранено</p><p id="problem" style="color: red"></p>
				<script>save.onclick = () => { `+test.onSave+` }</script>`+test.page),
				list{step("type", args{"target": "#field", "text": "{{Имя}}"}), step("click", args{"target": "#save"}), step("wait", check)})
			result := c.Agent().Try(tool, c.runArgs(args{"values": args{"Имя": "Анна"}}))
			if test.failure == "" {
				harness.Contains(t, result.Text, "1 of 1 rows done")
			} else {
				harness.Contains(t, result.Text, "0 of 1 rows done", test.failure, "waiting for redo")
			}
		})
	}
}

func TestAnErrorThatComesBeforeTheCheckBeginsFailsTheRow(t *testing.T) {
	c := newCRM(t)
	c.save(c.Site.Page(`<input id="field"><button id="save">Записать</button><p id="problem" style="color: red"></p>
		<script>save.onclick = () => setTimeout(() => problem.textContent = "Ошибка: Анна уже есть", 300)</script>`), list{
		step("type", args{"target": "#field", "text": "{{Имя}}"}), step("click", args{"target": "#save"}),
		step("wait", args{"target": "#problem:not(:empty)"}), step("wait", args{"text": "{{Имя}}"}),
	})
	result := c.Agent().Try(tool, c.runArgs(args{"values": args{"Имя": "Анна"}}))
	harness.Contains(t, result.Text, "0 of 1 rows done", `the page said "Ошибка: Анна уже есть"`)
}

func TestAnAlertWithTheChecksWordsMeetsIt(t *testing.T) {
	c := newCRM(t)
	c.save(c.Site.Page(`<input id="field"><button onclick="alert(field.value == 'Анна' ? 'Сохранено!' : 'Не сохранено')">Записать</button>`), list{
		step("fill", args{"fields": list{args{"target": "#field", "value": "{{Имя}}"}}}), step("click", args{"target": "button"}),
		step("dialog", args{"accept": true}), step("wait", args{"text": "Сохранено", "timeoutMs": 300}),
	})
	harness.Contains(t, c.run(args{"rows": c.rows("Анна;1", "Пётр;2")}), "1 of 2 rows done", "row 3 failed")
}
