package tools

import (
	"path/filepath"
	"strings"

	"yandex-browser-mcp/broker"
)

func readingTools() Set {
	return Set{
		{
			request: broker.Snapshot{},
			description: "Read the page's text and controls, each control with a ref like [e12] to use as a target. " +
				"target narrows it to one element. If cut, pass the cursor to continue.",
			params: []param{
				text("target"),
				choice("mode", "all", "controls", "viewport", "changes").about("changes: what no answer has shown"),
				flag("selectors").about("Add CSS"),
				maxCharsParam().about("Default 20000"), text("cursor"), tabParam(),
			},
		},
		{
			request:     broker.Find{},
			description: "Search the whole page for query. Returns matching lines with their row and refs: cheaper than a snapshot.",
			params:      []param{text("query").required(), flag("regex"), maxCharsParam(), text("cursor"), tabParam()},
		},
		{
			request: broker.Read{},
			description: "Get the content of the page, target or PDF without controls; csv and xlsx are for a table. " +
				"url (with the tab's login) or file reads a PDF, XLSX, DOCX or text. path saves it.",
			params: []param{
				text("target"), choice("format", "markdown", "text", "csv", "html", "xlsx", "original"),
				flag("scroll").about("Collect all rows of a lazy or virtual list"),
				text("next").about("Target that turns the page: collects all rows"), integer("maxPages", 1, 100_000),
				text("url"), text("file"), text("pages").about("3-5"),
				text("compare").about("Table file: gives only the differences, by the column key"), text("key"),
				text("path"), flag("overwrite"), maxCharsParam(), text("cursor"), tabParam(),
			},
			check: checkRead,
		},
		{
			request:     broker.Screenshot{},
			description: "Capture the viewport, a target or the full page. Viewport pixels are click coordinates. path saves it to a file; pdf needs path.",
			params: []param{
				text("target"), flag("fullPage"), flag("annotate").about("Draw refs"), integer("page", 1, 100_000).about("Of a PDF"),
				choice("format", "png", "jpeg", "pdf"), text("path"), flag("overwrite"), text("cursor"), tabParam(),
			},
			check: checkScreenshot,
		},
		{
			request:     broker.Logs{},
			description: "List the tab's console messages or network requests since you first used it. requestId gives one request's headers and body.",
			params: []param{
				choice("kind", "console", "network"), text("query"), flag("failed"), text("requestId"),
				maxCharsParam(), text("cursor"), tabParam(),
			},
		},
		{
			request: broker.Wait{},
			description: "Wait for one of: text appears, gone text disappears, url contains, change (returns what is new, e.g. chat messages), " +
				"download (returns its path), ms. target narrows it, or alone waits for that element.",
			params: []param{
				text("text"), text("gone"), text("url"), flag("change"), flag("download"), integer("ms", 1, longestPauseMs), text("target"),
				timeoutParam().about("Default 30000, max 50000"), maxCharsParam(), text("cursor"), tabParam(),
			},
			check: checkWait,
		},
	}
}

// formatFromPath keeps a PNG out of report.pdf when the format was left out.
func formatFromPath(args Args, formats map[string]string) {
	if format, ok := formats[strings.ToLower(filepath.Ext(args.Text("path")))]; ok && !args.Has("format") {
		args["format"] = format
	}
}

func checkScreenshot(args Args) error {
	formatFromPath(args, map[string]string{".jpg": "jpeg", ".jpeg": "jpeg", ".pdf": "pdf"})
	if args.Text("format") == "pdf" && !args.Has("path") {
		return badArgument("a pdf cannot be shown. Give a path to save it to.")
	}
	if format := args.Text("format"); args.Has("page") && (format != "" && format != "png" || len(args.given("fullPage", "annotate")) > 0) {
		return badArgument("a PDF's page comes as a plain PNG. Leave out format, fullPage and annotate.")
	}
	return args.atMostOne("target", "fullPage")
}

// longestPauseMs leaves a pause room within a wait's default time.
const longestPauseMs = 25_000

func checkWait(args Args) error {
	if args.Text("gone") == "false" {
		delete(args, "gone")
	}
	if args.Text("gone") == "true" && !args.Has("target") {
		return badArgument("gone does not say what must go. Give it the text, or add a target.")
	}
	conditions := []string{"text", "gone", "url", "change", "download", "ms"}
	if len(args.given(conditions...)) == 0 && !args.Has("target") {
		return badArgument("nothing to wait for. Give one of text, gone, url, change, download, ms or target.")
	}
	if err := args.atMostOne("ms", "target"); err != nil {
		return err
	}
	return args.atMostOne(conditions...)
}
