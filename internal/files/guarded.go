package files

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"yandex-browser-mcp/broker"
)

// guardedNames match the last parts of a path, in lower case. What is saved under one would be run as
// a program or obeyed by an agent, and what is read from one may hold keys.
var guardedNames = []string{
	// Version control, and what it runs.
	".git", ".hg", ".gitconfig", ".git-credentials", ".githooks", ".husky", ".github", ".gitlab-ci.yml",
	// Keys.
	".ssh", ".gnupg", ".aws", ".azure", ".kube", ".docker", ".netrc", "_netrc", ".npmrc", ".pypirc", ".pgpass",
	"id_rsa", "id_ecdsa", "id_ed25519", ".env.*", "*.env", ".envrc",
	// Shells.
	".profile", ".bashrc", ".bash_profile", ".zshrc", ".zshenv", ".zprofile", "windowspowershell", "documents/powershell",
	// Editors.
	".vscode", ".vscode-*", "*.code-workspace", ".devcontainer", ".idea", ".zed", ".vim", ".vimrc", ".emacs", ".emacs.d",
	// MCP clients.
	".claude", ".claude.json", ".codex", ".gemini", ".qwen", ".cursor", ".windsurf", ".codeium", ".cline", ".roo",
	".kilo", ".kilocode", ".opencode", ".continue", ".devin", ".agent", ".agents",
	".mcp.json", "mcp.json", "mcp_config.json", "cline_mcp_settings.json", "claude_desktop_config.json",
	"opencode.json", "opencode.jsonc", "kilo.json", "kilo.jsonc",
	// Agents' standing instructions.
	"agents.md", "agents.override.md", "claude.md", "claude.local.md", "gemini.md", "qwen.md",
	".rules", ".cursorrules", ".windsurfrules", ".clinerules",
	// Where each system keeps its programs' settings.
	".config/*", "appdata/roaming/*", "localcache/roaming/*", "library/application support/*", "library/launchagents",
}

func isGuarded(location string) bool {
	parts := strings.Split(strings.ToLower(filepath.ToSlash(location)), "/")
	// Windows drops the dots and spaces at the end of a name.
	for i, part := range parts {
		parts[i] = strings.TrimRight(part, ". ")
	}
	return slices.ContainsFunc(guardedNames, func(pattern string) bool {
		last := parts[max(0, len(parts)-1-strings.Count(pattern, "/")):]
		matches, _ := path.Match(pattern, strings.Join(last, "/"))
		return matches
	})
}

// refuseGuarded refuses a file that has a guarded name, or lies in a folder that has one.
func (r *Rules) refuseGuarded(file string) error {
	for guarded := file; filepath.Dir(guarded) != guarded; guarded = filepath.Dir(guarded) {
		if !isGuarded(guarded) {
			continue
		}
		if opened, err := r.opened(guarded, file); err != nil {
			return err
		} else if !opened {
			return broker.Errorf(broker.Denied, "%q is off limits: such a name holds keys, or a program's or an agent's settings. "+
				"Use another path, or ask the user to start the server with --allow-dir for that very path.", guarded)
		}
	}
	return nil
}

// opened reports whether --allow-dir names the guarded path or a part of it that holds the file. A project
// further inside a guarded folder is open too: some clients keep their working copies in their own folder.
func (r *Rules) opened(guarded, file string) (bool, error) {
	leadsToFile := func(dir string) bool {
		_, within, _ := resolveInside(dir, []string{guarded})
		_, holds, _ := resolveInside(file, []string{dir})
		return within && holds
	}
	isProject := func(dir string) bool {
		_, same, _ := resolveInside(guarded, []string{dir})
		return dir != "" && !same && leadsToFile(dir)
	}
	if known := r.Folders(); slices.ContainsFunc(known.Granted, leadsToFile) || isProject(known.Working) {
		return true, nil
	}
	roots, err := r.Roots()
	return slices.ContainsFunc(roots, isProject), err
}
