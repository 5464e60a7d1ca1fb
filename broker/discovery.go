package broker

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"yandex-browser-mcp/internal/home"
	"yandex-browser-mcp/internal/lazy"
)

// ErrGone is what Dial returns for a host that has ended.
var ErrGone = errors.New("the host has ended")

// A host's name is its process id and a random part. Its address follows from the name alone,
// so an announcement cannot send a client anywhere else.
var announcementPattern = lazy.Regexp(`^([0-9]+-[0-9a-f]{16})\.json$`)

func newHostName() string {
	var random [8]byte
	_, _ = rand.Read(random[:])
	return fmt.Sprintf("%d-%x", os.Getpid(), random)
}

func processOf(name string) int {
	digits, _, _ := strings.Cut(name, "-")
	pid, _ := strconv.Atoi(digits)
	return pid
}

func announcementPath(dir home.Dir, name string) string {
	return filepath.Join(dir.Run(), name+".json")
}

func announce(dir home.Dir, name, version string) error {
	content, err := appendJSON(nil, struct {
		PID      int    `json:"pid"`
		Protocol int    `json:"protocol"`
		Version  string `json:"version"`
	}{os.Getpid(), protocol, version})
	if err != nil {
		return err
	}
	return os.WriteFile(announcementPath(dir, name), content, 0o600)
}

// withdraw is best effort: several clients may clear the same dead host at once.
func withdraw(dir home.Dir, name string) {
	removeEndpoint(dir, name)
	_ = os.Remove(announcementPath(dir, name))
}

// Announced lists the names of the hosts that have announced themselves. Some may have ended.
func Announced(dir home.Dir) ([]string, error) {
	entries, err := os.ReadDir(dir.Run())
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, fmt.Errorf("cannot list the running hosts: %w", err)
	}
	var names []string
	for _, entry := range entries {
		if match := announcementPattern().FindStringSubmatch(entry.Name()); match != nil {
			names = append(names, match[1])
		}
	}
	return names, nil
}

// Dial connects to one announced host. If that host has ended, Dial clears its announcement and
// returns ErrGone.
func Dial(ctx context.Context, dir home.Dir, name, version string) (*Conn, error) {
	pipe, err := dialEndpoint(ctx, dir, name)
	if errors.Is(err, ErrGone) {
		withdraw(dir, name)
	}
	if err == nil {
		if err = greetHost(ctx, pipe, version); err == nil {
			return newConn(pipe), nil
		}
		_ = pipe.Close()
	}
	return nil, fmt.Errorf("host process %d: %w", processOf(name), err)
}

// DialAll connects to every live host. The error joins the failures of the others, so
// connections may come with it.
func DialAll(ctx context.Context, dir home.Dir, version string) ([]*Conn, error) {
	names, err := Announced(dir)
	if err != nil {
		return nil, err
	}
	conns := make([]*Conn, len(names))
	failures := make([]error, len(names))
	var dials sync.WaitGroup
	for i, name := range names {
		dials.Go(func() { conns[i], failures[i] = Dial(ctx, dir, name, version) })
	}
	dials.Wait()
	conns = slices.DeleteFunc(conns, func(conn *Conn) bool { return conn == nil })
	failures = slices.DeleteFunc(failures, func(err error) bool { return errors.Is(err, ErrGone) })
	return conns, errors.Join(failures...)
}
