package harness

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
)

// Site is a web server on loopback. It serves e2e/testdata at /, node_modules at /npm/, and what the test adds.
type Site struct {
	*http.ServeMux

	t      testing.TB
	server *httptest.Server
	pages  atomic.Int64
}

// NewSite starts a site that lasts as long as the test.
func NewSite(t testing.TB) *Site {
	mux := http.NewServeMux()
	mux.Handle("/", http.FileServer(http.Dir(filepath.Join(Root(), "e2e", "testdata"))))
	mux.Handle("/npm/", http.StripPrefix("/npm/", http.FileServer(http.Dir(filepath.Join(Root(), "node_modules")))))
	mux.HandleFunc("/favicon.ico", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusNoContent) })
	server := httptest.NewServer(mux)
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	return &Site{ServeMux: mux, t: t, server: server}
}

// URL is the address of a path, on 127.0.0.1.
func (s *Site) URL(path string) string { return s.server.URL + path }

// Page serves HTML as UTF-8 in standards mode, and returns its address.
func (s *Site) Page(html string) string {
	return s.PageAt(fmt.Sprintf("/page-%d", s.pages.Add(1)), html)
}

// PageAt is Page at a chosen path.
func (s *Site) PageAt(path, html string) string {
	s.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		_, _ = io.WriteString(w, "<!doctype html>"+html)
	})
	return s.URL(path)
}

// NPM is the address of a file of a package from package.json. The test is skipped if that is not installed.
func (s *Site) NPM(name, file string) string {
	s.t.Helper()
	NeedPackage(s.t, name)
	return s.URL("/npm/" + name + "/" + file)
}

// CrossSite is the same address on localhost, which the browser takes for another site.
func CrossSite(url string) string { return OnHost("localhost", url) }

// OnHost is the same address under another name: localhost, or any name under .test or .рф.
func OnHost(name, url string) string { return strings.Replace(url, "127.0.0.1", name, 1) }
