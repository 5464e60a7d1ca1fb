package install

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"yandex-browser-mcp/install/internal/configfile"
)

// serverName is the product's name in MCP clients' configs.
const serverName = "yandex_browser"

// codexTimeoutSeconds leaves room for the longest call, which is close to Codex's own limit of a minute.
const codexTimeoutSeconds = 120

// client is an MCP client whose config install can edit.
type client struct {
	name    string
	syntax  configfile.Syntax
	section string
	// defaults are set in our entry unless the user has set them.
	defaults map[string]any
	// files is empty if the environment does not say where the user's folders are.
	files []string
}

// ClientNames lists the values of Options.Clients.
func ClientNames() []string {
	var names []string
	for _, known := range thisMachine().clients() {
		names = append(names, known.name)
	}
	return names
}

func (m machine) clients() []client {
	first := func(patterns ...string) []string {
		paths := m.paths(patterns)
		return paths[:min(1, len(paths))]
	}
	usual := func(name string, files []string) client {
		return client{name: name, syntax: configfile.JSON{}, section: "mcpServers", files: files}
	}
	return []client{
		{
			name: "codex", syntax: configfile.TOML{}, section: "mcp_servers",
			defaults: map[string]any{"tool_timeout_sec": codexTimeoutSeconds},
			files:    first("$CODEX_HOME/config.toml", "$HOME/.codex/config.toml"),
		},
		usual("claude-code", first("$CLAUDE_CONFIG_DIR/.claude.json", "$HOME/.claude.json")),
		usual("claude-desktop", m.claudeDesktopFiles()),
		usual("cursor", first("$HOME/.cursor/mcp.json")),
		{
			name: "vscode", syntax: configfile.JSON{}, section: "servers",
			defaults: map[string]any{"type": "stdio"},
			files:    first("$CONFIG/Code/User/mcp.json"),
		},
		usual("gemini", first("$GEMINI_CLI_HOME/.gemini/settings.json", "$HOME/.gemini/settings.json")),
		usual("windsurf", first("$HOME/.codeium/windsurf/mcp_config.json")),
	}
}

// claudeDesktopFiles adds the Store app's private copy, which hides the usual file from the app.
func (m machine) claudeDesktopFiles() []string {
	const file = "Claude/claude_desktop_config.json"
	files := m.paths([]string{"$CONFIG/" + file})
	for _, app := range m.storeApps() {
		if private := filepath.Join(app, "LocalCache/Roaming", file); strings.HasPrefix(filepath.Base(app), "Claude_") && exists(private) {
			files = append(files, private)
		}
	}
	return files
}

// entryName finds our entry: under our name, or under one that the user gave it.
func (c client) entryName(document *configfile.Document) (name string, found bool) {
	servers, _ := document.Get(c.section).(map[string]any)
	if servers[serverName] != nil {
		return serverName, true
	}
	for _, name := range slices.Sorted(maps.Keys(servers)) {
		if isOurProgram(document.Get(c.section, name, "command")) {
			return name, true
		}
	}
	return serverName, false
}

func isOurProgram(command any) bool {
	path, _ := command.(string)
	name := strings.ToLower(path[strings.LastIndexAny(path, `/\`)+1:])
	return strings.TrimSuffix(name, ".exe") == "yandex-browser-mcp"
}

// read parses a config. content is nil if the file is missing.
func (c client) read(path string) (content []byte, document *configfile.Document, err error) {
	content, err = os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, nil, err
	}
	document, err = configfile.Parse(content, c.syntax)
	return content, document, err
}

// caveat warns of a file that we can edit but its own client cannot read.
func (c client) caveat(path string, content []byte) string {
	strict := c.name == "claude-code" || c.name == "claude-desktop"
	switch {
	case strict && !isPlainJSON(content):
		return fmt.Sprintf("%s has comments or trailing commas, which %s does not accept. Remove them.", path, c.name)
	case c.name == "gemini" && configfile.HasTrailingComma(content):
		return fmt.Sprintf("%s has a trailing comma, which gemini does not accept. Remove it.", path)
	case (c.name == "gemini" || c.name == "claude-desktop") && hasByteOrderMark(content):
		return fmt.Sprintf("%s starts with a byte order mark, which %s does not accept. Save it as UTF-8 without BOM.", path, c.name)
	}
	return ""
}
