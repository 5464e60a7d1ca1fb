// Compile puts the compiled PDF engine into the folder that its argument names.
package main

import (
	"context"
	"log"
	"os"

	"yandex-browser-mcp/internal/document"
	"yandex-browser-mcp/internal/document/pdftest"
)

func main() {
	document.ServeIfChild()
	pdf := document.PDF{Data: pdftest.New(""), CacheDir: os.Args[1]}
	if _, err := pdf.Text(context.Background(), 1, 1, 1); err != nil {
		log.Fatal(err)
	}
}
