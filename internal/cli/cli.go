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
		Flags:          serverFlags(),
		Before:         noMisplacedFlags,
		Action:         withoutCommand(version),
		OnUsageError:   badFlag,
		Commands: []*cli.Command{
			serveCommand(version),
			installCommand(version),
			uninstallCommand(),
			statusCommand(version),
			doctorCommand(version),
			selftestCommand(version),
			demoCommand(version),
			callCommand(version),
			routineCommand(version),
			historyCommand(),
			skillCommand(),
			versionCommand(version),
		},
	}
	for _, command := range app.Commands {
		command.OnUsageError, command.HideHelpCommand = badFlag, true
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

// usageError is a line on stderr in place of the library's page of help on stdout, which an MCP client would try to parse.
func usageError(c *cli.Context, format string, args ...any) error {
	return cli.Exit(fmt.Sprintf(format, args...)+". See `"+c.Command.HelpName+" --help`.", 2)
}

func badFlag(c *cli.Context, err error, _ bool) error { return usageError(c, "%v", err) }

func noArguments(c *cli.Context) error {
	if c.Args().Present() {
		return usageError(c, "%s takes no argument, but got %q", c.Command.Name, c.Args().First())
	}
	return nil
}

// noMisplacedFlags refuses the server's flags before a command that would ignore them.
func noMisplacedFlags(c *cli.Context) error {
	name := c.Args().First()
	if c.NumFlags() > 0 && c.App.Command(name) != nil && name != "serve" && name != "call" {
		return usageError(c, "put the flags of %s after its name", name)
	}
	return nil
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
