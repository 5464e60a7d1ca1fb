package e2e

import (
	"os"
	"path/filepath"
	"testing"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/e2e/harness"
	"yandex-browser-mcp/internal/logfile"
)

func TestTheLogAndTheReportHoldNothingOfThePageOrTheCalls(t *testing.T) {
	const mark = "zqmark"
	w := harness.New(t)
	address := w.Site.PageAt("/"+mark, `<title>zqmark</title><p>zqmark</p><input id=zqmark aria-label=zqmark><input type=file>
		<button onclick="console.error('zqmark'); fetch('/zqmark-missing'); throw new Error('zqmark')">zqmark</button>
		<a href="data:text/plain,zqmark" download=zqmark.txt>get</a><i onclick="alert('zqmark')">ask</i>`)
	tab := w.Open(harness.OnHost(mark+".test", address) + "?" + mark)
	file := filepath.Join(w.WorkDir, mark+".md")

	harness.Contains(t, w.Call("browser_tabs", harness.Args{"query": mark}), mark)
	harness.Contains(t, tab.Call("browser_snapshot", nil), mark)
	tab.Call("browser_type", harness.Args{"target": "#" + mark, "text": mark})
	tab.Call("browser_click", harness.Args{"target": "button"})
	tab.Call("browser_read", harness.Args{"path": file})
	tab.Call("browser_upload", harness.Args{"target": "[type=file]", "paths": []string{file}})
	tab.Call("browser_click", harness.Args{"target": "a"})
	tab.Call("browser_click", harness.Args{"target": "i"})
	tab.Fail(broker.DialogOpen, "browser_snapshot", nil)
	tab.Call("browser_dialog", harness.Args{"accept": true})
	harness.Contains(t, tab.Call("browser_logs", nil), mark)

	tab.Fail(broker.NotFound, "browser_click", harness.Args{"target": "." + mark, "timeoutMs": 1000})
	tab.Fail(broker.BadArgument, "browser_click", harness.Args{mark: mark})
	tab.Fail(broker.Denied, "browser_read", harness.Args{"path": file})
	tab.Fail(broker.PageError, "browser_evaluate", harness.Args{"expression": `throw new Error("zqmark")`})
	tab.Fail(broker.Timeout, "browser_evaluate", harness.Args{"expression": `new Promise(() => "zqmark")`, "timeoutMs": 500})
	harness.Contains(t, tab.Try("browser_cdp", harness.Args{"method": "Page." + mark}).Text, mark)
	w.Configure(harness.Args{"label": mark, "blockedSites": []string{mark + "-bank.test"}})
	w.NewClient().Call("browser_tabs", nil)
	tab.Fail(broker.Denied, "browser_navigate", harness.Args{"url": harness.OnHost(mark+"-bank.test", address)})
	tab.Fail(broker.PageError, "browser_navigate", harness.Args{"url": "http://" + mark + ".invalid/"})
	if _, err := w.Agent().Do(t.Context(), mark, nil); err == nil {
		t.Error("an unknown tool was called")
	}

	log, err := logfile.Tail(w.Home, 1<<20)
	if err != nil {
		t.Fatal(err)
	}
	// The status is that of the findings, and this browser was not set up by install.
	report := outputOf(t, w.Command(t, "doctor", "--report"), 1)
	for _, text := range []string{log, report} {
		harness.Contains(t, text, "role=server", "role=host", "msg=connected", "browser refused", "tool=browser_type ms=", "error=not_found")
		harness.Lacks(t, text, mark, w.Dir+string(os.PathSeparator))
	}
	harness.Contains(t, report, w.Host().Version, w.Host().Browser.Version)
}
