package pdftest

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"runtime"
	"sync"
)

// Each returns a folder that holds the compiled PDF engine, for all tests to share. Under the race
// detector compiling it takes minutes, so a program that is built without the detector does it.
var (
	// Engine is for the product's binary.
	Engine = sync.OnceValues(func() (string, error) { return compile("product", "") })
	// EngineForTestBinary differs because the cache goes by wazero's version, which a test binary does not record.
	EngineForTestBinary = sync.OnceValues(func() (string, error) {
		return compile("tests", "-X github.com/tetratelabs/wazero/internal/version.version=dev")
	})
)

func compile(name, linkFlags string) (string, error) {
	_, file, _, _ := runtime.Caller(0)
	dir := filepath.Join(filepath.Dir(file), "..", "..", "..", ".tools", "pdf-engine", name)
	run := exec.Command("go", "run", "-race=false", "-ldflags="+linkFlags, "./compile", dir)
	run.Dir = filepath.Dir(file)
	if output, err := run.CombinedOutput(); err != nil {
		return "", fmt.Errorf("compiling the PDF engine: %w\n%s", err, output)
	}
	return dir, nil
}
