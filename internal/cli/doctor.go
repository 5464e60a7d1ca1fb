package cli

import (
	"fmt"
	"runtime"
	"strings"

	"github.com/urfave/cli/v2"

	"yandex-browser-mcp/install"
)

func doctorCommand(version string) *cli.Command {
	return &cli.Command{
		Name:  "doctor",
		Usage: "check each link, and name the first broken one and its cure",
		Flags: []cli.Flag{&cli.BoolFlag{Name: "json", Usage: "print the findings as JSON"}},
		Action: func(c *cli.Context) error {
			dir, err := installHome(c)
			if err != nil {
				return err
			}
			system := runtime.GOOS + "/" + runtime.GOARCH
			checkup := install.Doctor(c.Context, dir, version)
			if c.Bool("json") {
				err = writeIndented(c.App.Writer, struct {
					Version string `json:"version"`
					System  string `json:"system"`
					install.Checkup
				}{version, system, checkup})
			} else {
				_, err = fmt.Fprintf(c.App.Writer, "%s %s, %s\n\n%s", program, version, system, describeCheckup(checkup))
			}
			if err == nil && !checkup.OK {
				return cli.Exit("", 1)
			}
			return err
		},
	}
}

func describeCheckup(checkup install.Checkup) string {
	var text strings.Builder
	var skipped []string
	for _, finding := range checkup.Findings {
		switch finding.Verdict {
		case install.Skipped:
			skipped = append(skipped, finding.Link)
		case install.OK:
			fmt.Fprintf(&text, "%-8s %-16s %s\n", finding.Verdict, finding.Link, finding.Detail)
		case install.Warning, install.Broken:
			fmt.Fprintf(&text, "%-8s %-16s %s: %s\n%26s%s\n", finding.Verdict, finding.Link, finding.Code, finding.Detail, "", finding.Cure)
		}
	}
	if len(skipped) > 0 {
		fmt.Fprintf(&text, "%-8s %s\n", install.Skipped, strings.Join(skipped, ", "))
	}
	if broken := checkup.FirstBroken; broken != nil {
		fmt.Fprintf(&text, "\nThe first broken link: %s. %s\n", broken.Link, broken.Cure)
	} else {
		text.WriteString("\nNo link is broken.\n")
	}
	return text.String()
}
