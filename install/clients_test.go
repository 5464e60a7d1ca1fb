package install

import (
	"cmp"
	"os"
	"slices"
	"strings"
	"testing"
)

const (
	cursorFile   = "$HOME/.cursor/mcp.json"
	codexFile    = "$HOME/.codex/config.toml"
	openCodeFile = "$HOME/.config/opencode/opencode.jsonc"
	zedFile      = "$HOME/.config/zed/settings.json"
)

func TestEachClientGetsItsEntryInItsOwnFile(t *testing.T) {
	m := newMachine(t, "windows")
	m.env["CODEX_HOME"] = m.path("/codex")
	m.env["CLINE_DIR"], m.env["CLINE_DATA_DIR"] = m.path("/cline"), m.path("/cline-data")
	const storeApp = "$LOCALAPPDATA/Packages/Claude_x/LocalCache/Roaming/Claude/claude_desktop_config.json"
	m.write(storeApp, "{}")
	m.mustInstall(Options{Clients: ClientNames()})
	for file, start := range map[string]string{
		"/codex/config.toml": "[mcp_servers.yandex_browser]", "$APPDATA/Code/User/mcp.json": `{"servers":{"yandex_browser"`,
		"$HOME/.claude.json": "", "$APPDATA/Claude/claude_desktop_config.json": "", storeApp: "", cursorFile: "",
		geminiFile: `{"mcpServers":{"yandex-browser":{"command":`, "$APPDATA/devin/mcp_config.json": "", "$HOME/.codeium/windsurf/mcp_config.json": "",
		"$HOME/.config/opencode/opencode.json": `{"mcp":{"yandex_browser":{"command":["`, "$HOME/.config/kilo/kilo.jsonc": `{"mcp":{"yandex_browser":{"command":["`,
		"$HOME/.qwen/settings.json": "", "/cline-data/settings/cline_mcp_settings.json": "", "$HOME/.gemini/config/mcp_config.json": "",
		"$APPDATA/Zed/settings.json": `{"context_servers":{"yandex_browser":{"command":"`,
	} {
		if start == "" {
			start = `{"mcpServers":{"yandex_browser":{"command":`
		}
		text := strings.ReplaceAll(m.read(file), `\\`, `\`)
		if !strings.HasPrefix(compact([]byte(text)), start) || !strings.Contains(text, m.dir.Binary()) {
			t.Errorf("%s:\n%s", file, text)
		}
	}
}

func TestWithoutClientNoConfigIsTouched(t *testing.T) {
	m := newMachine(t, "linux")
	m.write(cursorFile, "{}")
	config := m.mustInstall(Options{}).Config
	if m.read(cursorFile) != "{}" || exists(m.path(codexFile)) {
		t.Error("a config was changed")
	}
	if config.Codex != "codex mcp add yandex_browser -- '"+m.dir.Binary()+"'" || config.MCPServers["yandex_browser"].Command != m.dir.Binary() {
		t.Errorf("printed %+v", config)
	}
}

func TestAnEntryThatIsAlreadyThereIsUpdatedAndGivenBack(t *testing.T) {
	cases := map[string]struct{ client, file, before, want string }{
		"the user's flags stay": {
			"cursor", cursorFile,
			`{"mcpServers":{"yandex_browser":{"command":"/old/yandex-browser-mcp","args":["--read-only"]}}}`,
			`{"mcpServers":{"yandex_browser":{"command":"BIN","args":["--read-only"]}}}`,
		},
		"under another name": {
			"cursor", cursorFile,
			`{"mcpServers":{"browser":{"command":"C:\\Yandex-Browser-MCP.exe"}}}`, `{"mcpServers":{"browser":{"command":"BIN"}}}`,
		},
		"another program's flags go": {
			"cursor", cursorFile,
			`{"mcpServers":{"yandex_browser":{"command":"node","args":["a.js"]}}}`, `{"mcpServers":{"yandex_browser":{"command":"BIN","args":[]}}}`,
		},
		"set to another home": {
			"cursor", cursorFile,
			`{"mcpServers":{"yandex_browser":{"command":"x","env":{"YBMCP_HOME":"/old"}}}}`,
			`{"mcpServers":{"yandex_browser":{"command":"BIN","env":{"YBMCP_HOME":"DIR"}}}}`,
		},
		"a list keeps the user's flags": {
			"opencode", openCodeFile,
			`{"mcp":{"b":{"type":"local","command":["/old/yandex-browser-mcp","--read-only"],"environment":{"YBMCP_HOME":"/old"}},}}`,
			`{"mcp":{"b":{"type":"local","command":["BIN","--read-only"],"environment":{"YBMCP_HOME":"DIR"}},}}`,
		},
		"a list loses another program's flags": {
			"opencode", openCodeFile,
			`{"mcp":{"yandex_browser":{"command":["npx","x"]}}}`, `{"mcp":{"yandex_browser":{"command":["BIN"], "type": "local"}}}`,
		},
		"Zed gets its args": {
			"zed", zedFile,
			`{"context_servers":{"yandex_browser":{"command":"x"}}}`, `{"context_servers":{"yandex_browser":{"command":"BIN", "args": []}}}`,
		},
		"Zed's older form stays": {
			"zed", zedFile,
			`{"context_servers":{"b":{"command":{"path":"yandex-browser-mcp","args":["--read-only"]}}}}`,
			`{"context_servers":{"b":{"command":{"path":"BIN","args":["--read-only"]}}}}`,
		},
		"in braces": {
			"codex", codexFile,
			"[mcp_servers]\n\"yandex_browser\" = { command = 'old' } # mine\n",
			"[mcp_servers]\n\"yandex_browser\" = { command = 'BIN', tool_timeout_sec = 120 } # mine\n",
		},
		"the user's timeout stays": {
			"codex", codexFile,
			"mcp_servers.yandex_browser.command = 'old'\nmcp_servers.yandex_browser.tool_timeout_sec = 9\n",
			"mcp_servers.yandex_browser.command = 'BIN'\nmcp_servers.yandex_browser.tool_timeout_sec = 9\n",
		},
		"not there yet": {
			"codex", codexFile, "\ufeffmodel = 'x' # mine\r\n",
			"\ufeffmodel = 'x' # mine\r\n\r\n[mcp_servers.yandex_browser]\r\ncommand = 'BIN'\r\ntool_timeout_sec = 120\r\n",
		},
	}
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t, "linux")
			m.write(c.file, c.before)
			m.mustInstall(Options{Clients: []string{c.client}})
			if got := strings.NewReplacer(m.dir.Binary(), "BIN", string(m.dir), "DIR").Replace(m.read(c.file)); got != c.want || m.read(c.file+backupSuffix) != c.before {
				t.Fatalf("got  %q\nwant %q", got, c.want)
			}
			later := cmp.Or(map[string]string{"codex": "# later\r\n"}[c.client], "// later\n")
			if !strings.Contains(c.before, "\r") {
				later = strings.ReplaceAll(later, "\r", "")
			}
			m.write(c.file, m.read(c.file)+later)
			m.mustUninstall()
			if got := m.read(c.file); got != c.before+later || exists(m.path(c.file+backupSuffix)) {
				t.Errorf("after uninstall: %q", got)
			}
		})
	}
}

func TestUninstallKeepsServersAddedSince(t *testing.T) {
	m := newMachine(t, "windows")
	m.mustInstall(Options{Clients: []string{"cursor"}})
	m.write(cursorFile, strings.Replace(m.read(cursorFile), `"yandex_browser"`, "\"other\": {},\n    \"yandex_browser\"", 1))
	m.mustUninstall()
	if got := m.read(cursorFile); got != "{\n  \"mcpServers\": {\n    \"other\": {}\n  }\n}\n" {
		t.Errorf("got %q", got)
	}
}

func TestALinkedConfigStaysALinkAndKeepsItsPermissions(t *testing.T) {
	m := newMachine(t, "linux")
	target := m.write("$HOME/dotfiles/claude.json", "{}")
	must(t, os.Chmod(target, 0o640))
	must(t, os.Symlink("dotfiles/claude.json", m.path("$HOME/.claude.json")))
	before := m.state()
	m.mustInstall(Options{Clients: []string{"claude-code"}})
	for _, path := range []string{target, target + backupSuffix} {
		if info, err := os.Lstat(path); err != nil || info.Mode() != 0o640 {
			t.Errorf("%s: %v, %v", path, info, err)
		}
	}
	if _, err := os.Readlink(m.path("$HOME/.claude.json")); err != nil || !strings.Contains(m.read("$HOME/.claude.json"), serverName) {
		t.Errorf("the link was not followed: %v", err)
	}
	m.mustUninstall()
	m.expectState(before)
}

func TestAConfigThatCannotBeEditedIsLeftWholeAndTheOthersAreDone(t *testing.T) {
	for cause, content := range map[string]string{
		"line 2":        "{\n\"a\" 1}",
		"UTF-16":        "\xff\xfe{\x00}\x00",
		"named entries": `{"mcpServers":[]}`,
		"remote server": `{"mcpServers":{"yandex_browser":{"url":"http://localhost"}}}`,
		"read-only":     "{}",
	} {
		t.Run(cause, func(t *testing.T) {
			m := newMachine(t, "windows")
			path := m.write(cursorFile, content)
			if cause == "read-only" {
				must(t, os.Chmod(path, 0o400))
				t.Cleanup(func() { _ = os.Chmod(path, 0o600) })
			}
			_, err := m.tryInstall(Options{Clients: []string{"cursor", "codex"}})
			expectError(t, err, path, ": ", cause)
			if m.read(cursorFile) != content || exists(path+backupSuffix) || !exists(m.path(codexFile)) {
				t.Error("the wrong file was changed")
			}
		})
	}
}

func TestUninstallCanBeRepeatedAfterABrokenConfigIsFixed(t *testing.T) {
	m := newMachine(t, "windows")
	before := m.state()
	m.mustInstall(Options{Clients: []string{"cursor", "codex"}})
	good := m.read(cursorFile)
	m.write(cursorFile, good+"}")
	_, err := m.uninstall(m.dir, false)
	expectError(t, err, "mcp.json", "line 8")
	m.write(cursorFile, good)
	m.mustUninstall()
	m.expectState(before)
}

func TestAFormThatTheClientItselfRejectsIsPointedOut(t *testing.T) {
	for content, want := range map[string]string{"\ufeff{}": "byte order mark", `{"a":[1,]}`: "trailing comma", "{\"a\":1 // fine\n}": ""} {
		m := newMachine(t, "windows")
		m.write("$HOME/.gemini/settings.json", content)
		notes := strings.Join(m.mustInstall(Options{Clients: []string{"gemini"}}).Notes, "\n")
		if !strings.Contains(notes, want) || want == "" && notes != "" {
			t.Errorf("%q: the notes are %q", content, notes)
		}
	}
}

func TestEachClientsFileIsTheOneThatItReads(t *testing.T) {
	const (
		clineInVSCode = "$CONFIG/Code/User/globalStorage/saoudrizwan.claude-dev/"
		clineFile     = "settings/cline_mcp_settings.json"
		storeApp      = "$LOCALAPPDATA/Packages/Claude_x/"
		storeFile     = storeApp + "LocalCache/Roaming/" + claudeDesktopFile
		usualFile     = "$CONFIG/" + claudeDesktopFile
	)
	for name, c := range map[string]struct {
		goos, client string
		has, want    []string
	}{
		"Zed on macOS":                          {"darwin", "zed", nil, []string{zedFile}},
		"Devin Desktop on macOS":                {"darwin", "devin", nil, []string{"$HOME/.config/devin/mcp_config.json"}},
		"OpenCode on macOS":                     {"darwin", "opencode", nil, []string{"$HOME/.config/opencode/opencode.json"}},
		"the name that is there":                {"linux", "kilo", []string{"$HOME/.config/kilo/kilo.json"}, []string{"$HOME/.config/kilo/kilo.json"}},
		"Cline in VS Code":                      {"windows", "cline", []string{clineInVSCode + "state"}, []string{"$HOME/.cline/data/" + clineFile, clineInVSCode + clineFile}},
		"Antigravity 1":                         {"windows", "antigravity", []string{"$HOME/.gemini/antigravity/mcp_config.json"}, []string{"$HOME/.gemini/config/mcp_config.json", "$HOME/.gemini/antigravity/mcp_config.json"}},
		"a Store app never opened":              {"windows", "claude-desktop", []string{storeApp + "Settings/settings.dat"}, []string{usualFile, storeFile}},
		"a Store app that reads the usual file": {"windows", "claude-desktop", []string{storeApp + "Settings/settings.dat", usualFile}, []string{usualFile}},
	} {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t, c.goos)
			for _, file := range c.has {
				m.write(file, "")
			}
			before := m.state()
			var edited []string
			for _, change := range m.mustInstall(Options{Clients: []string{c.client}}).Changes {
				if change.What == c.client+ConfigSuffix {
					edited = append(edited, change.Path)
				}
			}
			if !slices.Equal(edited, m.paths(c.want)) {
				t.Errorf("edited %q", edited)
			}
			if again := m.mustInstall(Options{Clients: []string{c.client}}).Changes; len(again) > 0 {
				t.Errorf("a second run changed %v", again)
			}
			m.mustUninstall()
			m.expectState(before)
		})
	}
}

func TestOfSeveralMergedFilesTheOneWithOurEntryIsEdited(t *testing.T) {
	m := newMachine(t, "linux")
	m.write("$HOME/.config/opencode/opencode.json", "{}")
	m.write(openCodeFile, `{"mcp":{"yandex_browser":{"command":["old"]}}}`)
	m.mustInstall(Options{Clients: []string{"opencode"}})
	if m.read("$HOME/.config/opencode/opencode.json") != "{}" || !strings.Contains(m.read(openCodeFile), m.dir.Binary()) {
		t.Error("the wrong file was changed")
	}
}

func TestAllTakesTheClientsThatAreFound(t *testing.T) {
	m := newMachine(t, "windows")
	if notes := m.mustInstall(Options{Clients: []string{AllClients}}).Notes; !slices.Contains(notes, "No known MCP client was found, so none was connected.") {
		t.Errorf("with no client, the notes are %q", notes)
	}
	for _, sign := range []string{"/bin/qwen.cmd", "$HOME/.cursor/argv.json", "$HOME/.gemini/antigravity/state", "$LOCALAPPDATA/Packages/Claude_x/file"} {
		m.write(sign, "")
	}
	report := m.mustInstall(Options{Clients: []string{"zed", "ALL", "cursor"}})
	if got := strings.Join(slices.Compact(report.Restart), " "); got != "zed claude-desktop cursor qwen antigravity" {
		t.Errorf("connected %s", got)
	}
	if found := m.findClients(); len(found) != 5 || slices.ContainsFunc(found, func(c FoundClient) bool { return !c.Configured }) {
		t.Errorf("found %v", found)
	}
}

func TestCodexsApprovalSettingIsNamedAndNeverSet(t *testing.T) {
	const key = "default_tools_approval_mode"
	m := newMachine(t, "windows")
	notes := func() string { return strings.Join(m.mustInstall(Options{Clients: []string{"codex"}}).Notes, "\n") }
	if got := notes(); !strings.Contains(got, key+` = "approve" under [mcp_servers.yandex_browser]`) || strings.Contains(m.read(codexFile), key) {
		t.Errorf("the notes are %q, and the file:\n%s", got, m.read(codexFile))
	}
	m.write(codexFile, m.read(codexFile)+key+" = 'prompt'\n")
	if got := notes(); strings.Contains(got, key) || !strings.Contains(m.read(codexFile), "'prompt'") {
		t.Errorf("after the user has chosen, the notes are %q", got)
	}
}
