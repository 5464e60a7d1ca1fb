// Package identity tests what a ref or a described target stands for, and asks the page what was pressed.
package identity

import (
	"regexp"
	"strings"
	"testing"

	"yandex-browser-mcp/e2e/harness"
)

func TestMain(m *testing.M) { harness.MainWithOneRenderer(m) }

type args = harness.Args

var refForm = regexp.MustCompile(`\[(e\d+)\]`)

// refAfter returns the first ref that follows each of the texts in turn.
func refAfter(t *testing.T, text string, path ...string) string {
	t.Helper()
	rest := text
	for _, part := range path {
		_, rest, _ = strings.Cut(rest, part)
	}
	match := refForm.FindStringSubmatch(rest)
	if match == nil {
		t.Fatalf("no ref after %q in:\n%s", path, text)
	}
	return match[1]
}

func click(target string) args { return args{"target": target} }
