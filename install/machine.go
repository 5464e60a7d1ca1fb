// Package install puts the product on a machine, takes it off again, and finds out why it does
// not work.
package install

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"yandex-browser-mcp/internal/i18n"
)

// machine finds other programs' files the way those programs do. Tests make one for each OS.
type machine struct {
	i18n.Language
	goos   string
	getenv func(string) string
	// root is put before system-wide paths such as /etc and /Applications.
	root     string
	registry registry
	// quarantined reports whether a file carries the mark of a download.
	quarantined func(path string) bool
	// refused reports whether the system will not let us read a path.
	refused func(path string) bool
	// account is the name of the Windows account that runs this program.
	account func() string
	// self is the path of this program, if that is known.
	self string
}

func thisMachine() machine {
	return machine{
		goos: runtime.GOOS, getenv: os.Getenv, registry: systemRegistry{},
		quarantined: quarantined, refused: refused, account: accountName, self: thisProgram(),
	}
}

func (m machine) windows() bool { return m.goos == "windows" }

// path expands a path of the manifests package. It is empty if a variable in it is not set.
func (m machine) path(pattern string) string {
	if strings.HasPrefix(pattern, "/") {
		return filepath.Join(m.root, pattern)
	}
	complete := true
	path := os.Expand(pattern, func(name string) string {
		value := m.variable(name)
		complete = complete && value != ""
		return value
	})
	if !complete {
		return ""
	}
	return filepath.Clean(path)
}

func (m machine) paths(patterns []string) []string {
	var paths []string
	for _, pattern := range patterns {
		if path := m.path(pattern); path != "" {
			paths = append(paths, path)
		}
	}
	return paths
}

func (m machine) variable(name string) string {
	switch {
	case name == "HOME" && m.windows():
		return m.getenv("USERPROFILE")
	case name != "CONFIG":
		return m.getenv(name)
	case m.windows():
		return m.getenv("APPDATA")
	case m.goos == "darwin":
		return m.path("$HOME/Library/Application Support")
	case filepath.IsAbs(m.getenv("XDG_CONFIG_HOME")):
		return m.getenv("XDG_CONFIG_HOME")
	default:
		return m.path("$HOME/.config")
	}
}
