package mcpstdio

import (
	"errors"
	"io/fs"
	"os"

	"yandex-browser-mcp/broker"
)

// checkRead refuses a browser_read whose arguments belong to different kinds of reading.
func checkRead(args arguments) error {
	formatFromPath(args, map[string]string{
		".csv": "csv", ".html": "html", ".htm": "html", ".txt": "text", ".xlsx": "xlsx",
		".pdf": "original", ".docx": "original", ".xls": "original", ".doc": "original", ".zip": "original",
	})
	if args.has("cursor") {
		return nil
	}
	for _, exclusive := range [][]string{{"url", "file", "target"}, {"url", "file", "next", "scroll"}, {"pages", "next", "scroll"}} {
		if err := args.atMostOne(exclusive...); err != nil {
			return err
		}
	}
	switch format := args.text("format"); {
	case (format == "xlsx" || format == "original") && !args.has("path"):
		return badArgument("format %s cannot be shown. Give a path to save it to.", format)
	case format == "original" && args.has("pages"):
		return badArgument("format original is the whole file. Leave out pages.")
	case (format == "original" || format == "html") && args.has("next"):
		return badArgument("next collects rows, which format %s cannot hold. Use csv, xlsx, markdown or text.", format)
	case args.has("maxPages") && !args.has("next"):
		return badArgument("maxPages limits next. Give next too, or pages for a PDF.")
	}
	return nil
}

// readable returns the real path of a file that may be read.
func (r *fileRules) readable(given string) (string, error) {
	path, err := r.allowed(given)
	if err != nil {
		return "", err
	}
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return "", broker.Errorf(broker.NotFound, "there is no file %q. Check the path.", path)
	case err != nil:
		return "", unusablePath(given, err)
	case !info.Mode().IsRegular():
		return "", badArgument("%q is not a file. Give a file's name.", path)
	}
	return path, nil
}
