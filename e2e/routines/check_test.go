package routines

import (
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"testing"

	"yandex-browser-mcp/e2e/harness"
)

func TestARowIsDoneOnlyByWhatHappenedInIt(t *testing.T) {
	const (
		anew   = `note.textContent = "Сохранено"`
		send   = `await fetch("/store", {method: "POST", body: field.value}); `
		afar   = `const afar = (path, body) => fetch(location.origin.replace("127.0.0.1", "localhost") + path, {method: "POST", body}); `
		done   = "1 of 1 rows done"
		failed = "row 1 failed: "
		unsure = "row 1 unknown: "
	)
	saved := args{"text": "Сохранено"}
	for name, test := range map[string]struct {
		// page is what an earlier row left, and onSave what this one brings.
		page, onSave string
		check        args
		want, why    string
	}{
		"left over":            {check: saved, want: unsure, why: "was there before this row"},
		"left over and fading": {onSave: `note.style.opacity = 0.9`, check: saved, want: unsure, why: "was there before this row"},
		"redrawn by typing":    {page: `<script>oninput = () => ` + anew + `</script>`, check: saved, want: unsure, why: "was there before this row"},
		"written again":        {onSave: send + anew, check: saved, want: done},
		"with no server":       {onSave: anew, check: saved, want: done},
		"hidden and shown":     {onSave: send + `note.hidden = true; setTimeout(() => note.hidden = false, 150)`, check: saved, want: done},
		"a second toast":       {onSave: send + `note.after(note.cloneNode(true))`, check: saved, want: done},
		"in a shadow root":     {onSave: send + `problem.attachShadow({mode: "closed"}).innerHTML = "<b>Готово</b>"`, check: args{"text": "готово"}, want: done},
		"on a new page":        {onSave: send + `location.search = "again"`, check: saved, want: done},
		"in an alert role":     {onSave: send + `document.body.insertAdjacentHTML("beforeend", "<p role=alert>Принято</p>")`, check: args{"text": "Принято"}, want: done},

		"denied":              {onSave: `note.innerHTML = "Не <b>сохранено</b>"`, check: saved, want: failed, why: `the page said "Не сохранено"`},
		"denied after":        {onSave: `note.textContent = "Заявка не принята"`, check: args{"text": "Заявка"}, want: failed, why: "Заявка не принята"},
		"denied from afar":    {onSave: `note.textContent = "No records were saved"`, check: args{"text": "saved"}, want: failed, why: "No records were saved"},
		"put off":             {onSave: `note.textContent = "Будет сохранено после исправления"`, check: saved, want: unsure, why: "после исправления"},
		"a longer number":     {onSave: `note.textContent = "Счёт 810"`, check: args{"text": "Счёт 81"}, want: unsure, why: "did not appear"},
		"only what was typed": {check: args{"text": "{{Имя}}"}, want: unsure, why: "did not appear"},
		"only a preview":      {page: `<script>oninput = () => note.textContent = field.value</script>`, check: args{"text": "{{Имя}}"}, want: unsure, why: "was there before"},

		"its request fails":         {onSave: anew + `; fetch("/break", {method: "POST"})`, check: saved, want: unsure, why: "POST /break failed: HTTP 500"},
		"its request is unanswered": {onSave: anew + `; fetch("/hang", {method: "POST"})`, check: saved, want: unsure, why: "POST /hang was not answered"},
		"its late request fails": {
			onSave: anew + `; setTimeout(() => fetch("/break", {method: "POST", body: field.value}), 500)`, check: saved, want: unsure, why: "HTTP 500",
		},
		"its save elsewhere fails": {onSave: afar + anew + `; afar("/break", field.value)`, check: saved, want: unsure, why: "/break failed"},
		"its answer says no":       {onSave: `await fetch("/no", {method: "POST", body: field.value})`, check: saved, want: failed, why: "Такой уже есть"},
		"a counter is refused":     {onSave: afar + `afar("/forbid", "hit"); ` + send + anew, check: saved, want: done},
		"a counter never answers":  {onSave: afar + `afar("/hang", "hit"); ` + send + anew, check: saved, want: done},

		"with an error": {onSave: anew + `; problem.textContent = "Ошибка: такой уже есть"`, check: saved, want: unsure, why: `the page said "Ошибка: такой уже есть"`},
		"with an error for a moment": {
			onSave: `problem.textContent = "Ошибка записи"; await new Promise((later) => setTimeout(later, 20)); problem.textContent = ""; ` + send + anew,
			check:  saved, want: unsure, why: "Ошибка записи",
		},
		"beside a standing error": {
			page: `<p id="old" style="color: red">Ошибка лицензии</p>`, onSave: send + anew, check: saved, want: done,
		},
		"a long error": {onSave: `problem.textContent = "Ошибка: " + "запрос ".repeat(50) + "повтор ИНН"`, check: saved, want: failed, why: `повтор ИНН"`},
		"a late error that fades": {
			onSave: `setTimeout(() => { problem.textContent = "Ошибка связи"; setTimeout(() => problem.remove(), 30) }, 400)`,
			check:  args{"text": "Сохранено", "timeoutMs": 10_000}, want: failed, why: `the page said "Ошибка связи"`,
		},
		"the browser's own refusal": {onSave: `field.pattern = "[0-9]+"; field.reportValidity()`, check: saved, want: failed, why: "the page said"},
		"the value in an error":     {onSave: `problem.textContent = "Ошибка: Анна уже есть"`, check: args{"text": "{{Имя}}"}, want: failed, why: "Анна уже есть"},

		"gone":                  {onSave: send + `note.remove()`, check: args{"gone": "Сохранено"}, want: done},
		"its target gone":       {onSave: send + `note.hidden = true`, check: args{"gone": true, "target": "#note"}, want: done},
		"never there":           {check: args{"gone": "Черновик"}, want: unsure, why: "was not there to begin with"},
		"gone with the session": {onSave: `document.body.innerHTML = "<input type=password>"`, check: args{"gone": "Сохранено"}, want: unsure, why: "asks to sign in"},
		"a new address":         {onSave: send + `history.pushState(0, "", "/page/7")`, check: args{"url": "/page"}, want: done},
		"the old address":       {check: args{"url": "127.0.0.1"}, want: unsure, why: "did not lead to an address"},
		"a new element":         {onSave: send + `note.outerHTML = note.outerHTML`, check: args{"target": "#note"}, want: done},
		"the old element":       {check: args{"target": "#note"}, want: unsure, why: "was there before this row"},
	} {
		t.Run(name, func(t *testing.T) {
			c := newCRM(t)
			for path, status := range map[string]int{"/store": http.StatusOK, "/break": http.StatusInternalServerError, "/forbid": http.StatusForbidden} {
				c.Site.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(status) })
			}
			c.Site.HandleFunc("/no", func(w http.ResponseWriter, _ *http.Request) {
				w.Header().Set("Content-Type", "application/json")
				fmt.Fprint(w, `{"error": {"message": "Такой уже есть"}}`)
			})
			c.Site.HandleFunc("/hang", func(http.ResponseWriter, *http.Request) { <-t.Context().Done() })
			check := args{}
			if test.want != done {
				check["timeoutMs"] = 300
			}
			maps.Copy(check, test.check)
			c.save(c.Site.Page(`<input id="field"><button id="save">Записать</button><p id="note">Сохранено</p><p id="problem" style="color: red"></p>
				<script>save.onclick = async () => { `+test.onSave+` }</script>`+test.page),
				list{step("type", args{"target": "#field", "text": "{{Имя}}"}), step("click", args{"target": "#save"}), step("wait", check)})
			harness.Contains(t, c.try(args{"values": args{"Имя": "Анна"}}), test.want, test.why)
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
	c.save(c.Site.Page(`<input id="field"><button onclick="if (field.value == 'Анна') fetch('/clients', {method: 'POST', body: field.value}); alert(field.value == 'Анна' ? 'Сохранено!' : 'Не сохранено')">Записать</button>`), list{
		step("fill", args{"fields": list{args{"target": "#field", "value": "{{Имя}}"}}}), step("click", args{"target": "button"}),
		step("dialog", args{"accept": true}), step("wait", args{"text": "Сохранено", "timeoutMs": 300}),
	})
	harness.Contains(t, c.run(args{"rows": c.rows("Анна;1", "Пётр;2")}), "1 of 2 rows done", "row 3 failed")
}

func TestAStepWaitsForItsTargetThoughANearNameStandsThere(t *testing.T) {
	c := newCRM(t)
	c.save(c.Site.Page(`<input id="field"><button id="save">Записать черновик</button><p id="note"></p><script>
		oninput = () => setTimeout(() => save.textContent = "Записать", 2500);
		save.onclick = () => note.textContent = "Сохранено"</script>`),
		list{fill("#field", "{{Имя}}"), click(`button "Записать"`), await("Сохранено")})
	harness.Contains(t, c.try(args{"values": args{"Имя": "Анна"}}), "1 of 1 rows done")
}

func TestAnErrorAmongTheResultsOfASaveKeepsTheRowFromBeingDone(t *testing.T) {
	c := newCRM(t)
	tab := c.OpenHTML(`<ul id="results"></ul><form><label>Имя <input name="name"></label><input type="hidden" name="text">
		<iframe title="Письмо" srcdoc="<body contenteditable style='min-height: 100px'><p><br></p></body>"></iframe>
		<button onclick="form.text.value = frames[0].document.body.innerText.trim()">Создать</button></form>
		<script>
			const sent = new URLSearchParams(location.search);
			if (sent.has("name")) results.innerHTML = "<li>Ticket " + sent.get("text") + " created in queue 'General'";
			if (sent.get("name") === "Борис") results.innerHTML += "<li>Couldn't load user: Couldn't find row";
		</script>`)
	editor := regexp.MustCompile(`textbox \[(\w+)\]`).FindStringSubmatch(tab.Call("browser_snapshot", nil))[1]
	tab.Call("browser_batch", args{"steps": list{fill(`textbox "Имя"`, "Анна", editor, "первый"), click(`button "Создать"`)}})
	harness.Contains(t, c.saveWith(tab, args{"last": 1, "values": args{"Имя": "Анна", "Код": "первый"}, "steps": list{await("created in queue")}}), `textbox \"Письмо\"`)
	harness.Contains(t, c.run(args{"rows": c.rows("Вера;второй", "Борис;третий")}), "1 of 2 rows done", "row 3 unknown", "Couldn't load user")
}
