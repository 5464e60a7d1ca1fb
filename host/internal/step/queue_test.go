package step

import (
	"testing"

	"yandex-browser-mcp/broker"
)

func TestAFullQueueRefusesAtOnce(t *testing.T) {
	var q queue
	for range maxQueued + 1 {
		if _, err := q.join(); err != nil {
			t.Fatal(err)
		}
	}
	if _, err := q.join(); !broker.HasCode(err, broker.Busy) {
		t.Errorf("got %v", err)
	}
}
