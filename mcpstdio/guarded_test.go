package mcpstdio

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"yandex-browser-mcp/broker"
)

func TestKeysAndSettingsAreNeitherWrittenNorUploaded(t *testing.T) {
	options := newOptions(t)
	options.AllowDirs = []string{"~", "."}
	host := startHost(t, options, "yandex-1", always(fileResult("text/plain", "page"), nil))
	c := connect(t, options)
	for _, path := range []string{
		".git/hooks/pre-commit", "sub/.GIT/config", ".git./config", "~/.ssh/authorized_keys", ".env", ".env.local", "deploy/prod.env",
		".mcp.json", ".vscode/tasks.json", ".cursor/rules/a.mdc", ".claude/settings.json", "AGENTS.md", "~/.claude.json",
		"~/.codex/config.toml", "~/.config/Code/User/settings.json", "~/AppData/Roaming/Zed/settings.json",
		"~/Library/Application Support/Claude/config.json", "~/.bashrc",
	} {
		c.fail(broker.Denied, "read", fmt.Sprintf(`{"path":%q,"overwrite":true}`, path), "off limits", "--allow-dir")
		c.fail(broker.Denied, "upload", fmt.Sprintf(`{"target":"e1","paths":[%q]}`, path), "off limits")
		c.fail(broker.Denied, "cdp", fmt.Sprintf(`{"method":"DOM.setFileInputFiles","params":{"files":[%q]}}`, path), "off limits")
	}
	host.none(t)
	for _, path := range []string{"git/notes.md", "environment.txt", "my.github.md", "Roaming/тарифы.md"} {
		c.call("read", pathArgs(path))
		wantFile(t, path, "page")
	}
}

func TestALinkDoesNotHideAGuardedName(t *testing.T) {
	needUnix(t)
	options := newOptions(t)
	host := startHost(t, options, "yandex-1", onTab)
	c := connect(t, options)
	must(t, os.Symlink(writeFile(t, ".git/config", "mine"), "notes.txt"))
	must(t, os.Symlink(writeFile(t, "values.txt", "mine"), ".env"))
	for _, path := range []string{"notes.txt", ".env"} {
		c.fail(broker.Denied, "upload", fmt.Sprintf(`{"target":"e1","paths":[%q]}`, path), "off limits")
	}
	host.none(t)
}

func TestAllowDirOpensOnlyTheGuardedFolderThatItNames(t *testing.T) {
	options := newOptions(t)
	options.AllowDirs = []string{".vscode", ".claude/notes"}
	startHost(t, options, "yandex-1", always(fileResult("text/plain", "page"), nil))
	c := connect(t, options)
	for _, path := range []string{".vscode/a.md", ".claude/notes/a.md"} {
		c.call("read", pathArgs(path))
		wantFile(t, path, "page")
	}
	for _, path := range []string{".vscode/.git/config", ".claude/settings.json", "sub/.vscode/a.md"} {
		c.fail(broker.Denied, "read", pathArgs(path), "off limits")
	}
}

func TestAProjectInsideAClientsFolderIsOpenButThatFolderIsNot(t *testing.T) {
	options := newOptions(t)
	startHost(t, options, "yandex-1", always(fileResult("text/plain", "page"), nil))
	t.Chdir(filepath.Dir(writeFile(t, "../user/.codex/worktrees/shop/readme", "")))
	inProject := connect(t, options)
	inProject.call("read", pathArgs("a.md"))
	wantFile(t, "a.md", "page")
	inProject.fail(broker.Denied, "read", pathArgs(".env"), "off limits")

	t.Chdir("../..")
	connect(t, options).fail(broker.Denied, "read", pathArgs("config.toml"), "off limits")
}

func TestAReplacedFileIsNotLeftExecutable(t *testing.T) {
	needUnix(t)
	options := newOptions(t)
	startHost(t, options, "yandex-1", always(fileResult("text/plain", "page"), nil))
	must(t, os.Chmod(writeFile(t, "build", "#!/bin/sh"), 0o700))
	connect(t, options).call("read", `{"path":"build","overwrite":true}`)
	info, err := os.Stat("build")
	must(t, err)
	wantEqual(t, info.Mode().Perm(), 0o600)
}

func TestTooManyOrTooLongPathsAreRefusedBeforeAnyIsLookedUp(t *testing.T) {
	options := newOptions(t)
	host := startHost(t, options, "yandex-1", onTab)
	c := connect(t, options)
	paths := func(count int) string { return "[" + strings.Repeat(`"a.txt",`, count-1) + `"a.txt"]` }
	c.fail(broker.TooLarge, "upload", `{"target":"e1","paths":`+paths(broker.MaxUploadFiles+1)+`}`, "more than 1000")
	c.fail(broker.TooLarge, "cdp", `{"method":"DOM.setFileInputFiles","params":{"files":`+paths(100_000)+`}}`, "more than 1000")
	c.fail(broker.BadArgument, "read", pathArgs(strings.Repeat("a/", 100_000)+"a"), "longer than")
	host.none(t)
	writeFile(t, "a.txt", "a")
	c.call("upload", `{"target":"e1","paths":`+paths(broker.MaxUploadFiles)+`}`)
}
