// Package e2e tests the product through the built binary, the real extension and a real browser.
package e2e

import (
	"testing"

	"yandex-browser-mcp/e2e/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }
