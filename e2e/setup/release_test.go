//go:build release

package setup

import (
	"archive/zip"
	"debug/buildinfo"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/e2e/harness"
	"yandex-browser-mcp/extension"
)

func TestReleaseWorksWithTheCheckoutGone(t *testing.T) {
	harness.Executable(t)
	out := t.TempDir()
	in := func(dir string, args ...string) string {
		t.Helper()
		cmd := exec.Command(args[0], args[1:]...)
		cmd.Dir, cmd.Env = dir, append(os.Environ(), "GOBIN="+filepath.Join(out, "go-install"))
		return run(t, 0, cmd)
	}
	var sums []string
	for _, name := range []string{"first", "second"} {
		clone := filepath.Join(t.TempDir(), name)
		in(out, "git", "clone", "-q", "file://"+harness.Root(), clone)
		in(clone, "scripts/package")
		in(clone, "go", "install", ".")
		must(t, os.Rename(filepath.Join(clone, "artifacts"), filepath.Join(out, name)))
		must(t, os.RemoveAll(clone))
		sums = append(sums, in(out, "cat", name+"/SHA256SUMS"))
	}
	if sums[0] != sums[1] || strings.Count(sums[0], "\n") != 13 {
		t.Errorf("want the same 13 sums twice:\n%s\n%s", sums[0], sums[1])
	}
	artifacts := filepath.Join(out, "first")
	in(artifacts, "sha256sum", "-c", "SHA256SUMS")
	stem := filepath.Join(artifacts, "yandex-browser-mcp_"+extension.Version()+"_")
	checkWindowsZIP(t, stem+"windows_amd64.zip")
	checkStoreZIP(t, stem+"extension.zip")

	platform := stem + runtime.GOOS + "_" + runtime.GOARCH

	t.Run("archive", func(t *testing.T) {
		download := t.TempDir()
		run(t, 0, exec.Command("tar", "-xzf", platform+".tar.gz", "-C", download))
		checkLicences(t, download)
		installAndWork(t, filepath.Join(download, "yandex-browser-mcp"))
	})
	t.Run("git URL", func(t *testing.T) { installAndWork(t, filepath.Join(out, "go-install", "yandex-browser-mcp")) })
	t.Run("every bundle is valid", func(t *testing.T) {
		bundles, _ := filepath.Glob(stem + "*.mcpb")
		for _, bundle := range bundles {
			dir, manifest := unpackBundle(t, bundle)
			harness.Contains(t, run(t, 0, exec.Command("mcpb", "validate", filepath.Join(dir, "manifest.json"))), "validation passes")
			checkLicences(t, dir)
			if _, err := os.Stat(filepath.Join(dir, manifest.Server.EntryPoint)); err != nil || manifest.Version != extension.Version() {
				t.Errorf("%s has %+v: %v", bundle, manifest, err)
			}
		}
		if len(bundles) != 6 {
			t.Errorf("the bundles are %q", bundles)
		}
	})
	t.Run("bundle", func(t *testing.T) { workFromBundle(t, platform+".mcpb") })
}

// commandOf runs another program than the checkout's build in the account.
func commandOf(account *harness.Account, program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Env, cmd.Dir = account.Env, account.WorkDir
	return cmd
}

func installAndWork(t *testing.T, download string) {
	account := newAccount(t)
	harness.Contains(t, run(t, 0, commandOf(account, download, "demo")), "Перезвонить завтра", "The CRM has each good row once")
	profile := filepath.Join(account.Dir, "profile")
	run(t, 0, commandOf(account, download, "install", "--user-data-dir", profile, "--client", "cursor"))
	must(t, os.Remove(download))
	browser := openBrowser(t, account, profile)
	run(t, 0, commandOf(account, account.Home.Binary(), "install", "--user-data-dir", profile, "--wait", "--timeout", harness.Patience.String()))

	var config struct {
		MCPServers map[string]struct{ Command string }
	}
	must(t, json.Unmarshal(readFile(t, account.Dir, ".cursor", "mcp.json"), &config))
	agent := harness.ConnectTo(t, "cursor", commandOf(account, config.MCPServers["yandex_browser"].Command))
	doMainJob(t, account, agent, string(readFile(t, account.Dir, ".cursor", "skills", "yandex-browser", "SKILL.md")))

	browser.Close()
	harness.Contains(t, run(t, 0, commandOf(account, account.Home.Binary(), "uninstall")), "Your routines were kept")
	if _, err := os.Stat(filepath.Join(account.Dir, ".cursor")); err == nil {
		t.Error("the client's folder is still there")
	}
}

func doMainJob(t *testing.T, account *harness.Account, agent *harness.Client, skill string) {
	t.Helper()
	site := newCRM(t, harness.NewSite(t))
	agent.Call("browser_open", harness.Args{"url": site.url})
	site.followSkill(t, skill, agent, account.WorkDir)
}

