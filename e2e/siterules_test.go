package e2e

import (
	"errors"
	"net/http"
	"net/url"
	"testing"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/e2e/harness"
)

const bankPage = `<title>Secret title</title><p>Secret balance</p><script>clicks = 0; console.log("Secret log")</script>
	<button style="position: fixed; inset: 0" onclick="clicks++">Secret transfer</button>`

func withBlockedBank(t *testing.T) (w *harness.World, bank string) {
	w = harness.New(t)
	w.Configure(harness.Args{"blockedSites": []string{"bank.test"}})
	return w, harness.OnHost("bank.test", w.Site.PageAt("/Secret-path", bankPage))
}

func TestBlockedTabIsNeitherListedNorReadNorTouched(t *testing.T) {
	w, bank := withBlockedBank(t)
	tab := w.Open(bank)
	harness.Lacks(t, w.Call("browser_tabs", nil)+w.Call("browser_tabs", harness.Args{"query": "balance"}), "Secret", "bank.test")
	harness.Lacks(t, w.Call("browser_tabs", harness.Args{"query": "Secret title"}), harness.JSON(tab.ID))
	for tool, args := range map[string]harness.Args{
		"browser_snapshot":   nil,
		"browser_read":       nil,
		"browser_find":       {"query": "balance"},
		"browser_screenshot": nil,
		"browser_logs":       {"kind": "console"},
		"browser_wait":       {"text": "balance"},
		"browser_click":      {"x": 50, "y": 50},
		"browser_press":      {"key": "Enter"},
		"browser_evaluate":   {"expression": "document.title"},
		"browser_cdp":        {"method": "Page.captureScreenshot"},
		"browser_navigate":   {"history": "reload"},
		"browser_close":      nil,
	} {
		harness.Lacks(t, tab.Fail(broker.Denied, tool, args), "Secret")
	}
	tab.Expect("clicks", 0)
	if tab.Attached() {
		t.Error("the debugger is on a blocked tab")
	}
}

func TestRulesUnderstandSitesAsPeopleWriteThem(t *testing.T) {
	w := harness.New(t)
	page := w.Site.Page(counterPage)
	address, err := url.Parse(page)
	if err != nil {
		t.Fatal(err)
	}
	w.Configure(harness.Args{"blockedSites": []string{
		"BANK.test", "https://mail.test/inbox?folder=1", "Госуслуги.рф", "port.test:" + address.Port(), "other-port.test:1",
	}})
	for host, blocked := range map[string]bool{
		"online.bank.test": true, "mail.test": true, "lk.госуслуги.рф": true, "port.test": true,
		"notbank.test": false, "other-port.test": false,
	} {
		if result := w.Open(harness.OnHost(host, page)).Try("browser_snapshot", nil); (result.Code() == broker.Denied) != blocked {
			t.Errorf("%s: blocked should be %t", host, blocked)
		}
	}
}

func TestAllowListClosesEveryOtherSite(t *testing.T) {
	w := harness.New(t)
	page := w.Site.Page(counterPage)
	allowed, other := w.Open(harness.OnHost("crm.test", page)), w.Open(page)
	ref := other.Ref("button", "Add")
	w.Configure(harness.Args{"siteMode": "allow", "allowedSites": []string{"crm.test"}})
	allowed.Call("browser_click", clickAdd)
	w.Fail(broker.Denied, "browser_click", harness.Args{"target": ref})
	allowed.Fail(broker.Denied, "browser_navigate", harness.Args{"url": page})
	w.Fail(broker.Denied, "browser_open", harness.Args{"url": page})
	allowed.Expect("clicks", 1)
	other.Expect("clicks", 0)
}

