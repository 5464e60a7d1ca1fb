package install

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/extension"
	"yandex-browser-mcp/internal/i18n"
	"yandex-browser-mcp/manifests"
)

const (
	installed    = "$LOCALAPPDATA/yandex-browser-mcp/"
	linuxPolicy  = "/etc/opt/yandex/browser/policies/managed/office.json"
	blockedHosts = `{"*":{"runtime_blocked_hosts":["*://bank.example"]}}`
	yandexPolicy = `Software\Policies\YandexBrowser`
)

func (m *testMachine) userData() string { return manifests.Browsers(m.goos)[0].UserData[0] }

func (m *testMachine) loadExtension(state string) {
	path, _ := json.Marshal(m.dir.Extension())
	m.write(m.userData()+"/Default/Secure Preferences", fmt.Sprintf(`{"extensions":{"settings":{%q:{"path":%s,%s}}}}`, extension.ID, path, state))
}

// fakeHost answers over the real pipe with faults that a browser will not produce on demand.
type fakeHost struct {
	status            broker.HostStatus
	statusErr, probed error
}

func (h fakeHost) Close() {}

func (h fakeHost) Begin(_ context.Context, call broker.Call) func() (broker.Result, error) {
	return func() (broker.Result, error) {
		if call.Tool == (broker.Probe{}).Tool() {
			return broker.Result{}, h.probed
		}
		return broker.Result{Host: &h.status}, h.statusErr
	}
}

func (m *testMachine) startHost(change func(*fakeHost)) {
	host := fakeHost{status: broker.HostStatus{Version: testVersion, Browser: broker.Browser{
		Label: "yandex-1", Kind: "yandex", ExtensionID: extension.ID, ExtensionVersion: extension.Version(),
	}}}
	change(&host)
	listener, err := broker.Listen(m.dir, testVersion)
	must(m.t, err)
	done := make(chan error)
	go func() { done <- listener.Serve(m.t.Context(), func() broker.Handler { return host }) }()
	m.t.Cleanup(func() { <-done })
}

func healthy(*fakeHost) {}

func workingMachine(t *testing.T, goos string) *testMachine {
	t.Helper()
	m := newMachine(t, goos)
	m.mustInstall(Options{Clients: []string{"cursor"}})
	m.loadExtension(`"disable_reasons":[]`)
	return m
}

type breakage struct {
	code, goos string
	verdict    Verdict
	apply      func(*testMachine)
}

