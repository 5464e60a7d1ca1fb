package mcpstdio

import (
	"slices"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"yandex-browser-mcp/broker"
)

// tool is how a request is offered to a model. What it does to a page is in its broker.Descriptor.
type tool struct {
	request     broker.Request
	description string
	params      []param
	// check holds the rules that span several arguments. It may fill in one that follows from another.
	check func(arguments) error
	// answersJSON keeps all else out of the result's first text block.
	answersJSON bool
	// standsAlone keeps the tool out of batches.
	standsAlone bool
}

func (t *tool) name() string { return t.request.Tool() }

func (t *tool) is(request broker.Request) bool { return t.name() == request.Tool() }

func (t *tool) effect() broker.Effect {
	descriptor, _ := broker.Describe(t.name())
	return descriptor.Effect
}

func (t *tool) offeredReadOnly() bool { return !broker.Changes(t.request) }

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
		advertised = slices.DeleteFunc(advertised, func(p param) bool {
			return p.name == "path" || p.name == "overwrite" || t.is(broker.Read{}) && slices.Contains([]string{"url", "next", "maxPages"}, p.name)
		})
	}
	hints := &mcp.ToolAnnotations{ReadOnlyHint: t.effect() == broker.Reads}
	if t.effect() != broker.Reads {
		hints.DestructiveHint = new(t.effect() == broker.Alters)
	}
	// These only change what the person sees. All others may reach a site, which is what no hint means.
	if t.effect() == broker.Scrolls || t.is(broker.Activate{}) || t.is(broker.Handover{}) {
		hints.OpenWorldHint = new(false)
	}
	return &mcp.Tool{Name: t.name(), Description: t.description, InputSchema: objectSchema(advertised), Annotations: hints}
}

// toolset is the tools, in the order of the manual.
type toolset []*tool

func allTools() toolset {
	return slices.Concat(tabTools(), readingTools(), actingTools(), routineTools())
}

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
