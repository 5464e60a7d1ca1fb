package main

import (
	"embed"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync/atomic"
)

//go:embed pages
var pageFiles embed.FS

const tableRows = 5_000

// page is one of the pages that every product is measured on.
type page struct {
	name, path string
	// lastWords come near its end, and show that a product has read all of it.
	lastWords string
	// large pages take seconds a call, and so get fewer samples.
	large bool
}

func allPages() []page {
	return []page{
		{name: "form", path: "/form", lastWords: "Place order"},
		{name: "dashboard", path: "/dashboard/", lastWords: "All rights reserved"},
		{name: "spec", path: "/spec", lastWords: "Type unification rules", large: true},
		tablePage(tableRows),
	}
}

func tablePage(rows int) page {
	return page{name: "table", path: fmt.Sprint("/table/", rows), lastWords: orderName(rows), large: true}
}

func orderName(row int) string { return fmt.Sprintf("A-%05d", row) }

// site serves the pages on loopback, and remembers what they last saved.
type site struct {
	*httptest.Server
	saved atomic.Value
	saves atomic.Int64
}

// missingParts are what the dashboard would fetch from elsewhere, and the splash screen that one of them would lift.
var missingParts = regexp.MustCompile(`<link [^>]*href="(?:https:|plugins/)[^>]*>|<script src="[^>]*></script>|(?s:<div class="preloader.*?</div>)`)

func startSite(benchDir string) (*site, error) {
	goRoot, err := exec.Command("go", "env", "GOROOT").Output()
	if err != nil {
		return nil, err
	}
	spec, err := os.ReadFile(filepath.Join(strings.TrimSpace(string(goRoot)), "doc", "go_spec.html"))
	if err != nil {
		return nil, err
	}
	adminLTE := filepath.Join(benchDir, "node_modules", "admin-lte")
	dashboard, err := os.ReadFile(filepath.Join(adminLTE, "index.html"))
	if err != nil {
		return nil, fmt.Errorf("%w; run npm ci in %s", err, benchDir)
	}

	s, mux := &site{}, http.NewServeMux()
	for path, html := range map[string]string{
		"/blank":         "<!doctype html><title>Blank</title>",
		"/clients":       pageFile("clients"),
		"/invoice":       pageFile("invoice"),
		"/crm":           pageFile("crm"),
		"/mail":          mailPage(),
		"/form":          withProbe(pageFile("form")),
		"/dashboard/{$}": withProbe(missingParts.ReplaceAllString(string(dashboard), "")),
		"/spec":          withProbe("<!doctype html><title>Go specification</title><body>" + string(spec)),
	} {
		mux.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) { writeHTML(w, html) })
	}
	mux.Handle("/dashboard/", http.StripPrefix("/dashboard/", http.FileServer(http.Dir(adminLTE))))
	mux.HandleFunc("/table/{rows}", func(w http.ResponseWriter, r *http.Request) {
		rows, _ := strconv.Atoi(r.PathValue("rows"))
		writeHTML(w, withProbe(table(rows)))
	})
	mux.HandleFunc("POST /save", func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		s.saved.Store(string(body))
		s.saves.Add(1)
	})
	s.Server = httptest.NewServer(mux)
	return s, nil
}

func writeHTML(w http.ResponseWriter, html string) {
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	_, _ = io.WriteString(w, html)
}

func pageFile(name string) string {
	html, _ := pageFiles.ReadFile("pages/" + name + ".html")
	return string(html)
}

var bodyTag = regexp.MustCompile(`<body[^>]*>`)

// withProbe gives every page the same field and button, which record what reaches them.
func withProbe(html string) string {
	end := bodyTag.FindStringIndex(html)[1]
	return html[:end] + pageFile("probe") + html[end:]
}

func table(rows int) string {
	var body strings.Builder
	for row := 1; row <= rows; row++ {
		fmt.Fprintf(&body, `<tr><td><a href="/orders/%d">%s</a><td>Customer %d<td>2026-%02d-%02d<td>%d.00<td><button>Edit</button>`,
			row, orderName(row), row*7%997, row%12+1, row%28+1, row*37%9000)
	}
	return strings.Replace(pageFile("table"), "<!-- rows -->", body.String(), 1)
}
