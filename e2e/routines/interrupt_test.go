// Windows cannot send Ctrl+C to one process.
//go:build unix

package routines

import (
	"net/http"
	"os"
	"os/exec"
	"testing"

	"yandex-browser-mcp/e2e/harness"
)

func TestCtrlCEndsTheCommandAfterItsRow(t *testing.T) {
	c := newCRM(t)
	c.save(c.url, crmSteps)
	started := make(chan *exec.Cmd, 1)
	c.intercept(func(http.ResponseWriter, *http.Request) bool {
		c.intercept(nil)
		_ = (<-started).Process.Signal(os.Interrupt) // the output tells
		return false
	})
	command, wait := c.start("run", c.name, "--rows", c.rows(numbered(3)...), "--pause", "20s")
	started <- command
	output, status := wait()
	harness.Contains(t, output, "1 of 3 rows done, 2 to go", "Interrupted between rows")
	if c.expect("К2;002"); status != 1 {
		t.Errorf("the status is %d", status)
	}
}
