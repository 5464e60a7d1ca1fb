package install

import (
	"path/filepath"
	"slices"
	"strings"

	"yandex-browser-mcp/install/internal/configfile"
)

// AllClients stands in Options.Clients for every client that FindClients lists.
const AllClients = "all"

// callTimeoutSeconds leaves room for the longest call, which is close to some clients' own limit of a minute.
const callTimeoutSeconds = 120

// client is an MCP client whose config install can edit. Its paths are patterns for machine.path.
type client struct {
	name, title string
	// signs are paths, or names on PATH, that show the client to be installed.
	signs []string
	// places say where its config is. The first that the environment completes counts.
	places []string
	// otherNames are files beside that one which the client reads as well.
	otherNames []string
	// copies are configs of other editions, each edited if its sign exists.
	copies []configCopy
	// skills say where it looks for the user's skills, as places do. It may have no such folder.
	skills []string

	syntax  configfile.Syntax
	section string
	// commandList is true where "command" is a list of the program and its arguments.
	commandList bool
	envKey      string
	// defaults are set in our entry unless the user has set them.
	defaults map[string]any
	rejects  []form
	// approvalKey is the user's own setting in our entry that lets tools run unasked.
	approvalKey string
	// noUnderscore is true where a server's name must not have one. nameLists are the settings that name servers.
	noUnderscore bool
	nameLists    [][]string

	// files is empty if the environment does not say where the user's folders are.
	files []string
}

type configCopy struct{ sign, file string }

