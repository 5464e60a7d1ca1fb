package reading

import (
	"io"
	"net/http"
	"strings"
	"testing"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/e2e/harness"
)

func TestLogsShowTheConsoleAndRequestsWithoutCredentials(t *testing.T) {
	w := harness.New(t)
	w.Site.HandleFunc("/api/save", func(rw http.ResponseWriter, _ *http.Request) {
		rw.Header().Set("Set-Cookie", "session=crumb-2")
		rw.Header().Set("X-Trace", "trace-7")
		rw.WriteHeader(http.StatusConflict)
		_, _ = io.WriteString(rw, `{"error":"занято"}`)
	})
	frame := harness.CrossSite(w.Site.Page(`<script>onmessage = (event) => { console.log("from the frame"); event.source.postMessage(0, "*") }</script>`))
	tab := w.OpenHTML(`<iframe src="` + frame + `"></iframe>`)
	tab.Call("browser_snapshot", nil)
	tab.Eval(`document.cookie = "session=crumb-1"; console.warn("Мало %s", "места", {left: 3});
		setTimeout(() => { throw new Error("broke") });
		new Promise((resolve) => { onmessage = resolve; frames[0].postMessage(0, "*") })
			.then(() => fetch("/api/save", {method: "POST", body: "note=hello", headers: {Authorization: "Bearer crumb-3"}})).then((r) => r.text())`)

	console := tab.Call("browser_logs", args{"kind": "console"})
	harness.Contains(t, console, "Мало места {left: 3}", "broke", "from the frame")
	harness.Lacks(t, console, "POST")
	request := bodyOf(tab.Call("browser_logs", args{"kind": "network", "query": "SAVE"}))
	harness.Contains(t, request, "POST", "/api/save", "409")
	detail := tab.Call("browser_logs", args{"requestId": strings.Fields(request)[0]})
	harness.Contains(t, detail, "note=hello", "trace-7", "занято", "Authorization")
	harness.Lacks(t, detail, "crumb")
	tab.Fail(broker.NotFound, "browser_logs", args{"requestId": "r999"})
}

func TestLogsSayWhenTheyDroppedEntries(t *testing.T) {
	tab := harness.New(t).OpenHTML("<p>chatty")
	// The answer to this call comes behind the entries, so all of them have arrived.
	tab.Call("browser_evaluate", args{"expression": `for (let n = 1; n <= 1500; n++) console.log("entry " + n + ".")`, "timeoutMs": 30_000})
	text := whole(t, tab, "browser_logs", args{"kind": "console", "maxChars": 5000})
	inOrder(t, text, "500 older", "dropped", "entry 501.", "entry 1500.")
	harness.Lacks(t, text, "entry 500.")
}
