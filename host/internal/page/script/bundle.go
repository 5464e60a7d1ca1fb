// Package script holds the script that runs in pages, and is the only way to call it.
//
// The sources are the ES modules under src. A debugger can evaluate a script but not import a
// module, so `go generate` compiles each into a function under dist, and a document is sent
// a module when a call first needs it.
package script

import (
	"embed"
	"fmt"
	"strconv"
	"strings"
)

//go:generate go run ./bundler/generate

//go:embed dist
var dist embed.FS

const (
	installed = `globalThis[Symbol.for("ybmcp")]`

	// CallFunction takes "group.function", its arguments as a JSON array, and then remote objects.
	// It answers with JSON: {"value"}, {"failure"}, or {"missing":true} if the group is not loaded.
	CallFunction = `function(...args){return ` + installed + `.call(...args)}`
	// NodeFunction takes the script's number for an element and returns the element.
	NodeFunction = `function(id){return ` + installed + `.node(id)}`

	// A module is defined once, so that all share its state, and only after all that it imports.
	linker = `(modules=>{"use strict";` +
		`const define=(name,imports,body)=>{if(!modules[name]&&imports.every(i=>modules[i]))modules[name]=body(...imports.map(i=>modules[i]))};` +
		"\n%sreturn modules})"
)

// Loaded is the modules that a document has been sent.
type Loaded map[string]bool

// Install returns the expression that puts the script in a document. It evaluates to a token that
// stays the same for as long as the document's refs do.
func Install(hostID string) (expression string, loaded Loaded) {
	loaded = Loaded{}
	// Nearly every call needs the snapshot's modules, so they come at once.
	definitions := define(loaded, "install") + define(loaded, "api/snapshot") + define(loaded, "api/clickable")
	return fmt.Sprintf(`(modules=>modules.install.install(modules,%q))(`+linker+`({}))`, hostID, definitions), loaded
}

// Load returns an expression that defines what a group of entry points needs and loaded lacks, and
// adds that to loaded. It returns "" if nothing is lacking.
func Load(loaded Loaded, group string) string {
	definitions := define(loaded, "api/"+group)
	if definitions == "" {
		return ""
	}
	return fmt.Sprintf(`void `+linker+`(`+installed+`.modules)`, definitions)
}

// SerializeFunction declares the function that writes its `this` as JSON, in the page's own world.
func SerializeFunction() string {
	_, body := module("dom/serialize")
	return "function(){return(" + body + ")().serialize.call(this)}"
}

func define(loaded Loaded, name string) string {
	if loaded[name] {
		return ""
	}
	loaded[name] = true
	imports, body := module(name)
	var definitions strings.Builder
	for i, imported := range imports {
		definitions.WriteString(define(loaded, imported))
		imports[i] = strconv.Quote(imported)
	}
	fmt.Fprintf(&definitions, "define(%q,[%s],%s);\n", name, strings.Join(imports, ","), body)
	return definitions.String()
}

// module reads a compiled module, whose first line is a comment that ends with its imports.
func module(name string) (imports []string, body string) {
	compiled, err := dist.ReadFile("dist/" + name + ".js")
	if err != nil {
		panic(err)
	}
	header, body, _ := strings.Cut(string(compiled), "\n")
	_, list, _ := strings.Cut(header, "Imports:")
	return strings.Fields(list), body
}
