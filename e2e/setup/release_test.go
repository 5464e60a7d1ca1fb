//go:build release

package setup

import (
	"archive/zip"
	"encoding/json"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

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
	if sums[0] != sums[1] || strings.Count(sums[0], "\n") != 7 {
		t.Errorf("want the same seven sums twice:\n%s\n%s", sums[0], sums[1])
	}
	artifacts := filepath.Join(out, "first")
	in(artifacts, "sha256sum", "-c", "SHA256SUMS")
	stem := filepath.Join(artifacts, "yandex-browser-mcp_"+extension.Version()+"_")
	checkWindowsZIP(t, stem+"windows_amd64.zip")
	checkStoreZIP(t, stem+"extension.zip")

	in(artifacts, "tar", "-xzf", stem+runtime.GOOS+"_"+runtime.GOARCH+".tar.gz")
	for _, dir := range []string{artifacts, filepath.Join(out, "go-install")} {
		demo := harness.NewAccount(t).Command(t, "demo")
		demo.Path = filepath.Join(dir, "yandex-browser-mcp")
		harness.Contains(t, run(t, 0, demo), "Перезвонить завтра")
	}
}

func checkWindowsZIP(t *testing.T, file string) {
	t.Helper()
	archive, err := zip.OpenReader(file)
	must(t, err)
	defer archive.Close()
	var names []string
	for _, entry := range archive.File {
		if isDoc, _ := path.Match("docs/*.md", entry.Name); !isDoc {
			names = append(names, entry.Name)
		}
	}
	slices.Sort(names)
	const want = "AGENT_PROMPT.txt INSTALL_AGENT.md LICENSE README.md THIRD_PARTY_LICENSES.txt install.cmd install.ps1 yandex-browser-mcp.exe"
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
