package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/e2e/harness"
)

func TestPauseStopsCallsInFlightAndRefusesNewOnes(t *testing.T) {
	w := harness.New(t)
	tab, held := w.OpenHTML(counterPage), newGate(t, w)
	ref := tab.Ref("button", "Add")
	running := w.Agent().Start("browser_evaluate", tab.Args(harness.Args{"expression": held.promise()}))
	held.waitReached()
	queued := w.Agent().Start("browser_click", tab.Args(harness.Args{"target": ref, "timeoutMs": 30000}))

	w.Configure(harness.Args{"paused": true})
	harness.Contains(t, running().Text, "denied: ", "pause")
	harness.Contains(t, queued().Text, "denied: ", "pause")
	held.open()
	tab.WaitDetached()
	w.Fail(broker.Denied, "browser_tabs", nil)
	tab.Fail(broker.Denied, "browser_snapshot", nil)
	w.Fail(broker.Denied, "browser_open", harness.Args{"url": w.Site.Page(counterPage)})

	w.NextHost(w.KillHost())
	tab.Fail(broker.Denied, "browser_click", clickAdd)
	tab.Expect("clicks", 0)

	w.Configure(harness.Args{"paused": false})
	tab.Call("browser_click", clickAdd)
	tab.Expect("clicks", 1)
}

func TestDismissingTheDebuggingBarPausesTheAgent(t *testing.T) {
	if _, err := exec.LookPath("xdotool"); err != nil {
		harness.Skip(t, "xdotool is not installed")
	}
	// --test-type keeps other bars, such as the one about --no-sandbox, from taking this one's place.
	w := harness.NewPrivate(t, harness.Options{Headed: true, Flags: []string{"--test-type"}})
	tab := w.OpenHTML(counterPage)
	height := tab.Eval("innerHeight")
	tab.Call("browser_click", clickAdd)
	tab.WaitFor(fmt.Sprintf("innerHeight < %v - 30", height))

	// The bar's cross does what its Cancel does, and its place does not depend on fonts.
	harness.Eventually(t, func() error {
		var cross struct{ X, Y int }
		tab.EvalInto(`({x: screenX + outerWidth - 28, y: screenY + outerHeight - innerHeight - 30})`, &cross)
		click := exec.Command("xdotool", "mousemove", strconv.Itoa(cross.X), strconv.Itoa(cross.Y), "click", "1")
		click.Env = append(os.Environ(), "DISPLAY="+w.Browser.Display)
		if err := click.Run(); err != nil {
			return err
		}
		// The browser ignores clicks on a bar that has only just appeared.
		if !w.Host().Paused {
			return fmt.Errorf("a click at %v did not pause", cross)
		}
		return nil
	})
	tab.Fail(broker.Denied, "browser_click", clickAdd)

	openPopup(w).Click("#pause")
	w.WaitHost(func(host broker.HostStatus) bool { return !host.Paused })
	tab.Call("browser_click", clickAdd)
	tab.Expect("clicks", 2)
}

func TestReadOnlyLetsAnAgentLookAndChangeNothing(t *testing.T) {
	for _, where := range []string{"popup", "flag"} {
		t.Run(where, func(t *testing.T) {
			w := harness.New(t)
			page := w.Site.Page(counterPage + `<input><div style="height: 5000px"></div>`)
			tab := w.Open(page)
			agent := w.NewClient("--read-only=" + strconv.FormatBool(where == "flag"))
			w.Configure(harness.Args{"readOnly": where == "popup"})

			for tool, args := range map[string]harness.Args{
				"browser_click":    clickAdd,
				"browser_type":     {"target": "input", "text": "x"},
				"browser_press":    {"target": "button", "key": "Enter"},
				"browser_fill":     {"fields": []harness.Args{{"target": "input", "value": "x"}}},
				"browser_evaluate": {"expression": "clicks++"},
				"browser_cdp":      {"method": "Runtime.evaluate", "params": harness.Args{"expression": "clicks++"}},
				"browser_batch":    {"steps": []harness.Args{{"tool": "browser_click", "args": clickAdd}}},
				"browser_navigate": {"url": page + "?moved"},
				"browser_close":    nil,
			} {
				agent.Fail(broker.Denied, tool, tab.Args(args))
			}
			agent.Fail(broker.Denied, "browser_open", harness.Args{"url": page})
			tab.Expect(`[clicks, document.querySelector("input").value, location.search]`, []any{0, "", ""})

			harness.Contains(t, agent.Call("browser_snapshot", tab.Args(nil)), `button "Add"`)
			agent.Call("browser_screenshot", tab.Args(nil))
			agent.Call("browser_scroll", tab.Args(harness.Args{"deltaY": 300}))
			tab.Expect("scrollY > 0", true)
		})
	}
}

