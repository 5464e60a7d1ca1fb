package install

import (
	"os"
	"path/filepath"
	"strings"
)

// bareCommand is how a message names the program, which is not on PATH.
const bareCommand = "`yandex-browser-mcp "

// Runnable rewrites the commands that a message suggests, so that they start this very program from any folder.
func Runnable(message string) string { return thisMachine().runnable(message) }

func (m machine) runnable(message string) string {
	if m.self == "" || !strings.Contains(message, bareCommand) {
		return message
	}
	return strings.ReplaceAll(message, bareCommand, "`"+m.command(m.seenFromOutside(m.self))+" ")
}

// command starts a program in a Unix shell or PowerShell. It leaves the user's own folder out, as a bug report must.
func (m machine) command(program string) string {
	relative, err := filepath.Rel(m.path("$HOME"), program)
	switch own := err == nil && filepath.IsLocal(relative); {
	case m.windows() && own:
		return "& " + m.quote(`~\`+relative)
	case m.windows():
		return "& " + m.quote(program)
	case own:
		return "~/" + m.quote(relative)
	}
	return m.quote(program)
}

func thisProgram() string {
	path, _ := os.Executable() // Without it, messages keep the bare name.
	return path
}
