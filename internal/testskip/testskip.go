// Package testskip is the one way to skip a test, so that scripts/test sees every skip.
package testskip

import (
	"os"
	"testing"
)

// Skip skips the test, or fails it if YBMCP_TEST_STRICT is set.
func Skip(t testing.TB, reason string) {
	t.Helper()
	if os.Getenv("YBMCP_TEST_STRICT") != "" {
		t.Fatal("cannot run: " + reason)
	}
	t.Skip(reason) //nolint:forbidigo // This is the one place.
}