func knownClients(goos string) []client {
	const clineInVSCode = "$CONFIG/Code/User/globalStorage/saoudrizwan.claude-dev"
	const clineFile = "/settings/cline_mcp_settings.json"
	const oldAntigravity = "$HOME/.gemini/antigravity/mcp_config.json"
	const sharedSkills = "$HOME/.agents/skills"
	zed := map[string]string{"windows": "$CONFIG/Zed", "darwin": "$HOME/.config/zed", "linux": "$CONFIG/zed"}[goos]
	devin := map[string]string{"windows": "$CONFIG/devin", "darwin": "$HOME/.config/devin", "linux": "$CONFIG/devin"}[goos]
	return []client{{
		name: "codex", title: "Codex", signs: []string{"codex", "$CODEX_HOME", "$HOME/.codex"},
		places: []string{"$CODEX_HOME/config.toml", "$HOME/.codex/config.toml"},
		skills: []string{sharedSkills},
		syntax: configfile.TOML{}, section: "mcp_servers",
		defaults: map[string]any{"tool_timeout_sec": callTimeoutSeconds}, approvalKey: "default_tools_approval_mode",
	}, {
		name: "claude-code", title: "Claude Code", signs: []string{"claude", "$CLAUDE_CONFIG_DIR", "$HOME/.claude.json"},
		places:  []string{"$CLAUDE_CONFIG_DIR/.claude.json", "$HOME/.claude.json"},
		skills:  []string{"$CLAUDE_CONFIG_DIR/skills", "$HOME/.claude/skills"},
		rejects: []form{notPlainJSON},
	}, {
		name: "claude-desktop", title: "Claude Desktop", signs: []string{"$CONFIG/Claude"},
		places:  []string{"$CONFIG/" + claudeDesktopFile},
		rejects: []form{notPlainJSON, markedUTF8},
	}, {
		name: "cursor", title: "Cursor", signs: []string{"cursor", "$HOME/.cursor"},
		places: []string{"$HOME/.cursor/mcp.json"},
		skills: []string{"$HOME/.cursor/skills"},
	}, {
		name: "vscode", title: "VS Code", signs: []string{"$CONFIG/Code/User"},
		places:  []string{"$CONFIG/Code/User/mcp.json"},
		skills:  []string{sharedSkills},
		section: "servers", defaults: map[string]any{"type": "stdio"},
	}, {
		// The folder alone is no sign, because Antigravity uses it too.
		name: "gemini", title: "Gemini CLI", signs: []string{"gemini", "$GEMINI_CLI_HOME/.gemini", "$HOME/.gemini/settings.json"},
		places:  []string{"$GEMINI_CLI_HOME/.gemini/settings.json", "$HOME/.gemini/settings.json"},
		skills:  []string{"$GEMINI_CLI_HOME/.agents/skills", sharedSkills},
		rejects: []form{trailingComma, markedUTF8},
		// Its policies end a server's name at the first underscore, and then fail in silence.
		noUnderscore: true, nameLists: [][]string{{"mcp", "allowed"}, {"mcp", "excluded"}},
	}, {
		name: "devin", title: "Devin Desktop", signs: []string{"devin", devin},
		places: []string{devin + "/mcp_config.json"},
		skills: []string{devin + "/skills"},
	}, {
		// Devin Desktop's former name. It still imports this config.
		name: "windsurf", title: "Windsurf", signs: []string{"windsurf", "$HOME/.codeium/windsurf"},
		places: []string{"$HOME/.codeium/windsurf/mcp_config.json"},
		skills: []string{"$HOME/.codeium/windsurf/skills"},
	}, {
		name: "opencode", title: "OpenCode", signs: []string{"opencode", "$XDG_CONFIG_HOME/opencode", "$HOME/.config/opencode"},
		places:     []string{"$XDG_CONFIG_HOME/opencode/opencode.json", "$HOME/.config/opencode/opencode.json"},
		otherNames: []string{"opencode.jsonc", "config.json"},
		skills:     []string{"$XDG_CONFIG_HOME/opencode/skills", "$HOME/.config/opencode/skills"},
		section:    "mcp", commandList: true, envKey: "environment", defaults: map[string]any{"type": "local"},
	}, {
		name: "kilo", title: "Kilo", signs: []string{"kilo", "$XDG_CONFIG_HOME/kilo", "$HOME/.config/kilo"},
		places:     []string{"$XDG_CONFIG_HOME/kilo/kilo.jsonc", "$HOME/.config/kilo/kilo.jsonc"},
		otherNames: []string{"kilo.json"},
		skills:     []string{"$XDG_CONFIG_HOME/kilo/skills", "$HOME/.config/kilo/skills"},
		section:    "mcp", commandList: true, envKey: "environment", defaults: map[string]any{"type": "local"},
	}, {
		name: "qwen", title: "Qwen Code", signs: []string{"qwen", "$QWEN_HOME", "$HOME/.qwen"},
		places:  []string{"$QWEN_HOME/settings.json", "$HOME/.qwen/settings.json"},
		skills:  []string{"$QWEN_HOME/skills", "$HOME/.qwen/skills"},
		rejects: []form{trailingComma, markedUTF8},
	}, {
		name: "cline", title: "Cline", signs: []string{"cline", "$CLINE_DATA_DIR", "$CLINE_DIR", "$HOME/.cline"},
		places:   []string{"$CLINE_MCP_SETTINGS_PATH", "$CLINE_DATA_DIR" + clineFile, "$CLINE_DIR/data" + clineFile, "$HOME/.cline/data" + clineFile},
		copies:   []configCopy{{clineInVSCode, clineInVSCode + clineFile}},
		skills:   []string{"$CLINE_DIR/skills", "$HOME/.cline/skills"},
		defaults: map[string]any{"timeout": callTimeoutSeconds}, rejects: []form{notPlainJSON, markedUTF8},
	}, {
		// Many releases of Zed refuse an entry that has no args.
		name: "zed", title: "Zed", signs: []string{zed},
		places:  []string{zed + "/settings.json"},
		skills:  []string{sharedSkills},
		section: "context_servers", defaults: map[string]any{"args": []string{}},
	}, {
		name: "antigravity", title: "Antigravity", signs: []string{"agy", "antigravity", "$HOME/.gemini/config", "$HOME/.gemini/antigravity"},
		places: []string{"$HOME/.gemini/config/mcp_config.json"},
		copies: []configCopy{{oldAntigravity, oldAntigravity}},
		skills: []string{"$HOME/.gemini/config/skills"},
	}}
}

