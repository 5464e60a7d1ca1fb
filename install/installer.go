package install

import (
	"context"

	"yandex-browser-mcp/internal/home"
	"yandex-browser-mcp/internal/i18n"
)

// Installer is Install, Uninstall and Doctor with their sentences in a person's language.
// Codes, links, verdicts, steps and the words of a Change stay as they are.
type Installer struct {
	Language i18n.Language
}

func (i Installer) machine() machine {
	m := thisMachine()
	m.Language = i.Language
	return m
}

// Install is the function of that name.
func (i Installer) Install(options Options) (Report, error) { return i.machine().install(options) }

// Uninstall is the function of that name.
func (i Installer) Uninstall(dir home.Dir, dryRun bool) (Report, error) {
	return i.machine().uninstall(dir, dryRun)
}

// Doctor is the function of that name.
func (i Installer) Doctor(ctx context.Context, dir home.Dir, version string) Checkup {
	return i.machine().doctor(ctx, dir, version)
}
