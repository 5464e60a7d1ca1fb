package harness

import (
	"fmt"
	"testing"
)

// WaitExited waits until a process that is not this one's child has ended.
func WaitExited(t testing.TB, pid int) {
	t.Helper()
	Eventually(t, func() error {
		if running(pid) {
			return fmt.Errorf("process %d is still running", pid)
		}
		return nil
	})
}
