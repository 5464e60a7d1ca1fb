package broker

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"unsafe"

	"github.com/Microsoft/go-winio"
	"golang.org/x/sys/windows"

	"yandex-browser-mcp/internal/home"
)

const pipeBufferBytes = 64 << 10

var procWaitNamedPipe = windows.NewLazySystemDLL("kernel32.dll").NewProc("WaitNamedPipeW")

// namedPipe is either end of a pipe, with its handle.
type namedPipe interface {
	io.ReadWriteCloser
	Fd() uintptr
}

func pipePath(name string) string { return `\\.\pipe\yandex-browser-mcp-` + name }

// listenEndpoint uses go-winio, because npipe's listener sets no ACL and accepts remote clients.
func listenEndpoint(_ home.Dir, name string) (net.Listener, error) {
	account, err := accountOf(windows.CurrentProcess())
	if err != nil {
		return nil, err
	}
	listener, err := winio.ListenPipe(pipePath(name), &winio.PipeConfig{
		SecurityDescriptor: fmt.Sprintf("O:%[1]sD:P(A;;GA;;;%[1]s)", account),
		InputBufferSize:    pipeBufferBytes,
		OutputBufferSize:   pipeBufferBytes,
	})
	if err != nil {
		return nil, err
	}
	// Wine gives the first client to go-winio's placeholder instance, which nobody serves.
	// Windows refuses this open, to no harm.
	handle, err := windows.CreateFile(windows.StringToUTF16Ptr(pipePath(name)),
		windows.GENERIC_READ|windows.GENERIC_WRITE, 0, nil, windows.OPEN_EXISTING, 0, 0)
	if err == nil {
		_ = windows.CloseHandle(handle)
	}
	return listener, nil
}

// removeEndpoint has nothing to do: a named pipe ends with its process.
func removeEndpoint(home.Dir, string) {}

func dialEndpoint(_ context.Context, _ home.Dir, name string) (io.ReadWriteCloser, error) {
	// npipe would wait out its whole timeout for a pipe that does not exist.
	if !pipeExists(pipePath(name)) {
		return nil, ErrGone
	}
	pipe, err := dialPipe(pipePath(name), handshakeTimeout)
	if err != nil {
		return nil, err
	}
	if err := checkPeer(pipe, windows.GetNamedPipeServerProcessId); err != nil {
		_ = pipe.Close()
		return nil, err
	}
	return pipe, nil
}

func pipeExists(path string) bool {
	const oneMillisecond = 1
	ready, _, err := procWaitNamedPipe.Call(uintptr(unsafe.Pointer(windows.StringToUTF16Ptr(path))), oneMillisecond)
	return ready != 0 || !errors.Is(err, windows.ERROR_FILE_NOT_FOUND)
}

func checkClient(pipe net.Conn) error {
	return checkPeer(pipe.(namedPipe), windows.GetNamedPipeClientProcessId)
}

func checkPeer(pipe namedPipe, peerProcess func(windows.Handle, *uint32) error) error {
	var pid uint32
	if err := peerProcess(windows.Handle(pipe.Fd()), &pid); err != nil {
		return fmt.Errorf("cannot tell whose the other end of the pipe is: %w", err)
	}
	own, err := accountOf(windows.CurrentProcess())
	if err != nil {
		return err
	}
	return checkAccount(pid, own)
}

func checkAccount(pid uint32, want *windows.SID) error {
	process, err := windows.OpenProcess(windows.PROCESS_QUERY_LIMITED_INFORMATION, false, pid)
	if err != nil {
		return fmt.Errorf("%w (%w)", errOtherAccount, err)
	}
	defer func() { _ = windows.CloseHandle(process) }()
	account, err := accountOf(process)
	if err != nil {
		return fmt.Errorf("%w (%w)", errOtherAccount, err)
	}
	if !account.Equals(want) {
		return errOtherAccount
	}
	return nil
}

func accountOf(process windows.Handle) (*windows.SID, error) {
	var token windows.Token
	if err := windows.OpenProcessToken(process, windows.TOKEN_QUERY, &token); err != nil {
		return nil, err
	}
	defer func() { _ = token.Close() }()
	user, err := token.GetTokenUser()
	if err != nil {
		return nil, err
	}
	return user.User.Sid, nil
}
