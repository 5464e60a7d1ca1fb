// Yandex Browser MCP lets an MCP agent work in the browser that its user already has open.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"yandex-browser-mcp/internal/cli"
)

// version is set by -ldflags -X in a release.
var version = "0.1.0"

func main() {
	os.Exit(run())
}

func run() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	// A second signal ends the process at once, should the clean-up hang.
	context.AfterFunc(ctx, stop)

	return cli.Run(ctx, version, os.Args)
}
