//go:build listing

package listing

import (
	"bytes"
	"encoding/base64"
	"image/png"
	"os"
	"path/filepath"
	"testing"

	"yandex-browser-mcp/e2e/harness"
)

type size struct{ Width, Height int }

// The sizes that the Chrome Web Store takes.
var (
	screenshot = size{1280, 800}
	tile       = size{440, 280}
	icon       = size{128, 128}
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func capture(t *testing.T, tab *harness.Tab, want size) []byte {
	t.Helper()
	tab.CDP("Page.bringToFront", nil, nil)
	tab.CDP("Emulation.setScrollbarsHidden", args{"hidden": true}, nil)
	tab.CDP("Emulation.setDeviceMetricsOverride", args{"width": want.Width, "height": want.Height, "deviceScaleFactor": 1, "mobile": false}, nil)
	var shot struct{ Data []byte }
	tab.CDP("Page.captureScreenshot", nil, &shot)
	got, err := png.DecodeConfig(bytes.NewReader(shot.Data))
	must(t, err)
	if (size{got.Width, got.Height}) != want {
		t.Fatalf("the picture is %dx%d, want %v", got.Width, got.Height, want)
	}
	return shot.Data
}

// compose draws HTML. What that leaves bare is transparent.
func compose(t *testing.T, w *harness.World, want size, html string) []byte {
	t.Helper()
	tab := w.OpenHTML(`<body style="margin: 0">` + html)
	tab.CDP("Emulation.setDefaultBackgroundColorOverride", args{"color": args{"r": 0, "g": 0, "b": 0, "a": 0}}, nil)
	return capture(t, tab, want)
}

func dataURL(kind string, content []byte) string {
	return "data:" + kind + ";base64," + base64.StdEncoding.EncodeToString(content)
}

// save encodes the picture again, which drops the alpha channel of an opaque one: the store refuses it in a screenshot.
func save(t *testing.T, name string, content []byte) {
	t.Helper()
	picture, err := png.Decode(bytes.NewReader(content))
	must(t, err)
	var encoded bytes.Buffer
	must(t, png.Encode(&encoded, picture))
	dir := filepath.Join(harness.Root(), "artifacts", "store")
	must(t, os.MkdirAll(dir, 0o755))
	must(t, os.WriteFile(filepath.Join(dir, name+".png"), encoded.Bytes(), 0o644))
}
