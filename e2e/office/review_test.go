package office

import (
	"os"
	"testing"
	"time"

	"yandex-browser-mcp/e2e/harness"
)

func TestAColumnThatNoStepUsesWaitsForThePersonsWord(t *testing.T) {
	s, rows := newShop(t, harness.Options{}), clients(3)
	tab, d := s.Open(s.Site.URL("/clients")), openDesk(t, s.World)
	d.record(tab, func(p harness.Person) {
		p.Write("#client", "ООО Заря-1")
		p.Write("#inn", "7700000001")
		p.Click("#save")
		p.WaitText("#note", "сохранён")
	})
	path := d.file("клиенты.csv", "Название;ИНН;НДС;Пусто\n"+rows[0]+";нет;\n"+rows[1]+";да;")
	d.GiveFile("#draft-file", path)
	d.WaitText("#draft-unused b", "site: «НДС»")
	harness.Lacks(t, d.Text(`document.querySelector("#draft-unused").innerText`), "Пусто")
	d.Expect(`document.querySelector("#save-draft").disabled`, true)
	d.picture("unused")
	d.Click("#draft-unused button")
	d.WaitText("#draft-unused", "Not needed")
	d.save(path)
	d.Click("#run")
	d.await("Done: 2")

	t.Log("a later file's new column stops a scheduled run")
	d.Click("#schedule-box summary")
	d.Eval(`document.querySelector("#at").value = "` + time.Now().Add(12*time.Hour).Format("15:04") + `"`)
	d.Write("#path", path)
	d.Click("#schedule-on")
	d.WaitText("#schedule-state", "next:")
	must(t, os.WriteFile(path, []byte("Название;ИНН;НДС;Город\n"+rows[2]+";да;Тула"), 0o600))
	s.missDays(func() { s.NextHost(s.KillHost()) })
	s.awaitNotification()
	d.WaitText("#trouble", "file: «Город».")
	d.WaitText("#unused b", "«Город»")
	d.Expect(`document.querySelector("#run").disabled`, true)
	must(t, s.has(rows[:2]...))
	d.Click("#unused .banner button")
	d.WaitFor(`!document.querySelector("#run").disabled`)

	t.Log("an agent is told, and is not stopped")
	must(t, os.MkdirAll(s.Downloads, 0o700))
	path = s.Downloads + "/ещё.csv"
	must(t, os.WriteFile(path, []byte("Название;ИНН;Склад\n"+rows[2]+";Первый"), 0o600))
	for _, dry := range []bool{true, false} {
		answer := tab.Call("browser_routine", args{"action": "run", "name": "клиенты", "rows": path, "dryRun": dry})
		harness.Contains(t, answer, "columns that no step uses: Склад")
	}
	must(t, s.has(rows...))
}

func TestARecordedJobReadsAndRunsAsThePersonExpects(t *testing.T) {
	s := newShop(t, inRussian(t))
	tab := s.Open(s.Site.Page(`<title>Клиенты</title><div id="space" style="height: 40px"></div><div id="opener" style="height: 40px"></div>
		<label>Название <input id="client"></label> <label>Лимит <input id="limit" maxlength="10"></label>
		<label>Город <select id="city"><option><option>Москва<option>Тверь</select></label>
		<button id="save" hidden>Сохранить</button> <p id="note" role="status"></p>
		<script>document.querySelector("#opener").addEventListener("click", () => save.hidden = false);
		save.onclick = async () => {
			await fetch("/save", {method: "POST", body: [client.value, limit.value, city.value].join(";")});
			note.textContent = "Клиент " + client.value + " сохранён";
		}</script>`))
	d := openDesk(t, s.World)
	d.record(tab, func(p harness.Person) {
		p.Write("#client", "Заря")
		p.Click("#space")
		p.Write("#limit", "200000")
		p.Press("Tab")
		p.Press("ArrowDown")
		p.Click("#opener")
		p.Click("#save")
		p.WaitText("#note", "сохранён")
	})
	numbers := func(list string) string {
		return `[...document.querySelectorAll("` + list + ` li")].map((item) => item.getAttribute("value") ?? "-").join("")`
	}
	d.Expect(numbers("#draft-steps"), "12--34")
	path := d.file("клиенты.csv", "Название;Лимит;Город\nЗаря;200000;Москва\nЛуч;1234567.80;Тверь\nВолга;5;Самара\nГигант;123456789.25;Тверь\nИтого;7;")
	d.save(path)
	d.Expect(numbers("#steps"), "12--345")
	d.WaitText("#rows-body", "1234567,80")

	d.Expect(`document.querySelector("#controls .primary").id`, "try")
	d.Click("#try")
	s.await("Заря;200000;Москва", "Луч;1234567,80;Тверь")
	d.await("Отложено: 1, Выполнено: 2, Осталось: 2")
	d.Expect(`document.querySelector("#controls .primary").id`, "run")
	d.Click("#run")
	d.await("Отложено: 1, Не прошло: 2, Выполнено: 2")
	d.WaitText("#rows-body", "шаг 2: в списке «Город» нет варианта «Самара»")
	d.WaitText("#rows-body", "шаг 2: поле «Лимит» не приняло значение «123456789,25»")
	d.picture("held")

	d.Click("#rows-body .leave")
	d.await("Не прошло: 2, Выполнено: 2, Пропущено: 1")
	s.NextHost(s.KillHost())
	d = openDesk(t, s.World)
	d.await("Не прошло: 2, Выполнено: 2, Пропущено: 1")
	must(t, s.has("Заря;200000;Москва", "Луч;1234567,80;Тверь"))

	gone := args{"timeoutMs": 2000, "fields": []args{
		{"target": "#client", "value": "{{Название}}"}, {"target": `textbox "Склад"`, "value": "{{Город}}"}, {"target": "#limit", "value": "{{Лимит}}"},
	}}
	s.Call("browser_routine", args{"action": "save", "name": "клиенты", "steps": []args{{"step": 2, "args": gone}}})
	d.Click("#redo")
	d.WaitText("#rows-body", "шаг 2: на странице не удалось найти «Склад»")
}
