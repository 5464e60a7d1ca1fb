//go:build listing

// Package listing makes the pictures of a store's listing from the real product. `just store-pictures` runs it.
package listing

import (
	"fmt"
	"html/template"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/e2e/harness"
	"yandex-browser-mcp/extension"
)

func TestMain(m *testing.M) { harness.Main(m) }

type args = harness.Args

// sample is a made-up CRM and a table of its clients, in one language.
type sample struct {
	Heading, Save, Saved, Agent, File string
	Columns, Companies, Cities        []string
}

var samples = map[string]sample{
	"en": {
		Heading: "New client", Save: "Save", Saved: "Client saved: %s", Agent: "My agent", File: "clients.csv",
		Columns:   []string{"Company", "Tax number", "City"},
		Companies: strings.Fields("Acorn Birch Cedar Daisy Elm Fern Hazel Iris Juniper Linden"),
		Cities:    strings.Fields("Leeds Bristol York Derby"),
	},
	"ru": {
		Heading: "Новый клиент", Save: "Сохранить", Saved: "Клиент сохранён: %s", Agent: "Мой агент", File: "клиенты.csv",
		Columns:   []string{"Название", "ИНН", "Город"},
		Companies: strings.Fields("Ромашка Берёзка Кедр Василёк Рябина Клевер Орешник Ирис Ландыш Липа"),
		Cities:    strings.Fields("Тула Казань Омск Пермь"),
	},
}

func (s sample) row(index int) []string {
	return []string{s.Companies[index], fmt.Sprint(7700000001 + index), s.Cities[index%len(s.Cities)]}
}

func (s sample) serve(t *testing.T, site *harness.Site) {
	page := template.Must(template.ParseFiles("testdata/crm.html"))
	site.HandleFunc("/clients", func(response http.ResponseWriter, _ *http.Request) {
		if err := page.Execute(response, s); err != nil {
			t.Error(err)
		}
	})
	site.HandleFunc("POST /save", func(response http.ResponseWriter, request *http.Request) {
		fmt.Fprintf(response, s.Saved, request.FormValue("field0"))
	})
}

