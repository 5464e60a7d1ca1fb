package logs

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
)

func exchange(log *Log, kind, path string, status int, form string) {
	log.Observe("", "Network.requestWillBeSent", json.RawMessage(fmt.Sprintf(`{"requestId": %q, "type": %q, "request": {"method": "GET",
		"url": "https://crm.test%[1]s", "postData": %[3]q, "headers": {"content-type": "application/x-www-form-urlencoded; charset=UTF-8"}}}`, path, kind, form)), "")
	log.Observe("", "Network.responseReceived", json.RawMessage(fmt.Sprintf(`{"requestId": %q, "response": {"status": %d}}`, path, status)), "")
}

func TestFailuresComeFirstAndPicturesAreCounted(t *testing.T) {
	log := New()
	exchange(log, "Image", "/a.png", 200, "")
	exchange(log, "Script", "/a.js", 200, "")
	exchange(log, "Image", "/b.png", 200, "")
	exchange(log, "Fetch", "/list", 200, "")
	exchange(log, "XHR", "/save", 409, "")
	for _, level := range []string{"log", "error"} {
		log.Observe("", "Runtime.consoleAPICalled", json.RawMessage(`{"type": "`+level+`", "args": [{"type": "string", "value": "`+level+`"}]}`), "")
	}
	const failure = "r5 GET https://crm.test/save 409 xhr pending"
	expect(t, log.List(Filter{Kind: "network"}, View{}),
		failure, "r4 GET https://crm.test/list 200 fetch pending", "(also loaded: 2 image, 1 script; a query lists them)")
	expect(t, log.List(Filter{Failed: true}, View{}), failure, "error: error")
	expect(t, log.List(Filter{Query: "a.js"}, View{}), "r2 GET https://crm.test/a.js 200 script pending")
}

func TestAFormsFieldsAreDecodedAndStillMasked(t *testing.T) {
	for form, want := range map[string]string{
		"note=%D0%A1%D1%87%D1%91%D1%82+81%0D%0Aa%26b&password=hunter2&x=100%": "note=Счёт 81\\na&b\npassword=***\nx=100%",
		"note=%D1%F7%B8%F2":                         "note=Счёт",
		"data=%7B%22password%22%3A%22hunter2%22%7D": `data={"password":"***"}`,
		`{"sum":"1+1&2"}`:                           `{"sum":"1+1&2"}`,
	} {
		log := New()
		exchange(log, "Fetch", "/save", 200, form)
		if detail, err := log.Detail("r1", View{}, nil); !strings.HasSuffix(detail, "request body:\n"+want) {
			t.Errorf("%v\n%s", err, detail)
		}
	}
}
