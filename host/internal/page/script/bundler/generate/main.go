// Command generate writes the page script's generated files. It runs in the folder of package script.
package main

import (
	"errors"
	"log"
	"os"
	"path/filepath"

	"yandex-browser-mcp/host/internal/page/script/bundler"
)

func main() {
	if err := generate(); err != nil {
		log.Fatal(err)
	}
}

func generate() error {
	if err := write("src/dom/markers.js", bundler.Markers()); err != nil {
		return err
	}
	modules, err := bundler.Compile("src")
	if err != nil {
		return err
	}
	err = os.RemoveAll("dist")
	for _, module := range modules {
		err = errors.Join(err, write("dist/"+module.Name+".js", module.File()))
	}
	return err
}

func write(path, content string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
		return err
	}
	return os.WriteFile(path, []byte(content), 0o600)
}
