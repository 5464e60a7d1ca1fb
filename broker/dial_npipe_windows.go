//go:build 386 || amd64

package broker

import (
	"net"
	"reflect"
	"sync"
	"time"

	"golang.org/x/sys/windows"
	"gopkg.in/natefinch/npipe.v2"
)

// npipeConn makes npipe's connection safe to close during I/O and more than once. On its own it
// would close a handle that a read still waits on, or one that has since been reused.
type npipeConn struct {
	conn   *npipe.PipeConn
	handle windows.Handle

	closeOnce sync.Once
	mu        sync.Mutex
	closing   bool
	inFlight  sync.WaitGroup
}

func dialPipe(path string, timeout time.Duration) (namedPipe, error) {
	conn, err := npipe.DialTimeout(path, timeout)
	if err != nil {
		return nil, err
	}
	// npipe does not export its handle.
	handle := reflect.ValueOf(conn).Elem().FieldByName("handle").Uint()
	return &npipeConn{conn: conn, handle: windows.Handle(handle)}, nil
}

func (c *npipeConn) Fd() uintptr { return uintptr(c.handle) }

func (c *npipeConn) Read(buffer []byte) (int, error) { return c.transfer(c.conn.Read, buffer) }

func (c *npipeConn) Write(buffer []byte) (int, error) { return c.transfer(c.conn.Write, buffer) }

func (c *npipeConn) transfer(operation func([]byte) (int, error), buffer []byte) (int, error) {
	c.mu.Lock()
	if c.closing {
		c.mu.Unlock()
		return 0, net.ErrClosed
	}
	c.inFlight.Add(1)
	c.mu.Unlock()
	defer c.inFlight.Done()
	return operation(buffer)
}

func (c *npipeConn) Close() (err error) {
	c.closeOnce.Do(func() {
		c.mu.Lock()
		c.closing = true
		c.mu.Unlock()
		c.cancelTransfers()
		err = c.conn.Close()
	})
	return err
}

// cancelTransfers repeats, because a transfer may be admitted but not yet known to the kernel.
func (c *npipeConn) cancelTransfers() {
	idle := make(chan struct{})
	go func() {
		c.inFlight.Wait()
		close(idle)
	}()
	for {
		_ = windows.CancelIoEx(c.handle, nil)
		select {
		case <-idle:
			return
		case <-time.After(time.Millisecond):
		}
	}
}
