package host

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"yandex-browser-mcp/broker"
)

func batchOf(timeoutMs int, methods ...string) string {
	var steps []string
	for _, method := range methods {
		steps = append(steps, fmt.Sprintf(`{"tool":"browser_cdp","args":{"method":%q}}`, method))
	}
	return fmt.Sprintf(`{"tabId":1,"timeoutMs":%d,"steps":[%s]}`, timeoutMs, strings.Join(steps, ","))
}

func TestABatchStopsAtAFailureAndKeepsTheStepsBeforeIt(t *testing.T) {
	onFake(t, func(f *fixture) {
		f.extension.Refuse(stuck, "Not allowed")
		got := <-f.start("browser_batch", batchOf(0, first, stuck, second))
		f.wantError(got, broker.Denied, "does not allow")
		f.want(len(got.Steps), 1)
		f.want(f.extension.Calls(first, second), []string{first})
	})
}

func TestABatchWithABadStepRunsNone(t *testing.T) {
	onFake(t, func(f *fixture) {
		steps := `{"tabId":1,"steps":[{"tool":"browser_cdp","args":{"method":"` + first + `"}},{"tool":"browser_press","args":{"key":"NoSuchKey"}}]}`
		f.wantError(<-f.start("browser_batch", steps), broker.BadArgument, "step 2")
		f.want(f.extension.Calls(first), "[]")
	})
}

func TestAStepGetsNoMoreTimeThanItsBatchHasLeft(t *testing.T) {
	onFake(t, func(f *fixture) {
		f.extension.Hang(stuck)
		began := time.Now()
		f.wantError(<-f.start("browser_batch", batchOf(2000, first, stuck)), broker.Timeout, broker.InputNote(true))
		f.want(time.Since(began), 2*time.Second)
	})
}

func TestReadOnlyStopsABatchBetweenItsSteps(t *testing.T) {
	onFake(t, func(f *fixture) {
		f.extension.Handle(first, func(json.RawMessage) (any, error) {
			f.host.applySettings(json.RawMessage(`{"readOnly":true}`))
			return struct{}{}, nil
		})
		f.wantError(<-f.start("browser_batch", batchOf(0, first, second)), broker.Denied, "read-only")
		f.want(f.extension.Calls(first, second), []string{first})
	})
}
