package template

import (
	"encoding/json"
	"strings"

	"yandex-browser-mcp/host/internal/pagetext"
	"yandex-browser-mcp/internal/lazy"
	"yandex-browser-mcp/internal/value"
)

// Conditions must all hold. One may be written without its list.
type Conditions []string

// UnmarshalJSON also takes a string.
func (c *Conditions) UnmarshalJSON(data []byte) error {
	var one string
	if string(data) != "null" && json.Unmarshal(data, &one) == nil {
		*c = Conditions{one}
		return nil
	}
	return json.Unmarshal(data, (*[]string)(c))
}

var (
	conditionForm = lazy.Regexp(`(?s)^\s*(\{\{[^{}]+\}\})\s*(?:(!=|<=|>=|==?|<|>|contains\b)\s*(.*?))?\s*$`)
	joinedTests   = lazy.Regexp(`(?i)(?:\s(?:and|or|и|или)\s|&&|\|\|)\s*\{\{`)
	quotedWhole   = lazy.Regexp(`^"([^"]*)"$|^'([^']*)'$`)
)

// condition is taken apart before any value is put in, so that a value is never read as a part of it.
type condition struct{ left, operator, right string }

func parseCondition(text string) (condition, error) {
	parts := conditionForm().FindStringSubmatch(text)
	if parts == nil || joinedTests().MatchString(text) || strings.IndexAny(parts[3], "<>=") == 0 {
		return condition{}, refuse("%.80q is no condition. Write {{Column}} for one that is not empty, or {{Column}} = text; "+
			"also !=, <, <=, >, >= and contains. For several, give a list: all must hold.", text)
	}
	return condition{parts[1], parts[2], quotedWhole().ReplaceAllString(parts[3], "$1$2")}, nil
}

// Validate refuses what no row could answer.
func (c Conditions) Validate() error {
	for _, text := range c {
		parsed, err := parseCondition(text)
		if err != nil {
			return err
		}
		if !strings.ContainsAny(parsed.operator, "<>") || NamesIn(parsed.right) != nil {
			continue
		}
		bound := value.Parse(parsed.right)
		if _, ordered := value.Compare(bound, bound); !ordered || len(bound.Readings()) > 1 {
			return refuse("%.80q compares with what is not plainly a number or a date. Write it as 1500.5 or 31.12.2026.", text)
		}
	}
	return nil
}

// Names lists the columns and variables that the conditions use.
func (c Conditions) Names() []string { return NamesIn(strings.Join(c, " ")) }

// Hold reports whether all of the conditions are met. An empty value is neither less nor more than any.
func (c Conditions) Hold(values Values) (bool, error) {
	for _, text := range c {
		parsed, err := parseCondition(text)
		if err != nil {
			return false, err
		}
		if holds, err := parsed.holds(values); err != nil || !holds {
			return false, err
		}
	}
	return true, nil
}

func (c condition) holds(values Values) (bool, error) {
	left, right := ValueOf(c.left, values), ValueOf(c.right, values)
	switch c.operator {
	case "":
		return !left.IsEmpty(), nil
	case "=", "==":
		return value.Same(left, right), nil
	case "!=":
		return !value.Same(left, right), nil
	case "contains":
		return !right.IsEmpty() && strings.Contains(pagetext.Fold(left.String()), pagetext.Fold(right.String())), nil
	}
	if left.IsEmpty() || right.IsEmpty() {
		return false, nil
	}
	order, ok := value.Compare(left, right)
	if !ok {
		return false, refuse("%s cannot be told to be more or less than %s: they are not two numbers or two dates.", c.left, c.right)
	}
	return order < 0 && c.operator[0] == '<' || order > 0 && c.operator[0] == '>' || order == 0 && len(c.operator) == 2, nil
}
