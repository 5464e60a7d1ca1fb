//go:build !386 && !amd64

package broker

import (
	"time"

	"github.com/Microsoft/go-winio"
)

// dialPipe uses go-winio on the processors for which npipe does not build.
func dialPipe(path string, timeout time.Duration) (namedPipe, error) {
	conn, err := winio.DialPipe(path, &timeout)
	if err != nil {
		return nil, err
	}
	return conn.(namedPipe), nil
}
