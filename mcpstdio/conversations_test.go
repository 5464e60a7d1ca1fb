package mcpstdio

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"yandex-browser-mcp/broker"
)

func TestRequireTabRefusesAChangeThatLeansOnTheCurrentTab(t *testing.T) {
	options := newOptions(t)
	wantParts(t, connect(t, options).InitializeResult().Instructions, "more than one tab")
	options.RequireTab = true
	host := startHost(t, options, "yandex-1", onTab)
	c := connect(t, options)
	wantParts(t, c.InitializeResult().Instructions, "must have a tabId or a ref")
	c.call("snapshot", `{"tabId":7}`)
	host.take()

	const typing = `{"steps":[{"tool":"browser_type","args":{"text":"x"}}]`
	for tool, args := range map[string]string{"click": `{"target":"#pay"}`, "navigate": `{"history":"back"}`, "evaluate": `{"expression":"1"}`, "batch": typing + "}"} {
		c.fail(broker.NoTab, tool, args, "--require-tab", "tabId")
	}
	host.none(t)
	for tool, args := range map[string]string{"click": `{"target":"e1"}`, "press": `{"key":"a","tabId":7}`, "snapshot": `{}`, "open": `{"url":"https://a.example"}`, "batch": typing + `,"tabId":7}`} {
		c.call(tool, args)
		host.one(t)
	}
}

func TestAnErrorWithNoKnownIDHasNone(t *testing.T) {
	c := connectRaw(t, newOptions(t))
	for _, line := range []string{"not json", "[]", `{"method":5}`} {
		c.send(line)
		if answer := c.receive(); strings.Contains(answer, `"id"`) || !strings.Contains(answer, `"error"`) {
			t.Errorf("%s: %s", line, answer)
		}
	}
}

func TestAJSONRPCBatchGetsOneAnswerForEachCallInOneLine(t *testing.T) {
	options := newOptions(t)
	answer, begun, _ := hanging(false)
	startHost(t, options, "yandex-1", answer)
	c := startRaw(t, options)
	c.send(strings.Replace(initialize, "2025-06-18", "2025-03-26", 1))
	wantParts(t, c.receive(), "2025-03-26")
	c.send(`[{"jsonrpc":"2.0","method":"notifications/initialized"}]`)

	c.send("[" + strings.Join([]string{ping, callLine(1, "click", `{}`), "5", callLine(2, "wait", `{"text":"never"}`)}, ",") + "]")
	<-begun
	// A cancelled call has no answer, and must not hold back the others'.
	c.send(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":2}}`)
	var answers []struct{ ID json.RawMessage }
	must(t, json.Unmarshal([]byte(c.receive()), &answers))
	var ids []string
	for _, answer := range answers {
		ids = append(ids, string(answer.ID))
	}
	slices.Sort(ids)
	wantEqual(t, strings.Join(ids, " "), ` "p" 1`)
	c.send(ping)
	wantParts(t, c.receive(), `{"jsonrpc":"2.0","id":"p"`)
}

func TestOnlyToolsThatCannotHarmAreHintedAsNeedingNoApproval(t *testing.T) {
	list, err := connect(t, newOptions(t)).ListTools(t.Context(), nil)
	must(t, err)
	var unasked []string
	for _, tool := range list.Tools {
		// This is how Codex reads the hints.
		no := func(hint *bool) bool { return hint != nil && !*hint }
		if hints := tool.Annotations; hints.ReadOnlyHint || no(hints.DestructiveHint) && no(hints.OpenWorldHint) {
			unasked = append(unasked, strings.TrimPrefix(tool.Name, "browser_"))
		}
	}
	wantEqual(t, strings.Join(unasked, " "), "tabs activate snapshot find read screenshot logs wait scroll handover")
}
