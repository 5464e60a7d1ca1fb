package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/urfave/cli/v2"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/install"
	"yandex-browser-mcp/internal/home"
	"yandex-browser-mcp/internal/i18n"
)

func installCommand(version string) *cli.Command {
	return &cli.Command{
		Name:  "install",
		Usage: "register the host with your browsers, and print the MCP config",
		Flags: []cli.Flag{
			&cli.StringSliceFlag{Name: "client", Usage: "add the server to the config of `NAME`: " + strings.Join(install.ClientNames(), ", ") + "; or all that are found"},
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
	lang := languageOf(c)
	if c.Bool("wait") && c.Bool("dry-run") {
		return lang.Errorf("--wait has nothing to wait for in a --dry-run; leave one out")
	}
	dir, err := installHome(c)
	if err != nil {
		return err
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	clients := c.StringSlice("client")
	if len(clients) == 0 && !c.Bool("json") && atTerminal() {
		if clients, err = askForClients(c.Context, lang, install.FindClients(), os.Stdin, c.App.Writer); err != nil {
			return err
		}
	}
	var outcome installOutcome
	outcome.Report, err = install.Installer{Language: lang}.Install(install.Options{
		Home: dir, Version: version, Program: self, DryRun: c.Bool("dry-run"),
		Browsers: c.StringSlice("browser"), UserDataDirs: c.StringSlice("user-data-dir"),
		Clients: clients, ExtensionIDs: c.StringSlice("extension-id"),
	})
	out := c.App.Writer
	if c.Bool("json") {
		out = io.Discard
	}
	fmt.Fprint(out, describeInstall(lang, outcome.Report, err != nil || len(clients) == 0))
	if err == nil && c.Bool("wait") {
		fmt.Fprintln(out, "\n"+lang.Text("Waiting for the browser to connect (Ctrl+C stops waiting; the installation stays)..."))
		if outcome.Connected, err = waitForBrowser(c, out, dir, version); err == nil {
			fmt.Fprintln(out, lang.Sprintf("Connected: %s %s, as %s.", outcome.Connected.Kind, outcome.Connected.Version, outcome.Connected.Label))
		}
	}
	if err == nil && !c.Bool("dry-run") {
		fmt.Fprint(out, describeRecording(lang, outcome.Connected != nil))
	}
	return finishInstall(c, outcome, err)
}

// languageOf is English for JSON, which programs and models read, and for a bug report.
func languageOf(c *cli.Context) i18n.Language {
	if c.Bool("json") || c.Bool("report") {
		return i18n.Language{}
	}
	return i18n.System()
}

// installHome also refuses a stray word, after which flags such as --dry-run would be ignored.
func installHome(c *cli.Context) (home.Dir, error) {
	if c.Args().Present() {
		return "", languageOf(c).Errorf("%s takes only flags, not %q; see %s --help", c.Command.Name, c.Args().First(), c.Command.HelpName)
	}
	return home.Find()
}

func waitForBrowser(c *cli.Context, out io.Writer, dir home.Dir, version string) (*broker.Browser, error) {
	ctx, cancel := context.WithTimeout(c.Context, c.Duration("timeout"))
	defer cancel()
	lang := languageOf(c)
	browser, err := install.Wait(ctx, dir, version, c.StringSlice("browser"), sync.OnceFunc(func() {
		fmt.Fprintln(out, lang.Text("The extension is waiting for your consent."), lang.Text("Click the extension's icon, then \"Read and decide\"."))
	}))
	if err == nil {
		return &browser, nil
	}
	reason := lang.Text("Reload the extension in the browser that you installed for.")
	checkup := install.Installer{Language: lang}.Doctor(context.WithoutCancel(c.Context), dir, version)
	if broken := checkup.FirstBroken; broken != nil {
		reason = broken.Detail + " " + broken.Cure
		if broken.Code == "needs_consent" {
			return nil, lang.Errorf("installed, and one step is left. %s", reason)
		}
	}
	return nil, lang.Errorf("installed, but the browser has not connected to this version. %s", reason)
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
