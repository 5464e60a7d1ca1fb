package bundler

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestEachEntryPointHasOneGoFunctionAndNoneIsWithoutOne(t *testing.T) {
	calls := map[string]int{}
	files, _ := filepath.Glob("../*.go")
	for _, file := range files {
		source, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for _, call := range regexp.MustCompile(`(?:\(ctx, (?:c, )?|Entry = )"([^"]+)"`).FindAllSubmatch(source, -1) {
			calls[string(call[1])]++
		}
	}
	for _, module := range compiled(t) {
		group, isAPI := strings.CutPrefix(module.Name, "api/")
		if !isAPI {
			continue
		}
		for _, export := range module.Exports {
			entry := group + "." + export
			if calls[entry] != 1 {
				t.Errorf("%d Go functions call %s, want 1", calls[entry], entry)
			}
			delete(calls, entry)
		}
	}
	for entry := range calls {
		t.Errorf("Go calls %s, which src/api does not export", entry)
	}
}
