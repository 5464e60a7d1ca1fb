package mcpstdio

import (
	"fmt"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"yandex-browser-mcp/broker"
)

func TestResultForms(t *testing.T) {
	const steps = `{"steps":[{"tool":"browser_click","args":{"target":"e1"}},` +
		`{"tool":"browser_evaluate","args":{"expression":"1"}},{"tool":"browser_screenshot"}]}`
	clicked := broker.Result{TabID: 4, Summary: "clicked", Body: "changed:\n+ saved"}
	picture := broker.Result{TabID: 4, Summary: "viewport", Image: &broker.Blob{MIMEType: "image/png", Data: []byte("pixels")}}
	for _, row := range []struct {
		name, tool, args string
		result           broker.Result
		err              error
		want             string
	}{
		{"a cut text", "snapshot", `{}`, broker.Result{TabID: 4, Summary: `"Клиент"`, Body: "a\nb", Cursor: "c1"}, nil,
			"tab 4 \"Клиент\"\na\nb\nmore: cursor=\"c1\""},
		{"JSON stands alone", "evaluate", `{"expression":"x"}`, broker.Result{TabID: 4, Body: `"ab`, Cursor: "c1"}, nil,
			`"ab | more: cursor="c1"`},
		{"an image", "screenshot", `{}`, picture, nil, "tab 4 viewport | image/png pixels"},
		{"an error", "click", `{"target":"e1"}`, broker.Result{TabID: 4}, broker.Errorf(broker.StaleRef, "gone."), "error stale_ref: gone."},
		{"an error after some work", "click", `{"target":"e1"}`, clicked, broker.Errorf(broker.Timeout, "slow."),
			"error timeout: slow.\ntab 4 clicked\nchanged:\n+ saved"},
		{"a batch", "batch", steps, broker.Result{TabID: 4, Steps: []broker.Result{clicked, {Body: "1"}, picture}}, nil,
			"tab 4 ran 3 of 3 steps\nstep 1: clicked\nchanged:\n+ saved\nstep 2: 1\nstep 3: viewport | image/png pixels"},
		{"a batch that stops", "batch", steps, broker.Result{TabID: 4, Steps: []broker.Result{clicked}}, broker.Errorf(broker.PageError, "threw."),
			"error page_error: step 2 (browser_evaluate) failed: threw.\ntab 4 ran 1 of 3 steps\nstep 1: clicked\nchanged:\n+ saved"},
		{"a batch that cannot start", "batch", steps, broker.Result{}, broker.Errorf(broker.NoTab, "closed."), "error no_tab: closed.\nNo step ran."},
		{"a batch whose host is lost", "batch", steps, broker.Result{}, broker.Errorf(broker.Detached, "lost."),
			"error detached: lost.\nIt is not known which steps ran."},
	} {
		t.Run(row.name, func(t *testing.T) {
			options := newOptions(t)
			startHost(t, options, "yandex-1", always(row.result, row.err))
			result := connect(t, options).result(row.tool, row.args)
			var blocks []string
			for _, block := range result.Content {
				switch block := block.(type) {
				case *mcp.TextContent:
					blocks = append(blocks, block.Text)
				case *mcp.ImageContent:
					blocks = append(blocks, fmt.Sprintf("%s %s", block.MIMEType, block.Data))
				}
			}
			got := strings.Join(blocks, " | ")
			if result.IsError {
				got = "error " + got
			}
			wantEqual(t, got, row.want)
			wantEqual(t, result.StructuredContent, nil)
		})
	}
}
