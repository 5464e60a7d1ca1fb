package install

import (
	"strings"
	"testing"
)

func TestGeminisEntryIsMovedWithAllThatTheUserAddedAndMovedBack(t *testing.T) {
	for _, name := range []string{serverName, "my_browser"} {
		m := newMachine(t, "linux")
		original := strings.ReplaceAll(`{"mcp":{"excluded":["NAME"]},"mcpServers":{
			// mine
			"NAME":{"command":"/old/yandex-browser-mcp", /* careful */ "args":["--read-only"],"trust":false},"z":{}}}`, "NAME", name)
		m.write(geminiFile, original)
		if notes := strings.Join(m.mustInstall(Options{}).Notes, "\n"); m.read(geminiFile) != original || !strings.Contains(notes, "install --client gemini") {
			t.Errorf("without --client, the notes are %q", notes)
		}
		m.mustInstall(Options{Clients: []string{"gemini"}})
		want := strings.NewReplacer(name, strings.ReplaceAll(name, "_", "-"), "/old/yandex-browser-mcp", m.dir.Binary()).Replace(original)
		if got := m.read(geminiFile); compact([]byte(got)) != compact([]byte(want)) {
			t.Errorf("got  %s\nwant %s", got, want)
		}
		if changes := m.mustInstall(Options{Clients: []string{"gemini"}}).Changes; len(changes) > 0 {
			t.Errorf("a second run changed %v", changes)
		}
		m.write(geminiFile, m.read(geminiFile)+"// later\n")
		if m.mustUninstall(); compact([]byte(m.read(geminiFile))) != compact([]byte(original+"// later\n")) {
			t.Errorf("after uninstall: %s", m.read(geminiFile))
		}
	}
}

func TestAnEntryThatAnEarlierReleaseGaveGeminiIsMovedAndTakenBack(t *testing.T) {
	m := newMachine(t, "linux")
	m.write(geminiFile, `{"theme":"dark"}`)
	m.mustInstall(Options{Clients: []string{"gemini"}})
	for _, file := range []string{geminiFile, "$LOCALAPPDATA/yandex-browser-mcp/install.json"} {
		m.write(file, strings.ReplaceAll(m.read(file), `"yandex-browser"`, `"yandex_browser"`))
	}
	if m.mustInstall(Options{Clients: []string{"gemini"}}); strings.Contains(m.read(geminiFile), serverName) {
		t.Errorf("not moved: %s", m.read(geminiFile))
	}
	if m.mustUninstall(); m.read(geminiFile) != `{"theme":"dark"}` {
		t.Errorf("after uninstall: %s", m.read(geminiFile))
	}
}

func TestAnotherServerThatHasTheNewNameIsLeftAlone(t *testing.T) {
	for cause, servers := range map[string]string{
		"yandex_browser cannot be renamed": `"yandex_browser":{"command":"yandex-browser-mcp"},"yandex-browser":{"command":"other"}`,
		"is another server":                `"yandex-browser":{"command":"other"}`,
	} {
		m := newMachine(t, "linux")
		original := `{"mcpServers":{` + servers + `}}`
		m.write(geminiFile, original)
		_, err := m.tryInstall(Options{Clients: []string{"gemini"}})
		expectError(t, err, cause)
		if m.read(geminiFile) != original || exists(m.path(sharedSkill)) {
			t.Errorf("got %s", m.read(geminiFile))
		}
	}
}
