package mcpstdio

import (
	"encoding/json"
	"strings"
	"testing"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/internal/files"
	"yandex-browser-mcp/internal/tools"
)

func TestArgumentsReachTheHostInOneForm(t *testing.T) {
	options := newOptions(t)
	host := startHost(t, options, "yandex-1", onTab)
	c := connect(t, options)
	for _, row := range [][3]string{
		{"snapshot", `null`, `{}`},
		{"snapshot", `{"tabId":"12","maxChars":5e3,"selectors":"True","mode":"Controls","target":null,"cursor":""}`,
			`{"tabId":12,"maxChars":5000,"mode":"controls","selectors":true}`},
		{"click", `{"ref":"[e12]","modifiers":"[\"ctrl\",\"Shift\"]","browser":"Yandex"}`, `{"target":"e12","modifiers":["Control","Shift"]}`},
		{"click", `{"selector":"a > b","modifiers":"cmd"}`, `{"target":"a > b","modifiers":["Meta"]}`},
		{"click", `{"x":0,"y":"1.5","target":""}`, `{"x":0,"y":1.5}`},
		{"type", `{"text":1.50}`, `{"text":"1.50"}`},
		{"type", `{"text":"","replace":true}`, `{"text":"","replace":true}`},
		{"type", `{"text":" null ё\n"}`, `{"text":" null ё\n"}`},
		{"fill", `{"fields":"[{\"ref\":\"e1\",\"value\":true},{\"target\":\"#n\",\"value\":\"\"}]"}`,
			`{"fields":[{"target":"e1","value":"true"},{"target":"#n","value":""}]}`},
		{"dialog", `{"accept":false,"text":""}`, `{"accept":false,"text":""}`},
		{"scroll", `{"deltaY":"-300"}`, `{"deltaY":-300}`},
		{"wait", `{"text":"ok","change":false,"download":false}`, `{"text":"ok"}`},
		{"evaluate", `{"cursor":"c1"}`, `{"cursor":"c1"}`},
		{"wait", `{"cursor":"c1"}`, `{"cursor":"c1"}`},
		{"cdp", `{"method":"A.b","params":"{\"n\":9007199254740993}"}`, `{"method":"A.b","params":{"n":9007199254740993}}`},
		{"batch", `{"steps":[{"tool":"browser_click","args":"{\"ref\":\"e1\",\"tabId\":\"4\"}"},{"tool":"browser_snapshot"}]}`,
			`{"tabId":4,"steps":[{"tool":"browser_click","args":{"target":"e1"}},{"tool":"browser_snapshot","args":{}}]}`},
	} {
		c.call(row[0], row[1])
		call := host.one(t)
		wantEqual(t, call.Tool+string(call.Args), "browser_"+row[0]+row[2])
		wantEqual(t, call.Caller.Name, "tester")
	}
}

