// Package tools is what each tool takes: its description and parameters, and the checks that bring a call's arguments
// into their one normal form. An agent's calls and a routine's steps pass the same checks.
package tools

import (
	"slices"

	"yandex-browser-mcp/broker"
)

// Tool is how a request is offered to a model. What it does to a page is in its broker.Descriptor.
type Tool struct {
	request     broker.Request
	description string
	params      []param
	// check holds the rules that span several arguments. It may fill in one that follows from another.
	check func(Args) error
	// standsAlone keeps the tool out of batches.
	standsAlone bool
}

func (t *Tool) Name() string { return t.request.Tool() }

func (t *Tool) Is(request broker.Request) bool { return t.Name() == request.Tool() }

func (t *Tool) Effect() broker.Effect {
	descriptor, _ := broker.Describe(t.Name())
	return descriptor.Effect
}

func (t *Tool) OfferedReadOnly() bool { return !broker.Changes(t.request) }

// accepted adds the parameters that every tool takes, though most leave them out of their schema.
func (t *Tool) accepted() []param {
	accepted := slices.Clone(t.params)
	for _, common := range []param{browserParam(), timeoutParam()} {
		if findParam(accepted, common.name) == nil {
			accepted = append(accepted, common)
		}
	}
	return accepted
}

// Description is what a model is told of the tool.
func (t *Tool) Description() string { return t.description }

// AnswersJSON keeps all else out of the result's first text block.
func (t *Tool) AnswersJSON() bool {
	descriptor, _ := broker.Describe(t.Name())
	return descriptor.Raw
}

// Takes reports whether the tool has that parameter.
func (t *Tool) Takes(name string) bool { return findParam(t.params, name) != nil }

// Schema is the JSON Schema of the parameters that a client is told of.
func (t *Tool) Schema(readOnly bool) any {
	advertised := slices.Clone(t.params)
	if readOnly {
		advertised = slices.DeleteFunc(advertised, func(p param) bool {
			return p.name == "path" || p.name == "overwrite" || t.Is(broker.Read{}) && slices.Contains([]string{"url", "next", "maxPages"}, p.name)
		})
	}
	return objectSchema(advertised)
}

// Set is the tools, in the order of the manual.
type Set []*Tool

func All() Set {
	return slices.Concat(tabTools(), readingTools(), actingTools(), routineTools())
}

func (s Set) Find(name string) *Tool {
	if i := slices.IndexFunc(s, func(t *Tool) bool { return t.Name() == name }); i >= 0 {
		return s[i]
	}
	return nil
}

func (s Set) Nearest(name string) string {
	if s.Find("browser_"+name) != nil {
		return "browser_" + name
	}
	names := make([]string, len(s))
	for i, t := range s {
		names[i] = t.Name()
	}
	return nearest(name, names)
}
