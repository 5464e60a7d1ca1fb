package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/install"
	"yandex-browser-mcp/internal/home"
)

func installCommand(version string) *cli.Command {
	return &cli.Command{
		Name:  "install",
		Usage: "register the host with your browsers, and print the MCP config",
		Flags: []cli.Flag{
			&cli.StringSliceFlag{Name: "client", Usage: "add the server to the config of `NAME`: " + strings.Join(install.ClientNames(), ", ")},
			&cli.StringSliceFlag{Name: "browser", Usage: "only for `NAME`: yandex, chrome, chromium, edge, brave, vivaldi, opera"},
			&cli.StringSliceFlag{Name: "user-data-dir", KeepSpace: true, Usage: "only for the browser that keeps its profiles in `DIR`"},
			&cli.StringSliceFlag{Name: "extension-id", Usage: "also allow the extension `ID`, such as a store's copy"},
			&cli.BoolFlag{Name: "wait", Usage: "wait until the browser has connected"},
			&cli.DurationFlag{Name: "timeout", Value: 5 * time.Minute, Usage: "how long --wait waits"},
			&cli.BoolFlag{Name: "dry-run", Usage: "say what would change, and change nothing"},
			&cli.BoolFlag{Name: "json", Usage: "print the result as JSON"},
		},
		Action: func(c *cli.Context) error { return runInstall(c, version) },
	}
}

// installOutcome is the JSON of install and uninstall.
type installOutcome struct {
	OK    bool   `json:"ok"`
	Error string `json:"error,omitempty"`
	install.Report
	Connected *broker.Browser `json:"connected,omitempty"`
}

func runInstall(c *cli.Context, version string) error {
	if c.Bool("wait") && c.Bool("dry-run") {
		return errors.New("--wait has nothing to wait for in a --dry-run; leave one out")
	}
	dir, err := installHome(c)
	if err != nil {
		return err
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	var outcome installOutcome
	outcome.Report, err = install.Install(install.Options{
		Home: dir, Version: version, Program: self, DryRun: c.Bool("dry-run"),
		Browsers: c.StringSlice("browser"), UserDataDirs: c.StringSlice("user-data-dir"),
		Clients: c.StringSlice("client"), ExtensionIDs: c.StringSlice("extension-id"),
	})
	out := c.App.Writer
	if c.Bool("json") {
		out = io.Discard
	}
	fmt.Fprint(out, describeInstall(outcome.Report, err != nil || !c.IsSet("client")))
	if err == nil && c.Bool("wait") {
		fmt.Fprintln(out, "\nWaiting for the browser to connect (Ctrl+C stops waiting; the installation stays)...")
		if outcome.Connected, err = waitForBrowser(c, dir, version); err == nil {
			fmt.Fprintf(out, "Connected: %s %s, as %s.\n", outcome.Connected.Kind, outcome.Connected.Version, outcome.Connected.Label)
		}
	}
	return finishInstall(c, outcome, err)
}

// installHome also refuses a stray word, after which flags such as --dry-run would be ignored.
func installHome(c *cli.Context) (home.Dir, error) {
	if c.Args().Present() {
		return "", fmt.Errorf("%s takes only flags, not %q; see %s %[1]s --help", c.Command.Name, c.Args().First(), program)
	}
	return home.Find()
}

func waitForBrowser(c *cli.Context, dir home.Dir, version string) (*broker.Browser, error) {
	ctx, cancel := context.WithTimeout(c.Context, c.Duration("timeout"))
	defer cancel()
	browser, err := install.Wait(ctx, dir, version, c.StringSlice("browser"))
	if err == nil {
		return &browser, nil
	}
	reason := "Reload the extension in the browser that you installed for."
	checkup := install.Doctor(context.WithoutCancel(c.Context), dir, version)
	if broken := checkup.FirstBroken; broken != nil {
		reason = broken.Detail + " " + broken.Cure
	}
	return nil, fmt.Errorf("installed, but the browser has not connected to this version. %s", reason)
}

func finishInstall(c *cli.Context, outcome installOutcome, err error) error {
	if !c.Bool("json") {
		return err
	}
	if outcome.OK = err == nil; err != nil {
		outcome.Error = err.Error()
	}
	return errors.Join(err, writeIndented(c.App.Writer, outcome))
}

func writeIndented(out io.Writer, value any) error {
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

func describeChanges(report install.Report) string {
	var text strings.Builder
	if report.DryRun && len(report.Changes) > 0 {
		text.WriteString("Dry run; nothing was changed. It would:\n")
	}
	for _, change := range report.Changes {
		fmt.Fprintf(&text, "  %-7s %-21s %s\n", change.Action, change.What, change.Path)
	}
	for _, note := range report.Notes {
		fmt.Fprintf(&text, "Note: %s\n", note)
	}
	return text.String()
}

func describeInstall(report install.Report, withConfig bool) string {
	var text strings.Builder
	text.WriteString(describeChanges(report))
	if report.Config == nil {
		return text.String()
	}
	if len(report.Changes) == 0 {
		fmt.Fprintf(&text, "Already installed in %s; nothing to change.\n", report.Home)
	}
	if withConfig {
		fmt.Fprintf(&text, "\nAdd the server to your MCP client with `install --client NAME`, or by hand:\n\n%s\n%s\n\n",
			report.Config.Codex, report.Config.ClaudeCode)
		_ = writeIndented(&text, map[string]any{"mcpServers": report.Config.MCPServers}) // Strings always encode.
	}
	if !report.DryRun && len(report.Restart) > 0 {
		fmt.Fprintf(&text, "\nRestart %s to pick up the server.\n", strings.Join(slices.Compact(report.Restart), ", "))
	}
	if !report.DryRun {
		text.WriteString(describeSteps(report))
	}
	return text.String()
}

func describeSteps(report install.Report) string {
	var text strings.Builder
	var pages []string
	yandex := false
	for _, browser := range report.Browsers {
		switch browser.Step {
		case install.StepLoad:
			pages = append(pages, browser.ExtensionsPage+" in "+browser.Name)
			yandex = yandex || browser.Kind == "yandex"
		case install.StepEnable:
			fmt.Fprintf(&text, "\nThe extension is off in %s. Turn it on at %s.\n", browser.Name, browser.ExtensionsPage)
		case install.StepReload:
			fmt.Fprintf(&text, "\nTo finish the upgrade, reload the extension at %s in %s.\n", browser.ExtensionsPage, browser.Name)
		case install.StepRemove:
			fmt.Fprintf(&text, "\nOne step is yours: remove the extension at %s in %s.\n", browser.ExtensionsPage, browser.Name)
		case install.StepNone:
			fmt.Fprintf(&text, "\n%s already has the extension.\n", browser.Name)
		}
	}
	if len(pages) > 0 {
		fmt.Fprintf(&text, "\nOne step is yours, in the browser that the agent should use:\n"+
			"  1. Open %s.\n  2. Turn on Developer mode, and leave it on.\n  3. Choose \"Load unpacked\" and pick this folder:\n     %s\n",
			strings.Join(pages, ",\n     or "), report.Extension)
	}
	if yandex {
		text.WriteString("Yandex Browser may turn the extension off when it starts, as it is not from a store. Turn it on again there.\n")
	}
	return text.String()
}
