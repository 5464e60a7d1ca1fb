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
}

const quotedPart = `"(?:[^"\\]|\\.)*"`

var (
	// No CSS selector has a quotation mark after nothing but words.
	descriptionStart = lazy.Regexp(`^\s*(?:[a-z]+\s+){0,2}[a-z]*["«]`)
	descriptionForm  = lazy.Regexp(`(?s)^\s*(?:([a-z]+)\b)??\s*(` + quotedPart + `)?((?:\s*\bin\s*` + quotedPart + `)*)\s*$`)
	quotedParts      = lazy.Regexp(`(?s)` + quotedPart)
	escapes          = lazy.Regexp(`\\(?:u[0-9a-fA-F]{4}|["\\nrt])`)
)

// IsDescription reports whether a target is meant as a Description, be it well formed or not.
func IsDescription(target string) bool { return descriptionStart().MatchString(target) }

// ParseDescription reads a target for which IsDescription holds.
func ParseDescription(target string) (Description, error) {
	parts := descriptionForm().FindStringSubmatch(target)
	if parts == nil || parts[2]+parts[3] == "" {
		return Description{}, Errorf(BadArgument,
			`this target is not well formed. Write it as button "Save" or button "Delete" in "Invoice 81", with \" for a quotation mark in a name.`)
	}
	described := Description{Role: parts[1], Name: unquoteName(parts[2])}
	if parts[1] == "in" && parts[2] != "" {
		described = Description{In: []string{described.Name}}
	}
	for _, quoted := range quotedParts().FindAllString(parts[3], -1) {
		described.In = append(described.In, unquoteName(quoted))
	}
	// An empty cell of a spreadsheet must not turn one row's button into any row's.
	for _, quoted := range quotedParts().FindAllString(target, -1) {
		if strings.TrimSpace(unquoteName(quoted)) == "" {
			return Description{}, Errorf(BadArgument, "this target has nothing between its quotation marks. Put the words there, or leave that part out.")
		}
	}
	return described, nil
}

// String writes the target that ParseDescription reads.
func (d Description) String() string {
	var parts []string
	if d.Role != "" {
		parts = append(parts, d.Role)
	}
	if d.Name != "" {
		parts = append(parts, QuoteName(d.Name))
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
