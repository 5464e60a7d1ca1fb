package cli

import (
	"fmt"

	"github.com/urfave/cli/v2"

	"yandex-browser-mcp/install"
)

func uninstallCommand() *cli.Command {
	return &cli.Command{
		Name:  "uninstall",
		Usage: "take back what install did",
		Flags: []cli.Flag{
			&cli.BoolFlag{Name: "dry-run", Usage: "say what would change, and change nothing"},
			&cli.BoolFlag{Name: "json", Usage: "print the result as JSON"},
		},
		Action: func(c *cli.Context) error {
			dir, err := installHome(c)
			if err != nil {
				return err
			}
			lang := languageOf(c)
			report, err := install.Installer{Language: lang}.Uninstall(dir, c.Bool("dry-run"))
			text := describeChanges(lang, report)
			switch {
			case err != nil || report.DryRun && len(report.Changes) > 0:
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