func TestNoToolReachesTheSettings(t *testing.T) {
	w := harness.New(t)
	tab, popup := w.OpenHTML(counterPage), openPopup(w)
	address := harness.ExtensionURL + "pages/popup.html"
	for _, result := range []harness.Result{
		popup.Try("browser_click", harness.Args{"target": "#read-only"}),
		popup.Try("browser_evaluate", harness.Args{"expression": "chrome.storage.local.clear()"}),
		popup.Try("browser_cdp", harness.Args{"method": "Runtime.evaluate", "params": harness.Args{"expression": "chrome.storage.local.clear()"}}),
		tab.Try("browser_navigate", harness.Args{"url": address}),
		tab.Try("browser_cdp", harness.Args{"method": "Page.navigate", "params": harness.Args{"url": address}}),
		tab.Try("browser_cdp", harness.Args{"method": "Target.createTarget", "params": harness.Args{"url": address}}),
	} {
		if !result.IsError {
			t.Errorf("got %s", result.Text)
		}
	}

	// browser_cdp can name the content-script world, so this runs where an agent's code could.
	var outcomes []string
	err := w.Browser.InWorker(`chrome.scripting.executeScript({target: {tabId: `+harness.JSON(tab.ID)+`}, func: async () => [
		await (async () => chrome.storage.local.set({settings: {readOnly: true}}))().then(() => "stored", () => "refused"),
		await new Promise((resolve) => {
			const port = chrome.runtime.connect({name: "popup"});
			port.onMessage.addListener(() => resolve("served"));
			port.onDisconnect.addListener(() => resolve("refused"));
			port.postMessage({type: "change", changes: {readOnly: true}});
		}),
	]}).then(([frame]) => frame.result)`, &outcomes)
	if err != nil || harness.JSON(outcomes) != `["refused","refused"]` {
		t.Errorf("a content script got %v, %v", outcomes, err)
	}
	popup.Expect(`chrome.storage.local.get("settings").then(({settings}) => settings.readOnly)`, false)
}

func TestCDPKeepsToTheFileRules(t *testing.T) {
	w := harness.New(t)
	tab := w.OpenHTML(`<input type="file">`)
	outside := filepath.Join(w.Dir, "private.txt")
	if err := os.WriteFile(outside, []byte("private"), 0o600); err != nil {
		t.Fatal(err)
	}
	for method, params := range map[string]harness.Args{
		"Page.navigate":         {"url": "file://" + filepath.ToSlash(outside)},
		"Target.createTarget":   {"url": "file://" + filepath.ToSlash(outside)},
		"DOM.setFileInputFiles": {"files": []string{outside}, "nodeId": 1},
	} {
		tab.Fail(broker.Denied, "browser_cdp", harness.Args{"method": method, "params": params})
	}
	tab.Expect(`document.querySelector("input").files.length`, 0)
}

// The README warns of this. Chromium hides a filled-in password from the page until a person acts there,
// and an agent's click counts as a person's.
func TestClickReleasesASavedPasswordToThePageButNotToTheAgent(t *testing.T) {
	// Debian's Chromium 150 has this feature on, and then fills nothing until the person picks an account.
	w := harness.NewPrivate(t, harness.Options{Flags: []string{"--disable-features=fill-on-account-select"}})
	page := w.Site.Page(`<form><input name="user" autocomplete="username"><input id="secret" type="password"></form>`)
	manager := w.Open("chrome://password-manager/passwords")
	manager.Eval(`chrome.passwordsPrivate.addPassword({url: ` + harness.JSON(page) + `, username: "anna", password: "saved-secret", note: "", useAccountStore: false})`)
	manager.WaitFor(`chrome.passwordsPrivate.getSavedPasswordList().then((list) => list.length)`)

	tab := w.Open(page)
	tab.WaitFor(`secret.matches(":autofill")`)
	before := tab.Call("browser_snapshot", nil)
	t.Logf("after a snapshot the page sees %q", tab.Text("secret.value"))
	clicked := tab.Call("browser_click", harness.Args{"target": "#secret"})
	tab.WaitFor(`secret.value === "saved-secret"`)
	harness.Lacks(t, before+clicked+tab.Call("browser_snapshot", nil)+tab.Call("browser_read", harness.Args{"format": "html"}), "saved-secret")
}
