package e2e

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/e2e/harness"
)

const smallResult = 2000

var lastCursor = regexp.MustCompile(`(?:\n… cut to fit\.[^\n]*)?\nmore: cursor="([^"]+)"$`)

// joinParts follows a result's cursors with the tool, taking turns among the clients. It returns
// the text below the first line, or the JSON, and the size of the largest part.
func joinParts(t *testing.T, part harness.Result, tool string, clients ...*harness.Client) (whole string, largest int) {
	t.Helper()
	for turn := 0; ; turn++ {
		largest = max(largest, len(part.Text))
		text := lastCursor.ReplaceAllString(part.Text, "")
		if tool != "browser_evaluate" {
			heading, below, _ := strings.Cut(text, "\n")
			if text = below; turn > 0 && !strings.HasSuffix(heading, "mid-line") {
				text = "\n" + text
			}
		} else if text != part.Blocks[0] {
			t.Fatalf("the first block is not the JSON alone: %q", part.Blocks)
		}
		whole += text
		cursor := lastCursor.FindStringSubmatch(part.Text)
		if cursor == nil {
			return whole, largest
		}
		var err error
		if part, err = clients[turn%len(clients)].Do(t.Context(), tool, harness.Args{"cursor": cursor[1]}); err != nil || part.IsError {
			t.Fatalf("part %d: %v %s", turn+2, err, part.Text)
		}
	}
}

func TestMaxBytesBoundsEveryResultAndLosesNothing(t *testing.T) {
	w := harness.New(t)
	var page strings.Builder
	for row := range 500 {
		fmt.Fprintf(&page, "<p>Строка %d: счёт оплачен 😀 %s</p>", row, strings.Repeat("ж", row%40))
	}
	tab := w.OpenHTML(page.String() + "<p>" + strings.Repeat("долгая строка ", 2000) + `</p><button onclick="window.clicks = (window.clicks || 0) + 1">Да</button>`)
	flag := fmt.Sprintf("--max-bytes=%d", smallResult)
	free, bounded, another := w.Agent(), w.NewClient(flag), w.NewClient(flag)
	free.Call("browser_snapshot", harness.Args{"tabId": tab.ID, "maxChars": broker.MaxMaxChars}) // It gives out the refs.

	reading := harness.Args{"tool": "browser_read", "args": harness.Args{"target": "body", "maxChars": broker.MaxMaxChars}}
	failing := harness.Args{"tool": "browser_evaluate", "args": harness.Args{"expression": "throw 'stop'"}}
	for name, c := range map[string]struct {
		tool, next string
		args       harness.Args
		fails      bool
	}{
		"a snapshot":     {"browser_snapshot", "browser_snapshot", harness.Args{}, false},
		"a reading":      {"browser_read", "browser_read", harness.Args{}, false},
		"JSON":           {"browser_evaluate", "browser_evaluate", harness.Args{"expression": "document.body.innerText"}, false},
		"a batch":        {"browser_batch", "browser_read", harness.Args{"steps": []any{reading, reading}}, false},
		"a failed batch": {"browser_batch", "browser_read", harness.Args{"steps": []any{reading, failing}}, true},
	} {
		c.args["tabId"] = tab.ID
		want, _ := joinParts(t, free.Try(c.tool, c.args), c.next, free)
		first := bounded.Try(c.tool, c.args)
		got, largest := joinParts(t, first, c.next, another, bounded)
		if got != want || largest > smallResult || len(got) < 20*smallResult || first.IsError != c.fails {
			t.Errorf("%s: %d bytes in parts of up to %d, want the same %d; error: %t", name, len(got), largest, len(want), first.IsError)
		}
	}

	// A model may send the cursor with the call that it came from.
	steps := []any{harness.Args{"tool": "browser_click", "args": harness.Args{"target": "text=Да"}}, reading}
	first := bounded.Call("browser_batch", harness.Args{"tabId": tab.ID, "steps": steps})
	harness.Contains(t, first, "give this cursor to browser_read")
	harness.Contains(t, bounded.Call("browser_batch", harness.Args{"tabId": tab.ID, "steps": steps, "cursor": lastCursor.FindStringSubmatch(first)[1]}), "continued\n")
	tab.Expect("window.clicks", 1)
	bounded.Fail(broker.BadArgument, "browser_read", harness.Args{"cursor": "rest-nothing1-5"})
}
