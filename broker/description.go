package broker

import (
	"strconv"
	"strings"

	"yandex-browser-mcp/internal/lazy"
)

// Description is a target as a person says it: button "Удалить" in "Счёт 81". Its texts are never a selector or a pattern.
type Description struct {
	// Role and Name are as a snapshot prints them. An empty one matches any.
	Role string `json:"role"`
	Name string `json:"name"`
	// In has words of the row, card, group, dialog or section, and then of those around that.
	In []string `json:"in"`
	// Selector is CSS that stands for the role and name.
	Selector string `json:"selector,omitempty"`
	// Cell is the column of the cell that the element is in. A cell itself has the Role "cell", and its column as its Name.
	Cell string `json:"cell,omitempty"`
	// Row is "first" or "last" for a table's row that is named by its place.
	Row string `json:"row,omitempty"`
}

const (
	quotedPart = `"(?:[^"\\]|\\.)*"`
	placePart  = `\bin\s*(?:(cell)\s*)?(` + quotedPart + `)|\bin\s+(first|last)\s+row\b`
	placeParts = `((?:\s*(?:` + placePart + `))*)\s*$`
)

var (
	// No CSS selector has a quotation mark, a bracket that stands apart or "in last row" after nothing but words.
	descriptionStart = lazy.Regexp(`^\s*(?:(?:[a-z]+\s+){0,3}(?:[a-z]*["«]|in\s+(?:first|last)\s+row\b)|[a-z]+\s+\()`)
	descriptionForm  = lazy.Regexp(`(?s)^\s*(?:([a-z]+)\b)??\s*(` + quotedPart + `|\((?:[^()]|\([^()]*\))+\))?` + placeParts)
	selectorForm     = lazy.Regexp(`(?s)^\s*((?:[^"«\[]|\[[^\]]*\])+?)\s+((?:` + placePart + `)(?:\s*(?:` + placePart + `))*)\s*$`)
	places           = lazy.Regexp(`(?s)` + placePart)
	quotedParts      = lazy.Regexp(`(?s)` + quotedPart)
	escapes          = lazy.Regexp(`\\(?:u[0-9a-fA-F]{4}|["\\nrt])`)
)

// IsDescription reports whether a target is meant as a Description, be it well formed or not.
func IsDescription(target string) bool {
	return descriptionStart().MatchString(target) || !strings.HasPrefix(target, "text=") && selectorForm().MatchString(target)
}

// ParseDescription reads a target for which IsDescription holds.
func ParseDescription(target string) (Description, error) {
	malformed := Errorf(BadArgument, `this target is not well formed. Write it as button "Save", button "Delete" in "Invoice 81" `+
		`or cell "Amount" in last row, with \" for a quotation mark in a name.`)
	var described Description
	var said, where string
	if parts := descriptionForm().FindStringSubmatch(target); parts != nil && parts[2]+parts[3] != "" {
		described.Role, said, where = parts[1], parts[2], parts[3]
	} else if parts := selectorForm().FindStringSubmatch(target); parts != nil {
		described.Selector, where = parts[1], parts[2]
	} else {
		return Description{}, malformed
	}
	described.Name = unquoteName(said)
	if described.Role == "in" && said != "" {
		described = Description{In: []string{described.Name}}
	}
	for _, place := range places().FindAllStringSubmatch(where, -1) {
		switch isCell, words, row := place[1] != "", unquoteName(place[2]), place[3]; {
		case isCell && described.Cell != "", row != "" && described.Row != "":
			return Description{}, malformed
		case isCell:
			described.Cell = words
		case row != "":
			described.Row = row
		default:
			described.In = append(described.In, words)
		}
	}
	// An empty cell of a spreadsheet must not turn one row's button into any row's.
	for _, quoted := range quotedParts().FindAllString(said+where, -1) {
		if strings.TrimSpace(unquoteName(quoted)) == "" {
			return Description{}, Errorf(BadArgument, "this target has nothing between its quotation marks. Put the words there, or leave that part out.")
		}
	}
	return described, nil
}

// String writes the target that ParseDescription reads.
func (d Description) String() string {
	var parts []string
	if d.Role+d.Selector != "" {
		parts = append(parts, d.Role+d.Selector)
	}
	if d.Name != "" {
		parts = append(parts, QuoteName(d.Name))
	}
	if d.Cell != "" {
		parts = append(parts, "in cell", QuoteName(d.Cell))
	}
	if d.Row != "" {
		parts = append(parts, "in", d.Row, "row")
	}
	for _, words := range d.In {
		parts = append(parts, "in", QuoteName(words))
	}
	return strings.Join(parts, " ")
}

// unquoteName reads the escapes of QuoteName and of a snapshot. Any other backslash is itself.
func unquoteName(quoted string) string {
	if quoted == "" {
		return ""
	}
	return escapes().ReplaceAllStringFunc(quoted[1:len(quoted)-1], func(escape string) string {
		char, _, _, _ := strconv.UnquoteChar(escape, '"')
		return string(char)
	})
}
