package cli

import (
	"fmt"

	"github.com/urfave/cli/v2"

	"yandex-browser-mcp/install"
)

func skillCommand() *cli.Command {
	return &cli.Command{
		Name:   "skill",
		Usage:  "print the SKILL.md that teaches an agent these tools",
		Before: noArguments,
		Action: func(c *cli.Context) error {
			_, err := fmt.Fprint(c.App.Writer, install.Skill())
			return err
		},
	}
}
