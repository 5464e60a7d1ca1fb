package office

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"yandex-browser-mcp/e2e/harness"
)

// shownToAgent has the agent ask for a job, and returns what it is told.
func shownToAgent(w *harness.World, tab *harness.Tab, job func(harness.Person)) string {
	waiting := w.Agent().Start("browser_handover", tab.Args(args{"message": "Покажите", "record": true, "timeoutMs": 50_000}))
	window := harness.Person{Tab: w.Find("pages/handover.html")}
	window.WaitFor(`document.body.className === "record"`)
	job(harness.Person{Tab: tab})
	window.MouseUp(window.MouseDown("#done"))
	answer := waiting().Text
	window.WaitClosed()
	return answer
}

// awaitRecorder gives a new tab the moment that a person's hand takes to get there.
func awaitRecorder(t *testing.T, w *harness.World, tab *harness.Tab) {
	t.Helper()
	harness.Eventually(t, func() error {
		var frames []struct{ Result bool }
		err := w.Browser.InWorker(fmt.Sprintf(`chrome.scripting.executeScript({target: {tabId: %d},
			func: () => Boolean(globalThis[Symbol.for("ybmcp")]?.modules["routine/recorder"])})`, tab.ID), &frames)
		if err == nil && !frames[0].Result {
			err = errors.New("the tab is not being recorded")
		}
		return err
	})
}

func TestFramesTabsDialogsAndUploadsAreRecordedAndSecretsAreNot(t *testing.T) {
	s := newShop(t, harness.Options{})
	s.Site.PageAt("/part", `<label>Город <input id="city" oninput="parent.postMessage(value, '*')"></label>`)
	s.Site.PageAt("/code", `<label>Код <input id="code"></label> <button id="take" onclick="opener.picked = code.value; window.close()">Выбрать</button>`)
	s.Site.PageAt("/thanks", `<p role="status">Заявка принята</p>`)
	url := s.Site.Page(`<label>Имя <input id="who"></label> <label>Карта <input id="secret" autocomplete="cc-number"></label>
		<iframe src="` + harness.CrossSite(s.Site.URL("/part")) + `"></iframe> <label>Скан <input id="scan" type="file"></label>
		<button id="pick" onclick="window.open('/code')">Справочник</button> <button id="send">Отправить</button>
		<script>onmessage = ({data}) => window.city = data;
		send.onclick = async () => {
			if (!confirm("Отправить?")) return;
			await fetch("/save", {method: "POST", body: [who.value, city, picked, await scan.files[0].text()].join(";")});
			location = "/thanks";
		}</script>`)
	must(t, os.MkdirAll(s.Downloads, 0o700))
	for name, text := range map[string]string{"а.txt": "скан А", "б.txt": "скан Б"} {
		must(t, os.WriteFile(filepath.Join(s.Downloads, name), []byte(text), 0o600))
	}
	tab, other := s.Open(url), harness.Person{Tab: s.Open(s.Site.URL("/clients"))}
	answer := shownToAgent(s.World, tab, func(p harness.Person) {
		p.Write("#who", "Анна")
		harness.Person{Tab: s.Find("/part")}.Write("#city", "Тула")
		p.Write("#secret", "4111111111111111")
		p.GiveFile("#scan", filepath.Join(s.Downloads, "а.txt"))
		p.Click("#pick")
		picker := harness.Person{Tab: s.Find("/code")}
		awaitRecorder(t, s.World, picker.Tab)
		picker.Write("#code", "К-17")
		picker.MouseUp(picker.MouseDown("#take"))
		picker.WaitClosed()
		other.CDP("Page.bringToFront", nil, nil)
		other.Write("#client", "Чужая вкладка")
		p.CDP("Page.bringToFront", nil, nil)
		p.ClickAndAgree("#send")
		p.WaitText("p", "Заявка принята")
	})
	harness.Contains(t, answer, `"value":"Анна"`, `"value":"Тула"`, "gap, not recorded: secret", "browser_upload", `"value":"К-17"`, "browser_dialog", "Заявка принята", "your last 8 calls")
	harness.Lacks(t, answer, "4111111111111111", "Чужая")

	s.Call("browser_routine", args{
		"action": "save", "name": "Заявки", "last": 8, "values": args{"Имя": "Анна", "Город": "Тула", "Код": "К-17", "Скан": "а.txt"},
		"steps": []args{{"before": 1, "tool": "browser_navigate", "args": args{"url": url}}, {"tool": "browser_wait", "args": args{"text": "Заявка принята"}}},
	})
	tab.Call("browser_routine", args{"action": "run", "name": "Заявки", "values": args{"Имя": "Пётр", "Город": "Уфа", "Код": "К-2", "Скан": "б.txt"}})
	must(t, s.has("Анна;Тула;К-17;скан А", "Пётр;Уфа;К-2;скан Б"))
}

