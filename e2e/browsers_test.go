package e2e

import (
	"os"
	"path/filepath"
	"testing"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/e2e/harness"
)

func TestSeveralBrowsersAtOnce(t *testing.T) {
	work := harness.NewPrivate(t, harness.Options{})
	home := harness.NewPrivate(t, harness.Options{Account: work.Account})
	if a, b := work.Host().Browser, home.Host().Browser; a.ID == b.ID || a.Label != a.Kind+"-"+a.ID[:4] {
		t.Errorf("the profiles are %+v and %+v", a, b)
	}
	agent := work.Agent()
	agent.Call("browser_tabs", nil)
	work.Configure(harness.Args{"label": "Работа"})
	home.Configure(harness.Args{"label": "home"})
	atWork, atHome := work.OpenHTML("<title>At work</title>"+counterPage), home.OpenHTML("<title>At home</title>"+counterPage)
	page := work.Site.Page(counterPage)

	harness.Contains(t, agent.Call("browser_tabs", nil), "Работа", "At work", "home", "At home")
	harness.Contains(t, agent.Fail(broker.Ambiguous, "browser_open", harness.Args{"url": page}), "Работа", "home")

	t.Log("tab ids and refs route by themselves")
	workRef := atWork.Ref("button", "Add")
	homeRef := harness.Ref(t, agent.Call("browser_snapshot", atHome.Args(nil)), "button", "Add")
	for _, ref := range []string{workRef, homeRef, homeRef} {
		agent.Call("browser_click", harness.Args{"target": ref})
	}
	atWork.Expect("clicks", 1)
	atHome.Expect("clicks", 2)

	t.Log("open follows the current tab, unless a browser is named")
	home.Tab(harness.TabID(t, agent.Call("browser_open", harness.Args{"url": page}))).Expect("location.href", page)
	work.Tab(harness.TabID(t, agent.Call("browser_open", harness.Args{"url": page, "browser": "работа"}))).Expect("location.href", page)

	t.Log("--browser pins a client")
	pinned := work.NewClient("--browser", "home")
	harness.Lacks(t, pinned.Call("browser_tabs", nil), "At work")
	pinned.Fail(broker.NoTab, "browser_click", atWork.Args(clickAdd))

	t.Log("one browser's pause or end leaves the other working")
	work.Configure(harness.Args{"paused": true})
	listed := agent.Call("browser_tabs", nil)
	harness.Contains(t, listed, "At home")
	harness.Lacks(t, listed, "At work")
	work.Browser.Kill()
	agent.Call("browser_click", atHome.Args(clickAdd))
	atHome.Expect("clicks", 3)
}

func TestTabIDOfTwoBrowsersIsAmbiguousUntilOneIsNamed(t *testing.T) {
	// Chromium counts its tab ids on from this number.
	sameIDs := func(_ *harness.Account, profile string) {
		if err := os.WriteFile(filepath.Join(profile, "Local State"), []byte(`{"session_id_generator_last_value": "1000"}`), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	first := harness.NewPrivate(t, harness.Options{Prepare: sameIDs})
	second := harness.NewPrivate(t, harness.Options{Prepare: sameIDs, Account: first.Account})
	inFirst, inSecond := first.OpenHTML(counterPage), second.OpenHTML(counterPage)
	if inFirst.ID != inSecond.ID {
		t.Fatalf("the ids %d and %d do not collide", inFirst.ID, inSecond.ID)
	}
	label := second.Host().Browser.Label
	harness.Contains(t, inFirst.Fail(broker.Ambiguous, "browser_click", clickAdd), label)
	inFirst.Call("browser_click", harness.Args{"target": "text=Add", "browser": label})
	// The current tab remembers its browser.
	first.Call("browser_click", clickAdd)
	inFirst.Expect("clicks", 0)
	inSecond.Expect("clicks", 2)
}
