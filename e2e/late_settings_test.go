package e2e

import (
	"testing"

	"yandex-browser-mcp/e2e/harness"
)

func TestAClickThatWaitsForItsButtonObeysSettingsThatChangeMeanwhile(t *testing.T) {
	w := harness.New(t)
	tab := w.OpenHTML(`<div style="height:3000px"></div><button id=pay onclick="n++">Оплатить</button>
		<div id=cover style="position:fixed;inset:0"></div><script>n = 0</script>`)
	waiting := w.Agent().Start("browser_click", tab.Args(harness.Args{"target": "#pay", "timeoutMs": 30000}))
	// The click has had its turn once it has scrolled to the button.
	tab.WaitFor("scrollY > 0")
	w.Configure(harness.Args{"readOnly": true})
	tab.Eval("cover.remove()")
	harness.Contains(t, waiting().Text, "denied: ", "read-only")
	tab.Expect("n", 0)
}

func TestPauseStopsKeysThatAPageIsSlowToTake(t *testing.T) {
	w := harness.New(t)
	tab := w.OpenHTML(`<input id=a><script>n = 0; onkeydown = () => { n++; for (const end = performance.now() + 100; performance.now() < end;); }</script>`)
	pressing := w.Agent().Start("browser_press", tab.Args(harness.Args{"target": "#a", "key": "Delete", "repeat": 100}))
	tab.WaitFor("n >= 2")
	w.Configure(harness.Args{"paused": true})
	harness.Contains(t, pressing().Text, "denied: ", "of 100 keys went in")
	stoppedAt := tab.Eval("n")
	tab.WaitDetached()
	tab.Expect("n", stoppedAt)
}
