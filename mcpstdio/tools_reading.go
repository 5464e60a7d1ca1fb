package mcpstdio

import (
	"path/filepath"
	"strings"

	"yandex-browser-mcp/broker"
)

func readingTools() toolset {
	return toolset{
		{
			request: requestOf[broker.Snapshot](),
			description: "Read the page's text and controls, each control with a ref like [e12] to use as a target. " +
				"target narrows it to one element. If cut, pass the cursor to continue.",
			effect: reads,
			params: []param{
				text("target"),
				choice("mode", "all", "controls", "viewport", "changes").about("changes: since your last snapshot"),
				flag("selectors").about("Add CSS selectors"),
				maxCharsParam().about("Default 20000"), text("cursor"), tabParam(),
			},
		},
		{
			request:     requestOf[broker.Find](),
			description: "Search the whole page for query. Returns matching lines with their row and refs: cheaper than a snapshot of a long page.",
			effect:      reads,
			params:      []param{text("query").required(), flag("regex"), maxCharsParam(), text("cursor"), tabParam()},
		},
		{
			request:     requestOf[broker.Read](),
			description: "Get the content of the page or target without controls; csv is for a table. path saves it to a file.",
			effect:      reads,
			params: []param{
				text("target"), choice("format", "markdown", "text", "csv", "html"),
				flag("scroll").about("Collect all rows of a lazy or virtual list"),
				text("path"), flag("overwrite"), maxCharsParam(), text("cursor"), tabParam(),
			},
			check: func(args arguments) error {
				formatFromPath(args, map[string]string{".csv": "csv", ".html": "html", ".htm": "html", ".txt": "text"})
				return nil
			},
		},
		{
			request:     requestOf[broker.Screenshot](),
			description: "Capture the viewport, a target or the full page. Viewport pixels are click coordinates. path saves it to a file; pdf needs path.",
			effect:      reads,
			params: []param{
				text("target"), flag("fullPage"), flag("annotate").about("Draw refs"),
				choice("format", "png", "jpeg", "pdf"), text("path"), flag("overwrite"), text("cursor"), tabParam(),
			},
			check: checkScreenshot,
		},
		{
			request:     requestOf[broker.Logs](),
			description: "List the tab's console messages or network requests since you first used it. requestId gives one request's headers and body.",
			effect:      reads,
			params: []param{
				choice("kind", "console", "network"), text("query"), text("requestId"),
				maxCharsParam(), text("cursor"), tabParam(),
			},
		},
		{
			request: requestOf[broker.Wait](),
			description: "Wait for one of: text appears, gone text disappears, url contains, change (returns what is new, e.g. chat messages), " +
				"download (returns its path). target narrows it, or alone waits for that element.",
			effect: reads,
			params: []param{
				text("text"), text("gone"), text("url"), flag("change"), flag("download"), text("target"),
				timeoutParam().about("Default 30000, max 50000"), maxCharsParam(), text("cursor"), tabParam(),
			},
			check: checkWait,
		},
	}
}

// formatFromPath keeps a PNG out of report.pdf when the format was left out.
func formatFromPath(args arguments, formats map[string]string) {
	if format, ok := formats[strings.ToLower(filepath.Ext(args.text("path")))]; ok && !args.has("format") {
		args["format"] = format
	}
}

func checkScreenshot(args arguments) error {
	formatFromPath(args, map[string]string{".jpg": "jpeg", ".jpeg": "jpeg", ".pdf": "pdf"})
	if args.text("format") == "pdf" && !args.has("path") {
		return badArgument("a pdf cannot be shown. Give a path to save it to.")
	}
	return args.atMostOne("target", "fullPage")
}

func checkWait(args arguments) error {
	conditions := []string{"text", "gone", "url", "change", "download"}
	if len(args.given(conditions...)) == 0 && !args.has("target") {
		return badArgument("nothing to wait for. Give one of text, gone, url, change, download or target.")
	}
	return args.atMostOne(conditions...)
}
