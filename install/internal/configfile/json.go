package configfile

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// JSON is JSON that may have comments and trailing commas.
type JSON struct{}

func (JSON) decode(text string) (map[string]any, error) {
	root, _, err := parseJSON(text)
	if err != nil {
		return nil, err
	}
	root.Standardize()
	decoder := json.NewDecoder(strings.NewReader(root.String()))
	decoder.UseNumber()
	var tree map[string]any
	return tree, decoder.Decode(&tree)
}

// parseJSON treats a file of only blank lines and comments as an empty object.
func parseJSON(text string) (hujson.Value, *hujson.Object, error) {
	root, err := hujson.Parse([]byte(text))
	if err != nil {
		blank, blankErr := hujson.Parse([]byte(text + "{}" + lineEnd(text)))
		if blankErr != nil {
			return root, nil, errors.New(strings.TrimPrefix(err.Error(), "hujson: "))
		}
		root = blank
	}
	object, ok := root.Value.(*hujson.Object)
	if !ok {
		return root, nil, errors.New("line 1: the file must hold an object in { }")
	}
	return root, object, nil
}

// memberIndex finds the last member of that name, which is the one that clients read.
func memberIndex(object *hujson.Object, name string) int {
	for i, member := range slices.Backward(object.Members) {
		if literal, ok := member.Name.Value.(hujson.Literal); ok && literal.String() == name {
			return i
		}
	}
	return -1
}

func (JSON) set(text string, path []string, value any) (string, error) {
	root, object, err := parseJSON(text)
	if err != nil {
		return "", err
	}
	text = root.String()
	style := jsonStyle{lineEnd: lineEnd(text), step: "  "}
	if len(object.Members) > 0 {
		style.step = indentAt(text, object.Members[0].Name.StartOffset)
	}
	for depth, name := range path {
		index := memberIndex(object, name)
		if index < 0 {
			index = style.addMember(object, name, text)
		} else {
			style.indent = indentAt(text, object.Members[index].Name.StartOffset)
		}
		member := &object.Members[index].Value
		if inner, ok := member.Value.(*hujson.Object); ok && depth < len(path)-1 {
			object = inner
			continue
		}
		for _, outer := range slices.Backward(path[depth+1:]) {
			value = map[string]any{outer: value}
		}
		member.Value, err = style.render(value)
		break
	}
	return root.String(), err
}

// jsonStyle is how the file lays out the member that is being written.
type jsonStyle struct {
	lineEnd, indent string
	// step is one level of indentation. It is empty where members share a line.
	step string
}

func (s *jsonStyle) addMember(object *hujson.Object, name, text string) int {
	comments, closing := cutLastLine(string(object.AfterExtra))
	member := hujson.ObjectMember{
		Name:  hujson.Value{Value: hujson.String(name)},
		Value: hujson.Value{BeforeExtra: hujson.Extra(" "), Value: hujson.Literal("null")},
	}
	before := " "
	if count := len(object.Members); count > 0 {
		last := object.Members[count-1]
		if last.Value.AfterExtra != nil {
			member.Value.AfterExtra = hujson.Extra{} // The file has trailing commas.
		}
		if _, lastLine := cutLastLine(string(last.Name.BeforeExtra)); lastLine != "" || comments != "" {
			s.indent = indentAt(text, last.Name.StartOffset)
			before = s.lineEnd + s.indent
		} else {
			s.step = ""
		}
	} else if s.step != "" || comments != "" {
		if closing == "" {
			closing = s.lineEnd + s.indent
		}
		s.indent += s.step
		before = s.lineEnd + s.indent
	}
	member.Name.BeforeExtra, object.AfterExtra = hujson.Extra(comments+before), hujson.Extra(closing)
	object.Members = append(object.Members, member)
	return len(object.Members) - 1
}

func (s *jsonStyle) render(value any) (hujson.ValueTrimmed, error) {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if s.step != "" {
		encoder.SetIndent(s.indent, s.step)
	}
	if err := encoder.Encode(value); err != nil {
		return nil, err
	}
	parsed, err := hujson.Parse([]byte(strings.ReplaceAll(text.String(), "\n", s.lineEnd)))
	return parsed.Value, err
}

// cutLastLine splits the space between two tokens before its last line end. If that lies
// inside a block comment, or there is none, all but trailing blanks counts as comments.
func cutLastLine(extra string) (comments, lastLine string) {
	cut := strings.LastIndexByte(extra, '\n')
	if cut < 0 || strings.TrimSpace(extra[cut:]) != "" {
		return strings.TrimRight(extra, " \t"), ""
	}
	comments = strings.TrimSuffix(extra[:cut], "\r")
	return comments, extra[len(comments):]
}

// findMember is for a path that is known to exist.
func findMember(object *hujson.Object, path []string) (parent *hujson.Object, index int) {
	for _, name := range path[:len(path)-1] {
		object, _ = object.Members[memberIndex(object, name)].Value.Value.(*hujson.Object)
	}
	return object, memberIndex(object, path[len(path)-1])
}

func (JSON) rename(text string, path []string, name string) (string, error) {
	root, object, err := parseJSON(text)
	if err != nil {
		return "", err
	}
	object, index := findMember(object, path)
	object.Members[index].Name.Value = hujson.String(name)
	return root.String(), nil
}

func (JSON) remove(text string, path []string) (string, error) {
	root, object, err := parseJSON(text)
	if err != nil {
		return "", err
	}
	object, index := findMember(object, path)
	removed := object.Members[index]
	object.Members = slices.Delete(object.Members, index, index+1)

	following := &object.AfterExtra
	switch {
	case index < len(object.Members):
		following = &object.Members[index].Name.BeforeExtra
	case index > 0 && removed.Value.AfterExtra == nil:
		last := &object.Members[index-1].Value
		removed.Name.BeforeExtra, last.AfterExtra = slices.Concat(last.AfterExtra, removed.Name.BeforeExtra), nil
	case index > 0:
		last := &object.Members[index-1].Value
		last.AfterExtra = append(hujson.Extra{}, last.AfterExtra...) // Its comma becomes the trailing one.
	}
	comments, lastLine := cutLastLine(string(removed.Name.BeforeExtra))
	if next := strings.TrimLeft(string(*following), " \t\r"); comments != "" && !strings.HasPrefix(next, "\n") {
		comments += lastLine // A line comment needs its line end.
	}
	*following = append(hujson.Extra(comments), *following...)
	return root.String(), nil
}

// HasTrailingComma reports whether a JSON file has a comma before a closing bracket.
func HasTrailingComma(content []byte) bool {
	root, err := hujson.Parse([]byte(strings.TrimPrefix(string(content), byteOrderMark) + "\n"))
	if err != nil {
		return false
	}
	for value := range root.All() {
		switch inner := value.Value.(type) {
		case *hujson.Object:
			if count := len(inner.Members); count > 0 && inner.Members[count-1].Value.AfterExtra != nil {
				return true
			}
		case *hujson.Array:
			if count := len(inner.Elements); count > 0 && inner.Elements[count-1].AfterExtra != nil {
				return true
			}
		}
	}
	return false
}
