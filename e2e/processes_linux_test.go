package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/e2e/harness"
)

// socketsOf returns how many sockets a process holds, and those of them that are not Unix sockets.
func socketsOf(t *testing.T, pid int) (count int, network []string) {
	t.Helper()
	unix, err := os.ReadFile(fmt.Sprintf("/proc/%d/net/unix", pid))
	if err != nil {
		t.Fatal(err)
	}
	unixInodes := map[string]bool{}
	for line := range strings.Lines(string(unix)) {
		if fields := strings.Fields(line); len(fields) > 6 {
			unixInodes["socket:["+fields[6]+"]"] = true
		}
	}
	descriptors, _ := filepath.Glob(fmt.Sprintf("/proc/%d/fd/*", pid))
	for _, descriptor := range descriptors {
		if link, _ := os.Readlink(descriptor); strings.HasPrefix(link, "socket:") {
			count++
			if !unixInodes[link] {
				network = append(network, link)
			}
		}
	}
	return count, network
}

func TestNoProcessOfTheProductHoldsATCPSocket(t *testing.T) {
	w := harness.New(t)
	host := w.Host().PID
	w.OpenHTML(counterPage).Call("browser_click", clickAdd)
	for role, pid := range map[string]int{"host": host, "server": w.Agent().Server.Pid} {
		if count, network := socketsOf(t, pid); count == 0 || len(network) > 0 {
			t.Errorf("the %s holds %d sockets, of which these are not Unix sockets: %v", role, count, network)
		}
	}
	if _, network := socketsOf(t, os.Getpid()); len(network) == 0 {
		t.Error("the check cannot see even the test site's own TCP socket")
	}
}

func TestClientThatStopsReadingHoldsUpNobody(t *testing.T) {
	w := harness.New(t)
	tab, held, deaf := w.OpenHTML(counterPage), newGate(t, w), w.NewClient()
	// Far more than a socket's buffer is owed to the client when it stops.
	long := tab.Args(harness.Args{"expression": held.promise() + `.then(() => "ж".repeat(99000))`, "maxChars": 100000})
	var calls []func() harness.Result
	for range 30 {
		calls = append(calls, deaf.Start("browser_evaluate", long))
	}
	held.waitReached()
	deaf.Call("browser_tabs", nil)
	signal := func(signal syscall.Signal) {
		if err := deaf.Server.Signal(signal); err != nil {
			t.Error(err)
		}
	}
	signal(syscall.SIGSTOP)
	defer signal(syscall.SIGCONT)
	held.open()

	tab.Call("browser_click", harness.Args{"target": "text=Add", "timeoutMs": 10000})
	tab.Expect("clicks", 1)
	signal(syscall.SIGCONT)
	for _, call := range calls {
		if result := call(); len(result.Text) < 99000 && result.Code() != broker.Busy {
			t.Fatal("a reply was lost while the client was stopped")
		}
	}
}
