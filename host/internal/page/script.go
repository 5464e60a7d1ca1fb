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

// script is the page script's modules, by name. A debugger can evaluate a script but not import
// a module, and a bundler would make building need Node, so they are linked here.
type script map[string]module

type module struct {
	imports []string
	// definition is a statement that puts the module's exports in `modules`.
	definition string
}

func readScript() script {
	importing := regexp.MustCompile(`(?m)^import (\{[^}]*\}) from "\./([\w-]+)\.js";$`)
	exporting := regexp.MustCompile(`(?m)^export ((?:async function|function\*?|class|const) (\w+))`)
	modules := script{}
	files, _ := fs.ReadDir(scriptFiles, "script")
	for _, file := range files {
		name := strings.TrimSuffix(file.Name(), ".js")
		source := scriptSource(name)
		var imports, exports []string
		for _, imported := range importing.FindAllStringSubmatch(source, -1) {
			imports = append(imports, imported[2])
		}
		for _, exported := range exporting.FindAllStringSubmatch(source, -1) {
			exports = append(exports, exported[2])
		}
		source = importing.ReplaceAllString(source, `const $1 = modules["$2"];`)
		source = exporting.ReplaceAllString(source, "$1")
		modules[name] = module{imports, fmt.Sprintf("modules[%q] ??= (() => {\n%sreturn {%s}; })();\n", name, source, strings.Join(exports, ","))}
	}
	return modules
}

// link returns a function expression that defines modules and what they import, but for those
// already loaded, which it adds to. A document is sent only the modules that are used in it.
func (s script) link(loaded map[string]bool, names ...string) string {
	var definitions strings.Builder
	var add func(name string)
	add = func(name string) {
		if loaded[name] {
			return
		}
		loaded[name] = true
		for _, imported := range s[name].imports {
			add(imported)
		}
		definitions.WriteString(s[name].definition)
	}
	for _, name := range names {
		add(name)
	}
	return "((modules) => {\"use strict\";\n" + definitions.String() + "return modules; })"
}

// scriptSource is a module without its comment lines and indentation.
func scriptSource(name string) string {
	source, err := scriptFiles.ReadFile("script/" + name + ".js")
	if err != nil {
		panic(err)
	}
	var code strings.Builder
	inComment := false
	for line := range strings.Lines(string(source)) {
		line = strings.TrimSpace(line)
		end := strings.Index(line, "*/")
		switch {
		case inComment || strings.HasPrefix(line, "/**") && end < 0:
			inComment = end < 0
		case line == "", strings.HasPrefix(line, "//"), strings.HasPrefix(line, "/**") && end == len(line)-len("*/"):
		default:
			code.WriteString(line + "\n")
		}
	}
	return code.String()
}
