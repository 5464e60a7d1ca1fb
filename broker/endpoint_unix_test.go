//go:build !windows

package broker

import (
	"errors"
	"io/fs"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"

	"yandex-browser-mcp/internal/home"
	"yandex-browser-mcp/internal/testskip"
)

func TestTheSocketAndItsFolderAreOwnerOnly(t *testing.T) {
	dir := home.Dir(t.TempDir())
	if err := os.Mkdir(dir.Run(), 0o755); err != nil {
		t.Fatal(err)
	}
	listener, _ := startHost(t, dir, work(echo))
	for _, path := range []string{dir.Run(), socketPath(dir, listener.name), announcementPath(dir, listener.name)} {
		if info, err := os.Stat(path); err != nil || info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s: %v, %v", path, info, err)
		}
	}
}

const (
	nobody        = 65534
	visitVariable = "YBMCP_TEST_VISIT"
)

func TestAnotherUserIsRefused(t *testing.T) {
	if visit := os.Getenv(visitVariable); visit != "" {
		visitAsAnotherUser(t, visit)
		return
	}
	if os.Geteuid() != 0 {
		testskip.Skip(t, "only root can start a process as another user")
	}
	folder, err := os.MkdirTemp("/tmp", "ybmcp-test")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(folder) })
	self, err := os.ReadFile(os.Args[0])
	visitor := filepath.Join(folder, "visitor")
	if err := errors.Join(err, os.Chmod(folder, 0o755), os.WriteFile(visitor, self, 0o755)); err != nil {
		t.Fatal(err)
	}
	dir := home.Dir(folder)
	listener, _ := startHost(t, dir, work(echo))
	visit := func(kind string) {
		command := exec.CommandContext(t.Context(), visitor, "-test.run=^"+t.Name()+"$")
		command.Dir = folder
		command.Env = []string{visitVariable + "=" + kind, home.Variable + "=" + folder, "HOST_NAME=" + listener.name}
		command.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
		if output, err := command.CombinedOutput(); err != nil {
			t.Errorf("%s: %v\n%s", kind, err, output)
		}
	}
	visit("locked")
	if err := errors.Join(os.Chmod(dir.Run(), 0o777), os.Chmod(socketPath(dir, listener.name), 0o777)); err != nil {
		t.Fatal(err)
	}
	visit("unlocked")
}

func visitAsAnotherUser(t *testing.T, kind string) {
	dir, name := home.Dir(os.Getenv(home.Variable)), os.Getenv("HOST_NAME")
	_, err := Dial(t.Context(), dir, name, "1.0.0")
	if kind == "locked" {
		if !errors.Is(err, fs.ErrPermission) {
			t.Errorf("the permissions let another user in: %v", err)
		}
		return
	}
	if !errors.Is(err, errOtherAccount) {
		t.Errorf("the client accepted another user's host: %v", err)
	}
	socket, err := net.Dial("unix", socketPath(dir, name))
	if err != nil {
		t.Fatal(err)
	}
	if greetHost(t.Context(), socket, "1.0.0") == nil {
		t.Error("the host accepted another user's client")
	}
}
