package install

import (
	"path/filepath"
	"strings"

	"yandex-browser-mcp/internal/home"
)

// storeApps lists the data folders of MSIX apps.
func (m machine) storeApps() []string {
	if !m.windows() {
		return nil
	}
	return filesIn(m.path("$LOCALAPPDATA/Packages"), func(string) bool { return true })
}

// accountProblem finds Codex's sandbox, which runs commands under Windows accounts of its own.
// These have their own registry, and may not open the pipe of the user's host.
func (m machine) accountProblem() *Finding {
	name := m.account()
	if !strings.HasPrefix(strings.ToLower(name), "codexsandbox") {
		return nil
	}
	return problem("codex_sandbox",
		m.Sprintf("This command runs in Codex's sandbox, as the account %s, which cannot reach your browser or its registry keys.", name),
		m.Text("Let Codex run the command outside its sandbox, or run it yourself in a terminal opened from the Start menu."))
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
				m.Sprintf("install was run from inside the app %s, whose files and registry keys the browser cannot see.", filepath.Base(app)),
				m.Text("Double-click install.cmd in Explorer, or run install in a terminal opened from the Start menu."))
		}
	}
	return nil
}

// seenFromOutside is the path by which a terminal finds a file that an MSIX app keeps in its private AppData.
func (m machine) seenFromOutside(path string) string {
	for folder, variable := range map[string]string{"Roaming": "APPDATA", "Local": "LOCALAPPDATA"} {
		relative, err := filepath.Rel(m.getenv(variable), path)
		if err != nil || !filepath.IsLocal(relative) {
			continue
		}
		for _, app := range m.storeApps() {
			if private := filepath.Join(app, "LocalCache", folder, relative); samePath(private, path) {
				return private
			}
		}
	}
	return path
}

func (m machine) confined(b browser) *Finding {
	return problem("browser_confined",
		m.Sprintf("%s is a %s package, which usually cannot start a host.", b.Name, b.confinement),
		m.Text("Install it from its maker's .deb or .rpm, then run install again."))
}
