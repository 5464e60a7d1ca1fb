package setup

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"yandex-browser-mcp/e2e/harness"
	"yandex-browser-mcp/extension"
	"yandex-browser-mcp/internal/home"
	"yandex-browser-mcp/internal/launch"
)

func newAccount(t *testing.T) *harness.Account {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("install would write this machine's real registry keys; scripts/test-wine covers it")
	}
	account := harness.NewAccount(t)
	account.Home = home.Dir(filepath.Join(account.Dir, "Иван Петров", "product"))
	account.Env = append(account.Env, home.Variable+"="+string(account.Home), "CLAUDE_CONFIG_DIR=", "GEMINI_CLI_HOME=")
	return account
}

// openBrowser loads the installed extension, as the user does by hand.
func openBrowser(t *testing.T, account *harness.Account, profile string) *launch.Browser {
	t.Helper()
	// A browser that the user starts from the desktop has not heard of the variable.
	env := append(slices.Clone(account.Env), home.Variable+"=")
	browser, err := launch.Start(t.Context(), launch.Options{
		Executable: harness.Executable(t), UserDataDir: profile, Extension: account.Home.Extension(), Env: env, Headless: true,
		Flags: []string{"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--no-proxy-server"},
	})
	must(t, err)
	t.Cleanup(browser.Close)
	return browser
}

// onExtensionsPage runs what a click on the browser's extensions page would.
func onExtensionsPage(t *testing.T, browser *launch.Browser, expression string) {
	t.Helper()
	var page struct{ TargetID, SessionID string }
	must(t, browser.Call(t.Context(), "", "Target.createTarget", harness.Args{"url": "chrome://extensions"}, &page))
	must(t, browser.Call(t.Context(), "", "Target.attachToTarget", harness.Args{"targetId": page.TargetID, "flatten": true}, &page))
	harness.Eventually(t, func() error {
		var answer struct{ ExceptionDetails any }
		err := browser.Call(t.Context(), page.SessionID, "Runtime.evaluate", harness.Args{"expression": expression, "awaitPromise": true}, &answer)
		if answer.ExceptionDetails != nil {
			return fmt.Errorf("%v", answer.ExceptionDetails)
		}
		return err
	})
}

func TestFromInstallThroughAnUpgradeToUninstall(t *testing.T) {
	harness.Executable(t)
	account := newAccount(t)
	profile := filepath.Join(account.Dir, "profile, new")
	flags := []string{"install", "--user-data-dir", profile, "--client", "cursor", "--wait", "--timeout", harness.Patience.String()}
	harness.Contains(t, run(t, 1, account.Command(t, "doctor")), "not_installed")

	waiting := account.Command(t, flags...)
	stdout, err := waiting.StdoutPipe()
	must(t, err)
	must(t, waiting.Start())
	output := bufio.NewReader(stdout)
	var printed string
	for !strings.Contains(printed, "Waiting") {
		line, err := output.ReadString('\n')
		must(t, err)
		printed += line
	}
	harness.Contains(t, printed, "://extensions", "Load unpacked", account.Home.Extension())
	harness.Contains(t, run(t, 1, account.Command(t, "call", "browser_tabs")), "not_connected", "The extension is not loaded")
	browser := openBrowser(t, account, profile)
	rest, _ := io.ReadAll(output)
	must(t, waiting.Wait())
	harness.Contains(t, string(rest), "Connected: ")

	checkup := run(t, 0, account.Command(t, "doctor"))
	harness.Contains(t, checkup, "answered on a blank tab", "configured in cursor")
	harness.Lacks(t, checkup, "warning", "skipped")

	newer := filepath.Join(t.TempDir(), "newer")
	run(t, 0, exec.Command("go", "build", "-C", harness.Root(), "-buildvcs=false", "-ldflags=-X main.version=9.9.9", "-o", newer, "."))
	upgraded := func(args ...string) *exec.Cmd {
		cmd := account.Command(t, args...)
		cmd.Path = newer
		return cmd
	}
	harness.Contains(t, run(t, 0, upgraded("install", "--user-data-dir", profile)), "keep the previous program")
	harness.Contains(t, run(t, 0, upgraded("doctor")), "host_outdated")
	onExtensionsPage(t, browser, `chrome.developerPrivate.reload("`+extension.ID+`")`)
	run(t, 0, upgraded(flags...))
	harness.Contains(t, run(t, 0, upgraded("doctor")), "program and host 9.9.9")

	onExtensionsPage(t, browser, `chrome.management.setEnabled("`+extension.ID+`", false)`)
	browser.Close() // It saves its preferences as it exits.
	harness.Contains(t, run(t, 1, upgraded("doctor")), "extension_off")

	harness.Contains(t, run(t, 0, upgraded("uninstall")), "remove the extension at")
	for _, path := range []string{filepath.Dir(string(account.Home)), filepath.Join(account.Dir, ".cursor"), filepath.Join(profile, "NativeMessagingHosts")} {
		if _, err := os.Stat(path); err == nil {
			t.Errorf("%s is still there", path)
		}
	}
}

func TestAWaitThatFailsSaysWhyInJSON(t *testing.T) {
	account := newAccount(t)
	output, err := account.Command(t, "install", "--user-data-dir", "profile", "--wait", "--timeout", "1ms", "--json").Output()
	var outcome struct {
		OK            bool
		Error, Binary string
	}
	must(t, json.Unmarshal(output, &outcome))
	if err == nil || outcome.OK || outcome.Binary != account.Home.Binary() || !strings.Contains(outcome.Error, "not loaded") {
		t.Errorf("%v: %s", err, output)
	}
}

func TestAStrayWordDoesNotHideDryRun(t *testing.T) {
	account := newAccount(t)
	harness.Contains(t, run(t, 1, account.Command(t, "install", "codex", "--dry-run")), `not "codex"`)
	if _, err := os.Stat(string(account.Home)); err == nil {
		t.Error("it installed")
	}
}
