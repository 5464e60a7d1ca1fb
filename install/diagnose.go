package install

import (
	"context"

	"yandex-browser-mcp/internal/home"
)

// Diagnose says in one line why no browser is connected, and what to do about it.
func Diagnose(_ context.Context, dir home.Dir, _ string) string {
	if !exists(dir.InstallRecord()) {
		return "The browser's side is not installed. Run `yandex-browser-mcp install`."
	}
	return "Start the browser and check that the extension is on, or run `yandex-browser-mcp doctor`."
}
