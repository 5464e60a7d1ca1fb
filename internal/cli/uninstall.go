package cli

import (
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"yandex-browser-mcp/install"
)

func uninstallCommand() *cli.Command {
	return &cli.Command{
		Name:  "uninstall",
		Usage: "take back what install did",
		Flags: []cli.Flag{
			&cli.StringSliceFlag{Name: "client", Usage: "only take the server and the skill from `NAME`, as install names it; or all"},
			&cli.BoolFlag{Name: "dry-run", Usage: "say what would change, and change nothing"},
			&cli.BoolFlag{Name: "json", Usage: "print the result as JSON"},
		},
		Action: func(c *cli.Context) error {
			dir, err := installHome(c)
			if err != nil {
				return err
			}
			lang := languageOf(c)
			installer, clients := install.Installer{Language: lang}, c.StringSlice("client")
			var report install.Report
			// An empty name must not turn into a whole uninstall.
			if c.IsSet("client") {
				report, err = installer.Disconnect(dir, clients, c.Bool("dry-run"))
			} else {
				report, err = installer.Uninstall(dir, c.Bool("dry-run"))
			}
			text := describeChanges(lang, report)
			switch {
			case err != nil || report.DryRun && len(report.Changes) > 0:
			case c.IsSet("client") && len(report.Changes) == 0:
				text += lang.Sprintf("Nothing was taken from %s.", strings.Join(clients, ", ")) + "\n"
			case c.IsSet("client"):
				text += lang.Text("Restart the client to finish. All else stays installed.") + "\n"
			case len(report.Changes) == 0:
				text += lang.Sprintf("Nothing is installed in %s.", dir) + "\n"
			default:
				text += lang.Text("Uninstalled.") + "\n" + describeSteps(lang, report)
			}
			if !c.Bool("json") {
				fmt.Fprint(c.App.Writer, text)
			}
			return finishInstall(c, installOutcome{Report: report}, err)
		},
	}
}
