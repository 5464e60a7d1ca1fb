package cli

import (
	"cmp"
	"context"
	"os"
	"slices"

	"github.com/urfave/cli/v2"
	"golang.org/x/term"

	"yandex-browser-mcp/host"
	"yandex-browser-mcp/install"
	"yandex-browser-mcp/internal/home"
	"yandex-browser-mcp/internal/stdin"
	"yandex-browser-mcp/mcpstdio"
)

func serveCommand(version string) *cli.Command {
	return &cli.Command{
		Name:   "serve",
		Usage:  "run the MCP server on stdin and stdout (what an MCP client gets with no command)",
		Flags:  serverFlags(),
		Before: noArguments,
		Action: func(c *cli.Context) error { return serve(c, version) },
	}
}

// withoutCommand serves a program, and helps a person.
func withoutCommand(version string) cli.ActionFunc {
	return func(c *cli.Context) error {
		if c.Args().Present() {
			return usageError(c, "there is no command %q", c.Args().First())
		}
		if term.IsTerminal(int(os.Stdin.Fd())) {
			return cli.ShowAppHelp(c)
		}
		return serve(c, version)
	}
}

func serve(c *cli.Context, version string) error {
	dir, err := home.Find()
	if err != nil {
		return err
	}
	options := serverOptions(c)
	options.Home, options.Version = dir, version
	options.Desk = host.Desk(dir)
	options.Diagnose = func(ctx context.Context) string { return install.Diagnose(ctx, dir, version) }
	err = mcpstdio.Serve(c.Context, options, stdin.Reader(), os.Stdout)
	if c.Err() != nil {
		return nil // A signal is how many clients end their servers.
	}
	return err
}

func browserFlag() cli.Flag {
	return &cli.StringFlag{Name: "browser", Usage: "use only the browser of this kind or label (`NAME` as status shows it)"}
}

func serverFlags() []cli.Flag {
	return []cli.Flag{
		browserFlag(),
		&cli.BoolFlag{Name: "read-only", Usage: "offer only the tools that change nothing", DisableDefaultText: true},
		&cli.StringSliceFlag{Name: "allow-dir", Usage: "also let tools read and write files in `DIR`"},
		&cli.IntFlag{
			Name: "max-bytes", Usage: "cut every result's text at `N` bytes, with a cursor for the rest; 0 for no bound",
			DefaultText: "the client's own limit, if known", Action: checkMaxBytes,
		},
		&cli.BoolFlag{Name: "require-tab", Usage: "refuse a call that changes a page unless it names its tab or a ref", DisableDefaultText: true},
	}
}

func checkMaxBytes(c *cli.Context, bytes int) error {
	if bytes != 0 && bytes < mcpstdio.MinMaxBytes {
		return usageError(c, "--max-bytes must be at least %d, or 0 for no bound", mcpstdio.MinMaxBytes)
	}
	return nil
}

// serverOptions reads serverFlags from both sides of the command's name, so that a limit is never dropped in silence.
func serverOptions(c *cli.Context) (options mcpstdio.Options) {
	for _, level := range c.Lineage() {
		local := level.LocalFlagNames()
		if options.Browser == "" && slices.Contains(local, "browser") {
			options.Browser = level.String("browser")
		}
		if slices.Contains(local, "read-only") && level.Bool("read-only") {
			options.ReadOnly = true
		}
		if options.MaxBytes == 0 && slices.Contains(local, "max-bytes") {
			options.MaxBytes = cmp.Or(level.Int("max-bytes"), mcpstdio.NoMaxBytes)
		}
		if slices.Contains(local, "require-tab") && level.Bool("require-tab") {
			options.RequireTab = true
		}
		if slices.Contains(local, "allow-dir") {
			options.AllowDirs = append(options.AllowDirs, level.StringSlice("allow-dir")...)
		}
	}
	return options
}
