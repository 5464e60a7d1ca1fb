// Package home says where the product's files are on disk.
package home

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
)

// Variable names the environment variable that overrides the home folder.
const Variable = "YBMCP_HOME"

const product = "yandex-browser-mcp"

// Dir is the product's home folder.
type Dir string

// Find returns the home folder. It comes from the OS account and not from XDG_* or TMPDIR,
// because the browser and the MCP client see different environments.
func Find() (Dir, error) {
	if override := os.Getenv(Variable); override != "" {
		absolute, err := filepath.Abs(override)
		return Dir(absolute), err
	}
	if dir, ok := installedIn(); ok {
		return dir, nil
	}
	data, err := accountDataDir()
	if err != nil {
		return "", fmt.Errorf("cannot find this account's data folder (set %s to choose one): %w", Variable, err)
	}
	return Dir(filepath.Join(data, product)), nil
}

// installedIn finds the home that this program was installed into. A home chosen by the variable
// must still be found when the browser or an MCP client starts the program without it.
func installedIn() (Dir, bool) {
	program, err := os.Executable()
	dir := Dir(filepath.Dir(filepath.Dir(program)))
	if err != nil || dir.Binary() != program {
		return "", false
	}
	_, err = os.Stat(dir.InstallRecord())
	return dir, err == nil
}

// Binary is the installed copy of the program.
func (d Dir) Binary() string {
	if runtime.GOOS == "windows" {
		return d.join("bin", product+".exe")
	}
	return d.join("bin", product)
}

// Extension is the folder that the user loads in the browser.
func (d Dir) Extension() string { return d.join("extension") }

// Run is where running hosts announce themselves.
func (d Dir) Run() string { return d.join("run") }

// Refs is where hosts record which ref numbers are taken.
func (d Dir) Refs() string { return d.join("refs") }

// Logs holds the log.
func (d Dir) Logs() string { return d.join("logs") }

// PDFEngine is where the PDF engine keeps its compiled code.
func (d Dir) PDFEngine() string { return d.join("pdf-engine") }

// Routines holds the saved routines and their journals, which are the user's own.
func (d Dir) Routines() string { return d.join("routines") }

// History holds what agents and routines have changed.
func (d Dir) History() string { return d.join("history") }

// InstallRecord lists what install changed.
func (d Dir) InstallRecord() string { return d.join("install.json") }

func (d Dir) join(parts ...string) string {
	return filepath.Join(string(d), filepath.Join(parts...))
}
