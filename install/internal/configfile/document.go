// Package configfile changes single values in JSON and TOML files that belong to someone else,
// and leaves every other byte as it was.
package configfile

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Syntax is a file's language.
type Syntax interface {
	decode(text string) (map[string]any, error)
	set(text string, path []string, value any) (string, error)
	remove(text string, path []string) (string, error)
}

const byteOrderMark = "\ufeff"

// Document is a file being edited.
type Document struct {
	syntax Syntax
	// text has no byte order mark, and always ends in a line end.
	text   string
	tree   map[string]any
	marked bool
	// addedEnd is the line end that the file itself lacks.
	addedEnd string
}

// Parse reads a file's content. An error names the cause and, if there is one, the line.
func Parse(content []byte, syntax Syntax) (*Document, error) {
	if isUTF16(content) {
		return nil, errors.New("it is saved as UTF-16, which MCP clients cannot read; save it as UTF-8")
	}
	text, marked := strings.CutPrefix(string(content), byteOrderMark)
	document := &Document{syntax: syntax, text: text, marked: marked}
	if text != "" && !strings.HasSuffix(text, "\n") {
		document.text, document.addedEnd = text+lineEnd(text), lineEnd(text)
	}
	var err error
	if document.tree, err = syntax.decode(document.text); err != nil {
		return nil, err
	}
	return document, nil
}

func isUTF16(content []byte) bool {
	return bytes.HasPrefix(content, []byte{0xff, 0xfe}) || bytes.HasPrefix(content, []byte{0xfe, 0xff}) ||
		len(content) >= 2 && (content[0] == 0) != (content[1] == 0)
}

// Bytes is the file's content.
func (d *Document) Bytes() []byte {
	text := strings.TrimSuffix(d.text, d.addedEnd)
	if d.marked {
		text = byteOrderMark + text
	}
	return []byte(text)
}

// Get returns the value at path, or nil. An object or table is a map[string]any.
func (d *Document) Get(path ...string) any {
	var value any = d.tree
	for _, key := range path {
		table, _ := value.(map[string]any)
		value = table[key]
	}
	return value
}

// Set puts a string, a number or a list of strings at path, and creates the tables above it.
func (d *Document) Set(path []string, value any) error {
	for depth := 1; depth < len(path); depth++ {
		switch d.Get(path[:depth]...).(type) {
		case nil, map[string]any:
		default:
			return fmt.Errorf("%s must hold named entries, but is a list or a single value", strings.Join(path[:depth], "."))
		}
	}
	text, err := d.syntax.set(d.text, path, value)
	if err != nil {
		return err
	}
	return d.accept(text, path, value)
}

// Remove deletes the value or table at path, if there is one.
func (d *Document) Remove(path []string) error {
	if d.Get(path...) == nil {
		return nil
	}
	text, err := d.syntax.remove(d.text, path)
	if err != nil {
		return err
	}
	return d.accept(text, path, nil)
}

// Rename gives the member of a JSON file at path a name that is free, and keeps its place, value and comments.
func (d *Document) Rename(path []string, name string) error {
	renamed := append(slices.Clone(path[:len(path)-1]), name)
	syntax, isJSON := d.syntax.(JSON)
	if !isJSON || d.Get(path...) == nil || d.Get(renamed...) != nil {
		return fmt.Errorf("%s cannot be renamed to %s", strings.Join(path, "."), name)
	}
	text, err := syntax.rename(d.text, path, name)
	if err != nil {
		return err
	}
	// A name that stands twice would come back with its earlier value, which accept sees.
	rest := Document{syntax: d.syntax, tree: without(d.tree, path)}
	if err := rest.accept(text, renamed, d.Get(path...)); err != nil {
		return err
	}
	d.text, d.tree = rest.text, rest.tree
	return nil
}

// accept reads an edit back, so that a spelling which the editor misjudged cannot damage the file.
func (d *Document) accept(text string, path []string, want any) error {
	tree, err := d.syntax.decode(text)
	edited := Document{tree: tree}
	if err != nil || fmt.Sprint(edited.Get(path...)) != fmt.Sprint(want) ||
		fmt.Sprint(without(tree, path)) != fmt.Sprint(without(d.tree, path)) {
		return fmt.Errorf("%s cannot be edited without changing something else", strings.Join(path, "."))
	}
	d.text, d.tree = text, tree
	return nil
}

// without copies a tree, less the value at path and the tables that only lead to it.
func without(tree map[string]any, path []string) map[string]any {
	rest := map[string]any{}
	for key, value := range tree {
		if key != path[0] {
			rest[key] = value
		} else if table, ok := value.(map[string]any); ok && len(path) > 1 {
			if inner := without(table, path[1:]); len(inner) > 0 {
				rest[key] = inner
			}
		}
	}
	return rest
}

func lineEnd(text string) string {
	if strings.Contains(text, "\r\n") {
		return "\r\n"
	}
	return "\n"
}

func lineStart(text string, offset int) int { return strings.LastIndexByte(text[:offset], '\n') + 1 }

func indentAt(text string, offset int) string {
	line := text[lineStart(text, offset):]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

func hasPrefix(path, prefix []string) bool {
	return len(path) >= len(prefix) && slices.Equal(path[:len(prefix)], prefix)
}
