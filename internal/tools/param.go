package tools

import (
	"math"
	"slices"

	"yandex-browser-mcp/broker"
)

// valueType is a JSON Schema type. A parameter has exactly one: some models' APIs reject more.
type valueType string

const (
	stringType  valueType = "string"
	booleanType valueType = "boolean"
	integerType valueType = "integer"
	numberType  valueType = "number"
	arrayType   valueType = "array"
	objectType  valueType = "object"
)

// param describes one parameter, for the schema and for the checks alike.
type param struct {
	name        string
	kind        valueType
	description string
	isRequired  bool
	// keepsEmpty makes "" a value. Elsewhere it means absent, as from a model that fills in everything.
	keepsEmpty bool
	choices    []string
	low, high  float64
	item       *param
	// maxItems is zero for a list of any length.
	maxItems int
	// fields are an object's parameters. Without them it may hold anything.
	fields []param
}

func text(name string) param { return param{name: name, kind: stringType} }

func flag(name string) param { return param{name: name, kind: booleanType} }

func choice(name string, choices ...string) param {
	return param{name: name, kind: stringType, choices: choices}
}

func integer(name string, low, high float64) param {
	return param{name: name, kind: integerType, low: low, high: high}
}

func number(name string, low, high float64) param {
	return param{name: name, kind: numberType, low: low, high: high}
}

func list(name string, item param) param { return param{name: name, kind: arrayType, item: &item} }

func object(name string, fields ...param) param {
	return param{name: name, kind: objectType, fields: fields}
}

func (p param) required() param {
	p.isRequired = true
	return p
}

func (p param) atMost(items int) param {
	p.maxItems = items
	return p
}

func (p param) mayBeEmpty() param {
	p.keepsEmpty = true
	return p
}

func (p param) about(description string) param {
	p.description = description
	return p
}

const maxPixels = 1e9

func coordinate(name string) param { return number(name, 0, maxPixels) }

func delta(name string) param { return number(name, -maxPixels, maxPixels) }

func tabParam() param { return integer("tabId", 1, math.MaxInt32) }

func browserParam() param { return text("browser") }

func timeoutParam() param { return integer("timeoutMs", 1, float64(broker.MaxTimeout.Milliseconds())) }

func maxCharsParam() param { return integer("maxChars", 1, broker.MaxMaxChars) }

func pathsParam(name string) param { return list(name, text("")).atMost(broker.MaxUploadFiles) }

func findParam(params []param, name string) *param {
	if i := slices.IndexFunc(params, func(p param) bool { return p.name == name }); i >= 0 {
		return &params[i]
	}
	return nil
}

// schema is the subset of JSON Schema that every MCP client accepts.
type schema struct {
	Type        valueType         `json:"type"`
	Description string            `json:"description,omitempty"`
	Enum        []string          `json:"enum,omitempty"`
	Items       *schema           `json:"items,omitempty"`
	Properties  map[string]schema `json:"properties,omitempty"`
	Required    []string          `json:"required,omitempty"`
}

func (p param) schema() schema {
	result := objectSchema(p.fields)
	result.Type, result.Description, result.Enum = p.kind, p.description, p.choices
	if p.item != nil {
		result.Items = new(p.item.schema())
	}
	return result
}

func objectSchema(params []param) schema {
	result := schema{Type: objectType, Properties: map[string]schema{}}
	// A cursor stands in for every other argument.
	continues := findParam(params, "cursor") != nil
	for _, p := range params {
		result.Properties[p.name] = p.schema()
		if p.isRequired && !continues {
			result.Required = append(result.Required, p.name)
		}
	}
	return result
}
