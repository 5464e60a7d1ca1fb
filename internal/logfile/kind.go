package logfile

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"path"
	"runtime"
	"syscall"
)

// Kind says what sort of failure an error is, without its text. An error that knows better
// implements slog.LogValuer; any other is named by its standard cause, or else by its type.
func Kind(err error) string {
	if valuer := slog.LogValuer(nil); errors.As(err, &valuer) {
		return valuer.LogValue().String()
	}
	if errno, ok := errors.AsType[syscall.Errno](err); ok {
		return errno.Error()
	}
	if fault, ok := errors.AsType[runtime.Error](err); ok {
		return fault.Error()
	}
	for _, standard := range []error{context.DeadlineExceeded, context.Canceled, io.EOF, io.ErrUnexpectedEOF, io.ErrClosedPipe, fs.ErrClosed} {
		if errors.Is(err, standard) {
			return standard.Error()
		}
	}
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	return fmt.Sprintf("%T", err)
}

// Panic describes what recover returned, and must be called by the function that recovered or one that it calls.
// It names functions and lines: a stack trace would hold the folders of whoever built the program.
func Panic(fault any) slog.Attr {
	kind := fmt.Sprintf("%T", fault)
	if err, ok := fault.(error); ok {
		kind = Kind(err)
	}
	var callers [16]uintptr
	frames := runtime.CallersFrames(callers[:runtime.Callers(2, callers[:])])
	var stack []string
	for more := true; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		stack = append(stack, fmt.Sprintf("%s:%d", path.Base(frame.Function), frame.Line))
	}
	return slog.Group("panic", "kind", kind, "stack", stack)
}
