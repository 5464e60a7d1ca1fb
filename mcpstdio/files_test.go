package mcpstdio

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/internal/testskip"
)

func fileResult(mimeType, content string) broker.Result {
	return broker.Result{TabID: 1, Summary: "read", File: &broker.Blob{MIMEType: mimeType, Data: []byte(content)}}
}

func writeFile(t *testing.T, path, content string) string {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o755))
	must(t, os.WriteFile(path, []byte(content), 0o644))
	absolute, err := filepath.Abs(path)
	must(t, err)
	return absolute
}

func wantFile(t *testing.T, path, want string) {
	t.Helper()
	content, err := os.ReadFile(path)
	must(t, err)
	wantEqual(t, string(content), want)
}

func pathArgs(path string) string { return fmt.Sprintf(`{"path":%q}`, path) }

func needUnix(t *testing.T) {
	if runtime.GOOS == "windows" {
		testskip.Skip(t, "needs symbolic links, or a Downloads folder that a test can move")
	}
}

func TestAFileIsSavedWholeAndReplacedOnlyOnRequest(t *testing.T) {
	options := newOptions(t)
	host := startHost(t, options, "yandex-1", always(fileResult("text/plain", "new"), nil))
	c := connect(t, options)
	path, _ := filepath.Abs(filepath.Join("отчёты", "май.pdf"))
	wantEqual(t, c.call("screenshot", `{"path":"отчёты/май.pdf"}`), "tab 1 read\nsaved: "+path+" (3 bytes)")
	wantFile(t, path, "new")
	wantParts(t, string(host.one(t).Args), `"format":"pdf"`)

	writeFile(t, path, "old")
	c.fail(broker.Denied, "read", pathArgs(path), "overwrite")
	c.fail(broker.BadArgument, "read", `{"path":"отчёты","overwrite":true}`, "not a file")
	host.none(t)
	wantFile(t, path, "old")
	c.call("read", fmt.Sprintf(`{"path":%q,"overwrite":true}`, path))
	wantFile(t, path, "new")
	entries, _ := os.ReadDir("отчёты")
	wantEqual(t, len(entries), 1)
}

func TestAFileThatAppearsDuringTheCallIsKept(t *testing.T) {
	options := newOptions(t)
	startHost(t, options, "yandex-1", func(context.Context, broker.Call) (broker.Result, error) {
		return fileResult("text/plain", "page"), os.WriteFile("notes.txt", []byte("mine"), 0o644)
	})
	connect(t, options).fail(broker.Denied, "read", pathArgs("notes.txt"), "already exists")
	wantFile(t, "notes.txt", "mine")
}

func TestABatchSavesItsStepsFiles(t *testing.T) {
	options := newOptions(t)
	steps := []broker.Result{fileResult("text/plain", "a"), fileResult("text/plain", "b")}
	startHost(t, options, "yandex-1", always(broker.Result{TabID: 1, Steps: steps}, nil))
	c := connect(t, options)
	const batch = `{"steps":[{"tool":"browser_read","args":{"path":"a.md"}},{"tool":"browser_read","args":{"path":%q}}]}`
	c.fail(broker.BadArgument, "batch", fmt.Sprintf(batch, "a.md"), "step 2: an earlier step already saves")
	c.call("batch", fmt.Sprintf(batch, "b.md"))
	wantFile(t, "a.md", "a")
	wantFile(t, "b.md", "b")
}

func TestPathsOutsideTheAllowedFoldersAreRefusedEverywhere(t *testing.T) {
	needUnix(t)
	options := newOptions(t)
	options.AllowDirs = []string{string(options.Home)}
	host := startHost(t, options, "yandex-1", onTab)
	c := connect(t, options)
	outside := writeFile(t, "../work-not/private.txt", "private")
	must(t, os.Symlink(outside, "file-link"))
	must(t, os.Symlink(filepath.Dir(outside), "folder-link"))
	own := writeFile(t, filepath.Join(options.Home.Extension(), "manifest.json"), "{}")
	for _, path := range []string{outside, "../work-not/private.txt", "file-link", "folder-link/private.txt", "folder-link/new/new.txt", "~/notes.txt", own} {
		for _, row := range [][2]string{
			{"read", `{"path":%q,"overwrite":true}`},
			{"screenshot", `{"path":%q,"overwrite":true}`},
			{"upload", `{"target":"e1","paths":[%q]}`},
			{"cdp", `{"method":"DOM.setFileInputFiles","params":{"nodeId":1,"files":[%q]}}`},
			{"cdp", `{"method":"Input.dispatchDragEvent","params":{"data":{"items":[],"files":[%q]}}}`},
		} {
			args := fmt.Sprintf(row[1], path)
			c.fail(broker.Denied, row[0], args)
			c.fail(broker.Denied, "batch", `{"steps":[{"tool":"browser_`+row[0]+`","args":`+args+`}]}`)
		}
	}
	must(t, os.Symlink(outside+".new", "dangling"))
	c.fail(broker.BadArgument, "read", `{"path":"dangling","overwrite":true}`, "leads nowhere")
	host.none(t)
}

