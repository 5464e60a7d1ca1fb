package broker

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"yandex-browser-mcp/internal/home"
	"yandex-browser-mcp/internal/testdir"
)

// work is a Handler that does everything after Begin.
type work func(ctx context.Context, call Call) (Result, error)

func (w work) Begin(ctx context.Context, call Call) func() (Result, error) {
	return func() (Result, error) { return w(ctx, call) }
}

func (work) Close() {}

func echo(_ context.Context, call Call) (Result, error) {
	return Result{Summary: call.Caller.Name, Body: string(call.Args)}, nil
}

// startHost returns the listener and the function that ends it.
func startHost(t *testing.T, dir home.Dir, handler Handler) (*Listener, func()) {
	t.Helper()
	listener, err := Listen(dir, "1.0.0")
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(context.Background())
	served := make(chan error, 1)
	go func() { served <- listener.Serve(ctx, func() Handler { return handler }) }()
	stop := sync.OnceFunc(func() {
		cancel()
		if err := <-served; err != nil {
			t.Errorf("Serve: %v", err)
		}
	})
	t.Cleanup(stop)
	return listener, stop
}

func dialOne(t *testing.T, dir home.Dir) *Conn {
	t.Helper()
	conns, err := DialAll(t.Context(), dir, "1.0.0")
	if err != nil || len(conns) != 1 {
		t.Fatalf("DialAll found %d hosts, error %v", len(conns), err)
	}
	t.Cleanup(func() { _ = conns[0].Close() })
	return conns[0]
}

func connectTo(t *testing.T, handler Handler) *Conn {
	t.Helper()
	dir := home.Dir(testdir.New(t))
	startHost(t, dir, handler)
	return dialOne(t, dir)
}

// inMemory joins a session to a pipe that holds nothing, which suits a fake clock.
func inMemory(t *testing.T, handler Handler) (client, host net.Conn) {
	client, host = net.Pipe()
	go serveSession(t.Context(), host, handler)
	t.Cleanup(func() { _ = client.Close() })
	return client, host
}

func wantError(t *testing.T, err error, code Code, part string) {
	t.Helper()
	if !HasCode(err, code) || !strings.Contains(err.Error(), part) {
		t.Errorf("got %v, want %s with %q", err, code, part)
	}
}

func TestEachCallerGetsItsOwnReplies(t *testing.T) {
	dir := home.Dir(testdir.New(t))
	startHost(t, dir, work(echo))
	var callers sync.WaitGroup
	for client := range 4 {
		conn, name := dialOne(t, dir), fmt.Sprint("client ", client)
		for i := range 50 {
			callers.Go(func() {
				result, err := conn.Call(t.Context(), Caller{Name: name}, Type{Text: fmt.Sprint("<привет> ", i)})
				if want := fmt.Sprintf(`{"text":"<привет> %d"}`, i); err != nil || result.Summary != name || result.Body != want {
					t.Errorf("%s sent %s, got %+v, %v", name, want, result, err)
				}
			})
		}
	}
	callers.Wait()
}

type recorder struct {
	begun  []int
	closed chan struct{}
}

func (r *recorder) Begin(_ context.Context, call Call) func() (Result, error) {
	r.begun = append(r.begun, call.Caller.CurrentTab)
	return func() (Result, error) { return Result{}, nil }
}

func (r *recorder) Close() { close(r.closed) }

func TestCallsBeginInTheOrderOfTheirStart(t *testing.T) {
	handler := &recorder{closed: make(chan struct{})}
	conn := connectTo(t, handler)
	var calls []*Pending
	for i := range 300 {
		pending, err := conn.Start(t.Context(), Caller{CurrentTab: i}, Status{})
		if err != nil {
			t.Fatal(err)
		}
		calls = append(calls, pending)
	}
	for _, pending := range calls {
		if _, err := pending.Wait(t.Context()); err != nil {
			t.Fatal(err)
		}
	}
	_ = conn.Close()
	<-handler.closed
	if len(handler.begun) != len(calls) || !slices.IsSorted(handler.begun) {
		t.Errorf("began as %v", handler.begun)
	}
}

func TestAResultComesWithItsError(t *testing.T) {
	conn := connectTo(t, work(func(context.Context, Call) (Result, error) {
		return Result{TabID: 7}, fmt.Errorf("wrapped: %w", Errorf(StaleRef, "gone"))
	}))
	result, err := conn.Call(t.Context(), Caller{}, Click{})
	wantError(t, err, StaleRef, "gone")
	if result.TabID != 7 {
		t.Errorf("got %+v", result)
	}
}

func TestAPanicFailsOnlyItsCall(t *testing.T) {
	conn := connectTo(t, work(func(ctx context.Context, call Call) (Result, error) {
		if call.Tool == (Click{}).Tool() {
			panic("a bug")
		}
		return echo(ctx, call)
	}))
	_, err := conn.Call(t.Context(), Caller{}, Click{})
	wantError(t, err, PageError, "a bug")
	if _, err := conn.Call(t.Context(), Caller{}, Status{}); err != nil {
		t.Error(err)
	}
}

