// Storezip writes the extension to stdout as the ZIP that a store takes.
package main

import (
	"archive/zip"
	"io/fs"
	"log"
	"os"
	"time"

	"yandex-browser-mcp/extension"
)

func main() {
	archive := zip.NewWriter(os.Stdout)
	err := fs.WalkDir(extension.Files(), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		return add(archive, name)
	})
	if err == nil {
		err = archive.Close()
	}
	if err != nil {
		log.Fatal(err)
	}
}

func add(archive *zip.Writer, name string) error {
	content, err := extension.StoreFile(name)
	if err != nil {
		return err
	}
	file, err := archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Deflate, Modified: time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)})
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	return err
}
