package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"yandex-browser-mcp/install"
	"yandex-browser-mcp/internal/home"
	"yandex-browser-mcp/internal/launch"
	"yandex-browser-mcp/mcpstdio"
)

const (
	demoStartDeadline = 45 * time.Second
	// watchingPause lets a person follow the steps in the window.
	watchingPause = 1500 * time.Millisecond
)

func demoCommand(version string) *cli.Command {
	return &cli.Command{
		Name:  "demo",
		Usage: "watch an example job in a throwaway browser profile; needs no set-up",
		Flags: []cli.Flag{
			&cli.BoolFlag{Name: "headless", Usage: "show no window (implied without a display)", DisableDefaultText: true},
			&cli.StringFlag{Name: "browser", Usage: "use this browser: a `NAME` such as chrome, or the path of its executable"},
		},
		Before: noArguments,
		Action: func(c *cli.Context) error {
			browsers, err := demoBrowsers(serverOptions(c).Browser)
			if err != nil {
				return err
			}
			d := demo{out: c.App.Writer, version: version, headless: c.Bool("headless") || !launch.HasDisplay()}
			for _, browser := range browsers {
				if err := d.runIn(c.Context, browser); !errors.Is(err, errUnfitBrowser) || c.Err() != nil {
					return err
				}
			}
			return cli.Exit(install.Runnable("No browser here would load the extension by itself; stable Yandex Browser never does.\n"+
				"Run `"+program+" install`, add the extension as it says, then run `"+program+" selftest`."), 1)
		},
	}
}

var errUnfitBrowser = errors.New("the browser cannot run the demo")

func demoBrowsers(chosen string) ([]install.FoundBrowser, error) {
	if strings.ContainsAny(chosen, `/\`) {
		return []install.FoundBrowser{{Name: chosen, Executable: chosen}}, nil
	}
	found := install.FindBrowsers()
	if chosen != "" {
		found = slices.DeleteFunc(found, func(browser install.FoundBrowser) bool { return !strings.EqualFold(browser.Kind, chosen) })
	}
	if len(found) == 0 {
		return nil, fmt.Errorf("found no %s browser: install one, or give its executable with --browser PATH", cmp.Or(chosen, "Chromium-family"))
	}
	return found, nil
}

type demo struct {
	out      io.Writer
	version  string
	headless bool
}

func (d demo) runIn(ctx context.Context, found install.FoundBrowser) (err error) {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	scratch, err := os.MkdirTemp("", "ybmcp-demo-")
	if err != nil {
		return err
	}
	defer removeProfile(scratch)
	dir, profile := home.Dir(filepath.Join(scratch, "home")), filepath.Join(scratch, "profile")
	unregister, err := install.Throwaway(dir, profile, self)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, unregister()) }()

	fmt.Fprintf(d.out, "Starting %s with a throwaway profile. Your own profile is not touched.\n", found.Name)
	browser, err := d.startConnected(ctx, dir, launch.Options{
		Executable:  found.Executable,
		UserDataDir: profile,
		Extension:   dir.Extension(),
		Env:         environmentWithHome(dir),
		Headless:    d.headless,
	})
	if err != nil {
		fmt.Fprintln(d.out, err)
		return errUnfitBrowser
	}
	defer browser.Close()

	files := filepath.Join(scratch, "files")
	agent, err := startAgent(ctx, "demo", d.version, mcpstdio.Options{Home: dir, AllowDirs: []string{files}})
	if err != nil {
		return err
	}
	defer agent.close()
	if err := d.doCRMJob(ctx, browser, agent); err != nil {
		return err
	}
	if err := d.doRowsJob(ctx, agent, files); err != nil {
		return err
	}
	fmt.Fprintln(d.out, install.Runnable("To use your own browser, run `"+program+" install`."))
	d.letWatch(ctx)
	return nil
}

func (d demo) startConnected(ctx context.Context, dir home.Dir, options launch.Options) (*launch.Browser, error) {
	ctx, cancel := context.WithTimeout(ctx, demoStartDeadline)
	defer cancel()
	browser, err := launch.Start(ctx, options)
	if err != nil {
		return nil, err
	}
	for !askHosts(ctx, dir, d.version).Connected {
		if !sleep(ctx, 50*time.Millisecond) {
			browser.Close()
			return nil, errors.New("the extension did not connect (a Snap or Flatpak browser usually cannot start the host)")
		}
	}
	return browser, nil
}

// removeProfile tries for a while, because a browser's child processes hold and write files just after it exits.
func removeProfile(dir string) {
	for try := 0; os.RemoveAll(dir) != nil && try < 20; try++ {
		time.Sleep(100 * time.Millisecond)
	}
}

// sleep reports whether the whole time passed.
func sleep(ctx context.Context, duration time.Duration) bool {
	select {
	case <-time.After(duration):
		return true
	case <-ctx.Done():
		return false
	}
}