func TestRedirectOrClickCannotSlipOntoABlockedSite(t *testing.T) {
	w, bank := withBlockedBank(t)
	w.Site.Handle("/away", http.RedirectHandler(bank, http.StatusFound))
	start := w.Site.Page(`<a href="/away">Same tab</a> <a href="/away" target="_blank">New tab</a>`)
	for _, step := range []struct {
		tool string
		args harness.Args
	}{
		{"browser_navigate", harness.Args{"url": w.Site.URL("/away")}},
		{"browser_click", harness.Args{"target": "text=Same tab"}},
		{"browser_batch", harness.Args{"steps": []harness.Args{
			{"tool": "browser_click", "args": harness.Args{"target": "text=Same tab"}},
			{"tool": "browser_wait", "args": harness.Args{"text": "balance"}},
			{"tool": "browser_click", "args": harness.Args{"target": "button"}},
		}}},
	} {
		tab := w.Open(start)
		harness.Lacks(t, tab.Try(step.tool, step.args).Text, "Secret")
		tab.WaitFor(`document.title === "Secret title"`)
		tab.Fail(broker.Denied, "browser_snapshot", nil)
		tab.Expect("clicks", 0)

		// Back on an open site, nothing of the visit is in the logs.
		tab.Leave("history.back()")
		harness.Eventually(t, func() error {
			if result := tab.Try("browser_snapshot", nil); result.IsError {
				return errors.New(result.Text)
			}
			return nil
		})
		harness.Lacks(t, tab.Call("browser_logs", harness.Args{"kind": "console"})+tab.Call("browser_logs", harness.Args{"kind": "network"}), "Secret")
	}
	harness.Lacks(t, w.Open(start).Try("browser_click", harness.Args{"target": "text=New tab"}).Text, "Secret")
	harness.Lacks(t, w.Fail(broker.Denied, "browser_open", harness.Args{"url": w.Site.URL("/away")}), "Secret")
}

func TestWaitEndsWhenItsTabMovesToABlockedSite(t *testing.T) {
	w, bank := withBlockedBank(t)
	tab := w.OpenHTML(counterPage)
	tab.Call("browser_snapshot", nil)
	waiting := w.Agent().Start("browser_wait", tab.Args(harness.Args{"change": true}))
	tab.Leave("location = " + harness.JSON(bank))
	result := waiting()
	harness.Contains(t, result.Text, "denied: ")
	harness.Lacks(t, result.Text, "Secret")
}

func TestBlockedFrameInAnOpenPageStaysClosed(t *testing.T) {
	w, bank := withBlockedBank(t)
	tab := w.OpenHTML(counterPage + `<iframe src="` + bank + `" style="position: fixed; left: 0; top: 100px"></iframe>`)
	frame := w.Find("bank.test")
	for tool, args := range map[string]harness.Args{
		"browser_snapshot": nil,
		"browser_read":     nil,
		"browser_find":     {"query": "balance"},
		"browser_logs":     {"kind": "console"},
	} {
		harness.Lacks(t, tab.Call(tool, args), "Secret")
	}
	frame.Eval(`document.querySelector("button").focus()`)
	for _, result := range []harness.Result{
		tab.Try("browser_press", harness.Args{"key": "Enter"}),
		tab.Try("browser_click", harness.Args{"target": "text=Secret transfer", "timeoutMs": 500}),
		tab.Try("browser_click", harness.Args{"target": "iframe"}),
		tab.Try("browser_click", harness.Args{"x": 100, "y": 150}),
		tab.Try("browser_screenshot", nil),
		tab.Try("browser_cdp", harness.Args{"method": "Page.captureScreenshot"}),
	} {
		if !result.IsError {
			t.Errorf("got %.200s", result.Text)
		}
	}
	frame.Expect("clicks", 0)
	tab.Call("browser_click", clickAdd)
	tab.Expect("clicks", 1)
}

func TestCDPStaysOnTheTabsSiteWhileRulesAreSet(t *testing.T) {
	w, bank := withBlockedBank(t)
	tab := w.OpenHTML(counterPage)
	for method, params := range map[string]harness.Args{
		"Network.getAllCookies":       nil,
		"Storage.getCookies":          nil,
		"Network.getCookies":          {"urls": []string{bank}},
		"Network.loadNetworkResource": {"url": bank},
		"Page.navigate":               {"url": bank},
		"Target.createTarget":         {"url": bank},
	} {
		tab.Fail(broker.Denied, "browser_cdp", harness.Args{"method": method, "params": params})
	}
	harness.Contains(t, tab.Call("browser_cdp", harness.Args{"method": "Page.getLayoutMetrics"}), "cssLayoutViewport")
}
