package broker

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"
)

// handshakeTimeout bounds what a frozen peer can cost.
const handshakeTimeout = 3 * time.Second

var errOtherAccount = errors.New("the other end of the pipe runs under another OS account; " +
	"start the browser and the MCP client as the same user")

// greetHost is the dialler's half of the first exchange.
func greetHost(ctx context.Context, pipe io.ReadWriteCloser, version string) error {
	return closingAfter(ctx, pipe, func() error {
		if err := writeHello(pipe, version); err != nil {
			return err
		}
		host, err := readHello(pipe)
		switch {
		case err != nil:
			return err
		case host.Protocol < protocol:
			return fmt.Errorf("the browser's host (%s) is older than this server (%s): "+
				"run `yandex-browser-mcp install`, then restart the browser", host.Version, version)
		case host.Protocol > protocol:
			return fmt.Errorf("this server (%s) is older than the browser's host (%s): "+
				"update the server that the MCP client starts, then restart the client", version, host.Version)
		}
		return nil
	})
}

// greetClient answers a client of any protocol, so that it can say which side to update.
// Such a client hangs up first: closing a named pipe here could discard the answer.
func greetClient(ctx context.Context, pipe io.ReadWriteCloser, version string) error {
	return closingAfter(ctx, pipe, func() error {
		client, err := readHello(pipe)
		if err != nil {
			return err
		}
		if err := writeHello(pipe, version); err != nil {
			return err
		}
		if client.Protocol != protocol {
			_, _ = pipe.Read(make([]byte, 1))
			return fmt.Errorf("the client speaks protocol %d", client.Protocol)
		}
		return nil
	})
}

// closingAfter bounds an exchange by closing the pipe, because npipe's deadlines are unsound.
func closingAfter(ctx context.Context, pipe io.Closer, exchange func() error) error {
	ctx, cancel := context.WithTimeout(ctx, handshakeTimeout)
	defer cancel()
	stop := context.AfterFunc(ctx, func() { _ = pipe.Close() })
	err := exchange()
	if !stop() {
		return fmt.Errorf("it does not answer (%w); restart the browser if that lasts", ctx.Err())
	}
	return err
}

func writeHello(w io.Writer, version string) error {
	frame, err := encodeFrame(message{Type: typeHello, Protocol: protocol, Version: version}, maxHelloBytes)
	if err != nil {
		return err
	}
	_, err = w.Write(frame)
	return err
}

func readHello(r io.Reader) (message, error) {
	hello, err := readMessage(r, maxHelloBytes)
	if err == nil && hello.Type != typeHello {
		err = fmt.Errorf("the first message is %q, not hello", hello.Type)
	}
	return hello, err
}
