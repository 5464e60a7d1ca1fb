// Package manifests holds the native-host manifest, and where each browser on each OS looks
// for it, as data.
package manifests

import (
	"encoding/json"
	"slices"
)

// HostName is the name by which the extension asks the browser for the host.
const HostName = "yandex_browser_mcp"

// Manifest tells a browser which program to start, and for which extensions.
type Manifest struct {
	Name           string   `json:"name"`
	Description    string   `json:"description"`
	Path           string   `json:"path"`
	Type           string   `json:"type"`
	AllowedOrigins []string `json:"allowed_origins"`
}

// New describes the program at the absolute path binary.
func New(name, binary string, extensionIDs ...string) Manifest {
	manifest := Manifest{Name: name, Description: "Yandex Browser MCP", Path: binary, Type: "stdio"}
	for _, id := range extensionIDs {
		if !manifest.Allows(id) {
			manifest.AllowedOrigins = append(manifest.AllowedOrigins, origin(id))
		}
	}
	return manifest
}

// Allows reports whether the extension may start the host.
func (m Manifest) Allows(extensionID string) bool {
	return slices.Contains(m.AllowedOrigins, origin(extensionID))
}

// JSON is the manifest as a file.
func (m Manifest) JSON() []byte {
	text, _ := json.MarshalIndent(m, "", "  ") // Strings always marshal.
	return append(text, '\n')
}

func origin(extensionID string) string { return "chrome-extension://" + extensionID + "/" }
