// Package acting tests the tools that change a page or a tab, and asks the page what happened.
package acting

import (
	"bytes"
	"fmt"
	"html"
	"image"
	_ "image/jpeg"
	_ "image/png"
	"net/http"
	"regexp"
	"strings"
	"sync"
	"testing"

	"yandex-browser-mcp/e2e/harness"
)

func TestMain(m *testing.M) { harness.MainWithOneRenderer(m) }

type (
	args = harness.Args
	list = []any
)

// recorder notes clicks in the top page's `hits` as the id under the pointer, from frames too,
// and every input event in its own frame's `events`.
const recorder = `<script>
	window.hits = [];
	window.events = [];
	addEventListener("message", (event) => hits.push(event.data));
	addEventListener("click", (event) => {
		const hit = (event.composedPath().find((node) => node.id)?.id ?? "page") + (event.isTrusted ? "" : " untrusted");
		if (window === top) hits.push(hit); else top.postMessage(hit, "*");
	}, true);
	for (const type of ["mousedown", "mouseup", "click", "dblclick", "auxclick", "contextmenu", "keydown", "input", "change", "paste"]) {
		addEventListener(type, (event) => events.push(event), true);
	}
	window.seen = (type, ...fields) => events.filter((event) => event.type === type).map((event) => fields.map((field) => event[field]).join(" "));
</script>`

func open(t *testing.T, body string) (*harness.World, *harness.Tab) {
	t.Helper()
	w := harness.New(t)
	return w, w.OpenHTML(recorder + body)
}

func expectHits(tab *harness.Tab, ids ...string) {
	tab.WaitFor(fmt.Sprintf("hits.length >= %d", len(ids)))
	tab.Expect("hits", append([]string{}, ids...))
}

func iframe(url, style string) string {
	return `<iframe src="` + html.EscapeString(url) + `" style="` + style + `"></iframe>`
}

func step(tool string, arguments args) args { return args{"tool": tool, "args": arguments} }

// fields pairs targets with values.
func fields(pairs ...string) args {
	var all list
	for i := 0; i < len(pairs); i += 2 {
		all = append(all, args{"target": pairs[i], "value": pairs[i+1]})
	}
	return args{"fields": all}
}

// hold serves a path that answers only once it is released, or never.
func hold(t *testing.T, w *harness.World, path string) (arrived <-chan struct{}, release func()) {
	came, released := make(chan struct{}), make(chan struct{})
	announce := sync.OnceFunc(func() { close(came) })
	release = sync.OnceFunc(func() { close(released) })
	t.Cleanup(release)
	w.Site.HandleFunc(path, func(_ http.ResponseWriter, request *http.Request) {
		announce()
		select {
		case <-released:
		case <-request.Context().Done():
		}
	})
	return came, release
}

var refForm = regexp.MustCompile(`\[(e\d\w*)\]`)

// refAt returns the first ref at or after a text.
func refAt(t *testing.T, text, from string) string {
	t.Helper()
	_, rest, _ := strings.Cut(text, from)
	match := refForm.FindStringSubmatch(rest)
	if match == nil {
		t.Fatalf("no ref after %q in:\n%s", from, text)
	}
	return match[1]
}

// lineOf returns the rest of the result's line that starts with prefix.
func lineOf(t *testing.T, text, prefix string) string {
	t.Helper()
	_, rest, found := strings.Cut("\n"+text, "\n"+prefix)
	if !found {
		t.Fatalf("no line starts with %q in:\n%s", prefix, text)
	}
	rest, _, _ = strings.Cut(rest, "\n")
	return rest
}

// findRed returns the middle of what is pure red in a screenshot, as a model would aim at it.
func findRed(t *testing.T, tab *harness.Tab) args {
	t.Helper()
	result := tab.Try("browser_screenshot", nil)
	if result.Image == nil {
		t.Fatal("no image")
	}
	picture, _, err := image.Decode(bytes.NewReader(result.Image.Data))
	if err != nil {
		t.Fatal(err)
	}
	var red image.Rectangle
	for y := range picture.Bounds().Dy() {
		for x := range picture.Bounds().Dx() {
			if r, g, b, _ := picture.At(x, y).RGBA(); r > 0xf000 && g < 0x1800 && b < 0x1800 {
				red = red.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	if red.Empty() {
		t.Fatal("nothing is red in the screenshot")
	}
	return args{"x": (red.Min.X + red.Max.X) / 2, "y": (red.Min.Y + red.Max.Y) / 2}
}

func inWorker(t *testing.T, w *harness.World, expression string, arguments ...any) (value any) {
	t.Helper()
	if err := w.Browser.InWorker(fmt.Sprintf(expression, arguments...), &value); err != nil {
		t.Fatal(err)
	}
	return value
}

func expectActive(t *testing.T, w *harness.World, tabID int, want bool) {
	t.Helper()
	if got := inWorker(t, w, "chrome.tabs.get(%d).then((tab) => tab.active)", tabID); got != want {
		t.Errorf("tab %d: active is %v, want %t", tabID, got, want)
	}
}
