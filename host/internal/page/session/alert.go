package session

import (
	"strings"

	"yandex-browser-mcp/host/internal/pagetext"
)

// Alerts reports whether the dialog is an alert that says these words and no others.
func (d *Dialog) Alerts(words string) bool {
	bare := func(text string) string { return strings.Trim(pagetext.Fold(text), " .!") }
	return d.Kind == "alert" && !d.Blocked && words != "" && bare(d.message) == bare(words)
}
