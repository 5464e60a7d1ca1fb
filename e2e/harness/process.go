package harness

import (
	"errors"
	"fmt"
	"os"
	"regexp"
	"runtime"
	"syscall"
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

func running(pid int) bool {
	if runtime.GOOS == "linux" {
		// An orphan stays a zombie in a container whose first process reaps nothing.
		// A zombie's other threads may still hold its sockets.
		status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
		return err == nil && !regexp.MustCompile(`(?s)State:\tZ.*Threads:\t1\n`).Match(status)
	}
	process, err := os.FindProcess(pid)
	if err != nil {
		return false
	}
	defer func() { _ = process.Release() }()
	return !errors.Is(process.Signal(syscall.Signal(0)), os.ErrProcessDone)
}
