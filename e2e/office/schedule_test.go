package office

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"yandex-browser-mcp/e2e/harness"
)

// missDays makes it so that the schedule has not run for three days, and starts the host or the browser again.
func (s *shop) missDays(restart func()) {
	s.t.Helper()
	path := filepath.Join(s.Home.Routines(), "клиенты.desk")
	var kept map[string]any
	harness.Eventually(s.t, func() error {
		data, err := os.ReadFile(path)
		if clear(kept); err == nil && (json.Unmarshal(data, &kept) != nil || kept["running"] == true) {
			err = fmt.Errorf("a run is under way: %s", data)
		}
		return err
	})
	kept["schedule"].(map[string]any)["since"] = time.Now().Add(-72 * time.Hour)
	must(s.t, os.WriteFile(path, []byte(harness.JSON(kept)), 0o600))
	restart()
}

func (s *shop) awaitNotification() {
	s.t.Helper()
	harness.EventuallyWithin(s.t, runPatience, func() error {
		var shown map[string]bool
		if err := s.Browser.InWorker("chrome.notifications.getAll()", &shown); err != nil || shown["клиенты"] {
			return err
		}
		return fmt.Errorf("the notifications are %v", shown)
	})
	must(s.t, s.Browser.InWorker(`chrome.notifications.clear("клиенты")`, nil))
}

func TestAScheduleSurvivesRestartsAndIsNeverSilent(t *testing.T) {
	s, rows := newShop(t, harness.Options{}), clients(4)
	d := s.shown(rows[:1])
	path := d.file("выгрузка.csv", sheetOf(rows[:2]))
	grow := func(count int) { must(t, os.WriteFile(path, []byte(sheetOf(rows[:count])), 0o600)) }
	newHost := func() { s.NextHost(s.KillHost()) }
	d.Click("#schedule-box summary")
	// Its next time is far from now, so that no run comes by itself.
	d.Eval(`document.querySelector("#at").value = "` + time.Now().Add(12*time.Hour).Format("15:04") + `"`)
	d.Write("#path", path)
	d.Click("#schedule-on")
	d.WaitText("#schedule-state", "next:")
	d.picture("scheduled")

	t.Log("three missed times run once, and a new host does not run them again")
	s.missDays(newHost)
	s.await(rows[:2]...)
	d.await("Done: 2")
	grow(3)
	newHost()
	d.Click("#open-history")
	d.WaitText("#history", "Заря-2")
	must(t, s.has(rows[:2]...))

	s.missDays(func() {
		host := s.Host().PID
		s.Browser.Close()
		harness.WaitExited(t, host)
		s.Browser.Start(t)
	})
	s.await(rows[:3]...)

	grow(4)
	s.signedOut.Store(true)
	s.missDays(newHost)
	s.awaitNotification()
	d = openDesk(t, s.World)
	d.WaitText("#trouble", "sign in")
	d.picture("trouble")
	// The tab that is left for the person to sign in is theirs again.
	d.WaitFor(`chrome.tabGroups.query({}).then((groups) => groups.length === 0)`)
	d.Click("#seen")

	t.Log("a routine that an agent has changed waits for the person")
	s.signedOut.Store(false)
	s.Call("browser_routine", args{"action": "save", "name": "клиенты", "steps": []args{{"step": 3, "args": args{"target": "#save"}}}})
	s.missDays(newHost)
	s.awaitNotification()
	d.WaitText("#schedule-state", "waits for you")
	must(t, s.has(rows[:3]...))
	if text := d.Text(`document.querySelector("#trouble").innerText`); !strings.Contains(text, "was changed") {
		t.Error(text)
	}
}
