package e2e

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/e2e/harness"
)

func outputOf(t *testing.T, cmd *exec.Cmd, wantStatus int) string {
	t.Helper()
	output, err := cmd.CombinedOutput()
	t.Logf("%s\n%s", cmd.Args[1:], output)
	if cmd.ProcessState.ExitCode() != wantStatus {
		t.Fatalf("exit status %d (%v), want %d", cmd.ProcessState.ExitCode(), err, wantStatus)
	}
	return string(output)
}

func TestDemoDoesTheCRMJobAndLeavesNothing(t *testing.T) {
	browser := harness.Executable(t)
	account := harness.NewAccount(t)
	cmd := account.Command(t, "demo", "--headless", "--browser", browser)
	cmd.Env = append(cmd.Env, "TMPDIR="+account.WorkDir, "TMP="+account.WorkDir)
	harness.Contains(t, outputOf(t, cmd, 0), "> browser_snapshot", "Анна Пример", "The CRM saved the comment: Перезвонить завтра",
		"3 of 4 rows done", "В ИНН должно быть 10 цифр", "The CRM has each good row once")
	if left, _ := filepath.Glob(filepath.Join(account.WorkDir, "ybmcp-*")); len(left) > 0 {
		t.Errorf("the demo left %v", left)
	}
	if _, err := os.Stat(string(account.Home)); err == nil {
		t.Error("the demo wrote to the account's own home folder")
	}
}

func TestSelftestUsesEveryToolAndClosesItsTab(t *testing.T) {
	w := harness.New(t)
	own := w.OpenHTML(counterPage)
	harness.Contains(t, outputOf(t, w.Command(t, "selftest"), 0), "checks passed")
	targets, err := w.Browser.Targets()
	if err != nil {
		t.Fatal(err)
	}
	harness.Lacks(t, harness.JSON(targets), "selftest")
	own.Expect("clicks", 0)
}

func TestSelftestFailsWhenTheBrowserRefuses(t *testing.T) {
	w := harness.New(t)
	w.Configure(harness.Args{"paused": true})
	harness.Contains(t, outputOf(t, w.Command(t, "selftest"), 1), "denied: ")
}

func TestStatusNamesTheConnectedBrowser(t *testing.T) {
	w := harness.New(t)
	w.Configure(harness.Args{"label": "Рабочий"})
	harness.Contains(t, outputOf(t, w.Command(t, "status"), 0), "Рабочий (", "): connected")
	var status struct {
		Connected bool
		Browsers  []broker.HostStatus
	}
	if err := json.Unmarshal([]byte(outputOf(t, w.Command(t, "status", "--json"), 0)), &status); err != nil {
		t.Fatal(err)
	}
	if !status.Connected || len(status.Browsers) != 1 || status.Browsers[0].Browser.Label != "Рабочий" {
		t.Errorf("got %+v", status)
	}
}

func TestCallDrivesATabFromAShell(t *testing.T) {
	w := harness.New(t)
	tab := w.OpenHTML(`<input aria-label="Комментарий">`)
	snapshot := outputOf(t, w.Command(t, "call", "browser_snapshot", harness.JSON(tab.Args(nil))), 0)

	typing := w.Command(t, "call", "browser_type", "-")
	typing.Stdin = strings.NewReader("\ufeff" + harness.JSON(harness.Args{"target": harness.Ref(t, snapshot, "textbox", "Комментарий"), "text": "Ёж"}) + "\r\n")
	outputOf(t, typing, 0)
	tab.Expect(`document.querySelector("input").value`, "Ёж")

	harness.Contains(t, outputOf(t, w.Command(t, "call", "browser_close", `{"tabId": 1}`), 1), "no_tab: ")
}

func TestTypeScriptSDKListsAndCallsTools(t *testing.T) {
	w := harness.New(t)
	harness.NeedPackage(t, "@modelcontextprotocol/sdk")
	tab := w.OpenHTML(counterPage)
	cmd := exec.Command("node", filepath.Join("testdata", "sdk-client.mjs"), harness.Binary(t), "browser_click", harness.JSON(tab.Args(clickAdd)))
	cmd.Env = w.Env
	harness.Contains(t, outputOf(t, cmd, 0), `"browser_tabs"`, `"browser_cdp"`, `"type":"text"`)
	tab.Expect("clicks", 1)
}
