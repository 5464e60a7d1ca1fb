package logfile

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"yandex-browser-mcp/internal/home"
	"yandex-browser-mcp/internal/testdir"
)

func tail(t *testing.T, dir home.Dir, lines int) string {
	t.Helper()
	text, err := Tail(dir, lines)
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func TestManyProcessesShareOneBoundedLogOfWholeLines(t *testing.T) {
	const writerVariable, records = "LOG_TEST_HOME", 4000
	if dir := os.Getenv(writerVariable); dir != "" {
		log, _ := Open(home.Dir(dir), "server")
		for i := range records {
			log.Info("call", "filler", strings.Repeat("x", maxValueRunes), "n", i)
		}
		return
	}
	dir := home.Dir(testdir.New(t))
	var writers []*exec.Cmd
	for range 4 {
		writer := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
		writer.Env = append(os.Environ(), writerVariable+"="+string(dir))
		if err := writer.Start(); err != nil {
			t.Fatal(err)
		}
		writers = append(writers, writer)
	}
	for _, writer := range writers {
		if err := writer.Wait(); err != nil {
			t.Error(err)
		}
	}
	kept := tail(t, dir, 4*records)
	if len(kept) < maxFileBytes || len(kept) > 4*maxFileBytes+1<<10 || !strings.HasSuffix(kept, fmt.Sprintf("n=%d\n", records-1)) {
		t.Errorf("%d bytes are kept, which end with %q", len(kept), tail(t, dir, 1))
	}
	whole := regexp.MustCompile(`^time=\S+ level=INFO msg=call role=server pid=\d+ filler=x+ n=\d+\n$`)
	for line := range strings.Lines(kept) {
		if !whole.MatchString(line) {
			t.Fatalf("a torn line: %q", line)
		}
	}
	for _, path := range []string{dir.Logs(), filepath.Join(dir.Logs(), previousName)} {
		if info, err := os.Stat(path); err != nil || runtime.GOOS != "windows" && info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s is not for its owner only: %v", path, err)
		}
	}
}

func TestErrorsAndPanicsAreLoggedWithoutTheirText(t *testing.T) {
	dir := home.Dir(testdir.New(t))
	log, _ := Open(dir, "host")
	_, missing := os.Open(filepath.Join(string(dir), "private"))
	for _, err := range []error{errors.New("private"), fmt.Errorf("private: %w", context.DeadlineExceeded), missing} {
		log.Warn("dropped", "error", err)
	}
	log.Error("panic", Panic("private"))
	text := tail(t, dir, 4)
	if strings.Contains(text, "private") || !strings.Contains(text, "deadline exceeded") || !strings.Contains(text, t.Name()) {
		t.Errorf("got:\n%s", text)
	}
}

func TestALogThatCannotBeWrittenFailsNothing(t *testing.T) {
	dir := home.Dir(testdir.New(t))
	if err := os.WriteFile(dir.Logs(), []byte("mine"), 0o600); err != nil {
		t.Fatal(err)
	}
	log, closer := Open(dir, "host")
	log.Info("started")
	content, err := os.ReadFile(dir.Logs())
	if err := errors.Join(err, closer.Close()); err != nil || string(content) != "mine" {
		t.Errorf("the file in the log's place holds %q (%v)", content, err)
	}
}
