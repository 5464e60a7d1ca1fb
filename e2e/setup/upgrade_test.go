package setup

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/e2e/harness"
	"yandex-browser-mcp/extension"
	"yandex-browser-mcp/internal/launch"
	"yandex-browser-mcp/internal/testskip"
)

// firstRelease is the commit of 0.1.0.
const firstRelease = "3e7d99dda63f549ffc0fd4c186eb83677fcd5756"

func buildRelease(t *testing.T, commit string) string {
	t.Helper()
	if exec.Command("git", "-C", harness.Root(), "cat-file", "-e", commit+"^{commit}").Run() != nil {
		testskip.Skip(t, "this copy lacks the released commit "+commit+": fetch the whole history")
	}
	source, program := t.TempDir(), programPath(t, "released")
	run(t, 0, exec.Command("git", "clone", "-q", "--shared", "--no-checkout", harness.Root(), source))
	run(t, 0, exec.Command("git", "-C", source, "checkout", "-q", commit))
	run(t, 0, exec.Command("go", "build", "-C", source, "-buildvcs=false", "-o", program, "."))
	return program
}

// inExtension evaluates an expression on a page of the extension, where its storage and its popup's port are.
func inExtension(t *testing.T, browser *launch.Browser, expression string) (value any) {
	t.Helper()
	var page struct{ TargetID, SessionID string }
	must(t, browser.Call(t.Context(), "", "Target.createTarget", harness.Args{"url": harness.ExtensionURL + "host.json"}, &page))
	must(t, browser.Call(t.Context(), "", "Target.attachToTarget", harness.Args{"targetId": page.TargetID, "flatten": true}, &page))
	harness.Eventually(t, func() error {
		var answer struct{ Result struct{ Value any } }
		params := harness.Args{"expression": "chrome.storage && " + expression, "awaitPromise": true, "returnByValue": true}
		err := browser.Call(t.Context(), page.SessionID, "Runtime.evaluate", params, &answer)
		if value = answer.Result.Value; value == nil {
			return errors.Join(err, errors.New("the extension's page has not loaded"))
		}
		return nil
	})
	must(t, browser.Call(t.Context(), "", "Target.closeTarget", harness.Args{"targetId": page.TargetID}, nil))
	return value
}

func TestUpgradingARunningFirstReleaseKeepsEverythingAndAsksForAReload(t *testing.T) {
	harness.Executable(t)
	account, first := newAccount(t), buildRelease(t, firstRelease)
	old := func(args ...string) *exec.Cmd {
		cmd := account.Command(t, args...)
		cmd.Path = first
		return cmd
	}
	config := filepath.Join(account.Dir, ".cursor", "mcp.json")
	original := []byte("// mine\r\n" + `{"mcpServers": {"browser": {"command": "/old/yandex-browser-mcp", "args": ["--read-only"]}}}`)
	must(t, os.Mkdir(filepath.Dir(config), 0o700))
	must(t, os.WriteFile(config, original, 0o600))
	profile := filepath.Join(account.Dir, "profile")
	install := []string{"install", "--user-data-dir", profile}
	wait := append([]string{"install", "--wait", "--timeout", harness.Patience.String()}, install[1:]...)

	run(t, 0, old(append(install, "--client", "cursor", "--extension-id", strings.Repeat("a", 32))...))
	configured, err := os.ReadFile(config)
	must(t, err)
	browser := openBrowser(t, account, profile)
	run(t, 0, old(wait...))
	site := harness.NewSite(t)
	address := site.Page(`<button>Сохранить</button>`)
	session, err := mcp.NewClient(&mcp.Implementation{Name: "old"}, nil).Connect(t.Context(), &mcp.CommandTransport{Command: old("serve")}, nil)
	must(t, err)
	defer session.Close()
	oldClient := func(tool string, args harness.Args) string {
		result, err := (&harness.Client{Session: session}).Do(t.Context(), tool, args)
		must(t, err)
		return result.Text
	}
	tab := harness.Args{"tabId": harness.TabID(t, oldClient("browser_open", harness.Args{"url": address}))}
	oldRef := harness.Ref(t, oldClient("browser_snapshot", tab), "button", "Сохранить")

	const stored = `chrome.storage.local.get("settings").then((stored) => stored.settings)`
	inExtension(t, browser, `!chrome.runtime.connect({name: "popup"}).postMessage({type: "change", changes:
		{label: "Работа", readOnly: true, siteMode: "allow", allowedSites: ["127.0.0.1", "localhost", "почта.рф"], blockedSites: ["bank.example"]}})`)
	var settings map[string]any
	harness.Eventually(t, func() error {
		settings, _ = inExtension(t, browser, stored).(map[string]any)
		// The browser takes some seconds to save that it has the extension.
		plan, _ := old(append(install, "--dry-run", "--json")...).Output()
		if settings["label"] != "Работа" || !bytes.Contains(plan, []byte(`"step": "none"`)) {
			return errors.New("the settings or the preferences are not saved yet")
		}
		return nil
	})

	harness.Contains(t, run(t, 0, account.Command(t, install...)), "To finish the upgrade, reload the extension", "keep the previous program")
	harness.Contains(t, run(t, 0, account.Command(t, "doctor")), "host_outdated", "still runs host 0.1.0; "+extension.Version(), "Reload the extension")
	newClient := account.Connect(t, "new")
	harness.Contains(t, newClient.Call("browser_snapshot", tab), oldRef)

	onExtensionsPage(t, browser, `chrome.developerPrivate.reload("`+extension.ID+`")`)
	harness.Contains(t, run(t, 0, account.Command(t, wait...)), "as Работа")
	harness.Lacks(t, run(t, 0, account.Command(t, "doctor")), "warning")
	kept, _ := inExtension(t, browser, stored).(map[string]any)
	for name, value := range settings {
		if !reflect.DeepEqual(kept[name], value) && name != "version" {
			t.Errorf("the setting %s was %v, and is %v", name, value, kept[name])
		}
	}
	newRef := harness.Ref(t, newClient.Call("browser_snapshot", tab), "button", "Сохранить")
	if newRef == oldRef {
		t.Errorf("the ref %s was given out twice", oldRef)
	}
	newClient.Fail(broker.Denied, "browser_click", harness.Args{"target": newRef})
	harness.Contains(t, oldClient("browser_snapshot", tab), newRef)

	record, err := os.ReadFile(account.Home.InstallRecord())
	must(t, err)
	harness.Contains(t, string(record), strings.Repeat("a", 32))
	expectFile(t, config, configured)
	browser.Close()
	run(t, 0, account.Command(t, "uninstall"))
	expectFile(t, config, original)
}

func expectFile(t *testing.T, path string, want []byte) {
	t.Helper()
	if got, err := os.ReadFile(path); !bytes.Equal(got, want) {
		t.Errorf("%s holds %q, want %q: %v", path, got, want, err)
	}
}
