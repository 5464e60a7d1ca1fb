package harness

import (
	"errors"
	"os"
	"time"

	"yandex-browser-mcp/broker"
)

// KillHost ends the browser's host as a crash would, and returns the id that it had.
func (w *World) KillHost() int {
	w.t.Helper()
	pid := w.Host().PID
	process, err := os.FindProcess(pid)
	must(w.t, err)
	must(w.t, process.Kill())
	return pid
}

// StopWorker stops the extension's worker, as the browser may at any time. It returns once the host has
// gone with it, with the id that the host had.
func (w *World) StopWorker() int {
	w.t.Helper()
	pid := w.Host().PID
	worker, err := w.Browser.Worker()
	must(w.t, err)
	w.CDP("Target.closeTarget", Args{"targetId": worker.ID}, nil)
	WaitExited(w.t, pid)
	return pid
}

// WakeWorker opens and closes a tab, which is the kind of event that starts a stopped worker.
func (w *World) WakeWorker() {
	w.t.Helper()
	var created struct{ TargetID string }
	w.CDP("Target.createTarget", Args{"url": "about:blank", "background": true}, &created)
	w.CDP("Target.closeTarget", Args{"targetId": created.TargetID}, nil)
}

// NextHost waits for a host other than the one with that process id.
func (w *World) NextHost(old int) {
	w.t.Helper()
	w.WaitHost(func(host broker.HostStatus) bool { return host.PID != old })
}

// WaitHost waits until the host's status is as wanted.
func (w *World) WaitHost(wanted func(broker.HostStatus) bool) {
	w.t.Helper()
	Eventually(w.t, func() error {
		if status := w.Host(); !wanted(status) {
			return errors.New("the host's status is still " + JSON(status))
		}
		return nil
	})
}

// Attached reports whether the extension's debugger is on the tab.
func (tab *Tab) Attached() (attached bool) {
	tab.world.t.Helper()
	// The list of targets would count the harness's own debugger too. The browser answers this
	// command itself, so a dialog does not block it.
	probe := `chrome.debugger.sendCommand({tabId: ` + JSON(tab.ID) + `}, "Page.getNavigationHistory").then(() => true, () => false)`
	must(tab.world.t, tab.world.Browser.InWorker(probe, &attached))
	return attached
}

// WaitDetached waits until the extension's debugger has left the tab.
func (tab *Tab) WaitDetached() {
	tab.world.t.Helper()
	Eventually(tab.world.t, func() error {
		if tab.Attached() {
			return errors.New("the debugger is still attached")
		}
		return nil
	})
}

// Crash ends the page's process.
func (tab *Tab) Crash() {
	tab.world.t.Helper()
	crashed := tab.world.Browser.Expect(tab.session, "Inspector.targetCrashed")
	go func() { _ = tab.TryCDP("Page.crash", nil, nil) }() // It is never answered.
	tab.await(crashed)
}

// OpenDialog runs a script that opens a dialog, and returns the function that answers it as the person would.
func (tab *Tab) OpenDialog(script string) (answer func(accept bool)) {
	tab.world.t.Helper()
	tab.CDP("Page.enable", nil, nil)
	opened := tab.world.Browser.Expect(tab.session, "Page.javascriptDialogOpening")
	tab.Eval("void setTimeout(() => {" + script + "})")
	tab.await(opened)
	return func(accept bool) { tab.CDP("Page.handleJavaScriptDialog", Args{"accept": accept}, nil) }
}

func (tab *Tab) await(event <-chan struct{}) {
	tab.world.t.Helper()
	select {
	case <-event:
	case <-time.After(Patience):
		tab.world.t.Fatal("the browser's event never came")
	}
}
