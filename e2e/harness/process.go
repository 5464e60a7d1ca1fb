package harness

import (
	"errors"
	"fmt"
	"os"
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
		// An orphan stays a zombie in a container whose first process reaps nothing. A zombie has no executable.
		_, err := os.Readlink(fmt.Sprintf("/proc/%d/exe", pid))
		return err == nil
	}
	process, err := os.FindProcess(pid)
	if err != nil {
		return false
	}
	defer func() { _ = process.Release() }()
	return !errors.Is(process.Signal(syscall.Signal(0)), os.ErrProcessDone)
}