func TestABadArgumentNamesItsCauseAndReachesNoHost(t *testing.T) {
	options := newOptions(t)
	host := startHost(t, options, "yandex-1", onTab)
	c := connect(t, options)
	const click = `{"tool":"browser_click","args":{"target":"e1"}}`
	for _, row := range [][3]string{
		{"snapshot", `[1]`, "must be a JSON object"},
		{"snapshot", `{"tab_id":1}`, `The nearest is "tabId"`},
		{"snapshot", `{"tabId":1.5}`, "tabId must be a whole number"},
		{"snapshot", `{"tabId":"first"}`, "tabId must be a number"},
		{"snapshot", `{"maxChars":100001}`, "from 1 to 100000"},
		{"snapshot", `{"timeoutMs":60000}`, "from 1 to 50000"},
		{"snapshot", `{"mode":"full"}`, "all, controls, viewport, changes"},
		{"snapshot", `{"selectors":"yes"}`, "true or false"},
		{"close", `{}`, "tabId is required"},
		{"open", `{"url":""}`, "url is required"},
		{"navigate", `{}`, "give url or history"},
		{"navigate", `{"url":"a.test","history":"back"}`, "cannot be combined"},
		{"find", `{}`, "query is required"},
		{"click", `{"x":1}`, "both x and y"},
		{"click", `{"x":"NaN","y":1}`, "x must be a number"},
		{"click", `{"target":"e1","x":1,"y":1}`, "not both"},
		{"click", `{"target":"e1","ref":"e2"}`, "Give only target"},
		{"click", `{"target":"e1","modifiers":["Hyper"]}`, "modifiers[0]"},
		{"type", `{"text":{"a":1}}`, "text must be a string"},
		{"scroll", `{}`, "nothing to scroll by"},
		{"drag", `{"target":"e1","toX":1}`, "both toX and toY"},
		{"fill", `{"fields":[]}`, "fields is empty"},
		{"fill", `{"fields":[{"target":"e1","value":"a"},{"target":"e2"}]}`, "fields[1].value is required"},
		{"fill", `{"fields":[{"target":"e1","val":"a"}]}`, `The nearest is "value"`},
		{"dialog", `{}`, "accept is required"},
		{"wait", `{"change":false}`, "nothing to wait for"},
		{"wait", `{"text":"a","gone":"b"}`, "text and gone cannot be combined"},
		{"screenshot", `{"format":"pdf"}`, "Give a path"},
		{"cdp", `{"method":"A.b","params":[]}`, "params must be an object"},
		{"batch", `{"steps":[` + click + `,{"tool":"click"}]}`, `step 2: unknown tool "click". The nearest is "browser_click". No step ran.`},
		{"batch", `{"steps":[` + click + `,{"tool":"browser_type","args":{"txt":"a"}}]}`, `step 2: unknown parameter "txt"`},
		{"batch", `{"steps":[{"tool":"browser_batch","args":{"steps":[` + click + `]}}]}`, "cannot be a step"},
		{"batch", `{"steps":[{"tool":"browser_open","args":{"url":"a.test"}}]}`, "cannot be a step"},
		{"batch", `{"tabId":1,"steps":[{"tool":"browser_snapshot","args":{"tabId":2}}]}`, "one tab"},
		{"batch", `{"steps":[` + click + `,{"tool":"browser_snapshot","args":{"tabId":2}}]}`, "one tab"},
		{"batch", `{"steps":[` + strings.Repeat(click+",", 50) + click + `]}`, "at most 50"},
	} {
		c.fail(broker.BadArgument, row[0], row[1], row[2])
		host.none(t)
	}
}

func TestReadOnlyOffersAndRunsOnlyWhatChangesNothing(t *testing.T) {
	options := newOptions(t)
	options.ReadOnly = true
	host := startHost(t, options, "yandex-1", onTab)
	c := connect(t, options)
	list, err := c.ListTools(t.Context(), nil)
	must(t, err)
	var names []string
	for _, tool := range list.Tools {
		names = append(names, strings.TrimPrefix(tool.Name, "browser_"))
	}
	wantEqual(t, strings.Join(names, " "), "tabs snapshot find read screenshot logs wait scroll")

	c.fail(broker.Denied, "click", `{"target":"e1"}`, "--read-only")
	c.fail(broker.Denied, "screenshot", `{"path":"a.png"}`, "--read-only")
	host.none(t)
	c.call("scroll", `{"deltaY":1}`)
	wantEqual(t, host.one(t).Caller.ReadOnly, true)
}

// FuzzArguments holds that arguments are either refused with a code or make a request.
func FuzzArguments(f *testing.F) {
	all := tools.All()
	for i := range all {
		f.Add(uint8(i), `{"target":"e1","tabId":"3"}`)
		f.Add(uint8(i), `{"steps":[{"tool":"browser_fill","args":{"fields":{"ref":"e1","value":1}}}]}`)
		f.Add(uint8(i), `{"method":"Input.dispatchDragEvent","params":{"data":{"files":null}}}`)
	}
	noFiles := &files.Rules{Folders: func() broker.Folders { return broker.Folders{} }, Roots: func() ([]string, error) {
		return nil, broker.Errorf(broker.Denied, "no files")
	}}
	f.Fuzz(func(t *testing.T, index uint8, args string) {
		if !json.Valid([]byte(args)) || strings.Contains(args, "/") || strings.Contains(args, `\\`) {
			return
		}
		p, err := tools.Planner{Tools: all, Files: noFiles}.Plan(all[int(index)%len(all)], json.RawMessage(args))
		if err == nil {
			_, err = p.Request()
		}
		if err != nil && !broker.HasCode(err, broker.BadArgument) && !broker.HasCode(err, broker.Denied) {
			t.Error(err)
		}
	})
}
