//go:build wine && linux

package setup

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"yandex-browser-mcp/e2e/harness"
	"yandex-browser-mcp/manifests"
)

const (
	windowsHome    = `C:\users\Иван Петров\AppData\Local\yandex-browser-mcp`
	windowsProgram = windowsHome + `\bin\yandex-browser-mcp.exe`
	windowsKit     = `C:\Новая папка (2) & [1]`
	yandexKey      = `HKCU\Software\Yandex\YandexBrowser\NativeMessagingHosts\yandex_browser_mcp`
	codexConfig    = `C:\users\Иван Петров\.codex\config.toml`
)

func unixPath(windowsPath string) string {
	return filepath.Join(os.Getenv("WINEPREFIX"), "drive_c", strings.ReplaceAll(windowsPath[2:], `\`, "/"))
}

func wine(args ...string) *exec.Cmd { return exec.Command("wine", args...) }

// unpackKit lays out the Windows ZIP's files, on a machine that has Yandex Browser.
func unpackKit(t *testing.T) (program string) {
	t.Helper()
	if os.Getenv("WINEPREFIX") == "" || os.Getenv("USER") != "Иван Петров" {
		t.Fatal("run scripts/test-wine, which makes a throwaway Wine prefix")
	}
	program = windowsKit + `\yandex-browser-mcp.exe`
	t.Cleanup(func() { run(t, 0, wine(program, "uninstall")) })
	if _, err := os.Stat(unixPath(program)); err == nil {
		return program
	}
	must(t, os.CopyFS(unixPath(windowsKit), os.DirFS(filepath.Join(harness.Root(), "install", "kit"))))
	build := exec.Command("go", "build", "-C", harness.Root(), "-buildvcs=false", "-o", unixPath(program), ".")
	build.Env = append(os.Environ(), "GOOS=windows", "GOARCH=amd64")
	run(t, 0, build)
	browser := unixPath(`C:\users\Иван Петров\AppData\Local\Yandex\YandexBrowser\Application\browser.exe`)
	must(t, os.MkdirAll(filepath.Dir(browser), 0o700))
	must(t, os.WriteFile(browser, nil, 0o600))
	return program
}

func TestWindowsInstallAndUninstallUnderACyrillicAccount(t *testing.T) {
	unpackKit(t)
	script := wine("cmd", "/c", "install.cmd", "--client", "codex")
	script.Dir = unixPath(windowsKit)
	harness.Contains(t, run(t, 0, script), "browser://extensions in Yandex Browser", windowsHome+`\extension`)

	run(t, 0, wine("reg", "export", yandexKey, `C:\key.reg`, "/y"))
	exported := run(t, 0, exec.Command("iconv", "-f", "UTF-16", "-t", "UTF-8", unixPath(`C:\key.reg`)))
	harness.Contains(t, exported, `@=`+harness.JSON(windowsHome+`\yandex_browser_mcp.json`))
	for file, want := range map[string]string{windowsHome + `\yandex_browser_mcp.json`: harness.JSON(windowsProgram), codexConfig: windowsProgram} {
		content, err := os.ReadFile(unixPath(file))
		must(t, err)
		harness.Contains(t, string(content), want)
	}
	checkup := run(t, 1, wine(windowsProgram, "doctor"))
	harness.Contains(t, checkup, "extension_not_loaded", `%USERPROFILE%\AppData`, "configured in codex")
	harness.Lacks(t, checkup, "Иван")
	run(t, 0, wine("reg", "delete", yandexKey, "/f"))
	harness.Contains(t, run(t, 1, wine(windowsProgram, "doctor")), "registry_missing")

	// The installed program removes itself.
	run(t, 0, wine(windowsProgram, "uninstall"))
	run(t, 1, wine("reg", "query", `HKCU\Software\Yandex`))
	run(t, 1, wine("reg", "query", `HKCU\Software\Google`))
	for _, path := range []string{windowsHome, codexConfig} {
		if _, err := os.Stat(unixPath(path)); err == nil {
			t.Errorf("%s is still there", path)
		}
	}
}

func TestWindowsConsoleAsksInRussianWhichClientToConnect(t *testing.T) {
	program := unpackKit(t)
	settings := unixPath(`C:\users\Иван Петров\.qwen\settings.json`)
	must(t, os.MkdirAll(filepath.Dir(settings), 0o700))
	defer os.RemoveAll(filepath.Dir(settings))
	asking := wine(program, "install")
	asking.Env = append(os.Environ(), "LC_ALL=", "LC_CTYPE=C.UTF-8", "LC_MESSAGES=ru_RU.UTF-8")
	harness.Contains(t, atTerminal(t, asking, "qwen\r"), "Найдены")
	content, err := os.ReadFile(settings)
	must(t, err)
	harness.Contains(t, string(content), harness.JSON(windowsProgram))
	run(t, 0, wine(program, "uninstall"))
}

func TestWindowsKitRunsUnderPowerShell(t *testing.T) {
	program := unpackKit(t)
	script, err := os.ReadFile(unixPath(windowsKit + `\install.ps1`))
	must(t, err)
	if slices.ContainsFunc(script, func(b byte) bool { return b > 127 }) {
		t.Error("install.ps1 is not ASCII, so Windows PowerShell 5.1 would misread it")
	}
	dir := filepath.Join(t.TempDir(), "Новая папка [1]")
	must(t, os.Mkdir(dir, 0o700))
	must(t, os.WriteFile(filepath.Join(dir, "install.ps1"), script, 0o600))
	powerShell := func(args ...string) *exec.Cmd {
		cmd := exec.Command("pwsh", append([]string{"-NoProfile", "-NonInteractive", "-File", filepath.Join(dir, "install.ps1")}, args...)...)
		cmd.Env = append(os.Environ(), "HOME="+t.TempDir(), "POWERSHELL_TELEMETRY_OPTOUT=1", "POWERSHELL_UPDATECHECK=Off", "PROGRAM="+program)
		return cmd
	}
	harness.Contains(t, run(t, 1, powerShell()), "Extract the whole ZIP")

	must(t, os.WriteFile(filepath.Join(dir, "yandex-browser-mcp.exe"), []byte("#!/bin/sh\nexec wine \"$PROGRAM\" \"$@\"\n"), 0o700))
	harness.Contains(t, run(t, 1, powerShell("-Browser", "firefox")), `unknown browser "firefox"`)
	harness.Contains(t, run(t, 0, powerShell("-RegisterCodex", "-Client", "cursor,vscode")), codexConfig, "Restart cursor, vscode, codex")
	run(t, 0, wine("reg", "query", yandexKey))
}

func TestWindowsHostAndServerDoTheCRMJob(t *testing.T) {
	program := unpackKit(t)
	run(t, 0, wine(program, "install"))
	w := harness.NewPrivate(t, harness.Options{Disconnected: true, Prepare: func(account *harness.Account, profile string) {
		// Linux Chromium starts what the Windows manifest names, with the arguments of a Windows browser.
		var manifest manifests.Manifest
		content, err := os.ReadFile(unixPath(windowsHome + `\yandex_browser_mcp.json`))
		must(t, err)
		must(t, json.Unmarshal(content, &manifest))
		wrapper := "#!/bin/sh\nunset YBMCP_HOME\nexec wine '" + manifest.Path + "' \"$@\" --parent-window=0\n"
		manifest.Path = filepath.Join(account.Dir, "host")
		must(t, os.WriteFile(manifest.Path, []byte(wrapper), 0o700))
		must(t, os.WriteFile(filepath.Join(profile, manifests.HostFolder, manifests.HostName+".json"), manifest.JSON(), 0o600))
	}})
	tab := w.OpenHTML(`<title>CRM</title><h1>ООО «Ромашка»</h1><label>Комментарий <textarea id="comment"></textarea></label>
		<button onclick="window.saved = event.isTrusted && comment.value">Сохранить</button>`)
	harness.Contains(t, run(t, 0, wine(program, "install", "--wait", "--timeout", harness.Patience.String())), "Connected: ")

	session, err := mcp.NewClient(&mcp.Implementation{Name: "wine", Version: "1"}, nil).
		Connect(t.Context(), &mcp.CommandTransport{Command: wine(windowsProgram)}, nil)
	must(t, err)
	defer session.Close()
	call := func(tool string, args harness.Args) string {
		t.Helper()
		result, err := (&harness.Client{Session: session}).Do(t.Context(), tool, args)
		if must(t, err); result.IsError {
			t.Fatalf("%s: %s", tool, result.Text)
		}
		return result.Text
	}
	harness.Contains(t, call("browser_tabs", nil), "CRM")
	card := call("browser_snapshot", harness.Args{"tabId": tabIDOf(t, w, "CRM")})
	harness.Contains(t, card, "ООО «Ромашка»")

	// An upgrade must not disturb the host and the server that run from the file which it replaces.
	newer, err := os.ReadFile(unixPath(program))
	must(t, err)
	newer = append(newer, "newer"...)
	must(t, os.WriteFile(unixPath(`C:\newer.exe`), newer, 0o700))
	run(t, 0, wine(`C:\newer.exe`, "install"))
	if installed, _ := os.ReadFile(unixPath(windowsProgram)); !slices.Equal(installed, newer) {
		t.Error("the running program was not replaced")
	}

	call("browser_type", harness.Args{"target": harness.Ref(t, card, "textbox", "Комментарий"), "text": "Перезвонить завтра"})
	call("browser_click", harness.Args{"target": harness.Ref(t, card, "button", "Сохранить")})
	tab.Expect("window.saved", "Перезвонить завтра")
	harness.Contains(t, run(t, 0, wine(program, "doctor")), "answered on a blank tab")
}

func tabIDOf(t *testing.T, w *harness.World, title string) (id int) {
	t.Helper()
	must(t, w.Browser.InWorker(`chrome.tabs.query({title: `+harness.JSON(title)+`}).then(([tab]) => tab.id)`, &id))
	return id
}
