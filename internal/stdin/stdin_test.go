package stdin

import (
	"errors"
	"math/rand/v2"
	"os"
	"os/exec"
	"runtime"
	"testing"
	"time"
)

const childVariable = "YBMCP_TEST_STDIN_CHILD"

func TestMain(m *testing.M) {
	if os.Getenv(childVariable) != "" {
		answerEachByte()
		return
	}
	m.Run()
}

// answerEachByte stops the world for each answer, at about the moment that the next read begins.
func answerEachByte() {
	requests := make(chan struct{})
	go func() {
		for range requests {
			runtime.ReadMemStats(&runtime.MemStats{})
			_, _ = os.Stdout.Write([]byte{1})
		}
	}()
	for input := Reader(); ; {
		if _, err := input.Read(make([]byte, 1)); err != nil {
			return
		}
		requests <- struct{}{}
		for start, pause := time.Now(), rand.N(30*time.Microsecond); time.Since(start) < pause; {
			continue
		}
	}
}

func TestAReadThatMeetsAStopOfTheWorldDoesNotStallTheProcess(t *testing.T) {
	child := exec.Command(os.Args[0])
	child.Env = append(os.Environ(), childVariable+"=1")
	input, inputErr := child.StdinPipe()
	output, outputErr := child.StdoutPipe()
	if err := errors.Join(inputErr, outputErr, child.Start()); err != nil {
		t.Fatal(err)
	}
	const patience = 20 * time.Second
	watchdog := time.AfterFunc(patience, func() { _ = child.Process.Kill() })
	defer watchdog.Stop()
	for n := range 30_000 {
		watchdog.Reset(patience)
		_, writeErr := input.Write([]byte{1})
		if _, err := output.Read(make([]byte, 1)); err != nil || writeErr != nil {
			t.Errorf("request %d got no answer: %v", n, errors.Join(writeErr, err))
			break
		}
	}
	if err := errors.Join(input.Close(), child.Wait()); err != nil {
		t.Error(err)
	}
}