// ClientNames lists the values of Options.Clients, but for AllClients.
func ClientNames() []string {
	var names []string
	for _, known := range knownClients("") {
		names = append(names, known.name)
	}
	return names
}

// FoundClient is an MCP client that is installed for this user.
type FoundClient struct {
	Name, Title string
	// Configured is true if its config has the server.
	Configured bool
}

// FindClients lists the installed clients.
func FindClients() []FoundClient { return thisMachine().findClients() }

func (m machine) findClients() []FoundClient {
	var found []FoundClient
	for _, c := range m.clients() {
		if m.hasClient(c) {
			found = append(found, FoundClient{c.name, c.title, slices.ContainsFunc(c.files, c.hasEntry)})
		}
	}
	return found
}

func (m machine) hasClient(c client) bool {
	return slices.ContainsFunc(c.files, exists) ||
		slices.ContainsFunc(c.copies, func(other configCopy) bool { return exists(m.path(other.sign)) }) ||
		slices.ContainsFunc(c.signs, func(sign string) bool {
			if strings.HasPrefix(sign, "$") {
				return exists(m.path(sign))
			}
			return m.onPath(sign)
		})
}

func (m machine) onPath(program string) bool {
	endings := []string{""}
	if m.windows() {
		endings = []string{".exe", ".cmd"}
	}
	return slices.ContainsFunc(filepath.SplitList(m.getenv("PATH")), func(dir string) bool {
		return filepath.IsAbs(dir) && slices.ContainsFunc(endings, func(ending string) bool { return exists(filepath.Join(dir, program+ending)) })
	})
}

// clients completes the table for this machine.
func (m machine) clients() []client {
	clients := knownClients(m.goos)
	for i := range clients {
		c := &clients[i]
		if c.syntax == nil {
			c.syntax = configfile.JSON{}
		}
		if c.section == "" {
			c.section = "mcpServers"
		}
		if c.envKey == "" {
			c.envKey = "env"
		}
		if c.name == "claude-desktop" {
			c.copies = m.claudeStoreCopies()
		}
		c.files = m.configFiles(*c)
	}
	return clients
}

func (m machine) configFiles(c client) []string {
	places := m.paths(c.places)
	if len(places) == 0 {
		return nil
	}
	candidates := []string{places[0]}
	for _, name := range c.otherNames {
		candidates = append(candidates, filepath.Join(filepath.Dir(places[0]), name))
	}
	// The client merges these, so a second entry, or a second file, would only confuse.
	chosen := 0
	if len(candidates) > 1 {
		if chosen = slices.IndexFunc(candidates, c.hasEntry); chosen < 0 {
			chosen = max(0, slices.IndexFunc(candidates, exists))
		}
	}
	files := []string{candidates[chosen]}
	for _, other := range c.copies {
		if exists(m.path(other.sign)) {
			files = append(files, m.path(other.file))
		}
	}
	return files
}

const claudeDesktopFile = "Claude/claude_desktop_config.json"

// claudeStoreCopies finds the Store app by its folder. Windows shows it its private config if there
// is one, and else the usual file, whose servers a new private config would therefore hide.
func (m machine) claudeStoreCopies() []configCopy {
	var copies []configCopy
	for _, app := range m.storeApps() {
		if name := filepath.Base(app); strings.HasPrefix(name, "Claude_") {
			folder := "$LOCALAPPDATA/Packages/" + name
			private := configCopy{sign: folder, file: folder + "/LocalCache/Roaming/" + claudeDesktopFile}
			if exists(m.path("$CONFIG/" + claudeDesktopFile)) {
				private.sign = private.file
			}
			copies = append(copies, private)
		}
	}
	return copies
}

func (m machine) clientNamed(name string) (client, error) {
	for _, known := range m.clients() {
		if known.name == name {
			return known, nil
		}
	}
	return client{}, m.Errorf("unknown client %q; choose from %s", name, strings.Join(append(ClientNames(), AllClients), ", "))
}
