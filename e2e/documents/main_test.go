// Package documents tests PDFs, fetched and local documents, paged tables and printing, in a real browser.
package documents

import (
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"yandex-browser-mcp/e2e/harness"
	"yandex-browser-mcp/internal/document"
)

type args = harness.Args

func TestMain(m *testing.M) {
	document.ServeIfChild()
	harness.Main(m)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

var moreLine = regexp.MustCompile(`\nmore: cursor="([^"]+)"$`)

func cursorOf(text string) string {
	if match := moreLine.FindStringSubmatch(text); match != nil {
		return match[1]
	}
	return ""
}

// whole follows a result's cursors, and returns all its parts.
func whole(w *harness.World, tool, first string) string {
	all := first
	for part := first; cursorOf(part) != ""; all += "\n" + part {
		part = w.Call(tool, args{"cursor": cursorOf(part)})
	}
	return all
}

func sample(t *testing.T, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(harness.Root(), "internal", "document", "testdata", name))
	must(t, err)
	return data
}

// newPath is in a folder of the test's own, where the agent may write.
func newPath(t *testing.T, w *harness.World, name string) string {
	t.Helper()
	dir, err := os.MkdirTemp(w.WorkDir, "")
	must(t, err)
	return filepath.Join(dir, name)
}

const loginPage = `<!doctype html><title>Вход</title><form><input name=user><input type=password></form>`

// logIn opens a page that sets the cookie which behindLogin asks for.
func logIn(w *harness.World) *harness.Tab {
	return w.OpenHTML(`<script>document.cookie = "user=" + location.port + "; SameSite=Strict"</script><p>Кабинет`)
}

// behindLogin serves a document that is never cached, and a login page to a stranger.
func behindLogin(w *harness.World, path, contentType string, data []byte) string {
	w.Site.HandleFunc(path, func(reply http.ResponseWriter, request *http.Request) {
		reply.Header().Set("Cache-Control", "no-store")
		if cookie, err := request.Cookie("user"); err != nil || "127.0.0.1:"+cookie.Value != request.Host {
			_, _ = reply.Write([]byte(loginPage))
			return
		}
		reply.Header().Set("Content-Type", contentType)
		_, _ = reply.Write(data)
	})
	return w.Site.URL(path)
}
