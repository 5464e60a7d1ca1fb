//go:build !windows

package harness

import (
	"errors"
	"fmt"
	"os"
	"regexp"
	"runtime"
	"syscall"
)

func running(pid int) bool {
	if runtime.GOOS == "linux" {
		// An orphan stays a zombie in a container whose first process reaps nothing.
		// A zombie's other threads may still hold its sockets.
		status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
		return err == nil && !regexp.MustCompile(`(?s)State:\tZ.*Threads:\t1\n`).Match(status)
	}
	return !errors.Is(syscall.Kill(pid, 0), syscall.ESRCH)
}