type bundleManifest struct {
	Version string
	Server  struct {
		EntryPoint string `json:"entry_point"`
		Config     struct {
			Command string
			Args    []string
		} `json:"mcp_config"`
	}
}

func unpackBundle(t *testing.T, bundle string) (dir string, manifest bundleManifest) {
	t.Helper()
	dir = filepath.Join(t.TempDir(), "Claude Extensions", "ours")
	run(t, 0, exec.Command("mcpb", "unpack", bundle, dir))
	must(t, json.Unmarshal(readFile(t, dir, "manifest.json"), &manifest))
	return dir, manifest
}

// workFromBundle starts the server as its manifest says, and does just what its first error asks for.
func workFromBundle(t *testing.T, bundle string) {
	account := newAccount(t)
	dir, manifest := unpackBundle(t, bundle)
	must(t, os.Chmod(filepath.Join(dir, manifest.Server.EntryPoint), 0o600)) // As Claude Desktop may leave it.
	config := manifest.Server.Config
	for i, arg := range config.Args {
		config.Args[i] = strings.ReplaceAll(arg, "${__dirname}", dir)
	}
	agent := harness.ConnectTo(t, "claude-ai", commandOf(account, config.Command, config.Args...))
	advice := agent.Fail(broker.NotConnected, "browser_tabs", nil)
	asked := regexp.MustCompile("To finish the set-up, ask the user to run `(.+?)`").FindStringSubmatch(advice)
	if asked == nil {
		t.Fatal("it names no command")
	}

	setUp := commandOf(account, "sh", "-c", "exec "+asked[1])
	must(t, setUp.Start())
	t.Cleanup(func() { _ = setUp.Process.Kill() }) // It has ended, unless the test fails.
	var profile string
	harness.Eventually(t, func() error {
		var record struct{ Manifests []struct{ Path string } }
		content, err := os.ReadFile(account.Home.InstallRecord())
		if err != nil || json.Unmarshal(content, &record) != nil || len(record.Manifests) == 0 {
			return errors.New("the host is not registered yet")
		}
		profile = filepath.Dir(filepath.Dir(record.Manifests[0].Path))
		_, err = os.Stat(record.Manifests[0].Path)
		return err
	})
	harness.Contains(t, agent.Fail(broker.NotConnected, "browser_tabs", nil), "The extension is not loaded")
	openBrowser(t, account, profile)
	must(t, setUp.Wait())
	doMainJob(t, account, agent, run(t, 0, commandOf(account, account.Home.Binary(), "skill")))
}

func readFile(t *testing.T, path ...string) []byte {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(path...))
	must(t, err)
	return content
}

// checkLicences asks the program itself which modules it holds.
func checkLicences(t *testing.T, dir string) {
	t.Helper()
	programs, _ := filepath.Glob(filepath.Join(dir, "yandex-browser-mcp*"))
	info, err := buildinfo.ReadFile(programs[0])
	must(t, err)
	licences := string(readFile(t, dir, "THIRD_PARTY_LICENSES.txt"))
	harness.Contains(t, licences, "== Go ==", "The PDFium Authors", "The FreeType Project LICENSE", "== OpenJPEG")
	for _, module := range info.Deps {
		harness.Contains(t, licences, "== "+module.Path+" ==")
	}
}

func checkWindowsZIP(t *testing.T, file string) {
	t.Helper()
	archive, err := zip.OpenReader(file)
	must(t, err)
	defer archive.Close()
	var names []string
	for _, entry := range archive.File {
		if !strings.HasPrefix(entry.Name, "docs/") {
			names = append(names, entry.Name)
		}
	}
	slices.Sort(names)
	const want = "AGENT_PROMPT.txt CHANGELOG.md INSTALL_AGENT.md LICENSE README.md THIRD_PARTY_LICENSES.txt install.cmd install.ps1 yandex-browser-mcp.exe"
	if got := strings.Join(names, " "); got != want {
		t.Errorf("the Windows ZIP holds %s", got)
	}
}

func checkStoreZIP(t *testing.T, file string) {
	t.Helper()
	archive, err := zip.OpenReader(file)
	must(t, err)
	defer archive.Close()
	content, err := fs.ReadFile(archive, "manifest.json")
	must(t, err)
	var manifest struct {
		Key, Description string
		Icons            map[string]string
	}
	must(t, json.Unmarshal(content, &manifest))
	if _, err := fs.Stat(archive, manifest.Icons["128"]); err != nil || manifest.Key != "" || manifest.Description == "" {
		t.Errorf("a store wants a description, a 128 px icon and no key: %v\n%s", err, content)
	}
}