func breakages() []breakage {
	write := func(pattern, content string) func(*testMachine) {
		return func(m *testMachine) { m.write(pattern, content) }
	}
	remove := func(patterns ...string) func(*testMachine) {
		return func(m *testMachine) {
			for _, pattern := range patterns {
				must(m.t, os.RemoveAll(m.path(pattern)))
			}
		}
	}
	replace := func(pattern, old, replacement string) func(*testMachine) {
		return func(m *testMachine) { m.write(pattern, strings.Replace(m.read(pattern), old, replacement, 1)) }
	}
	key := func(path, name, value string) func(*testMachine) {
		return func(m *testMachine) { m.keys[path] = map[string]string{name: value} }
	}
	state := func(text string) func(*testMachine) { return func(m *testMachine) { m.loadExtension(text) } }
	host := func(change func(*fakeHost)) func(*testMachine) { return func(m *testMachine) { m.startHost(change) } }
	both := func(first, second func(*testMachine)) func(*testMachine) {
		return func(m *testMachine) { first(m); second(m) }
	}
	refusing := host(func(h *fakeHost) { h.probed = broker.Errorf(broker.PageError, "Cannot attach to this target.") })
	noYandex := remove("/bin/yandex-browser", "$HOME/.config/yandex-browser")
	return []breakage{
		{"not_installed", "windows", Broken, remove(installed)},
		{"record_damaged", "windows", Broken, write(installed+"install.json", "{")},
		{"record_newer", "windows", Broken, write(installed+"install.json", `{"format":3}`)},
		{"msix_sandbox", "windows", Broken, both(remove(installed), write("$LOCALAPPDATA/Packages/Claude_x/LocalCache/Local/yandex-browser-mcp/install.json", "{}"))},
		{"codex_sandbox", "windows", Broken, func(m *testMachine) { m.account = func() string { return "CodexSandboxOffline" } }},
		{"program_missing", "windows", Broken, remove(installed + "bin")},
		{"program_blocked", "linux", Broken, func(m *testMachine) { must(m.t, os.Chmod(m.dir.Binary(), 0o600)) }},
		{"program_quarantined", "darwin", Broken, func(m *testMachine) { m.quarantined = func(string) bool { return true } }},
		{"no_browser", "linux", Broken, noYandex},
		{"browser_confined", "linux", Broken, both(noYandex, write("/var/lib/flatpak/app/ru.yandex.Browser/current", ""))},
		{"browser_confined", "linux", Broken, both(noYandex, both(write("/snap/chromium/current", ""), write("/bin/chromium-browser", "exec /snap/bin/chromium")))},
		{"policy_blocks_host", "linux", Broken, write(linuxPolicy, `{"NativeMessagingBlocklist":["*"],} // all`)},
		{"policy_blocks_host", "linux", Broken, write(linuxPolicy, `{"NativeMessagingUserLevelHosts":false}`)},
		{"policy_blocks_host", "windows", Broken, key(`HKLM\`+yandexPolicy+`\NativeMessagingBlocklist`, "1", "*")},
		{"policy_blocks_host", "darwin", Broken, func(m *testMachine) {
			m.write("/Library/Managed Preferences/ru.yandex.desktop.yandex-browser.plist", `{"NativeMessagingUserLevelHosts":false}`)
			must(m.t, os.Chmod(m.write("/usr/bin/plutil", "#!/bin/sh\ncat \"$5\""), 0o700))
		}},
		{"policy_blocks_cmd", "windows", Broken, key(`HKCU\Software\Policies\Microsoft\Windows\System`, "DisableCMD", "1")},
		{"policy_blocks_extension", "linux", Broken, write(linuxPolicy, `{"ExtensionInstallBlocklist":["*"]}`)},
		{"policy_blocks_extension", "linux", Broken, write(linuxPolicy, `{"ExtensionDeveloperModeSettings":1}`)},
		{"policy_blocks_extension", "windows", Broken, state(`"disable_reasons":[65536]`)},
		{"policy_blocks_debugger", "windows", Broken, key(`HKCU\`+yandexPolicy, "DeveloperToolsAvailability", "2")},
		{"policy_blocks_debugger", "windows", Broken, both(refusing, key(`HKCU\`+yandexPolicy, "DeveloperToolsAvailability", "2"))},
		{"policy_blocks_debugger", "windows", Broken, both(refusing, key(`HKLM\`+yandexPolicy, "DisableScreenshots", "1"))},
		{"policy_blocks_debugger", "linux", Broken, both(refusing, write(linuxPolicy, `{"ExtensionSettings":`+blockedHosts+`}`))},
		{"policy_blocks_debugger", "windows", Broken, both(refusing, key(`HKLM\`+yandexPolicy, "ExtensionSettings", blockedHosts))},
		{"policy_blocks_debugger", "windows", Broken, both(refusing, key(`HKLM\`+yandexPolicy+`\ExtensionSettings\*\runtime_blocked_hosts`, "1", "*://bank.example"))},
		{"policy_blocks_debugger", "windows", Broken, host(func(h *fakeHost) { h.probed = broker.Errorf(broker.PageError, "Host access is restricted by policy.") })},
		{"debugger_failed", "windows", Broken, both(refusing, key(`HKLM\`+yandexPolicy, "ExtensionSettings", `{"`+extension.ID+`":{"runtime_blocked_hosts":[]},`+blockedHosts[1:]))},
		{"profile_unreadable", "darwin", Warning, func(m *testMachine) {
			remove(m.userData() + "/Default")(m)
			m.refused = func(path string) bool { return strings.HasSuffix(path, "Local State") }
		}},
		{"manifest_missing", "linux", Broken, remove(linuxManifest)},
		{"manifest_damaged", "windows", Broken, write(installed+"yandex_browser_mcp.json", "{")},
		{"manifest_elsewhere", "linux", Broken, replace(linuxManifest, "/bin/", "/old/")},
		{"manifest_forbids", "linux", Broken, replace(linuxManifest, extension.ID, storeID)},
		{"registry_missing", "windows", Broken, func(m *testMachine) { must(m.t, m.keys.remove(yandexKey)) }},
		{"registry_elsewhere", "windows", Broken, key(`HKCU\`+yandexKey, "", `C:\other.json`)},
		{"extension_files", "windows", Broken, remove(installed + "extension/host.json")},
		{"extension_files", "windows", Broken, write(installed+"extension/host.json", "{}")},
		{"extension_not_loaded", "windows", Broken, remove("$LOCALAPPDATA/Yandex/YandexBrowser/User Data")},
		{"extension_moved", "linux", Broken, replace("$CONFIG/yandex-browser/Default/Secure Preferences", `/extension"`, `/gone"`)},
		{"extension_off", "windows", Broken, state(`"state":0,"disable_reasons":1`)},
		{"developer_mode_off", "windows", Broken, state(`"disable_reasons":[16777216]`)},
		{"yandex_turned_off", "windows", Broken, state(`"disable_reasons":[256]`)},
		{"browser_closed", "windows", Broken, func(*testMachine) {}},
		{"host_not_running", "windows", Broken, write("$LOCALAPPDATA/Yandex/YandexBrowser/User Data/lockfile", "")},
		{"pipe_failed", "windows", Broken, host(func(h *fakeHost) { h.statusErr = errors.New("stuck") })},
		{"host_refuses", "windows", Broken, host(func(h *fakeHost) { h.status.Problem = "another protocol" })},
		{"host_outdated", "windows", Warning, host(func(h *fakeHost) { h.status.Version = "0.0.1" })},
		{"extension_outdated", "windows", Warning, host(func(h *fakeHost) { h.status.Browser.ExtensionVersion = "0.0.1" })},
		{"version_differs", "windows", Warning, both(host(healthy), replace(installed+"install.json", testVersion, "0.0.1"))},
		{"needs_consent", "windows", Broken, host(func(h *fakeHost) { h.status.Paused, h.status.NeedsConsent = true, true })},
		{"paused", "windows", Broken, host(func(h *fakeHost) { h.status.Paused = true })},
		{"debugger_failed", "windows", Broken, host(func(h *fakeHost) { h.probed = broker.Errorf(broker.Timeout, "no answer") })},
		{"client_unreadable", "windows", Broken, both(host(healthy), write(cursorFile, `{"token": SECRET}`))},
		{"client_unreadable", "windows", Warning, both(host(healthy), write("$HOME/.claude.json", `{"mcpServers":{"yandex_browser":{},}}`))},
		{"client_entry_gone", "windows", Broken, both(host(healthy), write(cursorFile, "{}"))},
		{"client_command", "windows", Broken, both(host(healthy), replace(cursorFile, "Local", "Gone"))},
		{"client_home", "windows", Broken, both(host(healthy), replace(cursorFile, `"command"`, `"env":{"YBMCP_HOME":"/x"},"command"`))},
		{"client_off", "windows", Broken, both(host(healthy), replace(cursorFile, `"command"`, `"disabled":true,"command"`))},
		{"no_client", "windows", Warning, func(m *testMachine) {
			m.mustUninstall()
			m.mustInstall(Options{})
			m.write(cursorFile, "{}")
			m.startHost(healthy)
		}},
	}
}

func TestDoctorTellsSomeoneWithNoAgentWhereToRecord(t *testing.T) {
	m := newMachine(t, "windows")
	m.mustInstall(Options{})
	findings := m.doctor(t.Context(), m.dir, testVersion).Findings
	if last := findings[len(findings)-1]; last.Link != "clients" || last.Verdict != OK || !strings.Contains(last.Detail, "Routines and history") {
		t.Errorf("%+v", last)
	}
}

func TestDoctorNamesEachBrokenLink(t *testing.T) {
	for _, b := range breakages() {
		t.Run(b.code, func(t *testing.T) {
			m := workingMachine(t, b.goos)
			b.apply(m)
			before := m.state()
			checkup := m.doctor(t.Context(), m.dir, testVersion)
			m.expectState(before)
			i := slices.IndexFunc(checkup.Findings, func(f Finding) bool { return f.Code != "" })
			// With an unreadable profile the walk goes on, and ends at the missing host.
			wantOK := b.verdict == Warning && b.code != "profile_unreadable"
			if i < 0 || checkup.Findings[i].Code != b.code || checkup.Findings[i].Verdict != b.verdict || checkup.OK != wantOK {
				t.Fatalf("%+v", checkup)
			}
			m.expectInRussian(checkup)
			if text := fmt.Sprint(checkup.Findings); strings.Contains(text, "Иван") || strings.Contains(text, "SECRET") {
				t.Errorf("not fit for a bug report: %s", text)
			}
			found, line := checkup.Findings[i], m.anonymous(m.diagnose(t.Context(), m.dir, testVersion))
			if found.Code == "not_installed" {
				found.Cure = "To finish the set-up"
			}
			if b.verdict == Broken && found.Link != "debugger" && found.Link != "clients" && !strings.HasPrefix(line, found.Detail+" "+found.Cure) {
				t.Errorf("not_connected would say %q, and doctor %+v", line, found)
			}
		})
	}
}

func TestTheSetUpOfABundleInAStoreAppIsFinishedFromOutside(t *testing.T) {
	m := newMachine(t, "windows")
	const bundled = "Claude/Claude Extensions/ours/yandex-browser-mcp.exe"
	seen := m.write("$APPDATA/"+bundled, "program")
	if got := m.finishSetUp(seen); !strings.Contains(got, "& "+m.quote(seen)+" install --wait") || !strings.Contains(got, "Start menu") {
		t.Error(got)
	}
	// Inside the app, both paths name one file.
	private := m.path("$LOCALAPPDATA/Packages/Claude_x/LocalCache/Roaming/" + bundled)
	must(t, os.MkdirAll(filepath.Dir(private), 0o700))
	must(t, os.Link(seen, private))
	if got := m.finishSetUp(seen); !strings.Contains(got, m.quote(private)) {
		t.Error(got)
	}
}

// expectInRussian wants the same findings again, with every sentence translated.
func (m *testMachine) expectInRussian(english Checkup) {
	m.t.Helper()
	russian := m.machine
	russian.Language = i18n.Russian()
	findings := russian.doctor(m.t.Context(), m.dir, testVersion).Findings
	for i, want := range english.Findings {
		got := findings[i]
		if got.Link != want.Link || got.Verdict != want.Verdict || got.Code != want.Code ||
			want.Code != "" && (got.Cure == want.Cure || got.Detail == want.Detail && want.Code != "host_refuses") ||
			russian.Text(want.Link) == want.Link || russian.Text(string(want.Verdict)) == string(want.Verdict) {
			m.t.Errorf("in Russian, %+v is %+v", want, got)
		}
	}
}

func TestAPolicyIsNoFindingWhileTheBrowserWorksUnderIt(t *testing.T) {
	m := workingMachine(t, "windows")
	m.keys[`HKCU\Software\Policies\Microsoft\Windows\System`] = map[string]string{"DisableCMD": "1"}
	m.keys[`HKLM\`+yandexPolicy] = map[string]string{"NativeMessagingUserLevelHosts": "0", "DeveloperToolsAvailability": "2", "DisableScreenshots": "1"}
	m.startHost(healthy)
	for _, finding := range m.doctor(t.Context(), m.dir, testVersion).Findings {
		if finding.Verdict != OK {
			t.Errorf("%+v", finding)
		}
	}
}

func TestAPolicyThatMayDoNoHarmDoesNotHideTheRealCause(t *testing.T) {
	m := workingMachine(t, "windows")
	m.keys[`HKCU\Software\Policies\Microsoft\Windows\System`] = map[string]string{"DisableCMD": "2"}
	m.keys[`HKLM\`+yandexPolicy] = map[string]string{"DisableScreenshots": "1"}
	var got []string
	for _, finding := range m.doctor(t.Context(), m.dir, testVersion).Findings {
		if finding.Code != "" {
			got = append(got, string(finding.Verdict)+" "+finding.Code)
		}
	}
	if !slices.Equal(got, []string{"warning policy_blocks_debugger", "broken browser_closed"}) {
		t.Errorf("found %q", got)
	}
}

func TestEveryFindingHasATestAndATroubleshootingEntry(t *testing.T) {
	guide, err := os.ReadFile(filepath.Join("..", "docs", "troubleshooting.md"))
	must(t, err)
	codes := map[string]bool{}
	for _, path := range filesIn(".", func(name string) bool { return !strings.HasSuffix(name, "_test.go") }) {
		source, _ := os.ReadFile(path)
		for _, match := range regexp.MustCompile(`\bproblem\("(\w+)"`).FindAllSubmatch(source, -1) {
			codes[string(match[1])] = true
		}
	}
	tested := map[string]bool{}
	for _, b := range breakages() {
		tested[b.code] = true
		if !strings.Contains(string(guide), "`"+b.code+"`") {
			t.Errorf("docs/troubleshooting.md lacks %s", b.code)
		}
	}
	if !maps.Equal(codes, tested) {
		t.Errorf("doctor knows %v\nthe tests break %v", codes, tested)
	}
}

func TestDoctorRunsTheInstalledProgram(t *testing.T) {
	m := workingMachine(t, "windows")
	must(t, os.WriteFile(m.dir.Binary(), []byte("cut short"), 0o600))
	if broken := m.doctor(t.Context(), m.dir, testVersion).FirstBroken; broken.Code != "program_blocked" {
		t.Errorf("%+v", broken)
	}
}

func TestWhatDoesNotBlockTheUsedBrowserIsNoFinding(t *testing.T) {
	m := workingMachine(t, "windows")
	m.write("$ProgramFiles/Microsoft/Edge/Application/msedge.exe", "")
	m.mustInstall(Options{})
	m.keys[`HKLM\Software\Policies\Microsoft\Edge`] = map[string]string{"NativeMessagingUserLevelHosts": "0"}
	m.keys[`HKLM\`+yandexPolicy+`\NativeMessagingBlocklist`] = map[string]string{"1": "*"}
	m.keys[`HKLM\`+yandexPolicy+`\NativeMessagingAllowlist`] = map[string]string{"1": manifests.HostName}
	m.startHost(healthy)
	for _, finding := range m.doctor(t.Context(), m.dir, testVersion).Findings {
		if finding.Verdict != OK {
			t.Errorf("%+v", finding)
		}
	}
}

func TestWaitEndsOnlyWithTheRightHost(t *testing.T) {
	m := workingMachine(t, "windows")
	m.startHost(func(h *fakeHost) { h.status.Version = "0.0.1" })
	m.startHost(func(h *fakeHost) { h.status.Browser.ExtensionVersion = "0.0.1" })
	m.startHost(func(h *fakeHost) { h.status.Problem = "another protocol" })
	m.startHost(func(h *fakeHost) { h.status.Browser.Kind = "edge" })
	ctx, cancel := context.WithTimeout(t.Context(), 2*pollInterval+time.Millisecond)
	defer cancel()
	if browser, err := Wait(ctx, m.dir, testVersion, []string{"yandex"}, func() {}); err == nil {
		t.Errorf("it took %+v", browser)
	}
	m.startHost(func(h *fakeHost) { h.status.Browser.Label = "new" })
	if browser, err := Wait(t.Context(), m.dir, testVersion, []string{"yandex"}, func() {}); err != nil || browser.Label != "new" {
		t.Errorf("%+v, %v", browser, err)
	}
}
