// Yandex Browser MCP lets an MCP agent work in the browser that its user already has open.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"strings"
	"syscall"

	"yandex-browser-mcp/host"
	"yandex-browser-mcp/internal/cli"
	"yandex-browser-mcp/internal/document"
	"yandex-browser-mcp/internal/home"
	"yandex-browser-mcp/internal/stdin"
)

// version is set by -ldflags -X in a release.
var version = "0.3.0"

func main() {
	document.ServeIfChild()
	os.Exit(run())
}

func run() int {
	// What stays in memory is small, and one large page's garbage should not outweigh it.
	// That applies from the first collection on: set now, it would start one before the first answer.
	runtime.AddCleanup(new([64]byte), func(percent int) { debug.SetGCPercent(percent) }, 40)
	// The limit is soft: near it, as with a table of 200,000 rows, garbage is collected and given back sooner.
	debug.SetMemoryLimit(170 << 20)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	// A second signal ends the process at once, should the clean-up hang.
	context.AfterFunc(ctx, stop)

	// A browser starts its host with the extension's origin, followed on Windows by a flag of its own.
	if len(os.Args) < 2 || !strings.HasPrefix(os.Args[1], "chrome-extension://") {
		return cli.Run(ctx, version, os.Args)
	}
	if err := runHost(ctx); err != nil {
		fmt.Fprintln(os.Stderr, "yandex-browser-mcp:", err)
		return 1
	}
	return 0
}

func runHost(ctx context.Context) error {
	// A write to a browser that has just died must not end the host before it has withdrawn its pipe.
	signal.Ignore(syscall.SIGPIPE)
	dir, err := home.Find()
	if err != nil {
		return err
	}
	return host.Run(ctx, dir, version, stdin.Reader(), os.Stdout)
}
