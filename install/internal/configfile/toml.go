package configfile

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"yandex-browser-mcp/internal/lazy"
)

// TOML is TOML, with its three spellings of a table: a header, dotted keys and braces.
type TOML struct{}

func (TOML) decode(text string) (map[string]any, error) {
	tree := map[string]any{}
	err := toml.Unmarshal([]byte(text), &tree)
	if located, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, column := located.Position()
		return nil, fmt.Errorf("line %d, column %d: %s", line, column, strings.TrimPrefix(err.Error(), "toml: "))
	}
	return tree, err
}

// statement is a table header or a key with its value, and where it stands in the text.
type statement struct {
	path []string
	// depth is how much of path comes from the header or braces around it.
	depth             int
	start, value, end int
	header            bool
	// braced is true inside an inline table; opens is true if the value is one.
	braced, opens bool
}

func statements(text string) []statement {
	var parser unstable.Parser
	parser.Reset([]byte(text))
	var found []statement
	var table []string
	for parser.NextExpression() {
		node := parser.Expression()
		if node.Kind == unstable.KeyValue {
			found = append(found, keyValues(text, node, table, false)...)
			continue
		}
		header := keyOf(node, nil)
		header.header, table = true, header.path
		found = append(found, header)
	}
	return found
}

func keyOf(node *unstable.Node, table []string) statement {
	found := statement{path: slices.Clone(table), depth: len(table)}
	for parts := node.Key(); parts.Next(); {
		part := parts.Node()
		if len(found.path) == found.depth {
			found.start = int(part.Raw.Offset)
		}
		found.path = append(found.path, string(part.Data))
		found.end = int(part.Raw.Offset + part.Raw.Length)
	}
	return found
}

func keyValues(text string, node *unstable.Node, table []string, braced bool) []statement {
	pair := keyOf(node, table)
	pair.value = len(text) - len(strings.TrimLeft(text[pair.end:], " \t="))
	pair.end = int(node.Raw.Offset + node.Raw.Length)
	pair.braced, pair.opens = braced, node.Value().Kind == unstable.InlineTable
	found := []statement{pair}
	for children := node.Value().Children(); pair.opens && children.Next(); {
		found = append(found, keyValues(text, children.Node(), pair.path, true)...)
	}
	return found
}

func (TOML) set(text string, path []string, value any) (string, error) {
	literal, err := tomlValue(value)
	if err != nil {
		return "", err
	}
	all, parent, newline := statements(text), path[:len(path)-1], lineEnd(text)
	pair := func(depth int) string { return tomlKey(path[depth:]) + " = " + literal }
	insert := func(at int, addition string) (string, error) { return text[:at] + addition + text[at:], nil }

	for _, s := range all {
		if !s.header && slices.Equal(s.path, path) {
			return text[:s.value] + literal + text[s.end:], nil
		}
	}
	// The key goes last into the innermost table that is written out and can take it.
	for depth := len(parent); depth >= 0; depth-- {
		for _, s := range slices.Backward(all) {
			inside := !s.header && s.depth == depth && hasPrefix(s.path, parent[:depth])
			switch {
			case inside && s.braced:
				return insert(s.end, ", "+pair(depth))
			case inside && hasPrefix(s.path, parent):
				return insert(nextLine(text, s.end), indentAt(text, s.start)+pair(depth)+newline)
			case s.opens && slices.Equal(s.path, parent[:depth]):
				return insert(s.value+1, " "+pair(depth)+" ")
			case s.header && slices.Equal(s.path, parent):
				return insert(nextLine(text, s.end), pair(depth)+newline)
			}
		}
	}
	if text != "" {
		text += newline
	}
	return text + "[" + tomlKey(parent) + "]" + newline + pair(len(parent)) + newline, nil
}

func (TOML) remove(text string, path []string) (string, error) {
	for {
		all := statements(text)
		index := slices.IndexFunc(all, func(s statement) bool { return hasPrefix(s.path, path) })
		if index < 0 {
			return text, nil
		}
		// A header goes only after its keys, or they would fall into the table above.
		for all[index].header && index+1 < len(all) && hasPrefix(all[index+1].path, path) {
			index++
		}
		text = cut(text, all[index])
	}
}

func cut(text string, s statement) string {
	if s.braced {
		before, after := text[:s.start], text[s.end:]
		if rest, ok := strings.CutPrefix(strings.TrimLeft(after, " \t"), ","); ok {
			return before + strings.TrimLeft(rest, " \t")
		}
		return strings.TrimSuffix(strings.TrimRight(before, " \t"), ",") + after
	}
	before := text[:lineStart(text, s.start)]
	if shorter := strings.TrimSuffix(strings.TrimSuffix(before, "\n"), "\r"); s.header && strings.HasSuffix(shorter, "\n") {
		before = shorter // The blank line above a header goes with it.
	}
	return before + text[nextLine(text, s.end):]
}

func nextLine(text string, offset int) int {
	return offset + strings.IndexByte(text[offset:], '\n') + 1
}

var bareKey = lazy.Regexp(`^[A-Za-z0-9_-]+$`)

func tomlKey(path []string) string {
	parts := slices.Clone(path)
	for i, part := range parts {
		if !bareKey().MatchString(part) {
			parts[i], _ = tomlValue(part) // A string always marshals.
		}
	}
	return strings.Join(parts, ".")
}

func tomlValue(value any) (string, error) {
	line, err := toml.Marshal(map[string]any{"v": value})
	return strings.TrimSpace(strings.TrimPrefix(string(line), "v = ")), err
}
