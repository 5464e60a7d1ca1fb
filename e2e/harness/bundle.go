package harness

import (
	"fmt"
	"mime"
	"net/http"
	"path/filepath"
	"strings"
	"sync"

	"github.com/evanw/esbuild/pkg/api"
)

// bundles holds what was built from each source, since a UI kit takes seconds to bundle.
var bundles sync.Map

// App serves a page that runs a module of JavaScript or JSX, and returns its address. The module may import
// packages, their styles, and files of e2e/testdata ("./kits/antd.jsx"). The page has an empty #root.
func (s *Site) App(source string) string {
	s.t.Helper()
	NeedPackage(s.t, "react")
	once, _ := bundles.LoadOrStore(source, sync.OnceValue(func() api.BuildResult { return bundle(source) }))
	built := once.(func() api.BuildResult)()
	if len(built.Errors) > 0 {
		s.t.Fatal(api.FormatMessages(built.Errors, api.FormatMessagesOptions{}))
	}
	folder := fmt.Sprintf("/app-%d/", s.pages.Add(1))
	page := `<html lang=ru><div id=root></div>`
	for _, file := range built.OutputFiles {
		name := filepath.Base(file.Path)
		s.HandleFunc(folder+name, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", mime.TypeByExtension(filepath.Ext(name)))
			_, _ = w.Write(file.Contents)
		})
		if name == "app.css" {
			page += `<link rel=stylesheet href=app.css>`
		}
	}
	return s.PageAt(folder+"index", page+`<script src=app.js></script>`)
}

// OpenApp opens Site.App's page, and waits until it has drawn something in #root.
func (w *World) OpenApp(source string) *Tab {
	w.t.Helper()
	tab := w.Open(w.Site.App(source))
	tab.WaitFor(`document.querySelector("#root > *") !== null`)
	return tab
}

// OpenKit opens the form of a UI kit, by its file's name in e2e/testdata/kits. window.state is what the
// application holds.
func (w *World) OpenKit(kit string) *Tab {
	w.t.Helper()
	return w.OpenApp(`import "./kits/` + kit + `.jsx"`)
}

func bundle(source string) api.BuildResult {
	folder := filepath.Join(Root(), "e2e", "testdata")
	var alias map[string]string
	// These kits do not run on React 19.
	if strings.Contains(source, "kontur") || strings.Contains(source, "grids/") {
		alias = map[string]string{"react": "react-18", "react-dom": "react-dom-18"}
	}
	return api.Build(api.BuildOptions{
		AbsWorkingDir:    Root(),
		Alias:            alias,
		Stdin:            &api.StdinOptions{Contents: source, ResolveDir: folder, Loader: api.LoaderJSX},
		Outfile:          filepath.Join(folder, "app.js"),
		Bundle:           true,
		MinifyWhitespace: true,
		JSX:              api.JSXAutomatic,
		Define:           map[string]string{"process.env.NODE_ENV": `"production"`, "global": "window"},
		Loader: map[string]api.Loader{
			".png": api.LoaderDataURL, ".svg": api.LoaderDataURL, ".ttf": api.LoaderDataURL, ".woff2": api.LoaderDataURL,
		},
	})
}
