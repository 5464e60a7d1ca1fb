package files

import (
	"os"
	"path/filepath"
	"slices"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/internal/home"
)

// Find lists the folders of this process, apart from a client's roots.
func Find(installed home.Dir, allowDirs []string) broker.Folders {
	found := broker.Folders{Own: []string{
		filepath.Dir(installed.Binary()), installed.Extension(), installed.Run(),
		installed.Refs(), installed.Logs(), installed.Routines(), installed.History(), installed.InstallRecord(),
	}}
	if dir, err := os.Getwd(); err == nil && !tooWide(dir) {
		found.Working = dir
		found.Allowed = append(found.Allowed, dir)
	}
	if dir := downloadsFolder(); dir != "" && !holdsHome(dir) {
		found.Allowed = append(found.Allowed, dir)
	}
	for _, dir := range allowDirs {
		if absolute, err := filepath.Abs(expandHome(dir)); err == nil && dir != "" {
			found.Allowed = append(found.Allowed, absolute)
			found.Granted = append(found.Granted, absolute)
		}
	}
	return found
}

// tooWide is true of the folders that desktop clients happen to start a server in.
func tooWide(dir string) bool {
	dir, err := realPath(dir)
	if err != nil || filepath.Dir(dir) == dir || holdsHome(dir) {
		return true
	}
	trees, tops := systemFolders()
	_, inSystemTree, _ := resolveInside(dir, trees)
	return inSystemTree || slices.Contains(tops, dir)
}

func holdsHome(dir string) bool {
	home, err := os.UserHomeDir()
	if err != nil {
		return false
	}
	_, inside, _ := resolveInside(home, []string{dir})
	return inside
}

// expandHome does what a shell would: neither a model's path nor a client's config passes through one.
func expandHome(path string) string {
	if path != "~" && (len(path) < 2 || path[0] != '~' || !os.IsPathSeparator(path[1])) {
		return path
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return path
	}
	return home + path[1:]
}

// Downloads is the user's folder of downloads, or "".
func Downloads() string { return downloadsFolder() }

// OfPerson lists the folders of a run that the person starts in the browser, which has no working directory of their choosing.
func OfPerson(installed home.Dir) broker.Folders {
	found := Find(installed, nil)
	if found.Working != "" {
		found.Working, found.Allowed = "", found.Allowed[1:]
	}
	return found
}
