package cli

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/urfave/cli/v2"
	"golang.org/x/term"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host"
	"yandex-browser-mcp/install"
	"yandex-browser-mcp/internal/files"
	"yandex-browser-mcp/internal/home"
	"yandex-browser-mcp/internal/i18n"
	"yandex-browser-mcp/mcpstdio"
)

func routineCommand(version string) *cli.Command {
	command := &cli.Command{
		Name:  "routine",
		Usage: "run the steps that an agent saved for each row of a file",
		Action: func(c *cli.Context) error {
			return usageError(c, "say what to do: routine list, show NAME, run NAME or delete NAME")
		},
		Subcommands: []*cli.Command{
			{Name: "list", Usage: "list the saved routines", Before: noArguments, Action: atDesk},
			{Name: "show", Usage: "print a routine's steps and its file", ArgsUsage: "NAME", Before: oneName, Action: atDesk},
			{Name: "delete", Usage: "delete a routine and its record of rows", ArgsUsage: "NAME", Before: oneName, Action: atDesk},
			{
				Name: "run", Usage: "enter the rows that were never begun", ArgsUsage: "NAME",
				Description: "Flags may follow the name. Ctrl+C stops after the row under way. The exit status is 1 if any row is not done.",
				Flags: []cli.Flag{
					&cli.StringFlag{Name: "rows", Usage: "take the rows from this spreadsheet or CSV `FILE`"},
					&cli.StringSliceFlag{Name: "where", Usage: "run only the rows that meet this `CONDITION`, such as \"{{Sum}} > 1000\""},
					&cli.StringSliceFlag{Name: "set", Usage: "run one row, with this `Column=value`"},
					&cli.IntFlag{Name: "tab", Usage: "work in the tab with this `ID`", DefaultText: "a new tab"},
					&cli.BoolFlag{Name: "dry-run", Usage: "check everything, show the first rows, and send nothing", DisableDefaultText: true},
					&cli.StringSliceFlag{Name: "redo", Usage: "run these `ROWS` although they were begun or held: 5,8-10, failed, unknown, held, or all (done ones too)"},
					&cli.StringSliceFlag{Name: "done", Usage: "mark these `ROWS` as done, and send nothing for them"},
					&cli.StringFlag{Name: "pause", Usage: "wait this `TIME` between rows: 500ms, 2s"},
					&cli.StringFlag{Name: "report", Usage: "write each row's outcome to this CSV or XLSX `FILE`"},
					&cli.BoolFlag{Name: "overwrite", Usage: "let the report replace another file", DisableDefaultText: true},
					browserFlag(),
					&cli.StringSliceFlag{Name: "allow-dir", Usage: "also let the steps read and write files in `DIR`"},
				},
				Action: func(c *cli.Context) error { return runRoutine(c, version) },
			},
		},
	}
	for _, action := range command.Subcommands {
		action.OnUsageError, action.HideHelpCommand = badFlag, true
	}
	return command
}

func oneName(c *cli.Context) error {
	if c.NArg() != 1 {
		return usageError(c, "give one routine's name, in quotes if it has spaces")
	}
	return nil
}

// atDesk does the action that the subcommand is named for.
func atDesk(c *cli.Context) error {
	dir, err := home.Find()
	if err != nil {
		return err
	}
	result, err := host.Desk(dir)(c.Context, broker.Routine{Action: c.Command.Name, Name: c.Args().First(), ByPerson: true})
	if err == nil {
		_, err = fmt.Fprintln(c.App.Writer, result.Body)
	}
	return err
}

// readFlagsAfterName goes on where the library stops, at the first word that is no flag.
func readFlagsAfterName(c *cli.Context) error {
	later := flag.NewFlagSet("", flag.ContinueOnError)
	later.SetOutput(io.Discard)
	for _, known := range c.Command.Flags {
		name := known.Names()[0]
		set := func(value string) error { return c.Set(name, value) }
		if _, isSwitch := known.(*cli.BoolFlag); isSwitch {
			later.BoolFunc(name, "", set)
		} else {
			later.Func(name, "", set)
		}
	}
	if err := later.Parse(c.Args().Tail()); err != nil {
		return usageError(c, "%v", err)
	}
	if c.NArg() == 0 || later.NArg() > 0 {
		return usageError(c, "give one routine's name, in quotes if it has spaces")
	}
	return nil
}

