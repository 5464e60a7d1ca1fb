package setup

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"yandex-browser-mcp/e2e/harness"
	"yandex-browser-mcp/extension"
	"yandex-browser-mcp/internal/home"
	"yandex-browser-mcp/internal/launch"
	"yandex-browser-mcp/internal/testskip"
)

func newAccount(t *testing.T) *harness.Account {
	t.Helper()
	if runtime.GOOS == "windows" && os.Getenv("YBMCP_TEST_DISPOSABLE") == "" {
		testskip.Skip(t, "install would write this machine's real registry keys: set YBMCP_TEST_DISPOSABLE if it may")
	}
	account := harness.NewAccount(t)
	account.Home = home.Dir(filepath.Join(account.Dir, "Иван Петров", "product"))
	account.Env = append(account.Env, home.Variable+"="+string(account.Home), "CLAUDE_CONFIG_DIR=", "GEMINI_CLI_HOME=", "QWEN_HOME=", "CLINE_DIR=", "CLINE_DATA_DIR=", "CLINE_MCP_SETTINGS_PATH=")
	return account
}

// programPath is a place for another build of the program. Windows wants the extension.
func programPath(t *testing.T, name string) string {
	return filepath.Join(t.TempDir(), name+filepath.Ext(harness.Binary(t)))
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

func TestAFreshInstallationPassesDoctorAndSelftest(t *testing.T) {
	harness.Executable(t)
	account := newAccount(t)
	profile := filepath.Join(account.Dir, "profile")
	run(t, 0, account.Command(t, "install", "--user-data-dir", profile, "--client", "codex"))
	browser := openBrowser(t, account, profile)
	run(t, 0, account.Command(t, "install", "--user-data-dir", profile, "--wait", "--timeout", harness.Patience.String()))
	for command, want := range map[string]string{"doctor": "No link is broken", "selftest": "checks passed"} {
		installed := account.Command(t, command)
		installed.Path = account.Home.Binary()
		harness.Contains(t, run(t, 0, installed), want)
	}
	browser.Close()
	harness.Lacks(t, run(t, 0, account.Command(t, "uninstall")), "was kept")
	left, err := filepath.Glob(filepath.Join(string(account.Home), "*", "*"))
	if _, statErr := os.Stat(string(account.Home)); statErr == nil {
		t.Errorf("the home folder is still there, with %q (%v)", left, err)
	}
}

func TestInstallTellsSomeoneWithNoAgentWhereToRecord(t *testing.T) {
	account := newAccount(t)
	flags := []string{"install", "--user-data-dir", filepath.Join(account.Dir, "profile")}
	printed := run(t, 0, account.Command(t, flags...))
	harness.Contains(t, printed, "You need no agent", "puzzle piece", "Record a job")
	harness.Lacks(t, printed, "`yandex-browser-mcp ")
	if runtime.GOOS != "windows" {
		harness.Contains(t, printed, "paste the path")
	}
	harness.Lacks(t, run(t, 0, account.Command(t, append(flags, "--client", "cursor")...)), "You need no agent")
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

	newer := programPath(t, "newer")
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

func TestPeopleReadRussianWhileJSONAndModelsKeepEnglish(t *testing.T) {
	account := newAccount(t)
	account.Env = append(account.Env, "LC_ALL=ru_RU.UTF-8")
	printed := run(t, 0, account.Command(t, "install", "--user-data-dir", "profile", "--client", "codex"))
	harness.Contains(t, printed, "манифест хоста", "настройки codex", "Загрузить распакованное расширение", `default_tools_approval_mode = "approve"`)
	harness.Contains(t, run(t, 1, account.Command(t, "doctor")), "extension_not_loaded: Расширение не загружено", "Первое неисправное звено: расширение")
	harness.Contains(t, run(t, 1, account.Command(t, "doctor", "--report")), "The extension is not loaded")
	harness.Contains(t, run(t, 1, account.Command(t, "call", "tabs")), "The extension is not loaded")

	for _, command := range [][]string{{"install", "--user-data-dir", "😀"}, {"doctor"}, {"status"}, {"uninstall", "--dry-run"}} {
		output, _ := account.Command(t, append(command, "--json")...).Output() // Two of them exit with 1.
		var decoded any
		must(t, json.Unmarshal(output, &decoded))
		russian := regexp.MustCompile(`\p{Cyrillic}+`).FindAllString(fmt.Sprint(decoded), -1)
		slices.Sort(russian)
		if slices.ContainsFunc(output, func(b byte) bool { return b > 127 }) || !slices.Equal(slices.Compact(russian), []string{"Иван", "Петров"}) {
			t.Errorf("%s should be ASCII, and Russian in its paths alone:\n%s", command[0], output)
		}
	}
	harness.Contains(t, run(t, 0, account.Command(t, "uninstall")), "удаление журнал установки", "Удалено.")
}
