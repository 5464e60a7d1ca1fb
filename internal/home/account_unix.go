//go:build !windows

package home

import (
	"os"
	"os/user"
	"path/filepath"
	"runtime"
)

func accountDataDir() (string, error) {
	dir, err := accountHome()
	if err != nil {
		return "", err
	}
	if runtime.GOOS == "darwin" {
		return filepath.Join(dir, "Library", "Application Support"), nil
	}
	return filepath.Join(dir, ".local", "share"), nil
}

func accountHome() (string, error) {
	if account, err := user.Current(); err == nil && account.HomeDir != "" {
		return account.HomeDir, nil
	}
	// A static binary cannot see directory-service accounts.
	return os.UserHomeDir()
}
