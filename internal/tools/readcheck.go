package tools

import (
	"yandex-browser-mcp/internal/document"
)

// checkRead refuses a browser_read whose arguments belong to different kinds of reading.
func checkRead(args Args) error {
	formatFromPath(args, map[string]string{".csv": "csv", ".html": "html", ".htm": "html", ".txt": "text", ".xlsx": "xlsx"})
	// Whether a tab shows a document, only the host can tell.
	if document.IsOnlyCopied(args.Text("path")) && !args.Has("format") && len(args.given("url", "file", "pages", "next")) > 0 {
		args["format"] = "original"
	}
	if args.Has("cursor") {
		return nil
	}
	for _, exclusive := range [][]string{{"url", "file", "target"}, {"url", "file", "next", "scroll"}, {"pages", "next", "scroll"}, {"pages", "compare"}} {
		if err := args.atMostOne(exclusive...); err != nil {
			return err
		}
	}
	switch format := args.Text("format"); {
	case (format == "xlsx" || format == "original") && !args.Has("path"):
		return badArgument("format %s cannot be shown. Give a path to save it to.", format)
	case format == "original" && args.Has("pages"):
		return badArgument("format original is the whole file. Leave out pages.")
	case (format == "original" || format == "html") && args.Has("next"):
		return badArgument("next collects rows, which format %s cannot hold. Use csv, xlsx, markdown or text.", format)
	case args.Has("key") && !args.Has("compare"):
		return badArgument("key pairs the rows of two tables. Give compare too.")
	case (format == "original" || format == "html") && args.Has("compare"):
		return badArgument("compare gives rows, which format %s cannot hold. Use csv, xlsx, markdown or text.", format)
	case args.Has("maxPages") && !args.Has("next"):
		return badArgument("maxPages limits next. Give next too, or pages for a PDF.")
	}
	return nil
}
