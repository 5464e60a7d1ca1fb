package reading

import (
	"testing"

	"yandex-browser-mcp/e2e/harness"
)

// An agent pays for every byte of every look. A snapshot that shrinks by much has probably lost something.
func TestSnapshotsOfFixedPagesKeepTheirSize(t *testing.T) {
	for name, page := range map[string]struct {
		open  func(*testing.T, *harness.World) *harness.Tab
		bytes int
	}{
		"article": {func(_ *testing.T, w *harness.World) *harness.Tab { return w.OpenHTML(article) }, 293},
		"table":   {func(_ *testing.T, w *harness.World) *harness.Tab { return w.OpenHTML(bigTable(500)) }, 37173},
		"todos":   {func(_ *testing.T, w *harness.World) *harness.Tab { return openTodos(w) }, 1198},
		"forms": {func(t *testing.T, w *harness.World) *harness.Tab {
			return openDashboard(t, w, "pages/forms/general.html")
		}, 4605},
		"dashboard": {func(t *testing.T, w *harness.World) *harness.Tab { return openDashboard(t, w, "index.html") }, 4195},
	} {
		t.Run(name, func(t *testing.T) {
			size := len(plain(whole(t, page.open(t, harness.New(t)), "browser_snapshot", nil)))
			// The dashboard shows the month, and fonts decide what overflows.
			if slack := page.bytes / 50; size > page.bytes+slack || size < page.bytes-slack {
				t.Errorf("the snapshot has %d bytes, and had %d", size, page.bytes)
			}
		})
	}
}
