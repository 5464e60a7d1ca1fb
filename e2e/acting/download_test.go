package acting

import (
	"testing"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/e2e/harness"
)

const downloads = `<button onclick="give('january.csv')">Январь</button> <button onclick="window.finish = () => give('february.csv')">Февраль</button>
	<script>give = (name) => Object.assign(document.createElement("a"), {href: URL.createObjectURL(new Blob([name])), download: name}).click()</script>`

func TestWaitGivesOnlyADownloadThatTheClientHasNotBeenToldOf(t *testing.T) {
	w, tab := open(t, downloads)
	download, briefly := args{"download": true}, args{"download": true, "timeoutMs": 300}
	harness.Contains(t, tab.Call("browser_click", args{"target": "text=Январь"}), "download: ", "january")
	tab.Call("browser_click", args{"target": "text=Февраль"})
	harness.Contains(t, tab.Fail(broker.Timeout, "browser_wait", briefly), "no new download")
	tab.CDP("Runtime.evaluate", args{"expression": "finish()", "userGesture": true}, nil)
	harness.Contains(t, tab.Call("browser_wait", download), "february")
	tab.Fail(broker.Timeout, "browser_wait", briefly)
	harness.Contains(t, w.NewClient().Call("browser_wait", tab.Args(download)), "february")
}

func TestABatchMayWaitForTheDownloadOfItsLastClick(t *testing.T) {
	_, tab := open(t, downloads)
	january, february := step("browser_click", args{"target": "text=Январь"}), step("browser_click", args{"target": "text=Февраль"})
	harness.Contains(t, tab.Call("browser_batch", args{"steps": list{january, step("browser_wait", args{"download": true})}}), "step 2: downloaded")
	tab.Fail(broker.Timeout, "browser_batch", args{"steps": list{january, february, step("browser_wait", args{"download": true, "timeoutMs": 300})}})
}

func TestAProgramThatAlwaysWaitsAfterItsClickGetsThatClicksFileOnce(t *testing.T) {
	_, tab := open(t, downloads)
	tab.Call("browser_click", args{"target": "text=Январь"})
	harness.Contains(t, tab.Call("browser_wait", args{"download": true}), "no other file", "download: ", "january")
	tab.Fail(broker.Timeout, "browser_wait", args{"download": true, "timeoutMs": 300})
}

func TestADownloadThatTheBrowserWithholdsPointsToAHandover(t *testing.T) {
	_, tab := open(t, downloads+`<button id=both onclick="give('march.csv'); give('april.csv')">Оба</button>`)
	harness.Contains(t, tab.Call("browser_click", args{"target": "#both"}), "march", "allow several downloads", "browser_handover")
	refusal := tab.Fail(broker.Timeout, "browser_wait", args{"download": true, "timeoutMs": 300})
	harness.Contains(t, refusal, "has not begun", "browser_handover")
}
