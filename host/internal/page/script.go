package page

import (
	"embed"
	"fmt"
	"io/fs"
	"regexp"
	"strings"
)

//go:embed script/*.js
var scriptFiles embed.FS

var (
	importPattern  = regexp.MustCompile(`(?m)^import (\{[^}]*\}) from "\./([\w-]+)\.js";$`)
	exportPattern  = regexp.MustCompile(`(?m)^export ((?:async function|function\*?|class|const) (\w+))`)
	commentPattern = regexp.MustCompile(`(?m)^\s*(//.*|/\*\*.*\*/|/\*\*|\* .*|\*/?)\n`)
)

// linkScript joins the page script's modules into one expression that installs them. A debugger
// can evaluate a script but not import a module, and a bundler would make building need Node.
func linkScript(hostID string) string {
	var linked strings.Builder
	linked.WriteString("(() => {\"use strict\"; const modules = {};\n")
	done := map[string]bool{}
	var link func(name string)
	link = func(name string) {
		if done[name] {
			return
		}
		done[name] = true
		source := scriptSource(name)
		for _, imported := range importPattern.FindAllStringSubmatch(source, -1) {
			link(imported[2])
		}
		var exports []string
		for _, exported := range exportPattern.FindAllStringSubmatch(source, -1) {
			exports = append(exports, exported[2])
		}
		source = importPattern.ReplaceAllString(source, `const $1 = modules["$2"];`)
		source = exportPattern.ReplaceAllString(source, "$1")
		fmt.Fprintf(&linked, "modules[%q] = (() => {\n%sreturn {%s}; })();\n", name, source, strings.Join(exports, ","))
	}
	files, _ := fs.ReadDir(scriptFiles, "script")
	for _, file := range files {
		link(strings.TrimSuffix(file.Name(), ".js"))
	}
	fmt.Fprintf(&linked, "return modules.main.install(modules, %q); })()", hostID)
	return linked.String()
}

// scriptSource is a module without its comments, which every document would otherwise be sent.
func scriptSource(name string) string {
	source, err := scriptFiles.ReadFile("script/" + name + ".js")
	if err != nil {
		panic(err)
	}
	return commentPattern.ReplaceAllString(strings.ReplaceAll(string(source), "\r\n", "\n"), "")
}
