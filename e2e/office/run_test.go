package office

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/e2e/harness"
)

// inRussian leaves the extension no other language, since Debian's Chromium has no Russian of its own.
func inRussian(t *testing.T) harness.Options {
	return harness.Options{Prepare: func(account *harness.Account, _ string) {
		path := filepath.Join(account.Home.Extension(), "manifest.json")
		manifest, err := os.ReadFile(path)
		must(t, err)
		must(t, os.WriteFile(path, []byte(strings.Replace(string(manifest), `"default_locale": "en"`, `"default_locale": "ru"`, 1)), 0o600))
		must(t, os.RemoveAll(filepath.Join(account.Home.Extension(), "_locales", "en")))
	}}
}

func TestARunOfManyRowsStopsAndOutlastsItsPage(t *testing.T) {
	for language, words := range map[string][2]string{"en": {"Done: 2, To enter: 9,998", "Fill in"}, "ru": {"Выполнено: 2, Осталось: 9\u00a0998", "Заполнить"}} {
		t.Run(language, func(t *testing.T) {
			s, rows := newShop(t, map[string]harness.Options{"ru": inRussian(t)}[language]), clients(10_000)
			d := s.shown(rows)
			harness.Contains(t, d.steps("#steps"), words[1])

			d.WaitText("#notes", map[string]string{"en": `column "ИНН": number`, "ru": `столбец "ИНН": число`}[language])

			t.Log("by the keyboard alone")
			s.held.Lock()
			d.TabTo("#run")
			d.Press("Enter")
			s.await(rows[:2]...)
			d.WaitFor(`document.activeElement.id === "stop"`)
			d.picture("running")
			d.Press("Enter")
			d.WaitFor(`/…$/.test(document.querySelector("#progress-text").innerText)`)
			s.held.Unlock()
			d.await(words[0])
			d.picture("stopped")
			d.TabTo("#next")
			d.Press("Enter")
			d.WaitText("#rows-body tr", "Заря-101")
			must(t, s.has(rows[:2]...))

			d.GiveFile("#file", d.file("ещё.csv", sheetOf(rows[:4])))
			d.WaitFor(`document.querySelectorAll("#rows-body tr").length === 4`)
			s.held.Lock()
			d.Click("#run")
			s.await(rows[:3]...)
			d.Close()
			s.held.Unlock()
			s.await(rows[:4]...)
		})
	}
}

func TestTheLimitsOfThePopupHoldForThePage(t *testing.T) {
	s, rows := newShop(t, harness.Options{}), clients(2)
	d := s.shown(rows)
	for _, limit := range []args{{"paused": true}, {"paused": false, "readOnly": true}, {"readOnly": false, "blockedSites": []string{"127.0.0.1"}}} {
		s.Configure(limit)
		d.GiveFile("#file", d.file("клиенты.csv", sheetOf(rows)))
		d.WaitFor(`document.querySelector("#ending").hidden`)
		d.Click("#run")
		d.WaitText("#ending", "Stopped at row 3")
		must(t, s.has(rows[0]))
	}
}

func TestNoToolReachesThePageAndAFilesTextStaysText(t *testing.T) {
	s := newShop(t, harness.Options{})
	d := s.shown(append(clients(1), `<b id=injected>Вектор</b>;7700000002`))
	d.WaitText("#rows-body", "<b id=injected>")
	d.Expect(`document.getElementById("injected")`, nil)
	d.Fail(broker.RestrictedPage, "browser_snapshot", nil)
	d.Fail(broker.RestrictedPage, "browser_click", args{"target": "#run"})
	s.OpenHTML("<p>").Expect(`fetch("`+harness.ExtensionURL+`pages/routines.html").then(() => "reached", () => "refused")`, "refused")
}

func TestThePageSaysThatTheProgramIsMissing(t *testing.T) {
	for language, options := range map[string]harness.Options{"en": {Prepare: func(*harness.Account, string) {}}, "ru": inRussian(t)} {
		t.Run(language, func(t *testing.T) {
			w := harness.NewPrivate(t, harness.Options{Disconnected: true, Prepare: func(account *harness.Account, profile string) {
				if options.Prepare(account, profile); os.Remove(filepath.Join(profile, "NativeMessagingHosts", "yandex_browser_mcp.json")) != nil {
					harness.Skip(t, "this system registers hosts elsewhere")
				}
			}})
			d := desk{harness.Person{Tab: w.Open(harness.ExtensionURL + "pages/routines.html")}, t, w}
			d.WaitText("#notice", "yandex-browser-mcp install")
			d.Expect(`document.querySelector("#new").disabled`, true)
			d.picture("missing")
		})
	}
}
