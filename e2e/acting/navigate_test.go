package acting

import (
	"net/http"
	"testing"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/e2e/harness"
)

func TestNavigateMovesThroughHistory(t *testing.T) {
	w := harness.New(t)
	tab := w.Open(w.Site.PageAt("/one", `<button>One</button>`))
	ref := tab.Ref("button", "One")
	tab.Call("browser_navigate", args{"url": harness.CrossSite(w.Site.PageAt("/two", `<button>One</button>`))})
	tab.Expect("[location.pathname, document.readyState]", list{"/two", "complete"})
	tab.Fail(broker.StaleRef, "browser_click", args{"target": ref})

	tab.Call("browser_navigate", args{"history": "back"})
	tab.Expect("location.pathname", "/one")
	tab.Call("browser_click", args{"target": "text=One"})
	tab.Call("browser_navigate", args{"history": "forward"})
	tab.Expect("window.old = true, location.pathname", "/two")
	if !tab.Try("browser_navigate", args{"history": "forward"}).IsError {
		t.Error("going forward from the last page was reported as done")
	}
	tab.Call("browser_navigate", args{"history": "reload"})
	tab.Expect("[window.old, document.readyState]", list{nil, "complete"})

	tab.Call("browser_navigate", args{"url": tab.Text("location.href") + "#part"})
	tab.Expect("location.hash", "#part")
	tab.Call("browser_navigate", args{"history": "back"})
	tab.Expect("location.hash", "")
}

func TestNavigateReportsRedirectsStatusesAndNetworkErrors(t *testing.T) {
	w, tab := open(t, "")
	landing := w.Site.PageAt("/landing", "here")
	w.Site.Handle("/moved", http.RedirectHandler(landing, http.StatusFound))
	w.Site.HandleFunc("/broken", func(response http.ResponseWriter, _ *http.Request) {
		http.Error(response, "sorry", http.StatusServiceUnavailable)
	})
	w.Site.HandleFunc("/cut", func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	for _, tool := range []string{"browser_navigate", "browser_open"} {
		visit := func(path string) string {
			if tool == "browser_open" {
				return w.Agent().Try(tool, args{"url": w.Site.URL(path)}).Text
			}
			return tab.Try(tool, args{"url": w.Site.URL(path)}).Text
		}
		harness.Contains(t, visit("/moved"), landing)
		harness.Contains(t, visit("/broken"), " 503")
		harness.Contains(t, visit("/cut"), "ERR_EMPTY_RESPONSE")
	}
	tab.Call("browser_navigate", args{"url": landing})
	tab.Expect("document.body.innerText", "here")
}

func TestNavigateWorksFromTheNewTabPageWhereActingIsRefused(t *testing.T) {
	w := harness.New(t)
	id := int(inWorker(t, w, "chrome.tabs.create({}).then((tab) => tab.id)").(float64))
	w.Fail(broker.RestrictedPage, "browser_click", args{"tabId": id, "target": "body"})
	w.Call("browser_navigate", args{"tabId": id, "url": w.Site.Page("arrived")})
	w.Tab(id).Expect("document.body.innerText", "arrived")
}

func TestOnlyWebAddressesAreOpened(t *testing.T) {
	w, tab := open(t, "")
	before := inWorker(t, w, "chrome.tabs.query({}).then((tabs) => tabs.length)")
	for _, url := range []string{"file://" + w.WorkDir, "javascript:hits.push(1)", "chrome://version", "data:text/html,a", "two words"} {
		w.Fail(broker.BadArgument, "browser_open", args{"url": url})
		tab.Fail(broker.BadArgument, "browser_navigate", args{"url": url})
	}
	expectHits(tab)
	if inWorker(t, w, "chrome.tabs.query({}).then((tabs) => tabs.length)") != before {
		t.Error("a tab was opened")
	}
}

func TestAPageThatNeverAnswersTimesOutAndTheTabStaysUsable(t *testing.T) {
	w, tab := open(t, "")
	hold(t, w, "/never")
	tab.Call("browser_snapshot", nil)
	tab.Fail(broker.Timeout, "browser_navigate", args{"url": w.Site.URL("/never"), "timeoutMs": 600})
	tab.Call("browser_navigate", args{"url": w.Site.Page("arrived")})
	tab.Expect("document.body.innerText", "arrived")
}
