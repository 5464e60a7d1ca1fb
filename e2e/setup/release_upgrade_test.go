//go:build release

package setup

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"yandex-browser-mcp/e2e/harness"
	"yandex-browser-mcp/extension"
)

// lastRelease is the commit of 0.2.0.
const lastRelease = "4b557f552126a783f8cb4c4157e15d6442321d04"

func filesOf(t *testing.T, dir string) map[string][]byte {
	t.Helper()
	entries, err := os.ReadDir(dir)
	must(t, err)
	files := map[string][]byte{}
	for _, entry := range entries {
		files[filepath.Join(dir, entry.Name())] = readFile(t, dir, entry.Name())
	}
	return files
}

func TestReleaseUpgradesTheLastOneWithNothingLost(t *testing.T) {
	harness.Executable(t)
	account, old := newAccount(t), buildRelease(t, lastRelease)
	write := func(path, content string) {
		must(t, os.MkdirAll(filepath.Dir(path), 0o700))
		must(t, os.WriteFile(path, []byte(content), 0o600))
	}
	cursor, codex, gemini := filepath.Join(account.Dir, ".cursor", "mcp.json"), filepath.Join(account.Dir, ".codex", "config.toml"), filepath.Join(account.Dir, ".gemini", "settings.json")
	originals := map[string]string{
		cursor: "// mine\r\n" + `{"mcpServers": {"browser": {"command": "/old/yandex-browser-mcp", "args": ["--read-only"]}}}`,
		codex:  "model = 'x' # mine\n",
		gemini: "{\n  // mine\n  \"mcpServers\": {\n    \"other\": {\"command\": \"other\"}\n  }\n}\n",
	}
	for path, content := range originals {
		write(path, content)
	}
	profile := filepath.Join(account.Dir, "profile")
	install := []string{"install", "--user-data-dir", profile}
	wait := append([]string{"install", "--wait", "--timeout", harness.Patience.String()}, install[1:]...)
	storeID := strings.Repeat("a", 32)
	run(t, 0, commandOf(account, old, append(install, "--client", "cursor", "--client", "codex", "--client", "gemini", "--extension-id", storeID)...))
	write(gemini, strings.Replace(string(readFile(t, gemini)), `"yandex_browser": {`, `"yandex_browser": {"excludeTools": ["browser_cdp"], /* careful */`, 1))
	configs := map[string][]byte{cursor: readFile(t, cursor), codex: readFile(t, codex), gemini: readFile(t, gemini)}
	browser := openBrowser(t, account, profile)
	run(t, 0, commandOf(account, old, wait...))

	const stored = `chrome.storage.local.get("settings").then((stored) => stored.settings)`
	inExtension(t, browser, `!chrome.runtime.connect({name: "popup"}).postMessage({type: "change", changes:
		{label: "Работа", siteMode: "allow", allowedSites: ["127.0.0.1", "почта.рф"], blockedSites: ["bank.example"]}})`)
	var settings map[string]any
	harness.Eventually(t, func() error {
		settings, _ = inExtension(t, browser, stored).(map[string]any)
		// The browser takes some seconds to save that it has the extension.
		plan, _ := commandOf(account, old, append(install, "--dry-run", "--json")...).Output()
		if settings["label"] != "Работа" || !bytes.Contains(plan, []byte(`"step": "none"`)) {
			return errors.New("the settings or the preferences are not saved yet")
		}
		return nil
	})

	site, rows := newCRM(t, harness.NewSite(t)), filepath.Join(account.WorkDir, "клиенты.csv")
	oldAgent := harness.ConnectTo(t, "old", commandOf(account, old, "serve"))
	oldAgent.Call("browser_open", harness.Args{"url": site.url})
	oldAgent.Call("browser_fill", harness.Args{"fields": []harness.Args{{"target": `textbox "Name"`, "value": "Анна"}, {"target": `combobox "City"`, "value": "Tula"}}})
	oldAgent.Call("browser_click", harness.Args{"target": `button "Add"`})
	oldAgent.Call("browser_routine", harness.Args{
		"action": "save", "name": "Клиенты", "last": 2, "values": harness.Args{"Имя": "Анна", "Город": "Tula"},
		"steps": []harness.Args{{"tool": "browser_wait", "args": harness.Args{"text": "Added {{Имя}}"}}},
	})
	const earlierRows = "Имя;Город\nАнна;Tula\nПётр;Kazan\n"
	write(rows, earlierRows)
	harness.Contains(t, run(t, 0, commandOf(account, old, "routine", "run", "Клиенты", "--rows", rows)), "2 of 2 rows done")
	routines := filesOf(t, account.Home.Routines())

	harness.Contains(t, run(t, 0, account.Command(t, install...)), "To finish the upgrade, reload the extension", "install --client gemini")
	for _, files := range []map[string][]byte{configs, routines} {
		for path, content := range files {
			expectFile(t, path, content)
		}
	}
	skill := []byte(run(t, 0, account.Command(t, "skill")))
	for _, dir := range []string{".agents", ".cursor"} {
		expectFile(t, filepath.Join(account.Dir, dir, "skills", "yandex-browser", "SKILL.md"), skill)
	}
	run(t, 0, account.Command(t, append(install, "--client", "gemini")...))
	expectFile(t, gemini, bytes.Replace(configs[gemini], []byte(`"yandex_browser"`), []byte(`"yandex-browser"`), 1))
	harness.Contains(t, string(readFile(t, account.Home.InstallRecord())), storeID)

	onExtensionsPage(t, browser, `chrome.developerPrivate.reload("`+extension.ID+`")`)
	harness.Contains(t, run(t, 0, account.Command(t, wait...)), "as Работа")
	checkup := run(t, 0, account.Command(t, "doctor"))
	harness.Contains(t, checkup, "program and host "+extension.Version(), "configured in codex, cursor, gemini")
	harness.Lacks(t, checkup, "warning")
	kept, _ := inExtension(t, browser, stored).(map[string]any)
	for name, value := range settings {
		if !reflect.DeepEqual(kept[name], value) && name != "version" {
			t.Errorf("the setting %s was %v, and is %v", name, value, kept[name])
		}
	}
	write(rows, earlierRows+"Олег;Moscow\n")
	harness.Contains(t, run(t, 0, account.Command(t, "routine", "run", "Клиенты", "--rows", rows)), "3 of 3 rows done", "done before this run: rows 2-3")
	site.expect(t, "Анна,Tula; Пётр,Kazan; Олег,Moscow")
	harness.Contains(t, oldAgent.Call("browser_tabs", nil), site.url)

	browser.Close()
	routines = filesOf(t, account.Home.Routines())
	run(t, 0, account.Command(t, "uninstall"))
	for path, content := range originals {
		expectFile(t, path, []byte(content))
	}
	for path, content := range routines {
		expectFile(t, path, content)
	}
	if _, err := os.Stat(filepath.Join(account.Dir, ".agents")); err == nil {
		t.Error("the skill's folder is still there")
	}
}