func TestCancellingOrClosingEndsTheCallInTheHost(t *testing.T) {
	for _, how := range []string{"cancel", "close"} {
		t.Run(how, func(t *testing.T) {
			begun, ended := make(chan struct{}), make(chan error)
			conn := connectTo(t, work(func(ctx context.Context, call Call) (Result, error) {
				close(begun)
				<-ctx.Done()
				ended <- call.AnnounceInput(context.Background())
				return Result{}, ctx.Err()
			}))
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			go func() {
				if <-begun; how == "cancel" {
					cancel()
				} else {
					_ = conn.Close()
				}
			}()
			if _, err := conn.Call(ctx, Caller{}, Click{}); err == nil {
				t.Error("the call succeeded")
			}
			if err := <-ended; err == nil {
				t.Error("the abandoned call may still send input")
			}
		})
	}
}

func TestALostHostSaysWhetherInputWasSent(t *testing.T) {
	for _, sent := range []bool{false, true} {
		synctest.Test(t, func(t *testing.T) {
			client, host := inMemory(t, work(func(ctx context.Context, call Call) (Result, error) {
				if sent {
					_ = call.AnnounceInput(ctx)
				}
				<-ctx.Done()
				return Result{}, nil
			}))
			conn := newConn(client)
			time.AfterFunc(time.Second, func() { _ = host.Close() })
			_, err := conn.Call(t.Context(), Caller{}, Click{})
			wantError(t, err, Detached, InputNote(sent))
			_, err = conn.Call(t.Context(), Caller{}, Click{})
			wantError(t, err, Detached, InputNote(false))
		})
	}
}

func TestNoInputIsSentAfterTheCallerHasGivenUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		client, _ := inMemory(t, work(func(ctx context.Context, call Call) (Result, error) {
			time.Sleep(2 * time.Second)
			return Result{}, call.AnnounceInput(ctx)
		}))
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		pending, err := newConn(client).Start(ctx, Caller{}, Click{})
		if err != nil {
			t.Fatal(err)
		}
		// No cancellation reaches the host, as when it wakes from a freeze.
		_, err = pending.Wait(t.Context())
		wantError(t, err, Timeout, InputNote(false))
	})
}

func TestAClientThatStopsReadingHoldsNoCall(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		announced := make(chan error)
		client, _ := inMemory(t, work(func(ctx context.Context, call Call) (Result, error) {
			announced <- call.AnnounceInput(ctx)
			return Result{}, nil
		}))
		call := func(id uint64) error {
			frame, _ := encodeFrame(message{Type: typeCall, ID: id, Call: &Call{}}, maxCallBytes)
			if _, err := client.Write(frame); err != nil {
				t.Fatal(err)
			}
			return <-announced
		}
		stopped := time.Now()
		for id := range uint64(30) {
			wantError(t, call(id), Busy, InputNote(false))
		}
		if held := time.Since(stopped); held > noticePatience {
			t.Errorf("its calls waited for %v in all", held)
		}

		go func() { _, _ = io.Copy(io.Discard, client) }()
		synctest.Wait()
		if err := call(30); err != nil {
			t.Errorf("once it reads again: %v", err)
		}
	})
}

func TestLargeMessages(t *testing.T) {
	file := bytes.Repeat([]byte{0, 1, 254, 255}, 20<<20/4)
	conn := connectTo(t, work(func(_ context.Context, call Call) (Result, error) {
		return Result{TabID: len(call.Args), File: &Blob{Data: file}}, nil
	}))
	_, err := conn.Call(t.Context(), Caller{}, Evaluate{Expression: strings.Repeat("<", MaxRequestBytes)})
	wantError(t, err, TooLarge, "16 MiB")

	result, err := conn.Call(t.Context(), Caller{}, Evaluate{Expression: strings.Repeat("<", MaxRequestBytes-len(`{"expression":""}`))})
	if err != nil || result.TabID != MaxRequestBytes || !bytes.Equal(result.File.Data, file) {
		t.Errorf("the host got %d bytes, error %v", result.TabID, err)
	}
}

func TestAMismatchSaysWhichSideToUpdate(t *testing.T) {
	for hostProtocol, want := range map[int]string{protocol - 1: "host (9.9) is older", protocol + 1: "server (1.0) is older"} {
		client, host := net.Pipe()
		go func() {
			_, _ = readHello(host)
			frame, _ := encodeFrame(message{Type: typeHello, Protocol: hostProtocol, Version: "9.9"}, maxHelloBytes)
			_, _ = host.Write(frame)
		}()
		if err := greetHost(t.Context(), client, "1.0"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestAHostAnswersAClientOfAnotherProtocolAndServesItNothing(t *testing.T) {
	dir := home.Dir(testdir.New(t))
	listener, _ := startHost(t, dir, work(echo))
	pipe, err := dialEndpoint(t.Context(), dir, listener.name)
	if err != nil {
		t.Fatal(err)
	}
	frame, _ := encodeFrame(message{Type: typeHello, Protocol: protocol + 1}, maxHelloBytes)
	_, _ = pipe.Write(frame)
	if hello, err := readHello(pipe); err != nil || hello.Protocol != protocol || hello.Version != "1.0.0" {
		t.Fatalf("got %+v, %v", hello, err)
	}
	_, err = newConn(pipe).Call(t.Context(), Caller{}, Status{})
	wantError(t, err, Detached, "")
}

func TestASilentHostFailsTheHandshake(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		client, host := net.Pipe()
		go func() { _, _ = io.Copy(io.Discard, host) }()
		if err := greetHost(t.Context(), client, "1.0"); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("got %v", err)
		}
	})
}

