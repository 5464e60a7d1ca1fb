package install

import (
	"context"

	"yandex-browser-mcp/internal/home"
	"yandex-browser-mcp/internal/i18n"
)

// Installer installs, uninstalls and examines, with its sentences in a person's language.
// Codes, links, verdicts, steps and the words of a Change stay as they are.
type Installer struct {
	Language i18n.Language
}

func (i Installer) machine() machine {
	m := thisMachine()
	m.Language = i.Language
	return m
}

// Install copies the program and the extension into the home folder, registers the host and
// edits the named clients' configs. One registration or config that fails does not stop the
// others, so the report is valid beside an error.
func (i Installer) Install(options Options) (Report, error) { return i.machine().install(options) }

// Uninstall takes back what Install did, and clears what hosts left in the home folder. If a
// config or a registration cannot be taken back, the program stays, so that it can be run again.
func (i Installer) Uninstall(dir home.Dir, dryRun bool) (Report, error) {
	return i.machine().uninstall(dir, dryRun)
}

// Disconnect takes the server and the skill from the named clients, and leaves all else installed.
func (i Installer) Disconnect(dir home.Dir, clients []string, dryRun bool) (Report, error) {
	return i.machine().disconnectClients(dir, clients, dryRun)
}

// Doctor checks each link from the program to the MCP clients. It changes nothing but for one
// blank tab, which it opens and closes. The user's own folder is left out of the paths.
func (i Installer) Doctor(ctx context.Context, dir home.Dir, version string) Checkup {
	return i.machine().doctor(ctx, dir, version)
}
