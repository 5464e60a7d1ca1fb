package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/install"
	"yandex-browser-mcp/internal/home"
)

const statusDeadline = 5 * time.Second

// connections is what status prints.
type connections struct {
	// Connected is whether some browser could serve a tool.
	Connected bool                `json:"connected"`
	Browsers  []broker.HostStatus `json:"browsers"`
	Problem   string              `json:"problem,omitempty"`
}

func statusCommand(version string) *cli.Command {
	return &cli.Command{
		Name:   "status",
		Usage:  "list the connected browsers; exit 1 if there is none",
		Flags:  []cli.Flag{&cli.BoolFlag{Name: "json", Usage: "print JSON", DisableDefaultText: true}},
		Before: noArguments,
		Action: func(c *cli.Context) error {
			dir, err := home.Find()
			if err != nil {
				return err
			}
			found := askHosts(c.Context, dir, version)
			if len(found.Browsers) == 0 && found.Problem == "" {
				found.Problem = install.Diagnose(c.Context, dir, version)
			}
			if c.Bool("json") {
				err = writeIndented(c.App.Writer, found)
			} else {
				found.print(c.App.Writer)
			}
			if err == nil && !found.Connected {
				return cli.Exit("", 1)
			}
			return err
		},
	}
}

func askHosts(ctx context.Context, dir home.Dir, version string) connections {
	dialCtx, cancel := context.WithTimeout(ctx, statusDeadline)
	defer cancel()
	conns, failures := broker.DialAll(dialCtx, dir, version)
	found := connections{Browsers: []broker.HostStatus{}}
	for _, conn := range conns {
		status, err := askHost(ctx, conn)
		if err != nil {
			failures = errors.Join(failures, err)
			continue
		}
		found.Browsers = append(found.Browsers, status)
		found.Connected = found.Connected || status.Problem == "" && !status.NeedsConsent
	}
	slices.SortFunc(found.Browsers, func(a, b broker.HostStatus) int { return strings.Compare(a.Browser.Label, b.Browser.Label) })
	if failures != nil {
		found.Problem = failures.Error()
	}
	return found
}

func askHost(ctx context.Context, conn *broker.Conn) (broker.HostStatus, error) {
	defer conn.Close()
	ctx, cancel := context.WithTimeout(ctx, statusDeadline)
	defer cancel()
	result, err := conn.Call(ctx, broker.Caller{}, broker.Status{})
	if err != nil {
		return broker.HostStatus{}, err
	}
	if result.Host == nil {
		return broker.HostStatus{}, errors.New("a host answered without its status")
	}
	return *result.Host, nil
}

func (c connections) print(out io.Writer) {
	if !c.Connected && !slices.ContainsFunc(c.Browsers, func(host broker.HostStatus) bool { return host.NeedsConsent }) {
		fmt.Fprintln(out, "No browser is connected.")
	}
	for _, host := range c.Browsers {
		state := "connected"
		switch {
		case host.Problem != "":
			state = host.Problem
		case host.NeedsConsent:
			state = `off until you agree: click the extension's icon, then "Read and decide"`
		case host.Paused:
			state = "paused: press Resume in the extension's popup"
		case host.ReadOnly:
			state = "connected, read-only"
		}
		browser := host.Browser
		fmt.Fprintf(out, "%s (%s %s, extension %s, host %s): %s\n",
			browser.Label, browser.Kind, browser.Version, browser.ExtensionVersion, host.Version, state)
	}
	if c.Problem != "" {
		fmt.Fprintln(out, c.Problem)
	}
}
