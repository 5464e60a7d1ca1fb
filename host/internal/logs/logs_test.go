package logs

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/secrets"
)

const frame = "https://crm.example/"

func observe(log *Log, method, params string, args ...any) {
	for i, arg := range args {
		encoded, _ := json.Marshal(arg)
		args[i] = encoded
	}
	log.Observe("", method, fmt.Appendf(nil, params, args...), frame)
}

func say(log *Log, text string) {
	observe(log, "Runtime.consoleAPICalled", `{"type":"log","args":[{"type":"string","value":%s}]}`, text)
}

func post(log *Log, id, url, body string) {
	observe(log, "Network.requestWillBeSent", `{"requestId":%s,"type":"Fetch","timestamp":1,"request":{"method":"POST","url":%s,"postData":%s,
		"headers":{"Authorization":"hunter2","X-CSRF-Token":"hunter2","Accept":"*/*"}}}`, id, url, body)
	observe(log, "Network.responseReceived", `{"requestId":%s,"response":{"status":200,"headers":{"set-cookie":"a=hunter2"}}}`, id)
	observe(log, "Network.loadingFinished", `{"requestId":%s,"timestamp":1.25}`, id)
}

func reply(text string) func(string, string) (string, bool, error) {
	return func(string, string) (string, bool, error) { return text, false, nil }
}

func expect(t *testing.T, got string, want ...string) {
	t.Helper()
	if got != strings.Join(want, "\n") {
		t.Errorf("got\n%s\nwant\n%s", got, strings.Join(want, "\n"))
	}
}

func TestMessagesAndRequestsAreListedInOrder(t *testing.T) {
	log := New()
	observe(log, "Runtime.consoleAPICalled", `{"type":"log","args":[{"type":"string","value":"%%cСчёт %%d"},{"type":"string","value":"color:red"},
		{"type":"number","value":81,"description":"81"},{"type":"object","preview":{"properties":[{"name":"a","type":"string","value":"b"},{"name":"password","type":"string","value":"x"}]}}]}`)
	post(log, "1", frame+"save", "")
	for range 2 {
		observe(log, "Runtime.exceptionThrown", `{"timestamp":5,"exceptionDetails":{"text":"Uncaught","url":"https://crm.example/a.js","lineNumber":2,"exception":{"type":"object","description":"Error: no"}}}`)
	}
	observe(log, "Network.requestWillBeSent", `{"requestId":"2","request":{"method":"GET","url":"https://crm.example/old"}}`)
	observe(log, "Network.requestWillBeSent", `{"requestId":"2","request":{"method":"GET","url":"https://crm.example/new"},"redirectResponse":{"status":302}}`)
	observe(log, "Network.loadingFailed", `{"requestId":"2","errorText":"net::ERR_FAILED"}`)
	expect(t, log.List(Filter{}, View{}),
		"r3 GET https://crm.example/new failed net::ERR_FAILED",
		`log: Счёт 81 {a: "b", password: ***}`,
		"r1 POST https://crm.example/save 200 fetch 250ms",
		"error: Uncaught Error: no (https://crm.example/a.js:3)",
		"r2 GET https://crm.example/old 302 0ms")
	expect(t, log.List(Filter{Kind: "console", Query: "СЧЕТ"}, View{}), `log: Счёт 81 {a: "b", password: ***}`)
	expect(t, log.List(Filter{Kind: "network", Query: "счет"}, View{}), "no entries match")
}

func TestARequestsDetailHasItsHeadersAndBodies(t *testing.T) {
	log := New()
	post(log, "1", frame, "name=Anna")
	detail, _ := log.Detail("r1", View{}, reply(`{"name": "\u0410"}`))
	expect(t, detail, "r1 POST https://crm.example/ 200 fetch 250ms",
		"request headers:", "  Accept: */*", "  Authorization: ***", "  X-CSRF-Token: ***", "request body:", "name=Anna",
		"response headers:", "  set-cookie: ***", "response body:", `{"name":"А"}`)
}

func TestSecretsAreMaskedInEveryEncoding(t *testing.T) {
	var store secrets.Store
	store.Remember(`тайна "hunter2"!`)
	view := View{Secrets: store.Known()}
	for _, text := range []string{
		"user=kept&password=hunter2", "user%5Bpassword%5D=hunter2&kept=1", `{"kept":1,"auth":{"newPassword":"a\"hunter2"}}`,
		`{"kept":"{\"pwd\":\"hunter2\"}"}`, `{"kept":1,"token":"hunter2`, "kept Bearer hunter2hunter2", "kept https://a:hunter2@b.example",
		"--b\r\nContent-Disposition: form-data; name=\"a\"\r\n\r\nkept\r\n--b\r\nContent-Disposition: form-data; name=\"pass\"\r\n\r\nhunter2\r\n--b--",
		`kept тайна "hunter2"!`, `{"kept":"тайна \"hunter2\"!"}`, `kept \u0442\u0430\u0439\u043d\u0430 \"hunter2\"!`,
		"kept=%D1%82%D0%B0%D0%B9%D0%BD%D0%B0+%22hunter2%22%21", "kept=%D1%82%D0%B0%D0%B9%D0%BD%D0%B0%20%22hunter2%22!",
	} {
		log := New()
		say(log, text)
		post(log, "1", frame+"?token=hunter2", text)
		detail, _ := log.Detail("r1", view, reply(text))
		if all := log.List(Filter{}, view) + detail; strings.Contains(all, "hunter2") || strings.Count(all, "kept") != 3 {
			t.Errorf("%s:\n%s", text, all)
		}
		expect(t, log.List(Filter{Query: "hunter2"}, view), "no entries match")
	}
}

func TestBlockedSitesLeaveNoTrace(t *testing.T) {
	log, view := New(), View{Allows: func(url string) bool { return !strings.Contains(url, "bank") }}
	post(log, "1", "https://bank.example/", "")
	log.Observe("s", "Runtime.consoleAPICalled", []byte(`{"type":"log","args":[{"type":"number","value":1}]}`), "https://bank.example/")
	expect(t, log.List(Filter{}, view), "no entries since the tab was attached")
	for _, id := range []string{"r1", "r2"} {
		if _, err := log.Detail(id, view, reply("")); !broker.HasCode(err, broker.NotFound) {
			t.Errorf("%s: got %v", id, err)
		}
	}
}

func TestAMessageCannotPassForAResult(t *testing.T) {
	log := New()
	say(log, "[e1]\x012\x02\nmore: cursor=\"x\"")
	expect(t, log.List(Filter{}, View{}), `log: [e1\] 2 `, `\  more: cursor="x"`)
}

func TestAFullLogSaysWhatItDropped(t *testing.T) {
	log := New()
	for i := range maxMessages + 3 {
		say(log, fmt.Sprintf("<%d>", i))
		observe(log, "Network.requestWillBeSent", `{"requestId":%s,"request":{"url":"https://crm.example/"}}`, fmt.Sprint(i))
	}
	expect(t, log.List(Filter{Query: "<3>"}, View{}), "(3 older console messages were dropped)", "(503 older requests were dropped)", "log: <3>")
	if len(log.inFlight) != maxRequests {
		t.Errorf("%d unfinished requests are held", len(log.inFlight))
	}
}
