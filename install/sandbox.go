package install

import (
	"fmt"
	"path/filepath"

	"yandex-browser-mcp/internal/home"
)

// storeApps lists the data folders of MSIX apps.
func (m machine) storeApps() []string {
	if !m.windows() {
		return nil
	}
	return filesIn(m.path("$LOCALAPPDATA/Packages"), func(string) bool { return true })
}

// sandboxProblem finds an installation that Windows diverted into an MSIX app's private copy of
// AppData. From inside that app the copy is the home folder; from outside there is only the copy.
func (m machine) sandboxProblem(dir home.Dir) *Finding {
	relative, err := filepath.Rel(m.getenv("LOCALAPPDATA"), dir.InstallRecord())
	if err != nil || !filepath.IsLocal(relative) {
		return nil
	}
	for _, app := range m.storeApps() {
		private := filepath.Join(app, "LocalCache", "Local", relative)
		if exists(private) && (!exists(dir.InstallRecord()) || samePath(private, dir.InstallRecord())) {
			return problem("msix_sandbox",
				fmt.Sprintf("install was run from inside the app %s, whose files and registry keys the browser cannot see.", filepath.Base(app)),
				"Double-click install.cmd in Explorer, or run install in a terminal opened from the Start menu.")
		}
	}
	return nil
}

func confined(b browser) *Finding {
	return problem("browser_confined",
		fmt.Sprintf("%s is a %s package, which usually cannot start a host.", b.Name, b.confinement),
		"Install it from its maker's .deb or .rpm, then run install again.")
}
