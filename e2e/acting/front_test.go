package acting

import (
	"fmt"
	"testing"

	"yandex-browser-mcp/e2e/harness"
)

const openers = `<a id=a target=_blank href="?a">A</a> <button id=w onclick="window.open('?w')">W</button>
	<button id=l onclick="window.later = () => window.open('?late')">L</button>`

func TestThePersonsTabStaysInFrontWhenTheAgentsPageOpensAnother(t *testing.T) {
	w := harness.New(t)
	front := w.OpenHTML("the person's")
	tab := w.OpenBackground(w.Site.Page(openers))
	for _, target := range []string{"#a", "#w", "#a", "#w"} {
		lineOf(t, tab.Call("browser_click", args{"target": target}), "opened: ")
		expectActive(t, w, front.ID, true)
	}

	t.Log("also late, and to the tab that the person has gone to since")
	tab.Call("browser_click", args{"target": "#l"})
	front = w.OpenHTML("the person's next")
	tab.CDP("Runtime.evaluate", args{"expression": "void later()", "userGesture": true}, nil)
	late := w.Find("?late")
	harness.Eventually(t, func() error {
		if inWorker(t, w, "chrome.tabs.get(%d).then((tab) => tab.active)", front.ID) != true {
			return fmt.Errorf("tab %d is not in front", front.ID)
		}
		return nil
	})
	late.Call("browser_activate", nil)
	expectActive(t, w, late.ID, true)
}

func TestATabThatThePersonOpensFromAnAttachedPageComesToTheFront(t *testing.T) {
	w, tab := open(t, openers)
	tab.Call("browser_snapshot", nil)
	tab.CDP("Runtime.evaluate", args{"expression": "void open('?own')", "userGesture": true}, nil)
	own := w.Find("?own")
	own.Call("browser_snapshot", nil)
	expectActive(t, w, own.ID, true)
}
