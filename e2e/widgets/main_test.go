// Package widgets tests browser_fill on the controls that UI kits draw, and asks the application what it holds.
package widgets

import (
	"testing"

	"yandex-browser-mcp/e2e/harness"
)

func TestMain(m *testing.M) { harness.MainWithOneRenderer(m) }

type (
	args = harness.Args
	list = []any
)

// fields pairs targets with values.
func fields(pairs ...string) args {
	var all list
	for i := 0; i < len(pairs); i += 2 {
		all = append(all, args{"target": pairs[i], "value": pairs[i+1]})
	}
	return args{"fields": all, "timeoutMs": 50_000}
}
