package install

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"yandex-browser-mcp/manifests"
)

// FoundBrowser is an installed browser that can start a host.
type FoundBrowser struct {
	Kind       string
	Name       string
	Executable string
}

// FindBrowsers lists the installed browsers, Yandex Browser first. Snap and Flatpak packages
// are left out.
func FindBrowsers() []FoundBrowser {
	var found []FoundBrowser
	for _, browser := range thisMachine().browsers() {
		if browser.executable != "" {
			found = append(found, FoundBrowser{Kind: browser.Kind, Name: browser.Name, Executable: browser.executable})
		}
	}
	return found
}

// browser is a supported browser, and what this machine has of it.
type browser struct {
	manifests.Browser
	executable string
	// used is true if it has a profile, as a copy in an unusual folder does too.
	used bool
	// confinement is "Snap" or "Flatpak" if that is the only way in which it is installed.
	confinement string
}

func (b browser) present() bool { return b.executable != "" || b.used }

func (m machine) browsers() []browser {
	var browsers []browser
	for _, known := range manifests.Browsers(m.goos) {
		found := browser{Browser: known, executable: m.executable(known)}
		if found.executable == "" {
			found.confinement = m.confinement(known)
		}
		found.used = found.confinement == "" && slices.ContainsFunc(m.paths(known.UserData), func(dir string) bool {
			return exists(filepath.Join(dir, "Local State"))
		})
		browsers = append(browsers, found)
	}
	return browsers
}

func (m machine) executable(known manifests.Browser) string {
	for _, pattern := range known.Executables {
		candidates := []string{m.path(pattern)}
		if !strings.Contains(pattern, "/") {
			candidates = nil
			for _, dir := range filepath.SplitList(m.getenv("PATH")) {
				candidates = append(candidates, filepath.Join(dir, pattern))
			}
		}
		for _, path := range candidates {
			if info, err := os.Stat(path); err == nil && !info.IsDir() && filepath.IsAbs(path) && !startsSnap(path, info) {
				return path
			}
		}
	}
	return ""
}

// startsSnap recognises /snap/bin and the scripts that Ubuntu installs in a browser's place.
func startsSnap(path string, info os.FileInfo) bool {
	const longestScript = 16 << 10
	if strings.Contains(path, "/snap/bin/") {
		return true
	}
	if info.Size() > longestScript {
		return false
	}
	script, _ := os.ReadFile(path)
	return strings.Contains(string(script), "exec /snap/bin/")
}

func (m machine) confinement(known manifests.Browser) string {
	if known.Snap != "" && exists(m.path("/snap/"+known.Snap)) {
		return "Snap"
	}
	stores := []string{"/var/lib/flatpak/app/" + known.Flatpak, "$HOME/.local/share/flatpak/app/" + known.Flatpak}
	if known.Flatpak != "" && slices.ContainsFunc(m.paths(stores), exists) {
		return "Flatpak"
	}
	return ""
}