// routineOrder is the request that the flags make. Its files are the person's own choice, so the file rules apply only to the steps.
func routineOrder(c *cli.Context) (order broker.Routine, err error) {
	order = broker.Routine{
		Common: broker.Common{TabID: c.Int("tab")}, Action: broker.ActionRun, Name: c.Args().First(), Values: map[string]json.RawMessage{},
		DryRun: c.Bool("dry-run"), Redo: c.StringSlice("redo"), Done: c.StringSlice("done"), Where: c.StringSlice("where"),
		Overwrite: c.Bool("overwrite"), ByPerson: true, Russian: i18n.System().IsRussian(),
	}
	for name, path := range map[string]*string{"rows": &order.Rows, "report": &order.Report} {
		if c.String(name) == "" {
			continue
		}
		if *path, err = files.Chosen(c.String(name)); err != nil {
			return order, err
		}
	}
	for _, pair := range c.StringSlice("set") {
		column, value, found := strings.Cut(pair, "=")
		if !found {
			return order, usageError(c, "--set takes Column=value, not %q", pair)
		}
		order.Values[column], _ = json.Marshal(value) // every string has its JSON
	}
	if pause := c.String("pause"); pause != "" {
		// A bare number is milliseconds, as the tool's pauseMs is.
		if _, err := strconv.Atoi(pause); err == nil {
			pause += "ms"
		}
		length, err := time.ParseDuration(pause)
		if err != nil || length < 0 {
			return order, usageError(c, "--pause takes a time such as 500ms or 2s, not %q", c.String("pause"))
		}
		order.PauseMs = int(length.Milliseconds())
	}
	return order, nil
}

func runRoutine(c *cli.Context, version string) error {
	if err := readFlagsAfterName(c); err != nil {
		return err
	}
	if c.Bool("help") {
		return cli.ShowSubcommandHelp(c)
	}
	order, err := routineOrder(c)
	if err != nil {
		return err
	}
	options := mcpstdio.Options{Version: version, Browser: c.String("browser"), AllowDirs: c.StringSlice("allow-dir")}
	if options.Home, err = home.Find(); err != nil {
		return err
	}
	options.Diagnose = func(ctx context.Context) string { return install.Diagnose(ctx, options.Home, version) }
	options.Desk = host.Desk(options.Home)
	language := i18n.System()
	bar := &progressBar{out: io.Discard, language: language}
	if term.IsTerminal(int(os.Stderr.Fd())) {
		bar.out = os.Stderr
	}
	result, err := mcpstdio.RunRoutine(c.Context, options, program+" routine", order, bar.show)
	bar.end()
	if result.Body != "" {
		fmt.Fprintln(c.App.Writer, result.Body)
	}
	switch {
	case err != nil || !result.Unfinished:
		return err
	case c.Err() != nil:
		return cli.Exit(language.Text("Interrupted between rows. Run the command again to go on."), 1)
	}
	return cli.Exit("", 1)
}

// progressBar redraws one line of a terminal, with no escape codes, which an old Windows console would print.
type progressBar struct {
	out      io.Writer
	language i18n.Language
	drawn    bool
}

func (b *progressBar) show(p broker.Progress) {
	const width = 30
	filled := width * p.Settled / max(p.Total, 1)
	fmt.Fprintf(b.out, "\r[%s%s] %s", strings.Repeat("#", filled), strings.Repeat(".", width-filled), b.language.Sprintf("%d of %d rows", p.Settled, p.Total))
	b.drawn = true
}

func (b *progressBar) end() {
	if b.drawn {
		fmt.Fprintln(b.out)
	}
}
