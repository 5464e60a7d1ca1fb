package install

import (
	"os"
	"strings"
	"testing"
)

const (
	sharedSkill = "$HOME/.agents/skills/yandex-browser/SKILL.md"
	cursorSkill = "$HOME/.cursor/skills/yandex-browser/SKILL.md"
	geminiFile  = "$HOME/.gemini/settings.json"
)

func (m *testMachine) mustDisconnect(clients ...string) Report {
	m.t.Helper()
	report, err := m.disconnectClients(m.dir, clients, false)
	must(m.t, err)
	return report
}

func (m *testMachine) changeRecord(change func(*record)) {
	m.t.Helper()
	stored, err := m.readRecord(m.dir)
	must(m.t, err)
	change(&stored)
	must(m.t, stored.save(m.dir))
}

func TestEachClientGetsTheSkillWhereItLooks(t *testing.T) {
	if !strings.HasPrefix(Skill(), "---\nname: "+skillName+"\ndescription: ") {
		t.Error("the skill must open with its folder's name and a description")
	}
	for name, dir := range map[string]string{
		"codex": "$HOME/.agents", "gemini": "$HOME/.agents", "vscode": "$HOME/.agents", "zed": "$HOME/.agents", "claude-code": "/claude",
		"cursor": "$HOME/.cursor", "cline": "$HOME/.cline", "qwen": "$HOME/.qwen", "opencode": "$HOME/.config/opencode", "kilo": "$HOME/.config/kilo",
		"devin": "$APPDATA/devin", "windsurf": "$HOME/.codeium/windsurf", "antigravity": "$HOME/.gemini/config",
	} {
		m := newMachine(t, "windows")
		m.env["CLAUDE_CONFIG_DIR"] = m.path("/claude")
		before := m.state()
		m.mustInstall(Options{Clients: []string{name}})
		if m.read(dir+"/skills/yandex-browser/SKILL.md") != Skill() {
			t.Errorf("%s has another text", name)
		}
		m.mustUninstall()
		m.expectState(before)
	}
}

func TestASharedSkillGoesWithItsLastClient(t *testing.T) {
	m := newMachine(t, "linux")
	m.mustInstall(Options{})
	before := m.state()
	m.mustInstall(Options{Clients: []string{"codex", "gemini", "cursor"}})
	m.write(zedFile, `{"context_servers":{"mine":{"command":"yandex-browser-mcp"}}}`)

	installed := m.state()
	plan, err := m.disconnectClients(m.dir, []string{"cursor"}, true)
	must(t, err)
	_, err = m.disconnectClients(m.dir, []string{"cursor", ""}, false)
	expectError(t, err, "unknown client")
	m.expectState(installed)
	if done := m.mustDisconnect("cursor"); len(plan.Changes) != 2 || len(done.Changes) != 2 || exists(m.path("$HOME/.cursor")) {
		t.Errorf("planned %v, did %v", plan.Changes, done.Changes)
	}
	for _, name := range []string{"codex", "gemini"} {
		if m.mustDisconnect(name); !exists(m.path(sharedSkill)) {
			t.Fatalf("the skill went with %s", name)
		}
	}
	if changes := m.mustInstall(Options{}).Changes; len(changes) > 0 {
		t.Errorf("a later install changed %v", changes)
	}
	must(t, os.RemoveAll(m.path("$HOME/.config/zed")))
	m.mustDisconnect("zed")
	m.expectState(before)
}

func TestASkillInALinkedFolderIsOneCopy(t *testing.T) {
	m := newMachine(t, "linux")
	m.write("$HOME/.agents/skills/other/SKILL.md", "")
	m.write(cursorFile, "{}")
	must(t, os.Symlink(m.path("$HOME/.agents/skills"), m.path("$HOME/.cursor/skills")))
	before := m.state()
	m.mustInstall(Options{Clients: []string{"cursor", "codex"}})
	if m.mustDisconnect("cursor"); !exists(m.path(sharedSkill)) {
		t.Error("Codex lost its skill")
	}
	m.mustUninstall()
	m.expectState(before)
}

func TestASkillThatTheUserWroteOrChangedIsKept(t *testing.T) {
	m := newMachine(t, "windows")
	m.write(cursorSkill, "mine")
	clients := Options{Clients: []string{"cursor", "codex"}}
	m.mustInstall(clients)
	m.write(sharedSkill, Skill()+"My rule.\n")
	for _, report := range []Report{m.mustInstall(clients), m.mustUninstall()} {
		if m.read(cursorSkill) != "mine" || m.read(sharedSkill) != Skill()+"My rule.\n" || !strings.Contains(strings.Join(report.Notes, "\n"), "your own version") {
			t.Errorf("%+v", report)
		}
	}
}

func TestAnUpgradeRenewsTheSkillButLeavesADeletedOne(t *testing.T) {
	m := newMachine(t, "windows")
	m.mustInstall(Options{Clients: []string{"codex", "cursor"}})
	m.write(sharedSkill, "older")
	m.changeRecord(func(r *record) { r.Skills[0].Written = digest([]byte("older")) })
	must(t, os.Remove(m.path(cursorSkill)))
	if m.mustInstall(Options{}); m.read(sharedSkill) != Skill() || exists(m.path(cursorSkill)) {
		t.Error("want the new text for Codex, and none for Cursor")
	}
	if m.mustInstall(Options{Clients: []string{"cursor"}}); !exists(m.path(cursorSkill)) {
		t.Error("naming the client did not bring it back")
	}
}

func TestClientsOfARecordOfFormat1GetTheSkill(t *testing.T) {
	m := newMachine(t, "windows")
	before := m.state()
	m.mustInstall(Options{Clients: []string{"codex"}})
	must(t, os.Remove(m.path(sharedSkill)))
	m.changeRecord(func(r *record) { r.Format, r.Skills = 1, nil })
	if m.mustInstall(Options{}); m.read(sharedSkill) != Skill() {
		t.Error("it has another text")
	}
	m.mustUninstall()
	m.expectState(before)
}
