//go:build !windows

package install

import (
	"errors"
	"os"
	"runtime"
	"syscall"

	"golang.org/x/sys/unix"
)

type systemRegistry struct{}

func (systemRegistry) values(hive, string) map[string]string { return nil }
func (systemRegistry) setDefault(string, string) error       { return errors.ErrUnsupported }
func (systemRegistry) remove(string) error                   { return errors.ErrUnsupported }
func (systemRegistry) empty(string) bool                     { return false }

func accountName() string { return "" }

func quarantined(path string) bool {
	_, err := unix.Getxattr(path, "com.apple.quarantine", nil)
	return runtime.GOOS == "darwin" && err == nil
}

// keepOwner gives a replacement the owner and group of the file that it replaces, where allowed.
func keepOwner(path string, original os.FileInfo) {
	if stat, ok := original.Sys().(*syscall.Stat_t); ok {
		_ = os.Chown(path, int(stat.Uid), int(stat.Gid))
	}
}