func TestAChoiceInAKitIsRecordedAndNotItsClicks(t *testing.T) {
	for kit, place := range map[string]struct{ name, city, option, tick string }{
		"antd":    {"#name", ".ant-select:has(#city)", ".ant-select-item", "#notify"},
		"element": {"input", ".el-select", "[role=option]", ".el-checkbox"},
		"gravity": {"#name", "#city", "[role=option]", ".g-switch"},
		"kontur":  {"input", "button|Ничего не выбрано", "[data-tid=MenuItem__root]", "label|Отправить по ЭДО"},
		"mui":     {"input", "[role=combobox]", "[role=option]", "label|Уведомлять"},
		"vkui":    {"#name", ".vkuiCustomSelect__host:has(#city)", "[role=option]", "label|Отправить по ЭДО"},
	} {
		t.Run(kit, func(t *testing.T) {
			w := harness.New(t)
			t.Cleanup(func() { _ = os.RemoveAll(w.Home.Routines()) })
			tab := w.OpenKit(kit)
			answer := shownToAgent(w, tab, func(p harness.Person) {
				p.Write(place.name, "Анна")
				p.Click(place.city)
				p.Click(place.option + "|Тула")
				p.Click(place.tick)
			})
			if harness.Contains(t, answer, `"value":"Анна"`, `"value":"Тула"`, `"value":"true"`, "your last 1 calls"); t.Failed() {
				t.FailNow()
			}
			tab.Call("browser_routine", args{
				"action": "save", "name": kit, "last": 1, "values": args{"Имя": "Анна", "Город": "Тула"},
				"steps": []args{{"tool": "browser_wait", "args": args{"target": "#root"}}},
			})
			tab.Close()
			tab = w.OpenKit(kit)
			tab.Call("browser_routine", args{"action": "run", "name": kit, "values": args{"Имя": "Пётр", "Город": "Омск"}})
			tab.Expect(`[state.name, String(state.city).replace("id:", ""), state.notify]`, []any{"Пётр", "Омск", true})
		})
	}
}

func TestThePersonPointsAtAnElement(t *testing.T) {
	w := harness.NewPrivate(t, harness.Options{})
	tab := w.OpenHTML(`<p>Счёт 1 <button onclick="window.deleted = 1">Удалить</button><p>Счёт 2 <button id="second" onclick="window.deleted = 2">Удалить</button>`)
	waiting := w.Agent().Start("browser_handover", tab.Args(args{"message": "Какой?", "point": true}))
	window := harness.Person{Tab: w.Find("pages/handover.html")}
	window.WaitText("#message", "Какой?")
	harness.Person{Tab: tab}.Click("#second")
	ref := harness.Ref(t, waiting().Text, "button", "Удалить")
	window.WaitClosed()
	tab.Expect("window.deleted", nil)
	tab.Call("browser_click", args{"target": ref})
	tab.Expect("window.deleted", 2)
}

func TestAFieldThatGivesWayToItsEditorIsRecordedAsItWas(t *testing.T) {
	w := harness.New(t)
	tab := w.OpenHTML(`<p><label for="shown">Цена</label> <span><input id="shown" onfocus="hidden = true; editor.hidden = false; editor.focus()"><input
		id="editor" type="number" aria-label="Цена" hidden></span>`)
	answer := shownToAgent(w, tab, func(p harness.Person) { p.Write("#shown", "125") })
	harness.Contains(t, answer, `{"target":"textbox \"Цена\"","value":"125"}`, "your last 1 calls")
}
