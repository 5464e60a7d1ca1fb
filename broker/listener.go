package broker

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"sync"
	"time"

	"yandex-browser-mcp/internal/home"
)

const acceptRetryDelay = 50 * time.Millisecond

// Listener is a host's end of the pipe.
type Listener struct {
	dir      home.Dir
	name     string
	version  string
	endpoint net.Listener
}

// Listen opens a pipe that only this OS account can use, and announces it in dir.Run().
func Listen(dir home.Dir, version string) (*Listener, error) {
	if err := os.MkdirAll(dir.Run(), 0o700); err != nil {
		return nil, fmt.Errorf("cannot create the folder of running hosts: %w", err)
	}
	name := newHostName()
	endpoint, err := listenEndpoint(dir, name)
	if err != nil {
		return nil, fmt.Errorf("cannot open the pipe: %w", err)
	}
	if err := announce(dir, name, version); err != nil {
		_ = endpoint.Close()
		withdraw(dir, name)
		return nil, fmt.Errorf("cannot announce the pipe: %w", err)
	}
	return &Listener{dir: dir, name: name, version: version, endpoint: endpoint}, nil
}

// Serve gives each connection a Handler from accept, until ctx ends. It then withdraws the
// announcement, closes the connections, waits for their handlers and returns nil.
func (l *Listener) Serve(ctx context.Context, accept func() Handler) error {
	var workers sync.WaitGroup
	defer workers.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	workers.Go(func() {
		<-ctx.Done()
		withdraw(l.dir, l.name)
		_ = l.endpoint.Close()
	})
	for {
		pipe, err := l.endpoint.Accept()
		switch {
		case err == nil:
			workers.Go(func() { l.serveClient(ctx, pipe, accept) })
		case ctx.Err() != nil:
			return nil
		case errors.Is(err, net.ErrClosed):
			return err
		default:
			// Out of descriptors, or a client that hung up early: both pass.
			time.Sleep(acceptRetryDelay)
		}
	}
}

func (l *Listener) serveClient(ctx context.Context, pipe net.Conn, accept func() Handler) {
	defer func() { _ = pipe.Close() }()
	if checkClient(pipe) != nil || greetClient(ctx, pipe, l.version) != nil {
		return
	}
	serveSession(ctx, pipe, accept())
}