func TestDownloadsAndAllowedFoldersMayBeUsed(t *testing.T) {
	needUnix(t)
	options := newOptions(t)
	options.AllowDirs = []string{"~/Документы"}
	writeFile(t, "../user/.config/user-dirs.dirs", `XDG_DOWNLOAD_DIR="$HOME/Загрузки"`)
	startHost(t, options, "yandex-1", always(fileResult("text/plain", "page"), nil))
	c := connect(t, options)
	for _, folder := range []string{"Загрузки", "Документы"} {
		c.call("read", pathArgs("~/"+folder+"/a.md"))
		wantFile(t, "../user/"+folder+"/a.md", "page")
	}
}

func TestAWideWorkingDirectoryAllowsNothing(t *testing.T) {
	needUnix(t)
	options := newOptions(t)
	t.Chdir("../user")
	startHost(t, options, "yandex-1", always(fileResult("text/plain", "page"), nil))
	c := connect(t, options)
	c.fail(broker.Denied, "read", pathArgs("~/.profile"), "--allow-dir")
	c.call("read", pathArgs("a.md"))
	wantFile(t, "Downloads/a.md", "page")
}

func TestTheClientsRootsMayBeUsed(t *testing.T) {
	options := newOptions(t)
	startHost(t, options, "yandex-1", always(fileResult("text/plain", "page"), nil))
	root := filepath.Dir(writeFile(t, "../мой проект/readme", ""))
	uri := (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(root), "/")}).String()

	connect(t, options, &mcp.Root{URI: uri}).call("read", pathArgs(filepath.Join(root, "new.md"))) //nolint:staticcheck // Clients still use roots.
	wantFile(t, filepath.Join(root, "new.md"), "page")

	older := connectRaw(t, options)
	older.send(callLine(9, "read", pathArgs(filepath.Join(root, "old.md"))))
	wantParts(t, older.receive(), `"id":1,"method":"roots/list"`)
	older.send(`{"jsonrpc":"2.0","id":1,"result":{"roots":[{"uri":"` + uri + `"}]}}`)
	wantParts(t, older.receive(), "saved: ")
	wantFile(t, filepath.Join(root, "old.md"), "page")
}

func TestUploadsAreCheckedAndMadeAbsolute(t *testing.T) {
	options := newOptions(t)
	host := startHost(t, options, "yandex-1", onTab)
	c := connect(t, options)
	path := writeFile(t, "счёт.pdf", "pdf")
	must(t, os.Truncate(writeFile(t, "big.bin", ""), broker.MaxUploadBytes))
	c.fail(broker.NotFound, "upload", `{"target":"e1","paths":["none.pdf"]}`, "none.pdf")
	c.fail(broker.BadArgument, "upload", `{"target":"e1","paths":["."]}`, "not a file")
	c.fail(broker.TooLarge, "upload", `{"target":"e1","paths":["big.bin","счёт.pdf"]}`, "100 MiB")
	host.none(t)

	c.call("upload", `{"target":"e1","paths":"счёт.pdf"}`)
	wantEqual(t, string(host.one(t).Args), fmt.Sprintf(`{"target":"e1","paths":[%q]}`, path))
	c.call("cdp", `{"method":"DOM.setFileInputFiles","params":{"files":["../unchecked"],"files":["счёт.pdf"],"nodeId":3}}`)
	wantEqual(t, string(host.one(t).Args), fmt.Sprintf(`{"method":"DOM.setFileInputFiles","params":{"files":[%q],"nodeId":3}}`, path))
}

func TestACSVFileThatAnOlderHostLeftUnwrittenIsNotSaved(t *testing.T) {
	options := newOptions(t)
	host := startHost(t, options, "yandex-1", always(fileResult("text/csv", ""), nil))
	connect(t, options).fail(broker.NotConnected, "read", pathArgs("table.csv"), "older than this server")
	wantParts(t, string(host.one(t).Args), `"format":"csv"`)
}
