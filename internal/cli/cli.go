// Package cli is the commands' flags and output.
package cli

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/urfave/cli/v2"
)

const program = "yandex-browser-mcp"

// Run runs the command that args name and returns the exit status.
func Run(ctx context.Context, version string, args []string) int {
	app := &cli.App{
		Name:            program,
		Usage:           "let an MCP agent work in the browser that you already have open",
		Version:         version,
		HideHelpCommand: true,
		// A path may contain a comma.
		DisableSliceFlagSeparator: true,
		// The default handler calls os.Exit, which would skip the clean-up.
		ExitErrHandler: func(*cli.Context, error) {},
		Commands: []*cli.Command{
			installCommand(version),
			uninstallCommand(),
			doctorCommand(version),
			versionCommand(version),
		},
	}
	err := app.RunContext(ctx, args)
	if err == nil {
		return 0
	}
	if err.Error() != "" {
		fmt.Fprintln(os.Stderr, err)
	}
	if exit, ok := errors.AsType[cli.ExitCoder](err); ok {
		return exit.ExitCode()
	}
	return 1
}

func versionCommand(version string) *cli.Command {
	return &cli.Command{
		Name:  "version",
		Usage: "print the version",
		Action: func(c *cli.Context) error {
			_, err := fmt.Fprintln(c.App.Writer, program, version)
			return err
		},
	}
}
