package install

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"yandex-browser-mcp/extension"
	"yandex-browser-mcp/internal/home"
	"yandex-browser-mcp/internal/logfile"
	"yandex-browser-mcp/manifests"
)

const (
	manifestFile  = "/NativeMessagingHosts/yandex_browser_mcp.json"
	linuxManifest = "$HOME/.config/yandex-browser" + manifestFile
	hostKey       = `\NativeMessagingHosts\yandex_browser_mcp`
	yandexKey     = `Software\Yandex\YandexBrowser` + hostKey
	storeID       = "abcdefghijklmnopabcdefghijklmnop"
)

func (m *testMachine) expectManifest(path string, ids ...string) {
	m.t.Helper()
	var manifest manifests.Manifest
	must(m.t, readJSON(path, &manifest))
	origins := []string{"chrome-extension://" + extension.ID + "/"}
	for _, id := range ids {
		origins = append(origins, "chrome-extension://"+id+"/")
	}
	if manifest.Name != "yandex_browser_mcp" || manifest.Path != m.dir.Binary() || !slices.Equal(manifest.AllowedOrigins, origins) {
		m.t.Errorf("%s holds %+v", path, manifest)
	}
}

func TestInstallRegistersWhereEachBrowserLooksAndUninstallLeavesNoTrace(t *testing.T) {
	const support = "$HOME/Library/Application Support/"
	cases := map[string]struct {
		edge   string
		places []string
	}{
		"linux":   {"/bin/microsoft-edge", []string{"$HOME/.config/yandex-browser", "$HOME/.config/yandex-browser-beta", "$HOME/.config/microsoft-edge"}},
		"darwin":  {"$HOME/Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge", []string{support + "Yandex/YandexBrowser", support + "Yandex", support + "Microsoft Edge"}},
		"windows": {"$ProgramFiles/Microsoft/Edge/Application/msedge.exe", []string{`Yandex\YandexBrowser`, "Chromium", `Google\Chrome`, `Microsoft\Edge`}},
	}
	for goos, c := range cases {
		t.Run(goos, func(t *testing.T) {
			m := newMachine(t, goos)
			m.write(c.edge, "")
			before := m.state()
			options := Options{Clients: ClientNames(), DryRun: true}
			planned := m.mustInstall(options)
			m.expectState(before)

			options.DryRun = false
			report := m.mustInstall(options)
			if !slices.Equal(planned.Changes, report.Changes) {
				t.Errorf("the dry run planned\n%v\nbut install did\n%v", planned.Changes, report.Changes)
			}
			want := []BrowserStep{{"yandex", "Yandex Browser", "browser://extensions", StepLoad}, {"edge", "Microsoft Edge", "edge://extensions", StepLoad}}
			if !slices.Equal(report.Browsers, want) {
				t.Errorf("browsers: %v", report.Browsers)
			}
			for _, place := range c.places {
				if goos == "windows" {
					m.expectManifest(m.keys.values(currentUser, `Software\`+place+hostKey)[""])
				} else {
					m.expectManifest(m.path(place + manifestFile))
				}
			}

			installed := m.state()
			if again := m.mustInstall(options); len(again.Changes) > 0 {
				t.Errorf("a second install changed %v", again.Changes)
			}
			_, err := m.uninstall(m.dir, true)
			must(t, err)
			m.expectState(installed)

			m.write("$LOCALAPPDATA/yandex-browser-mcp/run/12-00ff00ff00ff00ff.json", "{}")
			m.write("$LOCALAPPDATA/yandex-browser-mcp/refs/200", "")
			m.mustUninstall()
			m.expectState(before)
		})
	}
}

func TestEveryBrowserCanBeNamedOnEveryOS(t *testing.T) {
	for _, goos := range []string{"linux", "darwin", "windows"} {
		t.Run(goos, func(t *testing.T) {
			for _, kind := range []string{"Yandex", "chrome", "chromium", "edge", "brave", "vivaldi", "opera"} {
				report := newMachine(t, goos).mustInstall(Options{Browsers: []string{kind}, DryRun: true})
				registered := slices.ContainsFunc(report.Changes, func(c Change) bool { return strings.Contains(c.Path, "NativeMessagingHosts") })
				if !registered || len(report.Browsers) != 1 || report.Browsers[0].Kind != strings.ToLower(kind) {
					t.Errorf("%s: %+v", kind, report)
				}
			}
		})
	}
}

func TestAUserDataDirIsRegisteredAloneAndKeepsEarlierExtensionIDs(t *testing.T) {
	m := newMachine(t, "linux")
	m.mustInstall(Options{UserDataDirs: []string{m.path("/portable")}, ExtensionIDs: []string{storeID}})
	if exists(m.path(linuxManifest)) {
		t.Error("the usual profile was registered too")
	}
	m.mustInstall(Options{})
	m.expectManifest(m.path("/portable"+manifestFile), storeID)
	m.expectManifest(m.path(linuxManifest), storeID)
}

func TestBadOptionsChangeNothing(t *testing.T) {
	m := newMachine(t, "windows")
	m.write("/data/Local State", "{}")
	m.write("/data/Default/Preferences", "{}")
	before := m.state()
	for cause, options := range map[string]Options{
		"choose from yandex, chrome": {Browsers: []string{"firefox"}},
		"choose from codex":          {Clients: []string{"cursor", "emacs"}},
		"32 letters":                 {ExtensionIDs: []string{"*"}},
		"not a folder":               {UserDataDirs: []string{m.path("/download")}},
		"the folder above it":        {UserDataDirs: []string{m.path("/data/Default")}},
	} {
		_, err := m.tryInstall(options)
		expectError(t, err, cause)
	}
	m.expectState(before)

	must(t, os.Remove(m.path(m.yandex())))
	_, err := m.tryInstall(Options{})
	expectError(t, err, "no supported browser", "--browser")
}

func TestAnUpgradeDropsOldFilesAndAsksForAReload(t *testing.T) {
	m := newMachine(t, "linux")
	m.mustInstall(Options{})
	m.loadExtension(`"state":1`)
	if step := m.mustInstall(Options{}).Browsers[0].Step; step != StepNone {
		t.Errorf("with nothing changed, the step is %s", step)
	}
	old, err := m.readRecord(m.dir)
	must(t, err)
	old.ExtensionFiles = append(old.ExtensionFiles, "old.js")
	must(t, old.save(m.dir))
	dropped := m.write("$LOCALAPPDATA/yandex-browser-mcp/extension/old.js", "")
	m.write("/download", "#!/bin/sh\n# newer\n")

	report := m.mustInstall(Options{Version: "2.0.0"})
	if report.Browsers[0].Step != StepReload || exists(dropped) || !holds(m.dir.Binary(), []byte(m.read("/download"))) {
		t.Errorf("after the upgrade: %+v", report)
	}
}

func TestUninstallGivesBackWhatWasThereAndKeepsWhatIsNotOurs(t *testing.T) {
	for _, goos := range []string{"linux", "windows"} {
		t.Run(goos, func(t *testing.T) {
			m := newMachine(t, goos)
			m.write(linuxManifest, `{"path":"/other"}`)
			must(t, m.keys.setDefault(yandexKey, `C:\other.json`))
			m.write("$LOCALAPPDATA/yandex-browser-mcp/run/notes.txt", "mine")
			before := m.state()
			m.mustInstall(Options{})
			m.mustInstall(Options{ExtensionIDs: []string{storeID}})
			m.mustUninstall()
			m.expectState(before)
		})
	}
}

func TestUninstallLeavesARegistrationThatAnotherInstallationTookOver(t *testing.T) {
	for _, goos := range []string{"linux", "windows"} {
		t.Run(goos, func(t *testing.T) {
			m := newMachine(t, goos)
			m.mustInstall(Options{})
			first := m.dir
			m.dir = home.Dir(m.path("/second"))
			m.mustInstall(Options{})
			_, err := m.uninstall(first, false)
			must(t, err)
			m.expectManifest(map[string]string{"linux": m.path(linuxManifest), "windows": m.keys.values(currentUser, yandexKey)[""]}[goos])
		})
	}
}

func TestAHomeWithSomeoneElsesExtensionIsRefused(t *testing.T) {
	m := newMachine(t, "windows")
	m.write("$LOCALAPPDATA/yandex-browser-mcp/extension/manifest.json", "mine")
	before := m.state()
	_, err := m.tryInstall(Options{})
	expectError(t, err, "did not put there")
	m.mustUninstall()
	m.expectState(before)
}

func TestANewerRecordIsLeftUntouched(t *testing.T) {
	m := newMachine(t, "windows")
	m.write("$LOCALAPPDATA/yandex-browser-mcp/install.json", `{"format":3,"manifests":"a new shape"}`)
	before := m.state()
	_, err := m.tryInstall(Options{})
	expectError(t, err, "a newer release")
	_, err = m.uninstall(m.dir, false)
	expectError(t, err, "a newer release")
	m.expectState(before)
}

func TestARecordOfFormat1OpensWhole(t *testing.T) {
	stored, err := os.ReadFile(filepath.Join("testdata", "record-1.json"))
	must(t, err)
	dir := home.Dir(t.TempDir())
	must(t, os.WriteFile(dir.InstallRecord(), stored, 0o600))
	opened, err := machine{}.readRecord(dir)
	must(t, err)
	must(t, os.Remove(dir.InstallRecord()))
	must(t, opened.save(dir))
	saved, err := os.ReadFile(dir.InstallRecord())
	must(t, err)
	if compact(saved) != compact(stored) {
		t.Errorf("saved again as:\n%s", saved)
	}
}

func compact(text []byte) string { return strings.Join(strings.Fields(string(text)), "") }

func TestInstallRefusesAnMSIXSandbox(t *testing.T) {
	m := newMachine(t, "linux")
	m.goos = "windows"
	m.write(m.yandex(), "")
	m.enterSandbox()
	_, err := m.tryInstall(Options{})
	expectError(t, err, "Claude_x", "install.cmd")
	if len(m.keys) > 0 || exists(m.dir.InstallRecord()) {
		t.Error("it installed all the same")
	}
}

// enterSandbox makes the app's private AppData and the real one the same folder, as they look from inside.
func (m *testMachine) enterSandbox() {
	m.write("$LOCALAPPDATA/Packages/Claude_x/LocalCache/file", "")
	must(m.t, os.Symlink(m.path("$LOCALAPPDATA"), m.path("$LOCALAPPDATA/Packages/Claude_x/LocalCache/Local")))
}

func TestAThrowawayOnWindowsNeverTouchesTheRealKey(t *testing.T) {
	m := newMachine(t, "windows")
	m.mustInstall(Options{})
	before, dir := m.state(), home.Dir(t.TempDir())
	undo, err := m.throwaway(dir, t.TempDir(), m.program)
	must(t, err)
	var host struct{ Name string }
	must(t, readJSON(filepath.Join(dir.Extension(), "host.json"), &host))
	var manifest manifests.Manifest
	must(t, readJSON(m.keys.values(currentUser, `Software\Microsoft\Edge\NativeMessagingHosts\`+host.Name)[""], &manifest))
	if host.Name == manifests.HostName || manifest.Name != host.Name || manifest.Path != m.program {
		t.Errorf("the extension asks for %s, and the manifest is %+v", host.Name, manifest)
	}
	must(t, undo())
	m.expectState(before)
}

func TestAPrintedPathIsOneWordInTheShell(t *testing.T) {
	const path = "/Иван's $HOME `id` \"a\"/x"
	for text, want := range map[string]string{`C:\Иван П\x`: `"C:\Иван П\x"`, `C:\$a'b’\x`: `'C:\$a''b’’\x'`} {
		if got := (machine{goos: "windows"}).quote(text); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	word := newMachine(t, "linux").quote(path)
	if got, err := exec.CommandContext(t.Context(), "sh", "-c", "printf %s "+word).Output(); string(got) != path {
		t.Errorf("the shell read %s as %s (%v)", word, got, err)
	}
}

func TestInstallStartsAfreshWithoutItsRecord(t *testing.T) {
	m := newMachine(t, "windows")
	m.mustInstall(Options{})
	must(t, os.Remove(m.dir.InstallRecord()))
	m.mustInstall(Options{})
	m.mustUninstall()
	if exists(string(m.dir)) || m.keys.values(currentUser, yandexKey) != nil {
		t.Error("the home folder or the registration is still there")
	}
}

func TestInstallsAtOnceLoseNothingOfTheRecord(t *testing.T) {
	m := newMachine(t, runtime.GOOS)
	before := m.state()
	var runs sync.WaitGroup
	for _, client := range []string{"codex", "cursor", "opencode", "zed"} {
		runs.Go(func() {
			if _, err := m.tryInstall(Options{Clients: []string{client}}); err != nil {
				t.Error(err)
			}
		})
	}
	runs.Wait()
	if found := m.findClients(); len(found) != 4 {
		t.Errorf("only %v were connected", found)
	}
	m.mustUninstall()
	m.expectState(before)
}

func TestUninstallRemovesTheLog(t *testing.T) {
	m := newMachine(t, "windows")
	before := m.state()
	m.mustInstall(Options{})
	log, closer := logfile.Open(m.dir, "host")
	for range 6000 { // Enough to rotate it.
		log.Info("filler", "text", strings.Repeat("x", 150))
	}
	must(t, closer.Close())
	m.mustUninstall()
	m.expectState(before)
}

func TestInstallRefusesCodexsSandboxAccount(t *testing.T) {
	m := newMachine(t, "windows")
	m.account = func() string { return "CodexSandboxOnline" }
	before := m.state()
	_, err := m.tryInstall(Options{Clients: []string{"codex"}})
	expectError(t, err, "CodexSandboxOnline", "outside its sandbox")
	_, err = m.uninstall(m.dir, false)
	expectError(t, err, "CodexSandboxOnline")
	m.expectState(before)
}

func TestAConnectedHostOutweighsWhatInstallCannotReadOrFears(t *testing.T) {
	m := newMachine(t, "windows")
	m.refused = func(string) bool { return true }
	m.keys[`HKCU\`+yandexPolicy] = map[string]string{"NativeMessagingUserLevelHosts": "0"}
	report := m.mustInstall(Options{})
	if notes := strings.Join(report.Notes, "\n"); report.Browsers[0].Step != StepLoad || !strings.Contains(notes, "Cannot tell") || !strings.Contains(notes, "UserLevelHosts") {
		t.Errorf("with no host: %+v", report)
	}
	m.startHost(healthy)
	if report = m.mustInstall(Options{}); report.Browsers[0].Step != StepNone || len(report.Notes) > 0 {
		t.Errorf("with a host: %+v", report)
	}
}