func (s sample) table(t *testing.T) (path string) {
	text := strings.Join(s.Columns, ";")
	for index := range s.Companies {
		text += "\n" + strings.Join(s.row(index), ";")
	}
	path = filepath.Join(t.TempDir(), s.File)
	must(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

// storesCopy leaves the extension one language, since a browser offers it only those that it has itself.
func storesCopy(t *testing.T, language string) harness.Options {
	return harness.Options{Prepare: func(account *harness.Account, _ string) {
		dir := account.Home.Extension()
		config, err := extension.StoreFile("host.json")
		must(t, err)
		must(t, os.WriteFile(filepath.Join(dir, "host.json"), config, 0o600))
		messages, err := extension.StoreFile("_locales/" + language + "/messages.json")
		must(t, err)
		must(t, os.RemoveAll(filepath.Join(dir, "_locales", "ru")))
		must(t, os.WriteFile(filepath.Join(dir, "_locales", "en", "messages.json"), messages, 0o600))
	}}
}

func TestScreenshots(t *testing.T) {
	for language, s := range samples {
		t.Run(language, func(t *testing.T) {
			site, options := harness.NewSite(t), storesCopy(t, language)
			s.serve(t, site)
			// This keeps the port out of the pictures.
			options.Flags = []string{"--host-resolver-rules=MAP crm.test " + strings.TrimPrefix(site.URL(""), "http://") + ", MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"}
			w := harness.NewPrivate(t, options)
			shoot := func(name string, tab *harness.Tab) { save(t, language+"-"+name, capture(t, tab, screenshot)) }

			welcome := harness.Person{Tab: w.Find("pages/welcome.html")}
			welcome.WaitFor(`document.querySelector("#agree")?.checkVisibility()`)
			shoot("5-consent", welcome.Tab)
			welcome.Click("#agree")
			w.WaitHost(func(host broker.HostStatus) bool { return !host.NeedsConsent })

			crm := w.Open("http://crm.test/clients")
			save(t, language+"-1-agent", s.agentAtWork(t, w, crm))
			crm.Eval(`document.forms[0].reset(); document.querySelector("p").textContent = ""`)

			desk := harness.Person{Tab: w.Open(harness.ExtensionURL + "pages/routines.html")}
			s.record(w, desk, harness.Person{Tab: crm})
			desk.GiveFile("#draft-file", s.table(t))
			desk.WaitText("#draft-file-name", s.File)
			shoot("2-recorded", desk.Tab)
			desk.Click("#save-draft")
			desk.WaitFor(`document.querySelector("#counts li")`)
			desk.Click("#run")
			s.awaitRows(t, desk)
			shoot("3-rows", desk.Tab)
			desk.Click("#open-history")
			desk.WaitFor(`document.querySelector("#history tr")`)
			shoot("4-history", desk.Tab)
		})
	}
}

// record has the person show the first row.
func (s sample) record(w *harness.World, desk, crm harness.Person) {
	desk.Click("#tabs span|CRM")
	window := harness.Person{Tab: w.Find("pages/handover.html")}
	window.WaitFor(`document.body.className === "record"`)
	crm.CDP("Page.bringToFront", nil, nil)
	for index, value := range s.row(0) {
		crm.Write(fmt.Sprint("#field", index), value)
	}
	crm.Click("button")
	crm.WaitText("p", s.Companies[0])
	window.MouseUp(window.MouseDown("#done"))
	desk.WaitFor(`!document.querySelector("#draft-pane").hidden`)
}

func (s sample) awaitRows(t *testing.T, desk harness.Person) {
	allDone := fmt.Sprintf(`document.querySelector("#running").hidden &&
		document.querySelector("#counts").innerText === chrome.i18n.getMessage("doneRows", "%d")`, len(s.Companies))
	harness.EventuallyWithin(t, 4*harness.Patience, func() error {
		if desk.Eval(allDone) != true {
			return fmt.Errorf("the page says:\n%s", desk.Text("document.body.innerText"))
		}
		return nil
	})
}

// agentAtWork puts the popup where the browser would, since no capture of a tab includes it.
func (s sample) agentAtWork(t *testing.T, w *harness.World, crm *harness.Tab) []byte {
	agent := w.Connect(t, s.Agent)
	for index, value := range s.row(2) {
		agent.Call("browser_type", crm.Args(args{"target": fmt.Sprint("#field", index), "text": value}))
	}
	agent.Call("browser_click", crm.Args(args{"target": "button"}))
	page := capture(t, crm, screenshot)
	popup := harness.Person{Tab: w.Open(harness.ExtensionURL + "pages/popup.html")}
	popup.WaitText("#agents", s.Agent)
	popup.WaitText("#tabs", "CRM")
	var body size
	popup.EvalInto(`({width: document.body.offsetWidth, height: document.body.offsetHeight})`, &body)
	return compose(t, w, screenshot, `<img src="`+dataURL("image/png", page)+`" style="display: block">
		<img src="`+dataURL("image/png", capture(t, popup.Tab, body))+`"
			style="position: absolute; top: 24px; right: 48px; border-radius: 12px; box-shadow: 0 8px 32px #0006">`)
}

// A store shows the same tile and icon in every language, so they have no words but the name.
func TestTileAndIcon(t *testing.T) {
	w := harness.New(t)
	svg, err := extension.StoreFile("icons/icon.svg")
	must(t, err)
	logo := `<img src="` + dataURL("image/svg+xml", svg) + `" `
	save(t, "tile", compose(t, w, tile, `<div style="display: grid; place-content: center; justify-items: center; gap: 20px; height: 100vh;
		background: linear-gradient(135deg, #1e1b4b, #312e81); color: #fff; font: 600 28px system-ui">`+logo+`width="128">Yandex Browser MCP</div>`))
	save(t, "icon", compose(t, w, icon, logo+`width="96" style="display: block; padding: 16px">`))
}
