//go:build clients

package setup

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"yandex-browser-mcp/e2e/harness"
)

func TestRealClientsConnect(t *testing.T) {
	account := newAccount(t)
	// Whatever a client tries to send home ends here.
	refusing := httptest.NewServer(http.NotFoundHandler())
	defer refusing.Close()
	for name, content := range map[string]string{
		".codex/config.toml": "\ufeff# mine\r\nmodel_provider = 'none'\r\n[analytics]\r\nenabled = false\r\n[features]\r\napps = false\r\nplugins = false\r\n" +
			"[model_providers.none]\r\nname = 'none'\r\nbase_url = '" + refusing.URL + "'\r\n",
		".claude.json":                    `{"projects": {` + harness.JSON(account.WorkDir) + `: {"hasTrustDialogAccepted": true}}}`,
		".gemini/settings.json":           "{\n  // mine\n  \"privacy\": {\"usageStatisticsEnabled\": false}\n}\n",
		".qwen/settings.json":             "{\r\n  // mine\r\n  \"privacy\": {\"usageStatisticsEnabled\": false}\r\n}\r\n",
		".config/opencode/opencode.jsonc": "{\n  // mine\n  \"autoupdate\": false,\n}\n",
		".gemini/trustedFolders.json":     `{` + harness.JSON(account.WorkDir) + `: "TRUST_FOLDER"}`,
	} {
		path := filepath.Join(account.Dir, name)
		must(t, os.MkdirAll(filepath.Dir(path), 0o700))
		must(t, os.WriteFile(path, []byte(content), 0o600))
	}
	client := func(name string, args ...string) *exec.Cmd {
		cmd := exec.CommandContext(t.Context(), name, args...)
		// A short environment keeps the developer's own logins out.
		cmd.Dir, cmd.Env = account.WorkDir, []string{
			"HOME=" + account.Dir, "PATH=" + os.Getenv("PATH"), "HTTPS_PROXY=" + refusing.URL, "HTTP_PROXY=" + refusing.URL,
			"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "DISABLE_TELEMETRY=1", "MCP_INSPECTOR_SECRET_STORE=memory",
			"OPENCODE_DISABLE_MODELS_FETCH=1", "OPENCODE_DISABLE_DEFAULT_PLUGINS=1", "npm_config_registry=" + refusing.URL,
		}
		return cmd
	}

	profile := filepath.Join(account.Dir, "profile")
	install := []string{"install", "--user-data-dir", profile, "--client", "codex", "--client", "claude-code", "--client", "gemini", "--client", "opencode", "--client", "qwen"}
	run(t, 0, account.Command(t, install...))
	openBrowser(t, account, profile)
	run(t, 0, account.Command(t, append(install, "--wait", "--timeout", harness.Patience.String())...))

	t.Run("Claude Code", func(t *testing.T) {
		harness.Contains(t, run(t, 0, client("claude", "mcp", "list")), "yandex_browser", " Connected")
	})
	t.Run("Gemini CLI", func(t *testing.T) {
		harness.Contains(t, run(t, 0, client("gemini", "mcp", "list")), "yandex-browser:", " Connected")
		harness.Contains(t, run(t, 0, client("gemini", "skills", "list")), filepath.Join(".agents", "skills", "yandex-browser"))
	})
	t.Run("OpenCode", func(t *testing.T) {
		harness.Contains(t, run(t, 0, client("opencode", "mcp", "list")), "✓ yandex_browser", "connected")
	})
	t.Run("Qwen Code", func(t *testing.T) {
		harness.Contains(t, run(t, 0, client("qwen", "mcp", "list")), "yandex_browser", " Connected")
	})
	t.Run("MCP Inspector", func(t *testing.T) {
		inspector := client("mcp-inspector", "--cli", "--config", filepath.Join(account.Dir, ".claude.json"), "--server", "yandex_browser", "--method", "tools/list", "--strict")
		var complaints strings.Builder
		inspector.Stderr = &complaints
		tools, err := inspector.Output()
		findings := regexp.MustCompile(`(?m)^\[mcp-inspector\] .*[Ss]ecret.*$`).ReplaceAllString(complaints.String(), "")
		if err != nil || strings.TrimSpace(findings) != "" {
			t.Errorf("%v\n%s", err, &complaints)
		}
		harness.Contains(t, string(tools), "browser_snapshot")
	})
	t.Run("Codex", func(t *testing.T) {
		site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			_, _ = w.Write([]byte("<!doctype html><title>Карточка клиента</title><h1>Карточка клиента</h1>"))
		}))
		defer site.Close()
		call := startCodex(t, client("codex", "app-server"))
		var started struct{ Thread struct{ ID string } }
		must(t, json.Unmarshal(call("thread/start", harness.Args{}), &started))
		harness.Contains(t, string(call("mcpServer/tool/call", harness.Args{
			"threadId": started.Thread.ID, "server": "yandex_browser", "tool": "browser_open", "arguments": harness.Args{"url": site.URL},
		})), "Карточка клиента")
	})
}

// startCodex speaks the protocol of `codex app-server`, which can call a tool with no model.
func startCodex(t *testing.T, codex *exec.Cmd) (call func(method string, params harness.Args) json.RawMessage) {
	t.Helper()
	stdin, err := codex.StdinPipe()
	must(t, err)
	stdout, err := codex.StdoutPipe()
	must(t, err)
	must(t, codex.Start())
	deadline := time.AfterFunc(2*harness.Patience, func() { _ = stdout.Close() })
	t.Cleanup(func() {
		deadline.Stop()
		_ = stdin.Close()
		_ = codex.Wait()
	})
	requests, replies := json.NewEncoder(stdin), json.NewDecoder(stdout)
	call = func(method string, params harness.Args) json.RawMessage {
		must(t, requests.Encode(harness.Args{"id": method, "method": method, "params": params}))
		for {
			var reply struct {
				ID            any
				Result, Error json.RawMessage
			}
			must(t, replies.Decode(&reply))
			if reply.ID != method {
				continue
			}
			if reply.Error != nil {
				t.Fatalf("%s: %s", method, reply.Error)
			}
			t.Logf("%s: %.300s", method, reply.Result)
			return reply.Result
		}
	}
	call("initialize", harness.Args{"clientInfo": harness.Args{"name": "e2e", "version": "1"}})
	must(t, requests.Encode(harness.Args{"method": "initialized"}))
	return call
}
