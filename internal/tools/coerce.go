package tools

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"strconv"
	"strings"

	"yandex-browser-mcp/broker"
)

func isAbsent(raw json.RawMessage, p param) bool {
	return len(raw) == 0 || string(raw) == "null" || string(raw) == `""` && !p.keepsEmpty
}

// Unwrap returns what a JSON string holds, for clients that send every value as one.
func Unwrap(raw json.RawMessage) json.RawMessage {
	var inner string
	if !bytes.HasPrefix(raw, []byte(`"`)) || json.Unmarshal(raw, &inner) != nil {
		return raw
	}
	return json.RawMessage(strings.TrimSpace(inner))
}

// coerce converts a value to the parameter's type and checks its range.
func (p param) coerce(raw json.RawMessage, place string) (any, error) {
	switch p.kind {
	case stringType:
		return p.coerceText(raw, place)
	case booleanType:
		word := strings.ToLower(string(Unwrap(raw)))
		if word != "true" && word != "false" {
			return nil, badArgument("%s must be true or false, not %s.", place, excerpt(raw))
		}
		return word == "true", nil
	case integerType, numberType:
		return p.coerceNumber(raw, place)
	case arrayType:
		return p.coerceList(raw, place)
	default:
		if p.fields != nil {
			return parseObject(raw, p.fields, place+".")
		}
		value := Unwrap(raw)
		if !bytes.HasPrefix(value, []byte("{")) || !json.Valid(value) {
			return nil, badArgument("%s must be an object, not %s.", place, excerpt(raw))
		}
		return value, nil
	}
}

func (p param) coerceText(raw json.RawMessage, place string) (any, error) {
	if raw[0] == '{' || raw[0] == '[' {
		return nil, badArgument("%s must be a string, not %s.", place, excerpt(raw))
	}
	// A number keeps its spelling: 1.50 is not typed as 1.5.
	value := string(raw)
	if raw[0] == '"' {
		if err := json.Unmarshal(raw, &value); err != nil {
			return nil, badArgument("%s is not a valid string: %v.", place, err)
		}
	}
	if p.choices == nil {
		return value, nil
	}
	for _, choice := range p.choices {
		if strings.EqualFold(choice, usualSpelling(value)) {
			return choice, nil
		}
	}
	return nil, badArgument("%s cannot be %s. Use one of: %s.", place, Quote(value), strings.Join(p.choices, ", "))
}

func usualSpelling(choice string) string {
	switch choice = strings.ToLower(strings.TrimSpace(choice)); choice {
	case "ctrl":
		return "Control"
	case "cmd", "command":
		return "Meta"
	case "option":
		return "Alt"
	case "jpg":
		return "jpeg"
	case "md":
		return "markdown"
	default:
		return choice
	}
}

func (p param) coerceNumber(raw json.RawMessage, place string) (any, error) {
	value, err := strconv.ParseFloat(string(Unwrap(raw)), 64)
	switch {
	case err != nil || math.IsNaN(value):
		return nil, badArgument("%s must be a number, not %s.", place, excerpt(raw))
	case p.kind == integerType && value != math.Trunc(value):
		return nil, badArgument("%s must be a whole number, not %s.", place, excerpt(raw))
	case value < p.low || value > p.high:
		return nil, badArgument("%s must be from %.0f to %.0f, not %s.", place, p.low, p.high, excerpt(raw))
	}
	return value, nil
}

// splitList stops one item past the limit, so that a huge list is refused at once.
func (p param) splitList(raw json.RawMessage) (items []json.RawMessage) {
	list := Unwrap(raw)
	if !bytes.HasPrefix(list, []byte("[")) || !json.Valid(list) {
		// A lone value stands for a list of one.
		return []json.RawMessage{raw}
	}
	decoder := json.NewDecoder(bytes.NewReader(list))
	_, _ = decoder.Token()
	for decoder.More() && (p.maxItems == 0 || len(items) <= p.maxItems) {
		var item json.RawMessage
		_ = decoder.Decode(&item) // The list is valid JSON.
		items = append(items, item)
	}
	return items
}

func (p param) coerceList(raw json.RawMessage, place string) (any, error) {
	items := p.splitList(raw)
	if p.maxItems > 0 && len(items) > p.maxItems {
		return nil, broker.Errorf(broker.TooLarge, "%s has more than %d items. Send them in several calls.", place, p.maxItems)
	}
	if len(items) == 0 && p.isRequired {
		return nil, badArgument("%s is empty. Give at least one.", place)
	}
	values := make([]any, len(items))
	for i, item := range items {
		itemPlace := fmt.Sprintf("%s[%d]", place, i)
		if isAbsent(item, *p.item) {
			return nil, badArgument("%s is empty.", itemPlace)
		}
		value, err := p.item.coerce(item, itemPlace)
		if err != nil {
			return nil, err
		}
		values[i] = value
	}
	return values, nil
}
