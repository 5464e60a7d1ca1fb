package cli

import (
	"cmp"
	"fmt"
	"runtime"
	"strings"

	"github.com/urfave/cli/v2"

	"yandex-browser-mcp/install"
	"yandex-browser-mcp/internal/home"
	"yandex-browser-mcp/internal/i18n"
	"yandex-browser-mcp/internal/logfile"
)

func doctorCommand(version string) *cli.Command {
	return &cli.Command{
		Name:  "doctor",
		Usage: "check each link, and name the first broken one and its cure",
		Flags: []cli.Flag{
			&cli.BoolFlag{Name: "json", Usage: "print the findings as JSON"},
			&cli.BoolFlag{Name: "report", Usage: "print one text for a bug report: the findings, versions and the end of the log"},
		},
		Action: func(c *cli.Context) error {
			dir, err := installHome(c)
			if err != nil {
				return err
			}
			system := runtime.GOOS + "/" + runtime.GOARCH
			lang := languageOf(c)
			checkup := install.Installer{Language: lang}.Doctor(c.Context, dir, version)
			var log string
			if c.Bool("report") {
				log = endOfLog(dir)
			}
			if c.Bool("json") {
				err = writeIndented(c.App.Writer, struct {
					Version string `json:"version"`
					System  string `json:"system"`
					install.Checkup
					Log string `json:"log,omitempty"`
				}{version, system, checkup, log})
			} else {
				_, err = fmt.Fprintf(c.App.Writer, "%s %s, %s\n\n%s", program, version, system, describeCheckup(lang, checkup))
			}
			if err == nil && log != "" && !c.Bool("json") {
				_, err = fmt.Fprintf(c.App.Writer, "\nThe end of the log:\n%s", log)
			}
			if err == nil && !checkup.OK {
				return cli.Exit("", 1)
			}
			return err
		},
	}
}

// reportLines keeps a report within what a bug tracker takes in one comment.
const reportLines = 200

func endOfLog(dir home.Dir) string {
	tail, err := logfile.Tail(dir, reportLines)
	if err != nil {
		return "The log cannot be read: " + logfile.Kind(err) + ".\n"
	}
	return cmp.Or(tail, "Nothing is logged yet.\n")
}

func describeCheckup(lang i18n.Language, checkup install.Checkup) string {
	var text strings.Builder
	var skipped []string
	for _, finding := range checkup.Findings {
		verdict, link := lang.Text(string(finding.Verdict)), lang.Text(finding.Link)
		switch finding.Verdict {
		case install.Skipped:
			skipped = append(skipped, link)
		case install.OK:
			fmt.Fprintf(&text, "%-8s %-16s %s\n", verdict, link, finding.Detail)
		case install.Warning, install.Broken:
			fmt.Fprintf(&text, "%-8s %-16s %s: %s\n%26s%s\n", verdict, link, finding.Code, finding.Detail, "", finding.Cure)
		}
	}
	if len(skipped) > 0 {
		fmt.Fprintf(&text, "%-8s %s\n", lang.Text(string(install.Skipped)), strings.Join(skipped, ", "))
	}
	if broken := checkup.FirstBroken; broken != nil {
		fmt.Fprintf(&text, "\n%s\n", lang.Sprintf("The first broken link: %s. %s", lang.Text(broken.Link), broken.Cure))
	} else {
		fmt.Fprintf(&text, "\n%s\n", lang.Text("No link is broken."))
	}
	return text.String()
}
