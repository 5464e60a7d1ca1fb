//go:build !windows

package broker

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"syscall"

	"yandex-browser-mcp/internal/home"
)

// maxSocketPath is under the 104 bytes of macOS and the 108 of Linux.
const maxSocketPath = 100

func socketPath(dir home.Dir, name string) string {
	return filepath.Join(dir.Run(), name+".sock")
}

// viaShortPath calls use with a path to the socket that fits in a socket address. Where the real
// one is too long, that goes through a private link which lasts as long as the call.
func viaShortPath(socket string, use func(path string) error) error {
	if len(socket) <= maxSocketPath {
		return use(socket)
	}
	folder, err := os.MkdirTemp("/tmp", "ybmcp")
	if err != nil {
		return fmt.Errorf("the home path is too long for a socket, and no link to it can be made: %s", err.Error())
	}
	defer func() { _ = os.RemoveAll(folder) }()
	link := filepath.Join(folder, "run")
	if err := os.Symlink(filepath.Dir(socket), link); err != nil {
		return err
	}
	return use(filepath.Join(link, filepath.Base(socket)))
}

func listenEndpoint(dir home.Dir, name string) (net.Listener, error) {
	if err := os.Chmod(dir.Run(), 0o700); err != nil {
		return nil, err
	}
	var listener *net.UnixListener
	err := viaShortPath(socketPath(dir, name), func(path string) (err error) {
		listener, err = net.ListenUnix("unix", &net.UnixAddr{Net: "unix", Name: path})
		return err
	})
	if err != nil {
		return nil, err
	}
	listener.SetUnlinkOnClose(false)
	if err := os.Chmod(socketPath(dir, name), 0o600); err != nil {
		_ = listener.Close()
		removeEndpoint(dir, name)
		return nil, err
	}
	return listener, nil
}

func removeEndpoint(dir home.Dir, name string) { _ = os.Remove(socketPath(dir, name)) }

func dialEndpoint(ctx context.Context, dir home.Dir, name string) (io.ReadWriteCloser, error) {
	var socket net.Conn
	err := viaShortPath(socketPath(dir, name), func(path string) (err error) {
		socket, err = new(net.Dialer).DialContext(ctx, "unix", path)
		return err
	})
	if errors.Is(err, syscall.ENOENT) || errors.Is(err, syscall.ECONNREFUSED) && !mayBeBacklogged(name) {
		return nil, ErrGone
	}
	if err != nil {
		return nil, err
	}
	if err := checkPeer(socket); err != nil {
		_ = socket.Close()
		return nil, err
	}
	return socket, nil
}

// mayBeBacklogged is for macOS, where a live listener with a full backlog refuses too.
func mayBeBacklogged(name string) bool {
	return runtime.GOOS == "darwin" && syscall.Kill(processOf(name), 0) == nil
}

func checkClient(socket net.Conn) error { return checkPeer(socket) }

func checkPeer(socket net.Conn) error {
	raw, err := socket.(*net.UnixConn).SyscallConn()
	if err != nil {
		return err
	}
	var uid int
	var peerErr error
	err = raw.Control(func(fd uintptr) { uid, peerErr = peerUID(int(fd)) })
	if err := errors.Join(err, peerErr); err != nil {
		return fmt.Errorf("cannot tell whose the other end of the pipe is: %w", err)
	}
	if uid != os.Geteuid() {
		return errOtherAccount
	}
	return nil
}
