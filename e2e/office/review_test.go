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
