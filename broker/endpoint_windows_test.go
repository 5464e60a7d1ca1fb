package broker

import (
	"errors"
	"os"
	"sync"
	"testing"
	"unsafe"

	"golang.org/x/sys/windows"

	"yandex-browser-mcp/internal/home"
	"yandex-browser-mcp/internal/testdir"
)

func dialOwnPipe(t *testing.T, listener *Listener) namedPipe {
	t.Helper()
	pipe, err := dialPipe(pipePath(listener.name), handshakeTimeout)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = pipe.Close() })
	return pipe
}

func TestThePipeBelongsToThisAccountAlone(t *testing.T) {
	listener, _ := startHost(t, home.Dir(testdir.New(t)), work(echo))
	descriptor, err := windows.GetSecurityInfo(windows.Handle(dialOwnPipe(t, listener).Fd()), windows.SE_KERNEL_OBJECT,
		windows.OWNER_SECURITY_INFORMATION|windows.DACL_SECURITY_INFORMATION)
	if err != nil {
		t.Fatal(err)
	}
	account, accountErr := accountOf(windows.CurrentProcess())
	owner, _, ownerErr := descriptor.Owner()
	list, _, listErr := descriptor.DACL()
	if err := errors.Join(accountErr, ownerErr, listErr); err != nil || list == nil || list.AceCount != 1 {
		t.Fatalf("%v: %v", descriptor, err)
	}
	var entry *windows.ACCESS_ALLOWED_ACE
	if err := windows.GetAce(list, 0, &entry); err != nil {
		t.Fatal(err)
	}
	allowed := (*windows.SID)(unsafe.Pointer(&entry.SidStart))
	if !owner.Equals(account) || entry.Header.AceType != windows.ACCESS_ALLOWED_ACE_TYPE || !allowed.Equals(account) {
		t.Errorf("%v is not for %v alone", descriptor, account)
	}
}

func TestAPeerOfAnotherAccountIsRefused(t *testing.T) {
	listener, _ := startHost(t, home.Dir(testdir.New(t)), work(echo))
	if err := checkPeer(dialOwnPipe(t, listener), windows.GetNamedPipeServerProcessId); err != nil {
		t.Errorf("this account's own host: %v", err)
	}
	other, err := windows.CreateWellKnownSid(windows.WinAnonymousSid)
	if err != nil {
		t.Fatal(err)
	}
	if err := checkAccount(uint32(os.Getpid()), other); !errors.Is(err, errOtherAccount) {
		t.Errorf("got %v", err)
	}
}

func TestClosingThePipeEndsItsReads(t *testing.T) {
	listener, _ := startHost(t, home.Dir(testdir.New(t)), work(echo))
	for range 300 {
		pipe := dialOwnPipe(t, listener)
		var racers sync.WaitGroup
		racers.Go(func() {
			if _, err := pipe.Read(make([]byte, 1)); err == nil {
				t.Error("read what nobody wrote")
			}
		})
		for range 2 {
			racers.Go(func() {
				if err := pipe.Close(); err != nil {
					t.Error(err)
				}
			})
		}
		racers.Wait()
	}
}
