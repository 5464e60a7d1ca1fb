// Package document turns the bytes of a PDF, a workbook, a DOCX or a CSV file into text or rows, and rows into
// CSV or XLSX. It knows no browser. Documents are untrusted, so a short-lived child process parses them.
package document

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"strings"
	"time"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/internal/document/printed"
)

// The limits on one document.
const (
	MaxBytes         = 64 << 20
	maxUnpackedBytes = 256 << 20
	maxMemoryBytes   = 1 << 30
	maxTime          = 45 * time.Second
)

// childFlag holds a format number, because an upgrade can replace the binary under a running parent.
const childFlag = "--parse-document=1"

const exitOutOfMemory = 3

// order is the first thing on a child's input. The document's bytes follow it.
type order struct {
	Job     string          `json:"job"`
	Options json.RawMessage `json:"options"`
}

type answer[R any] struct {
	Result R             `json:"result"`
	Error  *broker.Error `json:"error,omitempty"`
}

// jobs is what a child can be asked to do. What is too much for JSON goes to bulk.
func jobs(bulk io.Writer) map[string]job {
	return map[string]job{
		"cells":       jobOf(func(data []byte, asShown bool) (outline, error) { return readCells(data, asShown, bulk) }),
		"printed":     jobOf(printed.Rows),
		"docx":        jobOf(readDOCX),
		"pdf-text":    jobOf(readPDF),
		"pdf-picture": jobOf(drawPDF),
	}
}

type job func(data []byte, options json.RawMessage) (any, error)

func jobOf[O, R any](parse func(data []byte, options O) (R, error)) job {
	return func(data []byte, encoded json.RawMessage) (any, error) {
		var options O
		if err := json.Unmarshal(encoded, &options); err != nil {
			return nil, err
		}
		return parse(data, options)
	}
}

// CheckSize refuses a document of more than MaxBytes.
func CheckSize(size int64) error {
	if size > MaxBytes {
		return broker.Errorf(broker.TooLarge, "the document is over the limit of %d MiB. Ask for a smaller part of it, such as a shorter period.", MaxBytes>>20)
	}
	return nil
}

// inChild runs one of the jobs in a new process of this program.
func inChild[R any](ctx context.Context, name string, data []byte, options any) (result R, err error) {
	result, _, err = inChildWithBulk[R](ctx, name, data, options)
	return result, err
}

// inChildWithBulk also returns what the child wrote before its answer, which is its last line.
func inChildWithBulk[R any](ctx context.Context, name string, data []byte, options any) (result R, bulk string, err error) {
	if err := CheckSize(int64(len(data))); err != nil {
		return result, "", err
	}
	encoded, err := json.Marshal(options)
	if err != nil {
		return result, "", err
	}
	header, err := json.Marshal(order{Job: name, Options: encoded})
	if err != nil {
		return result, "", err
	}
	program, err := os.Executable()
	if err != nil {
		return result, "", err
	}
	ctx, cancel := context.WithTimeout(ctx, maxTime)
	defer cancel()
	child := exec.CommandContext(ctx, program, childFlag)
	child.Stdin = io.MultiReader(bytes.NewReader(header), bytes.NewReader(data))
	hideWindow(child)
	var output strings.Builder
	child.Stdout = &output
	if err := child.Run(); err != nil {
		return result, "", childFailure(ctx, err)
	}
	var reply answer[R]
	bulk = output.String()[:max(strings.LastIndexByte(strings.TrimSuffix(output.String(), "\n"), '\n'), 0)]
	if err := json.Unmarshal([]byte(output.String()[len(bulk):]), &reply); err != nil {
		return result, "", childFailure(ctx, err)
	}
	if reply.Error != nil {
		return result, "", reply.Error
	}
	return reply.Result, bulk, nil
}

// childFailure leaves out what the child printed, which may quote the document.
func childFailure(ctx context.Context, err error) error {
	exit, exited := errors.AsType[*exec.ExitError](err)
	switch {
	case errors.Is(ctx.Err(), context.Canceled):
		return ctx.Err()
	case ctx.Err() != nil:
		return broker.Errorf(broker.Timeout, "the document was not parsed in time: it is very large, or damaged. Try fewer pages, or a longer timeoutMs.")
	case exited && exit.ExitCode() == exitOutOfMemory:
		return broker.Errorf(broker.TooLarge, "the document needs more than the limit of %d MiB of memory. Ask for a smaller one.", maxMemoryBytes>>20)
	case exited:
		return broker.Errorf(broker.BadArgument, "the document's parser stopped (%v): the file may be damaged. Get it again, or ask the user to open it.", err)
	}
	return fmt.Errorf("the document's parser did not run: %w. Restart the browser and the agent", err)
}

// ServeIfChild does a child's job and exits, if this process was started as one.
// It comes first in main, and in the TestMain of a package whose tests parse documents.
func ServeIfChild() {
	if len(os.Args) != 2 || os.Args[1] != childFlag {
		return
	}
	// The PDF engine's machine code cannot be interrupted, so the watchdog needs a thread beside it.
	runtime.GOMAXPROCS(max(2, runtime.GOMAXPROCS(0)))
	debug.SetGCPercent(100)
	debug.SetMemoryLimit(maxMemoryBytes * 3 / 4)
	go enforceLimits()
	var reply answer[any]
	var err error
	out := bufio.NewWriterSize(os.Stdout, 64<<10)
	if reply.Result, err = serve(os.Stdin, out); err != nil {
		reply = answer[any]{Error: broker.AsError(err)}
	}
	if out.WriteByte('\n') != nil || json.NewEncoder(out).Encode(reply) != nil || out.Flush() != nil {
		os.Exit(1)
	}
	os.Exit(0)
}

func serve(input io.Reader, bulk io.Writer) (any, error) {
	var given order
	decoder := json.NewDecoder(input)
	if err := decoder.Decode(&given); err != nil {
		return nil, err
	}
	data, err := io.ReadAll(io.MultiReader(decoder.Buffered(), input))
	if err != nil {
		return nil, err
	}
	run, known := jobs(bulk)[given.Job]
	if !known {
		return nil, fmt.Errorf("the program was replaced by one that has no job %q. Restart the browser and the agent", given.Job)
	}
	return run(data, given.Options)
}

// enforceLimits keeps the time too, for a child whose parent has died.
func enforceLimits() {
	heap := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	for start := time.Now(); time.Since(start) < maxTime+time.Second; time.Sleep(20 * time.Millisecond) {
		if metrics.Read(heap); heap[0].Value.Uint64() > maxMemoryBytes {
			os.Exit(exitOutOfMemory)
		}
	}
	os.Exit(1)
}
