package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/e2e/harness"
)

func TestThreeMegabyteExpressionArrivesWhole(t *testing.T) {
	tab := harness.New(t).OpenHTML(counterPage)
	// Characters of every width, and some that JSON escapes, so that chunks end in awkward places.
	piece := strings.Repeat("aя€🙂", 100) + "\"\\<\n"
	const count = 3000
	tab.Call("browser_evaluate", harness.Args{"expression": "void (text = " + harness.JSON(strings.Repeat(piece, count)) + ")"})
	tab.Expect("text === "+harness.JSON(piece)+".repeat("+harness.JSON(count)+")", true)
}

func TestOversizeThingsAreRefusedAndTheTabGoesOn(t *testing.T) {
	w := harness.New(t)
	tab := w.OpenHTML(counterPage + `<input type="file">`)
	host := w.Host().PID
	upload := filepath.Join(w.WorkDir, "huge.bin")
	if err := os.WriteFile(upload, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	if err := os.Truncate(upload, broker.MaxUploadBytes+1); err != nil {
		t.Fatal(err)
	}
	request := harness.Args{"expression": "clicks++ //" + strings.Repeat("x", broker.MaxRequestBytes+1<<20)}
	harness.Contains(t, tab.Fail(broker.TooLarge, "browser_evaluate", request), "16 MiB")
	harness.Contains(t, tab.Fail(broker.TooLarge, "browser_evaluate", harness.Args{"expression": `"x".repeat(65 << 20)`}), "64 MiB")
	harness.Contains(t, tab.Fail(broker.TooLarge, "browser_upload", harness.Args{"target": "input", "paths": []string{upload}}), "100 MiB")

	tab.Call("browser_click", clickAdd)
	tab.Expect(`[clicks, document.querySelector("input").files.length]`, []int{1, 0})
	if w.Host().PID != host {
		t.Error("the host was restarted")
	}
}

func TestFullQueueRefusesAtOnceAndLosesNothing(t *testing.T) {
	w := harness.New(t)
	tab, held, agent := w.OpenHTML(counterPage), newGate(t, w), w.Agent()
	first := agent.Start("browser_evaluate", tab.Args(harness.Args{"expression": held.promise(), "timeoutMs": 50000}))
	held.waitReached()

	const sent, limit = 300, 256
	results := make(chan harness.Result, sent)
	for range sent {
		go func() {
			result, err := agent.Do(t.Context(), "browser_evaluate", tab.Args(harness.Args{"expression": "++clicks", "timeoutMs": 50000}))
			if err != nil {
				result = harness.Result{IsError: true, Text: err.Error()}
			}
			results <- result
		}()
	}
	counts := map[broker.Code]int{}
	for i := range sent {
		if i == sent-limit {
			held.open()
		}
		counts[(<-results).Code()]++
	}
	first()
	// The running call may count as one of the 256.
	if ran := counts[""]; ran < limit-1 || ran > limit || counts[broker.Busy] != sent-ran {
		t.Errorf("got %v", counts)
	}
	tab.Expect("clicks", counts[""])
}
