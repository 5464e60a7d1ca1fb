package office

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/e2e/harness"
	"yandex-browser-mcp/extension"
)

func (s *shop) history(arguments ...string) string {
	s.t.Helper()
	output, err := s.Command(s.t, append([]string{"history"}, arguments...)...).CombinedOutput()
	must(s.t, err)
	return string(output)
}

func TestTheHistoryTellsThePersonAloneWhatWasChanged(t *testing.T) {
	s := newShop(t, harness.Options{})
	tab := s.OpenHTML(clientForm + `<label>Пароль <input type="password"></label><script>client.value = "Старое"</script>`)
	tab.Call("browser_fill", args{"fields": []args{{"target": "#client", "value": "Заря"}, {"target": "[type=password]", "value": "tiho-8841"}}})
	tab.Call("browser_click", args{"target": "#save"})
	all := s.history("--since", "1h")
	harness.Contains(t, all, "127.0.0.1", "changed «Название» from «Старое» to «Заря»", "«Пароль»", "pressed «Сохранить»; the page said «Клиент Заря сохранён»")
	harness.Lacks(t, all+s.history("--json"), "tiho-8841")
	harness.Lacks(t, s.history("пароль"), "Заря")

	days, _ := filepath.Glob(filepath.Join(s.Home.History(), "*.jsonl"))
	if info, err := os.Stat(days[0]); err != nil || runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("%v, %v", info, err)
	}
	s.NewClient("--allow-dir", s.Dir).Fail(broker.Denied, "browser_read", args{"file": days[0]})

	popup := harness.Person{Tab: s.Open(harness.ExtensionURL + "pages/popup.html")}
	popup.WaitText("#actions", "pressed «Сохранить»")
	popup.Click("#open-routines")
	d := desk{harness.Person{Tab: s.Find("pages/routines.html")}, t, s.World}
	d.Click("#open-history")
	d.WaitText("#history", "«Пароль»")
	d.picture("history")
	d.Write("#query", "старое")
	d.WaitFor(`document.querySelectorAll("#history tr").length === 1`)
	d.Click("#history-on")
	d.Click("#clear-history")
	d.Click("#agree")
	d.WaitFor(`document.querySelector("#no-history").checkVisibility()`)
	tab.Call("browser_click", args{"target": "#save"})
	harness.Lacks(t, s.history(), "Сохранить")
}

func TestAPrivateWindowLeavesNoHistory(t *testing.T) {
	s := newShop(t, harness.Options{})
	host := s.Host().PID
	s.Open("chrome://extensions").Eval(`chrome.developerPrivate.updateExtensionConfiguration({extensionId: "` + extension.ID + `", incognitoAccess: true})`)
	s.NextHost(host)
	var id int
	must(t, s.Browser.InWorker(`chrome.windows.create({incognito: true, url: `+harness.JSON(s.Site.Page(clientForm))+`}).then(({tabs}) => tabs[0].id)`, &id))
	for name, tab := range map[string]*harness.Tab{"Тайна": s.Tab(id), "Заря": s.OpenHTML(clientForm)} {
		tab.WaitFor("window.client")
		tab.Call("browser_fill", args{"fields": []args{{"target": "#client", "value": name}}})
		harness.Contains(t, tab.Call("browser_click", args{"target": "#save"}), name)
	}
	harness.Contains(t, s.history(), "Заря")
	harness.Lacks(t, s.history("--json"), "Тайна")
}

// awaitMark waits for the title of a tab's group.
func awaitMark(t *testing.T, w *harness.World, tab *harness.Tab, want string) {
	t.Helper()
	harness.Eventually(t, func() error {
		var title string
		mark := fmt.Sprintf(`chrome.tabs.get(%d).then(async ({groupId}) => groupId < 0 ? "" : (await chrome.tabGroups.get(groupId)).title)`, tab.ID)
		if err := w.Browser.InWorker(mark, &title); err != nil || title == want {
			return err
		}
		return fmt.Errorf("the mark is %q", title)
	})
}

func TestATabIsMarkedWhileItIsDriven(t *testing.T) {
	w := harness.NewPrivate(t, harness.Options{})
	tab := w.OpenHTML(clientForm)
	tab.Call("browser_snapshot", nil)
	awaitMark(t, w, tab, "● In use")
	w.Configure(args{"paused": true})
	awaitMark(t, w, tab, "")
}
