package install

import (
	"strings"

	"yandex-browser-mcp/internal/home"
	"yandex-browser-mcp/internal/lazy"
)

// Config is what a user gives an MCP client by hand.
type Config struct {
	// Codex and ClaudeCode are shell commands.
	Codex      string                 `json:"codex"`
	ClaudeCode string                 `json:"claudeCode"`
	MCPServers map[string]ServerEntry `json:"mcpServers"`
}

// ServerEntry is an entry of the usual mcpServers object.
type ServerEntry struct {
	Command string `json:"command"`
}

func (m machine) config(dir home.Dir) *Config {
	entry := ServerEntry{Command: dir.Binary()}
	arguments := serverName + " -- " + m.quote(dir.Binary())
	return &Config{
		Codex:      "codex mcp add " + arguments,
		ClaudeCode: "claude mcp add --scope user " + arguments,
		MCPServers: map[string]ServerEntry{serverName: entry},
	}
}

var (
	plainWord = lazy.Regexp(`^[\pL\pN_./=-]+$`)
	// PowerShell takes typographic quotes for plain ones.
	powerShellQuote = lazy.Regexp(`['‘’‚‛]`)
)

// quote makes text one word of a command. On Windows double quotes suit both shells; text that
// either would expand inside them is quoted for PowerShell.
func (m machine) quote(text string) string {
	switch {
	case m.windows() && !strings.ContainsAny(text, "$`%“”„"):
		return `"` + text + `"`
	case m.windows():
		return "'" + powerShellQuote().ReplaceAllString(text, "$0$0") + "'"
	case plainWord().MatchString(text):
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
