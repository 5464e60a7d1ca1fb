package e2e

import (
	"encoding/binary"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/e2e/harness"
)

func TestLostHostFailsTheCallInFlightAndTheNextOneWorks(t *testing.T) {
	w := harness.NewPrivate(t, harness.Options{})
	tab := w.OpenHTML(counterPage)
	seenRefs := map[string]bool{}
	for clicks, fault := range []struct {
		name   string
		strike func()
	}{
		{"killed host", func() { w.KillHost() }},
		{"stopped worker", func() { w.StopWorker(); w.WakeWorker() }},
		{"reloaded extension", func() { _ = w.Browser.InWorker("chrome.runtime.reload()", nil) }},
	} {
		t.Log("fault:", fault.name)
		ref, host, held := tab.Ref("button", "Add"), w.Host().PID, newGate(t, w)
		if seenRefs[ref] {
			t.Errorf("the new host gave out %s again", ref)
		}
		seenRefs[ref] = true
		inFlight := w.Agent().Start("browser_evaluate", tab.Args(harness.Args{"expression": held.promise()}))
		held.waitReached()

		fault.strike()
		harness.Contains(t, inFlight().Text, "detached: ", broker.InputNote(true))
		harness.WaitExited(t, host)
		w.NextHost(host)
		if tab.Attached() {
			t.Error("the old host's attachment is left")
		}
		// No tabId: the client's current tab outlives the host.
		w.Call("browser_click", clickAdd)
		tab.Expect("clicks", clicks+1)
		held.expectOneArrival()
		held.open()
		expectFilesOfHosts(t, w, 1)
	}
}

func TestTheGuardOfAHostThatDiedTypingHoldsBackNoLaterKeys(t *testing.T) {
	w := harness.NewPrivate(t, harness.Options{})
	tab := w.OpenHTML(`<input id=a onkeydown="for (const end = performance.now() + 60; performance.now() < end;);"><input id=b>`)
	agent, ended := w.Agent(), make(chan struct{})
	go func() {
		defer close(ended)
		_, _ = agent.Do(t.Context(), "browser_type", tab.Args(harness.Args{"target": "#a", "text": strings.Repeat("я", 200)}))
	}()
	tab.WaitFor("a.value.length > 8")
	w.NextHost(w.KillHost())
	<-ended
	tab.Call("browser_type", harness.Args{"target": "#b", "text": "дальше"})
	tab.Expect("b.value", "дальше")
}

func TestCallRightAfterAHostIsKilledWaitsForTheNext(t *testing.T) {
	w := harness.New(t)
	tab := w.OpenHTML(counterPage)
	tab.Call("browser_click", clickAdd)
	harness.WaitExited(t, w.KillHost())
	tab.Call("browser_click", clickAdd)
	tab.Expect("clicks", 2)
}

func TestStoppedWorkerComesBackWithNobodyAtTheBrowser(t *testing.T) {
	t.Parallel()
	w := harness.NewPrivate(t, harness.Options{})
	old := w.StopWorker()
	harness.Eventually(t, func() error {
		if _, err := w.Browser.Worker(); err == nil {
			return errors.New("the stopped worker is still listed")
		}
		return nil
	})
	// The alarm's period is as long as one of the harness's waits.
	harness.EventuallyWithin(t, 2*harness.Patience, func() error {
		_, err := w.Browser.Worker()
		return err
	})
	w.NextHost(old)
	w.Call("browser_tabs", nil)
}

func TestRestartedBrowserKeepsItsSettingsAndItsClients(t *testing.T) {
	w := harness.NewPrivate(t, harness.Options{})
	w.Configure(harness.Args{"label": "Рабочий", "blockedSites": []string{"bank.test"}})
	page := w.Site.Page(counterPage)
	for _, stop := range []func(){func() { w.Browser.Close() }, func() { w.Browser.Kill() }} {
		before, host := w.Open(page), w.Host()
		ref := before.Ref("button", "Add")
		stop()
		harness.WaitExited(t, host.PID)
		expectFilesOfHosts(t, w, 0)
		w.Fail(broker.NotConnected, "browser_tabs", nil)

		w.Browser.Start(t)
		if now := w.Host().Browser; now.ID != host.Browser.ID || now.Label != "Рабочий" {
			t.Errorf("the browser came back as %+v", now)
		}
		after := w.Open(page)
		after.Call("browser_snapshot", nil)
		after.Fail(broker.StaleRef, "browser_click", harness.Args{"target": ref})
		after.Call("browser_click", clickAdd)
		after.Expect("clicks", 1)
		w.Fail(broker.Denied, "browser_open", harness.Args{"url": harness.OnHost("bank.test", page)})
	}
}

// A browser cannot be made to die just before its host writes, so a closed pipe stands in for it.
func TestHostThatWritesToADeadBrowserLeavesNoFiles(t *testing.T) {
	account := harness.NewAccount(t)
	host := account.Command(t, harness.ExtensionURL)
	input, inputErr := host.StdinPipe()
	output, outputErr := host.StdoutPipe()
	if err := errors.Join(inputErr, outputErr, host.Start()); err != nil {
		t.Fatal(err)
	}
	hello := `{"type":"hello","protocol":1}`
	closeErr := output.Close()
	_, writeErr := input.Write(append(binary.NativeEndian.AppendUint32(nil, uint32(len(hello))), hello...))
	harness.Eventually(t, func() error {
		conns, err := broker.DialAll(t.Context(), account.Home, "test")
		if len(conns) == 0 {
			return errors.Join(errors.New("the host does not answer"), err)
		}
		return conns[0].Close()
	})
	if err := errors.Join(closeErr, writeErr, input.Close(), host.Wait()); err != nil {
		t.Fatal(err)
	}
	if left, err := os.ReadDir(account.Home.Run()); err != nil || len(left) > 0 {
		t.Errorf("the host has left %v (%v)", left, err)
	}
}

func expectFilesOfHosts(t *testing.T, w *harness.World, want int) {
	t.Helper()
	entries, err := os.ReadDir(w.Home.Run())
	if err != nil {
		t.Fatal(err)
	}
	// A host has an announcement, and a socket if its path is short enough to lie beside it.
	if len(entries) < want || len(entries) > 2*want {
		t.Errorf("%d hosts have left %v", want, entries)
	}
}

func editExtension(t *testing.T, account *harness.Account, file, old, replacement string) {
	t.Helper()
	path := filepath.Join(account.Home.Extension(), file)
	text, err := os.ReadFile(path)
	if err != nil || !strings.Contains(string(text), old) {
		t.Fatalf("%s lacks %q (%v)", file, old, err)
	}
	if err := os.WriteFile(path, []byte(strings.Replace(string(text), old, replacement, 1)), 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestNewerExtensionSaysToUpdateTheProgram(t *testing.T) {
	w := harness.NewPrivate(t, harness.Options{Prepare: func(account *harness.Account, _ string) {
		editExtension(t, account, "worker/protocol.js", "PROTOCOL = 1", "PROTOCOL = 2")
	}})
	harness.Contains(t, w.Fail(broker.NotConnected, "browser_tabs", nil), "install")
	openPopup(w).WaitText("#reason", "The program is older than the extension")
	harness.Contains(t, outputOf(t, w.Command(t, "status"), 1), "No browser is connected")
}
