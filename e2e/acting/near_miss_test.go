package acting

import (
	"testing"
	"time"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/e2e/harness"
)

const nearMiss = `<button>Сохранить черновик</button>
	<script>add = () => document.body.insertAdjacentHTML("beforeend", "<button id=save>Сохранить</button>")</script>`

func TestANearMissOnAPageAtRestIsAnsweredWithinTwoSeconds(t *testing.T) {
	_, tab := open(t, nearMiss)
	tab.Call("browser_click", args{"target": "button"})
	began := time.Now()
	refusal := tab.Fail(broker.NotFound, "browser_click", args{"target": `button "Сохранить"`})
	if took := time.Since(began); took > 2*time.Second {
		t.Errorf("the answer took %v", took)
	}
	harness.Ref(t, refusal, "button", "Сохранить черновик")
}

func TestANearMissDoesNotEndAWaitThatHasAReason(t *testing.T) {
	const later = "setTimeout(add, 2200)"
	for name, test := range map[string]struct {
		script, tool string
		timeoutMs    any
	}{
		"an explicit limit": {later, "browser_click", 10_000},
		"a wait":            {later, "browser_wait", nil},
		"a request":         {`fetch("/late").then(add)`, "browser_click", nil},
		"a spinner":         {`document.body.ariaBusy = "true"; ` + later, "browser_click", nil},
	} {
		t.Run(name, func(t *testing.T) {
			w, tab := open(t, nearMiss)
			_, release := hold(t, w, "/late")
			tab.Call("browser_snapshot", nil)
			tab.Leave(test.script)
			time.AfterFunc(2200*time.Millisecond, release)
			harness.Contains(t, tab.Call(test.tool, args{"target": `button "Сохранить"`, "timeoutMs": test.timeoutMs}), `button "Сохранить" [`)
		})
	}
}
