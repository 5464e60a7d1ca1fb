package mcpstdio

import (
	"os"
	"path/filepath"
	"slices"
)

// folders are where files may lie, apart from the client's roots.
type folders struct {
	// working is empty where the working directory is too wide to be a project's.
	working string
	allowed []string
	// granted are those of allowed that the user named with --allow-dir.
	granted []string
	// own is the installation, which a page's content must never replace.
	own []string
}

func findFolders(options Options) folders {
	found := folders{own: []string{
		filepath.Dir(options.Home.Binary()), options.Home.Extension(), options.Home.Run(),
		options.Home.Refs(), options.Home.Logs(), options.Home.Routines(), options.Home.InstallRecord(),
	}}
	if dir, err := os.Getwd(); err == nil && !tooWide(dir) {
		found.working = dir
		found.allowed = append(found.allowed, dir)
	}
	if dir := downloadsFolder(); dir != "" && !holdsHome(dir) {
		found.allowed = append(found.allowed, dir)
	}
	for _, dir := range options.AllowDirs {
		if absolute, err := filepath.Abs(expandHome(dir)); err == nil && dir != "" {
			found.allowed = append(found.allowed, absolute)
			found.granted = append(found.granted, absolute)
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
