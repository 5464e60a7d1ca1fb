package cli

import (
	"fmt"
	"runtime"
	"slices"
	"strings"

	"yandex-browser-mcp/install"
	"yandex-browser-mcp/internal/i18n"
)

func describeChanges(lang i18n.Language, report install.Report) string {
	var text strings.Builder
	if report.DryRun && len(report.Changes) > 0 {
		fmt.Fprintln(&text, lang.Text("Dry run; nothing was changed. It would:"))
	}
	for _, change := range report.Changes {
		what := lang.Text(change.What)
		if client, ok := strings.CutSuffix(change.What, install.ConfigSuffix); ok {
			what = lang.Sprintf("%s config", client)
		}
		fmt.Fprintf(&text, "  %-8s %-24s %s\n", lang.Text(change.Action), what, change.Path)
	}
	for _, note := range report.Notes {
		fmt.Fprintln(&text, lang.Sprintf("Note: %s", note))
	}
	return text.String()
}

func describeInstall(lang i18n.Language, report install.Report, withConfig bool) string {
	var text strings.Builder
	text.WriteString(describeChanges(lang, report))
	if report.Config == nil {
		return text.String()
	}
	if len(report.Changes) == 0 {
		fmt.Fprintln(&text, lang.Sprintf("Already installed in %s; nothing to change.", report.Home))
	}
	if withConfig {
		fmt.Fprintf(&text, "\n%s\n\n%s\n%s\n\n%s\n\n",
			install.Runnable(lang.Text("If you use an agent, connect it with `yandex-browser-mcp install --client NAME`, or by hand:")),
			report.Config.Codex, report.Config.ClaudeCode,
			lang.Text("Many clients take this entry. Others have a form of their own for the same command:"))
		_ = writeIndented(&text, map[string]any{"mcpServers": report.Config.MCPServers}) // Strings always encode.
	}
	if !report.DryRun && len(report.Restart) > 0 {
		fmt.Fprintf(&text, "\n%s\n", lang.Sprintf("Restart %s to pick up the server.", strings.Join(slices.Compact(report.Restart), ", ")))
	}
	if !report.DryRun {
		text.WriteString(describeSteps(lang, report))
	}
	return text.String()
}

// pathKeys open the field for a path in a system's folder picker. That of Windows always shows one.
var pathKeys = map[string]string{"linux": "Ctrl+L", "darwin": "Cmd+Shift+G"}

// describeRecording tells someone who has connected no agent what they can do without one.
func describeRecording(lang i18n.Language, connected bool) string {
	if slices.ContainsFunc(install.FindClients(), func(client install.FoundClient) bool { return client.Configured }) {
		return ""
	}
	when := lang.Text("Once the extension is on, all is ready.")
	if connected {
		when = lang.Text("All is ready.")
	}
	return fmt.Sprintf("\n%s %s\n%s\n", when, lang.Text("You need no agent to record a job and repeat it for each row of a table."),
		lang.Text(`Press the extension's icon (under the puzzle piece, where you can pin it), then "Routines and history" and "Record a job".`))
}

func describeSteps(lang i18n.Language, report install.Report) string {
	var text strings.Builder
	paragraph := func(words string) { fmt.Fprintf(&text, "\n%s\n", words) }
	var pages []string
	yandex := false
	for _, browser := range report.Browsers {
		switch browser.Step {
		case install.StepLoad:
			pages = append(pages, lang.Sprintf("%s in %s", browser.ExtensionsPage, browser.Name))
			yandex = yandex || browser.Kind == "yandex"
		case install.StepEnable:
			paragraph(lang.Sprintf("The extension is off in %s. Turn it on at %s.", browser.Name, browser.ExtensionsPage))
		case install.StepReload:
			paragraph(lang.Sprintf("To finish the upgrade, reload the extension at %s in %s.", browser.ExtensionsPage, browser.Name))
		case install.StepRemove:
			paragraph(lang.Sprintf("One step is yours: remove the extension at %s in %s.", browser.ExtensionsPage, browser.Name))
		case install.StepNone:
			paragraph(lang.Sprintf("%s already has the extension.", browser.Name))
		}
	}
	if len(pages) > 0 {
		paragraph(lang.Text("One step is yours, in the browser that you work in:"))
		fmt.Fprintf(&text, "  1. %s\n  2. %s\n  3. %s\n     %s\n",
			lang.Sprintf("Open %s.", strings.Join(pages, ",\n     "+lang.Text("or")+" ")),
			lang.Text("Turn on Developer mode, and leave it on."), lang.Text(`Choose "Load unpacked" and pick this folder:`), report.Extension)
		if keys := pathKeys[runtime.GOOS]; keys != "" {
			fmt.Fprintf(&text, "     %s\n", lang.Sprintf("The picker may hide it: press %s there, and paste the path.", keys))
		}
	}
	if yandex {
		fmt.Fprintln(&text, lang.Text("Yandex Browser may turn the extension off when it starts, as it is not from a store. Turn it on again there."))
	}
	return text.String()
}
