// Package doctext words a document's content for a result. Its texts are the document's own until the caller defuses them.
package doctext

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/pagetext"
	"yandex-browser-mcp/internal/document"
)

// File is a document's bytes, with the name and content type that came with them, if any.
type File struct {
	Data       []byte
	Name, Type string
}

// Kind is what the file turns out to be.
func (f File) Kind() document.Kind { return document.KindOf(f.Data, f.Type, f.Name) }

// Content is a document that has been read whole.
type Content struct {
	Text string
	// Rows are those of the last sheet that was read.
	Rows [][]string
	// About is what to say of it beside its kind. It is harmless.
	About string
}

// Read reads any file but a PDF. The format csv is for a table alone, and sheets chooses among a workbook's.
func (f File) Read(ctx context.Context, format string, sheets Range) (Content, error) {
	kind := f.Kind()
	if format == "xlsx" {
		format = "csv"
	}
	switch isPage := kind == document.KindHTML; {
	case kind.Refusal() != nil:
		return Content{}, kind.Refusal()
	case kind.HasSheets() || format == "csv" && (isPage || kind == document.KindText) ||
		isPage && format != "html" && document.CalledWorkbook(f.Type, f.Name):
		return f.readSheets(ctx, format, sheets)
	case format == "csv":
		return Content{}, NotATable(kind)
	case sheets != Range{}:
		return Content{}, broker.Errorf(broker.BadArgument, "pages is for a PDF or a workbook's sheets, and this is %s. Leave it out.", kind)
	case kind == document.KindDOCX:
		text, err := document.WordText(ctx, f.Data)
		return Content{Text: text}, err
	}
	text, err := document.DecodeText(f.Data)
	if kind == document.KindJSON && json.Valid(text) {
		// Servers often escape every Cyrillic letter, which costs several tokens each.
		return Content{Text: pagetext.JSON(text)}, err
	}
	return Content{Text: string(text)}, err
}

// NotATable refuses csv and xlsx for a document of another kind.
func NotATable(kind document.Kind) error {
	return broker.Errorf(broker.BadArgument, "a %s file cannot be written as a table. Read it as text, or save it with format original.", kind)
}

// AsksForLogin reports whether a web page has a field for a password or an account's name.
func AsksForLogin(page []byte) bool {
	for tokens := html.NewTokenizer(bytes.NewReader(page)); tokens.Next() != html.ErrorToken; {
		if token := tokens.Token(); token.Data == "input" && slices.ContainsFunc(token.Attr, func(a html.Attribute) bool {
			return a.Key == "type" && strings.EqualFold(a.Val, "password") || a.Key == "autocomplete" && strings.Contains(a.Val, "username")
		}) {
			return true
		}
	}
	return false
}

// Count writes a number with its noun.
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
