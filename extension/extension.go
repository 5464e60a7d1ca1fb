// Package extension holds the browser extension, embedded as written.
package extension

import (
	"embed"
	"encoding/json"
	"io/fs"
)

// ID follows from the public key in manifest.json, so it is the same wherever the extension is loaded from.
const ID = "kmhgmpanignhkjallnpjahccifndpfja"

//go:embed manifest.json host.json worker pages icons _locales/*/messages.json
var files embed.FS

//go:embed manifest.json
var manifest []byte

// Files returns the files that ship.
func Files() fs.FS { return files }

// Version returns the version in the extension's manifest.
func Version() string {
	var fields struct {
		Version string `json:"version"`
	}
	if err := json.Unmarshal(manifest, &fields); err != nil {
		panic("the embedded manifest.json is not JSON: " + err.Error())
	}
	return fields.Version
}