func TestDiscoveryFindsLiveHostsAndClearsDeadOnes(t *testing.T) {
	dir := home.Dir(filepath.Join(testdir.New(t), "Пользователь с пробелом", strings.Repeat("длинный", 10)))
	if conns, err := DialAll(t.Context(), dir, "1.0.0"); len(conns) != 0 || err != nil {
		t.Fatalf("before any host: %v, %v", conns, err)
	}
	_, stopFirst := startHost(t, dir, work(echo))
	_, stopSecond := startHost(t, dir, work(echo))
	// A killed host leaves its files behind. No process has this id.
	const deadName = "99999999-0123456789abcdef"
	dead, err := listenEndpoint(dir, deadName)
	if err != nil {
		t.Fatal(err)
	}
	if err := errors.Join(announce(dir, deadName, "1.0.0"), dead.Close()); err != nil {
		t.Fatal(err)
	}

	conns, err := DialAll(t.Context(), dir, "1.0.0")
	if err != nil || len(conns) != 2 {
		t.Fatalf("found %d hosts, error %v", len(conns), err)
	}
	for _, conn := range conns {
		if _, err := conn.Call(t.Context(), Caller{}, Status{}); err != nil {
			t.Error(err)
		}
		defer func() { _ = conn.Close() }()
	}
	stopFirst()
	stopSecond()
	if left, _ := os.ReadDir(dir.Run()); len(left) != 0 {
		t.Errorf("left behind: %v", left)
	}
}

func TestClosingDuringCallsIsSafe(t *testing.T) {
	dir := home.Dir(testdir.New(t))
	startHost(t, dir, work(echo))
	for range 200 {
		conn := dialOne(t, dir)
		var racers sync.WaitGroup
		for range 2 {
			racers.Go(func() {
				if _, err := conn.Call(t.Context(), Caller{}, Status{}); err != nil && !HasCode(err, Detached) {
					t.Error(err)
				}
			})
			racers.Go(func() { _ = conn.Close() })
		}
		racers.Wait()
	}
}

func TestAHostEndsWhileClientsConnect(t *testing.T) {
	for range 20 {
		dir := home.Dir(testdir.New(t))
		_, stop := startHost(t, dir, work(echo))
		conn := dialOne(t, dir)
		var racers sync.WaitGroup
		racers.Go(stop)
		racers.Go(func() {
			late, _ := DialAll(t.Context(), dir, "1.0.0")
			for _, conn := range late {
				_ = conn.Close()
			}
		})
		racers.Wait()
		_, err := conn.Call(t.Context(), Caller{}, Status{})
		wantError(t, err, Detached, InputNote(false))
	}
}

// script plays bytes to a session or a connection, and discards the answers.
type script struct{ io.Reader }

func (script) Write(data []byte) (int, error) { return len(data), nil }
func (script) Close() error                   { return nil }

func FuzzMessages(f *testing.F) {
	var stream []byte
	for _, m := range []message{
		{Type: typeHello, Protocol: protocol, Version: "1"},
		{Type: typeCall, ID: 1, Deadline: 5, Call: &Call{Tool: "browser_type", Args: json.RawMessage(`{"text":"ё"}`)}},
		{Type: typeCancel, ID: 1},
		{Type: typeInput, ID: 1},
		{Type: typeReply, ID: 1, Result: &Result{Image: &Blob{Data: []byte{1}}, Steps: []Result{{}}}, Error: Errorf(Busy, "x")},
		{Type: typeReply, ID: 1},
		{Type: typeCall, ID: 2},
	} {
		frame, _ := encodeFrame(m, maxCallBytes)
		stream = append(stream, frame...)
		f.Add(frame)
	}
	f.Add(stream)
	f.Add([]byte("\xff\xff\xff\xff{}"))
	f.Fuzz(func(t *testing.T, data []byte) {
		serveSession(t.Context(), script{bytes.NewReader(data)}, work(echo))

		client := &Conn{pending: map[uint64]*Pending{1: {reply: make(chan message, 1)}}}
		for reader := bytes.NewReader(data); ; {
			m, err := readMessage(reader, maxHelloBytes)
			if err != nil {
				return
			}
			client.deliver(m)
			frame, err := encodeFrame(m, maxCallBytes)
			if err != nil {
				t.Fatal(err)
			}
			again, err := readMessage(bytes.NewReader(frame), maxCallBytes)
			if second, _ := encodeFrame(again, maxCallBytes); err != nil || !bytes.Equal(frame, second) {
				t.Fatalf("%q became %q, %v", frame, second, err)
			}
		}
	})
}
