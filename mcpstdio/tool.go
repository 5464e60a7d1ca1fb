package mcpstdio

import (
	"encoding/json"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"yandex-browser-mcp/broker"
)

// effect is what a tool may do to the person's browser. It decides the tool's hints.
type effect int

const (
	// reads changes nothing.
	reads effect = iota
	// looks moves only the view, so read-only mode offers it.
	looks
	// moves opens, loads or shows a page.
	moves
	// changes may alter or lose the person's data.
	changes
)

// tool is everything that the server knows of one tool.
type tool struct {
	request     requestType
	description string
	effect      effect
	params      []param
	// check holds the rules that span several arguments. It may fill in one that follows from another.
	check func(arguments) error
	// answersJSON keeps all else out of the result's first text block.
	answersJSON bool
	// standsAlone keeps the tool out of batches.
	standsAlone bool
}

// requestType ties a tool to the request that a host receives for it.
type requestType struct {
	name   string
	decode func(data []byte) (broker.Request, error)
}

func requestOf[R broker.Request]() requestType {
	var zero R
	return requestType{name: zero.Tool(), decode: func(data []byte) (broker.Request, error) {
		var request R
		err := json.Unmarshal(data, &request)
		return request, err
	}}
}

func (t *tool) name() string { return t.request.name }

func (t *tool) is(request broker.Request) bool { return t.name() == request.Tool() }

func (t *tool) offeredReadOnly() bool { return t.effect <= looks }

// accepted adds the parameters that every tool takes, though most leave them out of their schema.
func (t *tool) accepted() []param {
	accepted := slices.Clone(t.params)
	for _, common := range []param{browserParam(), timeoutParam()} {
		if findParam(accepted, common.name) == nil {
			accepted = append(accepted, common)
		}
	}
	return accepted
}

func (t *tool) definition(readOnly bool) *mcp.Tool {
	advertised := slices.Clone(t.params)
	if readOnly {
		advertised = slices.DeleteFunc(advertised, func(p param) bool { return p.name == "path" || p.name == "overwrite" })
	}
	hints := &mcp.ToolAnnotations{ReadOnlyHint: t.effect == reads}
	if t.effect != reads {
		hints.DestructiveHint = new(t.effect == changes)
	}
	return &mcp.Tool{Name: t.name(), Description: t.description, InputSchema: objectSchema(advertised), Annotations: hints}
}

// toolset is the tools, in the order of the manual.
type toolset []*tool

func allTools() toolset { return slices.Concat(tabTools(), readingTools(), actingTools()) }

func (s toolset) find(name string) *tool {
	if i := slices.IndexFunc(s, func(t *tool) bool { return t.name() == name }); i >= 0 {
		return s[i]
	}
	return nil
}

func (s toolset) nearest(name string) string {
	if s.find("browser_"+name) != nil {
		return "browser_" + name
	}
	names := make([]string, len(s))
	for i, t := range s {
		names[i] = t.name()
	}
	return nearest(name, names)
}
