// Package logfile is the product's log: one file under the home folder, which every host and MCP
// server appends to, and the one before it.
//
// Users paste the log into bug reports, so it must never hold page text, titles, addresses,
// arguments or file names. An error's text may hold any of those, so an attribute whose value is an
// error is written as its kind alone (see Kind). Never log err.Error().
package logfile

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"yandex-browser-mcp/internal/home"
)

const (
	currentName  = "current.log"
	previousName = "previous.log"
	lockName     = "turn.lock"

	// maxFileBytes is the size at which the current file becomes the previous one.
	maxFileBytes = 1 << 20
	// turnPatience is the most that a frozen process can cost another for one record.
	turnPatience = 100 * time.Millisecond
	// maxValueRunes bounds a value that comes from outside, such as a client's name.
	maxValueRunes = 200
)

// Open returns the logger of one process; role is "host" or "server". It never fails: a record
// that cannot be written is dropped, and the next one is tried afresh.
func Open(dir home.Dir, role string) (*slog.Logger, io.Closer) {
	// Only now, so that a process that outlives an uninstall does not bring the folder back.
	_ = os.MkdirAll(dir.Logs(), 0o700)
	w := &appender{folder: dir.Logs()}
	handler := slog.NewTextHandler(w, &slog.HandlerOptions{ReplaceAttr: harmless})
	return slog.New(handler).With("role", role, "pid", os.Getpid()), w
}

func harmless(_ []string, attr slog.Attr) slog.Attr {
	switch value := attr.Value.Any().(type) {
	case error:
		return slog.String(attr.Key, Kind(value))
	case string:
		if runes := []rune(value); len(runes) > maxValueRunes {
			return slog.String(attr.Key, string(runes[:maxValueRunes])+"…")
		}
	}
	return attr
}

// appender opens the file for each record. A file that is held open cannot be renamed on Windows,
// and elsewhere its holder would go on writing to it after another process has rotated it.
type appender struct {
	folder string

	mu     sync.Mutex
	closed bool
}

func (a *appender) Write(record []byte) (int, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.closed {
		return 0, fs.ErrClosed
	}
	end, err := a.takeTurn()
	if err != nil {
		return 0, err
	}
	defer end()
	if a.size() >= maxFileBytes {
		// On Windows this fails while someone reads the file, and a later record tries again.
		_ = os.Rename(a.path(currentName), a.path(previousName))
		// Whatever keeps the file from being rotated must not let it grow without end.
		if a.size() >= 2*maxFileBytes {
			return 0, errors.New("the log is full")
		}
	}
	file, err := os.OpenFile(a.path(currentName), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return 0, err
	}
	written, err := file.Write(record)
	return written, errors.Join(err, file.Close())
}

func (a *appender) Close() error {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.closed = true
	return nil
}

func (a *appender) path(name string) string { return filepath.Join(a.folder, name) }

func (a *appender) size() int64 {
	info, err := os.Stat(a.path(currentName))
	if err != nil {
		return 0
	}
	return info.Size()
}

// takeTurn keeps other processes from writing or rotating meanwhile. Appending alone is not atomic under Wine or on a network share.
func (a *appender) takeTurn() (end func(), err error) {
	ctx, cancel := context.WithTimeout(context.Background(), turnPatience)
	defer cancel()
	lock := flock.New(a.path(lockName))
	// A file system without locks still gets its log.
	if _, err := lock.TryLockContext(ctx, time.Millisecond); errors.Is(err, context.DeadlineExceeded) {
		return nil, err
	}
	return func() { _ = lock.Unlock() }, nil
}

// Tail returns the log's last lines, or "" if there is no log.
func Tail(dir home.Dir, lines int) (string, error) {
	var all [][]byte
	for _, name := range []string{previousName, currentName} {
		content, err := os.ReadFile(filepath.Join(dir.Logs(), name))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return "", err
		}
		for line := range bytes.Lines(content) {
			all = append(all, line)
		}
	}
	return string(bytes.Join(all[max(0, len(all)-lines):], nil)), nil
}
