// Package setup tests installing through the built binary. The tests behind the build tags wine,
// clients and release need more than a browser; the scripts of those names run them.
package setup

import (
	"os/exec"
	"strings"
	"testing"

	"yandex-browser-mcp/e2e/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// run returns what a command printed, and fails the test unless it exits with that status.
func run(t *testing.T, status int, cmd *exec.Cmd) string {
	t.Helper()
	output, err := cmd.CombinedOutput()
	t.Logf("%s\n%.4000s", strings.Join(cmd.Args, " "), output)
	if cmd.ProcessState.ExitCode() != status {
		t.Fatalf("it should have exited with %d: %v", status, err)
	}
	return string(output)
}
