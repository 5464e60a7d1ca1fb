//go:build !windows

package files

import (
	"os"
	"path/filepath"
	"strings"

	"yandex-browser-mcp/internal/lazy"
)

func realPath(path string) (string, error) { return filepath.EvalSymlinks(path) }

// systemFolders returns those that are the system's throughout, and those that may hold projects.
func systemFolders() (trees, tops []string) {
	trees = []string{
		"/bin", "/boot", "/dev", "/etc", "/lib", "/lib64", "/proc", "/sbin", "/sys", "/usr", "/var/lib", "/var/log",
		"/Applications", "/Library", "/System",
	}
	tops = []string{
		"/home", "/media", "/mnt", "/opt", "/root", "/run", "/srv", "/tmp", "/var",
		"/Users", "/Volumes", "/private", "/private/tmp", "/private/var",
	}
	return trees, tops
}

var downloadsSetting = lazy.Regexp(`(?m)^XDG_DOWNLOAD_DIR="((?:\$HOME)?/.*)"`)

// downloadsFolder reads the desktop's setting, because a Russian one calls the folder Загрузки.
func downloadsFolder() string {
	home, err := os.UserHomeDir()
	if err != nil {
		return ""
	}
	settings, _ := os.ReadFile(filepath.Join(home, ".config", "user-dirs.dirs"))
	if match := downloadsSetting().FindSubmatch(settings); match != nil {
		if dir := filepath.Clean(strings.Replace(string(match[1]), "$HOME", home, 1)); dir != filepath.Clean(home) {
			return dir
		}
	}
	return filepath.Join(home, "Downloads")
}
